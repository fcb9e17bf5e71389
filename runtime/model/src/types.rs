//! The types of keys and parameters, and how a literal in a file becomes a value.

use std::fmt;
use std::sync::Arc;

use indexmap::IndexMap;

use super::expr::plain_text;
use super::{
    Color, Entity, Extras, Json, Name, ProjectPath, Value, closest_name, is_same_path, shortened, template_id,
    template_text,
};
use crate::compact::sort_by_key;

/// The most values of an enum that a message names.
pub(crate) const MAX_LISTED_VALUES: usize = 30;

/// What a key or parameter holds.
///
/// Files write it as `"type"`, with `"values"` for an enum or a tree, `"item"` for a list and `"fields"` for a record.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Type {
    /// Checked only while the tree runs: the items of a bare `list`, or an imported port.
    #[default]
    Any,
    Bool,
    Int,
    Float,
    String,
    Vec2,
    Vec3,
    Entity,
    Enum(Arc<[Name]>),
    Color,
    Asset,
    /// One of these paths, as they are written, or any path if there are none.
    Tree(Arc<[Name]>),
    List(Arc<ParamSpec>),
    /// With no fields declared, any fields are allowed.
    Record(Arc<IndexMap<Name, ParamSpec>>),
}

impl Type {
    /// Every word that files use for a type.
    pub const WORDS: [&str; 14] = [
        "bool", "int", "float", "string", "vec2", "vec3", "entity", "enum", "color", "asset", "tree", "list", "record",
        "any",
    ];

    /// The type for a word; an enum, list or record starts with no values, item type or fields.
    pub fn from_word(word: &str) -> Option<Self> {
        Some(match word {
            "any" => Self::Any,
            "bool" => Self::Bool,
            "int" => Self::Int,
            "float" => Self::Float,
            "string" => Self::String,
            "vec2" => Self::Vec2,
            "vec3" => Self::Vec3,
            "entity" => Self::Entity,
            "enum" => Self::Enum(Arc::default()),
            "color" => Self::Color,
            "asset" => Self::Asset,
            "tree" => Self::any_tree(),
            "list" => Self::list_of(Self::Any),
            "record" => Self::Record(Arc::default()),
            _ => return None,
        })
    }

