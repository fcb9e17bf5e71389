//! The list of panels that can be brought forward.

use serde::{Deserialize, Serialize};

/// Where a panel shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dock {
    /// As a tab at the left.
    Left,
    /// As a tab at the bottom.
    Bottom,
    /// In a place of its own, which `ui::window` gives it.
    Fixed,
}

macro_rules! panes {
    ($($name:ident($dock:ident, $title:literal, $key:expr),)*) => {
        /// Users' settings store these names.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub enum Pane {
            $($name,)*
        }

        impl Pane {
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            pub fn dock(self) -> Dock {
                match self {
                    $(Self::$name => Dock::$dock,)*
                }
            }

            pub fn title(self) -> &'static str {
                match self {
                    $(Self::$name => $title,)*
                }
            }

            /// The key that shows it when pressed with Ctrl.
            pub fn key(self) -> Option<&'static str> {
                match self {
                    $(Self::$name => $key,)*
                }
            }
        }
    };
}

// In the order of the tabs.
panes! {
    Outline(Left, "Outline", Some("1")),
    Files(Left, "Files", Some("2")),
    Uses(Left, "Uses", None),
    Palette(Fixed, "Palette", None),
    Properties(Fixed, "Properties", Some("3")),
    Timeline(Bottom, "Timeline", Some("4")),
    Blackboard(Bottom, "Blackboard", Some("5")),
    Problems(Bottom, "Problems", Some("6")),
    Log(Bottom, "Log", Some("7")),
    Report(Bottom, "Report", None),
    Scenarios(Bottom, "Scenarios", Some("8")),
    Audit(Bottom, "Node types", Some("9")),
    Lines(Bottom, "Lines", Some("I")),
    Vocabulary(Bottom, "Vocabulary", None),
}
