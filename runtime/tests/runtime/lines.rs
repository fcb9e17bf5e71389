//! Lines in the player's language, and their ids and values.

use serde_json::{Value as Json, json};
use treewright_runtime::{
    Action, Entity, Game, Instance, Library, Line, Param, Program, Registry, Status, Value, ValueType,
};

struct Play;

impl Game for Play {
    type World<'w> = Vec<Line>;
}

/// `Say` and `Ask` note their lines, and `Hold` notes its line on every tick.
fn registry() -> Registry<Play> {
    let mut registry = Registry::<Play>::new();
    let mut say = registry.node("Say");
    let text = say.input(Param::<String>::new("text").translate().default("Hm.".into()));
    say.command(move |cx| {
        let lines = cx.lines(text)?;
        assert_eq!(lines[0].text(), cx.get(text)?);
        cx.world.extend(lines);
        Ok(())
    });
    let choice = ValueType::record().field(Param::<String>::new("text").translate()).field(Param::<String>::new("tag"));
    let mut ask = registry.node("Ask");
    let choices = ask.input(Param::<Value>::of("choices", ValueType::list(choice)));
    ask.command(move |cx| cx.lines(choices).map(|lines| cx.world.extend(lines)));
    let mut hold = registry.node("Hold");
    let text = hold.input(Param::<String>::new("text").translate());
    hold.action(Action::<Play>::new(move |cx| {
        let lines = cx.lines(text)?;
        cx.world.extend(lines);
        Ok(Status::Running)
    }));
    registry
}

fn line(id: &str, text: &str) -> Json {
    json!({ "$text": text, "id": id })
}

fn node(type_name: &str, text: Json) -> Json {
    json!({ "id": id_for(&text), "type": type_name, "params": { "text": text } })
}

fn id_for(text: &Json) -> String {
    text.to_string().chars().filter(char::is_ascii_alphanumeric).collect()
}

fn embed(id: &str, words: Json) -> Json {
    json!({ "id": id, "type": "EmbeddedTree", "params": { "tree": "radio.tree.json", "keys": { "words": words } } })
}

fn library(children: Json) -> Library {
    let keys = json!({ "left": { "type": "float", "default": 2.25 }, "said": "string",
        "channel": { "type": "tree", "values": ["radio.tree.json"], "default": "radio.tree.json" }, "heard": { "type": "string", "default": "Game's", "external": true } });
    let main = json!({ "format": 1, "blackboard": keys, "root": { "type": "Sequence", "children": children } });
    let radio = json!({ "format": 1, "root": node("Say", json!({ "$key": "words" })),
        "blackboard": { "words": { "type": "string", "scope": "parameter", "default": line("over", "Over.") } } });
    let french = json!({ "format": 1, "lines": {
        "go": { "source": "Go", "text": "Allez" },
        "car": { "source": "Car", "text": "Voiture" },
        "over": { "source": "Over.", "text": "À vous." },
        "Say.text": { "source": "Hm.", "text": "Euh." },
        "time": { "source": "{left:1} s left", "text": "Plus que {left:1} s" },
        "renamed": { "source": "{old} s", "text": "{old} sec" },
        "stale": { "source": "Run", "text": "Courez" },
        "draft": { "source": "Maybe", "text": "Peut-être", "draft": true },
        "wrong": { "source": "{left} more", "text": "Encore {reste}" } } });
    let canadian = json!({ "format": 1, "lines": {
        "car": { "source": "Car", "text": "Char" }, "go": { "source": "Go!", "text": "Envoye" } } });
    let files = [
        ("main.tree.json", main),
        ("radio.tree.json", radio),
        ("translations/fr.translation.json", french),
        ("translations/fr-CA.translation.json", canadian),
    ];
    Library::from_files(files.map(|(path, file)| (path, file.to_string())))
}

fn compile(library: &mut Library, language: Option<&str>) -> Program<Play> {
    library.set_language(language);
    library.compile(&registry(), "main.tree.json").unwrap()
}

fn tick(instance: &mut Instance<Play>) -> Vec<Line> {
    let mut lines = Vec::new();
    instance.tick(&mut lines, Entity(0), 0.1);
    lines
}

