//! Trees and catalogs as files for people who have no editor.

mod error;
mod format;
mod html;
mod icons;
mod markdown;
mod outline;
mod page;
mod placeholders;
mod plain_text;
mod png;
mod svg;
#[cfg(test)]
mod tests;
mod text;
mod tree;
mod values;

pub use error::ExportError;
pub use format::Format;
pub use placeholders::export_placeholders;
pub use plain_text::branches_as_text;
pub use tree::export_tree;
