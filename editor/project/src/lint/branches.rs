//! Advice on the shape of a tree: branches that cannot run, or that run differently than they look.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use treewright_model::format::caption;
use treewright_model::{Code, Diagnostic, Kind, MAX_LEVELS, Name, Node, Place, Sources};

use super::flow::{Flow, Opening, never_starts_child};
use super::{BLOCKING_WAIT, CHECKED_ONCE, ON_PURPOSE, REPEATED, UNREACHABLE};

pub fn advise(sources: &Sources, path: &str, root: &Node) -> Vec<Diagnostic> {
    let mut walk: Walk = Walk { sources, path, embedded: FxHashMap::default(), foreign: 0, advice: Vec::new() };
    walk.visit(root, 1, true);
    walk.advice
}

struct Walk<'a> {
    sources: &'a Sources,
    path: &'a str,
    /// Each embedded tree is walked once.
    embedded: FxHashMap<String, Option<Flow<'a>>>,
    /// How many embeddings deep the walk is. Another file's advice is given in that file.
    foreign: usize,
    advice: Vec<Diagnostic>,
}

/// An enabled child and what it can do.
type Child<'a> = (&'a Node, Flow<'a>);

impl<'a> Walk<'a> {
    /// `None` for a branch that runs as if it were absent. `is_top` holds for the root and its chain of decorators.
    fn visit(&mut self, node: &'a Node, level: usize, is_top: bool) -> Option<Flow<'a>> {
        if node.disabled {
            return None;
        }
        if level > MAX_LEVELS {
            return Some(Flow::UNKNOWN);
        }
        if let Some(path) = node.embedded_path() {
            return self.visit_embedded(path, level);
        }
        let spec = self.sources.catalog.nodes.get(&node.type_name);
        let is_decorator: bool = spec.is_some_and(|spec| spec.kind == Kind::Decorator);
        let mut visit_child =
            |child: &'a Arc<Node>| Some((&**child, self.visit(child, level + 1, is_top && is_decorator)?));
        let children: Vec<Child> = node.children.iter().filter_map(&mut visit_child).collect();
        let Some(spec) = spec else { return Some(Flow::UNKNOWN) };
        match spec.kind {
            Kind::Decorator if node.children.is_empty() => Some(Flow::UNKNOWN),
            Kind::Decorator => {
                let (child, flow): Child = *children.first()?;
                if never_starts_child(node) {
                    self.never_runs(child, node, "never starts it");
                }
                Some(Flow::of_decorator(node, flow))
            }
            // An empty composite is work in progress, which is no reason to blame its neighbours.
            Kind::Composite if children.is_empty() => Some(Flow::UNKNOWN),
            Kind::Composite => {
                self.judge(node, &children, is_top);
                Some(Flow::of_composite(node, &children.iter().map(|(_, flow)| *flow).collect::<Vec<Flow>>()))
            }
            _ => Some(Flow::of_leaf(node, spec)),
        }
    }

    fn visit_embedded(&mut self, path: String, level: usize) -> Option<Flow<'a>> {
        if let Some(known) = self.embedded.get(&path) {
            return *known;
        }
        let Some(root) = self.sources.trees.get(&path).and_then(|tree| tree.root.as_ref()) else {
            return Some(Flow::UNKNOWN);
        };
        // What a cycle finds when it comes round.
        self.embedded.insert(path.clone(), Some(Flow::UNKNOWN));
        self.foreign += 1;
        let flow: Option<Flow> = self.visit(root, level + 1, false);
        self.foreign -= 1;
        self.embedded.insert(path, flow);
        flow
    }

