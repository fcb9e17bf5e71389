//! What Godot calls as it loads and unloads the library.

#![allow(unsafe_code, reason = "Godot's entry point")]

use godot::prelude::*;

use crate::{host_class, tree_resource};

struct Extension;

#[gdextension]
unsafe impl ExtensionLibrary for Extension {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Scene {
            tree_resource::add_loader();
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::Scene {
            host_class::close();
            tree_resource::remove_loader();
        }
    }
}
