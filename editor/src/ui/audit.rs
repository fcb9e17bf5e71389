//! The catalog audit: how often each node type is used, and replacing one everywhere.

use egui::{Align, Id, Layout, Rect, Response, ScrollArea, Sense, Ui, UiBuilder};
use treewright_model::format::type_title;
use treewright_model::{Catalog, Name, NodeType};
use treewright_project::search::{Query, Searchable, Symbol, TypeUsage, audit};
use treewright_project::text;

use super::panel::Panel;
use super::result_list::{Cursor, Row};
use super::theme::{self, ROW_HEIGHT, icon, space};
use super::values::{choose, column};
use super::widgets::{empty_hint, icon_button, search_field};
use crate::command::{Command, PanelRequest, RefactorCommand};
use crate::workbench::Workbench;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum TypeFilter {
    #[default]
    Used,
    Unused,
    Deprecated,
    Placeholders,
}

impl TypeFilter {
    const ALL: [(Self, &str); 4] = [
        (Self::Used, "Used"),
        (Self::Unused, "Unused"),
        (Self::Deprecated, "Deprecated"),
        (Self::Placeholders, "Placeholders"),
    ];

    fn holds(self, usage: &TypeUsage, spec: Option<&NodeType>) -> bool {
        match self {
            Self::Used => usage.nodes > 0,
            Self::Unused => usage.nodes == 0 && spec.is_some_and(|spec| !spec.is_built_in()),
            Self::Deprecated => spec.is_some_and(|spec| spec.deprecated),
            Self::Placeholders => spec.is_some_and(|spec| spec.placeholder),
        }
    }
}

#[derive(Default)]
pub struct AuditPanel {
    type_filter: TypeFilter,
    typed: String,
    /// For each filter, the types that match what is typed.
    shelves: [Vec<TypeUsage>; 4],
    counted_for: Option<(u64, String)>,
    cursor: Cursor,
}

impl Panel for AuditPanel {
    fn show(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
        self.refresh(workbench);
        ui.horizontal(|ui| {
            for (type_filter, title) in TypeFilter::ALL {
                ui.selectable_value(
                    &mut self.type_filter,
                    type_filter,
                    format!("{title} {}", self.shelves[type_filter as usize].len()),
                );
            }
            column(ui, ui.available_width().min(260.0), |ui| {
                search_field(ui, Id::new("audit"), &mut self.typed, "Filter types")
            });
        });
        let listed: &[TypeUsage] = &self.shelves[self.type_filter as usize];
        if listed.is_empty() {
            return empty_hint(ui, icon::CHART_BAR, "No node types here.");
        }
        self.cursor.rows(ui, ScrollArea::vertical().auto_shrink(false), ROW_HEIGHT, listed.len(), |ui, at| {
            ui.push_id(&listed[at].name, |ui| row(ui, workbench.document().catalog(), &listed[at], commands));
        });
    }
}

impl AuditPanel {
    fn refresh(&mut self, workbench: &Workbench) {
        let document = workbench.document();
        let wanted: Option<(u64, String)> = Some((document.revision(), self.typed.clone()));
        if self.counted_for != wanted {
            let mut query = Query::new(&self.typed);
            let mut usages: Vec<TypeUsage> = audit(document.sources());
            usages.retain(|usage| {
                query.is_empty() || query.score(&Searchable::titled(&type_title(&usage.name))).is_some()
            });
            let spec = |usage: &TypeUsage| document.catalog().nodes.get(&usage.name).map(|spec| &**spec);
            self.shelves = TypeFilter::ALL.map(|(type_filter, _)| {
                usages.iter().filter(|usage| type_filter.holds(usage, spec(usage))).cloned().collect()
            });
            self.counted_for = wanted;
        }
    }
}

