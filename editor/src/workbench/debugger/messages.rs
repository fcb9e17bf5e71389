//! A scenario's problems as a designer reads them, with titles in place of the addresses in its file.

use treewright_model::format::node_label;
use treewright_model::{Address, Diagnostic};
use treewright_project::document::{Document, Refusal, display_name};

/// How the message of an address that names nothing begins.
const NO_NODE: &str = "the tree has no node '";

pub fn plain_message(document: &Document, problem: &Diagnostic) -> String {
    let Some(tree) = document.scenario(&problem.file).map(|scenario| scenario.tree_path()) else {
        return problem.message.clone();
    };
    if problem.message.starts_with(NO_NODE) {
        return "a node that this names is no longer in the tree".to_owned();
    }
    let title = |address: &str| Some(node_label(document.resolve(&tree, address)?.node, document.catalog()));
    let embedded_key = |address: Address| {
        let embedding = address.embedding()?;
        let embedding_title = |outer: &str| {
            title(outer).or_else(|| problem.message.contains(" key '").then(|| "a deleted tree".to_owned()))
        };
        Some(format!("{} (in {})", address.name(), embedding_title(embedding.as_str())?))
    };
    let pieces: Vec<&str> = problem.message.split('\'').collect();
    let plain = pieces.iter().enumerate().map(|(at, piece)| {
        let named = match piece.strip_prefix('#') {
            Some(address) => title(address),
            None if at > 0 && pieces[at - 1].ends_with("node ") => title(piece),
            None if piece.contains(' ') => None,
            None => embedded_key(Address::new(piece)),
        };
        named.unwrap_or_else(|| (*piece).to_owned())
    });
    plain.collect::<Vec<String>>().join("'")
}

pub(super) fn cannot_play(document: &Document, problems: &[Diagnostic]) -> Refusal {
    let Some(first) = problems.first() else { return "This tree cannot be played.".into() };
    let more: String = if problems.len() > 1 { format!(" (and {} more)", problems.len() - 1) } else { String::new() };
    format!(
        "Cannot play '{}': {}{more}.",
        display_name(&first.file),
        plain_message(document, first).trim_end_matches('.')
    )
    .into()
}
