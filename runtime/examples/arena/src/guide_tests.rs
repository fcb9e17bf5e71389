//! Runs the code of `docs/embedding.md`. A function there that nothing here calls is dead code, which fails the lints.

include!(concat!(env!("OUT_DIR"), "/guide.rs"));

fn start(root: serde_json::Value) -> Instance<Village> {
    let mut registry: Registry<Village> = registry();
    for declare in [declare_knock, declare_find_house, declare_take_turns, declare_events, declare_bark] {
        declare(&mut registry);
    }
    let blackboard = serde_json::json!({
        "house": { "type": "float" },
        "visitor": { "type": "entity", "external": true },
        "alarm": { "type": "bool", "default": false, "scope": "group" },
    });
    let tree = serde_json::json!({ "format": 1, "blackboard": blackboard, "root": root });
    Instance::new(&Library::from_files([(ERRAND_PATH, tree.to_string())]).compile(&registry, ERRAND_PATH).unwrap(), 1)
}

fn errand() -> Instance<Village> {
    Instance::new(&Library::from_files([(ERRAND_PATH, ERRAND)]).compile(&registry(), ERRAND_PATH).unwrap(), 1)
}

fn with_world(test: impl FnOnce(&mut World<'_>)) {
    test(&mut World { positions: &mut [0.0, 0.0], said: &mut Vec::new() });
}

#[test]
fn the_first_program_runs() {
    main().unwrap();
}

#[test]
fn a_project_folder_gets_a_catalog_and_gives_a_program() {
    let folder: tempfile::TempDir = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(ERRAND_PATH), ERRAND).unwrap();
    assert_eq!(load_project(folder.path()).unwrap().path(), ERRAND_PATH);
    assert!(std::fs::read_to_string(folder.path().join("village.nodes.json")).unwrap().contains("WalkTo"));
}

#[test]
fn outputs_state_and_the_composite_do_what_the_guide_says() {
    let mut villager: Instance<Village> =
        start(serde_json::json!({ "type": "Repeat", "params": { "count": 2 }, "children": [
        { "type": "TakeTurns", "children": [
            { "type": "FindHouse", "params": { "size": "manor", "house": { "$key": "house" } } },
            { "type": "Knock", "params": { "times": 2 } } ] } ] }));
    with_world(|world| {
        while villager.tick(world, Entity(0), 0.1) == Status::Running {}
        assert_eq!(villager.get::<f64>("house"), Some(90.0));
        assert_eq!(world.said[..2], ["Knock!", "Knock!"]);
    });
}

#[test]
fn keys_events_and_groups_do_what_the_guide_says() {
    let mut villager: Instance<Village> = start(serde_json::json!({ "type": "Sequence", "children": [
        { "type": "WaitForEvent", "params": { "event": "bell", "latched": true } },
        { "type": "Emit", "params": { "event": "errand_done" } } ] }));
    with_world(|world| assert!(greet(&mut villager, &senses(), world).unwrap()));
    assert_eq!(villager.get::<Entity>("visitor"), Some(Entity(7)));

    let mut watch: [Instance<Village>; 2] = [villager.clone(), villager];
    raise_alarm(&mut watch).unwrap();
    assert_eq!(watch[1].get::<bool>("alarm"), Some(true));
}

#[test]
fn saves_reloads_and_the_link_do_what_the_guide_says() {
    with_world(|world| {
        let mut library = Library::from_files([(ERRAND_PATH, ERRAND)]);
        let mut villagers: [Instance<Village>; 1] = [errand()];
        let mut link = Link::listen("Village", 0).unwrap();
        linked_frame(&mut link, &mut library, &mut villagers, world, 0.5);
        let loaded: Instance<Village> = save_and_load(&villagers[0]).unwrap();
        assert_eq!((loaded.seconds(), loaded.running_nodes()), (0.5, villagers[0].running_nodes()));

        library.insert(ERRAND_PATH, ERRAND.replace("\"to\": 6", "\"to\": -1"));
        reload_all(&library, &mut villagers, world).unwrap();
        villagers[0].tick(world, Entity(0), 0.5);
        assert_eq!(world.positions[0], 0.0);
    });
}

