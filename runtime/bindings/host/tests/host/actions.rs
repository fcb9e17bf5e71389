use treewright_host::*;

use crate::game::*;

#[test]
fn a_latent_action_costs_no_call_until_it_is_finished() {
    let ((host, agent), game) = (host(WALK), Game::default());
    for _ in 0..10 {
        host.tick(0.1, &game).unwrap();
    }
    assert_eq!(game.hooks(), [Hook::Begin]);
    assert_eq!(host.inputs(game.ticket()).unwrap(), [Some(Value::Float(3.0)), None]);
    assert_eq!((host.info(agent).unwrap().ticks, host.info(agent).unwrap().seconds), (10, 1.0));

    host.set_output(game.ticket(), 1, Some(Value::Float(2.5))).unwrap();
    host.finish(game.ticket(), Status::Success, None).unwrap();
    assert!(matches!(host.finish(game.ticket(), Status::Failure, None), Err(Error::StaleTicket)));
    assert_eq!(host.get(agent, host.key("reached")).unwrap(), None);
    host.tick(0.1, &game).unwrap();
    assert_eq!(game.hooks(), [Hook::Begin, Hook::End]);
    assert_eq!(host.get(agent, host.key("reached")).unwrap(), Some(Value::Float(2.5)));
    assert_eq!(notices(&host), [NoticeKind::Finished { status: Status::Success, outcome: None }]);
}

