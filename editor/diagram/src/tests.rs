//! Rows, cards and state diagrams, on fixed and seeded random trees.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::json;
use treewright_model::format::{load_files, read_tree, write_tree};
use treewright_model::{BranchColor, Json, Sources};

use super::*;

const TOP: &str = "top.tree.json";
const STYLES: [Style; 3] = [Style::Compact, Style::TopDown, Style::LeftToRight];

fn project(top: Json, sub: Json) -> Sources {
    let say =
        json!({ "kind": "action", "caption": "Say", "params": { "line": { "type": "string", "multiline": true } } });
    let params = json!({ "who": { "type": "string" }, "line": { "type": "string", "multiline": true },
        "answers": { "type": "list", "item": { "type": "string" } } });
    let ask = json!({ "kind": "action", "caption": "Ask {line}", "params": params });
    let files = [
        (TOP, json!({ "format": 1, "root": top })),
        ("sub.tree.json", json!({ "format": 1, "root": sub })),
        ("game.nodes.json", json!({ "format": 1, "nodes": { "Say": say, "Ask": ask } })),
    ];
    load_files(files.map(|(path, file)| (path.to_owned(), file.to_string()))).sources
}

fn node(id: &str, type_name: &str, children: Json) -> Json {
    json!({ "id": id, "type": type_name, "children": children })
}

fn leaf(id: &str) -> Json {
    json!({ "id": id, "type": "Idle" })
}

fn embedding(id: &str, path: &str) -> Json {
    json!({ "id": id, "type": "EmbeddedTree", "params": { "tree": path } })
}

fn laid_out(root: Json, style: Style, folds: &Folds) -> (Rows, Diagram) {
    let sources = project(root, leaf("s"));
    let rows = Rows::new(&sources, TOP, folds);
    let diagram = Diagram::new(&rows, &sources, style, &mut FaceCache::default());
    (rows, diagram)
}

fn compact(root: Json) -> (Rows, Diagram) {
    laid_out(root, Style::Compact, &Folds::default())
}

fn addresses(rows: &Rows) -> Vec<String> {
    (0..rows.len()).map(|row| rows.address(row).into()).collect()
}

fn joined(texts: &[Text]) -> String {
    texts.iter().map(|text| &*text.words).collect::<Vec<_>>().join(" ")
}

fn random_branch(random: &mut fastrand::Rng, depth: usize) -> Json {
    let types = ["Sequence", "Selector", "IfThenElse", "Inverter", "StateMachine"];
    let type_name = types[random.usize(..types.len())];
    let count = match type_name {
        _ if depth == 0 || random.u8(..4) == 0 => 0,
        "Inverter" => 1,
        _ => random.usize(1..6),
    };
    let mut children: Vec<Json> = (0..count).map(|_| random_branch(random, depth - 1)).collect();
    let ids: Vec<Json> = children.iter().map(|child| child["id"].clone()).collect();
    let transitions = |random: &mut fastrand::Rng| {
        let one =
            |_| json!({ "to": ids[random.usize(..ids.len())], "if": "hp < 1 or ".repeat(random.usize(..4)) + "seen" });
        json!({ "transitions": (0..count % 4).map(one).collect::<Json>() })
    };
    let mut made =
        json!({ "id": random.u64(..).to_string(), "type": type_name, "name": "word ".repeat(random.usize(..12)) });
    if type_name == "StateMachine" && count > 0 {
        children.iter_mut().for_each(|state| state["as_child"] = transitions(random));
        made["params"] = transitions(random);
    }
    made["children"] = children.into();
    made
}

fn random_diagrams(style: Style) -> impl Iterator<Item = (Rows, Diagram)> {
    (0..40).map(move |seed| {
        let folds = Folds { states_open: seed % 2 == 0, ..Folds::default() };
        laid_out(random_branch(&mut fastrand::Rng::with_seed(seed), 4), style, &folds)
    })
}

fn inside(rect: Rect) -> Rect {
    rect.grown(-0.01, -0.01)
}

