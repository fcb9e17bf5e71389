//! The asset picker, and previews of images.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use egui::{
    Align2, ColorImage, Context, Id, Image, Rect, Response, Sense, TextureHandle, TextureOptions, Ui, Vec2, WidgetInfo,
    WidgetType,
};
use treewright_model::{Json, ParamSpec, Type};
use treewright_project::document::FileKind;

use super::{ValueEditor, choose, column, plain};
use crate::ui::theme::{self, RADIUS, ROW_HEIGHT, icon, space};
use crate::ui::widgets::icon_button;

const IMAGE_ENDINGS: [&str; 3] = ["png", "jpg", "jpeg"];
const PREVIEW_SIDE: f32 = 56.0;

/// A path can be typed, since the asset may not exist yet, or picked from the project's files.
pub fn picker(ui: &mut Ui, editor: ValueEditor, with_preview: bool) -> Option<Json> {
    let current: Option<String> = editor.effective().map(plain);
    let row = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = space::XS;
        let typed: Option<String> =
            column(ui, ui.available_width() - ROW_HEIGHT, |ui| editor.text_field().show(ui).typed);
        let button: Response = icon_button(ui, icon::FOLDER_OPEN, &format!("Choose {}", editor.label));
        let files =
            || editor.workbench.root().map(|root| list_assets(root, &editor.spec.extensions)).unwrap_or_default();
        typed.or(choose(&button, current.as_ref(), || files().into_iter().map(|path| (path.clone(), path)).collect()))
    };
    let path: Option<String> = ui.horizontal_top(row).inner;
    if with_preview && current.as_ref().is_some_and(|path| has_ending(path, &IMAGE_ENDINGS)) {
        preview(ui, editor.workbench.root(), current.as_deref());
    }
    path.map(|path| if path.is_empty() { Json::Null } else { Json::from(path.replace('\\', "/")) })
}

/// Whether an asset is, or is meant to be, a picture.
pub fn is_image(spec: &ParamSpec, value: Option<&Json>) -> bool {
    let is_meant: bool = spec.extensions.iter().any(|ending| IMAGE_ENDINGS.contains(&ending.as_str()));
    spec.value_type == Type::Asset && (is_meant || value.is_some_and(|path| has_ending(&plain(path), &IMAGE_ENDINGS)))
}

fn has_ending(path: &str, endings: &[impl AsRef<str>]) -> bool {
    path.rsplit_once('.').is_some_and(|(_, own)| endings.iter().any(|ending| own.eq_ignore_ascii_case(ending.as_ref())))
}

/// The project's files with one of these endings or, with none given, all that are not its own.
fn list_assets(root: &Path, endings: &[String]) -> Vec<String> {
    const MOST_VISITED: usize = 50_000;
    let (mut assets, mut folders): (Vec<String>, Vec<String>) = (Vec::new(), vec![String::new()]);
    let mut visited: usize = 0;
    while let Some(folder) = folders.pop() {
        for entry in std::fs::read_dir(root.join(&folder)).into_iter().flatten().flatten().take(MOST_VISITED - visited)
        {
            visited += 1;
            let Some(name) = entry.file_name().into_string().ok().filter(|name| !name.starts_with('.')) else {
                continue;
            };
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                folders.push(format!("{folder}{name}/"));
            } else if has_ending(&name, endings) || endings.is_empty() && FileKind::of(&name).is_none() {
                assets.push(format!("{folder}{name}"));
            }
        }
    }
    assets.sort();
    assets
}

pub fn preview(ui: &mut Ui, root: Option<&Path>, path: Option<&str>) {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(PREVIEW_SIDE), Sense::hover());
    if !ui.is_rect_visible(rect) {
        return;
    }
    ui.painter().rect_filled(rect, RADIUS, theme::colors(ui).raised);
    let file: Option<PathBuf> = root.zip(path).map(|(root, path)| root.join(path.replace('\\', "/")));
    if let Some(texture) = file.and_then(|file| thumbnail(ui.ctx(), file)) {
        let size: Vec2 = texture.size_vec2() * (PREVIEW_SIDE / texture.size_vec2().max_elem());
        Image::new(&texture).corner_radius(RADIUS).paint_at(ui, Rect::from_center_size(rect.center(), size));
        response
            .widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, format!("Preview of {}", path.unwrap_or(""))));
        response.on_hover_ui(|ui| _ = ui.image(&texture));
    } else {
        ui.painter().text(
            rect.center(),
            Align2::CENTER_CENTER,
            icon::IMAGE,
            theme::regular(24.0),
            theme::colors(ui).wire,
        );
    }
}

/// Decoded off the UI thread, once for each version of the file.
fn thumbnail(ctx: &Context, file: PathBuf) -> Option<TextureHandle> {
    const LARGEST_SIDE: u32 = 192;
    type Slot = (SystemTime, Arc<OnceLock<TextureHandle>>);
    let modified: SystemTime = file.metadata().ok().filter(std::fs::Metadata::is_file)?.modified().ok()?;
    let id: Id = Id::new(&file);
    if let Some((_, texture)) = ctx.data(|data| data.get_temp::<Slot>(id)).filter(|(seen, _)| *seen == modified) {
        return texture.get().cloned();
    }
    let (texture, ctx): (Arc<OnceLock<TextureHandle>>, Context) = (Arc::default(), ctx.clone());
    ctx.data_mut(|data| data.insert_temp::<Slot>(id, (modified, texture.clone())));
    std::thread::spawn(move || {
        if let Ok(full) = image::open(&file) {
            let small: image::RgbaImage = full.thumbnail(LARGEST_SIDE, LARGEST_SIDE).into_rgba8();
            let pixels: ColorImage =
                ColorImage::from_rgba_unmultiplied([small.width() as usize, small.height() as usize], &small);
            texture.get_or_init(|| ctx.load_texture(file.to_string_lossy(), pixels, TextureOptions::LINEAR));
            ctx.request_repaint();
        }
    });
    None
}
