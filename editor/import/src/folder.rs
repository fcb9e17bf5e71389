//! Finds the files to import in a folder, such as a whole repository.

use std::fs;
use std::path::{Path, PathBuf};

use treewright_model::format::decode_text;
use treewright_model::{Code, Diagnostic, Place};

use super::input::{FORMATS, Input, has_ending, is_importable};
use super::limboai;

/// The files below `folder` that hold trees or node types, in the order of their paths. Hidden entries, links to
/// folders and `node_modules` are passed over.
pub fn find_inputs(folder: &Path) -> Result<Vec<Input>, Diagnostic> {
    let problem =
        |path: &Path, cause: String| Diagnostic::error(Code::Format, &path.display().to_string(), Place::File, cause);
    let (mut pending, mut paths): (Vec<PathBuf>, Vec<PathBuf>) = (vec![folder.to_owned()], Vec::new());
    while let Some(next) = pending.pop() {
        let entries = fs::read_dir(&next).and_then(Iterator::collect::<Result<Vec<fs::DirEntry>, _>>);
        for entry in entries.map_err(|error| problem(&next, format!("cannot read this folder: {error}")))? {
            let name = entry.file_name();
            if name.as_encoded_bytes().starts_with(b".") || name == "node_modules" {
                continue;
            }
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                pending.push(entry.path());
            } else if (is_importable(&entry.path()) || has_ending(&entry.path(), &["tscn"])) && entry.path().is_file() {
                paths.push(entry.path());
            }
        }
    }
    paths.sort_by(|left, right| (left.parent(), left).cmp(&(right.parent(), right)));
    let mut inputs = Vec::new();
    for path in paths {
        match Input::read(&path) {
            Ok(input) => inputs.extend(holds_trees(&input).then_some(input)),
            // Too large for a tree: a repository's own data.
            Err(problem) if problem.code == Code::Limit => {}
            Err(problem) => return Err(problem),
        }
    }
    if inputs.is_empty() {
        return Err(problem(folder, format!("this folder holds no files to import. {FORMATS}")));
    }
    Ok(inputs)
}

/// Tells a tree's file from a repository's other XML, JSON and Godot resources, even if it is damaged.
fn holds_trees(input: &Input) -> bool {
    let text = decode_text(&input.name, &input.bytes).unwrap_or_else(|_| String::from_utf8_lossy(&input.bytes));
    let has = |part: &str| text.contains(part);
    if has_ending(&input.path, &["tscn"]) {
        // A scene cannot be imported, but the report is to say so.
        has("[sub_resource type=\"BehaviorTree\"")
    } else if limboai::is_resource(input) {
        limboai::may_be_tree(&text)
    } else if input.is_xml() {
        has("<BehaviorTree") || has("<TreeNodesModel") || has("BTCPP_format")
    } else {
        has("\"custom_nodes\"") || has("\"nodes\"") && has("\"root\"") && has("\"name\"")
    }
}