fn play(library: &mut Library, language: Option<&str>) -> Vec<Line> {
    let mut instance = Instance::new(&compile(library, language), 1);
    (0..3).flat_map(|_| tick(&mut instance)).collect()
}

fn texts(lines: &[Line]) -> Vec<&str> {
    lines.iter().map(Line::text).collect()
}

#[test]
fn only_a_usable_translation_reaches_the_player() {
    let lines = [
        ("time", "{left:1} s left"),
        ("renamed", "{left} s"),
        ("stale", "Walk"),
        ("draft", "Maybe"),
        ("wrong", "{left} more"),
        ("missing", "Alone"),
    ];
    let mut library = library(lines.map(|(id, text)| node("Say", line(id, text))).into_iter().collect());
    let said = play(&mut library, Some("fr"));
    assert_eq!(texts(&said), ["Plus que 2.3 s", "2.25 sec", "Walk", "Maybe", "2.25 more", "Alone"]);
    let warnings = library.warnings(&registry(), "main.tree.json");
    assert_eq!(warnings.len(), 1);
    assert!(warnings[0].message().ends_with("'wrong', which lacks {left} and should not have {reste}"));
}

#[test]
fn a_regional_language_falls_back_on_the_general_one() {
    let mut library = library(json!([node("Say", line("car", "Car")), node("Say", line("go", "Go"))]));
    assert_eq!(library.languages(), ["fr", "fr-CA"]);
    assert_eq!(texts(&play(&mut library, Some("fr_ca"))), ["Char", "Allez"]);
    assert_eq!(texts(&play(&mut library, Some("fr-BE"))), ["Voiture", "Allez"]);
    assert_eq!(texts(&play(&mut library, Some("fry"))), ["Car", "Go"]);
    assert!(!library.set_language(Some("de")));
    library.insert("translations/fr.translation.json", "{ cut short");
    assert_eq!(texts(&play(&mut library, Some("fr-CA"))), ["Char", "Go"]);
}

#[test]
fn lines_keep_their_ids_and_values_through_lists_keys_and_embeddings() {
    let choices =
        json!([{ "text": line("go", "Go"), "tag": "Go" }, { "text": line("time", "{left:1} s left"), "tag": "b" }]);
    let mut library = library(json!([
        { "type": "Ask", "params": { "choices": choices } },
        embed("first", line("car", "Car")),
        embed("second", line("renamed", "{left} s")),
        embed("third", Json::Null),
        { "type": "ForEach", "params": { "item": "said", "list": [line("go", "Go"), line("car", "Car")] },
          "children": [node("Say", json!({ "$key": "said" }))] },
        { "type": "Say" },
        node("Say", json!({ "$expr": "'Made ' + 'up'" })),
    ]));
    let said = play(&mut library, Some("fr"));
    let wanted = ["Allez", "Plus que 2.3 s", "Voiture", "2.25 sec", "À vous.", "Allez", "Voiture", "Euh.", "Made up"];
    assert_eq!(texts(&said), wanted);
    let ids: Vec<&str> = said.iter().map(|line| line.id().unwrap_or("-")).collect();
    assert_eq!(ids, ["go", "time", "car", "renamed", "over", "go", "car", "Say.text", "-"]);
    assert_eq!(said[3].values().collect::<Vec<_>>(), [("left", &Value::Float(2.25))]);

    let saved: Vec<Line> = postcard::from_bytes(&postcard::to_allocvec(&said).unwrap()).unwrap();
    let written = play(&mut library, None);
    assert_eq!(saved.iter().map(|line| library.text_of(line).to_string()).collect::<Vec<_>>(), texts(&written));
}

#[test]
fn a_tree_that_a_key_chooses_is_given_its_lines() {
    let mut chosen = embed("chosen", line("renamed", "{left} s"));
    chosen["params"]["tree"] = json!({ "$key": "channel" });
    let said = play(&mut library(json!([chosen])), Some("fr")).remove(0);
    assert_eq!((said.id(), said.text()), (Some("renamed"), "2.25 sec"));
}

