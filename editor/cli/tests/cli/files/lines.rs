//! `treewright lines`

use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};
use serde_json::{Value as Json, json};

use super::Folder;

const FRENCH: &str = "game/translations/fr.translation.json";
const STORY: &str = "game/story.tree.json";
const LINES: [(&str, &str); 5] = [
    ("hello", "Hello, \"pilot\".\nReady?"),
    ("sum", "=1+1"),
    ("left", "{left} left"),
    ("code", "007"),
    ("odd", " _x000D_ \\ <b> 🚀 "),
];

fn game() -> Folder {
    let catalog = json!({ "format": 1, "nodes": { "Say": { "kind": "command", "params": {
        "speaker": { "type": "string", "default": "Mira" }, "text": { "type": "string", "translate": true } } } } });
    let say = |(id, text)| json!({ "id": id, "type": "Say", "note": "Calm.\nQuiet.", "params": { "text": { "$text": text, "id": id } } });
    let story = json!({ "format": 1, "blackboard": { "left": { "type": "int", "default": 2 } },
        "root": { "id": "root", "type": "Sequence", "name": "Dock", "children": LINES.map(say) } });
    Folder::with(&[("game/game.nodes.json", &catalog.to_string()), (STORY, &story.to_string())])
}

fn french(folder: &Folder, id: &str) -> Json {
    serde_json::from_str::<Json>(&folder.read(FRENCH)).unwrap()["lines"][id].take()
}

/// Rows of text, but for a number, `true` for a date and `null` for a formula.
fn workbook(sheets: &[Json]) -> Vec<u8> {
    let mut workbook = Workbook::new();
    for rows in sheets {
        let sheet = workbook.add_worksheet();
        for (cells, row) in rows.as_array().unwrap().iter().zip(0..) {
            for (cell, column) in cells.as_array().unwrap().iter().zip(0..) {
                let (date, format) =
                    (ExcelDateTime::from_ymd(2020, 3, 4).unwrap(), Format::new().set_num_format("d-mmm"));
                match cell {
                    Json::String(text) => sheet.write_string(row, column, text),
                    Json::Number(number) => sheet.write_number(row, column, number.as_f64().unwrap()),
                    Json::Null => sheet.write_formula(row, column, "=1+1"),
                    _ => sheet.write_datetime_with_format(row, column, date, &format),
                }
                .unwrap();
            }
        }
    }
    workbook.save_to_buffer().unwrap()
}

#[test]
fn an_export_that_comes_back_untouched_changes_nothing() {
    let folder = game();
    let entry =
        |(id, text): (&str, &str)| (id.to_owned(), json!({ "source": text, "text": format!("{text}!"), "note": "Vu" }));
    let mut lines: serde_json::Map<String, Json> = LINES.into_iter().map(entry).collect();
    lines["sum"]["source"] = json!("Earlier");
    lines["code"]["draft"] = json!(true);
    folder.write(FRENCH, json!({ "format": 1, "lines": lines }).to_string());
    let before = [STORY, FRENCH].map(|path| folder.read(path));
    for file in ["out/fr.po", "out/fr.XLSX"] {
        assert!(folder.run(&format!("lines export game --language FR --out {file}"), 0).contains("5 lines"));
        let report = folder.run(&format!("lines import {file} --project game"), 0);
        assert!(report.ends_with("Imported 0 translations (fr); 1 stale, 1 draft.\n"), "{report}");
        folder.run(&format!("lines import {file} --project game --strict"), 1);
        folder.run(&format!("lines export game --out {file}"), 0);
        assert_eq!(folder.run(&format!("lines import {file} --project game"), 0), "Imported 0 corrections.\n");
    }
    assert_eq!([STORY, FRENCH].map(|path| folder.read(path)), before);
}

fn translations(entries: &[(&str, &str)]) -> String {
    let entry = |(id, text): &(&str, &str)| {
        let (_, source) = LINES.iter().find(|(own, _)| own == id).unwrap();
        (id.to_string(), json!({ "source": source, "text": text }))
    };
    json!({ "format": 1, "lines": entries.iter().map(entry).collect::<serde_json::Map<_, _>>() }).to_string()
}

#[test]
fn a_returned_file_does_not_undo_what_was_translated_since_the_export() {
    let folder = game();
    folder.write(FRENCH, translations(&[("sum", "Deux"), ("code", "Sept")]));
    let files = ["fr.po", "fr.xlsx"];
    for file in files {
        folder.run(&format!("lines export game --language fr --out {file}"), 0);
    }
    folder.write(FRENCH, translations(&[("sum", "Une paire"), ("code", "Sept")]));
    for file in files {
        let report = folder.run(&format!("lines import {file} --project game"), 0);
        assert!(report.ends_with("0 translations (fr); 3 missing.\n"), "{report}");
    }
    folder.write("fr.po", folder.read("fr.po").replace("Deux", "Un couple").replace("Sept", "Bond"));
    let report = folder.run("lines import fr.po --project game", 0);
    assert!(report.contains("it takes the place of \"Une paire\""), "{report}");
    assert!(report.ends_with("2 translations (fr); 1 replaced, 3 missing.\n"), "{report}");
}

