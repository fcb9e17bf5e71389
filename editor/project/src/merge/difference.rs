//! Quotes two versions of a value so that their difference shows, however long they are.

use indexmap::{IndexMap, IndexSet};
use treewright_model::{Json, Name, bound_key, formula_text, shortened, template_id, template_text};

use super::element::{Element, Shape};
use super::lists::hunks;

/// The most characters of a value that are quoted.
const MAX_QUOTED: usize = 200;
/// Values up to this length are quoted whole, not part by part.
const MAX_WHOLE: usize = 60;

fn in_words(value: &Json) -> String {
    if value.is_null() { "nothing".to_owned() } else { part_in_words(value) }
}

/// JSON, but with the format's own forms in words.
fn part_in_words(value: &Json) -> String {
    match value {
        _ if let Some(key) = bound_key(value) => format!("the key {key}"),
        _ if let Some(formula) = formula_text(value) => format!("the formula {formula}"),
        _ if let Some(text) = template_text(value) => match template_id(value) {
            Some(id) => format!("the filled-in text {text:?} (line {id})"),
            None => format!("the filled-in text {text:?}"),
        },
        Json::Array(items) => format!("[{}]", items.iter().map(part_in_words).collect::<Vec<_>>().join(",")),
        Json::Object(fields) => {
            let field = |(name, field): (&String, &Json)| format!("{}:{}", Json::from(&**name), part_in_words(field));
            format!("{{{}}}", fields.iter().map(field).collect::<Vec<_>>().join(","))
        }
        _ => value.to_string(),
    }
}

/// A value as a sentence shows it.
pub fn shown(value: &Json) -> String {
    shortened(&in_words(value), MAX_QUOTED).into_owned()
}

/// The fields of an object, after `lead` if there are any.
pub fn listed(lead: &str, object: &Json) -> String {
    let fields = object.as_object().into_iter().flatten().map(|(name, value)| format!("{name} {}", shown(value)));
    let list = fields.collect::<Vec<_>>().join(", ");
    if list.is_empty() { list } else { format!("{lead}{list}") }
}

/// Two texts, each shortened to a part that includes their first difference.
pub fn excerpts(texts: [String; 2]) -> [String; 2] {
    const CONTEXT: usize = 30;
    let common = texts[0].chars().zip(texts[1].chars()).take_while(|(left, right)| left == right).count();
    let skipped = if common + CONTEXT > MAX_QUOTED { common - CONTEXT } else { 0 };
    texts.map(|text| {
        let rest: String = text.chars().skip(skipped).collect();
        format!("{}{}", if skipped > 0 { "…" } else { "" }, shortened(&rest, MAX_QUOTED))
    })
}

/// A part in which two values differ.
pub struct Difference {
    /// The way to it, such as `route`, `item 3`, `x`. Empty for the whole value.
    pub path: Vec<String>,
    /// What each value has there, in words.
    pub values: [String; 2],
}

/// The smallest parts in which two elements differ.
pub fn differences(left: &Element, right: &Element) -> Vec<Difference> {
    let mut finder = Finder::default();
    finder.compare(left, right);
    finder.found
}

/// Like [`differences`], but short values are one part.
pub fn value_differences(left: &Json, right: &Json) -> Vec<Difference> {
    let values = [left, right].map(in_words);
    if values.iter().all(|text| text.chars().count() <= MAX_WHOLE) {
        return vec![Difference { path: Vec::new(), values }];
    }
    differences(&left.into(), &right.into())
}

/// What each side has in the first few differences, as one line.
pub fn summaries(differences: &[Difference]) -> [String; 2] {
    const MAX_LISTED: usize = 4;
    [0, 1].map(|side| {
        let describe = |Difference { path, values }: &Difference| {
            if path.is_empty() { values[side].clone() } else { format!("{}: {}", path.join(" › "), values[side]) }
        };
        let mut parts: Vec<String> = differences.iter().take(MAX_LISTED).map(describe).collect();
        if differences.len() > MAX_LISTED {
            parts.push(format!("and {} more", differences.len() - MAX_LISTED));
        }
        parts.join("; ")
    })
}

#[derive(Default)]
struct Finder {
    path: Vec<String>,
    found: Vec<Difference>,
}

impl Finder {
    fn report(&mut self, step: Option<&str>, values: [String; 2]) {
        let path = self.path.iter().cloned().chain(step.map(str::to_owned)).collect();
        self.found.push(Difference { path, values: excerpts(values) });
    }

    /// Compares two runs of items, or two fields of which one may be missing.
    fn compare_runs(&mut self, step: String, runs: [&[Element]; 2]) {
        if let [[left], [right]] = runs {
            self.path.push(step);
            self.compare(left, right);
            self.path.pop();
            return;
        }
        let describe = |run: &[Element]| match run {
            [] => in_words(&Json::Null),
            _ => run.iter().map(|item| in_words(&item.to_json())).collect::<Vec<_>>().join(", "),
        };
        self.report(Some(&step), runs.map(describe));
    }

    fn compare(&mut self, left: &Element, right: &Element) {
        if left.comments != right.comments {
            self.report(Some("comments"), [left, right].map(|each| format!("{:?}", each.comments.join(" "))));
        }
        let is_vector = left.is_like_vector() && right.is_like_vector();
        match (&left.shape, &right.shape) {
            (left, right) if left == right => {}
            (Shape::Record(left), Shape::Record(right)) => self.compare_records([left, right]),
            (Shape::List(left), Shape::List(right)) if !is_vector => {
                for hunk in hunks(left, right) {
                    self.compare_runs(format!("item {}", hunk.old.start + 1), [&left[hunk.old], &right[hunk.new]]);
                }
            }
            _ => self.report(None, [left, right].map(|each| in_words(&each.to_json()))),
        }
    }

    fn compare_records(&mut self, records: [&[(Name, Element)]; 2]) {
        let records: [IndexMap<&str, &Element>; 2] =
            records.map(|fields| fields.iter().map(|(name, field)| (name.as_str(), field)).collect());
        let names: IndexSet<&str> = records.iter().flat_map(IndexMap::keys).copied().collect();
        for name in names {
            let runs =
                records.each_ref().map(|fields| fields.get(name).map_or(&[][..], |field| std::slice::from_ref(*field)));
            self.compare_runs(name.to_owned(), runs);
        }
        let is_shared = |name: &&str| records.iter().all(|fields| fields.contains_key(name));
        let orders = records.each_ref().map(|fields| fields.keys().copied().filter(is_shared).collect::<Vec<_>>());
        if orders[0] != orders[1] {
            self.report(Some("order"), orders.map(|names| names.join(", ")));
        }
    }
}