#[test]
fn folds_hide_branches_and_embeddings_expand_in_place() {
    let children = json!([
        node("a", "Sequence", json!([leaf("b")])),
        embedding("e", "sub.tree.json"),
        embedding("f", "sub.tree.json")
    ]);
    let sources = project(node("r", "Sequence", children), node("s", "Sequence", json!([leaf("b")])));
    assert_eq!(addresses(&Rows::new(&sources, TOP, &Folds::default())), ["r", "a", "b", "e", "f"]);
    let folds = Folds { closed: ["a".into()].into(), expanded: ["f".into()].into(), ..Folds::default() };
    let rows = Rows::new(&sources, TOP, &folds);
    assert_eq!(addresses(&rows), ["r", "a", "e", "f", "f/s", "f/b"]);
    assert_eq!([1, 2, 3, 5].map(|row| rows[row].fold), [Fold::Closed, Fold::Closed, Fold::Open, Fold::Leaf]);
    assert_eq!((rows.find("f/b"), rows.find("b"), rows.find("e/b")), (Some(5), None, None));
    assert_eq!(rows.file(5), "sub.tree.json");
}

#[test]
fn a_tree_that_embeds_itself_opens_one_round_at_a_time() {
    let folds = Folds { expanded: ["e".into()].into(), ..Folds::default() };
    let (rows, _) = laid_out(node("r", "Sequence", json!([embedding("e", TOP)])), Style::Compact, &folds);
    assert_eq!(addresses(&rows), ["r", "e", "e/r", "e/e"]);
}

#[test]
fn cards_hold_their_text_and_neither_cards_nor_wires_cross_a_card() {
    for (_, diagram) in STYLES.into_iter().flat_map(random_diagrams) {
        for (row, card) in diagram.cards.iter().enumerate() {
            assert_eq!(diagram.within(inside(card.rect)), [row]);
            diagram.visit_wires(inside(card.rect), &mut |wire| panic!("{wire:?} crosses row {row}"));
            assert!(diagram.bounds().contains(card.rect));
            for text in &card.face.texts {
                assert!(f64::from(text.x + text.width) < card.rect.width());
                assert!(f64::from(text.y) + 8.0 < card.rect.height());
            }
        }
    }
}

#[test]
fn labels_are_clear_of_cards_and_of_other_arrows() {
    let mut seen = 0;
    for (_, diagram) in random_diagrams(Style::Compact) {
        for (at, arrow) in diagram.arrows.iter().enumerate() {
            let pieces = |arrow: &Arrow| -> Vec<Rect> {
                arrow.points.windows(2).map(|ends| Rect::between(ends[0], ends[1])).chain([arrow.label]).collect()
            };
            assert!(pieces(arrow).into_iter().all(|piece| diagram.within(piece).is_empty()));
            for other in diagram.arrows.iter().take(at).chain(&diagram.arrows[at + 1..]) {
                assert!(pieces(other).into_iter().all(|piece| !piece.intersects(arrow.label)));
            }
            seen += 1;
        }
    }
    assert!(seen > 100);
}

#[test]
fn tidy_cards_keep_their_order_and_centre_over_their_children() {
    for (rows, diagram) in random_diagrams(Style::TopDown) {
        let across = |row: usize| diagram.cards[row].rect.center().x;
        for row in 0..rows.len() {
            if let Some(next) = (row + 1..rows.len()).find(|next| rows[*next].depth == rows[row].depth) {
                assert!(across(next) > across(row));
            }
            if let Some(last) = rows.children(row).last() {
                assert!((across(row) - across(row + 1).midpoint(across(last))).abs() < 1e-6);
            }
        }
    }
}

#[test]
fn a_leaf_tucks_in_above_its_siblings_children() {
    let wide = node("wide", "Sequence", (0..5).map(|at| leaf(&at.to_string())).collect());
    let (_, diagram) = laid_out(node("r", "Sequence", json!([leaf("leaf"), wide])), Style::TopDown, &Folds::default());
    assert_eq!(diagram.cards[2].rect.min.x - diagram.cards[1].rect.max.x, 14.0);
}

