//! Opens the native window where it last was.

use std::path::PathBuf;
use std::process::ExitCode;

use egui::Context;
use treewright_project::storage::Home;

use super::App;
use super::process::ProcessEvents;
use super::viewport::viewport;
use crate::log_file;
use crate::ui::theme;
use crate::workbench::{Settings, Workbench};

/// Runs the editor on a project or file until its window closes.
pub fn run(path: Option<PathBuf>) -> ExitCode {
    if lacks_display() {
        eprintln!(
            "treewright: there is no display to open the editor on; `treewright --help` lists what works without one"
        );
        return ExitCode::FAILURE;
    }
    let home = Home::of_user();
    let _logger = log_file::start(&home).inspect_err(|error| eprintln!("treewright: no log is kept: {error}"));
    let options = eframe::NativeOptions { viewport: viewport(&Settings::load(&home).layout), ..Default::default() };
    let create: eframe::AppCreator = Box::new(move |creation| {
        let ctx: &Context = &creation.egui_ctx;
        let process_events = ProcessEvents::listen(App::waker(ctx));
        let mut workbench = Workbench::new(home, App::waker(ctx));
        workbench.start(path);
        let mut app = App::new(ctx, workbench);
        app.process_events = Some(process_events);
        theme::add_system_fallbacks(ctx);
        Ok(Box::new(app))
    });
    match eframe::run_native("Treewright", options, create) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            let cause = error.to_string();
            log::error!("The window cannot open: {cause}");
            eprintln!("treewright: the editor's window cannot open: {}", cause.rsplit(": ").next().unwrap_or(&cause));
            ExitCode::FAILURE
        }
    }
}

fn lacks_display() -> bool {
    let is_unset = |name: &str| std::env::var_os(name).is_none_or(|value| value.is_empty());
    cfg!(all(unix, not(target_os = "macos")))
        && ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().all(is_unset)
}
