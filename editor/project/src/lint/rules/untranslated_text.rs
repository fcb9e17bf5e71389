//! Words for players inside a formula, where translators never see them.

use treewright_model::expr::expression_texts;
use treewright_model::{Place, formula_text, shortened};

use crate::lint::definition::{Check, Lint, Report};

pub const LINT: Lint = Lint {
    name: "untranslated-text",
    explanation: "A formula for a text that players see has words in quotes. They are no line, so they are never \
                  translated. Use a text with slots, or a node for each wording.",
    check: Check::Tree(check),
    fixes: |_| {},
};

fn check(report: &mut Report) {
    let file = report.file;
    for node in file.root.iter().flat_map(|root| root.walk(|branch| &branch.children)).map(|branch| branch.node) {
        for (param, formula) in node.params.iter().filter_map(|(param, value)| Some((param, formula_text(value)?))) {
            let spec = file.sources.catalog.nodes.get(&node.type_name).and_then(|spec| spec.params.get(param));
            if spec.is_some_and(|spec| spec.translate)
                && let Some(words) = shown_words(formula)
            {
                let message = format!("'{}' is inside a formula, so it is never translated", shortened(&words, 40));
                report.warn_about(node, Place::Param(node.id.clone(), param.clone()), None, message);
            }
        }
    }
}

/// The first quoted text that has a letter and is not merely compared with something.
fn shown_words(formula: &str) -> Option<String> {
    let mut texts = expression_texts(formula).into_iter();
    let found = texts.find(|(span, text)| {
        let (before, after) = (formula[..span.start].trim_end(), formula[span.end..].trim_start());
        let is_compared = before.ends_with('=') || ["==", "!=", "in "].iter().any(|sign| after.starts_with(sign));
        !is_compared && text.contains(char::is_alphabetic)
    });
    found.map(|(_, text)| text)
}
