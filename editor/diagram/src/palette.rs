//! The picture's colours in the dark and the light theme, and each kind of node's icon.

use treewright_model::{BranchColor, BuiltIn, Color, Kind, Name, NodeType};

/// What a colour is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ink {
    Text,
    Weak,
    Dialogue,
    Comment,
    Composite,
    Decorator,
    Condition,
    Embedded,
    Error,
}

#[derive(Clone, Debug)]
pub struct Palette {
    pub canvas: Color,
    pub card: Color,
    pub border: Color,
    pub wire: Color,
    pub text: Color,
    pub weak: Color,
    pub dialogue: Color,
    pub comment: Color,
    pub composite: Color,
    pub decorator: Color,
    pub condition: Color,
    pub embedded: Color,
    pub error: Color,
    /// In the order of [`BranchColor::ALL`].
    branches: [u32; 8],
}

const fn rgb(hex: u32) -> Color {
    Color((hex << 8 | 0xff).to_be_bytes())
}

impl Palette {
    pub const DARK: Self = Self {
        canvas: rgb(0x16181d),
        card: rgb(0x2a2e37),
        border: rgb(0x363b47),
        wire: rgb(0x525a6b),
        text: rgb(0xdfe3ea),
        weak: rgb(0x9aa3b3),
        dialogue: rgb(0xb5cfc0),
        comment: rgb(0xe6d08c),
        composite: rgb(0x7aa7ff),
        decorator: rgb(0xc496f5),
        condition: rgb(0x5ad1d1),
        embedded: rgb(0xf598c6),
        error: rgb(0xff7373),
        branches: [0xf26d6d, 0xf2994a, 0xe3c84b, 0x5fc77e, 0x45c4c0, 0x5c9dff, 0xab84f5, 0xee7fbd],
    };

    pub const LIGHT: Self = Self {
        canvas: rgb(0xf1f3f6),
        card: rgb(0xffffff),
        border: rgb(0xd3d8e0),
        wire: rgb(0xa3abba),
        text: rgb(0x1e232c),
        weak: rgb(0x5d6675),
        dialogue: rgb(0x36654d),
        comment: rgb(0x755a00),
        composite: rgb(0x2f66d0),
        decorator: rgb(0x8546cc),
        condition: rgb(0x087a80),
        embedded: rgb(0xbd3580),
        error: rgb(0xcc3030),
        branches: [0xe04545, 0xe87a17, 0xd1a800, 0x27a050, 0x0f9fa0, 0x2f7bf0, 0x8b55e0, 0xdb4a9c],
    };

    pub fn ink(&self, ink: Ink) -> Color {
        match ink {
            Ink::Text => self.text,
            Ink::Weak => self.weak,
            Ink::Dialogue => self.dialogue,
            Ink::Comment => self.comment,
            Ink::Composite => self.composite,
            Ink::Decorator => self.decorator,
            Ink::Condition => self.condition,
            Ink::Embedded => self.embedded,
            Ink::Error => self.error,
        }
    }

    pub fn branch(&self, color: BranchColor) -> Color {
        rgb(self.branches[color as usize])
    }
}

/// `base` with a `share` of `other`, from 0 to 1.
pub fn mix(base: Color, other: Color, share: f32) -> Color {
    let channel = |at: usize| (f32::from(base.0[at]) * (1.0 - share) + f32::from(other.0[at]) * share).round() as u8;
    Color(std::array::from_fn(channel))
}

/// A node type's icon and colour. Icons have Phosphor's names, such as `video-camera`.
#[derive(Clone, Debug, PartialEq)]
pub struct Look {
    /// The catalog's, which may be empty or unknown.
    pub icon: Name,
    /// That of the type's kind.
    pub fallback: &'static str,
    pub ink: Ink,
}

impl Look {
    /// `None` is a type that the catalog lacks.
    pub fn of(node_type: Option<&NodeType>) -> Self {
        let Some(node_type) = node_type else {
            return Self { icon: Name::default(), fallback: "seal-question", ink: Ink::Error };
        };
        let (fallback, ink) = match node_type.kind {
            _ if node_type.built_in == Some(BuiltIn::EmbeddedTree) => ("tree-structure", Ink::Embedded),
            Kind::Composite => ("arrow-right", Ink::Composite),
            Kind::Decorator => ("diamond", Ink::Decorator),
            Kind::Condition => ("question", Ink::Condition),
            Kind::Command => ("lightning", Ink::Text),
            Kind::Action => ("play", Ink::Text),
        };
        Self { icon: node_type.icon.as_str().into(), fallback, ink }
    }
}