#[test]
fn a_language_is_chosen_and_a_line_gives_its_id() {
    with_world(|world| {
        let mut library = Library::from_files([(ERRAND_PATH, ERRAND), ("fr.translation.json", r#"{ "format": 1 }"#)]);
        assert!(choose_language("fr-CA", &mut library, &mut [errand()], world));
        assert!(!choose_language("de", &mut library, &mut [errand()], world));

        let text = serde_json::json!({ "$text": "Alarm: {alarm}", "id": "bark" });
        start(serde_json::json!({ "type": "Bark", "params": { "text": text } })).tick(world, Entity(0), 0.1);
        assert_eq!(*world.said, [r#"bark [("alarm", Bool(false))]"#]);
    });
}

#[test]
fn a_sleeper_is_ticked_only_when_it_is_due() {
    let instance: Instance<Village> = start(serde_json::json!({ "type": "Wait", "params": { "seconds": 10 } }));
    let mut sleeper = Sleeper { instance, last_tick: 0.0, due: 0.0 };
    with_world(|world| {
        (0..20).for_each(|second| sleeper.update(world, Entity(0), second.into(), second.min(1).into()))
    });
    assert_eq!((sleeper.instance.ticks(), sleeper.instance.status()), (2, Status::Success));
}

#[test]
fn a_sleeper_wakes_in_the_frame_in_which_its_timer_is_due() {
    let instance = start(serde_json::json!({ "type": "Wait", "params": { "seconds": 1 } }));
    let (mut sleeper, mut now) = (Sleeper { instance, last_tick: 0.0, due: 0.0 }, 0.0);
    for _ in 0..11 {
        now += 0.1;
        with_world(|world| sleeper.update(world, Entity(0), now, 0.1));
    }
    assert_eq!((sleeper.instance.ticks(), sleeper.instance.status()), (2, Status::Success));
}

#[test]
fn a_sleeper_wakes_into_an_ordinary_frame() {
    let instance = start(serde_json::json!({ "type": "Sequence", "children": [
        { "type": "Wait", "params": { "seconds": 30 } }, { "type": "WalkTo", "params": { "to": 100 } } ] }));
    let mut sleeper = Sleeper { instance, last_tick: 0.0, due: 0.0 };
    with_world(|world| {
        (0..=60)
            .for_each(|frame| sleeper.update(world, Entity(0), f64::from(frame) * 0.5, f64::from(frame.min(1)) * 0.5));
        assert_eq!(world.positions[0], 1.0);
    });
}

#[test]
fn a_crowd_reports_an_event_in_the_frame_in_which_it_is_emitted() {
    let mut crowd = Crowd::new();
    let root = serde_json::json!({ "type": "Delay", "params": { "seconds": 2 }, "children": [
        { "type": "Emit", "params": { "event": "awake" } }] });
    crowd.insert(Entity(0), start(root));
    with_world(|world| {
        let heard = [(); 4].map(|()| tick_village(&mut crowd, world, 1.0));
        assert_eq!(heard, [vec![], vec![], vec![(Entity(0), "awake".to_owned())], vec![]]);
    });
}

#[test]
fn a_tried_frame_is_taken_back() {
    let mut watch = [start(serde_json::json!({ "type": "Set", "params": { "key": "alarm", "value": "false" } }))];
    let night_watch = raise_alarm(&mut watch).unwrap();
    with_world(|world| assert_eq!(try_frame(&mut watch, world), [Status::Success]));
    assert_eq!((night_watch.get("alarm"), watch[0].ticks()), (Some(true), 0));
}

#[test]
fn the_rows_and_the_overlay_show_the_running_node() {
    let (mut villager, mut monitor): (Instance<Village>, Monitor) = (errand(), Monitor::default());
    with_world(|world| assert_eq!(tick_and_list(&mut villager, &mut monitor, world)[1], "  Walk to 6: Running"));

    let ctx = egui::Context::default();
    ctx.enable_accesskit();
    let mut frame = || {
        let mut output: egui::FullOutput = ctx.run_ui(Default::default(), |ui| overlay(ui, &mut monitor, &villager));
        output.textures_delta.clear();
        output.platform_output.accesskit_update.unwrap()
    };
    let (_sizing, shown) = (frame(), frame());
    assert!(shown.nodes.iter().any(|(_, node)| node.value() == Some("Walk to 6")));
}