#[test]
fn a_line_that_became_a_formula_is_not_taken_for_its_result() {
    let folder = game();
    folder.write("fr.xlsx", workbook(&[json!([["Id", "Translation (fr)"], ["sum", null]])]));
    assert!(folder.run("lines import fr.xlsx --project game", 1).contains("has made a formula of its text"));
    assert!(!folder.0.path().join(FRENCH).exists());
}

#[test]
fn the_merge_driver_merges_translations_by_entry_and_keeps_both_sides_of_a_conflict() {
    let folder = game();
    let merge = format!("merge base {FRENCH} theirs");
    folder.write("base", "");
    folder.write(FRENCH, translations(&[("sum", "Deux")]));
    folder.write("theirs", translations(&[("code", "Sept")]));
    folder.run(&merge, 0);
    assert_eq!(["sum", "code"].map(|id| french(&folder, id)["text"].take()), ["Deux", "Sept"]);

    let before = folder.read(FRENCH);
    folder.write("theirs", "{ cut short");
    assert!(folder.run(&merge, 1).contains("theirs cannot be read"));
    assert_eq!(folder.read(FRENCH), before);

    folder.write("theirs", translations(&[("code", "Bond")]));
    assert!(folder.run(&merge, 1).contains("1 conflict"));
    let note = "The other side of a merge had: Bond";
    assert_eq!(french(&folder, "code"), json!({ "source": "007", "text": "Sept", "draft": true, "note": note }));
    assert!(folder.run("merge base theirs theirs", 2).contains("not a tree"));
}

#[test]
fn a_po_file_has_context_and_notes_and_reads_as_editors_write_it() {
    let folder = game();
    folder.run("lines export game --language fr-ca --out game/fr.po", 0);
    let exported = folder.read("game/fr.po");
    let entry = "#. Speaker: Mira\n#. Tree: story\n#. Branch: Dock\n#. Node: Say: text\n#. Calm.\n#. Quiet.\n\
                 #. The game fills in {left}. Keep each as it is.\nmsgctxt \"left\"\nmsgid \"{left} left\"\nmsgstr \"\"\n";
    assert!(exported.contains(entry), "{exported}");
    assert!(exported.contains("Language: fr_CA"));

    let returned = r#"msgid ""
msgstr ""
"Language: fr\n"
"Content-Type: text/plain; charset=UTF-8\n"
"Plural-Forms: nplurals=2; plural=(n > 1);\n"

# Tutoiement ?
msgctxt "hello"
msgid ""
"Hello, \"pilot\".\n"
"Ready?"
msgstr ""
"Bonjour, "
"pilote.\n"
"Prêt ?"

#, fuzzy
#| msgid "006"
msgctxt "code"
msgid "007"
msgstr "006"

msgctxt "left"
msgid "{left} left"
msgstr "Encore {reste}"

msgctxt "gone"
msgid "Gone"
msgstr "Parti"

#~ msgctxt "sum"
#~ msgid "=1+1"
#~ msgstr "Ancien"
"#;
    folder.write("game/fr.po", format!("\u{feff}{}", returned.replace('\n', "\r\n")));
    let preview = folder.run("lines import game/fr.po --dry-run", 1);
    assert!(!folder.0.path().join(FRENCH).exists());
    assert!(
        preview.contains("wrong slots: left \"{left} left\": the translation lacks {left} and should not have {reste}")
    );
    let report = folder.run("lines import game/fr.po", 1);
    assert!(report.ends_with("2 translations (fr); 1 wrong slots, 1 unknown, 1 draft, 2 missing.\n"), "{report}");
    assert_eq!(
        french(&folder, "hello"),
        json!({ "source": LINES[0].1, "text": "Bonjour, pilote.\nPrêt ?", "note": "Tutoiement ?" })
    );

    let played = folder.run("run game/story.tree.json --language fr-CA --json", 0);
    assert!(played.contains("Bonjour, pilote.") && played.contains("\"007\"") && played.contains("2 left"), "{played}");
    assert!(folder.run("run game/story.tree.json --language de", 2).contains("no translations into de"));
    folder.run("check --strict game", 0);
    folder.run(&format!("fmt --check {FRENCH}"), 0);
}

