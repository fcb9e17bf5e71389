//! Icons with their colours: for kinds of node, for statuses and for problems.

use std::sync::LazyLock;

use egui::{Color32, RichText};
use rustc_hash::FxHashMap;
use treewright_diagram::Look;
use treewright_model::{NodeType, Severity};
use treewright_sim::NodeStatus;

use super::colors::{Colors, color32};
use super::icon;

/// An icon and its colour. Colour alone never carries a meaning.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ColoredIcon {
    pub icon: &'static str,
    pub color: Color32,
}

impl ColoredIcon {
    /// The icon as a label.
    pub fn text(self) -> RichText {
        RichText::new(self.icon).size(super::text::ICON).color(self.color)
    }
}

pub fn status_look(colors: &Colors, status: NodeStatus) -> ColoredIcon {
    match status {
        NodeStatus::Running => ColoredIcon { icon: icon::PLAY_CIRCLE, color: colors.running },
        NodeStatus::Succeeded => ColoredIcon { icon: icon::CHECK_CIRCLE, color: colors.success },
        NodeStatus::Failed => ColoredIcon { icon: icon::X_CIRCLE, color: colors.failure },
        NodeStatus::Halted => ColoredIcon { icon: icon::STOP_CIRCLE, color: colors.halted },
    }
}

/// Each Phosphor icon, with a name such as `video-camera`.
pub fn named_icons() -> impl Iterator<Item = (String, &'static str)> {
    icon::ICONS.iter().map(|(constant, glyph)| (constant.to_lowercase().replace('_', "-"), *glyph))
}

/// The Phosphor icon with a name such as `video-camera`.
fn icon_named(name: &str) -> Option<&'static str> {
    static BY_NAME: LazyLock<FxHashMap<String, &'static str>> = LazyLock::new(|| named_icons().collect());
    BY_NAME.get(name).copied()
}

/// The icon `name`, or else `fallback`.
pub fn icon_or(name: &str, fallback: &str) -> &'static str {
    icon_named(name).or_else(|| icon_named(fallback)).unwrap_or(icon::QUESTION)
}

/// The catalog's icon for a type, or else its kind's, in its kind's colour. `None` is a type that the catalog lacks.
pub fn node_look(colors: &Colors, node_type: Option<&NodeType>) -> ColoredIcon {
    let look = Look::of(node_type);
    ColoredIcon { icon: icon_or(&look.icon, look.fallback), color: color32(colors.diagram.ink(look.ink)) }
}

pub fn severity_look(colors: &Colors, severity: Severity) -> ColoredIcon {
    match severity {
        Severity::Error => ColoredIcon { icon: icon::WARNING_OCTAGON, color: colors.error },
        Severity::Warning => ColoredIcon { icon: icon::WARNING, color: colors.warning },
    }
}

#[cfg(test)]
mod tests {
    use treewright_model::Kind;

    use super::*;

    #[test]
    fn a_type_shows_its_own_icon_or_else_its_kinds() {
        let shown = |name: &str| {
            let node_type = NodeType { icon: name.into(), kind: Kind::Command, ..NodeType::default() };
            node_look(Colors::of(egui::Theme::Dark), Some(&node_type)).icon
        };
        assert_eq!(shown("video-camera"), icon::VIDEO_CAMERA);
        assert_eq!(shown("no-such-icon"), icon::LIGHTNING);
    }

    #[test]
    fn every_built_in_names_an_icon_that_exists() {
        for (name, node_type) in &treewright_model::built_ins().nodes {
            assert!(icon_named(&node_type.icon).is_some(), "{name}");
        }
    }
}