fn row(ui: &mut Ui, catalog: &Catalog, usage: &TypeUsage, commands: &mut Vec<Command>) {
    const BUTTONS_WIDTH: f32 = 240.0;
    let spec: Option<&NodeType> = catalog.nodes.get(&usage.name).map(|spec| &**spec);
    let (title, details): (String, String) = (type_title(&usage.name), details(usage, spec));
    let mut row = Row::new(theme::node_look(theme::colors(ui), spec), &title, &details);
    row.reserved = BUTTONS_WIDTH;
    let response: Response = row.show(ui, ROW_HEIGHT, Sense::click()).on_hover_text("Find its uses");
    if response.clicked() {
        commands.push(PanelRequest::Uses(Symbol::Type(usage.name.clone())).into());
    }
    let corner: Rect =
        response.rect.with_min_x(response.rect.right() - BUTTONS_WIDTH).shrink2(egui::vec2(space::S, 1.0));
    let ui: &mut Ui = &mut ui.new_child(UiBuilder::new().max_rect(corner).layout(Layout::right_to_left(Align::Center)));
    if usage.nodes > 0 {
        let new: Option<Name> = replacement(ui, catalog, &title, spec);
        commands.extend(new.map(|new| RefactorCommand::ReplaceType { old: usage.name.clone(), new }.into()));
    }
    if spec.is_none_or(|spec| spec.placeholder)
        && icon_button(ui, icon::PENCIL_SIMPLE, &format!("Edit the type {title}")).clicked()
    {
        commands.push(PanelRequest::Declare { name: usage.name.clone(), then: None }.into());
    }
}

fn details(usage: &TypeUsage, spec: Option<&NodeType>) -> String {
    let uses: String = match usage.nodes {
        0 => "never used".to_owned(),
        nodes => format!("{} in {}", text::count(nodes, "use"), text::count(usage.trees, "tree")),
    };
    let standing: &str = match spec {
        None => "not in the catalog",
        Some(spec) if spec.deprecated => "deprecated",
        Some(spec) if spec.placeholder => "placeholder",
        Some(spec) => &spec.category,
    };
    if standing.is_empty() { uses } else { format!("{uses} · {standing}") }
}

/// The replacement that the catalog names takes one click; any other type of the same shape can be picked.
fn replacement(ui: &mut Ui, catalog: &Catalog, title: &str, spec: Option<&NodeType>) -> Option<Name> {
    let is_alike = |other: &NodeType| {
        !other.deprecated
            && spec.is_none_or(|spec| spec.kind == other.kind || spec.kind.is_leaf() && other.kind.is_leaf())
    };
    let options = || {
        catalog
            .nodes
            .iter()
            .filter(|(name, other)| is_alike(other) && type_title(name) != title)
            .map(|(name, _)| (name.clone(), format!("Replace with {}", type_title(name))))
            .collect()
    };
    let picked: Option<Name> =
        choose(&icon_button(ui, icon::SWAP, &format!("Replace every {title} with…")), None, options);
    let advised: Option<&Name> = spec.and_then(|spec| spec.replaced_by.as_ref());
    let button =
        |new: &&Name| ui.add(egui::Button::new(format!("Replace all with {}", type_title(new))).truncate()).clicked();
    picked.or(advised.filter(button).cloned())
}

#[cfg(test)]
mod tests {
    use serde_json::json;
    use treewright_project::fixtures::MAIN;

    use crate::command::{Command, Pane};
    use crate::testing::{Editor, editor_on};

    #[test]
    fn every_use_of_a_deprecated_type_is_replaced_in_one_step() {
        let mut editor: Editor = editor_on(json!({}), json!([{ "type": "Travel" }, { "type": "Travel" }]));
        editor.apply(Command::Show(Pane::Audit));
        assert!(editor.has("Used 3"));
        assert!(editor.has("Unused 7"));
        editor.click("Deprecated 1");
        editor.press("Ctrl+W");
        editor.click("Replace all with Fly to");
        assert!(editor.has("Replaced every Travel with Fly to in 'main'. Undo takes it all back."));
        editor.apply(Command::OpenFile(MAIN.into()));
        assert!((0..2).all(|at| editor.child_json(at)["type"] == "FlyTo"));
        assert!(editor.has("Unused 8"));
        editor.press("Ctrl+Z");
        assert!(editor.workbench().document().unsaved_paths().is_empty());
    }
}
