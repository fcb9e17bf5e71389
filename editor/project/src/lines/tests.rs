use serde_json::json;
use treewright_model::format::{read_catalog, read_tree};
use treewright_model::lines::{SourceLine, Unusable};
use treewright_model::{Json, Name};

use super::*;
use crate::document::{Content, Document, Structure, Target, Transaction, WorkingCopy};
use crate::fixtures::{MAIN, file_text, refactor};
use crate::merge::{Side, merge_content};
use crate::refactor::move_files;

const RADIO: &str = "a/radio.tree.json";
const FRENCH: &str = "translations/fr.translation.json";

fn tree(fields: Json) -> Content {
    read_tree("", file_text(fields).as_bytes()).into_result().unwrap().into()
}

/// A mission as the first release wrote one: no line has an id.
fn mission() -> Document {
    let text = json!({ "type": "string", "translate": true });
    let catalog = file_text(json!({ "nodes": {
        "Say": { "kind": "action", "params": { "speaker": { "type": "string", "default": "Narrator" }, "text": text } },
        "Ask": { "kind": "action", "params": { "choices": { "type": "list", "item": { "type": "record", "fields": {
            "text": text, "tag": "string", "speaker": { "type": "string", "optional": true } } } } } } } }));
    let embed = |id: &str, words: &str| json!({ "id": id, "type": "EmbeddedTree", "params": { "tree": RADIO, "keys": { "words": words, "mood": "calm" } } });
    let main = json!({ "blackboard": { "left": { "type": "int", "default": 3 } },
        "root": { "id": "root", "type": "Sequence", "children": [
            { "id": "dock", "type": "Sequence", "name": "Dock", "children": [
                { "id": "hello", "type": "Say", "note": "Warmly.", "params": { "speaker": "Mira", "text": "Press {A}" } },
                { "id": "ask", "type": "Ask", "name": "Choice", "params": { "choices": [
                    { "text": "Yes", "tag": "y", "speaker": "You" }, { "text": "No", "tag": "n" } ] } } ] },
            embed("first", "Come in"),
            { "id": "count", "type": "Say", "params": { "text": { "$text": "{left} left" } } },
            embed("second", "Over") ] } });
    let radio = json!({
        "blackboard": { "words": { "type": "string", "scope": "parameter" },
                        "mood": { "type": "enum", "values": ["calm"], "scope": "parameter" } },
        "root": { "id": "root", "type": "Sequence", "children": [
            { "id": "hello", "type": "Say", "params": { "text": "Static" } },
            { "id": "mood", "type": "Say", "params": { "text": { "$key": "mood" } } },
            { "id": "words", "type": "Say", "params": { "text": { "$key": "words" } } } ] } });
    let catalog = read_catalog("", catalog.as_bytes()).into_result().unwrap();
    let files = [(MAIN, tree(main)), (RADIO, tree(radio)), ("game.nodes.json", catalog.into())];
    Document::new(files.map(|(path, content)| (path.to_owned(), content)), 0)
}

fn lines(document: &Document) -> Vec<SourceLine> {
    script(document.sources()).into_iter().map(|each| each.line).collect()
}

fn line(document: &Document, text: &str) -> SourceLine {
    lines(document).into_iter().find(|line| line.text == text).unwrap()
}

/// Each line's id and text, whatever their order.
fn ids(document: &Document) -> Vec<(Name, String)> {
    let mut ids: Vec<_> = lines(document).into_iter().map(|line| (line.id, line.text)).collect();
    ids.sort();
    ids
}

fn edit(document: &mut Document, change: impl FnOnce(&mut WorkingCopy)) {
    refactor(document, |copy| {
        change(copy);
        Ok(())
    })
    .unwrap();
}

fn french(document: &Document) -> LanguageFiles {
    LanguageFiles::of(document, &"fr".into()).unwrap()
}

fn translate(document: &mut Document, source: &str, text: &str) {
    let (line, files) = (line(document, source), french(document));
    edit(document, |copy| set_translation(copy, files, [(&line, text.to_owned())]));
}

fn reword(document: &mut Document, old: &str, new: &str) {
    let line = line(document, old);
    edit(document, |copy| set_line(copy, &line, new.to_owned()));
}

