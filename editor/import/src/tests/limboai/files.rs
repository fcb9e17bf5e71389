//! Scripts, subtrees, older versions and damaged files.

use serde_json::json;
use treewright_model::Kind;

use super::*;

const MOVER: &str = r#"class_name Mover extends BTAction

## How fast it goes.
@export var speed_var: StringName = &"speed"

func _tick(_delta: float) -> Status:
	var speed: float = blackboard.get_var(speed_var, 20.0)
	return SUCCESS if agent.step(speed) else RUNNING
"#;

const FLEE: &str = r#"@tool
extends Mover
## Runs from a [code]threat[/code]. [br]

enum Gait { WALK, RUN = 5 }  # Not "enum Other".

@export_group("Tuning")
@export var threat_var := &"threat"
@export var gait: Gait = Gait.WALK
@export_range(0, 50, 1, "or_greater", "suffix:m")
var margin := 4.0:
	set(value):
		margin = value
@export var cry: BBString
var _goal: Vector2

func _enter() -> void:
	var threat: Node2D = blackboard.get_var(threat_var)
	blackboard.set_var(&"goal", _goal)
"#;

const COUNT: &str = r#"using Godot;

/// <summary>Counts the shots.</summary>
[Tool]
public partial class CountShot : BTAction
{
    [Export] public int Step { get; set; } = 1;
    [Export]
    public StringName ShotsVar = "shots";

    public override Status _Tick(double delta)
    {
        Blackboard.SetVar(ShotsVar, Blackboard.GetVar(ShotsVar, 0).AsInt32() + Step);
        return Status.Success;
    }
}
"#;

fn with_scripts() -> String {
    let flee = leaf("BTAction", "script = ExtResource(\"ai/flee.gd\"); threat_var = &\"wolf\"; gait = 5");
    let count = leaf("BTAction", "script = ExtResource(\"ai/Count.cs\"); Step = 2");
    let cry = leaf("BBString", "saved_value = \"Help\"");
    file(&["ai/flee.gd", "ai/Count.cs"], variables(&[]), task("BTSequence", "", [flee.holding("cry", cry), count]))
}

#[test]
fn a_script_gives_its_type_parameters_defaults_and_help() {
    let project = Project::new();
    for (path, text) in [("project.godot", ""), ("lib/mover.gd", MOVER), ("ai/flee.gd", FLEE), ("ai/Count.cs", COUNT)] {
        project.write(&format!("game/{path}"), text);
    }
    project.import("game/trees/t.tres", &with_scripts());
    assert_eq!(
        project.body("t"),
        "Sequence[Flee(cry=Help gait=RUN goal=$goal speed=$speed threat=$wolf) CountShot(Shots=$shots Step=2 new_Shots=$shots)]"
    );
    let catalog = project.sources().catalog;
    let flee = &catalog.nodes["Flee"];
    let params: Vec<_> =
        flee.params.values().map(|spec| (spec.value_type.word(), spec.default.clone(), spec.output)).collect();
    let input = |word, default| (word, default, false);
    assert_eq!(
        params,
        [
            input("float", Some(json!(20))),
            input("entity", None),
            input("enum", Some(json!("WALK"))),
            input("float", Some(json!(4))),
            input("string", None),
            ("vec2", None, true),
        ]
    );
    let margin = &flee.params["margin"];
    assert_eq!((margin.min, margin.max, margin.unit.as_str()), (Some(0.0), None, "m"));
    assert_eq!(flee.help, "Runs from a threat.\nStands for res://ai/flee.gd.");
    assert_eq!(flee.params["speed"].help, "How fast it goes.");
    assert!(flee.placeholder);
    assert_eq!((flee.kind, catalog.nodes["CountShot"].kind), (Kind::Action, Kind::Command));
    assert_eq!(project.tree("t").blackboard["wolf"].value_type, Type::Entity);
}

