//! What is written on one card, wrapped to its width. The text decides the card's height.

use treewright_model::format::{caption_within, type_title};
use treewright_model::{BuiltIn, Catalog, Json, Kind, Node, NodeType, shortened};

use crate::fonts::{Font, Measure};
use crate::palette::{Ink, Look};
use crate::text_flow::{LINE_HEIGHT, MAX_TEXT_CHARS, Text, TextFlow};
use crate::words::{same_letters, spoken, value_text};

/// The side of an icon or a button on a card.
pub const BADGE: f32 = 18.0;
/// Inside a tag's pill, at each end.
pub const TAG_PADDING: f32 = 4.0;
const PADDING: f32 = 6.0;
const DIGIT_WIDTH: f32 = 7.0;
/// The most lines of dialogue, or values of an embedding, that one card shows.
const MAX_DETAILS: usize = 30;
const MAX_SPEAKER_CHARS: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// A leaf of the compact layout.
    Line,
    /// A node with children, or a state, in the compact layout.
    Header,
    /// A decorator, on top of its child's card.
    Strip,
    /// Any node of the other layouts.
    Box,
}

/// All that a face depends on besides its node and the catalog.
#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    pub form: Form,
    pub width: f32,
    /// Of the highest number among the node and its siblings.
    pub digits: u8,
    pub role: Option<String>,
    pub exits: Option<String>,
    /// It gives a state its name.
    pub names_state: bool,
}

/// Positions are from the card's top left corner.
#[derive(Clone, Debug)]
pub struct Face {
    pub height: f32,
    pub texts: Vec<Text>,
    pub look: Look,
    /// The centre of the icon. The number and the badges are at the same height.
    pub icon: [f32; 2],
    /// Whether the first text is a role in a pill.
    pub has_tag: bool,
    /// Where the comment begins. It fills the rest of the card.
    pub comment_top: Option<f32>,
    pub(crate) setting: Setting,
}

impl Face {
    pub(crate) fn new(node: &Node, catalog: &Catalog, setting: Setting, measure: Measure) -> Self {
        let node_type = catalog.nodes.get(&node.type_name).map(AsRef::as_ref);
        let (form, look) = (setting.form, Look::of(node_type));
        let margin = match form {
            Form::Strip => 2.0,
            Form::Line => 4.0,
            Form::Header => 5.0,
            Form::Box => 9.0,
        };
        let gutter = if setting.digits > 0 { f32::from(setting.digits) * DIGIT_WIDTH + 5.0 } else { 0.0 };
        let icon = [PADDING + gutter + 7.0, margin + LINE_HEIGHT / 2.0];
        let mut flow = TextFlow::new(measure, icon[0] + 12.0, setting.width - PADDING, margin);
        flow.reserve(badge_room(node, node_type, form));

        let has_tag = setting.role.as_deref().is_some_and(|role| add_role(&mut flow, role, setting.width, measure));
        let caption = caption_within(node, catalog, MAX_TEXT_CHARS);
        let (font, ink) = match form {
            _ if setting.names_state => (Font::TITLE, Ink::Text),
            Form::Strip => (Font::DETAIL, Ink::Decorator),
            Form::Line => (Font::BODY, Ink::Text),
            Form::Header | Form::Box => (Font::TITLE, Ink::Text),
        };
        flow.add(if node.name.is_empty() { &caption } else { &node.name }, font, ink);
        if form == Form::Box {
            flow.end_line();
        }
        let subtitle = setting.exits.clone().or_else(|| subtitle(node, node_type, &caption, form));
        if let Some(subtitle) = &subtitle {
            flow.add_unsplit(subtitle, Font::DETAIL, Ink::Weak);
        }
        let said = if node.name.is_empty() { Some(&caption) } else { subtitle.as_ref() };
        let lines = spoken(node, catalog).into_iter().enumerate();
        // A caption holds at most the first line.
        let lines = lines.filter_map(|(at, (speaker, line))| dialogue_detail(said.filter(|_| at == 0), speaker, line));
        add_details(&mut flow, lines, Ink::Dialogue);
        add_details(&mut flow, given_values(node, node_type), Ink::Weak);

        let mut height = flow.gap(margin).max(LINE_HEIGHT + 2.0 * margin);
        let comment_top = (node.show_note && !node.note.trim().is_empty()).then_some(height);
        if comment_top.is_some() {
            flow.gap(4.0);
            flow.set_left(PADDING + 2.0);
            flow.add(&node.note, Font::DETAIL, Ink::Comment);
            height = flow.gap(4.0);
        }
        Self { height, texts: flow.texts, look, icon, has_tag, comment_top, setting }
    }

