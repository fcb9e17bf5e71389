//! How keys of different trees come to be the same key.

use treewright_model::{Json, Node, Scope, Sources};

/// Whether every tree that declares a key of this name and scope means the same key.
pub fn is_global(scope: Scope) -> bool {
    matches!(scope, Scope::Shared | Scope::Group)
}

/// The trees in which `key` is the same key as in `file`: that one, and for a shared or group key all that declare it so.
pub fn trees_sharing<'a>(sources: &'a Sources, file: &str, key: &str) -> Vec<&'a str> {
    let scope_in = |path: &str| Some(sources.trees.get(path)?.blackboard.get(key)?.scope);
    let global = scope_in(file).filter(|scope| is_global(*scope));
    let paths = sources.trees.keys().map(String::as_str);
    paths.filter(|path| *path == file || global.is_some() && scope_in(path) == global).collect()
}

/// What an embedding gives to the parameters of its tree, by name.
pub fn arguments(embedding: &Node) -> Option<&serde_json::Map<String, Json>> {
    embedding.params.get("keys")?.as_object()
}

/// Gives `value` to a parameter of the embedded tree. `null` removes the argument.
pub fn set_argument(embedding: &mut Node, parameter: &str, value: Json) {
    let mut given = match embedding.params.remove("keys") {
        Some(Json::Object(given)) => given,
        _ => serde_json::Map::new(),
    };
    given.insert(parameter.to_owned(), value);
    given.retain(|_, value| !value.is_null());
    if !given.is_empty() {
        embedding.params.insert("keys", given);
    }
}
