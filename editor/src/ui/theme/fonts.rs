//! Inter in two weights, the Phosphor icons, and the system's fonts for other scripts.

use std::sync::{Arc, LazyLock};

use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::{FontData, FontDefinitions, FontFamily, FontId};

static SEMIBOLD: LazyLock<FontFamily> = LazyLock::new(|| FontFamily::Name("semibold".into()));

/// For each script that Inter lacks, the families that systems ship for it. The first that is installed is used.
const FALLBACKS: [&[&str]; 7] = [
    &["Noto Sans CJK SC", "Source Han Sans SC", "Microsoft YaHei", "PingFang SC", "WenQuanYi Micro Hei"],
    &["Yu Gothic", "Hiragino Sans", "IPAGothic", "Droid Sans Fallback"],
    &["Malgun Gothic", "Apple SD Gothic Neo", "NanumGothic"],
    &["Noto Sans Arabic", "Segoe UI", "Geeza Pro", "DejaVu Sans"],
    &["Noto Sans Hebrew", "Arial Hebrew"],
    &["Noto Sans Thai", "Leelawadee UI", "Thonburi"],
    &["Noto Sans Devanagari", "Nirmala UI", "Kohinoor Devanagari"],
];

pub fn regular(size: f32) -> FontId {
    FontId::proportional(size)
}

pub fn semibold(size: f32) -> FontId {
    FontId::new(size, SEMIBOLD.clone())
}

pub(super) fn definitions() -> FontDefinitions {
    let mut fonts = FontDefinitions::default();
    fonts.font_data.insert("phosphor".into(), Arc::new(egui_phosphor::Variant::Regular.font_data()));
    let stock: Vec<String> = fonts.families.remove(&FontFamily::Proportional).unwrap_or_default();
    let weights: [(FontFamily, &str, &'static [u8]); 2] = [
        (FontFamily::Proportional, "inter", treewright_diagram::fonts::REGULAR),
        (SEMIBOLD.clone(), "inter-semibold", treewright_diagram::fonts::SEMIBOLD),
    ];
    for (family, name, bytes) in weights {
        fonts.font_data.insert(name.into(), Arc::new(FontData::from_static(bytes)));
        fonts.families.insert(family, [name.into(), "phosphor".into()].into_iter().chain(stock.clone()).collect());
    }
    fonts
}

/// Looks for the system's fonts on another thread, and adds those that cover other scripts.
pub fn add_system_fallbacks(ctx: &egui::Context) {
    let ctx = ctx.clone();
    std::thread::spawn(move || {
        let mut installed = fontdb::Database::new();
        installed.load_system_fonts();
        for font in FALLBACKS.iter().filter_map(|names| names.iter().find_map(|name| fallback(&installed, name))) {
            ctx.add_font(font);
            ctx.request_repaint();
        }
    });
}

fn fallback(installed: &fontdb::Database, name: &str) -> Option<FontInsert> {
    let face: fontdb::ID =
        installed.query(&fontdb::Query { families: &[fontdb::Family::Name(name)], ..fontdb::Query::default() })?;
    let data: FontData =
        installed.with_face_data(face, |bytes, index| FontData { index, ..FontData::from_owned(bytes.to_vec()) })?;
    let families: [InsertFontFamily; 3] = [FontFamily::Proportional, FontFamily::Monospace, SEMIBOLD.clone()]
        .map(|family| InsertFontFamily { family, priority: FontPriority::Lowest });
    Some(FontInsert::new(name, data, families.into()))
}
