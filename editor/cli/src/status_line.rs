//! One line on a terminal that is drawn over in place. It uses no escape codes, so any console shows it.

use std::io::Write;

pub struct StatusLine {
    /// How many characters are on the screen.
    width: usize,
}

impl StatusLine {
    pub const HIDDEN: Self = Self { width: 0 };

    /// `text` must be ASCII, and short enough not to wrap.
    pub fn draw(&mut self, out: &mut impl Write, text: &str) {
        _ = out.write_all(format!("\r{text:<0$}", self.width).as_bytes());
        self.width = self.width.max(text.len());
    }

    /// Leaves the cursor at the start of an empty line.
    pub fn erase(&mut self, out: &mut impl Write) {
        if self.width > 0 {
            _ = out.write_all(format!("\r{}\r", " ".repeat(self.width)).as_bytes());
            self.width = 0;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shorter_text_covers_a_longer_one_and_erasing_leaves_nothing() {
        let (mut line, mut out) = (StatusLine::HIDDEN, Vec::new());
        line.erase(&mut out);
        line.draw(&mut out, "long");
        line.draw(&mut out, "ok");
        line.erase(&mut out);
        line.erase(&mut out);
        assert_eq!(String::from_utf8(out).unwrap(), "\rlong\rok  \r    \r");
    }
}