#[test]
fn a_text_that_the_game_wrote_is_not_taken_for_a_line() {
    let mut library = library(json!([node("Say", json!({ "$key": "heard" }))]));
    let mut instance = Instance::new(&compile(&mut library, Some("fr")), 1);
    instance.set("heard", "Ada").unwrap();
    assert_eq!(tick(&mut instance), [Line::from("Ada")]);
}

#[test]
fn a_text_that_only_passes_by_a_line_is_not_taken_for_it() {
    let mut library = library(json!([
        embed("formula", json!({ "$expr": "'Made ' + 'up'" })),
        set("said", line("go", "Go")),
        node("Say", json!({ "$expr": "said + ', Ada'" })),
    ]));
    assert_eq!(play(&mut library, Some("fr")), ["Made up", "Allez, Ada"].map(Line::from));
}

fn set(key: &str, value: Json) -> Json {
    json!({ "type": "Set", "params": { "key": key, "value": value } })
}

#[test]
fn a_line_has_the_values_that_it_was_filled_in_with() {
    let mut library = library(json!([
        set("said", line("short", "{left} left")),
        set("left", json!("4.5")),
        set("said", line("time", "{left:1} s left")),
        set("left", json!("1")),
        node("Say", json!({ "$key": "said" })),
        node("Hold", line("renamed", "{left} s")),
    ]));
    let mut instance = Instance::new(&compile(&mut library, None), 1);
    let mut said = tick(&mut instance);
    instance.set("left", 0.5).unwrap();
    said.extend(tick(&mut instance));
    assert_eq!(said[0].values().collect::<Vec<_>>(), [("left", &Value::Float(4.5))]);
    library.set_language(Some("fr"));
    let worded: Vec<String> = said.iter().map(|line| library.text_of(line).to_string()).collect();
    assert_eq!(worded, ["Plus que 4.5 s", "1 sec", "1 sec"]);
}

#[test]
fn a_plain_string_has_an_id_and_keeps_its_braces() {
    let mut library = library(json!([node("Say", json!("Press {A}"))]));
    let said = play(&mut library, None).remove(0);
    assert_eq!((said.id(), said.text()), (Some("tb2keu0vrl"), "Press {A}"));
    let german =
        json!({ "format": 1, "lines": { said.id().unwrap(): { "source": "Press {{A}}", "text": "Drück {{A}}" } } });
    library.insert("de.translation.json", german.to_string());
    assert_eq!(texts(&play(&mut library, Some("de"))), ["Drück {A}"]);
}

#[test]
fn a_running_agent_changes_language_by_a_reload_or_a_restore() {
    for (text, french) in [(line("go", "Go"), "Allez"), (line("time", "{left:1} s left"), "Plus que 2.3 s")] {
        let mut library = library(json!([node("Hold", text)]));
        let mut instance = Instance::new(&compile(&mut library, None), 1);
        tick(&mut instance);
        let program = compile(&mut library, Some("fr"));
        let (mut restored, report) = Instance::restore(&program, &instance.save()).unwrap();
        assert!(report.is_exact());
        assert!(instance.reload(&program, &mut Vec::new(), Entity(0)).unwrap().is_exact());
        for instance in [&mut instance, &mut restored] {
            assert_eq!(&*library.text_of(&tick(instance)[0]), french);
        }
        // The live link shows these trees to the editor.
        assert!(!format!("{:?}", program.outline().sources().trees).contains("Allez"));
    }
}

#[test]
fn a_save_from_before_a_line_had_its_id_goes_on() {
    let hold = |text: Json| library(json!([{ "id": "hold", "type": "Hold", "params": { "text": text } }]));
    let mut instance = Instance::new(&compile(&mut hold(json!("Go")), None), 1);
    tick(&mut instance);
    let program = compile(&mut hold(line("go", "Go")), Some("fr"));
    let (mut restored, report) = Instance::restore(&program, &instance.save()).unwrap();
    assert!(report.is_exact());
    assert_eq!(texts(&tick(&mut restored)), ["Allez"]);
}
