//! A sentence in which nodes, keys and times are links.

use std::fmt;

use treewright_runtime::{KeyIndex, NodeIndex};

use crate::recording::Position;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Link {
    Node(NodeIndex),
    Key(KeyIndex),
    Time(Position),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sentence {
    pub parts: Vec<(String, Option<Link>)>,
}

impl Sentence {
    pub fn say(&mut self, words: &str) {
        match self.parts.last_mut() {
            Some((text, None)) => text.push_str(words),
            _ => self.parts.push((words.to_owned(), None)),
        }
    }

    pub fn link(&mut self, words: String, link: Link) {
        self.parts.push((words, Some(link)));
    }
}

impl fmt::Display for Sentence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.parts.iter().try_for_each(|(text, _)| f.write_str(text))
    }
}
