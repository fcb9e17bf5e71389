//! What saves call a program's nodes and keys, worked out once.

use treewright_model::Name;

use super::wire::{MapKey, Wire};
use crate::outline::Outline;
use crate::trace::KeyIndex;

pub(crate) struct Labels {
    pub nodes: Vec<Label>,
    pub keys: Vec<Label>,
}

/// An address, and its binary form.
pub(crate) struct Label {
    pub name: Name,
    binary: Vec<u8>,
}

impl Labels {
    pub fn of(outline: &Outline) -> Self {
        let label = |address: String| {
            let mut label = Label { name: address.into(), binary: Vec::new() };
            label.name.put(&mut label.binary);
            label
        };
        Self {
            nodes: outline.nodes().map(|node| label(outline.address(node))).collect(),
            keys: (0..outline.keys().len() as u32).map(|key| label(outline.key_address(KeyIndex(key)))).collect(),
        }
    }
}

impl MapKey for &Label {
    fn put_key(self, out: &mut Vec<u8>) {
        out.extend(&self.binary);
    }
}
