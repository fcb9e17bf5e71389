//! The native half of the Godot addon: the tree resource, and the host that the addon's scripts call.
//!
//! Only `TreewrightTree` is public. `TreewrightHost` may change in any version.

mod bridge;
mod current_call;
mod dispatch;
mod entry;
mod folder;
mod host_class;
mod parameters;
mod saves;
mod script_type;
mod tree_resource;
mod values;
