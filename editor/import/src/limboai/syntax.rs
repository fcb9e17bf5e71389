//! Reads the values of Godot's text formats, in the forms of both Godot 3 and Godot 4.

use std::collections::BTreeMap;

use treewright_model::shortened;

use super::variant::Variant;

/// How deep arrays and dictionaries may lie inside each other.
const MAX_NESTING: usize = 30;
pub const CUT_SHORT: &str = "the file ends too soon; it was cut short";

/// The cause of an error. Its line is the scanner's.
pub type Scanned<T> = Result<T, String>;

pub struct Scanner<'a> {
    pub rest: &'a str,
    pub line: u32,
    /// What `ExtResource(id)` and `SubResource(id)` stand for, by that word and the id.
    pub resources: BTreeMap<(&'static str, String), Variant>,
}

/// The value that is the whole of `text`.
pub fn read_value(text: &str) -> Option<Variant> {
    let mut scanner = Scanner::new(text);
    scanner.value().ok().filter(|_| scanner.peek().is_none())
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, line: 1, resources: BTreeMap::new() }
    }

    pub fn take_while(&mut self, is_wanted: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(|letter| !is_wanted(letter)).unwrap_or(self.rest.len()));
        self.line += taken.matches('\n').count() as u32;
        self.rest = rest;
        taken
    }

    /// The next character after blanks and comments.
    pub fn peek(&mut self) -> Option<char> {
        loop {
            self.take_while(|letter| letter <= ' ' || letter.is_whitespace());
            if !self.rest.starts_with(';') {
                return self.rest.chars().next();
            }
            self.take_while(|letter| letter != '\n');
        }
    }

    pub fn take(&mut self, symbol: char) -> bool {
        let is_next = self.peek() == Some(symbol);
        if is_next {
            self.rest = &self.rest[symbol.len_utf8()..];
        }
        is_next
    }

    pub fn expect(&mut self, symbol: char) -> Scanned<()> {
        if self.take(symbol) { Ok(()) } else { Err(self.unexpected(&format!("'{symbol}'"))) }
    }

    pub fn unexpected(&self, wanted: &str) -> String {
        match self.rest.lines().next() {
            None => CUT_SHORT.to_owned(),
            Some(line) if ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|marker| line.starts_with(marker)) => {
                "this is a conflict marker from git; finish the merge first".to_owned()
            }
            Some(line) => format!("expected {wanted}, but found '{}'", shortened(line, 30)),
        }
    }

    pub fn word(&mut self) -> &'a str {
        self.peek();
        self.take_while(|letter| letter.is_ascii_alphanumeric() || letter == '_')
    }

    pub fn text(&mut self) -> Scanned<String> {
        self.expect('"')?;
        let first_line: u32 = self.line;
        // `\u` escapes are UTF-16, so a character may take two of them.
        let mut units: Vec<u16> = Vec::new();
        loop {
            units.extend(self.take_while(|letter| letter != '"' && letter != '\\').encode_utf16());
            let mut letters = self.rest.chars();
            let escaped: char = match (letters.next(), letters.next()) {
                (Some('"'), _) => break,
                (_, Some(escaped)) => escaped,
                (_, None) => {
                    self.line = first_line;
                    return Err("the text that starts here has no closing quote; the file may be cut short".to_owned());
                }
            };
            self.rest = letters.as_str();
            self.line += u32::from(escaped == '\n');
            let code: u32 = match escaped {
                'b' => 8,
                't' => 9,
                'n' => 10,
                'f' => 12,
                'r' => 13,
                'u' => self.hex(4)?,
                'U' => self.hex(6)?,
                other => other.into(),
            };
            match char::from_u32(code) {
                Some(letter) => units.extend_from_slice(letter.encode_utf16(&mut [0; 2])),
                None => units.push(u16::try_from(code).map_err(|_| "this \\U escape is not a character")?),
            }
        }
        self.rest = &self.rest[1..];
        String::from_utf16(&units).map_err(|_| "this text has half of a pair of \\u escapes".to_owned())
    }

    fn hex(&mut self, length: usize) -> Scanned<u32> {
        let digits = self.rest.get(..length).filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()));
        let code = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
        let code: u32 = code.ok_or_else(|| self.unexpected(&format!("{length} hexadecimal digits")))?;
        self.rest = &self.rest[length..];
        Ok(code)
    }

    pub fn value(&mut self) -> Scanned<Variant> {
        self.nested_value(0)
    }

    fn nested_value(&mut self, depth: usize) -> Scanned<Variant> {
        if depth > MAX_NESTING {
            return Err(format!("this value is nested more than {MAX_NESTING} levels deep"));
        }
        let item = |scanner: &mut Self| scanner.nested_value(depth + 1);
        if self.take('[') {
            Ok(Variant::Array(self.list(']', item)?))
        } else if self.take('{') {
            let entry = |scanner: &mut Self| Ok((item(scanner)?, scanner.expect(':').and_then(|()| item(scanner))?));
            Ok(Variant::Dictionary(self.list('}', entry)?))
        } else if self.take('&') || self.take('@') || self.peek() == Some('"') {
            Ok(Variant::Text(self.text()?))
        } else if self.take('#') {
            self.color()
        } else if self.rest.starts_with(|first: char| first.is_ascii_digit() || first == '-') {
            self.number()
        } else {
            self.named(depth)
        }
    }

    /// Items with commas between them, up to and including `end`.
    fn list<T>(&mut self, end: char, mut item: impl FnMut(&mut Self) -> Scanned<T>) -> Scanned<Vec<T>> {
        let mut items = Vec::new();
        while !self.take(end) {
            items.push(item(self)?);
            if !self.take(',') && self.peek() != Some(end) {
                return Err(self.unexpected(&format!("',' or '{end}'")));
            }
        }
        Ok(items)
    }

    fn number(&mut self) -> Scanned<Variant> {
        let written: &str = self.take_while(|letter| letter.is_ascii_alphanumeric() || "+-.".contains(letter));
        let number = written.parse().map(Variant::Int).or_else(|_| written.parse().map(Variant::Float));
        number.map_err(|_| format!("'{}' is not a number", shortened(written, 30)))
    }

    fn color(&mut self) -> Scanned<Variant> {
        let length: usize = self.rest.bytes().take_while(u8::is_ascii_hexdigit).count();
        if length != 6 && length != 8 {
            return Err(self.unexpected("a colour of 6 or 8 digits"));
        }
        let channels = (0..length / 2).map(|_| Ok(Variant::Float(f64::from(self.hex(2)?) / 255.0)));
        Ok(Variant::Constructed("Color".to_owned(), channels.collect::<Scanned<_>>()?))
    }

    /// A value that begins with a word.
    fn named(&mut self, depth: usize) -> Scanned<Variant> {
        let item = |scanner: &mut Self| scanner.nested_value(depth + 1);
        Ok(match self.word() {
            "" => return Err(self.unexpected("a value")),
            "true" => Variant::Bool(true),
            "false" => Variant::Bool(false),
            "null" | "nil" => Variant::Null,
            "inf" => Variant::Float(f64::INFINITY),
            "inf_neg" => Variant::Float(f64::NEG_INFINITY),
            "nan" => Variant::Float(f64::NAN),
            "ExtResource" => self.reference("ExtResource")?,
            "SubResource" => self.reference("SubResource")?,
            // `Array[int]([1])`. The items show their types themselves.
            "Array" | "Dictionary" if self.take('[') => {
                self.take_while(|letter| letter != ']' && letter != '\n');
                self.expect(']')?;
                self.expect('(')?;
                let content: Variant = item(self)?;
                self.expect(')')?;
                content
            }
            // `Object(Class, "property": value)`
            "Object" => {
                self.expect('(')?;
                self.word();
                self.take(',');
                let entry =
                    |scanner: &mut Self| Ok((item(scanner)?, scanner.expect(':').and_then(|()| item(scanner))?));
                Variant::Dictionary(self.list(')', entry)?)
            }
            class if self.rest.trim_start_matches([' ', '\t']).starts_with('(') => {
                self.expect('(')?;
                Variant::Constructed(class.to_owned(), self.list(')', item)?)
            }
            _ if self.rest.trim().is_empty() => return Err(CUT_SHORT.to_owned()),
            word => return Err(format!("'{}' is not a value; text goes in double quotes", shortened(word, 30))),
        })
    }

    /// An id, which is text in Godot 4 and a number in Godot 3.
    pub fn id(&mut self) -> Scanned<String> {
        if self.peek() == Some('"') { self.text() } else { Ok(self.word().to_owned()) }
    }

    fn reference(&mut self, kind: &'static str) -> Scanned<Variant> {
        self.expect('(')?;
        let id: String = self.id()?;
        self.expect(')')?;
        let cause = format!("{kind}(\"{}\") is not defined above this line", shortened(&id, 60));
        self.resources.get(&(kind, id)).cloned().ok_or(cause)
    }
}
