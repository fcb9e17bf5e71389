use treewright_host::*;

use crate::game::*;

fn through_json(saved: SavedInstance) -> SavedInstance {
    serde_json::from_str(&serde_json::to_string(&saved).unwrap()).unwrap()
}

#[test]
fn a_restored_run_gets_its_bytes_and_a_new_ticket() {
    let ((host, agent), game) = (host(WALK), Game::default());
    host.tick(0.1, &game).unwrap();
    let (old, saved) = (game.ticket(), through_json(host.save(agent, &game).unwrap()));
    host.discard(agent, &game).unwrap();
    let (restored, report) = host.restore(&saved, Entity(7), &game).unwrap();
    assert!(report.is_exact());
    assert_eq!(game.hooks(), [Hook::Begin, Hook::Save, Hook::Forget, Hook::Restore]);
    assert_eq!(*game.restored.borrow(), b"halfway");
    assert!(!host.is_running(old));
    host.finish(game.ticket(), Status::Success, None).unwrap();
    assert_eq!(host.tick_agent(restored, 0.1, &game).unwrap(), Status::Success);
}

#[test]
fn an_answer_that_the_tree_has_yet_to_see_is_saved() {
    let ((host, agent), game) = (host(WALK), Game::default());
    host.tick(0.1, &game).unwrap();
    host.set_output(game.ticket(), 1, Some(Value::Float(2.0))).unwrap();
    host.finish(game.ticket(), Status::Success, None).unwrap();
    let (restored, _) = host.restore(&through_json(host.save(agent, &game).unwrap()), Entity(8), &game).unwrap();
    host.tick(0.1, &game).unwrap();
    assert_eq!(status(&host, restored), Status::Success);
    assert_eq!(host.get(restored, host.key("reached")).unwrap(), Some(Value::Float(2.0)));
}

#[test]
fn a_rollback_brings_back_handles_and_tickets() {
    let ((host, agent), game, mut snapshot) = (host(WALK), Game::default(), Snapshot::default());
    assert!(matches!(host.roll_back(&snapshot, &game), Err(Error::Argument(_))));
    host.tick(0.1, &game).unwrap();
    let ticket = game.ticket();
    host.take_snapshot(&mut snapshot, &game).unwrap();
    for _ in 0..2 {
        host.destroy(agent, &game).unwrap();
        let later = host.create(PATH, Entity(8), 0).unwrap();
        host.tick(0.1, &game).unwrap();
        game.restored.take();
        host.roll_back(&snapshot, &game).unwrap();
        assert!(game.hooks().ends_with(&[Hook::Begin, Hook::Forget, Hook::Restore]));
        assert_eq!((game.ticket(), game.restored.take()), (ticket, b"halfway".to_vec()));
        assert_eq!(host.agents(), [agent]);
        assert!(!host.contains(later));
    }
    host.finish(ticket, Status::Success, None).unwrap();
    host.tick(0.1, &game).unwrap();
    assert_eq!((status(&host, agent), host.info(agent).unwrap().ticks), (Status::Success, 2));
}

#[test]
fn a_saved_answer_finds_its_output_after_the_parameters_have_moved() {
    let ((old, agent), game) = (host(WALK), Game::default());
    old.tick(0.1, &game).unwrap();
    old.set_output(game.ticket(), 1, Some(Value::Float(2.0))).unwrap();
    old.finish(game.ticket(), Status::Success, None).unwrap();
    let (new, quiet) = (Host::new(), |_: &mut Call| Status::Running);
    let walk = r#"{ "kind": "action", "params": { "reached": { "type": "float", "output": true }, "to": "float" } }"#;
    new.declare_json("Walk", walk, Hooks::BEGIN).unwrap();
    new.load_file(PATH, tree(WALK).as_bytes());
    let (restored, _) = new.restore(&through_json(old.save(agent, &game).unwrap()), Entity(8), &quiet).unwrap();
    assert_eq!(new.tick_agent(restored, 0.1, &quiet).unwrap(), Status::Success);
    assert_eq!(new.get(restored, new.key("reached")).unwrap(), Some(Value::Float(2.0)));
}

#[test]
fn a_save_hook_that_fails_gives_no_save() {
    let (host, agent) = host(WALK);
    host.tick(0.1, &Game::default()).unwrap();
    let game = |call: &mut Call| call.fail("no room");
    assert_eq!(host.save(agent, &game).unwrap_err().to_string(), "'Walk' could not be saved: no room");
    assert!(host.take_snapshot(&mut Snapshot::default(), &game).is_err());
    assert!(host.save(agent, &Game::default()).is_ok());
}

#[test]
fn a_run_that_the_game_cannot_restore_is_reported() {
    let ((host, agent), game) = (host(WALK), Game::default());
    host.tick(0.1, &game).unwrap();
    let refuse = |call: &mut Call<'_, '_, '_>| call.fail("its bytes are cut short");
    let (restored, report) = host.restore(&host.save(agent, &game).unwrap(), Entity(8), &refuse).unwrap();
    assert_eq!(report.to_string(), "0 running nodes go on; dropped: walk");
    assert_eq!(host.tick_agent(restored, 0.1, &game).unwrap(), Status::Failure);
}