#[test]
fn queries_agree_with_a_look_at_every_card() {
    let region = Rect::new(Point::new(-300.0, 60.0), 900.0, 250.0);
    for (rows, diagram) in STYLES.into_iter().flat_map(random_diagrams) {
        let touching: Vec<usize> = (0..rows.len()).filter(|row| diagram.cards[*row].rect.intersects(region)).collect();
        assert_eq!(diagram.within(region), touching);
        let mut grouped = Vec::new();
        diagram.visit_cards(diagram.bounds(), [600.0, 0.0], &mut |hit| {
            assert!(hit.items.clone().all(|row| hit.rect.contains(diagram.cards[row].rect)));
            grouped.extend(hit.items);
        });
        assert_eq!(grouped, (0..rows.len()).collect::<Vec<usize>>());
    }
}

#[test]
fn leaves_stack_under_their_parent_and_are_numbered_where_order_matters() {
    let children = json!([leaf("a"), { "type": "Idle", "disabled": true }, node("n", "Inverter", json!([leaf("b")]))]);
    let (_, diagram) = compact(node("r", "Sequence", children.clone()));
    for pair in diagram.cards.windows(2) {
        assert_eq!(pair[1].rect.min, Point::new(pair[0].rect.min.x, pair[0].rect.max.y));
    }
    let forms: Vec<Form> = diagram.cards.iter().map(|card| card.face.form()).collect();
    assert_eq!(forms, [Form::Header, Form::Line, Form::Line, Form::Strip, Form::Line]);
    let numbers = |diagram: &Diagram| diagram.cards.iter().map(|card| card.number).collect::<Vec<_>>();
    assert_eq!(numbers(&diagram), [None, Some(1), None, Some(2), None]);
    assert_eq!(numbers(&compact(node("r", "Parallel", children)).1), [None; 5]);
}

#[test]
fn long_captions_dialogue_values_and_notes_show_whole() {
    let speech = "We cannot wait all day, so we are moving out. ".repeat(4).trim().to_owned();
    let keys = json!({ "at": [1.0, 2.5], "speed": { "$key": "pace" } });
    let children = json!([
        { "type": "Log", "params": { "message": speech } },
        { "type": "Say", "params": { "line": speech } },
        { "type": "EmbeddedTree", "params": { "tree": "sub.tree.json", "keys": keys } },
        { "type": "Idle", "note": "Ask\nfirst", "show_note": true },
        { "type": "Idle", "name": "語".repeat(40), "note": "Hidden" },
    ]);
    let (_, diagram) = compact(node("r", "Sequence", children));
    let words = |row: usize| joined(&diagram.cards[row].face.texts);
    assert_eq!(words(1), format!("Log {speech}"));
    assert_eq!(words(2), format!("Say “{speech}”"));
    assert_eq!(words(3), "Run sub at: (1, 2.5) speed: pace");
    assert_eq!(words(4), "Idle Ask first");
    assert_eq!(words(5).replace(' ', ""), "語".repeat(40));
}

#[test]
fn a_line_that_the_caption_holds_shows_once_with_its_speaker_and_answers() {
    let params =
        json!({ "who": "Ada", "line": "Left\nor right?", "answers": [{ "$text": "Left" }, { "$text": "Neither" }] });
    let (_, diagram) = compact(json!({ "type": "Ask", "params": params }));
    assert_eq!(joined(&diagram.cards[0].face.texts), "Ask Left or right? — Ada “Left” “Neither”");
}

