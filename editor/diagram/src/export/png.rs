//! Renders a picture as PNG.

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg;

use super::error::{ExportError, MAX_PNG_MEGAPIXELS, MAX_PNG_SIDE};
use super::svg::Picture;
use crate::fonts;

/// At twice its size, so that it is sharp on any screen, or at its own size if that would pass the limit.
pub fn png(picture: &Picture) -> Result<Vec<u8>, ExportError> {
    let fits = |scale: &f64| {
        let (width, height) = (picture.width * scale, picture.height * scale);
        width.max(height) <= MAX_PNG_SIDE.into() && width * height <= f64::from(MAX_PNG_MEGAPIXELS) * 1e6
    };
    let too_large = || ExportError::TooManyPixels { width: picture.width as u64, height: picture.height as u64 };
    let scale = [2.0, 1.0].into_iter().find(fits).ok_or_else(too_large)?;
    let mut options = usvg::Options::default();
    // Of two fonts with one name the first is used, so an installed Inter changes nothing.
    for font in [fonts::REGULAR, fonts::SEMIBOLD] {
        options.fontdb_mut().load_font_data(font.to_vec());
    }
    options.fontdb_mut().load_system_fonts();
    let failed = |cause: &dyn std::error::Error| ExportError::Rendering(cause.to_string());
    let tree = usvg::Tree::from_str(&picture.element(), &options).map_err(|cause| failed(&cause))?;
    let mut pixels =
        Pixmap::new((picture.width * scale) as u32, (picture.height * scale) as u32).ok_or_else(too_large)?;
    resvg::render(&tree, Transform::from_scale(scale as f32, scale as f32), &mut pixels.as_mut());
    pixels.encode_png().map_err(|cause| failed(&cause))
}