#[test]
fn without_its_script_a_task_has_the_parameters_that_the_file_shows() {
    let project = Project::new();
    let plan = project.import("t.tres", &with_scripts());
    assert_eq!(project.body("t"), "Sequence[Flee(cry=Help gait=5 threat=$wolf) Count(Step=2)]");
    assert!(mentions(&plan, "res://ai/Count.cs, res://ai/flee.gd"));
}

fn subtree(path: &str, plan: Task) -> Task {
    leaf("BTSubtree", &format!("subtree = ExtResource(\"{path}\")")).holding("blackboard_plan", plan)
}

fn patrol() -> String {
    let plan = variables(&[("laps", 2, "0"), ("pace", 3, "1.0"), ("goal", 5, "Vector2(0, 0)")]);
    let steps =
        [set_var("laps", 1, saved("1")), set_var("goal", 0, variable("home")), check_var("pace", 3, saved("0"))];
    file(&[], plan, task("BTSequence", "", steps))
}

fn guard() -> String {
    let own = variables(&[("pace", 3, "2.5")]).and("mapping/goal = &\"spot\"");
    let plan = variables(&[("spot", 5, "Vector2(1, 1)"), ("home", 5, "Vector2(9, 9)")]);
    file(&["ai/patrol.tres"], plan, subtree("ai/patrol.tres", own))
}

#[test]
fn a_subtree_is_found_and_its_variables_are_mapped_overridden_inherited_or_kept() {
    let project = Project::new();
    project.write("ai/patrol.tres", &patrol());
    project.import("ai/guard.tres", &guard());
    let embedding = project.tree("guard").nodes().last().unwrap().clone();
    let wanted = json!({ "laps": { "$key": "patrol_laps" }, "pace": 2.5, "goal": { "$key": "spot" }, "home": { "$key": "home" } });
    assert_eq!(embedding.param("keys"), Some(&wanted));
    assert_eq!(project.tree("guard").blackboard["patrol_laps"].default, Some(json!(0)));
    assert!(project.sketch("patrol").starts_with("Sequence["));
    // By itself it stays a subtree.
    assert_eq!(project.import("ai/patrol.tres", &patrol()).files[0].effect, Effect::Keeps);
}

#[test]
fn a_missing_subtree_is_a_placeholder_until_it_is_imported() {
    let project = Project::new();
    assert!(mentions(&project.import("guard.tres", &guard()), "res://ai/patrol.tres was not found"));
    assert_eq!(project.sketch("patrol"), "Fail");
    assert_eq!(project.import("elsewhere/patrol.tres", &patrol()).files[0].effect, Effect::Updates);
    assert!(project.sketch("patrol").starts_with("Sequence["));
}

#[test]
fn a_tree_that_calls_itself_fails_there() {
    let project = Project::new();
    let plan = project.import("a.tres", &file(&["a.tres"], variables(&[]), subtree("a.tres", variables(&[]))));
    assert!(mentions(&plan, "would contain itself"));
    assert_eq!(project.body("a"), "Fail");
}

const GODOT_3: &str = r#"[gd_resource type="BehaviorTree" load_steps=6 format=2]

[sub_resource type="BTRandomWait" id=1]
duration_min_max = Vector2( 0.5, 3 )

[sub_resource type="BTConsolePrint" id=2]
text = "Ammo: %s"
format_var_args = PoolStringArray( "ammo" )

[sub_resource type="BTNewScope" id=3]
children = [ SubResource( 2 ) ]
_blackboard_data = {
"ammo": 6
}

[sub_resource type="BTRunLimit" id=4]
children = [ SubResource( 1 ) ]

[sub_resource type="BTSelector" id=5]
children = [ SubResource( 4 ), SubResource( 3 ) ]

[resource]
root_task = SubResource( 5 )
"#;

