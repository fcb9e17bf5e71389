//! Draws the palette's rows, and the help under them.

use egui::text::LayoutJob;
use egui::{Label, Rect, Response, Sense, Ui, UiBuilder, Vec2, vec2};
use treewright_model::format::type_title;
use treewright_project::search::TypeEntry;

use super::listing::{Line, Listing};
use crate::command::Command;
use crate::ui::result_list::Row;
use crate::ui::theme::{self, ColoredIcon, Colors, ROW_HEIGHT, icon, space, text};
use crate::ui::widgets::{IconButton, named, paint_line};
use crate::workbench::Workbench;

pub const HELP_HEIGHT: f32 = 68.0;

pub struct LineRow<'a> {
    pub workbench: &'a Workbench,
    pub listing: &'a Listing,
    pub height: f32,
    pub marked: bool,
}

impl LineRow<'_> {
    pub fn show(&self, ui: &mut Ui, line: &Line, commands: &mut Vec<Command>) -> Response {
        match line {
            Line::Category { title, count, is_open } => {
                let caret: &'static str = if *is_open { icon::CARET_DOWN } else { icon::CARET_RIGHT };
                named(self.plain(ui, caret, title, &count.to_string()), &format!("{title} nodes"))
            }
            Line::Declare(name) => self.plain(
                ui,
                icon::PLUS,
                &format!("Declare '{}'…", type_title(name)),
                "A type that the game lacks so far",
            ),
            Line::Entry(at, keyword) => self.entry(ui, &self.listing.index.entries[*at], *keyword, commands),
        }
    }

    fn plain(&self, ui: &mut Ui, icon: &'static str, title: &str, details: &str) -> Response {
        let look = ColoredIcon { icon, color: theme::colors(ui).weak };
        Row { marked: self.marked, ..Row::new(look, title, details) }.show(ui, self.height, Sense::CLICK)
    }

    fn entry(&self, ui: &mut Ui, entry: &TypeEntry, keyword: Option<usize>, commands: &mut Vec<Command>) -> Response {
        let type_name: &str = entry.choice.type_name();
        let spec = self.workbench.document().catalog().nodes.get(type_name).map(|spec| &**spec);
        let is_in_category = self.height < Row::TALL;
        let details: String = match keyword {
            _ if is_in_category => String::new(),
            _ if entry.deprecated => format!("Deprecated · {}", entry.help),
            Some(at) => format!("{} · matches “{}”", entry.category, entry.keywords[at]),
            None => format!("{} · {}", entry.category, entry.help),
        };
        let row = Row {
            marked: self.marked,
            reserved: ROW_HEIGHT - space::S,
            indent: if is_in_category { space::L } else { 0.0 },
            ..Row::new(theme::node_look(theme::colors(ui), spec), &entry.title, details.trim_end_matches([' ', '·']))
        };
        let response: Response = row.show(ui, self.height, Sense::CLICK | Sense::DRAG);
        if response.drag_started() {
            response.dnd_set_drag_payload(entry.node(keyword));
        }
        self.star(ui, entry, &response, commands);
        response.on_hover_text(format!("{} ({})\n{}", entry.title, entry.kind.word(), entry.help).trim_end())
    }

    fn star(&self, ui: &mut Ui, entry: &TypeEntry, row: &Response, commands: &mut Vec<Command>) {
        let is_favourite = self.workbench.palette_history().is_favourite(&entry.choice);
        if !(is_favourite || self.marked || row.contains_pointer()) {
            return;
        }
        let label = format!("{} {}", if is_favourite { "Unstar" } else { "Star" }, entry.title);
        let star = IconButton::new(icon::STAR, &label).shortcut("Alt+Enter");
        let star: IconButton = if is_favourite { star.color(theme::colors(ui).warning) } else { star };
        let corner =
            Rect::from_center_size(row.rect.right_center() - vec2(space::XL, 0.0), Vec2::splat(ROW_HEIGHT - space::XS));
        if ui.new_child(UiBuilder::new().max_rect(corner)).add(star).clicked() {
            commands.push(Command::ToggleFavourite(entry.choice.name().into()));
        }
    }
}

/// Fills the room that the list left.
pub fn paint_help(ui: &mut Ui, help: &str) {
    const KEYS: &str = "Enter picks it · Shift+Enter also edits it";
    let (colors, room): (&Colors, Rect) = (theme::colors(ui), ui.available_rect_before_wrap());
    ui.painter().hline(room.x_range(), room.top() + space::XS, (1.0, colors.border));
    let inner: Rect = room.shrink2(vec2(space::S, 0.0)).with_min_y(room.top() + space::M);
    let (above, below): (Rect, Rect) = inner.split_top_bottom_at_y(inner.bottom() - space::XL);
    let mut job = LayoutJob::simple(help.to_owned(), theme::regular(text::SMALL), colors.text, above.width());
    job.wrap.max_rows = 3;
    let label = Label::new(ui.painter().layout_job(job));
    ui.new_child(UiBuilder::new().max_rect(above)).add(label);
    paint_line(ui.painter(), below, KEYS, theme::regular(text::SMALL), colors.weak);
}
