//! A key with its modifiers.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shortcut {
    /// As egui names it: `S`, `F5`, `Delete`, `ArrowUp`.
    pub key: &'static str,
    /// Cmd on macOS.
    pub ctrl: bool,
    pub shift: bool,
    pub alt: bool,
}

impl Shortcut {
    pub const fn plain(key: &'static str) -> Self {
        Self { key, ctrl: false, shift: false, alt: false }
    }

    pub const fn ctrl(key: &'static str) -> Self {
        Self { ctrl: true, ..Self::plain(key) }
    }

    pub const fn shift(self) -> Self {
        Self { shift: true, ..self }
    }

    pub const fn alt(self) -> Self {
        Self { alt: true, ..self }
    }
}

/// `Ctrl+Shift+Z`, or `Cmd+Shift+Z` on macOS.
impl fmt::Display for Shortcut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Control does what Cmd does, and is the only way with Tab, since macOS switches programs on Cmd+Tab.
        let ctrl = if cfg!(target_os = "macos") && self.key != "Tab" { "Cmd" } else { "Ctrl" };
        let alt = if cfg!(target_os = "macos") { "Option" } else { "Alt" };
        for (is_held, name) in [(self.ctrl, ctrl), (self.alt, alt), (self.shift, "Shift")] {
            if is_held {
                write!(f, "{name}+")?;
            }
        }
        f.write_str(match self.key {
            "Plus" => "+",
            "Minus" => "-",
            "Equals" => "=",
            name => name.trim_start_matches("Arrow"),
        })
    }
}
