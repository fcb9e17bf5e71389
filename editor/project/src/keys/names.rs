//! Names for keys.

use treewright_model::expr::is_expression_name;
use treewright_model::{Name, Tree};

/// Refuses a name that `tree` has already, or that an expression could not use.
pub fn check_key_name(tree: &Tree, name: &str) -> Result<(), String> {
    if tree.blackboard.contains_key(name) {
        Err(format!("There is already a key '{name}'."))
    } else if is_expression_name(name) {
        Ok(())
    } else if name.starts_with(char::is_alphabetic)
        && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
    {
        Err(format!("'{name}' has a meaning of its own in expressions."))
    } else {
        Err("A key's name starts with a letter, and has only letters, digits and _.".to_owned())
    }
}

/// What was typed, with `_` in place of its spaces.
pub fn key_name_from(typed: &str) -> String {
    typed.split_whitespace().collect::<Vec<&str>>().join("_")
}

/// A valid key name that `tree` does not have yet: `wanted`, with a number added if it is taken.
pub fn unused_key_name(tree: &Tree, wanted: &str) -> Name {
    let plain: String = wanted.chars().map(|letter| if letter.is_alphanumeric() { letter } else { '_' }).collect();
    let stem: &str = if is_expression_name(&plain) { &plain } else { "key" };
    let mut name = stem.to_owned();
    for number in 2.. {
        if !tree.blackboard.contains_key(name.as_str()) {
            break;
        }
        name = format!("{stem}_{number}");
    }
    name.into()
}
