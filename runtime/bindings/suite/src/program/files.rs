//! Where things lie in a suite's folder, and errors that name the file.

use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

pub const SCRIPT: &str = "script.txt";

/// What `treewright run --json` printed for a case.
pub fn expected_trace(suite: &Path, case: &str) -> PathBuf {
    suite.join(format!("expected/{case}.jsonl"))
}

/// What the rehearsal's stubs and game saw in a case, as an untraced transcript.
pub fn expected_calls(suite: &Path, case: &str) -> PathBuf {
    suite.join(format!("expected/{case}.txt"))
}

pub fn read(path: &Path) -> Result<String, String> {
    fs::read_to_string(path).map_err(|error| format!("cannot read {}: {error}", path.display()))
}

pub fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<(), String> {
    let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, content));
    written.map_err(|error| format!("cannot write {}: {error}", path.display()))
}

pub fn lines(items: &[impl Display]) -> String {
    items.iter().map(|item| format!("{item}\n")).collect()
}
