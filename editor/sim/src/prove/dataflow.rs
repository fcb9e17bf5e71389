//! Where each value comes from and where it goes, and so how much of it steers the tree.

use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::IndexSet;
use treewright_model::check::{Arg, ResolvedTransition};
use treewright_model::expr::{Expression, Operator, Term};
use treewright_model::{Address, BuiltIn, Name, ParamSpec, Type};
use treewright_runtime::outline::Outline;
use treewright_runtime::{KeyIndex, NodeIndex, Value};

use super::freedom::{Freedom, entries};
use crate::messaging::{Recipient, listened_event, listened_events, sent_event};
use crate::resolved::{ResolvedAssertion, ResolvedScenario};

/// Something that holds a value. The keys come first, then the payload of each event.
pub type Variable = usize;

/// How much of a variable can change what the tree does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relevance {
    None,
    /// Only whether it is set.
    Presence,
    Value,
}

/// What becomes of an expression's value.
#[derive(Clone, PartialEq)]
pub enum Sink {
    /// It goes to the game.
    Outside,
    /// Each value may lead somewhere else, as for a condition or a count.
    Decision,
    Cases(Vec<Value>),
    Score,
    Duration,
    /// A probability or a weight.
    Odds,
    Store(Variable),
}

/// An expression, or a key that is given for a parameter.
pub struct Use {
    /// The node that works it out; `None` for a rule.
    pub node: Option<NodeIndex>,
    pub expression: Arc<Expression>,
    pub slots: Arc<[KeyIndex]>,
    pub sink: Sink,
    /// How much of the variables in it counts.
    pub needs: Relevance,
}

impl Use {
    pub fn variable(&self, number: u32) -> Variable {
        self.slots[number as usize].0 as usize
    }

    pub fn variables(&self) -> impl Iterator<Item = Variable> {
        self.expression.keys.iter().map(|number| self.variable(*number))
    }

    /// The variable that `term` is nothing but.
    pub fn bare(&self, term: &Term) -> Option<Variable> {
        if let Term::Key(number) = term { Some(self.variable(*number)) } else { None }
    }

    /// From where and to where it copies a value unchanged.
    pub fn copy(&self) -> Option<(Variable, Variable)> {
        if let Sink::Store(target) = self.sink { Some((self.bare(&self.expression.root)?, target)) } else { None }
    }
}

#[derive(Clone)]
pub enum Source {
    Constant(Option<Value>),
    /// A position among the uses.
    Formula(usize),
    /// The game gives any value that fits.
    Free(Box<ParamSpec>),
    /// A listener stores this event's payload.
    Payload(Variable),
    /// The seconds that a timer has left, or an item of a list that changes.
    Engine,
}

pub struct Dataflow {
    pub key_count: usize,
    /// The keys that the game may write on any tick.
    pub game_keys: BTreeSet<Variable>,
    /// Those that the tree listens for.
    pub events: IndexSet<Name>,
    pub uses: Vec<Use>,
    /// By variable, like the next three.
    pub types: Vec<Type>,
    pub sources: Vec<Vec<Source>>,
    pub relevance: Vec<Relevance>,
    /// Positions among the uses.
    pub readers: Vec<Vec<usize>>,
    /// By key.
    pub writers: Vec<Vec<NodeIndex>>,
    /// By node, positions among the uses.
    node_uses: Vec<Vec<usize>>,
}

pub fn argument<'a>(outline: &'a Outline, node: NodeIndex, name: &str) -> &'a Arg {
    outline.node_type(node).params.get_index_of(name).map_or(&Arg::Absent, |at| &outline.resolved(node).args[at])
}

/// The key that a parameter names.
pub fn bound_key(outline: &Outline, node: NodeIndex, name: &str) -> Option<KeyIndex> {
    if let Arg::Key(number) = argument(outline, node, name) {
        Some(outline.slots(node)[*number as usize])
    } else {
        None
    }
}

/// The keys that a transition's condition reads.
pub fn keys_of(outline: &Outline, owner: NodeIndex, transition: &ResolvedTransition) -> Vec<Variable> {
    let numbers = transition.condition.iter().flat_map(|condition| &condition.keys);
    numbers.map(|number| outline.slots(owner)[*number as usize].0 as usize).collect()
}

