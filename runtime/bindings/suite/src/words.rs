//! Values as plain words, which any language can read with no parser.

use std::fmt::{self, Display};
use std::str::{FromStr, SplitAsciiWhitespace};

use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use treewright_runtime::{Color, Entity, Status, Value};

/// Named values, in order.
pub type Fields = Vec<(String, Value)>;

const MAX_DEPTH: usize = 64;

/// Reads the words of one line.
pub struct Words<'a>(SplitAsciiWhitespace<'a>);

impl<'a> Words<'a> {
    /// Fails unless `read` takes the whole line.
    pub fn read_line<T>(line: &'a str, read: impl FnOnce(&mut Self) -> Result<T, String>) -> Result<T, String> {
        let mut words = Self(line.split_ascii_whitespace());
        let read = read(&mut words)?;
        words.0.next().map_or(Ok(read), |extra| Err(format!("'{extra}' is left over")))
    }

    pub fn word(&mut self) -> Result<&'a str, String> {
        self.0.next().ok_or_else(|| "the line ends too soon".to_owned())
    }

    pub fn name(&mut self) -> Result<String, String> {
        self.word().map(str::to_owned)
    }

    pub fn number<T: FromStr>(&mut self) -> Result<T, String> {
        let word = self.word()?;
        word.parse().map_err(|_| format!("'{word}' is not the number that belongs there"))
    }

    pub fn text(&mut self) -> Result<String, String> {
        let word = self.word()?;
        let encoded = word.strip_prefix('\'').ok_or_else(|| format!("the text {word} has no ' before it"))?;
        Ok(percent_decode_str(encoded).decode_utf8().map_err(|_| format!("the text {word} is not UTF-8"))?.into_owned())
    }

    pub fn status(&mut self) -> Result<Status, String> {
        let word = self.word()?;
        let found = [Status::Success, Status::Failure, Status::Running].into_iter().find(|it| status_word(*it) == word);
        found.ok_or_else(|| format!("'{word}' is not a result"))
    }

    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T, String>) -> Result<Vec<T>, String> {
        (0..self.number::<usize>()?).map(|_| item(self)).collect()
    }

    pub fn value(&mut self) -> Result<Option<Value>, String> {
        self.value_at(0)
    }

    /// Fields that are `none` are left out.
    pub fn fields(&mut self) -> Result<Fields, String> {
        self.fields_at(0)
    }

    fn fields_at(&mut self, depth: usize) -> Result<Fields, String> {
        let fields = self.list(|words| Ok((words.name()?, words.value_at(depth)?)))?;
        Ok(fields.into_iter().filter_map(|(name, value)| Some((name, value?))).collect())
    }

    fn value_at(&mut self, depth: usize) -> Result<Option<Value>, String> {
        if depth > MAX_DEPTH {
            return Err(format!("a value is nested more than {MAX_DEPTH} levels deep"));
        }
        Ok(Some(match self.word()? {
            "none" => return Ok(None),
            "bool" => Value::Bool(self.number::<u8>()? != 0),
            "int" => Value::Int(self.number()?),
            "float" => Value::Float(self.number()?),
            "text" => Value::Text(self.text()?.into()),
            "vec2" => Value::Vec2([self.number()?, self.number()?]),
            "vec3" => Value::Vec3([self.number()?, self.number()?, self.number()?]),
            "entity" => Value::Entity(Entity(self.number()?)),
            "color" => Value::Color(Color([self.number()?, self.number()?, self.number()?, self.number()?])),
            "list" => {
                let item = |words: &mut Self| words.value_at(depth + 1)?.ok_or_else(|| "a list holds none".to_owned());
                Value::List(self.list(item)?.into())
            }
            "record" => {
                Value::Record(self.fields_at(depth + 1)?.into_iter().map(|(name, it)| (name.into(), it)).collect())
            }
            other => return Err(format!("'{other}' is not a kind of value")),
        }))
    }
}

pub fn status_word(status: Status) -> &'static str {
    match status {
        Status::Success => "success",
        Status::Failure => "failure",
        Status::Running => "running",
    }
}

pub fn text_word(text: &str) -> impl Display {
    fmt::from_fn(move |f| write!(f, "'{}", utf8_percent_encode(text, NON_ALPHANUMERIC)))
}

pub fn list_words<T: Display>(items: impl ExactSizeIterator<Item = T>) -> String {
    let count: String = items.len().to_string();
    items.fold(count, |words, item| format!("{words} {item}"))
}

pub fn field_words(fields: &[(impl Display, Value)]) -> String {
    list_words(fields.iter().map(|(name, value)| format!("{name} {}", value_words(Some(value)))))
}

pub fn value_words(value: Option<&Value>) -> String {
    match value {
        None => "none".to_owned(),
        Some(Value::Bool(flag)) => format!("bool {}", u8::from(*flag)),
        Some(Value::Int(number)) => format!("int {number}"),
        Some(Value::Float(number)) => format!("float {number}"),
        Some(Value::Text(text)) => format!("text {}", text_word(text)),
        Some(Value::Vec2([x, y])) => format!("vec2 {x} {y}"),
        Some(Value::Vec3([x, y, z])) => format!("vec3 {x} {y} {z}"),
        Some(Value::Entity(Entity(id))) => format!("entity {id}"),
        Some(Value::Color(Color([red, green, blue, alpha]))) => format!("color {red} {green} {blue} {alpha}"),
        Some(Value::List(items)) => format!("list {}", list_words(items.iter().map(|item| value_words(Some(item))))),
        Some(Value::Record(fields)) => format!("record {}", field_words(fields)),
        Some(other) => unimplemented!("the suite has no words for {other:?}"),
    }
}
