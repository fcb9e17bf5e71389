//! Commits, undo, and the commands that change a tree's shape.

use std::sync::Arc;

use treewright_model::format::{Fragment, read_fragment, write_fragment};
use treewright_model::{Address, Name, Node};
use treewright_project::document::{
    Content, Direction, Document, Edit, Origin, Step, Structure, Transaction, first_difference,
};
use treewright_project::merge::{Conflict, Side, resolve};

use super::{Outcome, Refusal, Request, Target, Workbench};
use crate::command::{NodeCommand, Pick};

impl Workbench {
    /// Applies a transaction as one undo step.
    pub fn commit(&mut self, transaction: Transaction) -> Outcome {
        if let Some(step) = self.project.document.commit(transaction)? {
            self.follow(&step);
        }
        Ok(())
    }

    /// Ends a drag or a typed value, so that the next change is a new undo step.
    pub fn seal(&mut self) {
        self.project.document.seal();
    }

    fn follow(&mut self, step: &Step) {
        if let Some(disk) = &mut self.project.disk {
            step.renames.iter().for_each(|(from, to)| disk.follow_rename(from, to));
        }
        self.follow_changes(&step.renames, step.changes.keys().cloned());
    }

    /// Brings the tabs, the debugger and the checks up to date with a change to the document.
    pub(super) fn follow_changes(&mut self, renames: &[(String, String)], paths: impl Iterator<Item = String>) {
        for (from, to) in renames {
            self.project.tabs.follow_rename(from, to);
            self.follow_moved_file(from, to);
            self.project.debugger.follow_rename(from, to);
        }
        self.project.tabs.prune(&self.project.document);
        self.project.checks.invalidate(paths);
    }

    /// Undoes or redoes, and shows what that changed. If that is not all in view, a notice says what was `done`.
    pub(super) fn undo_or_redo(&mut self, take_step: fn(&mut Document) -> Option<Step>, done: &str) {
        let Some(step) = take_step(&mut self.project.document) else { return };
        let embedded: Option<(String, Name)> = self.embedding_of_selection();
        self.follow(&step);
        let active: Option<(String, Name)> = self.active_path().map(|path| (path.to_owned(), Address::TOP.into()));
        let in_view = embedded.into_iter().chain(active).find(|(file, _)| step.changes.contains_key(file));
        if in_view.is_none() || step.changes.len() > 1 {
            self.notify(format!("{done}: {}.", step.label));
        }
        let elsewhere = || {
            let mut files = step.changes.keys().filter(|_| step.renames.is_empty());
            let file: &String = files.find(|file| {
                self.project.document.tree(file).is_some() || self.project.document.scenario(file).is_some()
            })?;
            self.activate(file).ok().map(|()| (file.clone(), Address::TOP.into()))
        };
        let Some((file, embedding)) = in_view.or_else(elsewhere) else { return };
        let root = |version: &Option<Content>| version.as_ref()?.as_tree()?.root.clone();
        let changed: Option<Name> = match (root(&step.changes[&file].before), root(&step.changes[&file].after)) {
            (Some(before), Some(after)) => first_difference(&before, &after),
            (_, after) => after.map(|root| root.id.clone()),
        };
        let address: Option<Name> = changed.map(|id| Address::new(&embedding).join(&id));
        if let Some(address) = address.filter(|address| !self.selection().contains(address)) {
            self.select_and_show(vec![address]);
        }
    }

    /// If the selected node is in an embedded tree: that tree's path, and the address of its embedding.
    fn embedding_of_selection(&self) -> Option<(String, Name)> {
        let embedding = Address::new(self.primary()?).embedding()?;
        Some((self.locate(embedding.as_str())?.node.embedded_path()?, embedding.into()))
    }

