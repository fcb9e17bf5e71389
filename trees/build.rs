//! Lists the sample project's files, so that a new one is embedded without being named anywhere.

use std::fmt::Write as _;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

const ENDINGS: [&str; 6] = [".nodes.json", ".tree.json", ".scenario.json", ".translation.json", ".png", ".wav"];

fn main() -> io::Result<()> {
    let folder = |variable: &str| env::var_os(variable).map(PathBuf::from).ok_or(io::ErrorKind::NotFound);
    let mut paths: Vec<String> = Vec::new();
    collect(&folder("CARGO_MANIFEST_DIR")?, "", &mut paths)?;
    paths.sort();

    let mut code = String::from("&[\n");
    for path in paths {
        let _ = writeln!(code, r#"({path:?}, include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/", {path:?}))),"#);
    }
    println!("cargo::rerun-if-changed=.");
    fs::write(folder("OUT_DIR")?.join("files.rs"), code + "]")
}

fn collect(folder: &Path, prefix: &str, paths: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry: fs::DirEntry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with('.') || name == "target" {
            continue;
        }
        if entry.file_type()?.is_dir() {
            collect(&entry.path(), &format!("{prefix}{name}/"), paths)?;
        } else if ENDINGS.iter().any(|ending| name.ends_with(ending)) {
            paths.push(format!("{prefix}{name}"));
        }
    }
    Ok(())
}