fn in_french(document: &Document, source: &str) -> (String, Standing) {
    let (line, files) = (line(document, source), french(document));
    (files.text(&line), files.standing(&line))
}

fn named() -> Document {
    let mut document = mission();
    document.commit(export(&document, None).unwrap().naming).unwrap();
    document
}

fn structure(document: &Document) -> Structure<'_> {
    Structure { document, top: MAIN }
}

#[test]
fn the_script_is_in_story_order_with_each_embedded_tree_once() {
    let told =
        |each: ScriptLine| format!("{}|{}|{}|{}|{}", each.tree(), each.branch, each.speaker, each.role, each.line.text);
    let told: Vec<String> = script(mission().sources()).into_iter().map(told).collect();
    let wanted = [
        "main|Dock|Mira|Say: text|Press {{A}}",
        "main|Dock › Choice|You|Ask: choices 1 text|Yes",
        "main|Dock › Choice||Ask: choices 2 text|No",
        "main|||a/radio: words|Come in",
        "a/radio||Narrator|Say: text|Static",
        "main||Narrator|Say: text|{left} left",
        "main|||a/radio: words|Over",
    ];
    assert_eq!(told, wanted);
}

#[test]
fn a_case_names_its_branch_and_an_answer_is_not_the_asker_s() {
    let catalog = file_text(json!({ "nodes": { "Ask": { "kind": "action", "params": {
        "speaker": "string", "text": { "type": "string", "translate": true },
        "answers": { "type": "list", "item": "string", "translate": true } } } } }));
    let catalog = read_catalog("", catalog.as_bytes()).into_result().unwrap();
    let ask = json!({ "type": "Ask", "params": { "speaker": "Guide", "text": "How?", "answers": ["Quietly."] } });
    let story = tree(json!({ "root": { "type": "Switch", "name": "Way", "children": [ask] } }));
    let document = Document::new([(MAIN.to_owned(), story), ("game.nodes.json".to_owned(), catalog.into())], 0);
    let told = |each: &ScriptLine| format!("{}|{}", each.branch, each.speaker);
    let told: Vec<String> = script(document.sources()).iter().map(told).collect();
    assert_eq!(told, ["Way › Otherwise|Guide", "Way › Otherwise|"]);
}

#[test]
fn ids_survive_moves_extraction_and_renames_whether_written_or_not() {
    let edits: [fn(&mut Document); 4] = [
        |document| _ = refactor(document, |copy| copy.extract(MAIN, "dock", "dock.tree.json")).unwrap(),
        |document| {
            let moves = [(MAIN.to_owned(), "z.tree.json".to_owned()), (RADIO.to_owned(), "r.tree.json".to_owned())];
            document.commit(move_files(document, String::new(), &moves)).unwrap();
        },
        |document| {
            let moved = structure(document).move_to(&["hello".into()], &Target::After("first/hello".into())).unwrap();
            document.commit(moved.transaction).unwrap();
        },
        |document| {
            let swap = |node: &mut treewright_model::Node| {
                node.params.get_mut("choices").unwrap().as_array_mut().unwrap().reverse()
            };
            document.commit(Transaction::new("").edit_node(MAIN, "ask", swap)).unwrap();
        },
    ];
    for (number, edit) in edits.into_iter().enumerate() {
        for mut document in [mission(), named()] {
            edit(&mut document);
            assert_eq!(ids(&document), ids(&mission()), "edit {number}");
        }
    }
}

#[test]
fn an_edit_keeps_the_id_even_if_it_writes_a_plain_string_and_touches_no_other_line() {
    for mut document in [mission(), named()] {
        let (id, other) = (line(&document, "Press {{A}}").id, line(&document, "Yes"));
        document
            .commit(Transaction::new("").edit_node(MAIN, "hello", |node| node.params.insert("text", "Hi")))
            .unwrap();
        assert_eq!(line(&document, "Hi").id, id);
        assert_eq!(line(&document, "Yes"), other);
    }
}

#[test]
fn a_copy_gets_a_new_id_and_a_cut_line_keeps_its_own_once() {
    [mission(), named()].into_iter().for_each(cut_and_paste_twice);
}

