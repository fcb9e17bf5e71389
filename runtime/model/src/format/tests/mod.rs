mod folders;
mod fuzz;
mod named_types;
mod reading;

use super::*;
use crate::*;

const GUARD: &str = r#"// Guards the gate.
{
  "format": 1,
  "description": "Wächter 警备",
  "studio": "north",
  "blackboard": {
    // Tuned by ear.
    "speed": { "type": "float", "default": 3, "scope": "parameter" }
  },
  "root": {
    "id": "a",
    "type": "Sequence",
    "children": [
      // First a pause.
      {
        "id": "b",
        "type": "Wait",
        "params": {
          "at": [1, 2.5],
          "seconds": { "$key": "speed" }
        },
        "colour": "red"
      }
    ]
  }
}
"#;

fn tree(text: &str) -> Parsed<Tree> {
    read_tree("t.tree.json", text.as_bytes())
}

#[test]
fn a_canonical_tree_is_written_back_byte_for_byte() {
    let parsed: Parsed<Tree> = tree(GUARD);
    assert!(!parsed.lossy && !parsed.has_errors());
    assert_eq!(parsed.problems.iter().map(|problem| problem.line).collect::<Vec<_>>(), [Some(5), Some(22)]);
    assert_eq!(parsed.lines.line(&Place::Param("b".into(), "seconds".into())), Some(20));
    assert_eq!(write_tree(&parsed.value.unwrap()), GUARD);
}

#[test]
fn the_built_in_catalog_is_clean_and_canonical() {
    let mut declared = crate::built_ins().clone();
    for node_type in declared.nodes.values_mut().map(std::sync::Arc::make_mut) {
        (node_type.built_in, node_type.children) = (None, None);
        node_type.child_settings.clear();
        node_type.params.values_mut().for_each(|spec| spec.role = Role::Value);
    }
    let text = write_catalog(&declared);
    let parsed = read_catalog("built-in.nodes.json", text.as_bytes());
    assert_eq!(parsed.problems, []);
    assert_eq!(parsed.value.as_ref(), Some(&declared));
    assert_eq!(write_catalog(&parsed.value.unwrap()), text);
    assert_eq!(crate::built_ins().nodes["Guard"].params["condition"].role, Role::Expression);
}

#[test]
fn a_placeholder_gives_way_and_any_other_clash_is_an_error() {
    let catalog = |nodes: &str| format!(r#"{{"format": 1, "nodes": {{{nodes}}}}}"#);
    let loaded: Loaded = load_files([
        ("a.nodes.json", catalog(r#""Fly": {"kind": "command", "placeholder": true}, "Hop": {"kind": "action"}"#)),
        (
            "b.nodes.json",
            catalog(
                "\"Fly\": {\"kind\": \"action\"},\n\"Hop\": {\"kind\": \"condition\"},\n\"Wait\": {\"kind\": \"command\"}",
            ),
        ),
    ]);
    assert_eq!(["Fly", "Hop", "Wait"].map(|name| loaded.sources.catalog.nodes[name].kind), [Kind::Action; 3]);
    let clashes: Vec<_> = loaded.problems.iter().map(|problem| (problem.code, &*problem.file, problem.line)).collect();
    assert_eq!(clashes, [(Code::NameClash, "b.nodes.json", Some(2)), (Code::NameClash, "b.nodes.json", Some(3))]);
}

#[test]
fn captions_read_as_sentences() {
    for (node, wanted) in [
        (r#""Timeout", "params": {"seconds": 8.0}"#, "Time out after 8 s"),
        (r#""Wait", "params": {"seconds": {"$key": "pause"}}"#, "Wait pause"),
        (r#""Wait""#, "Wait … s"),
        (r#""Repeat""#, "Repeat forever"),
        (r#""Chance", "params": {"probability": 0.07}"#, "With 7% chance"),
        (r#""Log", "params": {"message": "two\nlines"}"#, "Log two lines"),
        (r#""EmbeddedTree", "params": {"tree": "ai\\patrol.tree.json"}"#, "Run patrol"),
        (r#""spawn_NPCWave""#, "Spawn NPC wave"),
        (r#""Look3D""#, "Look 3D"),
    ] {
        let fragment: Fragment = read_fragment(&format!("{{\"type\": {node}}}")).unwrap();
        assert_eq!(caption(&fragment.nodes[0], built_ins()), wanted);
    }
}

#[test]
fn branches_and_their_keys_survive_the_clipboard() {
    let Tree { root, blackboard, .. } = tree(GUARD).value.unwrap();
    let fragment = Fragment { nodes: root.unwrap().children.clone(), blackboard };
    assert_eq!(read_fragment(&write_fragment(&fragment)), Ok(fragment));
    assert!(read_fragment("some prose").is_err() && read_fragment("{\"format\": 1}").is_err());
}
