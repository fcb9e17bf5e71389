use std::path::Path;

use pulldown_cmark::{Event, Options, Parser, Tag};
use resvg::tiny_skia::Pixmap;
use resvg::usvg::roxmltree;
use serde_json::json;
use treewright_model::format::{Loaded, load_files};
use treewright_model::{Json, Sources};

use super::icons::icon_path;
use super::text::{escape_markdown, printable};
use super::*;
use crate::Style;

const MAIN: &str = "main.tree.json";
const CATALOG: &str = "game.nodes.json";
const MARKUP: &str = "# </style><script>a()</script> | *b* [c](d) &amp; \"e\" \u{1b}[2J \u{202e}f \u{ffff}";

fn load(files: &[(&str, Json)]) -> Loaded {
    load_files(files.iter().map(|(path, content)| {
        let mut content = content.clone();
        content["format"] = 1.into();
        (*path, content.to_string())
    }))
}

fn project(root: Json) -> Sources {
    load(&[(MAIN, json!({ "root": root }))]).sources
}

fn text_of(sources: &Sources, format: Format) -> String {
    String::from_utf8(export_tree(sources, MAIN, format, Style::Compact).unwrap()).unwrap()
}

fn svg_text(svg: &str) -> String {
    let document = roxmltree::Document::parse(svg).unwrap();
    let lines = document.descendants().filter(|node| node.has_tag_name("text")).filter_map(|node| node.text());
    lines.map(str::trim).collect::<Vec<_>>().join(" ")
}

fn mission() -> Sources {
    let line = json!({ "type": "record", "fields": { "speaker": { "type": "string" }, "text": { "type": "string" } } });
    let catalog =
        json!({ "nodes": { "Talk": { "kind": "action", "params": { "lines": { "type": "list", "item": line } } } } });
    let talk = json!({ "type": "Talk", "name": "Briefing", "note": "Keep it short.\nReally.",
        "params": { "lines": [{ "speaker": "Ada", "text": "Stay close." }] } });
    let leg = json!({ "type": "EmbeddedTree", "params": { "tree": "leg.tree.json", "keys": { "pace": { "$key": "speed" } } } });
    let states = json!({ "type": "StateMachine", "children": [
        { "id": "a", "type": "Idle", "name": "Calm", "as_child": { "transitions": [{ "to": "b", "if": "speed > 2" }] } },
        { "id": "b", "type": "Wait", "name": "Alert", "disabled": true, "params": { "seconds": 2 } } ] });
    let keys = json!({ "speed": { "type": "float", "default": 3, "help": "Of the convoy." } });
    let root = json!({ "type": "Sequence", "name": "Escort", "children": [talk, leg, states] });
    let inner = json!({ "type": "EmbeddedTree", "name": "Back again", "params": { "tree": MAIN } });
    load(&[
        (CATALOG, catalog),
        (MAIN, json!({ "description": "Bring them home.", "blackboard": keys, "root": root })),
        ("leg.tree.json", json!({ "root": inner })),
    ])
    .sources
}

#[test]
fn the_format_is_the_ending_in_any_letter_case() {
    assert_eq!(Format::of(Path::new("a.b/Mission.PNG")), Ok(Format::Png));
    for name in ["mission.pdf", "svg", "a.md/b"] {
        assert_eq!(Format::of(Path::new(name)), Err(ExportError::UnknownEnding));
    }
}

#[test]
fn text_has_every_parameter_note_and_transition() {
    let sources = mission();
    let tree = &*sources.trees[MAIN];
    let expected = "\
Escort (Sequence)
  1. Briefing (Talk)
       Lines 1: speaker: Ada · text: Stay close.
       Note: Keep it short.
         Really.
  2. Run leg
       Tree: leg.tree.json
       Given pace: key speed
  3. State machine
     - [Start] Calm (Idle)
         To Alert: if speed > 2
     - Alert (Wait 2 s; disabled)
         Seconds: 2 s
";
    assert_eq!(branches_as_text(&sources.catalog, [(tree, None, &**tree.root.as_ref().unwrap())]), expected);
}

#[test]
fn a_document_has_the_keys_and_each_embedded_tree_once_even_in_a_cycle() {
    let markdown = text_of(&mission(), Format::Markdown);
    assert!(markdown.starts_with("# main\n\nBring them home.\n\n## Outline\n\n- **Escort** (Sequence)\n  1. **Brief"));
    assert!(markdown.contains("| speed | float | 3 | local | Of the convoy. |\n"));
    assert_eq!(markdown.matches("Back again").count(), 1);

    let page = text_of(&mission(), Format::Html);
    assert_eq!(page.matches("<svg").count(), 2);
    assert_eq!(page.matches("<details").count(), 2);
    assert_eq!(page.matches("<a href=\"#section-1\">leg</a>").count(), 2, "in the contents and at the embedding");
    for part in ["<section id=\"section-1\">", "Keep it short.", "Of the convoy.", "Stay close."] {
        assert!(page.contains(part), "{part}");
    }
    assert_eq!(page.matches("url(").count(), page.matches("url(data:").count());
}

