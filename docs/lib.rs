//! The manual that is built into the Treewright editor: its pages, their pictures, the recipes and the schemas.

/// Every file, in order of path: its path within the manual, with `/`, and its content.
pub static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/files.rs"));