pub fn transitions_in(args: &[Arg]) -> &[ResolvedTransition] {
    args.iter()
        .find_map(|arg| if let Arg::Transitions(list) = arg { Some(&list[..]) } else { None })
        .unwrap_or_default()
}

/// The value of a term that has no keys, clock or draws.
pub fn constant(term: &Term) -> Option<Value> {
    term.keys().is_empty().then(|| term.evaluate(&|_| None).ok())?
}

pub fn calls(term: &Term, names: &[&str]) -> bool {
    let mut is_found = false;
    term.walk(&mut |inner| is_found |= matches!(inner, Term::Call(function, _) if names.contains(&function.name)));
    is_found
}

impl Dataflow {
    /// With `has_rules`, the scenario's `always` rules read keys too.
    pub fn new(outline: &Outline, freedom: &Freedom, scenario: &ResolvedScenario, has_rules: bool) -> Self {
        let events: IndexSet<Name> = listened_events(outline).map(Name::from).collect();
        let payload = |event: &Name| outline.sources().catalog.events.get(event)?.payload.clone();
        let mut types: Vec<Type> = outline.keys().iter().map(|key| key.declaration.value_type.clone()).collect();
        let mut sources: Vec<Vec<Source>> = Vec::new();
        for (key, declared) in (0..).map(KeyIndex).zip(outline.keys()) {
            let free =
                freedom.may_write(key).then(|| Source::Free(ParamSpec::new(types[key.0 as usize].clone()).into()));
            let given = scenario.initial.writes.iter().find(|(written, _)| *written == key);
            let keeps_default: bool = given.is_none() || Address::new(&outline.key_address(key)).is_embedded();
            let default = keeps_default.then(|| Source::Constant(declared.initial.clone()));
            sources.push(default.into_iter().chain(free).collect());
        }
        for event in &events {
            types.push(payload(event).map_or(Type::Any, |spec| spec.value_type));
            let is_declared: bool = outline.sources().catalog.events.contains_key(event);
            sources.push(match payload(event) {
                _ if !freedom.events.contains(event) => Vec::new(),
                Some(spec) => vec![Source::Free(spec.into())],
                None if is_declared => vec![Source::Constant(None)],
                None => vec![Source::Constant(None), Source::Free(ParamSpec::new(Type::Any).into())],
            });
        }
        let (relevance, readers) = (vec![Relevance::None; types.len()], vec![Vec::new(); types.len()]);
        let game_keys = freedom.external_keys.iter().chain(&freedom.parameters).map(|key| key.0 as usize).collect();
        let (writers, node_uses) = (vec![Vec::new(); outline.keys().len()], vec![Vec::new(); outline.nodes().len()]);
        let mut flow = Self {
            key_count: outline.keys().len(),
            game_keys,
            events,
            uses: Vec::new(),
            types,
            sources,
            relevance,
            readers,
            writers,
            node_uses,
        };
        for entry in entries(scenario) {
            for (key, value) in &entry.writes {
                flow.add_constant(key.0 as usize, value.clone());
            }
            if let Some((event, payload)) = &entry.event
                && let Some(event) = flow.event(event)
            {
                flow.add_constant(event, payload.clone());
            }
        }
        for node in outline.nodes() {
            for key in outline.keys_written(node) {
                flow.writers[key.0 as usize].push(node);
            }
            flow.add_inputs(outline, node);
            flow.add_outputs(outline, freedom, node);
            flow.add_settings(outline, node);
        }
        for assertion in scenario.assertions.iter().filter(|_| has_rules) {
            if let ResolvedAssertion::Always(condition) = assertion {
                let (expression, slots) = condition.bound();
                flow.add_use(None, expression, &slots, Sink::Decision);
            }
        }
        flow.allow_unsetting();
        flow.settle_relevance();
        flow
    }

    pub fn event(&self, name: &str) -> Option<Variable> {
        Some(self.key_count + self.events.get_index_of(name)?)
    }

    fn add_constant(&mut self, variable: Variable, value: Option<Value>) {
        self.sources[variable].push(Source::Constant(value.and_then(|value| self.types[variable].admit(value))));
    }

