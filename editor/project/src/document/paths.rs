//! Which names a new file may have.

use treewright_model::ProjectPath;
use treewright_model::format::FileKind;

use super::content::display_name;
use super::refusal::{Outcome, Refusal};

const MAX_NAME_BYTES: usize = 200;

pub(super) fn name_taken(path: &str) -> Refusal {
    Refusal(format!("The project already has '{}'.", display_name(path)))
}

/// Whether Windows takes a file or folder of this name for a device. It ignores all from the first dot on.
pub fn is_device_name(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end_matches(' ').to_lowercase();
    let port = stem.strip_prefix("com").or_else(|| stem.strip_prefix("lpt"));
    port.is_some_and(|number| matches!(number.parse(), Ok('0'..='9' | '¹' | '²' | '³')))
        || ["con", "prn", "aux", "nul", "conin$", "conout$"].contains(&stem.as_str())
}

/// `path` with `suffix`, and if need be a number, after its name, so that it is not taken.
pub fn free_path(path: &str, suffix: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let (name, ending) = path.split_at(display_name(path).len());
    let numbered = (2_u32..).map(|number| format!("{name}{suffix}-{number}{ending}"));
    let mut candidates = std::iter::once(format!("{name}{suffix}{ending}")).chain(numbered);
    candidates.find(|path| !is_taken(path)).unwrap_or_default()
}

/// Refuses a new path with a folder that `others` have only in another letter case. On Windows and macOS the two
/// would be one folder.
pub(super) fn check_folder_case<'a>(path: &str, others: impl Iterator<Item = &'a str> + Clone) -> Outcome {
    for (depth, folder) in ProjectPath::new(path).folders().enumerate() {
        let mut folders = others.clone().filter_map(|other| ProjectPath::new(other).folders().nth(depth));
        if !folders.clone().any(|other| other == folder)
            && let Some(other) = folders.find(|other| other.as_str().to_lowercase() == folder.as_str().to_lowercase())
        {
            return Err(format!("The project already has the folder '{other}'. Use that spelling.").into());
        }
    }
    Ok(())
}

/// Refuses a path that leaves the project, is hidden from it, or would not work on a teammate's system.
pub fn check_new_path<'a>(path: &str, others: impl IntoIterator<Item = &'a str>) -> Outcome {
    if let Some(sign) = path.chars().find(|sign| sign.is_control() || r#"<>:"|?*\"#.contains(*sign)) {
        return Err(format!("A file's name cannot contain {sign:?}.").into());
    }
    if FileKind::of(path) == Some(FileKind::Catalog) && ProjectPath::new(path).folder() != ProjectPath::ROOT {
        return Err("A catalog must stay in the project's top folder.".into());
    }
    for step in ProjectPath::new(display_name(path)).steps() {
        if step.is_empty() {
            return Err("Give a name inside the project, such as ai/guard.".into());
        } else if step.starts_with(['.', ' ']) || step.ends_with(['.', ' ']) {
            return Err("A name cannot begin or end with a dot or a space.".into());
        } else if is_device_name(step) {
            return Err(format!("Windows does not allow the name '{step}'.").into());
        } else if step.len() > MAX_NAME_BYTES {
            return Err("That name is too long.".into());
        }
    }
    let others: Vec<&str> = others.into_iter().collect();
    // If the project has files there, it is no build folder.
    let is_in_target = |path: &str| path.starts_with("target/");
    if is_in_target(path) && !others.iter().copied().any(is_in_target) {
        return Err("'target' in the top folder is left out if Cargo builds there. Choose another name.".into());
    }
    let lowercase = path.to_lowercase();
    others.into_iter().find(|other| other.to_lowercase() == lowercase).map_or(Ok(()), |other| Err(name_taken(other)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_allowed(name: &str) -> bool {
        check_new_path(&format!("{name}.tree.json"), []).is_ok()
    }

    #[test]
    fn every_device_name_of_windows_is_refused() {
        for name in ["com1", "LPT9", "com²", "aux.old", "nul .old", "ai/Con.v2/guard", "conin$"] {
            assert!(!is_allowed(name), "{name}");
        }
        for name in ["com", "com10", "combat", "old.aux", "auxiliary"] {
            assert!(is_allowed(name), "{name}");
        }
    }

    #[test]
    fn only_a_new_top_folder_may_not_be_called_target() {
        assert!(is_allowed("ai/target/pick"));
        assert!(!is_allowed("target/pick"));
        assert!(check_new_path("target/pick.tree.json", ["target/aim.tree.json"]).is_ok());
    }
}
