//! Reading parameters through their bindings, and saying why one cannot be used.

use std::borrow::Cow;

use treewright_model::Value;

use super::site::Site;
use crate::param::Input;
use crate::plan::{Binding, Operand, Plan};
use crate::state::State;
use crate::status::Failure;
use crate::trace::KeyIndex;
use crate::typed::FromValue;

const UNUSABLE: &str = "it cannot use this kind of value";

/// An `at` is a position among all the plan's bindings.
#[derive(Clone, Copy)]
pub(crate) struct Arguments<'a> {
    pub plan: &'a Plan,
    pub state: &'a State,
    pub is_traced: bool,
}

impl<'a> Arguments<'a> {
    /// Fails for a handle that another node type declared.
    #[inline]
    pub fn position<T>(self, site: &Site, input: Input<T>) -> Result<u32, Failure> {
        if input.owner != site.type_id {
            return Err("its code uses a parameter that another node type declared".into());
        }
        Ok(self.plan.step(site.node).args.start + input.position)
    }

    /// Cold, so that the quick way to a plain value is laid out as a straight line.
    #[cold]
    #[inline(never)]
    pub fn typed<T: FromValue>(self, site: &Site, input: Input<T>) -> Result<T, Failure> {
        let at: u32 = self.position(site, input)?;
        match self.get(at) {
            Ok(value) => T::from_optional(Some(&value)).ok_or_else(|| self.unusable(at)),
            Err(unset) => T::from_optional(None).ok_or(unset),
        }
    }

    #[inline]
    pub fn get(self, at: u32) -> Result<Cow<'a, Value>, Failure> {
        let binding: Option<&Binding> = self.plan.bindings.get(at as usize);
        binding.and_then(|binding| self.state.read(self.plan, binding)).ok_or_else(|| no_value(binding))
    }

    /// For a value of the wrong type, which only an `any` key can hold, or one outside the range of the game's type.
    #[cold]
    pub fn unusable(self, at: u32) -> Failure {
        match &self.plan.bindings[at as usize] {
            Binding { operand: Operand::Captured(_), .. } => UNUSABLE.into(),
            Binding { key: Some(key), .. } => self.unusable_keys([*key]),
            Binding { literal: Some(value), .. } if self.is_traced => {
                format!("it cannot use {}", value.to_json()).into()
            }
            _ => UNUSABLE.into(),
        }
    }

    /// The words are put together only for an observer, so that failing does not allocate.
    #[cold]
    pub fn unusable_keys(self, keys: impl IntoIterator<Item = KeyIndex>) -> Failure {
        if !self.is_traced {
            return UNUSABLE.into();
        }
        let held = |key: KeyIndex| {
            Some(format!("{} is {}", self.plan.outline.key(key).name, self.state.value(self.plan, key)?.to_json()))
        };
        format!("{UNUSABLE}: {}", keys.into_iter().filter_map(held).collect::<Vec<String>>().join(", ")).into()
    }
}

#[cold]
fn no_value(binding: Option<&Binding>) -> Failure {
    let binding = binding.filter(|binding| !matches!(binding.operand, Operand::Captured(_)));
    binding.and_then(|binding| binding.key).map_or_else(|| "a parameter was not given".into(), Failure::unset)
}