    fn add_use(&mut self, node: Option<NodeIndex>, expression: Arc<Expression>, slots: &Arc<[KeyIndex]>, sink: Sink) {
        if let Sink::Store(target) = sink {
            match constant(&expression.root) {
                Some(value) => self.add_constant(target, Some(value)),
                None => self.sources[target].push(Source::Formula(self.uses.len())),
            }
        }
        let added = Use { node, expression, slots: Arc::clone(slots), sink, needs: Relevance::None };
        for variable in added.variables() {
            self.readers[variable].push(self.uses.len());
        }
        if let Some(node) = node {
            self.node_uses[node.0 as usize].push(self.uses.len());
        }
        self.uses.push(added);
    }

    fn add_inputs(&mut self, outline: &Outline, node: NodeIndex) {
        let (built_in, slots) = (outline.built_in(node), outline.slots(node));
        let to_self = sent_event(built_in, outline.source(node)).filter(|(_, to)| *to == Recipient::Itself);
        let posted: Option<Variable> = to_self.and_then(|(event, _)| self.event(event));
        if let Some(event) =
            posted.filter(|_| !matches!(argument(outline, node, "payload"), Arg::Literal(_) | Arg::Expression(_)))
        {
            self.add_constant(event, None);
        }
        for ((name, spec), arg) in outline.node_type(node).params.iter().zip(&outline.resolved(node).args) {
            if let Arg::Keys(given) = arg {
                for (name, arg) in given {
                    if let (Arg::Expression(formula), Some(key)) =
                        (arg, outline.key_seen_by(NodeIndex(node.0 + 1), name))
                    {
                        self.add_use(Some(node), Arc::clone(formula), slots, Sink::Store(key.0 as usize));
                    }
                }
            }
            let Some(expression) = arg.to_expression().filter(|_| !spec.output) else { continue };
            let cases = || {
                outline
                    .children(node)
                    .filter_map(|child| constant(&outline.resolved(child).settings.first()?.to_expression()?.root))
            };
            let sink: Sink = match (built_in, name.as_str()) {
                (None, _) if matches!(arg, Arg::Key(_)) && !spec.is_required() => continue,
                (Some(BuiltIn::Emit), "payload") => posted.map_or(Sink::Outside, Sink::Store),
                (None | Some(BuiltIn::Log), _) => Sink::Outside,
                (Some(BuiltIn::Set), "value") => {
                    bound_key(outline, node, "key").map_or(Sink::Outside, |key| Sink::Store(key.0 as usize))
                }
                (Some(BuiltIn::Switch), "value") => Sink::Cases(cases().collect()),
                (Some(BuiltIn::RandomWait), _) | (_, "seconds" | "hold") => Sink::Duration,
                (_, "probability") => Sink::Odds,
                _ => Sink::Decision,
            };
            if !matches!(arg, Arg::Literal(_)) || matches!(sink, Sink::Store(_)) || name == "margin" {
                self.add_use(Some(node), expression, slots, sink);
            }
        }
        for transition in transitions_in(&outline.resolved(node).args) {
            if let Some(condition) = &transition.condition {
                self.add_use(Some(node), Arc::clone(condition), slots, Sink::Decision);
            }
        }
    }

    fn add_outputs(&mut self, outline: &Outline, freedom: &Freedom, node: NodeIndex) {
        for (name, spec) in outline.node_type(node).params.iter().filter(|(_, spec)| spec.output) {
            let Some(key) = bound_key(outline, node, name).map(|key| key.0 as usize) else { continue };
            let constants: Option<Vec<Value>> = match (outline.built_in(node), argument(outline, node, "list")) {
                (None, _) => freedom.outputs(node, name),
                (Some(BuiltIn::ForEach), Arg::Literal(Value::List(items))) => Some(items.to_vec()),
                _ => None,
            };
            let heard: Option<Variable> = listened_event(outline, node).and_then(|event| self.event(event));
            match (constants, outline.built_in(node), heard) {
                (Some(values), ..) => values.into_iter().for_each(|value| self.add_constant(key, Some(value))),
                (_, None, _) => self.sources[key].push(Source::Free(spec.clone().into())),
                (_, Some(BuiltIn::Set), _) => {}
                (_, Some(BuiltIn::Clear), _) => self.add_constant(key, None),
                (_, _, Some(event)) => self.sources[key].push(Source::Payload(event)),
                _ => self.sources[key].push(Source::Engine),
            }
        }
    }

