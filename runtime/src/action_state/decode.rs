//! Reads any serde value from [`Token`]s.

use postcard::{Error, Result};
use serde::de::value::{MapAccessDeserializer, StrDeserializer};
use serde::de::{DeserializeOwned, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde::{Deserializer, forward_to_deserialize_any};

use super::token::Token;

/// Keeps a damaged save from overflowing the stack.
const MAX_DEPTH: usize = 256;
const MALFORMED: Error = Error::DeserializeBadEncoding;

pub(super) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let mut decoder = Decoder { bytes, depth: 0 };
    let value = T::deserialize(&mut decoder)?;
    if decoder.bytes.is_empty() { Ok(value) } else { Err(MALFORMED) }
}

struct Decoder<'de> {
    bytes: &'de [u8],
    depth: usize,
}

impl<'de> Decoder<'de> {
    fn peek(&self) -> Result<Token<'de>> {
        postcard::from_bytes(self.bytes)
    }

    fn read(&mut self) -> Result<Token<'de>> {
        let token;
        (token, self.bytes) = postcard::take_from_bytes(self.bytes)?;
        Ok(token)
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_DEPTH {
            return Err(MALFORMED);
        }
        self.depth += 1;
        let value = read(self);
        self.depth -= 1;
        value
    }

    /// Reads the members of a list or map, and its `End`.
    fn members<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let value = self.nested(read)?;
        if self.read()? == Token::End { Ok(value) } else { Err(MALFORMED) }
    }
}

impl<'de> Deserializer<'de> for &mut Decoder<'de> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.read()? {
            Token::Unit => visitor.visit_unit(),
            Token::None => visitor.visit_none(),
            Token::Some => self.nested(|decoder| visitor.visit_some(decoder)),
            Token::Bool(value) => visitor.visit_bool(value),
            Token::U64(value) => visitor.visit_u64(value),
            Token::I64(value) => visitor.visit_i64(value),
            Token::U128(value) => visitor.visit_u128(value),
            Token::I128(value) => visitor.visit_i128(value),
            Token::F32(value) => visitor.visit_f32(value),
            Token::F64(value) => visitor.visit_f64(value),
            Token::Text(value) => visitor.visit_borrowed_str(value),
            Token::Bytes(value) => visitor.visit_borrowed_bytes(value),
            Token::List => self.members(|decoder| visitor.visit_seq(decoder)),
            Token::Map => self.members(|decoder| visitor.visit_map(decoder)),
            Token::End => Err(MALFORMED),
        }
    }

    /// A field that has become optional since the save reads as `Some`.
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.peek()? {
            Token::None | Token::Some => self.deserialize_any(visitor),
            _ => self.nested(|decoder| visitor.visit_some(decoder)),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value> {
        match self.read()? {
            Token::Text(variant) => visitor.visit_enum(StrDeserializer::new(variant)),
            Token::Map => self.members(|decoder| visitor.visit_enum(MapAccessDeserializer::new(decoder))),
            _ => Err(MALFORMED),
        }
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit unit_struct seq tuple
        tuple_struct map struct identifier ignored_any
    }
}

impl<'de> SeqAccess<'de> for Decoder<'de> {
    type Error = Error;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        if self.peek()? == Token::End { Ok(None) } else { seed.deserialize(self).map(Some) }
    }
}

impl<'de> MapAccess<'de> for Decoder<'de> {
    type Error = Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>> {
        self.next_element_seed(seed)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value> {
        seed.deserialize(self)
    }
}
