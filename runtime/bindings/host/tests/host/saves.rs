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
