//! What a row or a card shows about its node.

use egui::{Response, RichText, Ui, accesskit};
use treewright_diagram::{Card, dialogue, exits, role};
use treewright_model::format::{caption, node_label, type_title};
use treewright_model::{Catalog, Diagnostic, Name, Node, NodeType, Severity, shortened};
use treewright_project::text;
use treewright_sim::NodeStatus;

use super::Scene;
use crate::layout::{Fold, Row};
use crate::ui::theme::{self, ColoredIcon};

pub struct NodeInfo<'a> {
    pub scene: &'a Scene<'a>,
    pub index: usize,
    pub row: &'a Row,
    pub address: Name,
    pub title: String,
    pub look: ColoredIcon,
    pub status: Option<NodeStatus>,
    pub problem: Option<Severity>,
    pub is_selected: bool,
    /// The debugger has just stepped to it.
    pub is_current: bool,
    pub has_breakpoint: bool,
    /// No scenario reached it.
    pub is_uncovered: bool,
    pub has_conflict: bool,
    /// The node with its texts as the run filled them in.
    pub filled: Option<Node>,
    node_type: Option<&'a NodeType>,
}

impl Scene<'_> {
    pub fn info(&self, index: usize) -> NodeInfo<'_> {
        let (row, file): (&Row, &str) = (&self.rows()[index], self.rows().file(index));
        let (node, address): (&Node, Name) = (&row.node, self.rows().address(index));
        let catalog: &Catalog = self.workbench.document().catalog();
        let node_type: Option<&NodeType> = catalog.nodes.get(&node.type_name).map(AsRef::as_ref);
        NodeInfo {
            scene: self,
            index,
            row,
            title: node_label(node, catalog),
            look: theme::node_look(self.colors, node_type),
            status: self.run.status(&address),
            problem: self.marks.problems.get(&index).copied(),
            is_selected: self.marks.is_selected(index),
            is_current: self.run.is_current(&address),
            has_breakpoint: self.workbench.debugger().has_breakpoint(file, &node.id),
            is_uncovered: self.workbench.debugger().analysis().is_uncovered(file, &node.id),
            has_conflict: self.marks.conflicts.contains(&index),
            filled: self.run.filled(&address, node),
            address,
            node_type,
        }
    }
}