#[test]
fn a_file_of_godot_3_is_read() {
    let project = Project::new();
    assert!(mentions(&project.import("t.tres", GODOT_3), "counted every start"));
    assert_eq!(
        project.body("t"),
        "Selector[Limit(times=1)[RandomWait(max=3 min=0.5)] EmbeddedTree(tree=t_scope.tree.json)]"
    );
    assert_eq!(project.sketch("t_scope"), "Log(message={$text:Ammo: {ammo)");
    assert_eq!(project.tree("t_scope").blackboard["ammo"].default, Some(json!(6)));
}

#[test]
fn a_file_that_is_cut_anywhere_is_refused_with_a_line() {
    let project = Project::new();
    for length in 0..GODOT_3.trim_end().len() {
        let input = Input::new(&project.0.path().join("t.tres"), GODOT_3[..length].into());
        let problems = plan_inputs(vec![input], &BTreeSet::new(), &project.out()).expect_err(&GODOT_3[..length]);
        assert!(problems[0].line.is_some());
        assert!(length == 0 || problems[0].message.contains("cut short"), "{length}: {}", problems[0].message);
    }
    assert!(!project.out().exists());
}

#[test]
fn a_foreign_or_damaged_file_gets_its_line_and_cause() {
    for (text, wanted) in [
        ("[gd_resource type=\"Theme\" format=3]\n[resource]\n".to_owned(), "1: this resource's type is 'Theme'"),
        ("[gd_scene format=3]\n".to_owned(), "1: this is a Godot scene"),
        ("{}".to_owned(), "1: expected a Godot resource"),
        (GODOT_3.replace("format=2", "format=9"), "1: this is format 9"),
        (GODOT_3.replace("SubResource( 2 )", "SubResource( 3 )"), "11: SubResource(\"3\") is not defined"),
        (GODOT_3.replace("text =", "<<<<<<< HEAD\ntext ="), "7: this is a conflict marker"),
        (GODOT_3.replace("text =", "=======\ntext ="), "7: this is a conflict marker"),
        (GODOT_3.replace("\"Ammo: %s\"", "3"), "7: 'text' of this BTConsolePrint must be text, not 3"),
        (plain(leaf("BTWait", "duration = 1,5")), "7: expected 'name = value', but found ',5'"),
        (plain(check_var("n", 9, saved("1"))), "11: 'check_type' of this BTCheckVar must be a number from 0 to 5"),
    ] {
        let refusal = Project::new().refusal("t.tres", &text);
        assert!(refusal.starts_with(wanted), "{refusal}");
    }
}

#[test]
fn deep_and_multiplying_trees_are_refused() {
    let chain = |class: &str, levels: usize, width: usize| {
        let section = |at: usize| {
            let children = vec![format!("SubResource({})", at.saturating_sub(1)); if at == 0 { 0 } else { width }];
            format!("[sub_resource type=\"{class}\" id={at}]\nchildren = [{}]\n", children.join(", "))
        };
        let sections: String = (0..levels).map(section).collect();
        format!(
            "[gd_resource type=\"BehaviorTree\" format=2]\n{sections}[resource]\nroot_task = SubResource({})",
            levels - 1
        )
    };
    Project::new().import("t.tres", &chain("BTSequence", 190, 1));
    assert!(Project::new().refusal("t.tres", &chain("BTSequence", 5000, 1)).contains("200 levels"));
    assert!(Project::new().refusal("t.tres", &chain("BTRepeat", 150, 1)).contains("once converted"));
    assert!(Project::new().refusal("t.tres", &chain("BTSequence", 60, 2)).contains("64 MiB"));
}

