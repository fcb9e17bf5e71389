//! Keeps a designer's text from acting as markup.

/// `text` with U+FFFD for each character that XML forbids, that drives a terminal, or that reorders the text after it.
/// Every line ending becomes `\n`, and a tab a space.
pub fn printable(text: &str) -> String {
    let shown = |letter: char| match letter {
        '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => '\n',
        '\t' => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER,
        _ if letter.is_control() => char::REPLACEMENT_CHARACTER,
        _ => letter,
    };
    text.replace("\r\n", "\n").chars().map(shown).collect()
}

/// For the text and the quoted attributes of SVG and HTML.
pub fn escape_xml(text: &str) -> String {
    quick_xml::escape::escape(printable(text)).into_owned()
}

/// One line of Markdown, which may stand in a heading, a list item or a table's cell.
pub fn escape_markdown(text: &str) -> String {
    printable(text).trim().lines().map(escape_markdown_line).collect::<Vec<_>>().join("<br>")
}

fn escape_markdown_line(line: &str) -> String {
    let letters: Vec<char> = line.trim().chars().collect();
    let leading_digits = letters.iter().take_while(|letter| letter.is_ascii_digit()).count();
    let is_word = |at: Option<usize>| at.and_then(|at| letters.get(at)).is_some_and(|letter| letter.is_alphanumeric());
    let mut escaped = String::with_capacity(line.len());
    for (at, letter) in letters.iter().enumerate() {
        let is_markup = match letter {
            '\\' | '`' | '*' | '[' | ']' | '<' | '>' | '|' | '#' | '&' | '~' | '$' => true,
            '_' => !(is_word(at.checked_sub(1)) && is_word(Some(at + 1))),
            // These begin a list, a rule or a heading's underline.
            '-' | '+' | '=' | ':' => at == 0,
            '.' | ')' => at > 0 && at == leading_digits && !is_word(Some(at + 1)),
            _ => false,
        };
        if is_markup {
            escaped.push('\\');
        }
        escaped.push(*letter);
    }
    escaped
}
