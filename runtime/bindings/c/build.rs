//! Names the shared library by its file, so that a game finds it beside itself and not where it was built.

fn main() {
    let link_with = |argument: &str| println!("cargo::rustc-cdylib-link-arg={argument}");
    match std::env::var("CARGO_CFG_TARGET_OS").unwrap_or_default().as_str() {
        "macos" | "ios" => link_with("-Wl,-install_name,@rpath/libtreewright_c.dylib"),
        "linux" | "android" => link_with("-Wl,-soname,libtreewright_c.so"),
        _ => {}
    }
    println!("cargo::rerun-if-changed=build.rs");
}
