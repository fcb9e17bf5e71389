//! Declarations, files and languages.

use std::ffi::{c_char, c_void};
use std::path::Path;

use treewright_host::{EventId, Hooks, Line, NodeTypeId};

use crate::context::enter;
use crate::pointers::{array, bad_argument, optional_string, output, string, write_if_wanted};
use crate::types::*;
use crate::values::give_texts;

/// Declares a node type. `json` is its entry in a catalog. `hooks` are those that an action, decorator or composite
/// asks for; the last two always get TW_TICK. `node_type` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_declare_node(
    context: tw_context,
    name: *const c_char,
    json: *const c_char,
    hooks: u32,
    node_type: *mut u32,
) -> tw_result {
    enter(context, |cx| unsafe {
        let NodeTypeId(id) = cx.host.declare_json(string(name, "name")?, string(json, "json")?, Hooks(hooks))?;
        write_if_wanted(node_type, || id);
        Ok(())
    })
}

/// Declares an event. `json` is its entry in a catalog. `json` and `event` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_declare_event(
    context: tw_context,
    name: *const c_char,
    json: *const c_char,
    event: *mut tw_event,
) -> tw_result {
    enter(context, |cx| unsafe {
        let entry: &str = optional_string(json, "json")?.unwrap_or("{}");
        let EventId(id) = cx.host.declare_event_json(string(name, "name")?, entry)?;
        write_if_wanted(event, || id);
        Ok(())
    })
}

/// Declares the named types, node types and events of a whole catalog, the node types in order of name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_declare_catalog(context: tw_context, json: *const c_char, hooks: u32) -> tw_result {
    enter(context, |cx| cx.host.declare_catalog(unsafe { string(json, "json") }?, Hooks(hooks)))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_find_node_type(context: tw_context, name: *const c_char, node_type: *mut u32) -> tw_result {
    enter(context, |cx| {
        unsafe { output(node_type, "node_type")?.write(cx.host.find_node_type(string(name, "name")?)?.0) };
        Ok(())
    })
}

/// The contents of the game's .nodes.json file, from which the editor learns its node types.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_catalog(context: tw_context, json: *mut *const c_char) -> tw_result {
    enter(context, |cx| {
        unsafe { output(json, "json") }?.write(cx.give_string("tw_catalog", &cx.host.catalog_json()));
        Ok(())
    })
}

/// Replaces all files with those of a project's folder. A broken file stops only the trees that need it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_load_folder(context: tw_context, folder: *const c_char) -> tw_result {
    enter(context, |cx| cx.host.load_folder(Path::new(unsafe { string(folder, "folder") }?)))
}

/// Adds or replaces a tree, a translation file or a catalog's named types, by its path in the project.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_load_file(
    context: tw_context,
    path: *const c_char,
    bytes: *const c_void,
    size: usize,
) -> tw_result {
    enter(context, |cx| {
        unsafe { cx.host.load_file(string(path, "path")?, array(bytes.cast(), size, "bytes")?) };
        Ok(())
    })
}

/// A list of the path of every tree.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_tree_paths(context: tw_context, list: *mut tw_value) -> tw_result {
    enter(context, |cx| {
        unsafe { output(list, "list") }?
            .write(cx.give("tw_tree_paths", |arena| give_texts(arena, &cx.host.tree_paths())));
        Ok(())
    })
}

/// Compiles a tree. The error has a line for each cause, and `warnings` one for each warning. That may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_check(context: tw_context, path: *const c_char, warnings: *mut *const c_char) -> tw_result {
    enter(context, |cx| unsafe {
        let lines: Vec<String> = cx.host.check(string(path, "path")?)?.iter().map(ToString::to_string).collect();
        write_if_wanted(warnings, || cx.give_string("tw_check", &lines.join("\n")));
        Ok(())
    })
}

/// Moves every agent to its tree as that is now, and halts what does not go on. An agent whose tree no longer compiles
/// keeps the old one, and the error says why. `losses` has a line for each agent that lost something, and may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_reload(
    context: tw_context,
    callback: tw_callback,
    user: *mut c_void,
    losses: *mut *const c_char,
) -> tw_result {
    enter(context, |cx| unsafe {
        let text: String = cx.host.reload(&cx.bridge(callback, user))?;
        write_if_wanted(losses, || cx.give_string("tw_reload", &text));
        Ok(())
    })
}

/// A list of the languages that there are translations for: "de", "fr-CA".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_languages(context: tw_context, list: *mut tw_value) -> tw_result {
    enter(context, |cx| {
        unsafe { output(list, "list") }?
            .write(cx.give("tw_languages", |arena| give_texts(arena, &cx.host.languages())));
        Ok(())
    })
}

/// Chooses the language of new agents, and of the others after tw_reload. A null `tag` is the one that the trees are
/// written in. `is_translated` says whether there are translations for it, and may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_set_language(
    context: tw_context,
    tag: *const c_char,
    is_translated: *mut i32,
) -> tw_result {
    enter(context, |cx| unsafe {
        let is_found: bool = cx.host.set_language(optional_string(tag, "tag")?);
        write_if_wanted(is_translated, || is_found.into());
        Ok(())
    })
}

/// Words a line in the language that is chosen now. `saved` is that of a tw_line.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_line_text(
    context: tw_context,
    saved: *const c_char,
    text: *mut *const c_char,
) -> tw_result {
    enter(context, |cx| {
        let (saved, out) = unsafe { (string(saved, "saved")?, output(text, "text")?) };
        let line: Line =
            serde_json::from_str(saved).map_err(|error| bad_argument("saved", &format!("is no line: {error}")))?;
        out.write(cx.give_string("tw_line_text", &cx.host.text_of(&line)));
        Ok(())
    })
}
