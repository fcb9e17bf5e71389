//! Tells a game which line a text is. Nothing here runs unless the game asks.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use treewright_model::check::Arg;
use treewright_model::expr::{Environment, Expression};
use treewright_model::lines::{
    Holder, Language, LineFinder, SourceLine, fill_slots, marked_texts, slot_expressions, values_in,
};
use treewright_model::{BuiltIn, Name, Value, named_key};

use crate::game::Game;
use crate::outline::{LineTable, Outline, PlacedLine};
use crate::param::Input;
use crate::status::Failure;
use crate::trace::{KeyIndex, NodeIndex};
use crate::vm::Context;

/// A text that players see, in a form that suits any language. It can be kept in a saved game.
///
/// Give its [`id`](Self::id) and [`values`](Self::values) to a localisation system of your own, or have
/// [`Library::text_of`](crate::Library::text_of) word it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    id: Option<Name>,
    source: Arc<str>,
    values: Vec<(Name, Value)>,
    text: Arc<str>,
}

impl Line {
    /// The id that exported files give it. A text that the game or a formula made has none.
    pub fn id(&self) -> Option<&str> {
        self.id.as_deref()
    }

    /// The text as its node got it: in the program's language, with its slots filled in.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// What stands between the braces of each slot, less any decimals, and the value that it was filled in with.
    pub fn values(&self) -> impl ExactSizeIterator<Item = (&str, &Value)> {
        self.values.iter().map(|(slot, value)| (slot.as_str(), value))
    }

    pub(crate) fn text_in(&self, language: Option<&Language>) -> Arc<str> {
        let filled = |id| {
            let translated = language.and_then(|language| language.text(id, &self.source));
            fill_slots(translated.as_deref().unwrap_or(&self.source), &self.values)
        };
        self.id().and_then(filled).unwrap_or_else(|| self.text.clone())
    }
}

/// A text with no id, which is the same in every language.
impl From<&str> for Line {
    fn from(text: &str) -> Self {
        Self { id: None, source: "".into(), values: Vec::new(), text: text.into() }
    }
}

impl<G: Game> Context<'_, '_, G> {
    /// One [`Line`] for each text in a parameter that is marked [`translate`](crate::Param::translate): one for a
    /// text, and for a list or record as many as it has, in order.
    pub fn lines<T>(&self, input: Input<T>) -> Result<Vec<Line>, Failure> {
        let value = self.vm.arguments().get(self.binding_of(input)?)?.to_json();
        let (outline, node): (&Outline, NodeIndex) = (&self.vm.plan.outline, self.node());
        let (param, spec) = outline.node_type(node).params.get_index(input.position as usize).ok_or("no such input")?;
        let table = outline.lines.get_or_init(|| line_table(outline));
        let line = |(pointer, text): (String, &treewright_model::Json)| {
            let text = text.as_str().unwrap_or_default();
            let found = match table.written.get(&(node, param.clone(), pointer)) {
                Some(placed) => Some(self.fit(placed, text).unwrap_or_else(|| self.as_it_is_now(placed))),
                None => self.stored(table, &outline.resolved(node).args[input.position as usize], text),
            };
            found.map_or_else(
                || text.into(),
                |Fit { line, values, .. }| Line {
                    id: Some(line.id.clone()),
                    source: line.source.clone(),
                    values,
                    text: text.into(),
                },
            )
        };
        Ok(marked_texts(&value, spec).into_iter().map(line).collect())
    }

    /// The line that a text came from, if it reached the node through a key.
    fn stored<'t>(&self, table: &'t LineTable, arg: &Arg, text: &str) -> Option<Fit<'t>> {
        let outline: &Outline = &self.vm.plan.outline;
        let slot = |number: &u32| outline.slots(self.node())[*number as usize];
        let (bound, read): (Option<KeyIndex>, Vec<KeyIndex>) = match arg {
            Arg::Key(number) => (Some(slot(number)), vec![slot(number)]),
            Arg::Expression(formula) => (None, formula.keys.iter().map(slot).collect()),
            _ => return None,
        };
        let in_its_keys: Vec<&PlacedLine> =
            table.stored.iter().filter(|(key, _)| read.contains(key)).map(|(_, line)| line).collect();
        // A formula can add words to a line, which must not pass for a slot's value.
        let fits = in_its_keys.iter().filter_map(|line| self.fit(line, text));
        let best = fits.filter(|fit| bound.is_some() || !fit.has_changed).min_by_key(Fit::doubt);
        best.or_else(|| match (bound, &in_its_keys[..]) {
            // It holds its line in the language of an earlier program.
            (Some(key), [line]) if table.only_given.contains(&key) => Some(self.as_it_is_now(line)),
            (Some(key), _) if outline.key(key).declaration.external => None,
            // It was copied from another key.
            _ => {
                table.stored.iter().filter(|(_, line)| line.slots.is_empty()).find_map(|(_, line)| self.fit(line, text))
            }
        })
    }

    /// `None` if the line cannot have given this text, in the program's language or as it is written.
    fn fit<'t>(&self, line: &'t PlacedLine, text: &str) -> Option<Fit<'t>> {
        let now = self.as_it_is_now(line).values;
        let translated = values_in(&line.shown, text, &now);
        let is_untranslated = translated.is_none();
        let values = translated.or_else(|| values_in(&line.source, text, &now))?;
        let has_changed = values.iter().any(|value| !now.contains(value));
        Some(Fit { line, values, has_changed, is_untranslated })
    }

    fn as_it_is_now<'t>(&self, line: &'t PlacedLine) -> Fit<'t> {
        let read = |number: u32| self.vm.state.owned_value(self.vm.plan, line.keys[number as usize]);
        let value = |(slot, expression): &(String, Expression)| {
            Some((slot.into(), expression.root.evaluate_with(&read, &Environment::default()).ok()?))
        };
        Fit { line, values: line.slots.iter().filter_map(value).collect(), has_changed: false, is_untranslated: false }
    }
}

