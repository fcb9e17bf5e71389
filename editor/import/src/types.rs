//! Resolves the game's node types from what the files declare, how trees use them, and what the project has.

use std::collections::BTreeMap;
use std::sync::Arc;

use treewright_model::format::type_title;
use treewright_model::{BuiltIn, Catalog, Json, Kind, Name, Node, NodeType, ParamSpec, Tree, Type, bound_key};

use super::ir::{ImportedNode, ImportedProject, ParamValue, TypeRef};
use super::literals::{guess_literal, type_of};
use super::script::Expr;
use super::stand_ins::{guess_simulate_as, quick_stub, restarted_actions};
use super::type_inference::{InferredTypes, ScriptType};

/// How one node uses its type.
struct Usage<'a> {
    children: usize,
    kind: Option<Kind>,
    params: Vec<(&'a Name, Argument)>,
}

enum Argument {
    Literal(ParamValue),
    /// A key of this type; those that are still to be declared fit anything.
    Key(Type),
    /// A key that is still to be declared, and in which the trees store numbers or flags.
    NonTextKey,
}

impl<'a> Usage<'a> {
    fn of_imported(node: &'a ImportedNode, kind: Option<Kind>, type_of_key: impl Fn(&Name) -> ScriptType) -> Self {
        let argument = |given: &ParamValue| match given {
            ParamValue::Key(key) if matches!(type_of_key(key), ScriptType::Number | ScriptType::Bool) => {
                Argument::NonTextKey
            }
            ParamValue::Key(_) => Argument::Key(Type::Any),
            literal => Argument::Literal(literal.clone()),
        };
        let params = node.params.iter().map(|(name, given)| (name, argument(given))).collect();
        Self { children: node.children.len(), kind, params }
    }

    fn of_node(node: &'a Node, tree: &Tree) -> Self {
        let argument = |value: &Json| match bound_key(value) {
            Some(key) => Argument::Key(tree.blackboard.get(key).map(|key| key.value_type.clone()).unwrap_or_default()),
            None => Argument::Literal(ParamValue::Literal(value.clone())),
        };
        let params = node.params.iter().map(|(name, value)| (name, argument(value))).collect();
        Self { children: node.children.len(), kind: None, params }
    }

    fn fits(&self, node_type: &NodeType) -> bool {
        let is_given = |name: &Name| self.params.iter().any(|(given, _)| *given == name);
        node_type.child_count().contains(&self.children)
            && node_type.params.iter().all(|(name, spec)| !spec.is_required() || is_given(name))
            && self.params.iter().all(|(name, given)| node_type.params.get(*name).is_some_and(|spec| given.fits(spec)))
    }
}

impl Argument {
    /// Untyped text that only a declaration can show to be of this type, such as `+33` for a number.
    fn ambiguous_text(&self, wanted: &Type) -> Option<&str> {
        let Self::Literal(ParamValue::Text(text)) = self else { return None };
        let is_plain = wanted.is_number() || *wanted == Type::Bool;
        (is_plain && guess_literal(text).is_string() || *wanted == Type::Bool && guess_literal(text).is_number())
            .then_some(text)
    }

    fn fits(&self, spec: &ParamSpec) -> bool {
        match self {
            Self::Literal(ParamValue::Verbatim(_)) => !spec.output,
            Self::Literal(given) => {
                !spec.output && given.as_literal(&spec.value_type).is_some_and(|literal| spec.read(&literal).is_ok())
            }
            Self::NonTextKey => true,
            Self::Key(held) if spec.output => held.accepts(&spec.value_type),
            Self::Key(held) => spec.value_type.accepts(held),
        }
    }
}

/// The new name of each of the other tool's types, and the catalog that declares them.
#[derive(Default)]
pub struct ResolvedTypes {
    pub names: BTreeMap<Name, Name>,
    pub catalog: Catalog,
    pub remarks: Vec<String>,
}