    pub(super) fn structure(&self) -> Result<Structure<'_>, Refusal> {
        let top: Option<&str> = self.active_path().filter(|path| self.project.document.tree(path).is_some());
        Ok(Structure { document: &self.project.document, top: top.ok_or("Open a tree first.")? })
    }

    /// Where a new node goes when no place is named: in the selected node if it has room, otherwise after it.
    pub fn default_target(&self) -> Target {
        self.structure().map_or(Target::Root, |structure| structure.default_target(self.primary(), 1))
    }

    pub fn can_insert(&self, target: &Target) -> Outcome {
        self.structure()?.can_insert(target, 1)
    }

    pub fn can_move(&self, nodes: &[Name], target: &Target) -> Outcome {
        self.structure()?.can_move(nodes, target)
    }

    pub fn can_wrap(&self, type_name: &str) -> Outcome {
        self.structure()?.can_wrap(self.selection(), type_name)
    }

    pub fn can_change_type(&self, type_name: &str) -> Outcome {
        self.structure()?.can_change_type(self.selection(), type_name)
    }

    /// Another program may have written to the system's clipboard since the last copy here.
    pub fn invalidate_clipboard(&mut self) {
        self.clipboard = None;
    }

    pub(super) fn can_node(&self, command: &NodeCommand) -> bool {
        match command {
            NodeCommand::Add { .. }
            | NodeCommand::Move { .. }
            | NodeCommand::Paste
            | NodeCommand::PasteText(_)
            | NodeCommand::SelectAll => self.active_tree().is_some(),
            NodeCommand::ToggleNote => {
                self.primary().and_then(|address| self.locate(address)).is_some_and(|at| !at.node.note.is_empty())
            }
            NodeCommand::Unwrap => {
                self.primary().and_then(|address| self.locate(address)).is_some_and(|at| !at.node.children.is_empty())
            }
            _ => self.primary().is_some(),
        }
    }

    pub(super) fn apply_node(&mut self, command: NodeCommand) -> Outcome {
        let used: Option<Name> = match &command {
            NodeCommand::Add { node, .. } => Some(node.embedded_path().map_or(node.type_name.clone(), Name::from)),
            NodeCommand::Wrap(type_name) | NodeCommand::ChangeType(type_name) => Some(type_name.clone()),
            _ => None,
        };
        self.edit_nodes(command)?;
        if let Some(name) = used {
            self.project.palette_history.note_use(name);
        }
        Ok(())
    }

    fn edit_nodes(&mut self, command: NodeCommand) -> Outcome {
        let (tree, selection): (Structure, &[Name]) = (self.structure()?, self.selection());
        let edit: Edit = match command {
            NodeCommand::Add { node, target } => {
                let fragment: Fragment = Fragment { nodes: vec![Arc::from(node)], ..Fragment::default() };
                tree.insert("Add", fragment, &target.unwrap_or_else(|| self.default_target()))?
            }
            NodeCommand::AddAfter => {
                let target: Option<Target> = self.primary().map(|address| tree.next_to(address.clone(), 1));
                return self.dispatch(Pick::Add(target).into());
            }
            NodeCommand::Move { nodes, target } => tree.move_to(&nodes, &target)?,
            NodeCommand::MoveEarlier => tree.shift(selection, Direction::Earlier)?,
            NodeCommand::MoveLater => tree.shift(selection, Direction::Later)?,
            NodeCommand::Indent => tree.indent(selection)?,
            NodeCommand::Outdent => tree.outdent(selection)?,
            NodeCommand::Delete if let Some(id) = self.selected_transition().cloned() => {
                return self.delete_transition(&id);
            }
            NodeCommand::Cut | NodeCommand::Duplicate | NodeCommand::ToggleDisabled | NodeCommand::Unwrap
                if self.selected_transition().is_some() =>
            {
                return Err("A transition is selected. Select a node first.".into());
            }
            NodeCommand::SetColor(color) => return self.set_branch_color(color),
            NodeCommand::ToggleNote => return self.toggle_note(),
            NodeCommand::Delete => tree.delete("Delete", selection)?,
            NodeCommand::Duplicate => tree.duplicate(selection)?,
            NodeCommand::ToggleDisabled => tree.toggle_disabled(selection)?,
            NodeCommand::Wrap(type_name) => tree.wrap(selection, &type_name)?,
            NodeCommand::Unwrap => tree.unwrap(selection)?,
            NodeCommand::ChangeType(type_name) => tree.change_type(selection, &type_name)?,
            NodeCommand::Copy => return self.copy(),
            NodeCommand::CopyAsText => return self.copy_as_text(),
            NodeCommand::Cut => {
                let edit: Edit = tree.delete("Cut", selection)?;
                self.copy()?;
                edit
            }
            NodeCommand::Paste => {
                let Some(text) = self.clipboard.clone() else {
                    self.request(Request::Paste);
                    return Ok(());
                };
                return self.paste(&text);
            }
            NodeCommand::PasteText(text) => return self.paste(&text),
            NodeCommand::SelectAll => {
                let nodes = self.active_tree().into_iter().flat_map(|tree| tree.nodes());
                self.select(nodes.map(|node| node.id.clone()).collect());
                return Ok(());
            }
        };
        self.commit_edit(edit)
    }

    fn commit_edit(&mut self, edit: Edit) -> Outcome {
        self.commit(edit.transaction)?;
        self.select_and_show(edit.selection);
        for warning in edit.warnings {
            self.warn(warning);
        }
        Ok(())
    }

    pub(super) fn resolve_conflicts(&mut self, conflicts: &[Conflict], side: Side) -> Outcome {
        let (path, tree) = self.active_path().zip(self.active_tree()).ok_or("No tree is open.")?;
        let resolved = resolve(tree, conflicts, side)?;
        let label: &str = if side == Side::Ours { "Use ours" } else { "Use theirs" };
        self.commit(Transaction::new(label).put(path, resolved))
    }

    fn copy(&mut self) -> Outcome {
        let (fragment, origin) = self.structure()?.copy(self.selection())?;
        let text = write_fragment(&fragment);
        self.project.last_copy = Some((text.clone(), origin));
        self.clipboard = Some(text.clone());
        self.request(Request::Copy(text));
        Ok(())
    }

    fn paste(&mut self, text: &str) -> Outcome {
        let fragment: Option<Fragment> = read_fragment(text).ok().filter(|fragment| !fragment.nodes.is_empty());
        let fragment: Fragment = fragment.ok_or("The clipboard holds no nodes. Copy some first.")?;
        let tree: Structure = self.structure()?;
        let count = fragment.nodes.len();
        // Pasting over the very node that was copied puts the copy beside it, not inside it.
        let is_copied = |address: &&Name| {
            self.locate(address).is_some_and(|at| {
                !at.node.children.is_empty() && fragment.nodes.iter().any(|copied| is_copy_of(at.node, copied))
            })
        };
        let target: Target = match self.primary().filter(|at| is_copied(at) || self.are_siblings(&fragment, at)) {
            Some(address) => tree.next_to(address.clone(), count),
            None => tree.default_target(self.primary(), count),
        };
        // The system's clipboard may change the line endings.
        let last_copy = self.project.last_copy.as_ref().filter(|(copied, _)| copied.lines().eq(text.lines()));
        let origin = last_copy.map_or_else(Origin::default, |(_, origin)| origin.clone());
        self.commit_edit(tree.paste("Paste", fragment, &origin, &target)?)
    }

    /// Whether the nodes have transitions, a case or a score that count beside the node at `address`, but not inside it.
    fn are_siblings(&self, fragment: &Fragment, address: &str) -> bool {
        let reads_settings = |parent: &Node| {
            let mut settings = fragment.nodes.iter().flat_map(|node| node.as_child.iter());
            let known = self.document().catalog().nodes.get(&parent.type_name);
            known.is_some_and(|known| settings.any(|(name, _)| known.child_settings.contains_key(name)))
        };
        self.locate(address).is_some_and(|at| {
            let parent = self.document().index(at.file).and_then(|index| index.parent(&at.node.id));
            parent.is_some_and(|parent| reads_settings(parent)) && !reads_settings(at.node)
        })
    }
}

fn is_copy_of(node: &Node, original: &Node) -> bool {
    (&node.type_name, &node.name, &node.params) == (&original.type_name, &original.name, &original.params)
        && node.children.len() == original.children.len()
        && node.children.iter().zip(&original.children).all(|(child, original)| is_copy_of(child, original))
}