    /// What the node's parent reads of it.
    fn add_settings(&mut self, outline: &Outline, node: NodeIndex) {
        let Some(parent) = outline.parent(node) else { return };
        let (settings, slots) = (&outline.resolved(node).settings, outline.slots(node));
        let sink: Sink = match outline.built_in(parent) {
            Some(BuiltIn::Utility) => Sink::Score,
            Some(BuiltIn::RandomSelector | BuiltIn::RandomSequence) => Sink::Odds,
            _ => Sink::Decision,
        };
        let conditions = transitions_in(settings).iter().filter_map(|transition| transition.condition.clone());
        for expression in settings.iter().filter_map(Arg::to_expression).chain(conditions) {
            self.add_use(Some(parent), expression, slots, sink.clone());
        }
    }

    /// The game may unset a key that has a default, if the tree asks whether it is set.
    fn allow_unsetting(&mut self) {
        for key in self.game_keys.clone() {
            let mut is_asked = false;
            for each in self.readers[key].iter().map(|at| &self.uses[*at]) {
                each.expression.root.walk(&mut |term| {
                    is_asked |= matches!(term, Term::Call(function, arguments) if function.name == "is_set" && each.bare(&arguments[0]) == Some(key));
                });
            }
            self.sources[key].extend(is_asked.then_some(Source::Constant(None)));
        }
    }

    /// Whether a use multiplies its own earlier result, or adds it up twice, and so may soon overflow.
    fn may_explode(&self, each: &Use) -> bool {
        let Sink::Store(target) = each.sink else { return false };
        let (mut read, mut scales): (Vec<Variable>, bool) = (Vec::new(), false);
        each.expression.root.walk(&mut |term| {
            read.extend(each.bare(term));
            scales |= matches!(term, Term::Chain(_, steps) if steps.iter().any(|it| matches!(it.0, Operator::Multiply | Operator::Divide)));
        });
        if read.len() + usize::from(scales) < 2 {
            return false;
        }
        let (mut fed, mut pending): (BTreeSet<Variable>, Vec<Variable>) = (BTreeSet::new(), vec![target]);
        while let Some(variable) = pending.pop() {
            if fed.insert(variable) {
                let sinks = self.readers[variable].iter().map(|at| &self.uses[*at].sink);
                pending.extend(sinks.filter_map(|sink| if let Sink::Store(next) = sink { Some(*next) } else { None }));
            }
        }
        read.iter().filter(|variable| fed.contains(variable)).count() > usize::from(!scales)
    }

