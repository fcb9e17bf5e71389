//! An action's own state, through saves and reloads.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;
use treewright_runtime::{Action, Entity, Instance, Program, Registry, RestoreReport, SavedInstance, Status};

use crate::harness::{Agent, Scripted, branch, library, tree};

trait State: Debug + Default + Clone + Serialize + DeserializeOwned + Send + Sync + 'static {}

impl<S: Debug + Default + Clone + Serialize + DeserializeOwned + Send + Sync + 'static> State for S {}

/// One action that begins with `state`, and logs its state on every tick.
fn keeping<S: State>(state: S) -> Program<Scripted> {
    let keep = Action::<Scripted, S>::with_state(|cx, kept| {
        cx.world.calls.push(format!("{kept:?}"));
        Ok(Status::Running)
    });
    program_of(keep.begin(move |_, kept| {
        *kept = state.clone();
        Ok(())
    }))
}

fn program_of<S>(action: Action<Scripted, S>) -> Program<Scripted> {
    let mut registry = Registry::new();
    registry.node("Keep").action(action);
    library(&[tree(json!({}), branch("keep:Keep", []))]).compile(&registry, "main.tree.json").unwrap()
}

fn started(program: &Program<Scripted>) -> Agent {
    let mut agent = Agent::of(program, 1);
    agent.tick();
    agent
}

/// The report, and the state that the next tick sees.
fn restored(program: &Program<Scripted>, saved: &SavedInstance) -> (RestoreReport, String) {
    let (instance, report) = Instance::restore(program, saved).unwrap();
    let mut agent = Agent { instance, ..Agent::of(program, 1) };
    agent.tick();
    (report, agent.world.calls.concat())
}

#[track_caller]
fn assert_comes_back<S: State>(state: S) {
    let saved = started(&keeping(state.clone())).instance.save();
    let copies: [SavedInstance; 3] = [
        serde_json::from_str(&serde_json::to_string(&saved).unwrap()).unwrap(),
        toml::from_str(&toml::to_string(&saved).unwrap()).unwrap(),
        postcard::from_bytes(&postcard::to_allocvec(&saved).unwrap()).unwrap(),
    ];
    for copy in copies {
        let (report, seen) = restored(&keeping(S::default()), &copy);
        assert!(report.is_exact(), "{state:?}: {report}");
        assert_eq!(seen, format!("{state:?}"));
    }
}

#[test]
fn numbers_and_options_that_json_cannot_hold_come_back() {
    assert_comes_back(f32::INFINITY);
    assert_comes_back(Some(f64::NEG_INFINITY));
    assert_comes_back((f32::NAN, -0.0_f64, 0.1_f32, u64::MAX, i64::MIN, u128::MAX, i128::MIN, 'é'));
    assert_comes_back(vec![None, Some(None), Some(Some(()))]);
    assert_comes_back(BTreeMap::from([((1, -2), "here".to_owned()), ((0, 0), String::new())]));
    assert_comes_back(std::ffi::CString::new([0xff, 1]).unwrap());
}

#[test]
fn every_shape_of_enum_and_struct_comes_back() {
    #[derive(Clone, Debug, Serialize, Deserialize)]
    enum Plain {
        Unit,
        Newtype(Option<Metres>),
        Tuple(u8, Marker),
        Struct { to: [f32; 2] },
    }
    #[derive(Clone, Debug, Serialize, Deserialize)]
    struct Metres(f32);
    #[derive(Clone, Debug, Serialize, Deserialize)]
    struct Marker;
    #[derive(Clone, Debug, Serialize, Deserialize)]
    #[serde(untagged)]
    enum Untagged {
        Number(f64),
        Inner(Plain),
    }
    #[derive(Clone, Debug, Serialize, Deserialize)]
    #[serde(tag = "kind")]
    enum Tagged {
        Rest,
        Walk { range: Option<f32> },
    }
    #[derive(Clone, Debug, Default, Serialize, Deserialize)]
    struct Flat {
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        absent: Vec<u8>,
        #[serde(flatten)]
        rest: BTreeMap<String, serde_json::Value>,
    }

    let plain =
        [Plain::Unit, Plain::Newtype(Some(Metres(1.5))), Plain::Tuple(1, Marker), Plain::Struct { to: [1.0; 2] }];
    assert_comes_back(plain.to_vec());
    assert_comes_back([plain.map(Untagged::Inner).to_vec(), vec![Untagged::Number(f64::INFINITY)]]);
    assert_comes_back(vec![Tagged::Rest, Tagged::Walk { range: Some(f32::INFINITY) }]);
    assert_comes_back(Flat { absent: Vec::new(), rest: [("any".to_owned(), json!([null, { "a": 1.5 }]))].into() });
}

#[test]
fn state_loads_after_the_game_has_added_and_reordered_fields() {
    #[derive(Clone, Debug, Default, Serialize, Deserialize)]
    struct Old {
        steps: u8,
        speed: f32,
    }
    #[derive(Clone, Debug, Default, Serialize, Deserialize)]
    struct New {
        #[serde(default)]
        tired: bool,
        speed: Option<f64>,
        steps: u32,
    }

    let mut agent = started(&keeping(Old { steps: 3, speed: 0.5 }));
    let (program, expected) = (keeping(New::default()), "New { tired: false, speed: Some(0.5), steps: 3 }");
    assert_eq!(restored(&program, &agent.instance.save()).1, expected);
    assert!(agent.instance.reload(&program, &mut agent.world, Entity(0)).unwrap().is_exact());
    agent.tick();
    assert_eq!(agent.world.calls[1], expected);
}

#[test]
fn state_that_cannot_be_kept_is_reported() {
    #[derive(Clone, Debug, Default, Serialize, Deserialize)]
    enum Grip {
        #[default]
        Free,
        #[serde(skip)]
        Holding,
    }

    let mut holding = started(&keeping(Grip::Holding));
    let stateless = program_of(Action::<Scripted>::new(|_| Ok(Status::Running)));
    assert_eq!(restored(&keeping(Grip::Free), &holding.instance.save()).0.restarted, ["keep"]);
    let counting = started(&keeping(7_u8)).instance.save();
    assert_eq!(restored(&keeping(Grip::Free), &counting).0.restarted, ["keep"]);
    assert_eq!(restored(&stateless, &counting).0.restarted, ["keep"]);

    // A reload does not go through serde.
    assert!(holding.instance.reload(&keeping(Grip::Free), &mut holding.world, Entity(0)).unwrap().is_exact());
    holding.tick();
    assert_eq!(holding.world.calls, ["Holding", "Holding"]);
}

#[test]
fn a_reload_moves_state_with_its_skipped_fields() {
    #[derive(Debug, Default, Serialize, Deserialize)]
    struct Route {
        #[serde(skip)]
        cache: Arc<u32>,
    }
    impl Clone for Route {
        fn clone(&self) -> Self {
            panic!("a reload must move the state");
        }
    }

    let program = || {
        program_of(Action::<Scripted, Route>::with_state(|cx, route| {
            route.cache = Arc::new(*route.cache + 1);
            cx.world.calls.push(route.cache.to_string());
            Ok(Status::Running)
        }))
    };
    let mut agent = started(&program());
    assert!(agent.instance.reload(&program(), &mut agent.world, Entity(0)).unwrap().is_exact());
    agent.tick();
    assert_eq!(agent.world.calls, ["1", "2"]);
}
