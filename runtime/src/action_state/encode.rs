//! Writes any serde value as [`Token`]s.

use postcard::ser_flavors::{AllocVec, Flavor};
use postcard::{Error, Result};
use serde::{Serialize, Serializer, ser};

use super::token::Token;

pub(super) fn encode(value: &impl Serialize) -> Result<Vec<u8>> {
    let mut encoder = Encoder(postcard::Serializer { output: AllocVec::new() });
    value.serialize(&mut encoder)?;
    encoder.0.output.finalize()
}

struct Encoder(postcard::Serializer<AllocVec>);

impl Encoder {
    fn write(&mut self, token: Token<'_>) -> Result<()> {
        token.serialize(&mut self.0)
    }

    fn open(&mut self, tokens: &[Token<'_>]) -> Result<&mut Self> {
        tokens.iter().try_for_each(|token| self.write(*token))?;
        Ok(self)
    }
}

/// `method(arguments) => the token that it writes;`
macro_rules! scalars {
    ($($method:ident($($argument:tt: $type:ty),*) => $token:expr;)*) => {$(
        fn $method(self, $($argument: $type),*) -> Result<()> {
            self.write($token)
        }
    )*};
}

/// `method(arguments) => the tokens that come before the members;`
macro_rules! compounds {
    ($($method:ident($($argument:tt: $type:ty),*) => $tokens:expr;)*) => {$(
        fn $method(self, $($argument: $type),*) -> Result<Self> {
            self.open(&$tokens)
        }
    )*};
}

type Name = &'static str;

impl Serializer for &mut Encoder {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    scalars! {
        serialize_bool(value: bool) => Token::Bool(value);
        serialize_i8(value: i8) => Token::I64(value.into());
        serialize_i16(value: i16) => Token::I64(value.into());
        serialize_i32(value: i32) => Token::I64(value.into());
        serialize_i64(value: i64) => Token::I64(value);
        serialize_i128(value: i128) => Token::I128(value);
        serialize_u8(value: u8) => Token::U64(value.into());
        serialize_u16(value: u16) => Token::U64(value.into());
        serialize_u32(value: u32) => Token::U64(value.into());
        serialize_u64(value: u64) => Token::U64(value);
        serialize_u128(value: u128) => Token::U128(value);
        serialize_f32(value: f32) => Token::F32(value);
        serialize_f64(value: f64) => Token::F64(value);
        serialize_char(value: char) => Token::Text(value.encode_utf8(&mut [0; 4]));
        serialize_str(value: &str) => Token::Text(value);
        serialize_bytes(value: &[u8]) => Token::Bytes(value);
        serialize_none() => Token::None;
        serialize_unit() => Token::Unit;
        serialize_unit_struct(_: Name) => Token::Unit;
        serialize_unit_variant(_: Name, _: u32, variant: Name) => Token::Text(variant);
    }

    compounds! {
        serialize_seq(_: Option<usize>) => [Token::List];
        serialize_tuple(_: usize) => [Token::List];
        serialize_tuple_struct(_: Name, _: usize) => [Token::List];
        serialize_tuple_variant(_: Name, _: u32, variant: Name, _: usize) => [Token::Map, Token::Text(variant), Token::List];
        serialize_map(_: Option<usize>) => [Token::Map];
        serialize_struct(_: Name, _: usize) => [Token::Map];
        serialize_struct_variant(_: Name, _: u32, variant: Name, _: usize) => [Token::Map, Token::Text(variant), Token::Map];
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<()> {
        value.serialize(self.open(&[Token::Some])?)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: Name, value: &T) -> Result<()> {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(self, _: Name, _: u32, variant: Name, value: &T) -> Result<()> {
        value.serialize(self.open(&[Token::Map, Token::Text(variant)])?)?;
        self.write(Token::End)
    }
}

/// `trait: its methods that write a member, each with the field's name if it has one; how many `End`s close it;`
macro_rules! members {
    ($($trait:ident: $($method:ident($($name:ident)?)),*; $ends:literal;)*) => {$(
        impl ser::$trait for &mut Encoder {
            type Ok = ();
            type Error = Error;

            $(fn $method<T: Serialize + ?Sized>(&mut self, $($name: Name,)? value: &T) -> Result<()> {
                $(self.write(Token::Text($name))?;)?
                value.serialize(&mut **self)
            })*

            fn end(self) -> Result<()> {
                (0..$ends).try_for_each(|_| self.write(Token::End))
            }
        }
    )*};
}

members! {
    SerializeSeq: serialize_element(); 1;
    SerializeTuple: serialize_element(); 1;
    SerializeTupleStruct: serialize_field(); 1;
    SerializeTupleVariant: serialize_field(); 2;
    SerializeMap: serialize_key(), serialize_value(); 1;
    SerializeStruct: serialize_field(name); 1;
    SerializeStructVariant: serialize_field(name); 2;
}