    pub fn word(&self) -> &'static str {
        match self {
            Self::Any => "any",
            Self::Bool => "bool",
            Self::Int => "int",
            Self::Float => "float",
            Self::String => "string",
            Self::Vec2 => "vec2",
            Self::Vec3 => "vec3",
            Self::Entity => "entity",
            Self::Enum(_) => "enum",
            Self::Color => "color",
            Self::Asset => "asset",
            Self::Tree(_) => "tree",
            Self::List(_) => "list",
            Self::Record(_) => "record",
        }
    }

    pub fn any_tree() -> Self {
        Self::Tree(Arc::default())
    }

    pub fn list_of(item: Type) -> Self {
        Self::List(Arc::new(ParamSpec::new(item)))
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Self::Int | Self::Float)
    }

    /// Whether values of this type are [`Value::Text`].
    pub fn is_text(&self) -> bool {
        matches!(self, Self::String | Self::Enum(_) | Self::Asset | Self::Tree(_))
    }

    /// Whether something of type `source` may be stored in, or passed as, this type.
    pub fn accepts(&self, source: &Type) -> bool {
        match (self, source) {
            (Self::Any, _) | (_, Self::Any) | (Self::Float, Self::Int) => true,
            (Self::String, source) => source.is_text(),
            (Self::Enum(allowed), Self::Enum(given)) => given.iter().all(|name| allowed.contains(name)),
            // A path that is not known beforehand is checked as it is written to the key.
            (Self::Tree(allowed), Self::Tree(given)) => given.iter().all(|path| allows_tree(allowed, path)),
            (Self::List(item), Self::List(given)) => item.value_type.accepts(&given.value_type),
            (Self::Record(fields), Self::Record(given)) => {
                given.is_empty()
                    || fields.iter().all(|(name, field)| match given.get(name) {
                        Some(other) => field.value_type.accepts(&other.value_type),
                        None => !field.is_required(),
                    })
            }
            _ => self == source,
        }
    }

    /// The value as this type holds it (an int widens to a float), or `None` if it does not fit.
    pub fn admit(&self, value: Value) -> Option<Value> {
        if self.holds(&value) {
            return Some(value);
        }
        match (self, value) {
            (Self::Float, Value::Int(number)) => Some(Value::Float(number as f64)),
            (Self::Entity, Value::Int(number)) => u64::try_from(number).ok().map(|id| Value::Entity(Entity(id))),
            (Self::Color, Value::Text(text)) => Color::parse(&text).map(Value::Color),
            (Self::List(item), Value::List(items)) => {
                items.iter().map(|each| item.value_type.admit(each.clone())).collect::<Option<_>>().map(Value::List)
            }
            (Self::Record(fields), record @ Value::Record(_)) if !fields.is_empty() => {
                let mut admitted: Vec<(&str, Value)> = Vec::new();
                for (name, field) in fields.iter() {
                    match record.field(name).cloned().or_else(|| field.default_value()) {
                        Some(given) => admitted.push((name, field.value_type.admit(given)?)),
                        None if field.is_required() => return None,
                        None => {}
                    }
                }
                Some(Value::record(admitted))
            }
            _ => None,
        }
    }

    fn holds(&self, value: &Value) -> bool {
        match (self, value) {
            (Self::Any | Self::Float, Value::Float(number)) => number.is_finite(),
            (Self::Any | Self::Vec2, Value::Vec2(axes)) => axes.iter().all(|axis| axis.is_finite()),
            (Self::Any | Self::Vec3, Value::Vec3(axes)) => axes.iter().all(|axis| axis.is_finite()),
            (Self::Any, Value::List(items)) => items.iter().all(|item| self.holds(item)),
            (Self::List(spec), Value::List(items)) => items.iter().all(|item| spec.value_type.holds(item)),
            (Self::Record(fields), Value::Record(_)) if !fields.is_empty() => {
                fields.iter().all(|(name, field)| match value.field(name) {
                    Some(given) => field.value_type.holds(given),
                    None => field.optional && field.default.is_none(),
                })
            }
            (Self::Any | Self::Record(_), Value::Record(given)) => given.iter().all(|(_, item)| Self::Any.holds(item)),
            (Self::Enum(allowed), Value::Text(text)) => allowed.iter().any(|name| **name == **text),
            (Self::Tree(allowed), Value::Text(path)) => allows_tree(allowed, path),
            (Self::Any, _)
            | (Self::Bool, Value::Bool(_))
            | (Self::Int, Value::Int(_))
            | (Self::Entity, Value::Entity(_))
            | (Self::Color, Value::Color(_))
            | (Self::String | Self::Asset, Value::Text(_)) => true,
            _ => false,
        }
    }

    /// Reads a literal. The error completes a sentence such as "'seconds' …".
    pub fn read(&self, literal: &Json) -> Result<Value, String> {
        let value: Option<Value> = match (self, literal) {
            (Self::Any | Self::Bool, Json::Bool(flag)) => Some(Value::Bool(*flag)),
            (Self::Any, Json::Number(_)) => {
                whole_number(literal).map(Value::Int).or_else(|| literal.as_f64().map(Value::Float))
            }
            (Self::Int, _) => whole_number(literal).map(Value::Int),
            (Self::Float, _) => literal.as_f64().map(Value::Float),
            (Self::Entity, _) => literal
                .as_u64()
                .or_else(|| u64::try_from(whole_number(literal)?).ok())
                .map(|id| Value::Entity(Entity(id))),
            (Self::Any | Self::String, Json::String(text)) => Some(Value::Text(text.as_str().into())),
            (Self::Tree(allowed), Json::String(path)) if !allows_tree(allowed, path) => None,
            (Self::Asset | Self::Tree(_), Json::String(path)) => {
                Some(Value::Text(ProjectPath::with_slashes(path).into()))
            }
            // A default can be a line, though it cannot have slots.
            (Self::Any | Self::String, _) if let Some(text) = template_id(literal).and(template_text(literal)) => {
                let cause = || "cannot have slots here; write '{{' and '}}' to show braces".to_owned();
                return plain_text(text).map(|text| Value::Text(text.into())).ok_or_else(cause);
            }
            (Self::Enum(allowed), Json::String(text)) => {
                allowed.iter().any(|name| name == text).then(|| Value::Text(text.as_str().into()))
            }
            (Self::Color, Json::String(text)) => Color::parse(text).map(Value::Color),
            (Self::Vec2, _) => axes(literal).map(Value::Vec2),
            (Self::Vec3, _) => axes(literal).map(Value::Vec3),
            (Self::Any, Json::Array(items)) => return read_list(&ParamSpec::default(), items),
            (Self::List(item), Json::Array(items)) => return read_list(item, items),
            (Self::Any, Json::Object(given)) => return read_record(&IndexMap::new(), given),
            (Self::Record(fields), Json::Object(given)) => return read_record(fields, given),
            _ => None,
        };
        value.ok_or_else(|| self.mismatch(literal))
    }

    fn mismatch(&self, literal: &Json) -> String {
        let shown = shortened(&literal.to_string(), 60).into_owned();
        let hint: Option<String> = literal.as_str().and_then(|text| match self {
            Self::Int if text.contains(',') => Some("write it with no quotes or separators, as in 1500".to_owned()),
            Self::Float if text.contains(',') => {
                Some("write numbers with no quotes or separators, and a point for decimals, as in 1.5".to_owned())
            }
            Self::Int | Self::Float if text.trim().parse::<f64>().is_ok() => Some("remove the quotes".to_owned()),
            // For a longer enum the checker suggests a value, since it can limit how often that is done.
            Self::Enum(allowed) | Self::Tree(allowed) if allowed.len() <= MAX_LISTED_VALUES => {
                closest_name(text, allowed.iter().map(Name::as_str)).map(|closest| format!("did you mean '{closest}'?"))
            }
            _ => None,
        });
        format!("must be {}, not {shown}{}", self.in_words(), hint.map(|hint| format!("; {hint}")).unwrap_or_default())
    }

    /// The type as a designer would say it: "a whole number".
    pub fn in_words(&self) -> String {
        match self {
            Self::Any => "a value",
            Self::Bool => "true or false",
            Self::Int => "a whole number",
            Self::Float => "a number",
            Self::String => "text",
            Self::Vec2 => "a 2D vector [x, y]",
            Self::Vec3 => "a 3D vector [x, y, z]",
            Self::Entity => "an entity",
            Self::Tree(allowed) if allowed.is_empty() => "the path of a tree",
            Self::Enum(allowed) | Self::Tree(allowed) if allowed.len() > MAX_LISTED_VALUES => {
                let (listed, rest) = allowed.split_at(MAX_LISTED_VALUES);
                return format!("one of {} and {} more", listed.join(", "), rest.len());
            }
            Self::Enum(allowed) | Self::Tree(allowed) => return format!("one of {}", allowed.join(", ")),
            Self::Color => "a colour such as \"#ff8800\"",
            Self::Asset => "the path of an asset",
            Self::List(item) if item.value_type != Self::Any => return format!("a {self}"),
            Self::List(_) => "a list",
            Self::Record(_) => "a record",
        }
        .to_owned()
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::List(item) if item.value_type != Self::Any => write!(f, "list of {}", item.value_type),
            _ => f.write_str(self.word()),
        }
    }
}

