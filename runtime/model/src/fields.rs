//! Small name-to-JSON maps, and what a file holds beyond the format.

use super::{Json, Name};
use crate::compact::sort_by;

/// Named JSON values in name order. A sorted list, because most nodes have only one or two.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fields(Vec<(Name, Json)>);

impl Fields {
    fn position(&self, name: &str) -> Result<usize, usize> {
        self.0.binary_search_by(|(field, _)| field.as_str().cmp(name))
    }

    pub fn get(&self, name: &str) -> Option<&Json> {
        self.position(name).ok().map(|at| &self.0[at].1)
    }

    pub fn get_mut(&mut self, name: &str) -> Option<&mut Json> {
        self.position(name).ok().map(|at| &mut self.0[at].1)
    }

    pub fn insert(&mut self, name: impl Into<Name>, value: impl Into<Json>) {
        let name: Name = name.into();
        match self.position(&name) {
            Ok(at) => self.0[at].1 = value.into(),
            Err(at) => self.0.insert(at, (name, value.into())),
        }
    }

    pub fn remove(&mut self, name: &str) -> Option<Json> {
        self.position(name).ok().map(|at| self.0.remove(at).1)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&Name, &Json)> {
        self.0.iter().map(|(name, value)| (name, value))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&Name, &mut Json)> {
        self.0.iter_mut().map(|(name, value)| (&*name, value))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// Of several values with one name, the first is kept.
impl<N: Into<Name>> FromIterator<(N, Json)> for Fields {
    fn from_iter<I: IntoIterator<Item = (N, Json)>>(fields: I) -> Self {
        let mut sorted: Vec<(Name, Json)> = fields.into_iter().map(|(name, value)| (name.into(), value)).collect();
        sort_by(&mut sorted, |(left, _), (right, _)| left.cmp(right));
        sorted.dedup_by(|(left, _), (right, _)| left == right);
        sorted.shrink_to_fit();
        Self(sorted)
    }
}

/// What a person or a later version put in an object. It survives load and save.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Extras {
    /// Fields that the format does not define.
    pub fields: Fields,
    /// Comment lines, without their markers.
    pub comments: Vec<String>,
}
