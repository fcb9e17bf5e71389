//! A key that an interrupting branch writes before the interrupted clean-up does.

use std::ops::Range;

use rustc_hash::FxHashMap;
use treewright_model::{BuiltIn, Catalog, Kind, Node, Scope, Tree, bound_key};

use crate::keys::{Access, arguments, is_global, visit_keys};
use crate::lint::behaviour::reads_its_own_key;
use crate::lint::branch::Branch;
use crate::lint::definition::{Check, Lint, Report};
use crate::lint::fixer::Fixer;
use crate::lint::search::Found;

pub const LINT: Lint = Lint {
    name: "undone-write",
    explanation: "An interrupting branch writes a key before it has taken over. The interrupted branch is halted after \
                  that, and its clean-up overwrites the key. Write it inside a Finally, which takes over as it starts.",
    check: Check::Tree(check),
    fixes,
};

/// A key of one file, or one that the whole agent shares.
type Key<'a> = (Scope, &'a str);

/// The first write of each key that a tree shares with its embedder.
#[derive(Default)]
struct Summary<'a> {
    all: FxHashMap<Key<'a>, Found<'a>>,
    early: FxHashMap<Key<'a>, Found<'a>>,
    cleaning: FxHashMap<Key<'a>, Found<'a>>,
}

/// The writes of one file, each with the position of its node, parents before children.
#[derive(Default)]
struct Writes<'a> {
    summary: Summary<'a>,
    /// Those of clean-ups.
    cleaning: FxHashMap<Key<'a>, Vec<(usize, &'a Node)>>,
    /// Those that come before the branches at these positions are halted.
    interrupting: Vec<(Key<'a>, Found<'a>, Vec<Range<usize>>)>,
}

#[derive(Clone, Default)]
struct Context {
    /// Nothing has taken over since the tree started.
    is_early: bool,
    is_clean_up: bool,
    /// The positions of the later branches that may still be running, but will be halted.
    displaced: Vec<Range<usize>>,
}

struct Analysis<'a> {
    catalog: &'a Catalog,
    embedded: FxHashMap<&'a str, Summary<'a>>,
}

fn check(report: &mut Report) {
    let file = report.file;
    let has = |types: [BuiltIn; 2]| types.into_iter().any(|built_in| !file.all(built_in).is_empty());
    let applies = has([BuiltIn::Priority, BuiltIn::ReactiveSequence]) && has([BuiltIn::Finally, BuiltIn::EmbeddedTree]);
    let Some(root) = file.root.filter(|_| applies) else { return };
    let writes = Analysis { catalog: &file.sources.catalog, embedded: FxHashMap::default() }.file(file.tree, root);
    for (key, write, displaced) in writes.interrupting {
        let Some(cleaning) = writes.cleaning.get(&key) else { continue };
        let first_in = |range: &Range<usize>| {
            let (position, node) = cleaning.get(cleaning.partition_point(|(position, _)| *position < range.start))?;
            range.contains(position).then_some(*node)
        };
        let differs =
            |other: &&Node| other.type_name != write.branch.node.type_name || other.params != write.branch.node.params;
        if let Some(undoing) = displaced.iter().filter_map(first_in).find(differs) {
            let [name, undoing] = [write.branch.node, undoing].map(|node| report.caption(node));
            let message = format!(
                "'{name}' is undone: the interrupted branch is halted after it, and its clean-up '{undoing}' \
                 overwrites '{}'",
                key.1
            );
            report.warn_found(&write, message);
        }
    }
}

