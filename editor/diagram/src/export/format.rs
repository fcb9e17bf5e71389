//! The kinds of file that can be exported.

use std::path::Path;

use treewright_model::format::FileKind;

use super::error::ExportError;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Html,
    Markdown,
    Png,
    Svg,
}

impl Format {
    pub const ALL: [Self; 4] = [Self::Html, Self::Markdown, Self::Png, Self::Svg];

    /// By the file's ending, in any letter case. A link that leads to a project's own file is refused.
    pub fn of(file: &Path) -> Result<Self, ExportError> {
        let ending = file.extension().unwrap_or_default();
        let format = Self::ALL.into_iter().find(|format| ending.eq_ignore_ascii_case(format.ending()));
        let format = format.ok_or(ExportError::UnknownEnding)?;
        if file.canonicalize().is_ok_and(|target| FileKind::of(&target).is_some()) {
            return Err(ExportError::LinkToProjectFile);
        }
        Ok(format)
    }

    /// Without the dot.
    pub fn ending(self) -> &'static str {
        match self {
            Self::Html => "html",
            Self::Markdown => "md",
            Self::Png => "png",
            Self::Svg => "svg",
        }
    }

    pub fn is_picture(self) -> bool {
        matches!(self, Self::Png | Self::Svg)
    }
}
