//! Finding and replacing words in lines.

use std::ops::Range;

use treewright_model::expr::escaped_template;
use treewright_model::lines::slot_spans;

/// Words to look for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Search {
    pub words: String,
    pub matches_case: bool,
}

impl Search {
    /// Where the words stand in `text`. Matches do not overlap.
    pub fn find(&self, text: &str) -> Vec<Range<usize>> {
        let is_same = |left: char, right: char| {
            left == right || !self.matches_case && left.to_lowercase().eq(right.to_lowercase())
        };
        let mut found: Vec<Range<usize>> = Vec::new();
        for (start, _) in text.char_indices().filter(|_| !self.words.is_empty()) {
            let mut rest = text[start..].chars();
            if found.last().is_none_or(|last| last.end <= start)
                && self.words.chars().all(|wanted| rest.next().is_some_and(|letter| is_same(letter, wanted)))
            {
                found.push(start..text.len() - rest.as_str().len());
            }
        }
        found
    }

    /// The template with `new` in place of each match outside its slots, or `None` if that changes nothing.
    /// A search for a whole slot replaces that, and `new` is then a template too.
    pub fn replace(&self, template: &str, new: &str) -> Option<String> {
        let slots = slot_spans(template);
        let new = if self.words.contains('{') { new.to_owned() } else { escaped_template(new) };
        let cuts = |at: usize| slots.iter().any(|slot| slot.start < at && at < slot.end);
        let mut replaced = template.to_owned();
        for span in self.find(template).into_iter().rev().filter(|span| !cuts(span.start) && !cuts(span.end)) {
            replaced.replace_range(span, &new);
        }
        (replaced != template).then_some(replaced)
    }
}
