//! The rows that the results of exploring and of proving share.

use egui::{RichText, ScrollArea, TextWrapMode, Ui};
use treewright_model::Diagnostic;
use treewright_project::document::display_name;
use treewright_project::scenario::ScenarioFile;
use treewright_runtime::NodeIndex;
use treewright_sim::CompiledTree;

use crate::command::{Command, DebuggerCommand};
use crate::ui::explanation::link;
use crate::ui::theme::{self, space};
use crate::ui::widgets::named;

/// More unreached branches than this are only counted.
const MAX_LISTED: usize = 100;

/// A report, or the errors that kept the editor from doing what `verb` says.
pub fn report<T>(
    ui: &mut Ui,
    commands: &mut Vec<Command>,
    verb: &str,
    found: &Result<T, Vec<Diagnostic>>,
    show: impl FnOnce(&mut Ui, &mut Vec<Command>, &T),
) {
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = space::XS;
        ui.style_mut().wrap_mode = Some(TextWrapMode::Truncate);
        match found {
            Ok(report) => show(ui, commands, report),
            Err(problems) => {
                for problem in problems.iter().take(10) {
                    let words = format!("Cannot {verb} '{}': {}", display_name(&problem.file), problem.message);
                    if link(ui, RichText::new(words).color(theme::colors(ui).error)).clicked() {
                        commands.push(Command::Reveal {
                            file: problem.file.clone(),
                            address: problem.place.node().cloned(),
                        });
                    }
                }
            }
        }
    });
}

pub fn reveal(compiled: &CompiledTree, node: NodeIndex) -> Command {
    Command::Reveal { file: compiled.outline.path().to_owned(), address: Some(compiled.outline.address(node).into()) }
}

pub fn unreached(ui: &mut Ui, commands: &mut Vec<Command>, compiled: &CompiledTree, nodes: &[NodeIndex]) {
    for node in nodes.iter().take(MAX_LISTED) {
        let words =
            RichText::new(format!("Never reached: '{}'", compiled.title(*node))).color(theme::colors(ui).warning);
        commands.extend(link(ui, words).clicked().then(|| reveal(compiled, *node)));
    }
    if nodes.len() > MAX_LISTED {
        ui.weak(format!("and {} more", nodes.len() - MAX_LISTED));
    }
}

/// `name` goes into the new file's name, and `words` into the button's.
pub fn keep(
    ui: &mut Ui,
    commands: &mut Vec<Command>,
    face: &str,
    (name, words): (&str, &str),
    scenario: &ScenarioFile,
) {
    let button = named(ui.small_button(face), &format!("Save the {words} as a scenario"));
    if button.on_hover_text("Adds a small scenario that plays such a run").clicked() {
        commands
            .push(DebuggerCommand::AddScenario { name: name.to_owned(), scenario: Box::new(scenario.clone()) }.into());
    }
}