#[test]
fn a_latent_action_gets_just_the_ticks_that_it_asks_for() {
    let (host, agent) = host(&node("Parallel", "", &[WALK, &node("Walk", r#""to": 0.5"#, &[])]));
    let ticked = std::cell::RefCell::new(Vec::new());
    let game = |call: &mut Call| {
        let Some(Value::Float(to)) = call.input(0) else { return Status::Failure };
        if call.hook() == Hook::Tick {
            ticked.borrow_mut().push((to, call.seconds()));
        }
        if call.seconds() < 1.0 {
            call.tick_after(to).unwrap();
        }
        Status::Running
    };
    for frame in 0..60 {
        if frame == 15 || frame == 25 {
            host.set_paused(agent, frame == 15).unwrap();
        }
        host.tick(0.1, &game).unwrap();
    }
    assert_eq!(ticked.take(), [(0.5, 0.6), (0.5, 1.1), (3.0, 3.1)]);
}

#[test]
fn only_a_latent_action_lets_its_agent_sleep() {
    use treewright_host::runtime::{Action, Instance, Library, Registry, Wake};
    struct Quiet;
    impl runtime::Game for Quiet {
        type World<'w> = ();
    }
    let waiting = || Action::<Quiet>::new(|_| Ok(Status::Running));
    for (action, wake) in [(waiting(), Wake::NextTick), (waiting().latent(), Wake::After(2.0))] {
        let mut registry = Registry::new();
        registry.node("Hold").action(action);
        let text = tree(&node("Timeout", r#""seconds": 2"#, &[&node("Hold", "", &[])]));
        let mut agent = Instance::new(&Library::from_files([(PATH, text)]).compile(&registry, PATH).unwrap(), 0);
        agent.tick(&mut (), Entity(0), 0.0);
        assert_eq!(agent.next_wake(), wake);
    }
}

#[test]
fn a_timeout_wakes_a_sleeper_and_its_late_answer_is_refused() {
    let ((host, agent), game) = (host(&node("Timeout", r#""seconds": 1"#, &[WALK])), Game::default());
    for _ in 0..10 {
        host.tick(0.1, &game).unwrap();
    }
    assert_eq!(status(&host, agent), Status::Running);
    host.tick(0.1, &game).unwrap();
    assert_eq!(game.hooks(), [Hook::Begin, Hook::Halt, Hook::End]);
    assert!(matches!(host.finish(game.ticket(), Status::Success, None), Err(Error::StaleTicket)));
    assert_eq!(status(&host, agent), Status::Failure);
}

#[test]
fn a_change_to_the_group_wakes_a_sleeper() {
    let ((host, agent), game) = (host(&node("Guard", r#""condition": "not alarm""#, &[WALK])), Game::default());
    let group = host.create_group();
    host.join(agent, group).unwrap();
    for _ in 0..3 {
        host.tick(0.1, &game).unwrap();
    }
    host.group(group).unwrap().set("alarm", true).unwrap();
    host.tick(0.1, &game).unwrap();
    assert_eq!(status(&host, agent), Status::Failure);
}

#[test]
fn an_action_can_end_in_any_hook_by_status_or_by_ticket() {
    for (hook, by_ticket) in
        [Hook::Prepare, Hook::Begin, Hook::Tick].into_iter().flat_map(|it| [(it, false), (it, true)])
    {
        for result in [Status::Success, Status::Failure] {
            let ((host, agent), log) = (host_with(Hooks(127), WALK), Game::default());
            let game = |call: &mut Call| {
                log.call(call);
                if call.hook() == hook && by_ticket {
                    host.finish(call.ticket(), result, None).unwrap();
                }
                if call.hook() == hook && !by_ticket { result } else { Status::Running }
            };
            assert_eq!(host.tick_agent(agent, 0.1, &game).unwrap(), result);
            assert_eq!(log.hooks().contains(&Hook::End), hook != Hook::Prepare);
            assert!(!log.hooks().contains(&Hook::Halt));
            assert!(!host.is_running(log.ticket()));
        }
    }
}

#[test]
fn the_trace_has_the_ticks_that_an_agent_could_have_slept_through() {
    let trace_of = |tick: fn(&Host, AgentId, &Game)| {
        let alarm = node("Guard", r#""condition": "alarm""#, &[&node("Idle", "", &[])]);
        let ((host, agent), game) = (host(&node("Priority", "", &[&alarm, WALK])), Game::default());
        host.observe(agent, Observe { monitor: false, trace: true }).unwrap();
        (0..5).for_each(|_| tick(&host, agent, &game));
        host.take_trace(agent).unwrap()
    };
    let in_frames = trace_of(|host, _, game| host.tick(0.1, game).unwrap());
    assert!(in_frames.contains(r#""tick":5"#), "{in_frames}");
    assert_eq!(in_frames, trace_of(|host, agent, game| _ = host.tick_agent(agent, 0.1, game).unwrap()));
}

#[test]
fn a_reason_reaches_the_trace() {
    let ((host, agent), game) = (host(WALK), Game::default());
    host.observe(agent, Observe { monitor: true, trace: true }).unwrap();
    host.tick(0.5, &game).unwrap();
    host.take_trace(agent).unwrap();
    host.finish(game.ticket(), Status::Failure, Some("no path")).unwrap();
    host.tick(0.5, &game).unwrap();
    let line: serde_json::Value = serde_json::from_str(&host.take_trace(agent).unwrap()).unwrap();
    assert_eq!(
        line,
        serde_json::json!({ "tick": 2, "node": "walk", "event": "failure", "time": 1.0, "reason": "no path" })
    );
    assert_eq!(host.rows(agent).unwrap()[0].status, RowStatus::Failed);
}

#[test]
fn a_composite_runs_its_children_through_the_call() {
    let act = |id: &str| format!(r#"{{ "id": "{id}", "type": "Act" }}"#);
    let ((host, agent), order) =
        (host(&node("Backwards", "", &[&act("a"), &act("b")])), std::cell::RefCell::new(Vec::new()));
    let game = |call: &mut Call| {
        if call.hook() == Hook::Run {
            assert!(matches!(call.tick_child(0), Err(Error::WrongHook(_))));
            order.borrow_mut().push(host.node_id(agent, call.node()).unwrap());
        }
        for child in (0..call.child_count()).rev() {
            assert_eq!(call.tick_child(child).unwrap(), Status::Success);
        }
        Status::Success
    };
    assert_eq!(host.tick_agent(agent, 0.1, &game).unwrap(), Status::Success);
    assert_eq!(order.into_inner(), ["b", "a"]);
}

#[test]
fn a_paused_agents_clock_stands_still() {
    let ((host, agent), game) = (host(&node("Wait", r#""seconds": 2"#, &[])), Game::default());
    host.tick(1.0, &game).unwrap();
    host.tick(1.0, &game).unwrap();
    host.set_paused(agent, true).unwrap();
    host.set(agent, host.key("goal"), Some(Value::Int(1))).unwrap();
    host.tick(9.0, &game).unwrap();
    host.set_paused(agent, false).unwrap();
    assert_eq!(host.info(agent).unwrap().seconds, 2.0);
    host.tick(1.0, &game).unwrap();
    assert_eq!(status(&host, agent), Status::Success);
}
