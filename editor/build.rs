//! Gives the Windows program its icon, version information, manifest and stack.

use std::{env, io};

/// What Linux and macOS give the main thread. Windows gives 1 MiB.
const STACK_BYTES: usize = 8 << 20;

fn main() -> io::Result<()> {
    let (icon, manifest) = ("packaging/icon/treewright.ico", "packaging/treewright.manifest");
    println!("cargo::rerun-if-changed={icon}\ncargo::rerun-if-changed={manifest}");
    if env::var_os("CARGO_CFG_WINDOWS").is_none() {
        return Ok(());
    }
    let is_msvc = env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|name| name == "msvc");
    println!("cargo::rustc-link-arg-bins={}{STACK_BYTES}", if is_msvc { "/STACK:" } else { "-Wl,--stack," });
    winresource::WindowsResource::new()
        .set_icon(icon)
        .set_manifest_file(manifest)
        .set("ProductName", "Treewright")
        .set("FileDescription", "Treewright")
        .set("OriginalFilename", "treewright.exe")
        .set("LegalCopyright", "Licensed under MIT or Apache-2.0")
        .compile()
}