    fn settle_relevance(&mut self) {
        let is_total: Vec<bool> = self.uses.iter().map(|each| self.is_total(each)).collect();
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for (each, is_total) in self.uses.iter_mut().zip(&is_total).rev() {
                each.needs = match each.sink {
                    Sink::Outside if *is_total => Relevance::Presence,
                    Sink::Store(target) if *is_total => self.relevance[target].max(Relevance::Presence),
                    _ => Relevance::Value,
                };
                for variable in each.variables() {
                    has_changed |= self.relevance[variable] < each.needs;
                    self.relevance[variable] = self.relevance[variable].max(each.needs);
                }
            }
            for (key, sources) in self.sources.iter().enumerate() {
                for source in sources {
                    let Source::Payload(event) = *source else { continue };
                    // A payload that does not fit its key fails the listener.
                    let needs =
                        if self.types[event] == self.types[key] { self.relevance[key] } else { Relevance::Value };
                    has_changed |= self.relevance[event] < needs;
                    self.relevance[event] = self.relevance[event].max(needs);
                }
            }
        }
    }

    /// Whether a use has a value that fits, or has none, by nothing but which of its keys are set.
    fn is_total(&self, each: &Use) -> bool {
        const TOTAL: [&str; 15] = [
            "is_set",
            "distance",
            "len",
            "min",
            "max",
            "abs",
            "floor",
            "ceil",
            "round",
            "vec2",
            "vec3",
            "length",
            "direction",
            "text",
            "time",
        ];
        let target: Option<Variable> = if let Sink::Store(target) = each.sink { Some(target) } else { None };
        let feeds_itself: bool = each.variables().any(|variable| Some(variable) == target);
        let is_numeric =
            |variable: Variable| matches!(self.types[variable], Type::Int | Type::Float | Type::Vec2 | Type::Vec3);
        let fits: bool = target.is_none_or(|target| {
            is_numeric(target)
                || matches!(self.types[target], Type::Bool | Type::String | Type::Any) && !feeds_itself
                || each.variables().all(|variable| self.types[variable] == self.types[target]) && each.copy().is_some()
                || constant(&each.expression.root).is_some()
        });
        let are_set: bool = each.variables().all(|variable| !self.may_be_unset(variable));
        let is_fixed = |terms: &[Term]| terms.iter().all(|term| constant(term).is_some());
        let mut is_total: bool =
            fits && !self.may_explode(each) && each.variables().all(|variable| self.types[variable] != Type::Any);
        each.expression.root.walk(&mut |term| {
            is_total &= match term {
                Term::Logic { .. } => are_set,
                Term::Chain(_, steps) => steps.iter().all(|(operator, right)| match operator {
                    Operator::Divide | Operator::Remainder => constant(right).is_some(),

                    other => !matches!(other, Operator::Index | Operator::Field),
                }),
                Term::Call(function, arguments) => match function.name {
                    "if" => are_set,
                    "clamp" | "remap" => is_fixed(&arguments[1..]),
                    "random" | "pick" => is_fixed(arguments),
                    name => TOTAL.contains(&name),
                },
                _ => true,
            }
        });
        is_total
    }

    pub fn may_be_unset(&self, variable: Variable) -> bool {
        self.sources[variable].iter().any(|source| matches!(source, Source::Constant(None) | Source::Payload(_)))
    }

    pub fn is_free(&self, variable: Variable) -> bool {
        self.sources[variable].iter().any(|source| matches!(source, Source::Free(_)))
    }

    /// Every value of a term that is a constant, or a key whose values are known.
    pub fn values_of(&self, each: &Use, term: &Term) -> Option<Vec<Value>> {
        each.bare(term).map_or_else(|| Some(vec![constant(term)?]), |key| self.known_values(key))
    }

    /// Every value that the variable can hold, if the tree names them all.
    pub fn known_values(&self, variable: Variable) -> Option<Vec<Value>> {
        let mut values: Vec<Value> = Vec::new();
        for source in &self.sources[variable] {
            let Source::Constant(value) = source else { return all_values(&self.types[variable]) };
            if let Some(value) = value.as_ref().filter(|value| !values.contains(value)) {
                values.push(value.clone());
            }
        }
        Some(values)
    }

    /// What a node works out.
    pub fn uses_of(&self, node: NodeIndex) -> impl Iterator<Item = &Use> {
        self.node_uses[node.0 as usize].iter().map(|at| &self.uses[*at])
    }

    /// The uses of a variable in which its value counts.
    pub fn deciding_uses(&self, variable: Variable) -> impl Iterator<Item = &Use> {
        self.readers[variable].iter().map(|at| &self.uses[*at]).filter(|each| each.needs == Relevance::Value)
    }

    /// The numbers and texts that the tree decides by, and a few more.
    pub fn literals(&self) -> (Vec<f64>, Vec<String>) {
        let (mut numbers, mut texts) = (vec![0.0, 1.0, 5.0, 100.0], vec!["other".to_owned()]);
        let mut add = |value: &Value| match value {
            Value::Text(text) => texts.push(text.to_string()),
            other => numbers.extend(other.as_number()),
        };
        for each in self.uses.iter().filter(|each| matches!(each.sink, Sink::Decision | Sink::Cases(_) | Sink::Score)) {
            // Any term without keys counts, since `-5` is not a single constant.
            each.expression.root.walk(&mut |term: &Term| match constant(term) {
                Some(Value::List(items)) => items.iter().for_each(&mut add),
                Some(value) => add(&value),
                None => {}
            });
        }
        numbers.sort_by(f64::total_cmp);
        numbers.dedup();
        (numbers, texts)
    }
}

/// The values of a type that has only a few.
pub fn all_values(value_type: &Type) -> Option<Vec<Value>> {
    match value_type {
        Type::Bool => Some(vec![Value::Bool(false), Value::Bool(true)]),
        Type::Enum(names) | Type::Tree(names) if !names.is_empty() => {
            Some(names.iter().map(|name| Value::Text(name.as_str().into())).collect())
        }
        _ => None,
    }
}
