//! A change to any number of files that is applied, and undone, as one.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use treewright_model::{Name, Node, Tree};

use super::history::{Change, Step};
use super::paths::{check_new_path, name_taken};
use super::{Content, Document, FileKind, Outcome, Refusal, branches, display_name};

type TreeEdit = Arc<dyn Fn(&mut Tree) + Send + Sync>;

#[derive(Clone)]
enum Operation {
    Put(String, Content),
    Edit(String, TreeEdit),
    Rename(String, String),
    Delete(String),
}

/// Edits run when it is committed, so two transactions made in one frame do not overwrite each other.
#[derive(Clone)]
pub struct Transaction {
    label: String,
    merge_key: Option<String>,
    operations: Arc<Vec<Operation>>,
}

impl Transaction {
    /// The label follows "Undo" in the menu.
    pub fn new(label: impl Into<String>) -> Self {
        Self { label: label.into(), merge_key: None, operations: Arc::default() }
    }

    /// Transactions in a row with one key are one undo step, until the document is sealed.
    pub fn merging(self, key: impl Into<String>) -> Self {
        Self { merge_key: Some(key.into()), ..self }
    }

    /// Creates or replaces a file.
    pub fn put(self, path: impl Into<String>, content: impl Into<Content>) -> Self {
        self.then(Operation::Put(path.into(), content.into()))
    }

    pub fn edit_tree(self, path: impl Into<String>, edit: impl Fn(&mut Tree) + Send + Sync + 'static) -> Self {
        self.then(Operation::Edit(path.into(), Arc::new(edit)))
    }

    /// Does nothing if the node has gone by then.
    pub fn edit_node(
        self,
        path: impl Into<String>,
        id: impl AsRef<str>,
        edit: impl Fn(&mut Node) + Send + Sync + 'static,
    ) -> Self {
        let id: Name = id.as_ref().into();
        self.edit_tree(path, move |tree| branches::edit_nodes(tree, |node| node.id == id, &edit))
    }

    pub fn rename(self, from: impl Into<String>, to: impl Into<String>) -> Self {
        self.then(Operation::Rename(from.into(), to.into()))
    }

    pub fn delete(self, path: impl Into<String>) -> Self {
        self.then(Operation::Delete(path.into()))
    }

    fn then(mut self, operation: Operation) -> Self {
        Arc::make_mut(&mut self.operations).push(operation);
        self
    }

    /// Works out what would change, without changing it.
    pub(super) fn evaluate(self, document: &Document) -> Result<Option<Step>, Refusal> {
        let mut draft: Draft = Draft { document, changes: BTreeMap::new(), renames: Vec::new() };
        self.operations.iter().try_for_each(|operation| draft.run(operation))?;
        let Draft { mut changes, renames, .. } = draft;
        changes.retain(|_, change| change.before != change.after);
        for (path, _) in
            changes.iter().filter(|(path, change)| change.before.is_none() && document.saved_content(path).is_none())
        {
            let stays = |other: &&str| changes.get(*other).is_none_or(|change| change.after.is_some());
            check_new_path(path, document.paths().filter(stays))?;
        }
        Ok((!changes.is_empty()).then_some(Step { label: self.label, changes, renames, merge_key: self.merge_key }))
    }
}

impl fmt::Debug for Transaction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Transaction").field(&self.label).finish()
    }
}

/// Edits are closures, so a transaction equals only its own clones.
impl PartialEq for Transaction {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.operations, &other.operations)
    }
}

struct Draft<'a> {
    document: &'a Document,
    changes: BTreeMap<String, Change>,
    renames: Vec<(String, String)>,
}

impl Draft<'_> {
    fn file(&mut self, path: &str) -> Result<&mut Option<Content>, Refusal> {
        let before: Option<Content> = self.document.content(path).cloned();
        if matches!(before, Some(Content::Unreadable)) {
            return Err(format!("{path} cannot be read, so it is left as it is. Mend or remove it first.").into());
        }
        Ok(&mut self.changes.entry(path.to_owned()).or_insert(Change { after: before.clone(), before }).after)
    }

    fn put(&mut self, path: &str, content: Content) -> Outcome {
        match content.kind() {
            Some(kind) if FileKind::of(path) == Some(kind) => *self.file(path)? = Some(content),
            Some(kind) => return Err(format!("The name of '{path}' must end in {}.", kind.ending()).into()),
            None => return Err(format!("{path} cannot be read.").into()),
        }
        Ok(())
    }

    fn run(&mut self, operation: &Operation) -> Outcome {
        let missing = |path: &str| Refusal(format!("'{}' is no longer in the project.", display_name(path)));
        match operation {
            Operation::Put(path, content) => self.put(path, content.clone())?,
            Operation::Edit(path, edit) => match self.file(path)? {
                Some(Content::Tree(tree)) => edit(Arc::make_mut(tree)),
                _ => return Err(missing(path)),
            },
            Operation::Rename(from, to) => {
                let content: Content = self.file(from)?.take().ok_or_else(|| missing(from))?;
                if self.file(to)?.is_some() {
                    return Err(name_taken(to));
                }
                self.put(to, content)?;
                self.renames.push((from.clone(), to.clone()));
            }
            Operation::Delete(path) => *self.file(path)? = None,
        }
        Ok(())
    }
}
