//! `*.tree.json` as a Godot resource.

use std::sync::{Mutex, PoisonError};

use godot::classes::{FileAccess, IResourceFormatLoader, ResourceFormatLoader, ResourceLoader};
use godot::global::Error;
use godot::prelude::*;
use treewright_host::model::format::FileKind;

const CLASS: &str = "TreewrightTree";

/// Names a tree by its path. The text is read with the rest of the project, which it may embed.
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
struct TreewrightTree;

#[derive(GodotClass)]
#[class(init, tool, base = ResourceFormatLoader)]
struct TreewrightTreeLoader;

fn is_tree(path: &GString) -> bool {
    FileKind::of(path.to_string()) == Some(FileKind::Tree)
}

#[godot_api]
impl IResourceFormatLoader for TreewrightTreeLoader {
    fn get_recognized_extensions(&self) -> PackedStringArray {
        PackedStringArray::from([GString::from("json")])
    }

    fn recognize_path(&self, path: GString, _type: StringName) -> bool {
        is_tree(&path)
    }

    fn handles_type(&self, name: StringName) -> bool {
        name == CLASS || name == "Resource"
    }

    fn get_resource_type(&self, path: GString) -> GString {
        if is_tree(&path) { CLASS.into() } else { GString::new() }
    }

    fn load(&self, path: GString, _original_path: GString, _use_sub_threads: bool, _cache_mode: i32) -> Variant {
        if FileAccess::file_exists(&path) {
            TreewrightTree::new_gd().to_variant()
        } else {
            Error::ERR_FILE_NOT_FOUND.ord().to_variant()
        }
    }
}

static LOADER: Mutex<Option<InstanceId>> = Mutex::new(None);

pub fn add_loader() {
    let loader = TreewrightTreeLoader::new_gd();
    // Ahead of Godot's own loader of JSON.
    ResourceLoader::singleton().add_resource_format_loader_ex(&loader).at_front(true).done();
    *LOADER.lock().unwrap_or_else(PoisonError::into_inner) = Some(loader.instance_id());
}

pub fn remove_loader() {
    let id: Option<InstanceId> = LOADER.lock().unwrap_or_else(PoisonError::into_inner).take();
    if let Some(loader) = id.and_then(|id| Gd::<ResourceFormatLoader>::try_from_instance_id(id).ok()) {
        ResourceLoader::singleton().remove_resource_format_loader(&loader);
    }
}