#[test]
fn a_picture_has_whole_captions_and_the_state_diagram() {
    let message = "Every word of a long line of dialogue is there, well past the eighty letters that a row of the \
                   outline would show of it";
    assert!(
        svg_text(&text_of(&project(json!({ "type": "Log", "params": { "message": message } })), Format::Svg))
            .contains(message)
    );
    let words = svg_text(&text_of(&mission(), Format::Svg));
    for part in ["Briefing", "Calm", "Alert", "speed > 2"] {
        assert!(words.contains(part), "{part} in {words}");
    }
}

#[test]
fn a_png_is_the_picture_at_twice_its_size_with_its_text_drawn() {
    let render = |name: &str| {
        let sources = project(json!({ "type": "Idle", "name": name }));
        let pixels = Pixmap::decode_png(&export_tree(&sources, MAIN, Format::Png, Style::Compact).unwrap()).unwrap();
        assert!(text_of(&sources, Format::Svg).contains(&format!("width=\"{}\"", pixels.width() / 2)));
        pixels.pixels().iter().filter(|pixel| pixel.red() < 90).count()
    };
    assert!(render("MMMM") > render("....") + 200);
}

#[test]
fn every_built_in_has_its_icon() {
    for (name, node_type) in &treewright_model::built_ins().nodes {
        assert!(icon_path(&node_type.icon).is_some_and(|(path, _)| path.starts_with('M')), "{name}");
    }
    assert_eq!(icon_path("no-such-icon"), None);
}

#[test]
fn markup_in_any_text_stays_text() {
    let node = json!({ "type": MARKUP, "name": MARKUP, "note": format!("{MARKUP}\n\n{MARKUP}"), "params": { MARKUP: MARKUP } });
    let keys = json!({ MARKUP: { "type": "enum", "values": [MARKUP], "default": MARKUP, "help": MARKUP } });
    let root = json!({ "type": "Sequence", "children": [node] });
    let sources = load(&[(MAIN, json!({ "description": MARKUP, "blackboard": keys, "root": root }))]).sources;
    assert!(svg_text(&text_of(&sources, Format::Svg)).contains("</script>"));
    assert!(export_tree(&sources, MAIN, Format::Png, Style::Compact).is_ok());
    for format in [Format::Svg, Format::Html] {
        assert!(!text_of(&sources, format).contains("<script"), "{format:?}");
    }
    for format in [Format::Svg, Format::Html, Format::Markdown] {
        assert!(!text_of(&sources, format).contains(['\u{1b}', '\u{202e}', '\u{ffff}']), "{format:?}");
    }
    let markdown = text_of(&sources, Format::Markdown);
    let count = |is: fn(&Event) -> bool| Parser::new_ext(&markdown, Options::all()).filter(is).count();
    assert_eq!(count(|event| matches!(event, Event::Start(Tag::Heading { .. }))), 3);
    assert_eq!(count(|event| matches!(event, Event::Start(Tag::TableCell))), 10);
    assert_eq!(count(|event| matches!(event, Event::Start(Tag::Link { .. }) | Event::Html(_))), 0);
    assert_eq!(count(|event| matches!(event, Event::InlineHtml(tag) if &**tag != "<br>")), 0);
}

#[test]
fn markdown_reads_back_as_the_text_that_was_written() {
    const PARTS: [&str; 16] =
        ["a", "1", "12", " ", "    ", "\n", "é", "---", "```", "==", "__", "<b>", "&lt;", "~~", ". ", "[^1]"];
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_MATH | Options::ENABLE_FOOTNOTES;
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..2000 {
        let mut part = || match random.bool() {
            true => PARTS[random.usize(..PARTS.len())].to_owned(),
            false => random.char('!'..='~').to_string(),
        };
        let text: String = (0..5).map(|_| part()).collect();
        let expected = printable(&text).trim().lines().map(str::trim).collect::<Vec<_>>().join("\n");
        for frame in ["@", "# @", "- @", "- **@**", "| |\n| - |\n| @ |"].into_iter().filter(|_| !expected.is_empty()) {
            let markdown = frame.replace('@', &escape_markdown(&text));
            let read = |event| match event {
                Event::Text(words) => words.to_string(),
                Event::InlineHtml(tag) if &*tag == "<br>" => "\n".to_owned(),
                _ => String::new(),
            };
            assert_eq!(Parser::new_ext(&markdown, options).map(read).collect::<String>(), expected, "{markdown}");
        }
    }
}