/// `project` is every type that the project knows; `earlier_types` holds those that earlier imports made, which may be
/// widened as long as the `kept` trees still fit them.
pub fn resolve(
    imported: &ImportedProject,
    project: &Catalog,
    earlier_types: Catalog,
    kept: &[&Arc<Tree>],
) -> ResolvedTypes {
    let mut usages: BTreeMap<&Name, Vec<Usage>> = imported.declared.keys().map(|name| (name, Vec::new())).collect();
    let key_types = InferredTypes::of(imported);
    for (tree, node) in imported.trees.iter().flat_map(|tree| tree.root.descendants().map(move |node| (tree, node))) {
        if let TypeRef::Custom(name, kind) = &node.type_ref {
            let type_of_key = |key: &Name| key_types.script_type(&tree.id, &Expr::Key(key.clone()));
            usages.entry(name).or_default().push(Usage::of_imported(node, *kind, type_of_key));
        }
    }
    let mut earlier: BTreeMap<&Name, Vec<Usage>> = BTreeMap::new();
    for (tree, node) in kept.iter().flat_map(|tree| tree.nodes().map(move |node| (tree, node))) {
        earlier.entry(&node.type_name).or_default().push(Usage::of_node(node, tree));
    }
    let mut types = ResolvedTypes { catalog: earlier_types, ..ResolvedTypes::default() };
    let mut inferred: Vec<Name> = Vec::new();
    for (foreign, uses) in &usages {
        let declared: Option<&NodeType> = imported.declared.get(*foreign);
        let kind: Kind = declared.map_or_else(|| kind_by_use(uses), |declared| declared.kind);
        let is_free = |name: &Name| match project.nodes.get(name) {
            _ if name != *foreign && usages.contains_key(name) => false,
            Some(real) if !types.catalog.nodes.contains_key(name) => {
                !real.is_built_in() && uses.iter().all(|usage| usage.fits(real))
            }
            _ => true,
        };
        let renamed = |number: usize| match number {
            0 => (*foreign).clone(),
            1 => format!("{foreign}{}", type_title(kind.word())).into(),
            _ => format!("{foreign}{number}").into(),
        };
        let name: Name = (0..).map(renamed).find(is_free).unwrap_or_default();
        if name != **foreign {
            types.remarks.push(format!("'{foreign}' is called '{name}' here, because another type has its name."));
        }
        types.names.insert((*foreign).clone(), name.clone());
        if types.catalog.nodes.contains_key(&name) || !project.nodes.contains_key(&name) {
            if declared.is_none() && !types.catalog.nodes.contains_key(&name) {
                inferred.push(name.clone());
            }
            let all: Vec<&Usage> = uses.iter().chain(earlier.get(&name).into_iter().flatten()).collect();
            types.declare(name, foreign, kind, declared, &all);
        }
    }
    if !inferred.is_empty() {
        let list: String = inferred.join(", ");
        types
            .remarks
            .push(format!("These are not declared, so their kinds and parameters come from their use: {list}."));
    }
    types.add_stubs(imported, project);
    types
}

/// Whether every use of a game's type would be valid as this built-in, which takes the parameters of its own names.
fn can_stand_in(built_in: &NodeType, own: &NodeType, uses: &[&Usage]) -> bool {
    let is_passed = |(name, wanted): (&Name, &ParamSpec)| {
        let spec: Option<&ParamSpec> = own.params.get(name);
        let fits = |usage: &&Usage| match usage.params.iter().find(|(param, _)| *param == name) {
            Some((_, Argument::Literal(given))) => spec
                .and_then(|spec| given.as_literal(&spec.value_type))
                .is_some_and(|literal| wanted.read(&literal).is_ok()),
            Some((_, Argument::Key(_) | Argument::NonTextKey)) => {
                spec.is_some_and(|spec| wanted.value_type.accepts(&spec.value_type))
            }
            None => spec
                .and_then(|spec| spec.default.as_ref())
                .map_or(!wanted.is_required(), |default| wanted.read(default).is_ok()),
        };
        uses.iter().all(fits)
    };
    // A loop that counts by another parameter would never end.
    let is_endless =
        built_in.built_in == Some(BuiltIn::Repeat) && !own.params.is_empty() && !own.params.contains_key("count");
    !is_endless
        && uses.iter().all(|usage| built_in.child_count().contains(&usage.children))
        && built_in.params.iter().all(is_passed)
}

fn kind_by_use(uses: &[Usage]) -> Kind {
    uses.iter().find_map(|usage| usage.kind).unwrap_or(match uses.iter().map(|usage| usage.children).max() {
        None | Some(0) => Kind::Action,
        Some(1) => Kind::Decorator,
        Some(_) => Kind::Composite,
    })
}

impl ResolvedTypes {
    fn add_stubs(&mut self, imported: &ImportedProject, project: &Catalog) {
        let is_action = |foreign: &Name| {
            let name: &Name = &self.names[foreign];
            self.catalog.nodes.get(name).or(project.nodes.get(name)).is_some_and(|own| own.kind == Kind::Action)
        };
        let mut changed: Vec<&str> = Vec::new();
        for foreign in restarted_actions(imported, is_action) {
            let name: &Name = &self.names[foreign];
            if let Some(own) = self.catalog.nodes.get_mut(name).filter(|own| own.stub.is_none()) {
                Arc::make_mut(own).stub = Some(quick_stub(imported.declared.contains_key(foreign)));
                changed.push(name);
            }
        }
        if !changed.is_empty() {
            self.remarks.push(format!(
                "These start again on every tick while a later node runs, so in rehearsals they then succeed at once; \
                 \"stub\" can say otherwise: {}.",
                changed.join(", ")
            ));
        }
    }

