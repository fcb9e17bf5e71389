//! The per-user file that warnings and panics are written to.

use std::backtrace::Backtrace;
use std::path::PathBuf;

use flexi_logger::{Cleanup, Criterion, FileSpec, FlexiLoggerError, Logger, LoggerHandle, Naming};
use treewright_project::storage::Home;

/// Past this size the file is set aside, in place of the one that was set aside before.
const MAX_BYTES: u64 = 512 * 1024;

fn spec(home: &Home) -> FileSpec {
    FileSpec::default().directory(home.log_folder()).basename("treewright").suppress_timestamp()
}

/// The file that is being written.
pub fn path(home: &Home) -> PathBuf {
    spec(home).as_pathbuf(Some("rCURRENT"))
}

/// Logs every crate's warnings and every thread's panics, for as long as the handle lives.
pub fn start(home: &Home) -> Result<LoggerHandle, FlexiLoggerError> {
    let logger = Logger::try_with_str("warn, treewright=info")?
        .log_to_file(spec(home))
        .append()
        .rotate(Criterion::Size(MAX_BYTES), Naming::Numbers, Cleanup::KeepLogFiles(1))
        .cleanup_in_background_thread(false)
        .format(|out, now, record| write!(out, "{} {} {}", now.format("%F %T"), record.level(), record.args()))
        .panic_if_error_channel_is_broken(false)
        .start()?;
    let previous_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let thread = std::thread::current();
        log::error!("Thread '{}' {panic}\n{}", thread.name().unwrap_or("background"), Backtrace::force_capture());
        previous_hook(panic);
    }));
    log::info!("Treewright {} started on {}.", env!("CARGO_PKG_VERSION"), std::env::consts::OS);
    Ok(logger)
}