#[test]
fn a_state_opens_into_its_branch_and_keeps_its_name_in_a_decorator() {
    let calm = json!({ "id": "c", "type": "Sequence", "name": "Calm", "children": [leaf("in")] });
    let mut wrapped = node("w", "Inverter", json!([calm]));
    wrapped["as_child"] = json!({ "transitions": [{ "to": "gone" }, { "to": "b", "on": "failure", "if": "hp < 1" }] });
    let mut machine = node("m", "StateMachine", json!([wrapped, leaf("b")]));
    machine["params"] = json!({ "transitions": [{ "to": "w", "event": "reset" }] });
    let (rows, diagram) = compact(machine.clone());
    assert_eq!(addresses(&rows), ["m", "w", "c", "b"]);
    assert_eq!(joined(&diagram.cards[2].face.texts), "Calm");
    let arrows: Vec<_> = diagram.arrows.iter().map(|it| (it.owner, it.position, it.to, joined(&it.texts))).collect();
    assert_eq!(arrows, [(0, 0, 1, "on reset".to_owned()), (1, 1, 3, "2 on failure, if hp < 1".to_owned())]);
    let opened = Folds { expanded: ["c".into()].into(), ..Folds::default() };
    assert_eq!(addresses(&laid_out(machine, Style::Compact, &opened).0), ["m", "w", "c", "in", "b"]);
}

#[test]
fn a_role_is_left_out_where_the_name_says_it() {
    let (_, diagram) = compact(node("f", "Finally", json!([leaf("a"), { "type": "Idle", "name": "Clean-up" }])));
    assert_eq!([1, 2].map(|row| joined(&diagram.cards[row].face.texts)), ["Do Idle", "Clean-up"]);
}

#[test]
fn a_colour_is_stored_and_covers_its_branch() {
    let green = json!({ "type": "Sequence", "branch_color": "green", "show_note": true, "children": [leaf("a")] });
    let root = node("r", "Sequence", json!([green, leaf("b")]));
    let (_, diagram) = compact(root.clone());
    let green = Some(BranchColor::Green);
    assert_eq!(diagram.cards.iter().map(|card| card.color).collect::<Vec<_>>(), [None, green, green, None]);
    assert!(diagram.areas[0].rect.contains(diagram.cards[2].rect));
    let tree = &project(root, leaf("s")).trees[TOP];
    assert_eq!(read_tree(TOP, write_tree(tree).as_bytes()).value.as_ref(), Some(&**tree));
    let unknown = read_tree(TOP, br#"{ "format": 1, "root": { "type": "Idle", "branch_color": "mauve" } }"#);
    assert!(unknown.problems[0].message.starts_with("\"branch_color\" must be one of red, orange"));
}

#[test]
fn an_edit_measures_only_the_text_that_it_changed() {
    static MEASURED: AtomicUsize = AtomicUsize::new(0);
    let mut cache = FaceCache::new(|text, font| {
        MEASURED.fetch_add(1, Ordering::Relaxed);
        fonts::text_width(text, font)
    });
    let mut sources = project(node("r", "Sequence", (0..500).map(|at| leaf(&at.to_string())).collect()), leaf("s"));
    let mut measured_by = |sources: &Sources| {
        Diagram::new(&Rows::new(sources, TOP, &Folds::default()), sources, Style::Compact, &mut cache);
        MEASURED.swap(0, Ordering::Relaxed)
    };
    assert!(measured_by(&sources) >= 500);
    let tree = Arc::make_mut(sources.trees.get_mut(TOP).unwrap());
    Arc::make_mut(tree.root.as_mut().unwrap()).children.remove(0);
    assert!(measured_by(&sources) < 5);
}

#[test]
fn without_a_diagram_a_state_names_the_states_that_it_leads_to() {
    let transitions = json!([{ "to": "b" }, { "to": "outside" }, { "to": "b" }, { "to": "a" }]);
    let first = json!({ "id": "a", "type": "Idle", "name": "Calm", "as_child": { "transitions": transitions } });
    let machine = node("m", "StateMachine", json!([first, leaf("b")]));
    let (rows, diagram) =
        laid_out(node("r", "Sequence", json!([machine, leaf("outside")])), Style::TopDown, &Folds::default());
    assert_eq!(joined(&diagram.cards[rows.find("a").unwrap()].face.texts), "Start Calm → Idle, Calm");
}
