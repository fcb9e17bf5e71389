//! The project's errors and warnings, with their quick fixes.

use egui::{Align, Layout, Popup, Rect, Response, ScrollArea, Sense, Ui, UiBuilder};
use treewright_model::format::node_label;
use treewright_model::{Diagnostic, Place};
use treewright_project::document::display_name;
use treewright_project::lint::{Fix, fixes};
use treewright_project::text;

use super::panel::Panel;
use super::result_list::{Cursor, Row, fix_button, node_location};
use super::theme::{self, ROW_HEIGHT, icon, space};
use super::values::sentence;
use super::widgets::{empty_hint, icon_button};
use crate::command::{Command, PanelRequest};
use crate::workbench::Workbench;

const MIN_WIDTH_FOR_ONE_LINE: f32 = 900.0;

#[derive(Default)]
pub struct ProblemsPanel {
    only_this_file: bool,
    hides_warnings: bool,
    /// The open file's first, and errors before warnings.
    listed: Vec<Diagnostic>,
    /// The cache key of `listed`.
    listed_for: Option<(u64, Option<String>, bool, bool)>,
    cursor: Cursor,
}

impl Panel for ProblemsPanel {
    fn show(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
        self.refresh(workbench);
        if self.listed.is_empty() && !self.only_this_file && !self.hides_warnings {
            return empty_hint(ui, icon::CHECK_CIRCLE, "No problems. Errors and advice show here as you edit.");
        }
        ui.horizontal(|ui| {
            let errors = self.listed.iter().filter(|problem| problem.is_error()).count();
            ui.weak(format!(
                "{} · {}",
                text::count(errors, "error"),
                text::count(self.listed.len() - errors, "warning")
            ));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.checkbox(&mut self.hides_warnings, "Only errors");
                ui.checkbox(&mut self.only_this_file, "Only this file");
            });
        });
        let area = ScrollArea::vertical().auto_shrink(false);
        // In a narrow panel the place goes under the message.
        let height: f32 = if ui.available_width() < MIN_WIDTH_FOR_ONE_LINE { Row::TALL } else { ROW_HEIGHT };
        self.cursor.rows(ui, area, height, self.listed.len(), |ui, at| {
            ui.push_id(at, |ui| row(ui, workbench, &self.listed[at], height, commands));
        });
    }
}

impl ProblemsPanel {
    fn refresh(&mut self, workbench: &Workbench) {
        let active: Option<&str> = workbench.active_path();
        let wanted =
            Some((workbench.problems_revision(), active.map(str::to_owned), self.only_this_file, self.hides_warnings));
        if self.listed_for != wanted {
            let is_elsewhere = |problem: &Diagnostic| Some(problem.file.as_str()) != active;
            let is_hidden = |problem: &Diagnostic| {
                self.only_this_file && is_elsewhere(problem) || self.hides_warnings && !problem.is_error()
            };
            self.listed = workbench.all_problems().filter(|problem| !is_hidden(problem)).cloned().collect();
            self.listed.sort_by_key(|problem| (is_elsewhere(problem), problem.severity));
            self.listed_for = wanted;
        }
    }
}

fn row(ui: &mut Ui, workbench: &Workbench, problem: &Diagnostic, height: f32, commands: &mut Vec<Command>) {
    const FIX_WIDTH: f32 = 210.0;
    let fixes: Vec<Fix> = fixes(workbench.document(), problem);
    let (message, mut place) = (sentence(&problem.message), place_of(workbench, problem));
    if !problem.is_error() {
        place = format!("{} · {place}", problem.code.name());
    }
    let mut row = Row::new(theme::severity_look(theme::colors(ui), problem.severity), &message, &place);
    row.reserved = if fixes.is_empty() { 0.0 } else { FIX_WIDTH };
    let response: Response = row.show(ui, height, Sense::click()).on_hover_text(format!("{message}\n{place}"));
    ui.ctx().accesskit_node_builder(response.id, |node| node.set_description(place));
    if response.clicked() {
        commands.push(Command::Reveal { file: problem.file.clone(), address: problem.place.node().cloned() });
        if let Place::Key(key) = &problem.place {
            commands.push(PanelRequest::ShowKey(key.clone()).into());
        }
    }
    let corner: Rect = response.rect.with_min_x(response.rect.right() - FIX_WIDTH).shrink2(egui::vec2(space::S, 1.0));
    let mut ui: Ui = ui.new_child(UiBuilder::new().max_rect(corner).layout(Layout::right_to_left(Align::Center)));
    ui.spacing_mut().item_spacing.x = space::XS;
    let mut fixes = fixes.into_iter();
    let first: Option<Fix> = fixes.next();
    if fixes.len() > 0 {
        Popup::menu(&icon_button(&mut ui, icon::DOTS_THREE, "Other fixes"))
            .show(|ui| fixes.for_each(|fix| fix_button(ui, fix, commands)));
    }
    if let Some(fix) = first
        && ui.add(egui::Button::new(&fix.label).truncate()).on_hover_text(format!("Quick fix: {}", fix.label)).clicked()
    {
        commands.extend(fix.steps.into_iter().map(Command::from));
    }
}