#[test]
fn damaged_trees_and_scripts_are_refused_or_pass_the_checker() {
    let project = Project::new();
    for seed in 0..300 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut files = [MOVER.into(), FLEE.into(), COUNT.into(), patrol(), guard(), with_scripts(), GODOT_3.into()];
        let at = seed as usize % files.len();
        files[at] = mutated(&files[at], &mut random);
        let names = ["mover.gd", "flee.gd", "Count.cs", "patrol.tres", "guard.tres", "scripts.tres", "old.tres"];
        let paths: Vec<PathBuf> =
            names.iter().zip(&files).map(|(name, text)| project.write(&format!("ai/{name}"), text)).collect();
        match plan(&paths[3..], &project.out()) {
            Ok(plan) => {
                assert_eq!(plan.errors, [], "seed {seed}: {}", files[at]);
                let catalog = treewright_model::format::read_catalog("", plan.files.last().unwrap().text.as_bytes());
                assert_eq!(catalog.problems, [], "seed {seed}: {}", files[at]);
            }
            Err(problems) => assert!(problems[0].line.is_some(), "seed {seed}: {}", files[at]),
        }
    }
}

fn calling(path: &str) -> String {
    file(&[path], variables(&[]), subtree(path, variables(&[])))
}

fn scripted(path: &str, class: &str) -> String {
    file(&[path], variables(&[("spare", 2, "0")]), leaf(class, &format!("script = ExtResource(\"{path}\")")))
}

#[test]
fn a_folder_names_each_tree_that_it_cannot_read_even_a_linked_one() {
    let project = Project::new();
    project.write("game/main.tres", &calling("cut.tres"));
    project.write("game/cut.tres", "[gd_resource type=\"BehaviorTree\" load_st");
    project.write("game/conflict.tres", &format!("<<<<<<< HEAD\n{}", plain(wait())));
    project.write("game/lfs.tres", "version https://git-lfs.github.com/spec/v1\n");
    project.write("game/binary.tres", "RSRC\0\0");
    project.write("game/scene.tscn", "[gd_scene format=3]\n[sub_resource type=\"BehaviorTree\" id=\"a\"]\n");
    project.write("game/other.tscn", "[gd_scene format=3]\n");
    project.write("game/theme.tres", "[gd_resource type=\"Theme\" format=3]\n[resource]\n");
    fs::write(project.0.path().join("game/latin.tres"), [plain(wait()).as_bytes(), b"description = \"\xe9\""].concat())
        .unwrap();
    let plan = project.import_all(&[project.0.path().join("game")]);
    assert_eq!(plan.remarks.iter().filter(|remark| remark.text.contains("is left out")).count(), 6);
    for words in ["Git LFS", "binary Godot resource", "Godot scene", "conflict marker"] {
        assert!(mentions(&plan, words), "{words}");
    }
    assert_eq!(project.sketch("cut"), "Fail");
}

#[test]
fn a_write_that_may_not_run_has_a_note_and_a_disabled_one_hides_nothing() {
    for (write, is_shared) in
        [(set_var("x", 0, saved("1")), false), (set_var("x", 0, saved("1")).and("_enabled = false"), true)]
    {
        let project = Project::new();
        let steps = [task("BTSelector", "", [wait(), write]), check_var("x", 0, saved("5"))];
        project.write("sub.tres", &plain(task("BTSequence", "", steps)));
        let plan = project.import("main.tres", &calling("sub.tres"));
        assert_eq!(mentions(&plan, "It has its own 'x'"), !is_shared);
        assert_eq!(project.tree("main").blackboard.contains_key("x"), is_shared);
    }
}

#[test]
fn a_missing_subtree_is_not_taken_for_a_namesake_with_another_uid() {
    let project = Project::new();
    project.write("project.godot", "");
    let main = project.write("main.tres", &calling("b/patrol.tres").replace(" path=", " uid=\"uid://b\" path="));
    let other = project.write("a/patrol.tres", &plain(wait()).replace("format=3", "format=3 uid=\"uid://a\""));
    project.import_all(&[other, main]);
    assert_eq!(project.body("main"), "EmbeddedTree(tree=b_patrol.tree.json)");
    assert_eq!(project.sketch("b_patrol"), "Fail");
    assert_eq!(project.import("b/patrol.tres", &patrol()).files[0].effect, Effect::Updates);
}

