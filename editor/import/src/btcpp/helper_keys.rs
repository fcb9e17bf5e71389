//! The keys that an import adds to a tree, for what the library keeps inside its nodes.

use std::collections::{BTreeMap, BTreeSet};

use treewright_model::Name;

use crate::ir::{AddedKey, KeyRole, ParamValue};

pub struct HelperKeys<'a> {
    /// The words in the files that could clash with a new name.
    taken: &'a BTreeSet<&'a str>,
    counts: BTreeMap<&'static str, usize>,
    pub added: BTreeMap<Name, AddedKey>,
}

impl<'a> HelperKeys<'a> {
    pub fn new(taken: &'a BTreeSet<&'a str>) -> Self {
        Self { taken, counts: BTreeMap::new(), added: BTreeMap::new() }
    }

    /// A key that is always set before it is read.
    pub fn scratch(&mut self, word: &'static str, help: &str) -> Name {
        self.add(word, AddedKey { role: KeyRole::Scratch, default: None, help: help.to_owned() })
    }

    pub fn tally(&mut self) -> Name {
        self.scratch("skips", "Counts the nodes that the original would skip.")
    }

    /// A key that keeps its value from one run of its node to the next.
    pub fn memory(&mut self, word: &'static str, default: ParamValue, help: &str) -> Name {
        self.add(word, AddedKey { role: KeyRole::Memory, default: Some(default), help: help.to_owned() })
    }

    /// The parameter through which a tree tells its caller that it was skipped. Every tree has the same name for it.
    pub fn report_name(&self) -> Name {
        (1..).map(|number| name("skipped", number)).find(|name| !self.taken.contains(name.as_str())).unwrap_or_default()
    }

    pub fn report(&mut self) -> Name {
        let help = "Goes up by one when the original tree would be skipped as a whole.".to_owned();
        let default = Some(ParamValue::Literal(0.into()));
        self.added.insert(self.report_name(), AddedKey { role: KeyRole::Report, default, help });
        self.report_name()
    }

    fn add(&mut self, word: &'static str, key: AddedKey) -> Name {
        let count: &mut usize = self.counts.entry(word).or_default();
        *count += 1;
        while self.taken.contains(name(word, *count).as_str()) {
            *count += 1;
        }
        self.added.insert(name(word, *count), key);
        name(word, *count)
    }
}

fn name(word: &str, number: usize) -> Name {
    if number == 1 { format!("_{word}") } else { format!("_{word}_{number}") }.into()
}
