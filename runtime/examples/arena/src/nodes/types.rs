//! The game's own types, as designers see them.

use treewright_runtime::{Param, Typed, Value, ValueType};

use crate::world::{Class, Corner, Line, Vector};

impl Typed for Vector {
    fn value_type() -> ValueType {
        <[f64; 2]>::value_type()
    }

    fn from_value(value: &Value) -> Option<Self> {
        <[f64; 2]>::from_value(value).map(Self::from)
    }

    fn into_value(self) -> Value {
        Value::Vec2(self.into())
    }
}

/// For an enum with `ALL` and `word`.
macro_rules! typed_by_word {
    ($name:ty) => {
        impl Typed for $name {
            fn value_type() -> ValueType {
                ValueType::one_of(&Self::ALL.map(Self::word))
            }

            fn from_value(value: &Value) -> Option<Self> {
                Self::ALL.into_iter().find(|each| matches!(value, Value::Text(word) if **word == *each.word()))
            }

            fn into_value(self) -> Value {
                Value::Text(self.word().into())
            }
        }
    };
}

typed_by_word!(Class);
typed_by_word!(Corner);

impl Typed for Line {
    fn value_type() -> ValueType {
        ValueType::record()
            .field(Param::<String>::new("text").multiline().translate())
            .field(Param::<String>::of("portrait", ValueType::asset(&["png"])).optional())
            .field(Param::<String>::of("sound", ValueType::asset(&["wav"])).optional())
            .field(Param::<String>::new("speaker").optional().help("The name above the text."))
    }

    fn from_value(value: &Value) -> Option<Self> {
        let field = |name: &str| value.field(name).and_then(String::from_value);
        Some(Self {
            text: field("text")?,
            portrait: field("portrait"),
            sound: field("sound"),
            speaker: field("speaker"),
        })
    }

    fn into_value(self) -> Value {
        let fields =
            [("text", Some(self.text)), ("portrait", self.portrait), ("sound", self.sound), ("speaker", self.speaker)];
        Value::record(fields.into_iter().filter_map(|(name, text)| Some((name, text?.into_value()))))
    }
}
