//! What the file of a built-in says about it.

use std::collections::BTreeMap;

use crate::compact::IS_WEB;
use crate::flow::{Branch, May};
use crate::{Catalog, Json, KeyDecl, Kind, Name, Node, ParamSpec, Role, Type, named_key};

/// The fields down to `params` are those of a catalog's node type. The methods of `BuiltIn` explain the rest.
pub struct Definition {
    pub kind: Kind,
    pub category: &'static str,
    pub icon: &'static str,
    pub help: &'static str,
    pub caption: &'static str,
    pub keywords: &'static [&'static str],
    pub params: fn() -> Vec<Param>,
    pub child_settings: fn() -> Vec<Param>,
    /// The fewest and the most children, where the kind does not settle it.
    pub children: Option<(usize, usize)>,
    pub child_roles: &'static [&'static str],
    pub continues_on: Option<bool>,
    pub watches: bool,
    pub uses_weights: bool,
    pub listens: bool,
    pub evaluates_once: bool,
    pub outlasts_tick: bool,
    /// The parameter that bounds a loop's rounds.
    pub rounds_param: Option<&'static str>,
    /// The parameter that keeps the child from starting when it is 0.
    pub off_at_zero: Option<&'static str>,
    pub ordered_params: Option<(&'static str, &'static str)>,
    pub reword: fn(&Node) -> Option<String>,
    pub implied_type: fn(Surroundings<'_>, &str) -> Option<Type>,
    pub suggested_type: fn(Surroundings<'_>, &str) -> Option<Type>,
    pub flow: fn(&mut dyn Branch) -> May,
}

impl Definition {
    pub const fn new(kind: Kind, flow: fn(&mut dyn Branch) -> May) -> Self {
        Self {
            kind,
            category: "",
            icon: "",
            help: "",
            caption: "",
            keywords: &[],
            params: Vec::new,
            child_settings: Vec::new,
            children: None,
            child_roles: &[],
            continues_on: None,
            watches: false,
            uses_weights: false,
            listens: false,
            evaluates_once: false,
            outlasts_tick: matches!(kind, Kind::Action),
            rounds_param: None,
            off_at_zero: None,
            ordered_params: None,
            reword: |_| None,
            implied_type: |_, _| None,
            suggested_type: |_, _| None,
            flow,
        }
    }

    /// As it is compiled for this target.
    pub const fn trimmed(self) -> Self {
        if IS_WEB { Self { category: "", icon: "", help: "", keywords: &[], ..self } } else { self }
    }
}

/// A named [`ParamSpec`], built up in one expression.
pub struct Param(pub &'static str, pub ParamSpec);

impl Param {
    /// It is inlined so that the linker can drop `help`.
    #[inline(always)]
    pub fn new(name: &'static str, value_type: Type, help: &str) -> Self {
        Self::with_help(name, value_type, if IS_WEB { "" } else { help })
    }

    fn with_help(name: &'static str, value_type: Type, help: &str) -> Self {
        Self(name, ParamSpec { help: help.to_owned(), ..ParamSpec::new(value_type) })
    }

    /// One of a few words, which shapes the compiled tree.
    #[inline(always)]
    pub fn choice(name: &'static str, words: &[&str], help: &str) -> Self {
        Self::new(name, Type::Enum(words.iter().map(Name::new).collect()), help).role(Role::Literal)
    }

    pub fn role(self, role: Role) -> Self {
        Self(self.0, ParamSpec { role, ..self.1 })
    }

    pub fn default(self, value: impl Into<Json>) -> Self {
        Self(self.0, ParamSpec { default: Some(value.into()), ..self.1 })
    }

    pub fn optional(self) -> Self {
        Self(self.0, ParamSpec { optional: true, ..self.1 })
    }

    pub fn output(self) -> Self {
        Self(self.0, ParamSpec { output: true, ..self.1 })
    }

    pub fn min(self, min: f64) -> Self {
        Self(self.0, ParamSpec { min: Some(min), ..self.1 })
    }

    pub fn max(self, max: f64) -> Self {
        Self(self.0, ParamSpec { max: Some(max), ..self.1 })
    }

    pub fn unit(self, unit: &str) -> Self {
        Self(self.0, ParamSpec { unit: unit.to_owned(), ..self.1 })
    }
}

/// A node, with what gives its parameters their types.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub node: &'a Node,
    /// The blackboard of its tree.
    pub keys: &'a BTreeMap<Name, KeyDecl>,
    pub catalog: &'a Catalog,
}

impl Surroundings<'_> {
    /// The type of the key that an output names.
    pub(super) fn output_type(self, param: &str) -> Option<Type> {
        Some(self.keys.get(named_key(self.node.param(param)?)?)?.value_type.clone())
    }
}
