//! The manual, and its window.

use egui_kittest::kittest::Queryable;
use treewright_model::built_ins;

use super::manual::{file, follow, pages};
use super::markdown::Block;
use crate::command::PanelRequest;
use crate::testing::Editor;

#[test]
fn every_link_and_picture_of_the_manual_leads_somewhere() {
    let mut broken = Vec::new();
    for (at, page) in pages().iter().enumerate() {
        for block in &page.blocks {
            let links: Vec<&String> = match block {
                Block::Paragraph { spans, .. } => spans.iter().flat_map(|span| &span.link).collect(),
                Block::Table(rows) => rows.iter().flatten().flatten().flat_map(|span| &span.link).collect(),
                Block::Image { path, .. } => vec![path],
                _ => Vec::new(),
            };
            let works = |link: &str| link.starts_with("https://") || follow(link, at).is_some() || file(link).is_some();
            broken.extend(links.into_iter().filter(|link| !works(link)).map(|link| format!("{}: {link}", page.file)));
        }
    }
    assert_eq!(broken, [""; 0]);
    for name in built_ins().nodes.keys() {
        assert!(follow(&format!("nodes.md#{}", name.to_lowercase()), 0).is_some(), "{name}");
    }
}

#[test]
fn help_opens_the_manual_follows_links_searches_and_goes_back() {
    let mut editor = Editor::new(&[]);
    let is_in_view = |editor: &Editor, words: &str| {
        editor.query_all_by_label_contains(words).any(|node| (0.0..900.0).contains(&node.rect().top()))
    };
    editor.press("Shift+F1");
    assert!(is_in_view(&editor, "How to build, change and look after trees."));
    editor.get_by_label("your first mission").click_accesskit();
    editor.settle();
    assert!(is_in_view(&editor, "In ten minutes"));
    editor.click("Back in the manual");
    assert!(is_in_view(&editor, "How to build, change and look after trees."));
    editor.fill("Search the manual", "waitforevent");
    editor.press("Enter");
    editor.settle();
    assert!(is_in_view(&editor, "Keeps running until an event arrives"));
    editor.press("Escape");
    assert!(!editor.has("Search the manual"));
}

#[test]
fn a_recipe_opens_in_a_copy_of_the_recipes() {
    let mut editor = Editor::new(&[]);
    editor.apply(PanelRequest::Help("recipes.md".into()));
    editor.get_all_by_label("Open this recipe").last().unwrap().click_accesskit();
    editor.settle();
    assert!(editor.workbench().root().unwrap().ends_with("recipes"));
    assert!(editor.workbench().active_tree().is_some());
    assert_eq!(editor.workbench().all_problems().count(), 0);
}