impl NodeInfo<'_> {
    pub fn card(&self) -> &Card {
        &self.scene.layout.diagram.cards[self.index]
    }

    /// Its filled-in texts, in quotes.
    fn filled_texts(&self) -> Vec<String> {
        let lines = self.filled.iter().flat_map(|node| dialogue(node, self.scene.workbench.document().catalog()));
        lines.map(|line| format!("“{line}”")).collect()
    }

    /// Disabled nodes, and those that no scenario reached, are dimmed.
    pub fn opacity(&self) -> f32 {
        if self.row.disabled {
            0.42
        } else if self.is_uncovered {
            0.6
        } else {
            1.0
        }
    }

    /// Its parent, unless it is the root of its file.
    fn parent(&self) -> Option<&Node> {
        Some(&*self.scene.rows()[self.row.parent?].node).filter(|parent| !parent.children.is_empty())
    }

    /// The node's role under its parent, such as "Then", or its case, score or weight.
    pub fn role(&self) -> Option<String> {
        role(self.scene.workbench.document().catalog(), self.parent()?, &self.row.node)
    }

    /// What the node does, where its title does not say so already.
    pub fn subtitle(&self) -> String {
        let (node, document) = (&self.row.node, self.scene.workbench.document());
        let is_running_leaf = self.status == Some(NodeStatus::Running) && self.row.fold != Fold::Open;
        if is_running_leaf && let Some(seconds) = self.scene.run.running_for(&self.address) {
            return format!("running for {seconds:.1} s");
        }
        let Some(node_type) = self.node_type else { return "Unknown type".to_owned() };
        let what: String = match node.embedded_path().and_then(|path| document.index(&path)) {
            Some(inner) if node.name.is_empty() => {
                format!("Embedded tree · {}", text::count(inner.node_count(), "node"))
            }
            Some(inner) => {
                format!("{} · {}", caption(node, document.catalog()), text::count(inner.node_count(), "node"))
            }
            None if node.name.is_empty() && node.choosing_key().is_some() => {
                let tree = document.tree(self.scene.rows().file(self.index));
                format!("One of {}", text::count(tree.map_or(0, |tree| tree.embedded_paths(node).len()), "tree"))
            }
            None => [caption(node, document.catalog()), type_title(&node.type_name)]
                .into_iter()
                .find(|words| *words != self.title)
                .unwrap_or_else(|| match node.children.len() {
                    _ if node_type.kind.is_leaf() => type_title(node_type.kind.word()),
                    1 => "1 child".to_owned(),
                    count => format!("{count} children"),
                }),
        };
        let what = exits(self.scene.rows(), self.index, document.catalog()).unwrap_or(what);
        match self.role() {
            Some(role) => format!("{role} · {what}"),
            None => what,
        }
    }

    /// Everything that colour and badges show, in words.
    fn states(&self) -> Vec<&'static str> {
        let problem = |severity: Severity| if severity == Severity::Error { "has an error" } else { "has a warning" };
        let states: [Option<&str>; 7] = [
            self.status.map(NodeStatus::word),
            self.problem.map(problem),
            self.row.disabled.then_some("disabled"),
            self.has_breakpoint.then_some("has a breakpoint"),
            self.is_uncovered.then_some("reached by no scenario"),
            self.has_conflict.then_some("has a merge conflict"),
            (!self.row.node.note.is_empty()).then_some("has a note"),
        ];
        states.into_iter().flatten().collect()
    }

    /// Tells screen readers the node's place and state.
    pub fn describe(&self, node: &mut accesskit::Node) {
        node.set_level(self.row.depth);
        if let Some(role) = self.role() {
            node.set_value(role);
        }
        node.set_selected(self.is_selected);
        let states = self.states().into_iter().map(str::to_owned);
        node.set_description(states.chain(self.filled_texts()).collect::<Vec<String>>().join(", "));
        if self.row.fold != Fold::Leaf {
            node.set_expanded(self.row.fold == Fold::Open);
        }
    }

    /// Whether a tooltip would add to a title that shows in full.
    pub fn needs_tooltip(&self) -> bool {
        self.problem.is_some()
            || self.has_conflict
            || self.filled.is_some()
            || self.is_uncovered
            || !self.row.node.note.is_empty()
    }

    pub fn tooltip(&self, ui: &mut Ui) {
        const MAX_PROBLEMS: usize = 5;
        const MAX_LINES: usize = 8;
        const MAX_LINE_CHARS: usize = 400;
        ui.set_max_width(ui.spacing().tooltip_width);
        ui.label(theme::strong(&self.title));
        let subtitle = self.subtitle();
        let states = self.states().into_iter().filter(|state| !subtitle.starts_with(&format!("{state} for ")));
        ui.label(theme::detail([subtitle.as_str()].into_iter().chain(states).collect::<Vec<&str>>().join(" · ")));
        let node: &Node = self.filled.as_ref().unwrap_or(&self.row.node);
        let lines = dialogue(node, self.scene.workbench.document().catalog());
        for line in lines.into_iter().filter(|line| !self.title.contains(line)).take(MAX_LINES) {
            ui.label(format!("“{}”", shortened(line, MAX_LINE_CHARS)));
        }
        if !self.row.node.note.is_empty() {
            ui.label(&self.row.node.note);
        }
        let all: &[Diagnostic] = self.scene.workbench.problems(self.scene.rows().file(self.index));
        let own: Vec<&Diagnostic> =
            all.iter().filter(|problem| problem.place.node() == Some(&self.row.node.id)).take(MAX_PROBLEMS).collect();
        for problem in &own {
            let look: ColoredIcon = theme::severity_look(self.scene.colors, problem.severity);
            ui.label(RichText::new(format!("{} {}", look.icon, problem.message)).color(look.color));
        }
        if own.is_empty() && self.problem.is_some() {
            ui.weak("The problem is in a node below. Unfold this one to see it.");
        }
    }

    /// Gives a row or card its tooltip, unless the pointer is on one of its buttons, which have their own.
    pub fn offer_tooltip(&self, response: Response) {
        // egui counts the node as hovered under its buttons too, since a drag there would still move it.
        if response.ctx.viewport(|viewport| viewport.hits.click.is_some_and(|widget| widget.id == response.id)) {
            response.on_hover_ui(|ui| self.tooltip(ui));
        }
    }
}
