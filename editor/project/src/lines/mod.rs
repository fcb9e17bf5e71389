//! A project's lines as a script: listing and editing them, and exchanging them with translators and writers.

mod edits;
mod export;
mod import;
mod language_files;
mod naming;
mod replace;
mod script;
#[cfg(test)]
mod tests;

pub use edits::{set_line, set_translation};
pub use export::{Export, ExportedLine, export};
pub use import::{Finding, FindingKind, ImportReport, Returned, ReturnedLine, Review, import};
pub use language_files::{LanguageFiles, Standing, languages, parse_language};
pub use naming::{name_lines, repeated_ids};
pub use replace::Search;
pub use script::{ScriptLine, script};
