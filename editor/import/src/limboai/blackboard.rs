//! The variables of one tree, and the keys that they become.
//!
//! A variable of LimboAI's takes any value, so a key's type must hold all that is stored in it. A tree is converted again
//! until its types have settled: what a pass learns of them is kept, and the rest is forgotten.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use treewright_model::expr::is_expression_name;
use treewright_model::{KeyDecl, Name, Scope, Type};

use super::blackboard_plan::PlannedVariable;
use super::values::common_type;

/// Begins the name of a variable that the importer adds. No name in a plan has it.
const ADDED: char = '/';

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Access {
    Read,
    Write,
}

#[derive(Clone, Default)]
pub struct Variable {
    pub key: Name,
    pub planned: Option<PlannedVariable>,
    /// It carries a value between neighbouring nodes, and is nobody else's concern.
    pub is_scratch: bool,
    pub first_use: Option<Access>,
    pub is_read: bool,
    pub is_written: bool,
    /// Some task names it, if only a disabled one.
    is_mentioned: bool,
    /// The types of what is stored in it.
    stored: Vec<Type>,
    /// The types that it is read as, which count if nothing is known to be stored.
    expected: Vec<Type>,
}

impl Variable {
    pub fn value_type(&self) -> Type {
        let known: &[Type] = if self.stored.is_empty() { &self.expected } else { &self.stored };
        known.iter().cloned().reduce(common_type).unwrap_or_default()
    }

    /// The type that it has in LimboAI at all times, if there is one.
    pub fn sure_type(&self) -> Type {
        match self.stored.as_slice() {
            // The game may have put a whole number there.
            [Type::Float] if self.planned.is_none() => Type::Any,
            [only] => only.clone(),
            _ => Type::Any,
        }
    }

    /// Whether it is known to hold values that no one type covers.
    pub fn is_mixed(&self) -> bool {
        !self.stored.is_empty() && self.value_type() == Type::Any
    }

    /// Whether it is known to hold a list whose items can be of any type.
    pub fn has_mixed_items(&self) -> bool {
        self.is_mixed() || !self.stored.is_empty() && self.value_type() == Type::list_of(Type::Any)
    }

    pub fn may_be_unset(&self) -> bool {
        self.planned.as_ref().is_none_or(|planned| planned.value.json.is_none())
    }
}

#[derive(Default)]
pub struct Blackboard {
    pub variables: IndexMap<String, Variable>,
    /// The variables in which cooldowns keep their state, and until when each is cooling as the agent starts.
    pub cooldowns: BTreeMap<String, f64>,
    /// The tree has no plan, which LimboAI's editor has given every tree since 1.0.
    pub may_be_old: bool,
    /// The task being converted never runs, so it needs its keys but neither reads nor writes them.
    pub is_in_disabled_branch: bool,
    /// A script that was not found may read any variable.
    pub has_unknown_readers: bool,
    keys: BTreeSet<Name>,
    /// How many variables of each name this pass has added.
    added: BTreeMap<String, usize>,
    has_learnt: bool,
}

/// Adds a type to those that are known, and says if it is new. Three that differ say as much as any more would.
fn learn(known: &mut Vec<Type>, value_type: &Type) -> bool {
    let is_new = *value_type != Type::Any && !known.contains(value_type) && known.last() != Some(&Type::Any);
    if is_new {
        known.push(if known.len() < 3 { value_type.clone() } else { Type::Any });
    }
    is_new
}

impl Blackboard {
    fn variable(&mut self, name: &str) -> &mut Variable {
        let keys: &mut BTreeSet<Name> = &mut self.keys;
        self.variables.entry(name.to_owned()).or_insert_with(|| {
            let plain: String = name.trim_start_matches(ADDED).replace(|letter: char| !letter.is_alphanumeric(), "_");
            let stem: String = if is_expression_name(&plain) { plain } else { format!("key_{plain}") };
            let numbered =
                |number: usize| Name::from(if number == 1 { stem.clone() } else { format!("{stem}_{number}") });
            let key: Name = (1..).map(numbered).find(|key| keys.insert(key.clone())).unwrap_or_default();
            Variable { key, ..Variable::default() }
        })
    }

    pub fn plan(&mut self, name: &str, planned: PlannedVariable) {
        let variable: &mut Variable = self.variable(name);
        learn(&mut variable.stored, &planned.value.value_type);
        variable.planned = Some(planned);
    }

