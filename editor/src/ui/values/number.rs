//! Numbers and vectors, typed or dragged.

use egui::{CursorIcon, Id, Rect, Response, Sense, Ui};
use serde_json::json;
use treewright_model::{Json, ParamSpec, Type};

use super::focus::select;
use super::text::{TextField, TextFieldOutput};
use super::{ValueEditor, column, error_label, plain};
use crate::ui::theme::{self, space};

/// Reads a number with a decimal point or a decimal comma.
pub fn parse(typed: &str) -> Option<f64> {
    typed.trim().replace(',', ".").replace('−', "-").parse().ok().filter(|number: &f64| number.is_finite())
}

pub fn scalar(ui: &mut Ui, editor: ValueEditor) -> Option<Json> {
    let spec: &ParamSpec = editor.spec;
    let shown: TextFieldOutput = editor.text_field().suffix(&spec.unit).show(ui);
    let current: Option<f64> = editor.effective().and_then(Json::as_f64);
    if let (Some(number), Some(min), Some(max)) = (current, spec.min, spec.max) {
        paint_range_bar(ui, shown.response.rect, (number - min) / (max - min));
    }
    if spec.value_type != Type::Entity
        && let Some(number) = dragged(ui, &shown, current.unwrap_or(0.0), spec)
    {
        return Some(literal(within_range(number, spec), spec));
    }
    if shown.typed.is_none() && !shown.response.has_focus() {
        return None;
    }
    let (value, remark): (Option<Json>, Option<String>) = read(&shown.text, spec);
    remark.inspect(|remark| error_label(ui, remark));
    value.filter(|_| shown.typed.is_some())
}

/// The literal for what was typed, and what to tell the designer. A number out of range becomes the nearest in it.
fn read(typed: &str, spec: &ParamSpec) -> (Option<Json>, Option<String>) {
    let digits: &str = typed.trim().trim_end_matches(spec.unit.as_str()).trim_start_matches('#').trim();
    let is_whole = spec.value_type != Type::Float;
    // Handles and large whole numbers have more digits than a float keeps.
    let exact: Option<Json> = digits.parse::<i64>().map(Json::from).or(digits.parse::<u64>().map(Json::from)).ok();
    match parse(digits) {
        _ if digits.is_empty() => (Some(Json::Null), None),
        None if ["-", ".", ",", "-.", "-,"].contains(&digits) => (None, None),
        None if is_whole => (None, Some("Type a whole number, such as 3.".to_owned())),
        None => (None, Some("Type a number, such as 1.5.".to_owned())),
        Some(number) if is_whole && number.fract() != 0.0 => (None, Some("Type a whole number.".to_owned())),
        Some(number) if within_range(number, spec) != number => {
            let limit: f64 = within_range(number, spec);
            let side: &str = if limit > number { "least" } else { "most" };
            (Some(literal(limit, spec)), Some(format!("At {side} {limit} {}", spec.unit).trim_end().to_owned()))
        }
        Some(number) => (Some(exact.filter(|_| is_whole).unwrap_or_else(|| literal(number, spec))), None),
    }
}

fn within_range(number: f64, spec: &ParamSpec) -> f64 {
    let least: f64 = spec.min.unwrap_or(if spec.value_type == Type::Entity { 0.0 } else { f64::MIN });
    number.max(least).min(spec.max.unwrap_or(f64::MAX))
}

fn literal(number: f64, spec: &ParamSpec) -> Json {
    if spec.value_type == Type::Float { json!(number) } else { json!(number.round() as i64) }
}

