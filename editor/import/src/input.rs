//! The files to import.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use treewright_model::format::{FileKind, decode_text, read_file};
use treewright_model::{Code, Diagnostic, Place};

/// The endings of the files that can be imported.
pub const ENDINGS: [&str; 5] = ["xml", "btproj", "json", "b3", "tres"];

/// Said of any file in another format.
pub const FORMATS: &str = "The formats that can be imported are BehaviorTree.CPP 3 and 4 (.xml, .btproj), behavior3 \
    (.json, .b3) and LimboAI (.tres)";

/// One of the files to import.
#[derive(Clone)]
pub struct Input {
    pub path: PathBuf,
    /// The path as diagnostics show it.
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Input {
    pub fn new(path: &Path, bytes: Vec<u8>) -> Self {
        Self { path: path.to_owned(), name: path.display().to_string(), bytes }
    }

    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        Ok(Self::new(path, read_file(&path.display().to_string(), path)?))
    }

    pub fn stem(&self) -> String {
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        stem.trim_end_matches(".tree").trim_end_matches(".b3").to_owned()
    }

    /// Decided by the first XML or JSON delimiter, which is the same byte in every supported encoding.
    pub fn is_xml(&self) -> bool {
        self.bytes.iter().find(|byte| b"<{[/".contains(byte)) == Some(&b'<')
    }

    /// Refuses a file that is neither named nor begins like XML or JSON, so that it is not taken for a damaged one.
    pub fn check_format(&self) -> Result<(), Diagnostic> {
        let text: Cow<str> =
            decode_text(&self.name, &self.bytes).unwrap_or_else(|_| String::from_utf8_lossy(&self.bytes));
        let start: &str = text.trim_start();
        let is_list = start.strip_prefix('[').is_some_and(|items| items.trim_start().starts_with('{'));
        if has_ending(&self.path, &ENDINGS) || start.starts_with(['<', '{']) || is_list {
            return Ok(());
        }
        Err(unsupported(&self.name, 1, "this file's format is not supported"))
    }
}

/// The one path by which a file is known, however it was reached.
pub fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

pub fn problem_at(code: Code, file: &str, line: u32, message: impl Into<String>) -> Diagnostic {
    Diagnostic { line: Some(line), ..Diagnostic::error(code, file, Place::File, message) }
}

/// The problem of a file in a format that cannot be imported.
pub fn unsupported(file: &str, line: u32, cause: &str) -> Diagnostic {
    problem_at(Code::Format, file, line, format!("{cause}. {FORMATS}"))
}

/// Whether a title is an editor's default, such as `MainTree`. Such a tree is named after its file instead.
pub fn is_generic_title(title: &str) -> bool {
    let plain: String = title.to_lowercase().replace([' ', '_'], "");
    matches!(plain.as_str(), "" | "main" | "maintree" | "behaviortree" | "abehaviortree" | "untitled" | "root")
}

/// Whether a file's name suggests that it is another tool's.
pub fn is_importable(path: &Path) -> bool {
    has_ending(path, &ENDINGS) && FileKind::of(path).is_none()
}

pub fn has_ending(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|own| endings.iter().any(|ending| own.eq_ignore_ascii_case(ending)))
}
