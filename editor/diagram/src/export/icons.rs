//! The Phosphor icons as SVG paths, so that a picture needs no icon font.

use iconflow::{Pack, Size, Style};
use skrifa::outline::pen::SvgPen;
use skrifa::prelude::{FontRef, LocationRef, MetadataProvider};

/// The side of an icon's square, in the units of its path.
pub const ICON_SIDE: f32 = 256.0;

/// The path of an icon such as `video-camera`, with y upwards, and the height of its square's centre.
pub fn icon_path(name: &str) -> Option<(String, f32)> {
    let icon = iconflow::try_icon(Pack::Phosphor, name, Style::Regular, Size::Regular).ok()?;
    let font = FontRef::new(iconflow::fonts().iter().find(|font| font.family == icon.family)?.bytes).ok()?;
    let (size, location) = (skrifa::prelude::Size::new(ICON_SIDE), LocationRef::default());
    let mut path = SvgPen::with_precision(1);
    font.outline_glyphs().get(font.charmap().map(icon.codepoint)?)?.draw((size, location), &mut path).ok()?;
    let metrics = font.metrics(size, location);
    Some((path.to_string(), (metrics.ascent + metrics.descent) / 2.0))
}
