use super::*;

pub const PROJECT: &str = include_str!("project.b3");

fn single(nodes: &str) -> String {
    format!(r#"{{"title": "A behavior tree", "root": "1", "nodes": {{{nodes}}}}}"#)
}

#[test]
fn a_project_keeps_its_subtrees_custom_nodes_and_loose_nodes() {
    let project = Project::new();
    let plan: Plan = project.import("farm.b3", PROJECT);
    assert_eq!(
        project.sketch("Farmer"),
        "Priority[EmbeddedTree(tree=Sleep_well.tree.json) Repeat(count=2)[AlwaysSucceed[ReactiveSequence[IsDry \
         Water(litres=2.5)]]] EmbeddedTree(tree=Market.tree.json) #Inverter[Idle]]"
    );
    assert_eq!(
        project.sketch("Sleep_well"),
        "Timeout(seconds=1.5)[Sequence[Wait(seconds=0.25) Retry[Selector[Fail]]]]"
    );
    let (catalog, farmer) = (project.sources().catalog, project.tree("Farmer"));
    assert_eq!(
        (catalog.nodes["IsDry"].kind.word(), &*catalog.nodes["Water"].caption),
        ("condition", "Water {litres} l")
    );
    assert!(farmer.nodes().any(|node| node.name == "Field 4"));
    assert!(farmer.nodes().any(|node| node.note == "Ask the soil."));
    assert!(["not attached", "was not supplied", "last round", "n = 4"].iter().all(|words| mentions(&plan, words)));
}

#[test]
fn odd_graphs_are_kept_with_a_note() {
    for (nodes, wanted, words) in [
        (r#""1": {"name": "MemSequence", "children": ["1", "x"]}"#, "Sequence[Fail Fail]", "would contain itself"),
        (r#""1": {"name": "Inverter"}"#, "Inverter[Fail]", "has no child"),
        (r#""1": {"name": "Wait", "parameters": {"time": 5}}"#, "WaitAction(time=5)", "the game's own"),
        (r#""1": {"name": "Error"}, "2": {"name": "Runner"}"#, "Sequence[Fail #Idle]", "not attached"),
        (
            r#""1": {"name": "Limiter", "properties": {"maxLoop": 2}, "child": 2}, "2": {"name": "Go"}"#,
            "Limit(counting=starts times=2)[Go]",
            "counts the child's starts",
        ),
        (r#""1": {"name": "Limiter", "child": 2}, "2": {"name": "Go"}"#, "Limiter[Go]", "game must provide"),
    ] {
        let project = Project::new();
        assert!(mentions(&project.import("t.json", &single(nodes)), words), "{nodes}");
        assert_eq!(project.sketch("t"), wanted);
    }
}

#[test]
fn deep_and_multiplying_graphs_are_refused() {
    let chain = |levels: usize, width: usize| {
        let node = |at: usize| format!(r#""{at}": {{"name": "Sequence", "children": {:?}}}"#, vec![at + 1; width]);
        single(&(1..=levels).map(node).collect::<Vec<String>>().join(","))
    };
    assert!(Project::new().refusal("t.json", &chain(300, 1)).contains("200 levels"));
    assert!(Project::new().refusal("t.json", &chain(60, 2)).contains("multiply"));
    assert!(Project::new().refusal("t.json", r#"{"format": 1}"#).contains("Treewright file already"));
}