fn cut_and_paste_twice(mut document: Document) {
    let before = ids(&document);
    let (fragment, origin) = structure(&document).copy(&["dock".into()]).unwrap();
    let paste = |document: &mut Document| {
        let pasted = structure(document).paste("", fragment.clone(), &origin, &Target::After("count".into())).unwrap();
        document.commit(pasted.transaction).unwrap();
    };
    document.commit(structure(&document).delete("Cut", &["dock".into()]).unwrap().transaction).unwrap();
    paste(&mut document);
    assert_eq!(ids(&document), before);

    paste(&mut document);
    document.commit(structure(&document).duplicate(&["count".into()]).unwrap().transaction).unwrap();
    assert_eq!(lines(&document).len(), before.len() + 4);
    assert_eq!(repeated_ids(document.sources()), []);
    assert!(before.iter().all(|line| ids(&document).contains(line)));
}

#[test]
fn a_line_stays_one_when_it_is_extracted_from_the_tree_that_shows_its_key() {
    let mut document = mission();
    let story = tree(json!({ "blackboard": { "said": "string" }, "root": { "type": "Sequence", "children": [
        { "id": "set", "type": "Set", "params": { "key": "said", "value": "'Halt'" } },
        { "type": "Say", "params": { "text": { "$key": "said" } } } ] } }));
    document.reload(Vec::new(), vec![("story.tree.json".to_owned(), Some(story))]);
    let before = ids(&document);
    refactor(&mut document, |copy| copy.extract("story.tree.json", "set", "set.tree.json")).unwrap();
    assert_eq!(ids(&document), before);
}

#[test]
fn a_new_item_does_not_take_the_id_of_the_line_that_it_displaced() {
    let mut document = named();
    translate(&mut document, "Yes", "Oui");
    let add = |node: &mut treewright_model::Node| {
        node.params.get_mut("choices").unwrap().as_array_mut().unwrap().insert(0, json!({ "text": "", "tag": "m" }));
    };
    document.commit(Transaction::new("").edit_node(MAIN, "ask", add)).unwrap();
    assert_eq!(repeated_ids(document.sources()), []);
    translate(&mut document, "", "Rien");
    reword(&mut document, "", "Maybe");
    assert_ne!(line(&document, "Maybe").id, line(&document, "Yes").id);
    assert_eq!(in_french(&document, "Yes"), ("Oui".to_owned(), Standing::Translated));
}

#[test]
fn an_inlined_or_duplicated_tree_has_new_ids_and_the_same_translations() {
    let mut document = mission();
    translate(&mut document, "Static", "Friture");
    translate(&mut document, "Come in", "Répondez");
    let before = ids(&document);
    refactor(&mut document, |copy| copy.inline(MAIN, "first")).unwrap();
    document.commit(Transaction::new("").put("copy.tree.json", document.content(RADIO).unwrap().clone())).unwrap();

    assert!(before.iter().all(|line| ids(&document).contains(line)));
    assert_eq!(repeated_ids(document.sources()), []);
    let said: Vec<String> = lines(&document).iter().map(|line| french(&document).text(line)).collect();
    assert_eq!(said.iter().filter(|text| *text == "Friture").count(), 3);
    assert_eq!(in_french(&document, "Come in"), ("Répondez".to_owned(), Standing::Translated));
}

#[test]
fn a_value_given_to_two_nodes_at_once_leaves_each_its_id() {
    let mut document = named();
    let (hello, count) = (line(&document, "Press {{A}}").id, line(&document, "{left} left").id);
    let value = json!({ "$text": "Same", "id": hello });
    edit(&mut document, |copy| {
        copy.edit_all_nodes(
            |node| node.id == "count" || node.note == "Warmly.",
            |node| node.params.insert("text", value.clone()),
        );
    });
    let same: Vec<Name> = lines(&document).into_iter().filter(|line| line.text == "Same").map(|line| line.id).collect();
    assert_eq!(same, [hello, count]);
}

#[test]
fn going_back_to_the_saved_file_leaves_nothing_unsaved() {
    let mut document = named();
    let saved = [MAIN, RADIO].map(|path| (path, document.saved_content(path).unwrap().clone()));
    document
        .commit(saved.into_iter().fold(Transaction::new(""), |all, (path, content)| all.put(path, content)))
        .unwrap();
    assert!(document.unsaved_paths().is_empty());
}

