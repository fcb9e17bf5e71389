use std::cell::{Cell, RefCell};

use treewright_host::*;

use crate::game::*;

#[test]
fn a_callback_can_spawn_and_change_others_and_its_own_changes_wait() {
    let (host, agent) = host(&node("Act", "", &[]));
    let (goal, child) = (host.key("goal"), Cell::new(AgentId::NONE));
    let game = |call: &mut Call| {
        child.set(host.create(PATH, Entity(8), 0).unwrap());
        host.set(child.get(), goal, Some(Value::Int(8))).unwrap();
        assert_eq!(host.get(child.get(), goal).unwrap(), Some(Value::Int(8)));
        host.set(agent, goal, Some(Value::Int(9))).unwrap();
        host.set(agent, goal, Some(Value::Bool(true))).unwrap();
        assert_eq!(call.key(goal).unwrap(), Some(Value::Int(3)));
        assert!(matches!(host.get(agent, goal), Err(Error::InCallback)));
        assert!(matches!(host.tick(0.1, &Game::default()), Err(Error::InCallback)));
        assert!(matches!(host.save(child.get(), &Game::default()), Err(Error::InCallback)));
        Status::Success
    };
    host.tick(0.1, &game).unwrap();
    assert_eq!(host.get(agent, goal).unwrap(), Some(Value::Int(9)));
    assert_eq!(host.info(child.get()).unwrap().ticks, 0);
    assert_eq!(notices(&host)[1..], [NoticeKind::Error("'goal' must be a whole number".to_owned())]);
}

#[test]
fn an_agent_that_destroys_itself_is_halted_after_its_turn() {
    let ((host, agent), log) = (host(WALK), Game::default());
    let game = |call: &mut Call| {
        host.destroy(agent, &log).unwrap();
        log.call(call)
    };
    host.tick(0.1, &game).unwrap();
    assert_eq!(log.hooks(), [Hook::Begin, Hook::Halt, Hook::End]);
    assert!(!host.contains(agent));
    assert_eq!(notices(&host), []);
}

#[test]
fn an_answer_to_a_sibling_that_has_had_its_turn_keeps_the_agent_awake() {
    let second = WALK.replace(r#""walk""#, r#""second""#);
    let ((host, agent), first) = (host(&node("Parallel", r#""successes": 1"#, &[WALK, &second])), Cell::new(None));
    let game = |call: &mut Call| {
        if let (Hook::Begin, Some(ticket)) = (call.hook(), first.replace(Some(call.ticket()))) {
            host.finish(ticket, Status::Success, None).unwrap();
        }
        Status::Running
    };
    host.tick(0.1, &game).unwrap();
    host.tick(0.1, &game).unwrap();
    assert_eq!(status(&host, agent), Status::Success);
}

#[test]
fn a_panic_fails_the_node() {
    let (host, agent) = host(&node("Act", "", &[]));
    assert_eq!(host.tick_agent(agent, 0.1, &|_: &mut Call| -> Status { panic!("oops") }).unwrap(), Status::Failure);
    assert_eq!(notices(&host)[0], NoticeKind::Error("the code of 'Act' panicked".to_owned()));
}

#[test]
fn a_clean_up_that_emits_is_heard_once() {
    let emit = |event: &str| node("Emit", &format!(r#""event": "{event}""#), &[]);
    let body = node("Sequence", "", &[&emit("hello"), WALK]);
    let ((host, agent), game) = (host(&node("Finally", "", &[&body, &emit("bye")])), Game::default());
    host.tick(0.1, &game).unwrap();
    host.destroy(agent, &game).unwrap();
    let heard = |name: &str| NoticeKind::Emitted { event: host.event(name), name: name.into(), payload: None };
    assert_eq!(notices(&host), [heard("hello"), heard("bye")]);
}

#[test]
fn agents_keep_their_order_and_handles_as_others_come_and_go() {
    let (host, first) = host_with(Hooks::TICK, WALK);
    let (mut agents, order) = (vec![(7, first)], RefCell::new(Vec::new()));
    let game = |call: &mut Call| {
        order.borrow_mut().push((call.entity().0, call.agent()));
        Status::Running
    };
    for round in 1..200 {
        agents.extend([10 * round, 10 * round + 1].map(|it| (it, host.create(PATH, Entity(it), 0).unwrap())));
        let (_, gone) = agents.remove(round as usize * 7 % agents.len());
        host.destroy(gone, &game).unwrap();
        assert!(matches!(host.info(gone), Err(Error::Handle("agent"))));
        host.tick(0.1, &game).unwrap();
        assert_eq!(order.take(), agents);
    }
}

#[test]
fn handles_of_another_host_or_kind_are_refused() {
    let ((host, agent), (other, foreign)) = (host(WALK), host(WALK));
    assert!(matches!(host.get(foreign, host.key("goal")), Err(Error::Handle("agent"))));
    assert!(matches!(host.get(agent, other.key("goal")), Err(Error::Handle("key"))));
    assert!(matches!(host.post(agent, other.event("bell"), None), Err(Error::Handle("event"))));
    assert!(matches!(host.join(agent, other.create_group()), Err(Error::Handle("group"))));
    assert!(matches!(host.info(AgentId(host.create_group().0)), Err(Error::Handle("agent"))));
    fn is_send(_: impl Send) {}
    is_send(host);
}

#[test]
fn a_key_that_is_set_after_a_queued_restart_outlasts_it() {
    let (host, agent) = host(&node("Act", "", &[]));
    let (other, goal) = (host.create(PATH, Entity(8), 0).unwrap(), host.key("goal"));
    let game = |_: &mut Call| {
        host.restart(other, &Game::default()).unwrap();
        host.set(other, goal, Some(Value::Int(7))).unwrap();
        Status::Success
    };
    host.tick_agent(agent, 0.1, &game).unwrap();
    assert_eq!(host.get(other, goal).unwrap(), Some(Value::Int(7)));
}
