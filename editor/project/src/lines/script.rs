//! Every line of a project in story order, with what a reader needs to know of it.

use std::collections::BTreeSet;
use std::sync::Arc;

use treewright_model::format::{caption, state_label, type_title};
use treewright_model::lines::{Holder, LineFinder, SourceLine, is_speaker};
use treewright_model::{BuiltIn, Catalog, Json, Node, Sources, Type, bound_key, formula_text, template_text};

use crate::document::display_name;

#[derive(Clone, Debug, PartialEq)]
pub struct ScriptLine {
    pub line: SourceLine,
    pub speaker: String,
    /// The names that designers gave to its node and to those above it in its tree, and the cases and states.
    pub branch: Arc<str>,
    /// What it is to its node: `Ask: choices 2 text`.
    pub role: String,
    /// The node's note, and the help of its parameter or key.
    pub notes: Vec<String>,
    pub is_disabled: bool,
}

impl ScriptLine {
    pub fn tree(&self) -> &str {
        if self.line.file.is_empty() { "catalog" } else { display_name(&self.line.file) }
    }
}

/// A node that is still to be read.
struct Pending<'a> {
    file: &'a str,
    node: &'a Node,
    branch: Arc<str>,
    is_disabled: bool,
}

/// The trees that nothing embeds come in the order of their paths, each from top to bottom. An embedded tree comes
/// once, where it is first embedded. The catalog's defaults come last.
pub fn script(sources: &Sources) -> Vec<ScriptLine> {
    let embedded: BTreeSet<String> = sources.trees.values().flat_map(|tree| tree.all_embedded_paths()).collect();
    let (inner, tops): (Vec<&String>, Vec<&String>) = sources.trees.keys().partition(|path| embedded.contains(*path));
    let mut reader = Reader {
        sources,
        finder: LineFinder::new(sources),
        entered: BTreeSet::new(),
        pending: Vec::new(),
        lines: Vec::new(),
    };
    // An inner tree is left over only if it is part of an embedding cycle.
    for path in tops.into_iter().chain(inner) {
        reader.enter(path);
        while let Some(next) = reader.pending.pop() {
            reader.read(next);
        }
    }
    let defaults = reader.finder.in_catalog();
    reader.lines.extend(defaults.into_iter().map(|line| of_default(sources, line)));
    reader.lines
}

struct Reader<'a> {
    sources: &'a Sources,
    finder: LineFinder<'a>,
    entered: BTreeSet<&'a str>,
    pending: Vec<Pending<'a>>,
    lines: Vec<ScriptLine>,
}

impl<'a> Reader<'a> {
    fn enter(&mut self, path: &str) {
        let found = self.sources.trees.get_key_value(path);
        let Some((file, tree)) = found.filter(|(file, _)| self.entered.insert(file)) else { return };
        self.lines.extend(self.finder.in_keys(file).into_iter().map(|line| of_default(self.sources, line)));
        self.pending.extend(tree.root.iter().map(|node| Pending { file, node, branch: "".into(), is_disabled: false }));
    }

    fn read(&mut self, Pending { file, node, branch, is_disabled }: Pending<'a>) {
        let is_disabled = is_disabled || node.disabled;
        let branch = extended(&branch, &node.name);
        for line in self.finder.in_node(file, node) {
            let Holder::Param { param, .. } = &line.holder else { continue };
            let spec = self.sources.catalog.nodes.get(&node.type_name).filter(|spec| !spec.is_built_in());
            let help = spec.and_then(|spec| spec.params.get(param)).map_or("", |spec| &spec.help);
            let role = match node.embedded_path() {
                Some(inner) => format!("{}:{}", display_name(&inner), steps(&line.pointer)),
                None => format!("{}: {param}{}", type_title(&node.type_name), steps(&line.pointer)),
            };
            let speaker = speaker(self.sources, node, param, &line.pointer).unwrap_or_default();
            let notes = notes([&node.note, help]);
            self.lines.push(ScriptLine { line, speaker, branch: branch.clone(), role, notes, is_disabled });
        }
        let catalog: &Catalog = &self.sources.catalog;
        let below = |child: &'a Arc<Node>| {
            let branch = extended(&branch, &choice_label(catalog, node, child).unwrap_or_default());
            Pending { file, node: child, branch, is_disabled }
        };
        self.pending.extend(node.children.iter().rev().map(below));
        for inner in self.sources.trees[file].embedded_paths(node).iter().rev() {
            self.enter(inner);
        }
    }
}

