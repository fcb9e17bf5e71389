//! The work that a tick leaves out, which a game cannot see from outside.

use crate::vm::code::{Instruction, Op};
use crate::{Entity, Game, Instance, Library, Program, Registry, Status, Value};

struct Empty;

impl Game for Empty {
    type World<'w> = ();
}

fn compile(blackboard: &str, root: &str) -> Program<Empty> {
    let text = format!(r#"{{ "format": 1, "blackboard": {{ {blackboard} }}, "root": {root} }}"#);
    Library::from_files([("t.tree.json", text)]).compile(&Registry::new(), "t.tree.json").unwrap()
}

#[test]
fn a_tick_begins_at_the_running_leaf_or_its_outermost_watcher_however_deep_it_is() {
    let nest = |inner: String, _| format!(r#"{{ "type": "Sequence", "children": [{inner}] }}"#);
    let deep: String = (0..50).fold(r#"{ "type": "Idle" }"#.to_owned(), nest);
    let first_instruction = |root: &str| -> Instruction {
        let code = &compile("", root).0.untraced.code;
        code.instructions[code.entries.last().unwrap().first as usize]
    };
    assert!(matches!(first_instruction(&deep), Instruction { op: Op::Reach, node: 50, .. }));
    let guard = format!(r#"{{ "type": "Guard", "params": {{ "condition": "true" }}, "children": [{deep}] }}"#);
    assert_eq!(first_instruction(&(0..50).fold(guard, nest)).node, 50);
}

#[test]
fn a_guard_over_unchanged_keys_is_not_evaluated_again() {
    let program: Program<Empty> = compile(
        r#""word": { "type": "string", "default": "go" }, "other": { "type": "int" }"#,
        r#"{ "type": "Guard", "params": { "condition": "word == 'go'" }, "children": [{ "type": "Idle" }] }"#,
    );
    let mut instance: Instance<Empty> = Instance::new(&program, 1);
    instance.tick(&mut (), Entity(0), 0.0);
    // Changed without a new revision, so only another evaluation would see it.
    instance.state.cold().values[0] = Some(Value::Text("stop".into()));
    instance.set("other", 1_i64).unwrap();
    assert_eq!(instance.tick(&mut (), Entity(0), 0.1), Status::Running);
    ["go", "stop"].into_iter().for_each(|word| instance.set("word", word).unwrap());
    assert_eq!(instance.tick(&mut (), Entity(0), 0.1), Status::Failure);
}

#[test]
fn only_a_different_number_changes_a_key() {
    let program = compile(r#""at": { "type": "vec2", "default": [0, 1] }"#, r#"{ "type": "Idle" }"#);
    let (mut agent, key) = (Instance::new(&program, 0), program.key("at").unwrap());
    let mut write = |axes| agent.state.write_own(&program.0.plan, key, Some(Value::Vec2(axes)));
    let writes = [[0.0, 1.0], [-0.0, 1.0], [0.0, -1.0], [-0.0, 1.0], [0.0, 1.0], [0.5, 1.0]];
    assert_eq!(writes.map(&mut write), [false, false, true, true, false, true]);
}
