//! Lists the manual's files, so that a new one is embedded without being named anywhere.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use walkdir::WalkDir;

fn main() -> Result<(), Box<dyn Error>> {
    let mut rows = Vec::new();
    let entries = WalkDir::new(".").sort_by_file_name().into_iter().filter_entry(|entry| entry.file_name() != "target");
    for entry in entries {
        let path = entry?.path().strip_prefix(".")?.to_string_lossy().replace('\\', "/");
        if [".md", ".png", ".json"].iter().any(|ending| path.ends_with(ending)) && !path.starts_with('.') {
            rows.push(format!(r#"({path:?}, include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/", {path:?})))"#));
        }
    }
    println!("cargo::rerun-if-changed=.");
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("files.rs"), format!("&[{}]", rows.join(",\n")))?)
}
