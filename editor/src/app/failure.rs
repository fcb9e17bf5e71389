//! Says why the window cannot open or has gone, to someone who may have no terminal.

use std::io::{self, IsTerminal};
use std::path::Path;

use rfd::{MessageDialog, MessageLevel};

const GRAPHICS_ADVICE: &str = if cfg!(windows) {
    "Install the driver for this computer's graphics card. In a virtual machine or over Remote Desktop, turn on 3D \
     acceleration, or put Mesa's software OpenGL (opengl32.dll and the files that come with it) beside treewright.exe."
} else {
    "Install the driver for this computer's graphics card, or Mesa, which can draw without one."
};

pub fn cannot_open(error: &eframe::Error) -> String {
    let text = error.to_string();
    // What comes before is the library's name and a place in its source.
    let cause = text.rsplit(": ").next().unwrap_or(&text).trim_end_matches(['.', ' ']);
    match error {
        eframe::Error::OpenGL(_) | eframe::Error::Glutin(_) | eframe::Error::NoGlutinConfigs(..) => format!(
            "The editor's window cannot open, because it needs OpenGL 2.0 or later ({cause}).\n\n{GRAPHICS_ADVICE}"
        ),
        _ => format!("The editor's window cannot open: {cause}."),
    }
}

pub const PANICKED: &str =
    "The editor stopped with an internal error. If you had unsaved changes, it offers them when you start it again.";

/// Prints the message, and unless that reached a terminal, shows it in a box until that is closed.
pub fn report(message: &str, log_file: &Path) {
    let message = format!("{message}\n\nThe details are in {}", log_file.display());
    eprintln!("{message}");
    if !io::stderr().is_terminal() {
        MessageDialog::new().set_level(MessageLevel::Error).set_title("Treewright").set_description(message).show();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_graphics_error_blames_the_driver() {
        let old = cannot_open(&eframe::Error::OpenGL("egui_glow requires opengl 2.0+. ".to_owned().into()));
        assert!(old.contains("needs OpenGL 2.0 or later (egui_glow requires opengl 2.0+)."), "{old}");
        assert!(old.ends_with(GRAPHICS_ADVICE), "{old}");
        let other = cannot_open(&eframe::Error::AppCreation("no room".into()));
        assert_eq!(other, "The editor's window cannot open: no room.");
    }
}
