//! Gives the keyboard to a panel that a command has just shown.

use egui::{FocusDirection, Id, Ui};

use crate::command::Pane;
use crate::workbench::{Request, Workbench};

/// Names a flag in egui's memory: the keyboard put the focus where it is, so that control keeps Space and Enter.
pub const IS_TABBING: &str = "is tabbing";

/// Shows `contents`, and focuses their first control if `pane` was asked for.
pub fn around(ui: &mut Ui, workbench: &Workbench, pane: Pane, contents: impl FnOnce(&mut Ui)) {
    let requests = workbench.requests();
    // The outline and the files focus themselves, and a panel with a request of its own knows which field is wanted.
    let is_asked = requests.contains(&Request::Focus(pane))
        && !matches!(pane, Pane::Outline | Pane::Files)
        && !requests.iter().any(|request| matches!(request, Request::Panel(_)));
    if !is_asked {
        return contents(ui);
    }
    // With nothing focused, a step forwards goes to the next control that is shown.
    let before = ui.memory_mut(|memory| {
        let before = memory.focused();
        memory.stop_text_input();
        memory.move_focus(FocusDirection::Next);
        before
    });
    contents(ui);
    let has_control = ui.memory_mut(|memory| {
        memory.move_focus(FocusDirection::None);
        memory.focused().is_some()
    });
    match before {
        _ if has_control => ui.data_mut(|data| _ = data.insert_temp(Id::new(IS_TABBING), true)),
        Some(before) => ui.memory_mut(|memory| memory.request_focus(before)),
        None => {}
    }
}
