//! Opens the native window where it last was.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::process::ExitCode;

use egui::Context;
use treewright_project::storage::Home;

use super::process::ProcessEvents;
use super::viewport::viewport;
use super::{App, failure, platform};
use crate::log_file;
use crate::ui::{FileDialog, theme};
use crate::workbench::{Settings, Workbench};

/// Runs the editor on a project or file until its window closes.
pub fn run(path: Option<PathBuf>) -> ExitCode {
    if platform::lacks_display() {
        eprintln!(
            "treewright: there is no display to open the editor on; `treewright --help` lists what works without one"
        );
        return ExitCode::FAILURE;
    }
    #[cfg(windows)]
    platform::detach_console();
    let home = Home::of_user();
    let log_path = log_file::path(&home);
    let _logger = log_file::start(&home).inspect_err(|error| eprintln!("treewright: no log is kept: {error}"));
    let options = eframe::NativeOptions {
        viewport: viewport(&Settings::load(&home).layout),
        event_loop_builder: Some(Box::new(platform::configure_event_loop)),
        ..Default::default()
    };
    let create: eframe::AppCreator = Box::new(move |creation| {
        let ctx: &Context = &creation.egui_ctx;
        if let Some(window) = creation.winit_window() {
            FileDialog::set_parent(ctx, window);
        }
        let process_events = ProcessEvents::listen(App::waker(ctx));
        let mut workbench = Workbench::new(home, App::waker(ctx));
        workbench.start(path);
        let mut app = App::new(ctx, workbench);
        app.process_events = Some(process_events);
        theme::add_system_fallbacks(ctx);
        Ok(Box::new(app))
    });
    match catch_unwind(AssertUnwindSafe(|| eframe::run_native("Treewright", options, create))) {
        Ok(Ok(())) => return ExitCode::SUCCESS,
        Ok(Err(error)) => {
            log::error!("The window cannot open: {error}");
            failure::report(&failure::cannot_open(&error), &log_path);
        }
        Err(_) => failure::report(failure::PANICKED, &log_path),
    }
    ExitCode::FAILURE
}
