//! What a project tells git about its files.

use std::io;
use std::path::Path;

/// The line of `.gitattributes` that stops git from checking files out with CRLF.
pub const KEEP_LF: &str = "*.json text=auto eol=lf";

/// Gives a new project its `.gitattributes`, unless the folder has one.
pub fn write_git_attributes(folder: &Path) -> io::Result<()> {
    let path = folder.join(".gitattributes");
    let text = format!("*.tree.json merge=treewright\n*.translation.json merge=treewright\n{KEEP_LF}\n");
    if path.exists() { Ok(()) } else { std::fs::write(path, text) }
}