#[test]
fn a_subtree_whose_file_name_changes_stays_a_subtree() {
    let project = Project::new();
    project.import("main.tres", &calling("my sub.tres"));
    project.import("my sub.tres", &plain(wait()));
    assert_eq!(project.sketch("my_sub"), "Wait(seconds=1)");
}

#[test]
fn trees_of_one_name_are_both_kept_and_each_is_known_again() {
    let project = Project::new();
    project.write("project.godot", "");
    project.write("elf/ai.tres", &plain(wait()));
    project.write("orc/ai.tres", &plain(leaf("BTFail", "")));
    project.import("x.tres", &calling("elf/ai.tres"));
    let plan = project.import("y.tres", &calling("orc/ai.tres"));
    assert_eq!(plan.replaced().count(), 0);
    assert!(mentions(&plan, "kept as 'orc_ai'"));
    assert_eq!(project.body("y"), "EmbeddedTree(tree=orc_ai.tree.json)");
    let plan = project.import("orc/ai.tres", &patrol());
    assert_eq!(plan.replaced().collect::<Vec<_>>(), ["orc_ai.tree.json"]);
    assert_eq!(project.sketch("ai"), "Wait(seconds=1)");
}

#[test]
fn scripts_of_one_written_path_are_told_apart_with_a_note() {
    let project = Project::new();
    for (folder, export) in [("one", "speed"), ("two", "radius")] {
        project.write(&format!("all/{folder}/move.gd"), &format!("extends BTAction\n@export var {export} := 1"));
        project.write(&format!("all/{folder}/{folder}.tres"), &scripted("move.gd", "BTAction"));
    }
    assert!(mentions(&project.import_all(&[project.0.path().join("all")]), "Move2 stands for res://move.gd"));
    assert!(project.sources().catalog.nodes["Move2"].params.contains_key("radius"));
}

#[test]
fn constants_are_resolved_and_other_defaults_are_noted() {
    let project = Project::new();
    let source = "extends BTAction\nconst FOE := &\"foe\"\nconst FAR: float = 30.0\n@export var seen_var: StringName = FOE\n\
        @export var reach: float = FAR\n@export var angle: float = PI / 2\nfunc _enter():\n\tblackboard.get_var(FOE)\n";
    project.write("hit.gd", source);
    let plan = project.import("t.tres", &scripted("hit.gd", "BTAction"));
    assert_eq!(project.body("t"), "Hit(foe=$foe seen=$foe)");
    assert_eq!(project.sources().catalog.nodes["Hit"].params["reach"].default, Some(json!(30)));
    assert_eq!(plan.remarks.len(), 1);
    assert!(mentions(&plan, "its script's default, PI / 2"));
}

#[test]
fn a_script_that_can_return_running_is_an_action() {
    for (class, body, kind) in [
        ("BTAction", "if d:\n\t\treturn(RUNNING)\n\treturn SUCCESS", Kind::Action),
        ("BTAction", "return(SUCCESS)", Kind::Command),
        ("BTAction", "return pick(SUCCESS)", Kind::Action),
        ("BTCondition", "return RUNNING", Kind::Action),
        ("BTCondition", "return look()", Kind::Condition),
    ] {
        let project = Project::new();
        project.write("go.gd", &format!("extends {class}\nfunc _tick(d):\n\t{body}\n"));
        project.import("t.tres", &scripted("go.gd", class));
        assert_eq!(project.sources().catalog.nodes["Go"].kind, kind, "{body}");
    }
}

#[test]
fn missing_scripts_are_listed_once_and_may_use_any_key() {
    let project = Project::new();
    let files = ["a.tres", "b.tres"].map(|name| project.write(name, &scripted("go.gd", "BTAction")));
    assert_eq!(project.import_all(&files).remarks.len(), 1);
    assert_eq!(project.tree("a").root.as_ref().unwrap().allow, ["unused-key"]);
}
