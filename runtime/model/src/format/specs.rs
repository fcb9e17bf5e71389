//! How files declare types, parameters and keys.

use std::sync::Arc;

use indexmap::IndexMap;

use super::json::JsonRef;
use super::reader::FileReader;
use super::writer::JsonWriter;
use crate::named_types::is_type_name;
use crate::{Code, Extras, Json, KeyDecl, Name, NamedType, ParamSpec, Scope, Type, WrittenType};

pub(super) const KEY_FIELDS: [&str; 5] = ["type", "default", "scope", "external", "help"];
pub(super) const PARAM_FIELDS: [&str; 11] =
    ["type", "default", "optional", "output", "min", "max", "unit", "multiline", "translate", "extensions", "help"];

/// `common`, and the field that completes this type.
pub(super) fn known_fields(common: &[&'static str], value_type: &Type) -> Vec<&'static str> {
    let detail: &[&str] = match value_type {
        Type::Enum(_) | Type::Tree(_) => &["values"],
        Type::List(_) => &["item"],
        Type::Record(_) => &["fields"],
        _ => &[],
    };
    [common, detail].concat()
}

impl FileReader {
    /// The type in a declaration, for which its bare word will do too.
    fn value_type(&mut self, at: JsonRef) -> (Type, Option<NamedType>) {
        let word: Option<JsonRef> =
            if at.as_str().is_some() { Some(at) } else { self.object(at).and_then(|at| at.get("type")) };
        match word.and_then(JsonRef::as_str).filter(|word| is_type_name(word)) {
            Some(name) => (Type::Any, Some(NamedType { name: name.into(), stands_for: Type::Any })),
            None => (self.plain_type(at, word), None),
        }
    }

    fn plain_type(&mut self, at: JsonRef, word: Option<JsonRef>) -> Type {
        let word: Option<&str> = word.and_then(|word| self.choice(word, &Type::WORDS, |word| word));
        match word.and_then(Type::from_word).unwrap_or_default() {
            Type::Enum(_) => Type::Enum(self.values_of(at)),
            Type::Tree(_) => Type::Tree(self.values_of(at)),
            Type::List(_) => Type::List(Arc::new(at.get("item").map(|item| self.param(item)).unwrap_or_default())),
            Type::Record(_) => {
                Type::Record(Arc::new(at.get("fields").map(|fields| self.params(fields)).unwrap_or_default()))
            }
            plain => plain,
        }
    }

    fn values_of(&mut self, at: JsonRef) -> Arc<[Name]> {
        at.get("values").map(|values| self.texts::<Name>(values)).unwrap_or_default().into()
    }

    fn default_of(&mut self, at: JsonRef) -> Option<Json> {
        at.get("default").map(|default| self.literal(default)).filter(|default| !default.is_null())
    }

    pub(super) fn params(&mut self, at: JsonRef) -> IndexMap<Name, ParamSpec> {
        self.entries(at).map(|(name, spec)| (name.into(), self.param(spec))).collect()
    }

    pub(super) fn param(&mut self, at: JsonRef) -> ParamSpec {
        if !self.accepts_depth(at) {
            return ParamSpec::default();
        }
        let (value_type, named) = self.value_type(at);
        let mut spec = ParamSpec { named, ..ParamSpec::new(value_type) };
        spec.default = self.default_of(at);
        for (name, value) in at.entries() {
            match name {
                "optional" => spec.optional = self.flag(value),
                "output" => spec.output = self.flag(value),
                "min" => spec.min = self.number(value),
                "max" => spec.max = self.number(value),
                "unit" => spec.unit = self.text(value).to_owned(),
                "multiline" => spec.multiline = self.flag(value),
                "translate" => spec.translate = self.flag(value),
                "extensions" => spec.extensions = self.texts(value),
                "help" => spec.help = self.text(value).to_owned(),
                _ => {}
            }
        }
        spec.extras = self.extras(at, &known_fields(&PARAM_FIELDS, &spec.value_type));
        self.check_param(at, &spec);
        spec
    }

    fn check_param(&mut self, at: JsonRef, spec: &ParamSpec) {
        let name: &str = at.name().unwrap_or_default();
        if spec.min.zip(spec.max).is_some_and(|(min, max)| min > max) {
            self.report(self.error(Code::BadValue, at, format!("the \"min\" of '{name}' is above its \"max\"")));
        } else if let Some(Err(cause)) = spec.default.as_ref().map(|default| spec.read(default)) {
            self.report(self.error(Code::BadValue, at, format!("the default of '{name}' {cause}")));
        }
    }

    pub(super) fn key(&mut self, at: JsonRef) -> KeyDecl {
        let (value_type, named) = self.value_type(at);
        let mut key = KeyDecl { named, ..KeyDecl::new(value_type) };
        key.default = self.default_of(at);
        for (name, value) in at.entries() {
            match name {
                "scope" => key.scope = self.choice(value, &Scope::ALL, Scope::word).unwrap_or_default(),
                "external" => key.external = self.flag(value),
                "help" => key.help = self.text(value).to_owned(),
                _ => {}
            }
        }
        key.extras = self.extras(at, &known_fields(&KEY_FIELDS, &key.value_type));
        key
    }
}

/// The word for a type, and the type whose details are written after it. A name has none.
fn word_and_details(written: WrittenType<'_>) -> (&str, &Type) {
    match written {
        WrittenType::Named(name) => (name, &Type::Any),
        WrittenType::Plain(plain) => (plain.word(), plain),
    }
}

impl JsonWriter {
    /// A declaration takes one line, unless it holds other declarations.
    fn declaration(&mut self, name: &str, written: WrittenType<'_>, extras: &Extras, rest: impl FnOnce(&mut Self)) {
        let (word, value_type): (&str, &Type) = word_and_details(written);
        let is_nested: bool = match value_type {
            Type::List(item) => **item != ParamSpec::default(),
            Type::Record(fields) => !fields.is_empty(),
            _ => false,
        };
        self.comments(&extras.comments).name(name).object(!is_nested, |writer| {
            writer.text_field("type", word);
            match value_type {
                Type::Enum(values) | Type::Tree(values) => writer.texts_field("values", values),
                Type::List(item) if is_nested => writer.param("item", item),
                Type::Record(fields) => writer.params("fields", fields),
                _ => {}
            }
            rest(writer);
        });
    }

    pub(super) fn params(&mut self, name: &str, params: &IndexMap<Name, ParamSpec>) {
        if !params.is_empty() {
            self.name(name).object(false, |writer| params.iter().for_each(|(name, spec)| writer.param(name, spec)));
        }
    }

    pub(super) fn param(&mut self, name: &str, spec: &ParamSpec) {
        self.declaration(name, spec.written_type(), &spec.extras, |writer| {
            writer.literal_field("default", spec.default.as_ref());
            writer.flag_field("optional", spec.optional);
            writer.flag_field("output", spec.output);
            writer.number_field("min", spec.min);
            writer.number_field("max", spec.max);
            writer.text_field("unit", &spec.unit);
            writer.flag_field("multiline", spec.multiline);
            writer.flag_field("translate", spec.translate);
            writer.texts_field("extensions", &spec.extensions);
            writer.text_field("help", &spec.help);
            writer.extra_fields(&spec.extras, &known_fields(&PARAM_FIELDS, word_and_details(spec.written_type()).1));
        });
    }

    pub(super) fn key(&mut self, name: &str, key: &KeyDecl) {
        self.declaration(name, key.written_type(), &key.extras, |writer| {
            writer.literal_field("default", key.default.as_ref());
            writer.text_field("scope", if key.scope == Scope::Local { "" } else { key.scope.word() });
            writer.flag_field("external", key.external);
            writer.text_field("help", &key.help);
            writer.extra_fields(&key.extras, &known_fields(&KEY_FIELDS, word_and_details(key.written_type()).1));
        });
    }
}
