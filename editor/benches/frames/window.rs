//! The whole editor in a 1600x900 window that is never shown.

use std::path::Path;
use std::time::{Duration, Instant};

use egui::{
    Context, Event, FullOutput, Key, Modifiers, MouseWheelUnit, Pos2, RawInput, Rect, TouchPhase, Vec2, ViewportId,
};
use tempfile::TempDir;
use treewright_project::storage::Home;

use treewright::headless::{Command, HeadlessEditor};

pub const FRAME_SECONDS: f64 = 1.0 / 60.0;

pub struct Window {
    pub editor: HeadlessEditor,
    /// Of the last frame.
    pub triangles: usize,
    /// How soon the last frame asked for another.
    pub repaint_after: Duration,
    /// The clock that the editor sees.
    pub time: f64,
    ctx: Context,
    events: Vec<Event>,
    _home: TempDir,
}

impl Window {
    /// On the welcome screen, with its fonts ready.
    pub fn new() -> Self {
        let (ctx, home): (Context, TempDir) = (Context::default(), TempDir::new().expect("a temporary folder"));
        let editor = HeadlessEditor::new(&ctx, Home::within(home.path()));
        let mut window = Self {
            editor,
            triangles: 0,
            repaint_after: Duration::ZERO,
            time: 0.0,
            ctx,
            events: Vec::new(),
            _home: home,
        };
        window.settle();
        window
    }

    /// On a file that is loaded and checked.
    pub fn on(path: &Path) -> Self {
        let mut window = Self::new();
        window.apply(Command::OpenPath(path.to_owned()));
        window.settle();
        window
    }

    pub fn apply(&mut self, command: impl Into<Command>) {
        self.editor.apply(command.into()).expect("the benchmark's commands are allowed");
    }

    /// One UI pass and its tessellation. Gives the milliseconds that they took.
    pub fn frame(&mut self) -> f64 {
        self.time += FRAME_SECONDS;
        let input = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, Vec2::new(1600.0, 900.0))),
            time: Some(self.time),
            events: std::mem::take(&mut self.events),
            ..RawInput::default()
        };
        let start = Instant::now();
        let mut output: FullOutput = self.ctx.run_ui(input, |ui| self.editor.frame(ui));
        let meshes: Vec<egui::ClippedPrimitive> = self.ctx.tessellate(output.shapes, output.pixels_per_point);
        let elapsed: f64 = start.elapsed().as_secs_f64() * 1e3;
        output.textures_delta.clear();
        self.repaint_after = output.viewport_output[&ViewportId::ROOT].repaint_delay;
        let triangles = |clipped: &egui::ClippedPrimitive| match &clipped.primitive {
            egui::epaint::Primitive::Mesh(mesh) => mesh.indices.len() / 3,
            egui::epaint::Primitive::Callback(_) => 0,
        };
        self.triangles = meshes.iter().map(triangles).sum();
        elapsed
    }

    /// Waits for loading and checking, and lets animations end.
    pub fn settle(&mut self) {
        self.editor.finish_loading();
        (0..20).for_each(|_| _ = self.frame());
    }

    pub fn send(&mut self, event: Event) {
        self.events.push(event);
    }

    pub fn press(&mut self, key: Key) {
        for pressed in [true, false] {
            self.send(Event::Key { key, physical_key: None, pressed, repeat: false, modifiers: Modifiers::NONE });
        }
    }

    pub fn scroll(&mut self, at: Pos2, delta: Vec2) {
        self.send(Event::PointerMoved(at));
        self.send(Event::MouseWheel {
            unit: MouseWheelUnit::Point,
            delta,
            phase: TouchPhase::Move,
            modifiers: Modifiers::NONE,
        });
    }
}