#[test]
fn of_two_lines_with_one_id_the_translated_one_keeps_it() {
    let mut document = mission();
    translate(&mut document, "Static", "Friture");
    let id = line(&document, "Static").id;
    let by_hand = tree(json!({ "root": { "type": "Say", "params": { "text": { "$text": "Other", "id": id } } } }));
    document.reload(Vec::new(), vec![("a.tree.json".to_owned(), Some(by_hand))]);
    assert_eq!(repeated_ids(document.sources()).len(), 1);
    assert_eq!(in_french(&document, "Other").1, Standing::Unusable(Unusable::Stale));

    document.commit(export(&document, None).unwrap().naming).unwrap();
    assert_eq!(line(&document, "Static").id, id);
    assert_eq!(in_french(&document, "Other").1, Standing::Unusable(Unusable::Missing));
}

#[test]
fn rewording_makes_a_translation_stale_and_renaming_a_key_does_not() {
    let mut document = mission();
    translate(&mut document, "{left} left", "Encore {left}");
    refactor(&mut document, |copy| copy.rename_key(MAIN, "left", "ships")).unwrap();
    assert_eq!(in_french(&document, "{ships} left"), ("Encore {ships}".to_owned(), Standing::Translated));
    reword(&mut document, "{ships} left", "{ships} to go");
    assert_eq!(in_french(&document, "{ships} to go").1, Standing::Unusable(Unusable::Stale));
}

#[test]
fn naming_a_line_merges_with_rewording_it_and_translations_merge_by_line() {
    let (base, ours, mut theirs) = (mission(), named(), mission());
    theirs.commit(Transaction::new("").edit_node(MAIN, "hello", |node| node.params.insert("text", "Hi"))).unwrap();
    let merge = |base: &Document, ours: &Document, theirs: &Document, path: &str| {
        let [ours, theirs] = [ours, theirs].map(|side| side.content(path).unwrap());
        merge_content(base.content(path), ours, theirs, Side::Ours, base.catalog())
    };
    let merged = merge(&base, &ours, &theirs, MAIN);
    assert!(merged.conflicts.is_empty());
    let hello = merged.value.as_tree().unwrap().nodes().find(|node| node.id == "hello").unwrap();
    assert_eq!(hello.param("text"), Some(&json!({ "$text": "Hi", "id": line(&base, "Press {{A}}").id })));

    let [mut ours, mut theirs] = [mission(), mission()];
    [("Yes", "Oui"), ("Over", "À vous")].iter().for_each(|(source, text)| translate(&mut ours, source, text));
    [("No", "Non"), ("Over", "Terminé")].iter().for_each(|(source, text)| translate(&mut theirs, source, text));
    let merged = merge(&base, &ours, &theirs, FRENCH);
    assert_eq!(merged.value.as_translation().unwrap().lines.len(), 3);
    assert_eq!(merged.conflicts.iter().map(|each| each.theirs.as_str()).collect::<Vec<_>>(), ["Terminé"]);
}

fn row(document: &Document, source: &str, translation: &str, review: Review) -> ReturnedLine {
    let (id, translation) = (line(document, source).id.into(), translation.to_owned());
    ReturnedLine { id, exported: Some(source.to_owned()), translation, review, ..ReturnedLine::default() }
}

/// Gives the summary.
fn take(document: &mut Document, language: Option<&str>, lines: &[ReturnedLine]) -> String {
    let returned = Returned { language: language.map(Name::from), lines: lines.to_vec() };
    let (transaction, report) = import(document, &returned).unwrap();
    document.commit(transaction).unwrap();
    report.summary()
}