    pub fn form(&self) -> Form {
        self.setting.form
    }
}

/// What is left to show of a line and its speaker, once the card has `said` its caption.
fn dialogue_detail(said: Option<&String>, speaker: Option<&str>, line: &str) -> Option<String> {
    let flattened = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let is_said = |text: &str| said.is_some_and(|said| flattened(said).contains(&flattened(text)));
    let speaker = speaker.filter(|speaker| !speaker.is_empty());
    match speaker.map(|speaker| (shortened(speaker, MAX_SPEAKER_CHARS), is_said(speaker))) {
        Some((speaker, false)) if is_said(line) => Some(format!("— {speaker}")),
        _ if is_said(line) => None,
        Some((speaker, _)) => Some(format!("{speaker}: “{line}”")),
        None => Some(format!("“{line}”")),
    }
}

/// The room at the end of the first line for the fold button, the mark of a note, and a running action's buttons.
fn badge_room(node: &Node, node_type: Option<&NodeType>, form: Form) -> f32 {
    let embeds = node_type.is_some_and(|known| known.built_in == Some(BuiltIn::EmbeddedTree));
    let folds = form != Form::Strip && (embeds || !node.children.is_empty());
    let action = node_type.filter(|known| known.kind == Kind::Action && !known.is_built_in());
    // Finish, fail, and choose the outputs.
    let buttons = action.map_or(0, |action| 2 + u8::from(action.params.values().any(|param| param.output)));
    let has_mark = !node.note.is_empty() && !node.show_note;
    BADGE * f32::from(u8::from(folds) + u8::from(has_mark) + buttons)
}

/// A short role goes in a pill before the title, and a long one on lines of its own. Returns whether it is in a pill.
fn add_role(flow: &mut TextFlow, role: &str, card_width: f32, measure: Measure) -> bool {
    let is_short = measure(role, Font::TAG) <= 0.35 * card_width && !role.contains(char::is_control);
    if is_short {
        flow.skip(TAG_PADDING);
        flow.add(role, Font::TAG, Ink::Composite);
        flow.skip(TAG_PADDING - 2.0);
    } else {
        flow.add(role, Font::DETAIL, Ink::Composite);
        flow.end_line();
    }
    is_short
}

/// What the node does, where its title does not say so.
fn subtitle(node: &Node, node_type: Option<&NodeType>, caption: &str, form: Form) -> Option<String> {
    let Some(node_type) = node_type else { return Some("Unknown type".to_owned()) };
    let title = if node.name.is_empty() { caption } else { &node.name };
    if form == Form::Box {
        let choices = [caption.to_owned(), type_title(&node.type_name), type_title(node_type.kind.word())];
        return choices.into_iter().find(|words| words != title);
    }
    // The children's numbers or roles explain these two. A leaf's caption adds to its name only if it has values in it.
    let adds = match node_type.built_in {
        Some(BuiltIn::Sequence | BuiltIn::IfThenElse) => false,
        _ => !node_type.kind.is_leaf() || node_type.caption.contains('{'),
    };
    (adds && !same_letters(title, caption)).then(|| caption.to_owned())
}

/// The values that an embedding gives its tree.
fn given_values(node: &Node, node_type: Option<&NodeType>) -> impl Iterator<Item = String> {
    let embeds = node_type.is_some_and(|known| known.built_in == Some(BuiltIn::EmbeddedTree));
    let keys = node.param("keys").filter(|_| embeds).and_then(Json::as_object);
    keys.into_iter().flatten().map(|(key, value)| format!("{key}: {}", value_text(value)))
}

fn add_details(flow: &mut TextFlow, mut details: impl Iterator<Item = String>, ink: Ink) {
    for detail in details.by_ref().take(MAX_DETAILS) {
        flow.end_line();
        flow.add(&detail, Font::DETAIL, ink);
    }
    if let more @ 1.. = details.count() {
        flow.end_line();
        flow.add(&format!("and {more} more"), Font::DETAIL, Ink::Weak);
    }
}
