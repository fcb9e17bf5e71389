//! The application: one frame joins the keyboard, the panels and the workbench.

mod failure;
#[cfg(test)]
mod fuzz_tests;
mod keyboard;
mod launch;
mod platform;
mod process;
#[cfg(test)]
mod process_tests;
#[cfg(unix)]
mod signals;
#[cfg(test)]
mod tests;
mod type_ahead;
mod viewport;

use std::time::Duration;

use egui::{Context, Event, Id, OutputCommand, Ui, ViewportCommand};
pub use launch::run;
use process::ProcessEvents;
use treewright_project::document::display_name;
use type_ahead::TypeAhead;

use crate::command::{Command, FileCommand, Pane, Theme};
use crate::ui::{Window, theme};
use crate::workbench::{Dialog, Request, Waker, WindowLayout, Workbench};

pub struct App {
    pub workbench: Workbench,
    window: Window,
    /// `None` unless the editor has the process to itself.
    process_events: Option<ProcessEvents>,
    /// When the previous frame began, on egui's clock.
    last_time: Option<f64>,
    /// The widget that had the keyboard in the previous frame.
    last_focus: Option<Id>,
    type_ahead: TypeAhead,
    title: String,
    may_close: bool,
    is_fitted_to_screen: bool,
    #[cfg(test)]
    ignores: Option<fn(&Command) -> bool>,
}

impl App {
    /// Call it before the first frame.
    pub fn new(ctx: &Context, workbench: Workbench) -> Self {
        theme::install(ctx);
        ctx.options_mut(|options| options.zoom_with_keyboard = false);
        let app = Self {
            workbench,
            window: Window::new(),
            process_events: None,
            last_time: None,
            last_focus: None,
            type_ahead: TypeAhead::default(),
            title: String::new(),
            may_close: false,
            is_fitted_to_screen: false,
            #[cfg(test)]
            ignores: None,
        };
        app.apply_settings(ctx);
        app
    }

    pub fn waker(ctx: &Context) -> Waker {
        let ctx = ctx.clone();
        Waker::new(move || ctx.request_repaint())
    }

    pub fn frame(&mut self, ui: &mut Ui) {
        self.advance(&ui.ctx().clone());
        self.draw(ui);
    }

    /// The part of a frame that also runs while the window is hidden.
    fn advance(&mut self, ctx: &Context) {
        if let Some(events) = &self.process_events {
            events.handle(&mut self.workbench);
        }
        let now: f64 = ctx.input(|input| input.time);
        let dt: f64 = now - self.last_time.replace(now).unwrap_or(now);
        if let Some(wait) = self.workbench.update(dt.max(0.0)) {
            // egui repaints one frame before the delay ends, which would busy-loop at the end of every wait.
            let frame: f32 = if wait.is_zero() { 0.0 } else { ctx.input(|input| input.predicted_dt) };
            ctx.request_repaint_after(wait + Duration::from_secs_f32(frame));
        }
        if ctx.input(|input| input.viewport().close_requested()) && !self.may_close {
            self.workbench.apply(FileCommand::Quit);
            if !self.workbench.requests().contains(&Request::Quit) {
                ctx.send_viewport_cmd(ViewportCommand::CancelClose);
                ctx.send_viewport_cmd(ViewportCommand::Minimized(false));
            }
        }
    }