#[test]
fn a_sheet_reads_the_same_however_it_was_rearranged() {
    let folder = game();
    let lines = json!([
        ["Second pass, for the agency"],
        [],
        ["", " translation （FR） ", "Reviewer", "TEXT", "id"],
        ["", "Bonjour.\r\nPrêt ?", "Ana", "Hello, \"pilot\".\r\nReady?", "hello"],
        [],
        ["", "", "Only a remark"],
        ["", "=2", "", "=1+1", " sum "],
        ["", 7, "", "007", "code"],
        ["", true, "", "{left} left", "left"],
    ]);
    folder.write("fr.xlsx", workbook(&[json!([["Glossary"], ["id", "term"], ["a", "b"]]), lines]));
    let report = folder.run("lines import fr.xlsx --project game", 1);
    assert!(
        report.contains("refused: Sheet2, row 9: left \"{left} left\": the spreadsheet has made a date"),
        "{report}"
    );
    assert!(report.ends_with("3 translations (fr); 1 refused, 1 missing.\n"), "{report}");
    assert_eq!(["hello", "sum", "code"].map(|id| french(&folder, id)["text"].take()), ["Bonjour.\nPrêt ?", "=2", "7"]);
}

#[test]
fn a_writer_corrects_lines_in_either_format() {
    let folder = game();
    let rows = json!([["Id", "Text", "Text as exported"], ["sum", "=2", "=1+1"], ["code", "008", "006"]]);
    folder.write("game/story.xlsx", workbook(&[rows]));
    assert!(folder.run("lines import game/story.xlsx", 1).ends_with("1 correction; 1 refused.\n"));
    folder.run("lines export game --out game/story.po", 0);
    let corrected = folder.read("game/story.po").replace("left\"\nmsgstr \"\"", "left\"\nmsgstr \"{left} to go\"");
    folder.write("game/story.po", corrected.replace("Language: ", "Language: en"));
    assert!(folder.run("lines import game/story.po", 2).contains("give --corrections or --language en"));
    assert!(folder.run("lines import game/story.po --corrections", 0).ends_with("1 correction.\n"));
    let story = folder.read(STORY);
    assert!(["\"=2\"", "\"007\"", "{left} to go"].iter().all(|text| story.contains(text)), "{story}");
}

#[test]
fn a_bad_file_says_why_and_changes_nothing() {
    let folder = game();
    let start = "msgid \"\"\nmsgstr \"Language: fr\\n\"\n\nmsgctxt \"sum\"\nmsgid \"=1+1\"\nmsgstr \"Deux\"\n\n";
    let cases: [(&str, Vec<u8>, &str); 10] = [
        (
            "a.po",
            format!("{start}msgctxt \"code\"\nmsgid \"007\"\nmsgstr \"ze").into(),
            "line 10 does not end in a quote",
        ),
        ("a.po", format!("{start}msgctxt \"code\"\n").into(), "cut short"),
        ("a.po", format!("{start}<<<<<<< HEAD\n").into(), "line 8 is not valid"),
        ("a.po", [start.as_bytes(), b"# \xe9\n"].concat(), "UTF-8"),
        ("a.po", start.replace("fr", "").into(), "names no language"),
        ("a.po", start.replace("sum", "other").into(), "None of its lines"),
        ("a.xlsx", workbook(&[json!([["Id", "Text", "French", "Translator's comment"]])]), "a title such as"),
        ("a.xlsx", start.into(), "not an .xlsx workbook"),
        ("a.xlsx", workbook(&[json!([["Key", "Words"], ["sum", "Deux"]])]), "no sheet has lines"),
        (
            "a.xlsx",
            workbook(&[json!([["Id", "Translation (fr)", "Translation (de)"], ["sum", "a", "b"]])]),
            "several columns",
        ),
    ];
    let story = folder.read(STORY);
    for (file, bytes, cause) in cases {
        folder.write(file, bytes);
        let printed = folder.run(&format!("lines import {file} --project game"), 1);
        assert!(printed.contains("nothing was imported") && printed.contains(cause), "{printed}");
    }
    assert!(folder.run("lines import a.po", 2).contains("--project"));
    assert!(folder.run("lines export game --out a.csv", 2).contains(".po or .xlsx"));
    assert!(folder.run("lines export game --language French --out a.po", 2).contains("such as fr"));
    assert_eq!(folder.read(STORY), story);
    assert!(!folder.0.path().join(FRENCH).exists());
    folder.run("lines import a.xlsx --project game --language fr", 0);
    assert_eq!(french(&folder, "sum")["text"], "a");
}

#[test]
fn exporting_gives_a_copied_file_ids_of_its_own_and_check_says_so_before() {
    let folder = game();
    folder.write("game/the-copy.tree.json", folder.read(STORY));
    let story = folder.read(STORY);
    assert_eq!(folder.run("check game", 0).matches("[repeated-line-id]").count(), 5);
    assert!(folder.run("lines export game --out a.po", 0).contains("Wrote the ids of 5 lines"));
    assert_eq!(folder.read(STORY), story);
    folder.run("check --strict game", 0);
}