fn extended(branch: &Arc<str>, name: &str) -> Arc<str> {
    match (&**branch, name) {
        (_, "") => branch.clone(),
        ("", name) => name.into(),
        (above, name) => format!("{above} › {name}").into(),
    }
}

/// What tells a case or a state from its siblings, if it has no name.
fn choice_label(catalog: &Catalog, parent: &Node, child: &Node) -> Option<String> {
    match catalog.built_in(parent).filter(|_| child.name.is_empty())? {
        BuiltIn::Switch => {
            let case = child.setting("case").map(|case| case.as_str().map_or_else(|| case.to_string(), str::to_owned));
            let case = case.map_or("Otherwise".to_owned(), |case| format!("Case {case}"));
            Some(if parent.name.is_empty() { format!("{} › {case}", caption(parent, catalog)) } else { case })
        }
        // A decorator is called after the state that it wraps, whose name comes next.
        BuiltIn::StateMachine => Some(state_label(child, catalog))
            .filter(|label| child.children.first().is_none_or(|wrapped| wrapped.name != *label)),
        _ => None,
    }
}

fn notes<const N: usize>(texts: [&str; N]) -> Vec<String> {
    texts.into_iter().filter(|text| !text.is_empty()).map(str::to_owned).collect()
}

fn of_default(sources: &Sources, line: SourceLine) -> ScriptLine {
    let (name, help) = match &line.holder {
        Holder::KeyDefault(key) => (key.to_string(), sources.trees[line.file.as_str()].blackboard[key].help.as_str()),
        Holder::ParamDefault { node_type, param } => {
            let help = &sources.catalog.nodes[node_type].params[param].help;
            (format!("{}: {param}", type_title(node_type)), help.as_str())
        }
        Holder::Param { param, .. } => (param.to_string(), ""),
    };
    let role = format!("{name}{} (default)", steps(&line.pointer));
    ScriptLine { line, speaker: String::new(), branch: "".into(), role, notes: notes([help]), is_disabled: false }
}

/// A JSON pointer in words, with items counted from 1: ` 2 text`.
fn steps(pointer: &str) -> String {
    let word = |step: &str| step.parse::<usize>().map_or_else(|_| format!(" {step}"), |at| format!(" {}", at + 1));
    pointer.split('/').skip(1).map(word).collect()
}

/// The nearest speaker: in the records around the line, from the inside out, and then among the node's parameters.
fn speaker(sources: &Sources, node: &Node, param: &str, pointer: &str) -> Option<String> {
    // A speaker's name may be a line itself.
    if is_speaker(pointer.rsplit('/').next().filter(|last| !last.is_empty()).unwrap_or(param)) {
        return None;
    }
    let whole = node.param(param)?;
    let records = pointer.rmatch_indices('/').filter_map(|(end, _)| whole.pointer(&pointer[..end])?.as_object());
    let fields = records.flatten().filter(|(name, _)| is_speaker(name)).map(|(_, value)| value);
    let declared = &sources.catalog.nodes.get(&node.type_name)?.params;
    // A list that follows the node's own line holds the answers to it, which its speaker does not say.
    let mut earlier = declared.iter().take_while(|(name, _)| *name != param);
    let is_answer = matches!(declared.get(param)?.value_type, Type::List(_))
        && earlier.any(|(name, spec)| spec.translate && !is_speaker(name));
    let params = declared.iter().filter(|(name, _)| is_speaker(name) && !is_answer);
    let params = params.filter_map(|(name, spec)| node.param(name).or(spec.default.as_ref()));
    let name = |value: &Json| {
        let written = value.as_str().or(template_text(value)).or(bound_key(value)).or(formula_text(value));
        written.filter(|name| !name.is_empty()).map(str::to_owned).or(value.as_u64().map(|id| format!("#{id}")))
    };
    fields.chain(params).find_map(name)
}
