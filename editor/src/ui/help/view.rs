//! Draws the blocks of a page.

use egui::{Frame, Image, Label, RichText, ScrollArea, TextureHandle, TextureOptions, Ui, vec2};
use rustc_hash::FxHashMap;

use super::manual;
use super::markdown::{Block, Span, plain_text};
use crate::ui::theme::{self, RADIUS, space};
use crate::ui::values::column;

const TEXT_SIZE: f32 = 14.0;
const LINE_HEIGHT: f32 = 20.0;
const INDENT: f32 = 22.0;

#[derive(Default)]
pub struct PageView {
    /// The pictures of the page that is shown.
    pub images: FxHashMap<String, Option<TextureHandle>>,
    /// The link that was clicked in this frame.
    pub clicked: Option<String>,
}

impl PageView {
    pub fn block(&mut self, ui: &mut Ui, block: &Block) {
        match block {
            Block::Heading { level, text, .. } => {
                let size = [24.0, 18.0].get(level - 1).copied().unwrap_or(theme::text::HEADING);
                ui.add_space(if *level > 1 { space::M } else { 0.0 });
                ui.label(RichText::new(text).font(theme::semibold(size)).strong());
            }
            Block::Paragraph { spans, depth, marker } => {
                ui.horizontal_top(|ui| {
                    ui.spacing_mut().item_spacing.x = 0.0;
                    if *depth > 0 {
                        ui.add_space((depth - 1) as f32 * INDENT);
                        column(ui, INDENT, |ui| ui.weak(body(marker.as_deref().unwrap_or_default())));
                    }
                    column(ui, ui.available_width(), |ui| self.spans(ui, spans, false));
                });
            }
            Block::Code(text) => {
                theme::inset_frame(ui).show(ui, |ui| {
                    let area = ScrollArea::horizontal().auto_shrink([false, true]);
                    area.show(ui, |ui| ui.add(Label::new(RichText::new(text).monospace()).extend()));
                });
            }
            Block::Table(rows) => self.table(ui, rows),
            Block::Image { path, description } => self.image(ui, path, description),
        }
    }

    fn spans(&mut self, ui: &mut Ui, spans: &[Span], is_head: bool) {
        ui.spacing_mut().interact_size.y = LINE_HEIGHT;
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(0.0, 0.0);
            for span in spans {
                let mut text = body(&span.text);
                if span.is_code {
                    text = text.monospace().size(TEXT_SIZE - 1.5).color(theme::colors(ui).key);
                } else if span.is_bold || is_head {
                    text = text.font(theme::semibold(TEXT_SIZE)).strong();
                }
                if span.is_italic {
                    text = text.italics();
                }
                match &span.link {
                    Some(link) => {
                        if ui.link(text).on_hover_text(link).clicked() {
                            self.clicked = Some(link.clone());
                        }
                    }
                    None => _ = ui.label(text),
                }
            }
        });
    }

    /// Columns of long text get more room, but not in proportion, since their text wraps.
    fn table(&mut self, ui: &mut Ui, rows: &[Vec<Vec<Span>>]) {
        let longest = |at: usize| rows.iter().filter_map(|row| row.get(at)).map(|cell| plain_text(cell).len()).max();
        let weights: Vec<f32> =
            (0..).map_while(longest).map(|length| (length.clamp(16, 120) as f32).powf(0.7)).collect();
        let room = ui.available_width() - 2.0 * space::M - (weights.len() as f32 - 1.0) * space::L;
        let total: f32 = weights.iter().sum();
        ui.spacing_mut().item_spacing = vec2(space::L, 0.0);
        for (at, row) in rows.iter().enumerate() {
            let fill = if at % 2 == 0 { theme::colors(ui).raised } else { egui::Color32::TRANSPARENT };
            Frame::new().fill(fill).corner_radius(RADIUS).inner_margin(vec2(space::M, space::XS)).show(ui, |ui| {
                ui.horizontal_top(|ui| {
                    for (cell, weight) in row.iter().zip(&weights) {
                        column(ui, (room * weight / total).floor(), |ui| self.spans(ui, cell, at == 0));
                    }
                });
            });
        }
    }

    fn image(&mut self, ui: &mut Ui, path: &str, description: &str) {
        let load = || {
            let pixels = image::load_from_memory(manual::file(path)?).ok()?.into_rgba8();
            let size = [pixels.width() as usize, pixels.height() as usize];
            let options = TextureOptions::LINEAR.with_mipmap_mode(Some(egui::TextureFilter::Linear));
            Some(ui.ctx().load_texture(path, egui::ColorImage::from_rgba_unmultiplied(size, &pixels), options))
        };
        if let Some(texture) = self.images.entry(path.to_owned()).or_insert_with(load) {
            ui.add(Image::new(&*texture).max_width(ui.available_width()).corner_radius(RADIUS).alt_text(description));
        }
        ui.label(theme::detail(description));
    }
}

fn body(text: &str) -> RichText {
    RichText::new(text).font(theme::regular(TEXT_SIZE))
}
