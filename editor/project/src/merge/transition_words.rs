//! Says how two lists of transitions differ.

use rustc_hash::FxHashSet;
use treewright_model::{Catalog, Json, Transition, bound_key, formula_text};

use super::difference::excerpts;
use super::indexed::IndexedTree;
use super::lists::hunks;

/// Two values of the parameter or setting `name`, if they are sound lists of transitions. A missing one is empty.
pub fn transition_lists<'a>(name: &str, values: [Option<&'a Json>; 2]) -> Option<[&'a [Json]; 2]> {
    let list = |value: Option<&'a Json>| match value {
        None | Some(Json::Null) => Some(&[][..]),
        Some(Json::Array(items)) if items.iter().all(|item| Transition::read(item).is_ok()) => Some(&items[..]),
        Some(_) => None,
    };
    (name == Transition::LIST).then(|| Some([list(values[0])?, list(values[1])?]))?.filter(|[old, new]| old != new)
}

/// "to 'Flee' on failure if hp < 20"
fn in_words(written: &Json, tree: &IndexedTree, catalog: &Catalog) -> String {
    let Transition { to, condition, on, event } = Transition::read(written).unwrap_or_default();
    let mut words = format!("to {}", tree.quoted(&to, catalog));
    words.extend(on.map(|succeeded| if succeeded { " on success" } else { " on failure" }));
    words.extend(event.map(|event| format!(" on the event {event}")));
    if let Some(condition) = &condition {
        let text = condition.as_str().or(bound_key(condition)).or(formula_text(condition));
        words += &format!(" if {}", text.map_or_else(|| condition.to_string(), str::to_owned));
    }
    words
}

/// A sentence for each transition that changed. They lead from `source`, which is in words.
pub fn transition_changes(
    source: &str,
    [old, new]: [&[Json]; 2],
    [before, after]: [&IndexedTree; 2],
    catalog: &Catalog,
) -> Vec<String> {
    let [in_old, in_new] = [old, new].map(|list| list.iter().collect::<FxHashSet<&Json>>());
    let mut sentences = Vec::new();
    let changes = hunks(old, new);
    let mut moved: FxHashSet<&Json> = changes.iter().flat_map(|hunk| &old[hunk.old.clone()]).collect();
    let arrived: FxHashSet<&Json> = changes.iter().flat_map(|hunk| &new[hunk.new.clone()]).collect();
    moved.retain(|written| arrived.contains(written));
    for hunk in changes {
        if let ([was], [is]) = (&old[hunk.old.clone()], &new[hunk.new.clone()])
            && !in_new.contains(was)
            && !in_old.contains(is)
        {
            let [was, is] = excerpts([in_words(was, before, catalog), in_words(is, after, catalog)]);
            sentences.push(format!("changed the transition from {source} {was}, so that it leads {is}"));
            continue;
        }
        for was in old[hunk.old].iter().filter(|was| !moved.contains(was)) {
            sentences.push(format!("removed the transition from {source} {}", in_words(was, before, catalog)));
        }
        for (is, place) in new[hunk.new.clone()].iter().zip(hunk.new.start + 1..) {
            let words = in_words(is, after, catalog);
            sentences.push(if moved.contains(is) {
                format!("moved the transition from {source} {words} to place {place} in its list")
            } else {
                format!("added a transition from {source} {words}")
            });
        }
    }
    sentences
}

/// What each side of a conflict has where the lists differ.
pub fn transition_choices(lists: [&[Json]; 2], tree: &IndexedTree, catalog: &Catalog) -> [String; 2] {
    let changes = hunks(lists[0], lists[1]);
    excerpts([0, 1].map(|side| {
        let differing = changes.iter().flat_map(|hunk| &lists[side][[&hunk.old, &hunk.new][side].clone()]);
        let words: Vec<String> = differing.map(|written| in_words(written, tree, catalog)).collect();
        if words.is_empty() { "no such transition".to_owned() } else { words.join("; ") }
    }))
}
