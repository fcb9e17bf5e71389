//! Turns key presses into commands, and leaves to fields and dialogs the keys that are theirs.

use egui::{Context, Event, FocusDirection, Id, Key, Modifiers, Popup};

use crate::command::{Command, NodeCommand, Shortcut, entries};
use crate::ui::IS_TABBING;
use crate::workbench::Workbench;

/// With Ctrl, these edit or move through text.
const TEXT_KEYS: [Key; 13] = [
    Key::A,
    Key::C,
    Key::V,
    Key::X,
    Key::Space,
    Key::Backspace,
    Key::Delete,
    Key::Home,
    Key::End,
    Key::ArrowLeft,
    Key::ArrowRight,
    Key::ArrowUp,
    Key::ArrowDown,
];

fn key_of(shortcut: &Shortcut) -> Option<Key> {
    Key::from_name(shortcut.key)
}

fn is_pressed(shortcut: &Shortcut, key: Key, held: Modifiers) -> bool {
    // Which signs need Shift depends on the keyboard.
    let is_sign = matches!(key, Key::Plus | Key::Minus | Key::Equals | Key::Slash | Key::Questionmark);
    key_of(shortcut) == Some(key)
        && (shortcut.ctrl, shortcut.alt) == (held.command || held.ctrl, held.alt)
        && (shortcut.shift == held.shift || is_sign)
}

/// Whether a shortcut works even while a field or a menu has the keyboard.
fn is_global(key: Key, held: Modifiers) -> bool {
    (Key::F1..=Key::F12).contains(&key) || ((held.command || held.ctrl) && !held.alt && !TEXT_KEYS.contains(&key))
}

/// The command for an event, if it has one. egui turns Ctrl+X, C and V into events of their own.
fn command_for(event: &Event, workbench: &Workbench, is_typing: bool) -> Option<Command> {
    let command: Command = match event {
        Event::Key { key, modifiers, pressed: true, .. } if !is_typing || is_global(*key, *modifiers) => {
            let mut candidates = entries().iter();
            candidates
                .find(|entry| entry.shortcuts.iter().any(|keys| is_pressed(keys, *key, *modifiers)))?
                .command
                .clone()
        }
        Event::Cut if !is_typing => NodeCommand::Cut.into(),
        Event::Copy if !is_typing => NodeCommand::Copy.into(),
        Event::Paste(text) if !is_typing => NodeCommand::PasteText(text.clone()).into(),
        _ => return None,
    };
    workbench.can(&command).then_some(command)
}

/// A button or slider that was reached with Tab keeps Space, Enter and the arrows, until Escape or a click.
fn has_tabbed_to_control(ctx: &Context) -> bool {
    const MAX_CONTROL_HEIGHT: f32 = 64.0;
    let (has_tabbed, has_clicked) = ctx.input(|input| (input.key_pressed(Key::Tab), input.pointer.any_pressed()));
    let is_tabbing: bool = ctx.data_mut(|data| {
        let is_tabbing: &mut bool = data.get_temp_mut_or_default(Id::new(IS_TABBING));
        *is_tabbing = has_tabbed || (*is_tabbing && !has_clicked);
        *is_tabbing
    });
    let focused = || ctx.read_response(ctx.memory(|memory| memory.focused())?);
    is_tabbing && focused().is_some_and(|widget| widget.rect.height() <= MAX_CONTROL_HEIGHT)
}

/// Takes this frame's shortcuts out of the input, so that no widget acts on them too.
pub fn take_shortcuts(ctx: &Context, workbench: &Workbench) -> Vec<Command> {
    if workbench.dialog().is_some() || ctx.memory(|memory| memory.top_modal_layer().is_some()) {
        return Vec::new();
    }
    let is_typing = has_tabbed_to_control(ctx) || ctx.text_edit_focused() || Popup::is_any_open(ctx);
    let mut commands = Vec::new();
    ctx.input_mut(|input| {
        input
            .events
            .retain(|event| command_for(event, workbench, is_typing).map(|command| commands.push(command)).is_none());
    });
    if !commands.is_empty() {
        // egui has already read arrows and Tab as a wish to move the focus.
        ctx.memory_mut(|memory| memory.move_focus(FocusDirection::None));
    }
    commands
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shortcut_names_a_real_key() {
        for entry in entries() {
            assert!(entry.shortcuts.iter().all(|shortcut| key_of(shortcut).is_some()), "{}", entry.label);
        }
    }
}
