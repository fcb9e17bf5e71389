//! The asset picker, and previews of images.

use std::path::Path;

use egui::{Align2, Image, Rect, Response, Sense, Ui, Vec2, WidgetInfo, WidgetType};
use treewright_model::storage::{Disk, list_project};
use treewright_model::{Json, ParamSpec, ProjectPath, Type};

use super::thumbnails::{Thumbnail, thumbnail};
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
    path.map(|path| if path.is_empty() { Json::Null } else { ProjectPath::with_slashes(&path).into() })
}

/// Whether an asset is, or is meant to be, a picture.
pub fn is_image(spec: &ParamSpec, value: Option<&Json>) -> bool {
    let is_meant = spec.extensions.iter().any(|ending| IMAGE_ENDINGS.contains(&ending.as_str()));
    spec.value_type == Type::Asset && (is_meant || value.is_some_and(|path| has_ending(&plain(path), &IMAGE_ENDINGS)))
}

fn has_ending(path: &str, endings: &[impl AsRef<str>]) -> bool {
    path.rsplit_once('.').is_some_and(|(_, own)| endings.iter().any(|ending| own.eq_ignore_ascii_case(ending.as_ref())))
}

/// The project's assets with one of these endings, or all of them if there are no endings.
fn list_assets(root: &Path, endings: &[String]) -> Vec<String> {
    let assets = list_project(&Disk::new(root)).assets;
    assets.into_iter().filter(|path| endings.is_empty() || has_ending(path, endings)).collect()
}

pub fn preview(ui: &mut Ui, root: Option<&Path>, path: Option<&str>) {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(PREVIEW_SIDE), Sense::hover());
    if !ui.is_rect_visible(rect) {
        return;
    }
    ui.painter().rect_filled(rect, RADIUS, theme::colors(ui).raised);
    let file = root.zip(path).map(|(root, path)| root.join(ProjectPath::with_slashes(path)));
    let describe = |label: &str| response.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, label));
    let paint_icon = |icon: &str| {
        ui.painter().text(rect.center(), Align2::CENTER_CENTER, icon, theme::regular(24.0), theme::colors(ui).wire);
    };
    match file.map(|file| thumbnail(ui.ctx(), file)).unwrap_or_default() {
        Thumbnail::Absent => paint_icon(icon::IMAGE),
        Thumbnail::Ready(texture) => {
            let size = texture.size_vec2() * (PREVIEW_SIDE / texture.size_vec2().max_elem());
            Image::new(&texture).corner_radius(RADIUS).paint_at(ui, Rect::from_center_size(rect.center(), size));
            describe(&format!("Preview of {}", path.unwrap_or_default()));
            response.on_hover_ui(|ui| _ = ui.image(&texture));
        }
        Thumbnail::Refused(cause) => {
            let text = format!("No preview: {cause}");
            paint_icon(icon::IMAGE_BROKEN);
            describe(&text);
            response.on_hover_text(text);
        }
    }
}
