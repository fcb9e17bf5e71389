//! Many files at once, files of other formats, and the stand-ins for the game's nodes.

use super::*;

fn tree_paths(plan: &Plan) -> Vec<&str> {
    plan.files.iter().filter_map(|file| file.path.strip_suffix(".tree.json")).collect()
}

fn with_helpers(helpers: &[(&str, &str)]) -> String {
    let trees = helpers.iter().map(|(id, body)| format!("<BehaviorTree ID='{id}'>{body}</BehaviorTree>"));
    xml("<SubTree ID='Go'/>").replace("</root>", &(trees.collect::<String>() + "</root>"))
}

#[test]
fn files_share_a_helper_that_is_the_same() {
    let project = Project::new();
    let plan = project.import_all(&[cases().join("same-helper-twice")]);
    assert_eq!(tree_paths(&plan), ["baker", "GoHome", "smith"]);
    assert_eq!(project.sketch("smith"), "Sequence[Forge EmbeddedTree(tree=GoHome.tree.json)]");
}

#[test]
fn different_helpers_of_one_name_are_both_kept_whether_they_come_together_or_in_turn() {
    let [baker, smith] = ["baker", "smith"].map(|name| cases().join(format!("different-helpers/{name}.xml")));
    for rounds in [vec![vec![baker.clone(), smith.clone()]], vec![vec![baker.clone()], vec![smith.clone()]]] {
        let project = Project::new();
        for files in rounds.iter().chain(&[vec![smith.clone()], vec![baker.clone()]]) {
            assert_eq!(project.import_all(files).replaced().count(), 0);
        }
        assert_eq!(project.sketch("baker"), "Sequence[Bake EmbeddedTree(tree=GoHome.tree.json)]");
        assert_eq!(project.sketch("smith"), "Sequence[Forge EmbeddedTree(tree=GoHome_smith.tree.json)]");
        assert_eq!([project.sketch("GoHome"), project.sketch("GoHome_smith")], ["Walk", "Run"]);
    }
}

#[test]
fn a_changed_helper_replaces_the_one_from_its_own_file() {
    let project = Project::new();
    project.import("a.xml", &with_helpers(&[("Go", "<Walk/>")]));
    let plan = project.import("a.xml", &with_helpers(&[("Go", "<Run/>")]));
    assert_eq!(plan.replaced().collect::<Vec<_>>(), ["Go.tree.json"]);
}

#[test]
fn helpers_differ_if_what_they_call_does_and_not_by_their_layout() {
    let project = Project::new();
    let go = ("Go", "<SubTree ID='Step'/>");
    project.write("all/a.xml", &with_helpers(&[go, ("Step", "<Walk x='1' y='2'/>")]));
    project.write("all/b.xml", &with_helpers(&[go, ("Step", "<Run/>")]));
    project.write("all/c.xml", &with_helpers(&[go, ("Step", "\n<!-- Slowly. --><Walk y='2'  x='1'></Walk>")]));
    let plan = project.import_all(&[project.0.path().join("all")]);
    assert_eq!(tree_paths(&plan), ["a", "Go", "Step", "b", "Go_b", "Step_b", "c"]);
    assert_eq!(project.sketch("Go_b"), "EmbeddedTree(tree=Step_b.tree.json)");
    assert_eq!(project.sketch("c"), "EmbeddedTree(tree=Go.tree.json)");
}