    /// Records a use of a variable as this type, and gives its key.
    pub fn access(&mut self, name: &str, access: Access, value_type: &Type) -> Name {
        let can_run: bool = !self.is_in_disabled_branch;
        let variable: &mut Variable = self.variable(name);
        variable.is_mentioned = true;
        if can_run {
            variable.first_use.get_or_insert(access);
            variable.is_read |= access == Access::Read;
            variable.is_written |= access == Access::Write;
        }
        let known = if access == Access::Read { &mut variable.expected } else { &mut variable.stored };
        let (is_new, key) = (learn(known, value_type), variable.key.clone());
        self.has_learnt |= is_new;
        key
    }

    /// Records that a value of any type can be stored in a variable. To `access`, `any` is a type not known yet.
    pub fn widen(&mut self, name: &str) {
        let stored: &mut Vec<Type> = &mut self.variable(name).stored;
        if stored.last() != Some(&Type::Any) {
            stored.push(Type::Any);
            self.has_learnt = true;
        }
    }

    /// What is known so far of a variable.
    pub fn known(&mut self, name: &str) -> &Variable {
        self.variable(name)
    }

    /// The name of a variable that the original does not have. Each pass gives the same names.
    pub fn add(&mut self, stem: &str) -> String {
        let count: &mut usize = self.added.entry(stem.to_owned()).or_default();
        *count += 1;
        if *count == 1 { format!("{ADDED}{stem}") } else { format!("{ADDED}{stem}_{count}") }
    }

    /// A new key for one flag that a node sets and its neighbour reads.
    pub fn scratch_flag(&mut self, stem: &str) -> Name {
        let name: String = self.add(stem);
        self.variable(&name).is_scratch = true;
        self.access(&name, Access::Write, &Type::Bool)
    }

    /// Gives the time until which any cooldown with this variable is cooling as the agent starts.
    pub fn add_cooldown(&mut self, name: &str, cooling_until: f64) -> f64 {
        let known: Option<f64> = self.cooldowns.get(name).copied();
        let latest: f64 = cooling_until.max(known.unwrap_or_default());
        self.has_learnt |= known != Some(latest);
        self.cooldowns.insert(name.to_owned(), latest);
        latest
    }

    /// Whether another pass is needed, since the last one began without knowing all that it found.
    pub fn begin_pass(&mut self) -> bool {
        if !std::mem::take(&mut self.has_learnt) {
            return false;
        }
        self.added.clear();
        for variable in self.variables.values_mut() {
            (variable.first_use, variable.is_read, variable.is_written) = (None, false, false);
            variable.is_mentioned = false;
        }
        true
    }

    pub fn is_unsettled(&self) -> bool {
        self.has_learnt
    }

    /// Gives up on types that do not settle.
    pub fn forget_types(&mut self) {
        for variable in self.variables.values_mut().filter(|variable| variable.is_written && !variable.is_scratch) {
            variable.stored.push(Type::Any);
        }
    }

    /// The variables that become keys.
    pub fn used(&self) -> impl Iterator<Item = (&String, &Variable)> {
        self.variables.iter().filter(|(name, variable)| {
            variable.is_mentioned || variable.planned.is_some() && !self.cooldowns.contains_key(*name)
        })
    }

    /// The keys, with `remarks` on how they differ from the variables.
    pub fn declare(&self, is_main: bool, remarks: &mut Vec<String>) -> BTreeMap<Name, KeyDecl> {
        let mut keys = BTreeMap::new();
        for (name, variable) in self.used() {
            let is_added = name.starts_with(ADDED);
            let is_public = variable.planned.is_some() && !is_added && !name.starts_with('_');
            let scope = if is_public || !is_main && !variable.is_scratch { Scope::Parameter } else { Scope::Local };
            let mut key = KeyDecl { scope, ..KeyDecl::new(variable.value_type()) };
            key.external = is_main && variable.may_be_unset() && !variable.is_written;
            if variable.key != *name && !is_added {
                remarks.push(format!("The variable '{name}' is called '{}' here.", variable.key));
            }
            if let Some(planned) = &variable.planned {
                key.help.clone_from(&planned.help);
                key.default = planned.value.json.clone().filter(|_| planned.value.fits(&key.value_type));
                if key.default != planned.value.json {
                    remarks.push(format!("'{}' holds values of several types, so it now starts unset.", variable.key));
                }
                remarks.extend(planned.value.loss.iter().map(|loss| format!("In '{}', {loss}", variable.key)));
                if let Some(source) = &planned.source {
                    key.external = true;
                    key.help = format!("{} Stands for {source}.", key.help).trim_start().to_owned();
                    remarks.push(format!("LimboAI ties '{}' to {source}. Here the game must do that.", variable.key));
                }
            }
            keys.insert(variable.key.clone(), key);
        }
        keys
    }
}
