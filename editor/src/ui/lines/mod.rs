//! The Lines view, and the dialogs that export and import lines.

mod export;
mod listing;
mod panel;
mod report;
mod row;
#[cfg(test)]
mod tests;

pub use export::ExportLinesDialog;
pub use panel::LinesPanel;
pub use report::ImportReportWindow;
