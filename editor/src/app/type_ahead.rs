//! Keeps fast typing in order. A field that a key opens takes a frame or two to get the keyboard.

use std::collections::VecDeque;

use egui::{Event, Key};

const FRAMES_TO_TAKE_FOCUS: u8 = 3;

#[derive(Default)]
pub struct TypeAhead {
    waiting: VecDeque<Event>,
    frames_to_wait: u8,
}

impl TypeAhead {
    /// Replaces a frame's events with those that are due. Returns whether it needs another frame.
    pub fn pace(&mut self, events: &mut Vec<Event>, is_typing: bool) -> bool {
        self.waiting.extend(events.drain(..));
        self.frames_to_wait = self.frames_to_wait.saturating_sub(1);
        while self.frames_to_wait == 0 {
            let Some(event) = self.waiting.front() else { break };
            let moves_keyboard: bool = may_move_keyboard(event, is_typing);
            // A field must have shown what was typed before Enter takes it.
            if moves_keyboard && events.iter().any(|earlier| matches!(earlier, Event::Text(_) | Event::Key { .. })) {
                break;
            }
            events.extend(self.waiting.pop_front());
            if moves_keyboard {
                // The space bar's own character goes with it.
                events.extend(self.waiting.pop_front_if(|next| matches!(next, Event::Text(text) if text == " ")));
                self.frames_to_wait = FRAMES_TO_TAKE_FOCUS;
            }
        }
        self.frames_to_wait > 0 || !self.waiting.is_empty()
    }
}

/// Keys that auto-repeat are left out, or their repeats would queue up.
fn may_move_keyboard(event: &Event, is_typing: bool) -> bool {
    let Event::Key { key, modifiers, pressed: true, .. } = event else { return false };
    match key {
        Key::Enter | Key::Escape | Key::F2 | Key::Tab => true,
        Key::Space => !is_typing,
        Key::N | Key::O | Key::S | Key::P | Key::F | Key::G | Key::T => modifiers.command,
        _ => modifiers.command && (Key::Num0..=Key::Num9).contains(key),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_typed_right_after_space_waits_for_the_palette_and_enter_waits_for_the_text() {
        let key = |key: Key| Event::Key {
            key,
            physical_key: None,
            pressed: true,
            repeat: false,
            modifiers: Default::default(),
        };
        let text = |text: &str| Event::Text(text.to_owned());
        let mut type_ahead = TypeAhead::default();
        let mut frames: Vec<Vec<Event>> = vec![Vec::new(); 5];
        frames[0] = vec![key(Key::Space), text(" "), text("w"), key(Key::Enter)];
        frames.iter_mut().for_each(|events| assert!(type_ahead.pace(events, false)));
        assert_eq!(frames, [vec![key(Key::Space), text(" ")], vec![], vec![], vec![text("w")], vec![key(Key::Enter)]]);
    }
}