    fn judge(&mut self, parent: &Node, children: &[Child<'a>], is_top: bool) {
        match parent.type_name.as_str() {
            "Sequence" => self.dead_end(children, |flow| flow.succeeds, "never succeeds"),
            "ReactiveSequence" => {
                self.dead_end(children, |flow| flow.succeeds, "never succeeds");
                self.repeats(parent, children, |flow| flow.deed.filter(|_| flow.succeeds));
            }
            "Selector" => {
                self.dead_end(children, |flow| flow.fails, "never fails");
                self.checked_once(parent, children, is_top);
            }
            "Priority" => {
                if !self.blocking_waits(children) {
                    self.dead_end(children, |flow| flow.fails, "never fails");
                }
                self.repeats(parent, children, |flow| match flow.opening {
                    Opening::CommandThenTest(command) => Some(command),
                    Opening::Command(command) if !flow.succeeds && !flow.runs => Some(command),
                    _ => None,
                });
            }
            "IfThenElse" if children.len() == parent.children.len() => {
                let (test, flow): Child = children[0];
                for (at, possible, cause) in [(1, flow.succeeds, "never succeeds"), (2, flow.fails, "never fails")] {
                    if let Some((branch, _)) = children.get(at).filter(|_| !possible) {
                        self.never_runs(branch, test, cause);
                    }
                }
            }
            _ => {}
        }
    }

    /// Warns of the first child after one that never lets its parent go on.
    fn dead_end(&mut self, children: &[Child], goes_on: fn(&Flow) -> bool, cause: &str) {
        if let Some(pair) = children.windows(2).find(|pair| !goes_on(&pair[0].1)) {
            let (blocker, flow): Child = pair[0];
            self.never_runs(pair[1].0, blocker, if flow.succeeds || flow.fails { cause } else { "never ends" });
        }
    }

    fn never_runs(&mut self, node: &Node, blocker: &Node, cause: &str) {
        self.warn(UNREACHABLE, node, None, |say| {
            format!("'{}' can never run, because '{}' {cause}", say(node), say(blocker))
        });
    }

    fn repeats(&mut self, parent: &Node, children: &[Child<'a>], deed_of: fn(&Flow<'a>) -> Option<&'a Node>) {
        let last_running: usize = children.iter().rposition(|(_, flow)| flow.runs).unwrap_or(0);
        for (child, flow) in &children[..last_running] {
            if let Some(deed) = deed_of(flow) {
                self.warn(REPEATED, child, Some(&parent.id), |say| {
                    let (deed, parent): (String, String) = (say(deed), say(parent));
                    format!("'{deed}' starts again on every tick while a later branch runs, because '{parent}' begins at its first child each time")
                });
            }
        }
    }

    fn blocking_waits(&mut self, children: &[Child]) -> bool {
        let mut found: bool = false;
        for (child, flow) in &children[..children.len() - 1] {
            if let Opening::Wait(wait) = flow.opening {
                found = true;
                self.warn(BLOCKING_WAIT, child, Some(&wait.id), |say| {
                    format!("'{}' holds up the Priority: while it waits, none of the later branches can run", say(wait))
                });
            }
        }
        found
    }

    /// A Selector is fine for a one-off decision. It is suspect when a later branch can only end by failing, or
    /// when it picks an agent's whole behaviour.
    fn checked_once(&mut self, selector: &Node, children: &[Child], is_top: bool) {
        let Some(at) = children.iter().position(|(_, flow)| matches!(flow.opening, Opening::Test)) else { return };
        let (gated, gated_flow): Child = children[at];
        let lasts = |flow: &Flow| flow.runs && (!flow.succeeds || is_top && flow.acts && gated_flow.acts);
        if let Some((lasting, _)) = children[at + 1..].iter().find(|(_, flow)| lasts(flow)) {
            self.warn(CHECKED_ONCE, selector, None, |say| {
                let (gated, lasting): (String, String) = (say(gated), say(lasting));
                format!("'{gated}' is not checked again while '{lasting}' runs; a Priority would let it interrupt")
            });
        }
    }

    /// `subject` is the id of the other node that a quick fix needs.
    fn warn(
        &mut self,
        name: &'static str,
        node: &Node,
        subject: Option<&Name>,
        message: impl FnOnce(&dyn Fn(&Node) -> String) -> String,
    ) {
        if self.foreign == 0 && !node.note.to_lowercase().contains(ON_PURPOSE) {
            let message: String = message(&|node| caption(node, &self.sources.catalog));
            let warning = Diagnostic::warning(Code::Advice(name), self.path, Place::Node(node.id.clone()), message);
            self.advice.push(Diagnostic { subject: subject.cloned(), ..warning });
        }
    }
}