#[test]
fn a_call_takes_the_included_tree_or_else_the_nearest_with_a_note() {
    let project = Project::new();
    let go = |body: &str| format!("<root><BehaviorTree ID='Go'>{body}</BehaviorTree></root>");
    project.write("all/a/walk.xml", &go("<Walk/>"));
    project.write("all/b/run.xml", &go("<Run/>"));
    project.write("all/b/near.xml", &with_helpers(&[]));
    project.write("all/b/exact.xml", &with_helpers(&[]).replace("</root>", "<include path='../a/walk.xml'/></root>"));
    let plan = project.import_all(&[project.0.path().join("all")]);
    assert_eq!(project.sketch("exact"), "EmbeddedTree(tree=Go.tree.json)");
    assert_eq!(project.sketch("near"), "EmbeddedTree(tree=Go_run.tree.json)");
    let doubtful = plan.remarks.iter().filter(|remark| remark.text.contains("Several different trees"));
    assert_eq!(doubtful.map(|remark| &*remark.file).collect::<Vec<_>>(), ["near.tree.json"]);
}

#[test]
fn behavior3_projects_share_or_keep_their_helpers_too() {
    let project = Project::new();
    for (file, step) in [("a", "Walk"), ("b", "Run"), ("c", "Walk")] {
        let tree = |id: &str, node: &str| {
            format!(r#"{{"id": "{id}", "title": "{id}", "root": "1", "nodes": {{"1": {{"name": "{node}"}}}}}}"#)
        };
        project.write(
            &format!("all/{file}.json"),
            &format!(r#"{{"trees": [{}, {}]}}"#, tree(file, "go"), tree("go", step)),
        );
    }
    let plan = project.import_all(&[project.0.path().join("all")]);
    assert_eq!(tree_paths(&plan), ["a", "go", "b", "go_b", "c"]);
    assert_eq!(project.sketch("b"), "EmbeddedTree(tree=go_b.tree.json)");
}

#[test]
fn a_folder_gives_its_trees_and_says_which_it_cannot_read() {
    let project = Project::new();
    project.write("repo/package.xml", "<package/>");
    project.write("repo/package.json", r#"{"name": "game"}"#);
    let folder = project.0.path().join("repo");
    let refusal = plan(std::slice::from_ref(&folder), &project.out()).unwrap_err().remove(0);
    assert!(refusal.message.contains("holds no files to import"), "{refusal}");
    project.write("repo/.git/old.xml", &xml("<Old/>"));
    project.write("repo/ai/deep/guard.xml", &xml("<Walk/>"));
    project.write("repo/ai/broken.xml", &xml("\n<Walk>"));
    let plan = project.import_all(&[folder]);
    assert_eq!(tree_paths(&plan), ["guard"]);
    assert!(mentions(&plan, "left out. Line 2: this is not well-formed XML"));
}

#[test]
fn a_later_top_tree_shares_the_global_keys_of_an_earlier_import() {
    let project = Project::new();
    project.import("go.xml", "<root><BehaviorTree ID='Go'><Walk to='{@goal}'/></BehaviorTree></root>");
    project.import("a.xml", &xml("<Sequence><Script code='goal:=1'/><SubTree ID='Go'/></Sequence>"));
    assert_eq!(project.tree("a").blackboard["goal"].scope, Scope::Shared);
}

#[test]
fn another_format_is_told_which_are_supported() {
    let others = [("a.ini", "[tree]\nroot = 1"), ("a.lua", "return { 1 < 2 }"), ("a.xml", "<behavior/>")];
    let cases = ["unity.asset", "nested.json"].map(|name| (name, case(&format!("other-formats/{name}"))));
    let graph = ("a.json", r#"{"nodes": [{"type": "Wait"}]}"#);
    for (name, text) in cases.iter().map(|(name, text)| (*name, text.as_str())).chain(others).chain([graph]) {
        let refusal = Project::new().refusal(name, text);
        assert!(refusal.contains("can be imported are BehaviorTree.CPP"), "{name}: {refusal}");
    }
    assert!(!Project::new().refusal("a.json", "{\"nodes\": ").contains("can be imported"));
    // Whether or not it can be imported, it is not bad JSON.
    let project = Project::new();
    let problems = plan(&[super::cases().join("other-formats/limbo.tres")], &project.out()).err().unwrap_or_default();
    assert!(problems.iter().all(|problem| problem.message.contains("can be imported")), "{problems:?}");
}

#[test]
fn a_comparison_of_two_types_names_the_key_and_needs_no_script() {
    let project = Project::new();
    let plan = project.import_all(&[cases().join("script-reason")]);
    assert_eq!(project.sketch("Menu_2"), "Sequence[Set(key=$quit value=0) Guard(condition=quit == 0)[Ask]]");
    assert!(mentions(&plan, "uses 'quit', which is given values of several types"));
    assert!(mentions(&plan, "\"{quit}\" would pass the key"));
}

#[test]
fn stand_ins_follow_the_name_where_the_nodes_would_be_valid() {
    let project = Project::new();
    project.import_all(&[cases().join("stand-in-guess")]);
    let decorators = r#"<RepeatUntilFailure><repeat_n n="2"><MyTimeout seconds="2"><TimeoutMs ms="5"><NOT><Notify>
        <Retrier attempts="many"><A/></Retrier></Notify></NOT></TimeoutMs></MyTimeout></repeat_n></RepeatUntilFailure>"#;
    project.import(
        "more.xml",
        &xml(&format!("<random_selector>{decorators}<PipelineSequence><A/><A/></PipelineSequence></random_selector>")),
    );
    let catalog = project.sources().catalog;
    for (name, built_in) in [
        ("select", "Selector"),
        ("negate", "Inverter"),
        ("RetryUntilSuccess", "Retry"),
        ("RepeatUntilFailure", "Repeat"),
        ("repeat_n", "Sequence"),
        ("MyTimeout", "Timeout"),
        ("TimeoutMs", "Sequence"),
        ("NOT", "Inverter"),
        ("Notify", "Sequence"),
        ("Retrier", "Sequence"),
        ("random_selector", "RandomSelector"),
        ("PipelineSequence", "Sequence"),
    ] {
        assert_eq!(catalog.nodes[name].simulate_as.as_deref(), Some(built_in), "{name}");
    }
}

#[test]
fn a_damaged_file_is_left_out_even_if_another_includes_it() {
    let project = Project::new();
    project.write("repo/parts/bad.xml", &xml("<Walk"));
    project.write("repo/ai/a.xml", &xml("<Run/>").replace("</root>", "<include path='../parts/bad.xml'/></root>"));
    for folder in ["repo", "repo/ai"] {
        let plan = project.import_all(&[project.0.path().join(folder)]);
        assert_eq!(tree_paths(&plan), ["a"]);
        assert!(mentions(&plan, "This file is left out"));
        assert!(mentions(&plan, "bad.xml could not be read"));
    }
}

#[test]
fn hundreds_of_files_share_one_helper_beside_as_many_damaged_ones() {
    let project = Project::new();
    for number in 0..200 {
        project.write(&format!("all/a{number}.xml"), &with_helpers(&[("Go", "<Walk/>")]));
        project.write(&format!("all/z{number}.xml"), &xml("<Walk"));
    }
    let plan = plan(&[project.0.path().join("all")], &project.out()).unwrap();
    assert_eq!(tree_paths(&plan).len(), 201);
    assert_eq!(plan.remarks.iter().filter(|remark| remark.text.contains("left out")).count(), 200);
}

#[test]
fn a_main_tree_that_another_file_calls_notes_its_global_keys() {
    let project = Project::new();
    let a = "<root BTCPP_format='4' main_tree_to_execute='Go'><BehaviorTree ID='Go'><Sequence><Script code='x:=5'/>\
        <SubTree ID='H'/></Sequence></BehaviorTree><BehaviorTree ID='H'><Walk to='{@x}'/></BehaviorTree></root>";
    let files = [project.write("a.xml", a), project.write("b.xml", &with_helpers(&[]))];
    assert!(mentions(&project.import_all(&files), "its 'x' and @x are two keys"));
    assert!(!mentions(&project.import_all(&files[..1]), "two keys"));
}