fn allows_tree(allowed: &[Name], path: &str) -> bool {
    allowed.is_empty() || allowed.iter().any(|each| is_same_path(each, path))
}

fn whole_number(literal: &Json) -> Option<i64> {
    literal.as_i64().or_else(|| Value::Float(literal.as_f64()?).as_whole_number())
}

fn axes<const N: usize>(literal: &Json) -> Option<[f64; N]> {
    literal.as_array()?.iter().map(Json::as_f64).collect::<Option<Vec<f64>>>()?.try_into().ok()
}

fn read_list(item: &ParamSpec, items: &[Json]) -> Result<Value, String> {
    let read = |(at, literal): (usize, &Json)| item.read(literal).map_err(|cause| format!("item {} {cause}", at + 1));
    items.iter().enumerate().map(read).collect::<Result<_, _>>().map(Value::List)
}

fn read_record(fields: &IndexMap<Name, ParamSpec>, given: &serde_json::Map<String, Json>) -> Result<Value, String> {
    let in_field = |name: &str, cause: String| format!("field '{name}' {cause}");
    let mut values: Vec<(&str, Value)> = Vec::new();
    if fields.is_empty() {
        for (name, literal) in given {
            values.push((name, Type::Any.read(literal).map_err(|cause| in_field(name, cause))?));
        }
        sort_by_key(&mut values, |(name, _)| *name);
    } else if let Some(stray) = given.keys().find(|name| !fields.contains_key(name.as_str())) {
        let known: Vec<&str> = fields.keys().map(Name::as_str).collect();
        return Err(format!("has no field '{stray}'; its fields are {}", known.join(", ")));
    }
    for (name, field) in fields {
        match given.get(name.as_str()).or(field.default.as_ref()) {
            Some(literal) => values.push((name, field.read(literal).map_err(|cause| in_field(name, cause))?)),
            None if field.is_required() => return Err(format!("needs its field '{name}'")),
            None => {}
        }
    }
    Ok(Value::record(values))
}

