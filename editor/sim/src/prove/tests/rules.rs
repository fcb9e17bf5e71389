//! Rules, and scenarios that narrow the game.

use super::*;

fn shop(guarded: &str) -> Json {
    let buys = branch("buys", "AlwaysSucceed", &[guard("afford", guarded, leaf("can", "Succeed"))]);
    let pays = branch(
        "tries",
        "AlwaysSucceed",
        &[steps("pays", &[test("enough", "Check", guarded), set("pay", "ammo", "ammo - 3")])],
    );
    both(&[
        forever("earns", &[ear("found", "alarm"), set("earn", "ammo", "ammo + 1")]),
        forever("shops", &[ear("asked", "hit"), buys, pays]),
    ])
}

#[test]
fn a_rule_holds_or_gets_a_run_that_breaks_it() {
    let rule = || json!({ "expect": [{ "always": "ammo >= 0" }] });
    assert_eq!(prove(&shop("ammo >= 3"), rule()).findings()[1], "This holds: always ammo >= 0.");
    let proof = prove(&shop("ammo >= 2"), rule());
    assert_eq!(fault(&proof).message, "The rule 'ammo >= 0' is broken at 0.1 s, after 'pay': ammo is -1.");
    assert!(passes(&project(&[(TREE, tree(shop("ammo >= 3")))]), &fault(&proof).scenario));
}

#[test]
fn a_rule_may_read_the_games_keys() {
    let rule = |text: &str| answer(&prove(&leaf("walk", "Walk"), json!({ "expect": [{ "always": text }] })));
    assert_eq!([rule("alert or not open"), rule("open or not alert")], ["proved", ""]);
}

#[test]
fn an_outcome_can_be_reached_or_cannot() {
    let mission = |seconds: f64| {
        timeout(5.0, steps("root", &[leaf("walk", "Walk"), wait("hack", seconds), end("win", "success", "won")]))
    };
    let rule = || json!({ "expect": [{ "can_reach": "won" }] });
    assert_eq!(answer(&prove(&mission(4.0), rule())), "proved");
    let proof = prove(&mission(6.0), rule());
    assert_eq!(fault(&proof).message, "No run ends with the outcome 'won'.");
    assert!(passes(&project(&[(TREE, tree(mission(4.5)))]), &fault(&proof).scenario));
}

#[test]
fn a_test_holds_its_own_run_to_a_rule() {
    let sources = project(&[(
        TREE,
        tree(steps("root", &[set("low", "ammo", "-1"), wait("rest", 1.0), set("high", "ammo", "1")])),
    )]);
    let holds = |field: &str| passes(&sources, &scenario(json!({ "expect": [{ field: "ammo >= 0" }] })));
    assert_eq!([holds("check"), holds("always")], [true, false]);
}

#[test]
fn a_scenario_narrows_the_game_and_the_proof_says_so() {
    let tries = branch("try", "AlwaysSucceed", &[steps("go", &[leaf("walk", "Walk"), set("opens", "open", "true")])]);
    let root = steps("root", &[tries, until("open")]);
    assert_eq!(answer(&prove(&root, json!({}))), "door");
    let proof = prove(&root, json!({ "stubs": { "Walk": [{ "result": "success" }] } }));
    assert_eq!(answer(&proof), "proved");
    assert!(proof.assumptions.ends_with("; but the stubs list every result of 'walk'."), "{}", proof.assumptions);

    let late = |at: f64| {
        let root = steps("root", &[wait("intro", 5.0), ear("door", "alarm")]);
        answer(&prove(&root, json!({ "timeline": [{ "at": at, "event": "alarm" }] })))
    };
    assert_eq!([late(4.0), late(6.0)], ["door", "proved"]);
    assert_eq!(answer(&prove(&until("alert"), json!({ "blackboard": { "alert": false } }))), "door");
}
