//! The uses of a key, a type, a tree, an event or a choice, as a list that follows the project's changes.

use egui::{Frame, Id, Label, Margin, ScrollArea, Sense, Ui};
use treewright_model::format::{node_label, type_title};
use treewright_project::document::{Document, display_name};
use treewright_project::search::{Query, Searchable, Symbol, find_references};
use treewright_project::text;
use treewright_project::vocabulary::{EntryKind, Location, Owner, Reference};

use super::panel::Panel;
use super::result_list::{Cursor, Row, node_location};
use super::theme::{self, ColoredIcon, Colors, icon};
use super::values::{claim_focus, focus_when_shown};
use super::widgets::{empty_hint, search_field};
use crate::command::{Command, PanelRequest};
use crate::workbench::{Request, Workbench};

#[derive(Default)]
pub struct UsesPanel {
    typed: String,
    title: String,
    listed: Vec<Reference>,
    listed_for: Option<(u64, Vec<Symbol>, String)>,
    cursor: Cursor,
}

impl Panel for UsesPanel {
    fn show(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
        if workbench.uses_of().is_empty() {
            let hint = "Select a node and press Ctrl+U, or click the magnifier beside a key, an event or a type.";
            return empty_hint(ui, icon::MAGNIFYING_GLASS, hint);
        }
        let id = Id::new("uses");
        // A rename lists texts while the designer may still be typing, and must not take the keyboard.
        if workbench.requests().iter().any(|request| matches!(request, Request::Panel(PanelRequest::Uses(_)))) {
            (self.typed, self.cursor) = (String::new(), Cursor::at(0));
            if !matches!(workbench.uses_of(), [Symbol::Text(_)]) {
                focus_when_shown(ui.ctx(), id);
            }
        }
        self.refresh(workbench);
        claim_focus(ui, id);
        let has_keyboard = ui.memory(|memory| memory.has_focus(id));
        let mut picked = if has_keyboard { self.cursor.steer(ui, self.listed.len()) } else { None };
        Frame::new().inner_margin(Margin::symmetric(4, 0)).show(ui, |ui| {
            let heading = format!("{} · {}", self.title, text::count(self.listed.len(), "result"));
            ui.add(Label::new(theme::detail(heading)).wrap());
            search_field(ui, id, &mut self.typed, "Filter the uses");
        });

        let (document, marked) = (workbench.document(), self.cursor.row);
        self.cursor.rows(ui, ScrollArea::vertical().auto_shrink(false), Row::TALL, self.listed.len(), |ui, at| {
            let (look, title, details) = describe(document, &self.listed[at], theme::colors(ui));
            let row = Row { marked: at == marked, ..Row::new(look, &title, &details) };
            if row.show(ui, Row::TALL, Sense::click()).on_hover_text(format!("{title}\n{details}")).clicked() {
                picked = Some(at);
            }
        });
        if let Some(at) = picked {
            self.cursor.row = at;
            go_to(&self.listed[at], commands);
        }
    }
}

impl UsesPanel {
    fn refresh(&mut self, workbench: &Workbench) {
        let document = workbench.document();
        let wanted = Some((document.revision(), workbench.uses_of().to_vec(), self.typed.clone()));
        if self.listed_for == wanted {
            return;
        }
        let mut by_name = workbench.uses_of().iter().rev().map(|symbol| (symbol, find_references(document, symbol)));
        let Some(mut current) = by_name.next() else { return };
        if current.1.is_empty() {
            current = by_name.find(|(_, found)| !found.is_empty()).unwrap_or(current);
        }
        (self.title, self.listed, self.listed_for) = (title(current.0), current.1, wanted);
        let mut query = Query::new(&self.typed);
        if !query.is_empty() {
            self.listed.retain(|each| {
                let (_, title, details) = describe(document, each, Colors::of(egui::Theme::Dark));
                query.score(&Searchable::titled(&format!("{title} {details}"))).is_some()
            });
        }
    }
}

fn title(symbol: &Symbol) -> String {
    match symbol {
        Symbol::Key { key: name, .. } | Symbol::Event(name) | Symbol::NamedType(name) => format!("Uses of {name}"),
        Symbol::Type(name) => format!("Uses of {}", type_title(name)),
        Symbol::Tree(path) => format!("Uses of {}", display_name(path)),
        Symbol::Value(_, value) => format!("Uses of '{value}'"),
        Symbol::Text(text) => format!("Texts that say '{text}'"),
    }
}

/// Its icon, title and details.
fn describe(
    document: &Document,
    Reference { file, location, verb }: &Reference,
    colors: &Colors,
) -> (ColoredIcon, String, String) {
    let quiet = |icon: &'static str| ColoredIcon { icon, color: colors.weak };
    let (catalog, in_file) = (document.catalog(), display_name(file));
    let (look, title, place) = match location {
        Location::Node(id) => {
            let node = document.resolve(file, id).map(|located| located.node);
            let spec = node.and_then(|node| catalog.nodes.get(&node.type_name)).map(|spec| &**spec);
            let title = node.map(|node| node_label(node, catalog)).unwrap_or_default();
            (theme::node_look(colors, spec), title, node_location(document, file, id))
        }
        Location::Declaration(Owner::Key { key, .. }) => {
            (quiet(icon::KEY), key.to_string(), format!("key of {in_file}"))
        }
        Location::Declaration(Owner::Entry(kind, name)) => {
            (quiet(icon::BOOK_OPEN), name.to_string(), format!("{} in {in_file}", kind.noun()))
        }
        Location::Scenario => (quiet(icon::FLASK), in_file.to_owned(), "scenario".to_owned()),
    };
    (look, title, if verb.is_empty() { place } else { format!("{verb} it · {place}") })
}

fn go_to(Reference { file, location, .. }: &Reference, commands: &mut Vec<Command>) {
    let reveal = |address| Command::Reveal { file: file.clone(), address };
    match location {
        Location::Node(id) => commands.push(reveal(Some(id.clone()))),
        Location::Declaration(Owner::Key { key, .. }) => {
            commands.extend([reveal(None), PanelRequest::ShowKey(key.clone()).into()])
        }
        Location::Declaration(Owner::Entry(EntryKind::NodeType, _)) | Location::Scenario => commands.push(reveal(None)),
        Location::Declaration(Owner::Entry(kind, name)) => {
            commands.push(PanelRequest::EditEntry(*kind, name.clone()).into())
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::command::{Command, NodeCommand, Pane};
    use crate::testing::editor_on;

    #[test]
    fn the_list_stays_open_and_follows_edits_renames_and_undo() {
        let check = |id: &str| json!({ "id": id, "type": "Check", "params": { "condition": "ammo > 0" } });
        let mut editor = editor_on(json!({ "ammo": { "type": "int", "default": 1 } }), json!([check("a"), check("b")]));
        editor.apply(Command::Show(Pane::Blackboard));
        editor.click("Find uses of ammo");
        editor.press("ArrowDown");
        editor.press("Enter");
        assert_eq!(editor.workbench().selection(), ["b"]);
        assert!(editor.has("Uses of ammo · 2 results"));
        editor.apply(NodeCommand::Duplicate);
        assert!(editor.has("Uses of ammo · 3 results"));
        editor.fill("Name of ammo", "shells");
        editor.press("Enter");
        assert!(editor.has("Uses of shells · 3 results"));
        editor.press("Ctrl+Z");
        assert!(editor.has("Uses of ammo · 3 results"));
        editor.fill("Filter the uses", "zzz");
        assert!(editor.has("Uses of ammo · 0 results"));
    }
}
