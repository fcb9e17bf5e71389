//! The limits of an export, and why one is refused.

/// The most nodes in one picture, and in all the pictures of one page.
pub(super) const MAX_PICTURE_NODES: usize = 10_000;
/// The longest side of a PNG. Many viewers open nothing longer.
pub(super) const MAX_PNG_SIDE: u32 = 32_000;
pub(super) const MAX_PNG_MEGAPIXELS: u32 = 64;

/// Each reads as the end of "Could not export the file: …".
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum ExportError {
    #[error("its name must end in .svg, .png, .html or .md")]
    UnknownEnding,
    #[error("it is a link to a project's own file, which would be lost")]
    LinkToProjectFile,
    #[error("there is no tree '{0}'")]
    NoTree(String),
    #[error("a catalog has no picture; export it as .html or .md")]
    CatalogAsPicture,
    #[error("it would picture {0} nodes, past the limit of {MAX_PICTURE_NODES}; .md has no such limit")]
    TooManyNodes(usize),
    #[error(
        "the picture would be {width} × {height} pixels, past a PNG's limit of {MAX_PNG_SIDE} a side and \
         {MAX_PNG_MEGAPIXELS} million in all; .svg and .html have no such limit"
    )]
    TooManyPixels { width: u64, height: u64 },
    #[error("the picture could not be rendered: {0}")]
    Rendering(String),
}