/// Until a field is clicked into, dragging it sideways changes its number.
fn dragged(ui: &Ui, field: &TextFieldOutput, current: f64, spec: &ParamSpec) -> Option<f64> {
    if field.response.has_focus() {
        return None;
    }
    let id: Id = field.response.id.with("drag");
    let cover: Response = ui.interact(field.response.rect, id, Sense::CLICK | Sense::DRAG);
    let cover: Response = cover.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
    if cover.clicked() {
        field.response.request_focus();
        select(ui.ctx(), field.response.id, 0, field.text.chars().count());
    }
    if cover.drag_started() {
        ui.data_mut(|data| data.insert_temp(id, current));
    }
    let distance: f32 = cover.total_drag_delta().filter(|_| cover.drag_delta().x != 0.0)?.x;
    let start: f64 = ui.data(|data| data.get_temp(id))?;
    // Steps are powers of ten, so that a drag gives round numbers.
    let span: f64 = spec.min.zip(spec.max).map_or(start.abs().max(10.0), |(min, max)| (max - min).max(1e-6));
    let decimals: i32 = (2 - span.log10().floor() as i32).min(if spec.value_type == Type::Int { 0 } else { 8 });
    let scale: f64 = 10.0_f64.powi(decimals);
    let points_per_step: f64 = if spec.value_type == Type::Int { 8.0 } else { 2.0 };
    Some((start * scale + f64::from(distance) / points_per_step).round() / scale + 0.0)
}

/// Underlines the share of its range that a number takes up.
fn paint_range_bar(ui: &Ui, field: Rect, share: f64) {
    if share.is_finite() && share > 0.0 {
        let track: Rect = field.shrink2(egui::vec2(space::S, 0.0));
        let end: f32 = track.left() + track.width() * share.min(1.0) as f32;
        ui.painter().hline(
            track.left()..=end,
            field.bottom() - 1.0,
            (2.0, theme::colors(ui).accent.gamma_multiply(0.6)),
        );
    }
}

pub fn vector(ui: &mut Ui, editor: ValueEditor, length: usize) -> Option<Json> {
    let axis_of = |value: Option<&Json>, at: usize| value.and_then(|value| value.get(at)).cloned();
    let spec = ParamSpec::new(Type::Float);
    let width: f32 = (ui.available_width() - space::S * (length - 1) as f32) / length as f32;
    let mut axes: Vec<f64> =
        (0..length).map(|at| axis_of(editor.effective(), at).and_then(|axis| axis.as_f64()).unwrap_or(0.0)).collect();
    let mut changed = false;
    ui.horizontal_top(|ui| {
        ui.spacing_mut().item_spacing.x = space::S;
        for (at, name) in ["x", "y", "z"].into_iter().take(length).enumerate() {
            let label = format!("{} {name}", editor.label);
            let text = |value: Option<&Json>| axis_of(value, at).as_ref().map(plain);
            let field = TextField::new(editor.id.with(at), &label, text(editor.value).unwrap_or_default());
            let field: TextField = field.hint(text(editor.effective()).unwrap_or(name.to_owned()));
            let shown: TextFieldOutput = column(ui, width, |ui| field.show(ui));
            let typed: Option<f64> = shown.typed.as_deref().and_then(parse);
            if let Some(number) = typed.or(dragged(ui, &shown, axes[at], &spec)) {
                (axes[at], changed) = (number, true);
            }
        }
    });
    changed.then(|| json!(axes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_what_designers_type() {
        let speed = ParamSpec { min: Some(0.5), max: Some(50.0), unit: "m/s".into(), ..ParamSpec::new(Type::Float) };
        assert_eq!(read(" 1,5 m/s", &speed), (Some(json!(1.5)), None));
        assert_eq!(read("75", &speed), (Some(json!(50.0)), Some("At most 50 m/s".into())));
        assert_eq!(read("", &speed), (Some(Json::Null), None));
        assert_eq!(read("-", &speed), (None, None));
        assert!(["1,5,2", "inf", "NaN", "fast"].iter().all(|typed| matches!(read(typed, &speed), (None, Some(_)))));
        assert_eq!(read("3,0", &ParamSpec::new(Type::Int)).0, Some(json!(3)));
        assert_eq!(read("x", &ParamSpec::new(Type::Int)).1.unwrap(), "Type a whole number, such as 3.");
        assert_eq!(read("3.5", &ParamSpec::new(Type::Int)).0, None);
        assert_eq!(read("#18446744073709551615", &ParamSpec::new(Type::Entity)).0, Some(json!(u64::MAX)));
    }
}
