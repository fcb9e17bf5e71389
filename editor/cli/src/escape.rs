//! Spells out the characters with which a file's text could drive the terminal, forge a line or reorder one.

/// Control characters, line and paragraph separators, and the bidirectional controls.
fn needs_escape(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn escape_with(text: &str, escape: fn(char) -> String) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if needs_escape(character) {
            escaped += &escape(character);
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// The text on one line, with escapes such as `\n` and `\u{202e}`.
pub fn escape_control(text: &str) -> String {
    escape_with(text, |character| character.escape_default().to_string())
}

/// Compact JSON with the same value. It can hold these characters only inside strings, where `\u202e` means the same.
pub fn escape_control_in_json(json: &str) -> String {
    escape_with(json, |character| format!("\\u{:04x}", u32::from(character)))
}
