//! A fuzz test: seeded random clicks, drags and keys on the whole editor.

use egui::accesskit::Action;
use egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, TouchPhase, Vec2, pos2, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use fastrand::Rng;
use treewright_project::storage::{parse, text_of};

use crate::command::{Command, FileCommand, Question, Shortcut, entries};
use crate::testing::Editor;

const ACTIONS: usize = 120;
const WORDS: [&str; 12] =
    ["wait", "seq", "guard", "-1", "1,5", "1e999", "0", "é日本", "'", "speed > (", "a/b", "99999999999999999999"];
const KEYS: [Key; 8] =
    [Key::Enter, Key::Enter, Key::Escape, Key::Escape, Key::Tab, Key::Backspace, Key::ArrowDown, Key::Space];

/// The test must stay inside its own folder, and off the network.
fn reaches_outside(command: &Command) -> bool {
    match command {
        Command::File(FileCommand::Ask(question)) => !matches!(question, Question::NewTree(_) | Question::Rename(_)),
        Command::File(FileCommand::Quit) | Command::Live(_) | Command::Import(_) => true,
        _ => false,
    }
}

/// Mostly on something that can be clicked, and often on the newest such things: menus and dialogs.
fn random_place(editor: &Editor, rng: &mut Rng) -> Pos2 {
    let is_clickable = |node: &egui_kittest::kittest::AccessKitNode<'_>| node.data().supports_action(Action::Click);
    let bounds = editor.query_all_by(is_clickable).filter_map(|node| node.accesskit_node().raw_bounds());
    let places: Vec<Pos2> =
        bounds.map(|rect| pos2((rect.x0 + rect.x1) as f32 / 2.0, (rect.y0 + rect.y1) as f32 / 2.0)).collect();
    let first: usize = if rng.u8(..4) == 0 { places.len().saturating_sub(12) } else { 0 };
    let anywhere: Pos2 = (editor.ctx.content_rect().size() * vec2(rng.f32(), rng.f32())).to_pos2();
    rng.choice(&places[first..]).copied().filter(|_| rng.u8(..6) > 0).unwrap_or(anywhere)
}

/// The events of one gesture, frame by frame.
fn random_gesture(editor: &Editor, rng: &mut Rng) -> Vec<Vec<Event>> {
    let (here, there): (Pos2, Pos2) = (random_place(editor, rng), random_place(editor, rng));
    let press = |pos: Pos2, button: PointerButton, pressed: bool| Event::PointerButton {
        pos,
        button,
        pressed,
        modifiers: Modifiers::NONE,
    };
    let click = |button: PointerButton| vec![press(here, button, true), press(here, button, false)];
    let stroke = |key: Key, modifiers: Modifiers| {
        Vec::from([true, false].map(|pressed| Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers,
        }))
    };
    let arrive: Vec<Event> = vec![Event::PointerMoved(here)];
    match rng.u8(..20) {
        0..=6 => vec![arrive, click(PointerButton::Primary)],
        7 => vec![arrive, click(PointerButton::Primary), click(PointerButton::Primary)],
        8 => vec![arrive, click(PointerButton::Secondary)],
        9..=10 => {
            let (down, up) = (press(here, PointerButton::Primary, true), press(there, PointerButton::Primary, false));
            let moves = [here.lerp(there, 0.5), there].map(|place| vec![Event::PointerMoved(place)]);
            [arrive, vec![down]].into_iter().chain(moves).chain([vec![up]]).collect()
        }
        11 => {
            let (delta, modifiers): (Vec2, Modifiers) =
                (there - here, if rng.bool() { Modifiers::COMMAND } else { Modifiers::NONE });
            vec![
                arrive,
                vec![Event::MouseWheel { unit: MouseWheelUnit::Point, delta, modifiers, phase: TouchPhase::Move }],
            ]
        }
        12..=13 => vec![vec![Event::Text(rng.choice(WORDS).unwrap().to_owned())]],
        14..=15 => vec![stroke(rng.choice(KEYS).unwrap(), Modifiers::NONE)],
        _ => {
            let all: Vec<&Shortcut> = entries().iter().flat_map(|entry| &entry.shortcuts).collect();
            let Shortcut { key, ctrl, shift, alt } = *rng.choice(all).unwrap();
            vec![stroke(Key::from_name(key).unwrap(), Modifiers { command: ctrl, ctrl, shift, alt, mac_cmd: false })]
        }
    }
}

fn play(seed: u64) {
    fastrand::seed(seed);
    let mut rng = Rng::with_seed(seed);
    let mut editor = Editor::samples(rng.choice(["intro.tree.json", "ai/guard.tree.json"]).unwrap());
    editor.state_mut().ignores = Some(reaches_outside);
    editor.set_size(rng.choice([vec2(853.0, 480.0), vec2(1280.0, 720.0), vec2(1600.0, 900.0)]).unwrap());
    for _ in 0..ACTIONS {
        for events in random_gesture(&editor, &mut rng) {
            editor.input_mut().events = events;
            editor.step();
        }
        editor.workbench_mut().finish_loading();
        editor.step();
    }
    let document = editor.workbench().document();
    for path in document.unsaved_paths() {
        let Some(text) = document.content(path).and_then(text_of) else { continue };
        let (content, on_disk) = parse(path, text.as_bytes());
        assert!(!on_disk.is_damaged, "{path}: {:?}", on_disk.problems);
        assert_eq!(text_of(&content), Some(text), "{path}");
    }
}

/// Set `TREEWRIGHT_SEEDS` to a range such as `100..400` for a longer run.
#[test]
fn random_clicks_and_keys_never_panic_and_leave_files_that_read_back() {
    let range: String = std::env::var("TREEWRIGHT_SEEDS").unwrap_or("0..2".into());
    let (first, end): (&str, &str) = range.split_once("..").unwrap();
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        println!("seed {seed}");
        play(seed);
    }
}