impl<'a> Analysis<'a> {
    fn file(&mut self, tree: &'a Tree, root: &'a Branch<'a>) -> Writes<'a> {
        let mut writes = Writes::default();
        self.branch(tree, root, 0, &Context { is_early: true, ..Context::default() }, &mut writes);
        writes
    }

    fn branch(
        &mut self,
        tree: &'a Tree,
        branch: &'a Branch<'a>,
        at: usize,
        context: &Context,
        writes: &mut Writes<'a>,
    ) {
        use BuiltIn::*;
        let late = Context { is_clean_up: context.is_clean_up, ..Context::default() };
        self.own_writes(tree, branch, at, context, writes);
        let is_exclusive =
            matches!(branch.built_in, Some(Switch | Utility | RandomSelector | RandomSequence | EmbeddedTree));
        let mut is_late = matches!(branch.built_in, None | Some(Finally | Delay));
        let mut position = at + 1;
        for (number, child) in branch.children.iter().enumerate() {
            let mut own = if is_late { late.clone() } else { context.clone() };
            own.is_clean_up |=
                branch.is(Finally) && branch.written_child(1).is_some_and(|second| std::ptr::eq(second, child));
            if matches!(branch.built_in, Some(Priority | ReactiveSequence)) {
                own.displaced.push(position + child.size..at + branch.size);
            }
            self.branch(tree, child, position, &own, writes);
            position += child.size;
            let is_passed_over = match branch.built_in {
                Some(Selector | Priority) => child.behaviour.gate.is_some(),
                Some(IfThenElse) => number > 0,
                _ => is_exclusive,
            };
            let waits = child.behaviour.may.run && !branch.is(Parallel);
            is_late |= (waits || child.behaviour.takes_over) && !is_passed_over;
        }
    }

    fn own_writes(
        &mut self,
        tree: &'a Tree,
        branch: &'a Branch<'a>,
        at: usize,
        context: &Context,
        writes: &mut Writes<'a>,
    ) {
        let key_of = |name: &'a str| Some((tree.blackboard.get(name)?.scope, name));
        if let Some(inner) = &branch.embedded {
            if !self.embedded.contains_key(inner.path) {
                let summary = self.file(inner.tree, &inner.root).summary;
                self.embedded.insert(inner.path, summary);
            }
            let summary = &self.embedded[inner.path];
            for (key, write) in &summary.all {
                let aliased = || key_of(bound_key(arguments(branch.node)?.get(key.1)?)?);
                let Some(outer) = (if is_global(key.0) { Some(*key) } else { aliased() }) else { continue };
                let here = |write: &Found<'a>| write.through(branch.node, inner);
                let cleaning = summary.cleaning.get(key).or(Some(write).filter(|_| context.is_clean_up));
                writes.add(outer, at, context, here(write), summary.early.get(key).map(here), cleaning.map(here));
            }
        }
        // A counter keeps what was written before it.
        if branch.is(BuiltIn::Set) && reads_its_own_key(branch.node) && context.is_clean_up {
            return;
        }
        let is_early = match branch.built_in {
            Some(built_in) => built_in != BuiltIn::WaitForEvent,
            None => branch.kind != Some(Kind::Action) && !branch.behaviour.takes_over,
        };
        visit_keys(branch.node, &tree.blackboard, self.catalog, |name, access| {
            if let Some(key) = key_of(name).filter(|_| access == Access::Writes) {
                let write = || Found::new(branch);
                writes.add(key, at, context, write(), is_early.then(write), context.is_clean_up.then(write));
            }
        });
    }
}

impl<'a> Writes<'a> {
    /// Records what one node writes to a key: anything, before it takes over, and in a clean-up.
    fn add(
        &mut self,
        key: Key<'a>,
        position: usize,
        context: &Context,
        any: Found<'a>,
        early: Option<Found<'a>>,
        cleaning: Option<Found<'a>>,
    ) {
        if let Some(write) = &cleaning {
            self.cleaning.entry(key).or_default().push((position, write.branch.node));
        }
        if let Some(write) = early.as_ref().filter(|_| !context.displaced.is_empty()) {
            self.interrupting.push((key, write.clone(), context.displaced.clone()));
        }
        if key.0 != Scope::Local {
            let Summary { all, early: first_early, cleaning: first_cleaning } = &mut self.summary;
            let early = early.filter(|_| context.is_early);
            for (first, write) in [(all, Some(any)), (first_early, early), (first_cleaning, cleaning)] {
                if let Some(write) = write {
                    first.entry(key).or_insert(write);
                }
            }
        }
    }
}

fn fixes(fixer: &mut Fixer) {
    if !fixer.has(BuiltIn::Finally) {
        return;
    }
    fixer.at_found(|fixer, write| {
        let Some(&parent) = fixer.ancestors(write).first() else { return };
        let position = parent.children.iter().position(|step| step.id == write.id).unwrap_or(0);
        let (earlier, steps) = parent.children.split_at(position);
        let is_gate = |step: &Node| {
            let known = fixer.document.catalog().nodes.get(&step.type_name);
            known.is_some_and(|known| known.kind == Kind::Condition) || fixer.is(step, BuiltIn::Guard)
        };
        // With a condition inside it, the Finally would take over on every tick.
        if fixer.is(parent, BuiltIn::Sequence) && steps.len() > 1 && !steps.iter().any(|step| is_gate(step)) {
            let (earlier, steps) = (earlier.to_vec(), steps.to_vec());
            fixer.rebuild("Take over first, with a Finally", parent, move |sequence, new| {
                let parts = [new.node(BuiltIn::Sequence, steps.clone()), new.leaf(BuiltIn::Succeed)];
                let finally = new.node(BuiltIn::Finally, parts);
                Node { children: earlier.iter().cloned().chain([finally.into()]).collect(), ..sequence }
            });
        }
    });
}