    fn declare(&mut self, name: Name, foreign: &str, kind: Kind, declared: Option<&NodeType>, uses: &[&Usage]) {
        let fresh = || NodeType { kind, category: "Imported".to_owned(), ..NodeType::default() };
        let mut node_type: NodeType = self.catalog.nodes.remove(&name).map_or_else(fresh, Arc::unwrap_or_clone);
        if let Some(declared) = declared {
            // Keep a kind that the user has corrected to command or condition.
            if !(declared.kind == Kind::Action && node_type.kind.is_leaf()) {
                node_type.kind = declared.kind;
            }
            node_type.placeholder |= declared.placeholder;
            node_type.simulate_as = node_type.simulate_as.or_else(|| declared.simulate_as.clone());
            node_type.stub = node_type.stub.or_else(|| declared.stub.clone());
            node_type.params.extend(declared.params.clone());
            for (own, new) in [
                (&mut node_type.help, &declared.help),
                (&mut node_type.caption, &declared.caption),
                (&mut node_type.icon, &declared.icon),
            ] {
                own.push_str(if own.is_empty() { new } else { "" });
            }
        }
        if !uses.iter().all(|usage| node_type.child_count().contains(&usage.children)) {
            node_type.kind =
                if uses.iter().all(|usage| usage.children == 1) { Kind::Decorator } else { Kind::Composite };
            self.remarks.push(format!("'{name}' is now a {}, to fit the children it has.", node_type.kind.word()));
        }
        if node_type.caption.is_empty() && name != foreign {
            node_type.caption = type_title(foreign);
        }
        let mut arguments: indexmap::IndexMap<&Name, Vec<&Argument>> = indexmap::IndexMap::new();
        for (param, argument) in uses.iter().flat_map(|usage| &usage.params) {
            arguments.entry(param).or_default().push(argument);
        }
        for (param, given) in arguments {
            let spec: &mut ParamSpec = node_type.params.entry(param.clone()).or_insert_with(|| inferred_param(&given));
            if let Some(change) = widen(spec, &given) {
                self.remarks.push(format!("'{param}' of '{name}' {change}, to fit the values that it is given."));
            }
            for text in
                given.iter().filter_map(|each| each.ambiguous_text(&spec.value_type)).filter(|_| declared.is_none())
            {
                let type_name: String = spec.value_type.in_words();
                self.remarks
                    .push(format!("\"{text}\" is read as {type_name}, which '{param}' of '{name}' already takes."));
            }
        }
        if !node_type.kind.is_leaf() && node_type.simulate_as.is_none() {
            let built_in: &str =
                guess_simulate_as(foreign, node_type.kind, |other| can_stand_in(other, &node_type, uses));
            node_type.simulate_as = Some(built_in.into());
            self.remarks.push(format!(
                "Rehearsals run '{name}' as the built-in {built_in}; \"simulate_as\" can say otherwise."
            ));
        }
        self.catalog.nodes.insert(name, Arc::new(node_type));
    }
}

/// The narrowest parameter that takes all these.
fn inferred_param(given: &[&Argument]) -> ParamSpec {
    let guessed = given.iter().find_map(|argument| match argument {
        Argument::Literal(literal) => literal.as_literal(&Type::Any).as_ref().map(type_of),
        Argument::Key(_) | Argument::NonTextKey => None,
    });
    let candidates = guessed.into_iter().flat_map(|first| [first, Type::Float, Type::String]);
    let may_be_text = !given.iter().any(|argument| matches!(argument, Argument::NonTextKey));
    let candidates = candidates.filter(|candidate| may_be_text || *candidate != Type::String);
    let optional = |value_type: Type| ParamSpec { optional: true, ..ParamSpec::new(value_type) };
    let fitting = candidates.map(optional).find(|spec| {
        given.iter().all(|argument| argument.fits(spec) && argument.ambiguous_text(&spec.value_type).is_none())
    });
    fitting.unwrap_or_else(|| optional(Type::Any))
}

/// Loosens `spec` until it takes all these, and says how if it had to.
fn widen(spec: &mut ParamSpec, given: &[&Argument]) -> Option<String> {
    let fits = |spec: &ParamSpec| given.iter().all(|argument| argument.fits(spec));
    if fits(spec) {
        return None;
    }
    if spec.output && given.iter().any(|argument| matches!(argument, Argument::Literal(_))) {
        (spec.output, spec.optional) = (false, true);
        widen(spec, given);
        return Some("is now an input".to_owned());
    }
    (spec.min, spec.max) = (None, None);
    spec.value_type = if spec.value_type == Type::Int { Type::Float } else { Type::Any };
    if !fits(spec) {
        spec.value_type = Type::Any;
    }
    Some(format!("now takes {}", if spec.value_type == Type::Any { "any value" } else { "any number" }))
}