/// A line, and the values with which it gives some text.
struct Fit<'t> {
    line: &'t PlacedLine,
    values: Vec<(Name, Value)>,
    /// A slot has another value by now.
    has_changed: bool,
    /// The text is not in the program's language.
    is_untranslated: bool,
}

impl Fit<'_> {
    /// Least for the likeliest line. Other things being equal, that is the one that leaves the least to its slots.
    fn doubt(&self) -> (bool, bool, usize) {
        (self.has_changed, self.is_untranslated, self.values.iter().map(|(_, value)| value.to_string().len()).sum())
    }
}

fn line_table(outline: &Outline) -> LineTable {
    let sources = outline.sources();
    let mut finder = LineFinder::new(sources);
    let mut by_node: FxHashMap<(&str, Option<Name>), Vec<SourceLine>> = FxHashMap::default();
    for path in sources.trees.keys() {
        for line in finder.in_tree(path) {
            by_node.entry((path, line.holder.node().cloned())).or_default().push(line);
        }
    }
    let place = |line: &SourceLine, keys: &Arc<[KeyIndex]>| {
        let translated = sources.language.as_ref().and_then(|language| language.text(&line.id, &line.text));
        let slots = sources.trees.get(line.file.as_str()).map(|tree| slot_expressions(&line.text, &tree.blackboard));
        PlacedLine {
            id: line.id.clone(),
            source: line.text.as_str().into(),
            shown: translated.unwrap_or_else(|| line.text.clone()),
            slots: slots.unwrap_or_default(),
            keys: keys.clone(),
        }
    };
    let (mut table, defaults) = (LineTable::default(), finder.in_catalog());
    let mut given: FxHashSet<KeyIndex> = FxHashSet::default();
    for node in outline.nodes() {
        let (source, keys) = (outline.source(node), outline.slots(node));
        // A candidate is in no file, and is given the lines of the node that chooses it.
        let chooser =
            outline.parent(node).map(|parent| outline.source(parent)).filter(|it| it.choosing_key().is_some());
        let own = by_node
            .get(&(outline.file(node), Some(chooser.unwrap_or(source).id.clone())))
            .map_or(&[][..], Vec::as_slice);
        for line in own.iter().chain(&defaults) {
            let param = match &line.holder {
                Holder::Param { param, .. } => param,
                Holder::ParamDefault { node_type, param } if *node_type == source.type_name => {
                    if source.param(param).is_some() {
                        continue;
                    }
                    param
                }
                _ => continue,
            };
            for key in keys_holding(outline, node, line) {
                table.stored.push((key, place(line, keys)));
                given.extend((param == "keys").then_some(key));
            }
            table.written.insert((node, param.clone(), line.pointer.clone()), place(line, keys));
        }
    }
    for (index, key) in (0..).map(KeyIndex).zip(outline.keys()) {
        let embedding = &outline.embeddings[key.embedding as usize];
        let is_its_default = |line: &&SourceLine| matches!(&line.holder, Holder::KeyDefault(name) if *name == key.name);
        let lines = by_node.get(&(&*embedding.file, None)).filter(|_| !given.contains(&index)).into_iter().flatten();
        table.stored.extend(lines.filter(is_its_default).map(|line| (index, place(line, &embedding.slots))));
    }
    let written: FxHashSet<KeyIndex> = outline.nodes().flat_map(|node| outline.keys_written(node)).collect();
    table.only_given = &given - &written;
    table
}

/// The keys that a built-in stores one of its lines in.
fn keys_holding(outline: &Outline, node: NodeIndex, line: &SourceLine) -> Vec<KeyIndex> {
    let output = |param: &str| outline.key_seen_by(node, named_key(outline.source(node).param(param)?)?);
    match outline.built_in(node) {
        Some(BuiltIn::Set) => output("key").into_iter().collect(),
        Some(BuiltIn::ForEach) => output("item").into_iter().collect(),
        Some(BuiltIn::EmbeddedTree) if outline.source(node).choosing_key().is_none() => {
            let name = line.pointer.split('/').nth(1).unwrap_or_default();
            outline.children(node).filter_map(|root| outline.key_seen_by(root, name)).collect()
        }
        _ => Vec::new(),
    }
}