    fn draw(&mut self, ui: &mut Ui) {
        let ctx: Context = ui.ctx().clone();
        if !self.is_fitted_to_screen {
            self.is_fitted_to_screen = viewport::fit_to_screen(&ctx);
        }
        if self.workbench.requests().contains(&Request::Focus(Pane::Outline)) {
            ctx.memory_mut(|memory| memory.stop_text_input());
        }
        let pressed: Vec<Command> = keyboard::take_shortcuts(&ctx, &self.workbench);
        let mut commands: Vec<Command> = Vec::new();
        let layout: WindowLayout = self.window.show(ui, &self.workbench, &mut commands);
        self.workbench.set_layout(viewport::with_window_place(&ctx, layout));
        self.follow_system(&ctx, &mut commands);
        for request in self.workbench.take_requests() {
            self.answer(&ctx, request);
        }
        if ctx.input(|input| input.pointer.any_pressed()) {
            self.workbench.seal();
        }
        // A field's last change comes before the shortcut that saves it.
        commands.extend(pressed);
        #[cfg(test)]
        commands.retain(|command| !self.ignores.is_some_and(|ignores| ignores(command)));
        for command in commands {
            self.workbench.apply(command);
            ctx.request_repaint();
        }
        let focus: Option<Id> = ctx.memory(|memory| memory.focused());
        if std::mem::replace(&mut self.last_focus, focus) != focus || ctx.input(|input| input.pointer.any_released()) {
            self.workbench.seal();
        }
        self.apply_settings(&ctx);
        self.name_window(&ctx);
    }

    fn name_window(&mut self, ctx: &Context) {
        let mark: &str = if self.workbench.document().unsaved_paths().is_empty() { "" } else { "*" };
        let file: Option<String> = self.workbench.active_path().map(|path| display_name(path).to_owned());
        let names: Vec<String> =
            [file, self.workbench.project_name(), Some("Treewright".into())].into_iter().flatten().collect();
        let title = format!("{mark}{}", names.join(" - "));
        if self.title != title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    /// Opens dropped files. When the focus returns, rescans the disk and forgets the clipboard.
    fn follow_system(&mut self, ctx: &Context, commands: &mut Vec<Command>) {
        let was_away: bool = ctx.input(|input| {
            // A drop answers the dialog that asks for a path.
            if !input.raw.dropped_files.is_empty() && matches!(self.workbench.dialog(), Some(Dialog::Prompt(_))) {
                commands.push(FileCommand::Dismiss.into());
            }
            commands.extend(input.raw.dropped_files.iter().map(|file| Command::OpenPath(file.path().to_owned())));
            input.events.contains(&Event::WindowFocused(true))
        });
        if was_away {
            self.workbench.rescan();
            ctx.request_repaint();
        }
        let is_copy = |command: &OutputCommand| matches!(command, OutputCommand::CopyText(_));
        if was_away || ctx.output(|output| output.commands.iter().any(is_copy)) {
            self.workbench.invalidate_clipboard();
        }
    }

    fn answer(&mut self, ctx: &Context, request: Request) {
        match request {
            Request::Copy(text) => ctx.copy_text(text),
            Request::Paste => ctx.send_viewport_cmd(ViewportCommand::RequestPaste),
            Request::Quit => {
                self.may_close = true;
                ctx.send_viewport_cmd(ViewportCommand::Close);
            }
            _ => {}
        }
    }

    fn apply_settings(&self, ctx: &Context) {
        ctx.set_theme(if self.workbench.settings.theme == Theme::Dark {
            egui::Theme::Dark
        } else {
            egui::Theme::Light
        });
        if ctx.zoom_factor() != self.workbench.settings.scale {
            ctx.set_zoom_factor(self.workbench.settings.scale);
        }
    }
}

impl eframe::App for App {
    fn logic(&mut self, ctx: &Context, _frame: &mut eframe::Frame) {
        self.advance(ctx);
    }

    fn ui(&mut self, ui: &mut Ui, _frame: &mut eframe::Frame) {
        self.draw(ui);
    }

    fn raw_input_hook(&mut self, ctx: &Context, input: &mut egui::RawInput) {
        if self.type_ahead.pace(&mut input.events, ctx.text_edit_focused()) {
            ctx.request_repaint();
        }
    }

    fn on_exit(&mut self, _gl: Option<&eframe::glow::Context>) {
        self.workbench.close();
    }
}

/// Flushes the crash journal when a panic unwinds the window's thread.
impl Drop for App {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.workbench.flush_journal();
        }
    }
}
