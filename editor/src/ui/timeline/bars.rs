//! Paints one node's activations. The work depends on the row's width, not on the run's length.

use egui::{Color32, Rangef, Rect, Ui};
use treewright_runtime::NodeIndex;
use treewright_sim::{NodeStatus, Recording, Span, words};

use super::axis::Axis;
use crate::ui::explanation::status_color;
use crate::workbench::debugger::Run;

/// The width of something that took no time.
const NARROWEST: f32 = 3.0;

fn extent(recording: &Recording, axis: &Axis, span: Span) -> Rangef {
    let (left, right): (f32, f32) = (axis.x(recording.seconds(span.first)), axis.x(recording.seconds(span.last)));
    // A thin gap separates one activation from the next.
    Rangef::new(left, (right - 1.0).max(left + NARROWEST))
}

pub fn paint(ui: &Ui, run: &Run, axis: &Axis, node: NodeIndex, row: Rect) {
    let recording: &Recording = run.recording();
    let painter = ui.painter().with_clip_rect(Rect::from_x_y_ranges(axis.pixels.expand(NARROWEST), row.y_range()));
    let (height, now): (Rangef, f32) = (row.y_range().shrink(4.0), axis.x(run.seconds()));
    let fill = |across: Rangef, color: Color32| {
        let across: Rangef = across.intersection(axis.pixels.expand(10.0));
        painter.rect_filled(Rect::from_x_y_ranges(across, height), 2, color);
    };
    let (mut spans, mut painted_to): (&[Span], f32) = (recording.spans(node), axis.pixels.min - NARROWEST);
    loop {
        spans = &spans[spans.partition_point(|span| extent(recording, axis, *span).max <= painted_to + 1.0)..];
        let Some(span) = spans.first().copied().filter(|_| painted_to < axis.pixels.max) else { return };
        let across: Rangef = extent(recording, axis, span);
        let strength: f32 = if span.instant && span.last > span.first { 0.5 } else { 1.0 };
        let color = |status: NodeStatus, fade: f32| status_color(ui, status).gamma_multiply(strength * fade);
        if span.last <= run.tick() {
            fill(across, color(span.status, 1.0));
        } else {
            fill(across, color(span.status, 0.3));
            if span.first <= run.tick() {
                fill(
                    Rangef::new(across.min, now.max(across.min + NARROWEST)),
                    color(span.as_of(run.tick()).status, 1.0),
                );
            }
        }
        (spans, painted_to) = (&spans[1..], across.max);
    }
}

/// What the bar under `x` stands for.
pub fn describe(recording: &Recording, axis: &Axis, node: NodeIndex, x: f32) -> Option<String> {
    let spans: &[Span] = recording.spans(node);
    let span: Span = *spans.get(spans.partition_point(|span| extent(recording, axis, *span).max + 1.0 < x))?;
    let (from, to): (String, String) =
        (words::time(recording.seconds(span.first)), words::time(recording.seconds(span.last)));
    let status: &str = span.status.word();
    (extent(recording, axis, span).min - 1.0 <= x).then(|| match (span.status, span.instant) {
        (NodeStatus::Running, _) => format!("Running since {from}"),
        (_, true) if span.first == span.last => format!("Started and {status} at {from}"),
        (_, true) => format!("Started and {status} on every tick from {from} to {to}"),
        _ => format!("Started at {from}, {status} at {to}"),
    })
}
