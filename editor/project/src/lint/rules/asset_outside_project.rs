//! An asset whose path leaves the project's folder.

use std::path::Path;

use treewright_model::ProjectPath;

use crate::lint::definition::{Check, Lint, Report};

pub const LINT: Lint = Lint {
    name: "asset-outside-project",
    explanation: "An asset's path is absolute, or climbs out of the project with `..`. The file may exist on this \
                  computer, but teammates and builds get only the project's folder.",
    check: Check::Tree(check),
    fixes: |fixer| fixer.replace_value(),
};

fn check(report: &mut Report) {
    let file = report.file;
    for asset in file.assets.iter().filter(|asset| ProjectPath::new(&asset.path).leaves_project()) {
        let relative = file.folder.and_then(|folder| relative_to(folder, &asset.path));
        let fault = if relative.is_some() { "has an absolute path" } else { "is outside the project" };
        let message = format!("the asset '{}' {fault}, so other computers may not find it", asset.path);
        report.warn_asset(asset, relative.as_deref(), message);
    }
}

/// The project path for an absolute path into the project. The disk is not asked, since the path may be a network's.
fn relative_to(folder: &Path, asset: &str) -> Option<String> {
    let relative = Path::new(asset).strip_prefix(std::path::absolute(folder).ok()?).ok()?;
    Some(ProjectPath::with_slashes(relative.to_str()?)).filter(|path| !ProjectPath::new(path).leaves_project())
}
