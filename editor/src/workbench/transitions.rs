//! Selecting, making, re-aiming and deleting the transitions of a state diagram.

use treewright_model::{Address, Fields, Json, Name, Node, Transition};
use treewright_project::document::Transaction;

use super::{Outcome, Request, Workbench};
use crate::command::TransitionCommand;
use crate::layout::TransitionId;

const GONE: &str = "That transition is no longer there.";

impl Workbench {
    /// The arrow that is selected. Its owner is then the one selected node.
    pub fn selected_transition(&self) -> Option<&TransitionId> {
        let id = self.tab()?.transition.as_ref().filter(|id| self.selection() == [id.owner.clone()])?;
        self.layout().arrow(id).map(|_| id)
    }

    pub(super) fn apply_transition(&mut self, command: TransitionCommand) -> Outcome {
        match command {
            TransitionCommand::Select(id) => self.select_transition(id, false),
            TransitionCommand::Connect { from, to, moved } => self.connect(from, &to, moved)?,
        }
        Ok(())
    }

    fn select_transition(&mut self, id: TransitionId, is_new: bool) {
        self.select(vec![id.owner.clone()]);
        if let Some(tab) = self.project.tabs.active_mut() {
            tab.transition = Some(id.clone());
        }
        self.request(Request::OpenTransition { id, is_new });
    }

    fn connect(&mut self, from: Name, to: &Name, moved: Option<TransitionId>) -> Outcome {
        let parent = |address: &Name| self.document().parent_address(self.active_path()?, address);
        let from_any = parent(to).as_ref() == Some(&from);
        if !from_any && parent(to) != parent(&from) {
            return Err("A transition leads to a state of the same machine.".into());
        }
        let owner = self.locate(&from).ok_or(GONE)?;
        let mut id = TransitionId { position: listed(owner.node, from_any).len(), owner: from, from_any };
        let mut written = Transition::default().to_json();
        let mut transaction = Transaction::new(if moved.is_some() { "Re-aim transition" } else { "Add transition" });
        if let Some(old) = &moved {
            let stored = self.locate(&old.owner).and_then(|at| listed(at.node, old.from_any).get(old.position));
            written = stored.filter(|stored| stored.is_object()).ok_or(GONE)?.clone();
            transaction = self.removing(transaction, old)?;
            if (&old.owner, old.from_any) == (&id.owner, from_any) {
                id.position = old.position;
            }
        }
        written["to"] = Address::new(to).name().into();
        let position = id.position;
        self.commit(transaction.edit_node(owner.file, owner.node.id.clone(), move |node| {
            edit_list(node, from_any, |list| list.insert(position.min(list.len()), written.clone()));
        }))?;
        self.select_transition(id, moved.is_none());
        Ok(())
    }

    pub(super) fn delete_transition(&mut self, id: &TransitionId) -> Outcome {
        self.commit(self.removing(Transaction::new("Delete transition"), id)?)?;
        // A second Delete must not take the state.
        self.select(Vec::new());
        Ok(())
    }

    fn removing(&self, transaction: Transaction, id: &TransitionId) -> Result<Transaction, &'static str> {
        let TransitionId { from_any, position, .. } = *id;
        let owner = self.locate(&id.owner).filter(|at| position < listed(at.node, from_any).len()).ok_or(GONE)?;
        let remove = move |node: &mut Node| edit_list(node, from_any, |list| _ = list.remove(position));
        Ok(transaction.edit_node(owner.file, owner.node.id.clone(), remove))
    }
}

fn listed(node: &Node, from_any: bool) -> &[Json] {
    if from_any { node.transitions_from_any_state() } else { node.transitions_out() }
}

fn edit_list(node: &mut Node, from_any: bool, edit: impl FnOnce(&mut Vec<Json>)) {
    let mut list = listed(node, from_any).to_vec();
    edit(&mut list);
    let fields: &mut Fields = if from_any { &mut node.params } else { &mut node.as_child };
    if list.is_empty() { drop(fields.remove(Transition::LIST)) } else { fields.insert(Transition::LIST, list) }
}
