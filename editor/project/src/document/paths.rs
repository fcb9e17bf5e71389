//! Which names a new file may have.

use treewright_model::format::FileKind;

use super::content::display_name;
use super::refusal::{Outcome, Refusal};

pub(super) fn name_taken(path: &str) -> Refusal {
    Refusal(format!("The project already has '{}'.", display_name(path)))
}

/// Refuses a path that leaves the project, is hidden from it, or would not work on a teammate's system.
pub fn check_new_path<'a>(path: &str, others: impl IntoIterator<Item = &'a str>) -> Outcome {
    const LONGEST_NAME: usize = 200;
    if let Some(sign) = path.chars().find(|sign| sign.is_control() || r#"<>:"|?*\"#.contains(*sign)) {
        return Err(format!("A file's name cannot contain {sign:?}.").into());
    }
    if FileKind::of(path) == Some(FileKind::Catalog) && path.contains('/') {
        return Err("A catalog must stay in the project's top folder.".into());
    } else if path.rsplit('/').skip(1).any(|folder| folder == "target") {
        return Err("Folders named 'target' are left out of projects. Choose another name.".into());
    }
    for step in display_name(path).split('/') {
        if step.is_empty() {
            return Err("Give a name inside the project, such as ai/guard.".into());
        } else if step.starts_with(['.', ' ']) || step.ends_with(['.', ' ']) {
            return Err("A name cannot begin or end with a dot or a space.".into());
        } else if ["con", "prn", "aux", "nul"].contains(&step.to_lowercase().as_str()) {
            return Err(format!("Windows does not allow the name '{step}'.").into());
        } else if step.len() > LONGEST_NAME {
            return Err("That name is too long.".into());
        }
    }
    let lowercase: String = path.to_lowercase();
    others.into_iter().find(|other| other.to_lowercase() == lowercase).map_or(Ok(()), |other| Err(name_taken(other)))
}
