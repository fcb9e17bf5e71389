//! Decides which tree each call means, when several files define trees of one id.
//!
//! Definitions that say the same, and whose calls lead to the same, become one tree. Different ones are all kept.

use std::collections::{BTreeMap, BTreeSet};

use super::input::Input;
use super::ir::ImportedProject;

/// A tree as one file defines it.
pub struct Definition<'a> {
    pub id: &'a str,
    pub title: String,
    pub input: &'a Input,
    /// The index of that file.
    pub file: usize,
    /// It is what its file is for, so it is kept even if another says the same.
    pub is_entry: bool,
    pub calls: BTreeSet<&'a str>,
}

/// How one file stands to another, nearest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relation {
    Same,
    Includes,
    /// Some file includes both, or the other includes this one.
    LoadedTogether,
    None,
}

pub struct Call {
    /// The index of the definition, and its unique id.
    pub target: usize,
    pub id: String,
    pub remark: Option<String>,
}

pub struct Linked<'a> {
    /// Unique in the import.
    pub id: String,
    pub title: String,
    /// It says the same as another, which stands for both.
    pub is_copy: bool,
    /// By the id as it is written. A tree that is not supplied has no entry.
    pub calls: BTreeMap<&'a str, Call>,
}

/// `content` gives a text that two definitions share if they say the same.
pub fn link<'a>(
    definitions: &[Definition<'a>],
    content: impl Fn(usize) -> String,
    relation: impl Fn(usize, usize) -> Relation,
    imported: &mut ImportedProject,
) -> Vec<Linked<'a>> {
    let mut by_id: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (number, definition) in definitions.iter().enumerate() {
        by_id.entry(definition.id).or_default().push(number);
    }
    let choices = |from: &Definition<'a>| {
        let supplied = from.calls.iter().filter_map(|id| Some((*id, by_id.get(id)?)));
        supplied.map(|(id, all)| (id, candidates(from, all, definitions, &relation))).collect()
    };
    let choices: Vec<BTreeMap<&str, Vec<usize>>> = definitions.iter().map(choices).collect();
    let has_namesake = |number: usize| by_id[definitions[number].id].len() > 1;
    let contents = (0..definitions.len()).map(|at| (definitions[at].id, has_namesake(at).then(|| content(at))));
    let classes: Vec<usize> = refined(numbered(contents), &choices);

    let mut first_of_class: BTreeMap<usize, usize> = BTreeMap::new();
    let kept = |(at, definition): (usize, &Definition)| match definition.is_entry {
        true => at,
        false => *first_of_class.entry(classes[at]).or_insert(at),
    };
    let kept: Vec<usize> = definitions.iter().enumerate().map(kept).collect();
    let mut linked: Vec<Linked> = named(definitions, &kept, imported);
    for (number, choices) in choices.into_iter().enumerate() {
        for (written, candidates) in choices {
            let (nearest, target): (&Definition, usize) = (&definitions[candidates[0]], kept[candidates[0]]);
            let is_doubtful = candidates.iter().any(|other| classes[*other] != classes[target]);
            let remark = is_doubtful.then(|| {
                format!("Several different trees are called '{written}'. This runs the one in {}.", nearest.input.name)
            });
            let (id, title) = (linked[target].id.clone(), &linked[target].title);
            if nearest.file == definitions[number].file && !nearest.is_entry && *title == nearest.title {
                imported.other_titles.entry(id.clone()).or_insert_with(|| title_with_file(&definitions[target]));
            }
            linked[number].calls.insert(written, Call { target, id, remark });
        }
    }
    linked
}

/// The definitions that a call could well mean, the likeliest first. Of two in one file, the later one counts.
fn candidates(
    from: &Definition,
    all: &[usize],
    definitions: &[Definition],
    relation: &impl Fn(usize, usize) -> Relation,
) -> Vec<usize> {
    if all.len() == 1 {
        return all.to_vec();
    }
    let related = all.iter().map(|number| (relation(from.file, definitions[*number].file), *number));
    let mut related: Vec<(Relation, usize)> = related.collect();
    let nearest: Relation = related.iter().map(|(relation, _)| *relation).min().unwrap_or(Relation::None);
    related.retain(|(relation, _)| *relation <= nearest.max(Relation::LoadedTogether));
    related.sort_by_cached_key(|(relation, number)| {
        let other: &Definition = &definitions[*number];
        let shared_folders =
            from.input.path.iter().zip(&other.input.path).take_while(|(own, other)| own == other).count();
        (*relation, usize::MAX - shared_folders, other.file, usize::MAX - number)
    });
    related.into_iter().map(|(_, number)| number).collect()
}

/// Equal items get equal numbers, counted in order of first appearance.
fn numbered<T: Ord>(items: impl Iterator<Item = T>) -> Vec<usize> {
    let mut numbers: BTreeMap<T, usize> = BTreeMap::new();
    let number = |item: T| {
        let next: usize = numbers.len();
        *numbers.entry(item).or_insert(next)
    };
    items.map(number).collect()
}

/// Splits the classes until the members of each also call members of the same classes.
fn refined(mut classes: Vec<usize>, choices: &[BTreeMap<&str, Vec<usize>>]) -> Vec<usize> {
    loop {
        let callees = |at: usize| choices[at].values().map(|candidates| classes[candidates[0]]).collect::<Vec<usize>>();
        let next: Vec<usize> = numbered((0..classes.len()).map(|at| (classes[at], callees(at))));
        if next == classes {
            return classes;
        }
        classes = next;
    }
}

fn title_with_file(definition: &Definition) -> String {
    format!("{}_{}", definition.title, definition.input.stem())
}

/// Gives each definition its id and title, and says what became of those with namesakes.
fn named<'a>(definitions: &[Definition], kept: &[usize], imported: &mut ImportedProject) -> Vec<Linked<'a>> {
    let mut ids: BTreeSet<String> = imported.trees.iter().map(|tree| tree.id.clone()).collect();
    let mut first_helpers: BTreeMap<&str, &str> = BTreeMap::new();
    let mut linked = Vec::new();
    for (number, definition) in definitions.iter().enumerate() {
        let (file, mut title, mut id) = (&definition.input.name, definition.title.clone(), definition.id.to_owned());
        let is_copy = kept[number] != number;
        if is_copy {
            let other: &str = &definitions[kept[number]].input.name;
            imported.remark(file, format!("The tree '{title}' is the same as in {other}, so they share it."));
        } else if let Some(other) = first_helpers.get(definition.id).filter(|_| !definition.is_entry) {
            title = title_with_file(definition);
            let text =
                format!("The tree '{}' differs from the one in {other}, so it is kept as '{title}'.", definition.title);
            imported.remark(file, text);
        } else if !definition.is_entry {
            first_helpers.insert(definition.id, file);
        }
        while !is_copy && !ids.insert(id.clone()) {
            id += &format!(" #{number}");
        }
        linked.push(Linked { id, title, is_copy, calls: BTreeMap::new() });
    }
    linked
}