#[test]
fn a_picture_past_a_limit_is_refused_and_markdown_is_not() {
    let of_leaves =
        |count: usize| project(json!({ "type": "Sequence", "children": vec![json!({ "type": "Idle" }); count] }));
    let large = of_leaves(10_000);
    for format in [Format::Svg, Format::Png, Format::Html] {
        assert_eq!(export_tree(&large, MAIN, format, Style::Compact), Err(ExportError::TooManyNodes(10_001)));
    }
    assert_eq!(text_of(&large, Format::Markdown).matches("**Idle**").count(), 10_000);
    let wide = export_tree(&of_leaves(400), MAIN, Format::Png, Style::TopDown);
    assert!(matches!(wide, Err(ExportError::TooManyPixels { width: 32_001.., .. })), "{:?}", wide.err());
}

#[test]
fn the_trees_that_a_key_can_choose_count_towards_the_limit() {
    let trees: Vec<String> = (0..100).map(|number| format!("{number}.tree.json")).collect();
    let chooser = json!({ "type": "EmbeddedTree", "params": { "tree": { "$key": "brain" } } });
    let root = json!({ "type": "Sequence", "children": vec![chooser; 100] });
    let keys = json!({ "brain": { "type": "tree", "values": trees } });
    let sources = load(&[(MAIN, json!({ "blackboard": keys, "root": root }))]).sources;
    assert_eq!(export_tree(&sources, MAIN, Format::Svg, Style::Compact), Err(ExportError::TooManyNodes(10_101)));
}

#[test]
fn a_long_name_is_not_repeated_for_each_transition_to_it() {
    let name = "x".repeat(20_000);
    let mut states = vec![json!({ "type": "Idle", "as_child": { "transitions": [{ "to": "a" }] } }); 50];
    states.push(json!({ "id": "a", "type": "Idle", "name": name }));
    let markdown = text_of(&project(json!({ "type": "StateMachine", "children": states })), Format::Markdown);
    assert_eq!(markdown.matches("To xxx").count(), 50);
    assert_eq!(markdown.matches(&name).count(), 1);
}

#[test]
fn the_outline_and_the_picture_both_give_a_disabled_node_no_number() {
    let leaf = |name: &str| json!({ "type": "Idle", "name": name, "disabled": name == "B" });
    let sources = project(json!({ "type": "Sequence", "children": (["A", "B", "C"].map(leaf)) }));
    assert_eq!(svg_text(&text_of(&sources, Format::Svg)), "Sequence 1 A B 2 C");
    let markdown = text_of(&sources, Format::Markdown);
    assert!(markdown.ends_with("  1. **A** (Idle)\n  - **B** (Idle; disabled)\n  2. **C** (Idle)\n"), "{markdown}");
    assert_eq!(Parser::new(&markdown).filter(|event| *event == Event::Start(Tag::Item)).count(), 4);
}

#[test]
fn an_empty_tree_and_the_deepest_one_export_in_every_format() {
    let deep = (1..200).fold(json!({ "type": "Idle" }), |child, _| json!({ "type": "Inverter", "children": [child] }));
    for sources in [project(Json::Null), project(deep)] {
        for format in Format::ALL {
            assert!(export_tree(&sources, MAIN, format, Style::Compact).is_ok(), "{format:?}");
        }
    }
}

#[test]
fn the_sheet_has_the_placeholders_that_the_game_still_lacks() {
    let params = json!({
        "speed": { "type": "float", "default": 2, "min": 0, "unit": "m/s", "help": "How fast | far." },
        "mood": { "type": "Mood" },
        "stops": { "type": "list", "optional": true, "item": { "type": "record", "fields": { "at": { "type": "vec2" } } } } });
    let placeholder = json!({ "kind": "action", "placeholder": true });
    let wanted = json!({ "types": { "Mood": { "type": "enum", "values": ["calm", "wild"] } }, "nodes": {
        "OpenGate": { "kind": "command", "placeholder": true, "help": "Opens it.", "params": params },
        "Written": placeholder } });
    let game = json!({ "nodes": { "Written": { "kind": "action" }, "Elsewhere": placeholder } });
    let loaded =
        load(&[("wanted.nodes.json", wanted), (CATALOG, game), (MAIN, json!({ "root": { "type": "OpenGate" } }))]);
    let sheet = |format| {
        export_placeholders(&loaded.sources, "wanted.nodes.json", &loaded.catalogs["wanted.nodes.json"], format)
    };
    let markdown = String::from_utf8(sheet(Format::Markdown).unwrap()).unwrap();
    for part in [
        "Other catalogs of the project have these: Elsewhere.",
        "## OpenGate\n\nOpens it.\n",
        "| command: acts and finishes at once | main.tree.json (1) |",
        "| speed | float | 2 | at least 0 | m/s | How fast \\| far. |",
        "| mood | Mood | required |",
        "| stops\\[\\].at | vec2 | required |",
        "| Mood | enum (calm, wild) |",
    ] {
        assert!(markdown.contains(part), "{part} in {markdown}");
    }
    assert!(!markdown.contains("Written"));
    assert!(String::from_utf8(sheet(Format::Html).unwrap()).unwrap().contains("<h2>OpenGate</h2>"));
    assert_eq!(sheet(Format::Png), Err(ExportError::CatalogAsPicture));
}