/// A parameter of a node type, the item of a list or the field of a record.
#[derive(Clone, Debug, Default)]
pub struct ParamSpec {
    pub value_type: Type,
    pub named: Option<NamedType>,
    pub role: Role,
    pub default: Option<Json>,
    /// May be left out even though it has no default.
    pub optional: bool,
    /// The node writes the key that this names.
    pub output: bool,
    pub min: Option<f64>,
    pub max: Option<f64>,
    /// Shown after a number: `s`, `m/s`.
    pub unit: String,
    pub multiline: bool,
    /// Players see its text, and that of its items. Each such text is a line for translators.
    pub translate: bool,
    /// The file endings that an asset may have, without the dot.
    pub extensions: Vec<String>,
    pub help: String,
    pub extras: Extras,
}

impl PartialEq for ParamSpec {
    fn eq(&self, other: &Self) -> bool {
        let Self {
            value_type,
            named,
            role,
            default,
            optional,
            output,
            min,
            max,
            unit,
            multiline,
            translate,
            extensions,
            help,
            extras,
        } = self;
        WrittenType::of(value_type, named) == WrittenType::of(&other.value_type, &other.named)
            && (role, default, optional, output) == (&other.role, &other.default, &other.optional, &other.output)
            && (min, max, unit, multiline) == (&other.min, &other.max, &other.unit, &other.multiline)
            && (translate, extensions, help, extras)
                == (&other.translate, &other.extensions, &other.help, &other.extras)
    }
}

/// The name by which a declaration gives its type. Until the catalog has been asked, the type is `any`.
#[derive(Clone, Debug)]
pub struct NamedType {
    pub name: Name,
    /// The name holds only while the declaration has this type, so code that changes a type need not know of names.
    pub stands_for: Type,
}

/// A declaration's type as its file has it, which does not change when a named type does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WrittenType<'a> {
    Named(&'a Name),
    Plain(&'a Type),
}

impl<'a> WrittenType<'a> {
    pub fn of(value_type: &'a Type, named: &'a Option<NamedType>) -> Self {
        // By pointer first: each name inside asks this again, so comparing contents doubles with every name in a chain.
        let holds = |named: &&NamedType| match (&named.stands_for, value_type) {
            (Type::List(left), Type::List(right)) if Arc::ptr_eq(left, right) => true,
            (Type::Record(left), Type::Record(right)) if Arc::ptr_eq(left, right) => true,
            (left, right) => left == right,
        };
        named.as_ref().filter(holds).map_or(Self::Plain(value_type), |named| Self::Named(&named.name))
    }
}

/// How a built-in reads a parameter. A game's parameters are all plain values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    /// A literal, a key or a formula.
    #[default]
    Value,
    /// A string is an expression; any other literal, or a key, stands for itself.
    Expression,
    /// The name of an event.
    Event,
    /// The `keys` of an `EmbeddedTree`: a literal or a key for each parameter of its tree.
    Keys,
    /// A literal only, since it shapes the compiled tree.
    Literal,
    /// A list of [`Transition`](crate::Transition)s.
    Transitions,
}

impl ParamSpec {
    pub fn new(value_type: Type) -> Self {
        Self { value_type, ..Self::default() }
    }

    pub fn written_type(&self) -> WrittenType<'_> {
        WrittenType::of(&self.value_type, &self.named)
    }

    /// Whether a node must give it. A game's outputs may always be left unbound.
    pub fn is_required(&self) -> bool {
        !self.optional && !self.output && self.default.is_none()
    }

    pub fn default_value(&self) -> Option<Value> {
        self.value_type.read(self.default.as_ref()?).ok()
    }

    /// Reads a literal and holds it to the range. The error completes a sentence such as "'seconds' …".
    pub fn read(&self, literal: &Json) -> Result<Value, String> {
        let value: Value = self.value_type.read(literal)?;
        match (value.as_number(), self.min, self.max) {
            (Some(number), Some(min), _) if number < min => Err(format!("must be at least {min}, not {number}")),
            (Some(number), _, Some(max)) if number > max => Err(format!("must be at most {max}, not {number}")),
            _ => Ok(value),
        }
    }
}