fn place_of(workbench: &Workbench, problem: &Diagnostic) -> String {
    let (document, file) = (workbench.document(), display_name(&problem.file));
    match (problem.place.node().and_then(|id| document.index(&problem.file)?.node(id)), problem.line) {
        (Some(node), _) => {
            format!("{} › {}", node_location(document, &problem.file, &node.id), node_label(node, document.catalog()))
        }
        // A line number helps only for a file that the editor cannot open.
        (None, Some(line)) if document.tree(&problem.file).is_none() && document.scenario(&problem.file).is_none() => {
            format!("{}, line {line}", problem.file)
        }
        (None, _) => file.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::command::{Command, Pane};
    use crate::testing::{Editor, editor_on};

    #[test]
    fn a_click_jumps_to_a_problem_and_another_mends_it() {
        let mut editor: Editor =
            editor_on(json!({}), json!([{ "id": "a", "type": "Beep" }, { "id": "b", "type": "FlyToo" }]));
        editor.apply(Command::Show(Pane::Problems));
        editor.click("Unknown node type 'FlyToo'; did you mean 'FlyTo'?");
        assert_eq!(editor.workbench().selection(), ["b"]);
        editor.click("Change to Fly to");
        assert!(editor.has("No problems. Errors and advice show here as you edit."));
    }

    #[test]
    fn a_warning_shows_its_name_and_can_be_allowed() {
        use egui_kittest::kittest::{NodeT, Queryable};
        let mut editor = editor_on(json!({ "spare": { "type": "int" } }), json!([{ "id": "a", "type": "Beep" }]));
        editor.apply(Command::Show(Pane::Problems));
        let described = editor.get_by_label_contains("'spare'").accesskit_node().description();
        assert_eq!(described.as_deref(), Some("unused-key · main"));
        editor.click("Other fixes");
        editor.click("Allow it for all keys");
        assert_eq!(editor.tree_json()["root"]["allow"], json!(["unused-key"]));
        assert_eq!(editor.workbench().all_problems().count(), 0);
    }

    #[test]
    fn a_counter_that_a_fix_declares_can_be_counted_with() {
        let cases = [
            ("kills + 1", json!({ "type": "int", "default": 0 })),
            ("kills + 0.5", json!({ "type": "float", "default": 0 })),
            ("not kills", json!({ "type": "bool", "default": false })),
            ("append(kills, 3)", json!({ "type": "list", "default": [] })),
        ];
        for (value, declared) in cases {
            let set = json!({ "id": "a", "type": "Set", "params": { "key": "kills", "value": value } });
            let mut editor = editor_on(json!({}), json!([set]));
            editor.click("Declare 'kills'");
            assert_eq!(editor.tree_json()["blackboard"]["kills"], declared);
            assert_eq!(editor.workbench().all_problems().count(), 0, "{value}");
        }
    }

    #[test]
    fn a_field_that_the_format_lacks_can_be_removed() {
        let mut editor: Editor = editor_on(json!({}), json!([{ "id": "a", "type": "Beep", "flavour": 1 }]));
        editor.click("Remove 'flavour'");
        assert_eq!(editor.child_json(0), json!({ "id": "a", "type": "Beep" }));
        assert_eq!(editor.workbench().all_problems().count(), 0);
    }
}