#[test]
fn an_import_reports_each_line_that_players_will_not_get() {
    let mut document = mission();
    let rows = [
        row(&document, "Yes", "Oui\r\nbien", Review::Approved),
        row(&document, "No", "Non", Review::Approved),
        row(&document, "Over", "À vous", Review::Draft),
        row(&document, "{left} left", "Encore {reste}", Review::Approved),
        row(&document, "Static", "Un", Review::Approved),
        row(&document, "Static", "Deux", Review::Approved),
        row(&document, "Come in", " ", Review::Approved),
        ReturnedLine { id: "gone".to_owned(), ..ReturnedLine::default() },
    ];
    reword(&mut document, "No", "Never");
    let found = "1 wrong slots, 1 refused, 1 stale, 1 unknown, 1 draft, 2 missing";
    assert_eq!(take(&mut document, Some("fr"), &rows), format!("3 translations (fr); {found}"));
    assert_eq!(in_french(&document, "Yes"), ("Oui\nbien".to_owned(), Standing::Translated));
    assert_eq!(in_french(&document, "Never"), ("Non".to_owned(), Standing::Unusable(Unusable::Stale)));
    assert_eq!(in_french(&document, "{left} left").0, "");
    assert_eq!(take(&mut document, Some("fr"), &rows), format!("0 translations (fr); {found}"));
    assert!(import(&document, &Returned { language: None, lines: rows[7..].to_vec() }).is_err());
}

#[test]
fn a_stale_translation_counts_again_once_it_is_changed_or_approved() {
    for (text, review, is_current) in [
        ("Non", Review::Unsaid, false),
        ("Non", Review::Draft, false),
        ("Non", Review::Approved, true),
        ("Jamais", Review::Unsaid, true),
    ] {
        let mut document = mission();
        translate(&mut document, "No", "Non");
        let outdated = row(&document, "No", "Nan", Review::Approved);
        reword(&mut document, "No", "Never");
        let returned = row(&document, "Never", text, review);
        take(&mut document, Some("fr"), &[returned]);
        let standing = if is_current { Standing::Translated } else { Standing::Unusable(Unusable::Stale) };
        assert_eq!(in_french(&document, "Never"), (text.to_owned(), standing));
        take(&mut document, Some("fr"), &[outdated]);
        assert_eq!(in_french(&document, "Never").0, if is_current { text } else { "Nan" });
    }
}

#[test]
fn a_correction_never_overwrites_a_later_edit_or_changes_the_slots() {
    let mut document = mission();
    translate(&mut document, "Yes", "Oui");
    let corrected = [("Yes", "Aye"), ("No", "Nay"), ("{left} left", "Few left"), ("Over", ""), ("Static", "Static")];
    let rows = corrected
        .map(|(old, new)| ReturnedLine { wording: Some(new.into()), ..row(&document, old, "", Review::Unsaid) });
    reword(&mut document, "No", "Never");
    assert_eq!(take(&mut document, None, &rows), "1 correction; 1 wrong slots, 2 refused, 1 stale");
    let texts: Vec<String> = lines(&document).into_iter().map(|line| line.text).collect();
    assert_eq!(texts, ["Press {{A}}", "Aye", "Never", "Come in", "Static", "{left} left", "Over"]);
    assert_eq!(take(&mut document, None, &rows[..1]), "0 corrections");
}

#[test]
fn a_correction_is_reported_if_the_file_does_not_say_what_it_corrects() {
    let mut document = mission();
    let old = ReturnedLine { exported: None, wording: Some("No".into()), ..row(&document, "No", "", Review::Unsaid) };
    reword(&mut document, "No", "Never");
    assert_eq!(take(&mut document, None, &[old]), "1 correction; 1 replaced");
}

#[test]
fn replacing_leaves_slots_alone_unless_one_is_searched_for() {
    let search = |words: &str, matches_case| Search { words: words.to_owned(), matches_case };
    assert_eq!(search("left", false).replace("{left} LEFT, É left", "{x}").unwrap(), "{left} {{x}}, É {{x}}");
    assert_eq!(search("é", true).replace("É", "e"), None);
    assert_eq!(search("{left} s", true).replace("{left} s", "{left} sec").unwrap(), "{left} sec");
}

#[test]
fn words_inside_a_formula_get_a_warning() {
    for (formula, count) in
        [("if(left > 1, 'Many', '')", 1), ("text(left) + ', '", 0), ("text(text(left) == 'one')", 0)]
    {
        let mut document = mission();
        let set = move |node: &mut treewright_model::Node| node.params.insert("text", json!({ "$expr": formula }));
        document.commit(Transaction::new("").edit_node(MAIN, "count", set)).unwrap();
        let warnings = crate::lint::lint_tree(document.sources(), MAIN, None);
        assert_eq!(warnings.iter().filter(|each| each.code.name() == "untranslated-text").count(), count, "{formula}");
    }
}
