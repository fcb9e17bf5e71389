//! What can be checked of the package without a C# compiler. `TREEWRIGHT_UPDATE_DOCS=1` writes what is out of date.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

const HERE: &str = env!("CARGO_MANIFEST_DIR");
const HOW_TO_UPDATE: &str = "run `TREEWRIGHT_UPDATE_DOCS=1 cargo test -p treewright-csharp`";

fn is_updating() -> bool {
    std::env::var_os("TREEWRIGHT_UPDATE_DOCS").is_some()
}

fn all_under(folder: &str) -> impl Iterator<Item = PathBuf> {
    let entries = WalkDir::new(Path::new(HERE).join(folder)).min_depth(1).sort_by_file_name();
    entries.into_iter().map(|entry| entry.unwrap().into_path())
}

#[test]
fn the_imports_are_current() {
    let folder = tempfile::tempdir().unwrap();
    let raw = folder.path().join("Native.cs");
    all_under("../c/src")
        .filter(|path| path.is_file())
        .fold(csbindgen::Builder::default(), csbindgen::Builder::input_extern_file)
        .csharp_namespace("Treewright.Interop")
        .csharp_class_name("Native")
        .csharp_dll_name("treewright_c")
        .csharp_dll_name_if("UNITY_IOS && !UNITY_EDITOR", "__Internal")
        .csharp_generate_const_filter(|name| name.starts_with("TW_"))
        .generate_csharp_file(&raw)
        .unwrap();

    // The header has the comments. Mono would marshal a delegate in each call, so the callback goes as an address.
    let raw = fs::read_to_string(raw).unwrap().replace("delegate* unmanaged[Cdecl]<void*, tw_call*, int>", "IntPtr");
    let lines = raw.lines().filter(|line| !line.trim().is_empty() && !line.trim().starts_with("///"));
    let generated: String = lines.map(|line| format!("{line}\n")).collect();

    let imports = Path::new(HERE).join("package/Runtime/Core/Interop/Native.g.cs");
    if is_updating() {
        fs::write(&imports, &generated).unwrap();
    }
    assert!(fs::read_to_string(imports).unwrap() == generated, "{HOW_TO_UPDATE}");
}

#[test]
fn every_file_and_folder_has_a_meta_with_a_guid_of_its_own() {
    let mut guids = HashSet::new();
    for path in all_under("package") {
        if path.extension().is_some_and(|ending| ending == "meta") {
            assert!(path.with_extension("").exists(), "{} is left over", path.display());
            continue;
        }
        let meta = path.with_added_extension("meta");
        if is_updating() && !meta.exists() {
            let kind = if path.is_dir() { "folderAsset: yes\n" } else { "" };
            fs::write(&meta, format!("fileFormatVersion: 2\nguid: {:032x}\n{kind}", fastrand::u128(..))).unwrap();
        }
        let text = fs::read_to_string(&meta).unwrap_or_else(|_| panic!("no {}: {HOW_TO_UPDATE}", meta.display()));
        let guid = text.lines().find_map(|line| line.strip_prefix("guid: ")).unwrap();
        assert!(guids.insert(guid.to_owned()), "{} repeats a GUID", meta.display());
    }
}

#[test]
fn the_package_has_the_projects_version() {
    let manifest = fs::read_to_string(Path::new(HERE).join("package/package.json")).unwrap();
    assert!(manifest.contains(concat!(r#""version": ""#, env!("CARGO_PKG_VERSION"), '"')));
}
