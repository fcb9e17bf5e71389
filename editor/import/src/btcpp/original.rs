//! One of the library's nodes, while it is being converted.

use std::mem::take;

use treewright_model::{Name, Type};

use super::context::Context;
use super::helper_keys::HelperKeys;
use super::routing::Route;
use super::syntax::port_value;
use super::xml::Element;
use crate::ir::{ImportedNode, ParamValue};
use crate::script::Expr;

pub struct Original<'a, 'k> {
    pub element: &'a Element,
    pub name: &'a str,
    /// Already converted, and left in place unless this conversion succeeds.
    pub children: &'a mut Vec<ImportedNode>,
    pub route: &'a Route,
    /// Whether something above it may halt it, or look at keys between its ticks.
    pub is_watched: bool,
    pub context: Context<'a>,
    pub keys: &'a mut HelperKeys<'k>,
}

impl Original<'_, '_> {
    pub fn port(&self, name: &str) -> Option<ParamValue> {
        Some(port_value(name, self.element.get(name)?, self.context.is_version_4()))
    }

    /// A port that names a key, with or without braces.
    pub fn key(&self, name: &str) -> Option<Name> {
        match self.port(name)? {
            ParamValue::Text(key) if !key.is_empty() => Some(key.into()),
            ParamValue::Key(key) => Some(key),
            _ => None,
        }
    }

    pub fn operand(&self, port: &str, wanted: &Type) -> Option<Expr> {
        match self.port(port)? {
            ParamValue::Key(key) => Some(Expr::Key(key)),
            literal => literal.as_literal(wanted).map(Expr::Constant),
        }
    }

    pub fn convert_to(&mut self, built_in: &'static str) -> ImportedNode {
        ImportedNode::parent(built_in, take(self.children))
    }
}
