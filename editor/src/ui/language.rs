//! The drop-down that chooses a language.

use egui::{Id, RichText, Ui};
use treewright_model::Name;
use treewright_model::lines::language_tag;
use treewright_project::document::Document;
use treewright_project::lines::languages;

use crate::ui::theme::icon;
use crate::ui::values::{choice_button, choose_or_create};

const ORIGINAL: &str = "Original";

/// Lists the project's languages, and takes the code of a new one. `None` is the one that the trees are written in.
pub fn language_chooser(ui: &mut Ui, label: &str, document: &Document, current: Option<&Name>) -> Option<Option<Name>> {
    let shown = RichText::new(format!("{} {}", icon::TRANSLATE, current.map_or(ORIGINAL, Name::as_str)));
    let button = choice_button(ui, Id::new(label), label, shown);
    let options = || {
        let mut tags = languages(document);
        tags.extend(current.cloned());
        let named = tags.into_iter().map(|tag| (Some(tag.clone()), tag.into()));
        [(None, ORIGINAL.to_owned())].into_iter().chain(named).collect()
    };
    let create = |typed: &str| {
        let new = language_tag(typed).filter(|tag| !languages(document).contains(tag));
        new.map(|tag| (Some(tag.clone()), format!("New language {tag}"))).into_iter().collect()
    };
    let chosen = choose_or_create(&button, Some(&current.cloned()), options, Some(&create));
    button.on_hover_text(format!("{label}. For a new one, type its code, such as fr or pt-BR."));
    chosen
}
