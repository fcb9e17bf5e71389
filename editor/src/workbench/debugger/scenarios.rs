//! Choosing, replaying and making scenarios.

use std::sync::Arc;

use treewright_model::format::FileKind;
use treewright_model::{Name, ProjectPath};
use treewright_project::document::{Outcome, Transaction, display_name};
use treewright_project::scenario::ScenarioFile;
use treewright_sim::{CompiledTree, Session};

use super::messages::cannot_play;
use super::state::Debugger;
use crate::command::Command;
use crate::workbench::context::{EditorContext, Effects};

fn file_stem(path: &str) -> &str {
    ProjectPath::new(display_name(path)).file_name()
}

impl Debugger {
    pub(super) fn choose_scenario(
        &mut self,
        cx: EditorContext,
        effects: &mut Effects,
        scenario: Option<String>,
    ) -> Outcome {
        let shown: Option<String> = self.shown_run(cx).map(|run| run.outline().path().to_owned());
        let tree: String = shown.clone().or(cx.tree_to_play()).ok_or("Open a tree first.")?;
        match &scenario {
            Some(path) => self.chosen.insert(tree.clone(), path.clone()),
            None => self.chosen.remove(&tree),
        };
        if shown.is_some() {
            self.start_run(cx, effects, &tree, scenario)?;
        }
        Ok(())
    }

    pub(super) fn replay_to(
        &mut self,
        cx: EditorContext,
        effects: &mut Effects,
        path: String,
        tick: u32,
        node: Option<Name>,
    ) -> Outcome {
        let tree: String = cx.document.scenario(&path).ok_or("That scenario is no longer in the project.")?.tree_path();
        // It must play as the test did.
        self.kept_stubs.remove(&(tree.clone(), Some(path.clone())));
        self.start_run(cx, effects, &tree, Some(path.clone()))?.skip_to(tick);
        self.chosen.insert(tree.clone(), path);
        effects.apply(Command::Reveal { file: tree, address: node });
        Ok(())
    }

    pub(super) fn show_fault(&mut self, cx: EditorContext, effects: &mut Effects) -> Outcome {
        let (proof, fault) = self.analysis.fault().ok_or("No proof has found a fault.")?;
        let (tree, tick): (String, u32) = (fault.scenario.tree_path(), fault.tick);
        let address: Option<Name> = fault.node.map(|node| proof.compiled.outline.address(node).into());
        let session = CompiledTree::build(&self.sources(cx), &tree)
            .and_then(|compiled| Session::start(compiled, &tree, Arc::new(fault.scenario.clone())))
            .map_err(|problems| cannot_play(cx.document, &problems))?;
        self.replace_run(session, None).skip_to(tick);
        effects.apply(Command::Reveal { file: tree, address });
        Ok(())
    }

    pub(super) fn save_as_scenario(&mut self, cx: EditorContext, effects: &mut Effects) -> Outcome {
        let run = self.run().ok_or("Play a tree first.")?;
        let session = run.session().ok_or("Only a rehearsal can be saved as a scenario.")?;
        let (scenario, has_one_tree): (ScenarioFile, bool) = (session.to_scenario(), session.has_one_tree());
        let path: String = add_scenario(cx, effects, "run", scenario);
        if has_one_tree {
            effects.notify(format!(
                "Added '{}', which replays this run. Save the project to keep it.",
                display_name(&path)
            ));
        } else {
            effects.warn("The tree was edited during this run. The scenario plays the edited tree from the start, so it may differ.");
        }
        Ok(())
    }
}

pub(super) fn new_scenario(cx: EditorContext, effects: &mut Effects) -> Outcome {
    let tree = cx.tree_to_play().ok_or("Open the tree that the scenario is for.")?;
    add_scenario(cx, effects, "", ScenarioFile::new(tree));
    Ok(())
}

/// Returns the new file's path.
pub(super) fn add_scenario(cx: EditorContext, effects: &mut Effects, name: &str, scenario: ScenarioFile) -> String {
    let stem = [file_stem(&scenario.tree_path()), name].join("-").trim_end_matches('-').to_owned();
    let numbered = |number: u32| {
        let suffix: String = if number == 1 { String::new() } else { format!("-{number}") };
        format!("scenarios/{stem}{suffix}{}", FileKind::Scenario.ending())
    };
    let is_free = |path: &String| cx.document.paths().all(|other| other.to_lowercase() != path.to_lowercase());
    let path: String = (1..).map(numbered).find(is_free).unwrap_or_default();
    effects.apply(Transaction::new("Add scenario").put(path.clone(), scenario));
    effects.apply(Command::OpenFile(path.clone()));
    path
}
