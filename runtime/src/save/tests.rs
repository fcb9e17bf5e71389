use std::fmt::Debug;

use treewright_model::{BuiltIn, Color, Entity, Name, Value};

use super::wire::{Reader, Wire, put_bytes, take_bytes};

fn written(value: &impl Wire) -> String {
    let mut bytes = Vec::new();
    value.put(&mut bytes);
    String::from_utf8(bytes).unwrap()
}

fn read<T: Wire>(text: &str) -> Option<T> {
    let mut input = Reader { rest: text, depth: 0 };
    T::take(&mut input).filter(|_| input.rest.is_empty())
}

/// Compares what is printed, which tells -0 from 0.
fn assert_comes_back<T: Wire + Debug>(values: impl IntoIterator<Item = T>) {
    for value in values {
        assert_eq!(format!("{:?}", read::<T>(&written(&value))), format!("{:?}", Some(&value)));
    }
}

#[test]
fn numbers_come_back_bit_for_bit() {
    let edges = || (0..64).flat_map(|shift| [(1_u64 << shift) - 1, 1 << shift, !0 << shift]);
    assert_comes_back(edges());
    assert_comes_back(edges().map(|bits| bits as i64));
    assert_comes_back(edges().map(f64::from_bits).filter(|number| number.is_finite()));
    assert_comes_back([
        -2049.0,
        -2048.0,
        -0.0,
        0.1,
        0.5,
        2047.0,
        2048.0,
        40000.0,
        f64::from(0.1_f32),
        f64::MAX,
        f64::MIN,
    ]);
    assert_eq!([25.0, 0.5, 0.1].map(|number| written(&number).len()), [2, 5, 10]);
}

#[test]
fn names_and_bytes_come_back() {
    let long = "é".repeat(40);
    let names = [
        "",
        "a",
        "000000",
        "zzzzzz",
        "Zzzzzz",
        "héllo",
        "ab_cde",
        &long[..30],
        &long[..32],
        &long,
        "Sequel",
        "z_z_z_z_z_z_",
        "zzzzzzzzzzzzz",
        "ai/guard.tree.json",
        ".tree.json",
        "a.tree.json.tree.json",
    ];
    assert_comes_back(names.into_iter().chain(BuiltIn::ALL.iter().map(|built_in| built_in.name())).map(Name::from));
    for length in 0..24 {
        let (bytes, mut text) = ((0..length).map(|at| 255 - at * 9).collect::<Vec<u8>>(), Vec::new());
        put_bytes(&mut text, &bytes);
        assert_eq!(take_bytes(&mut Reader { rest: str::from_utf8(&text).unwrap(), depth: 0 }), Some(bytes));
    }
}

#[test]
fn saved_games_hold_the_positions_of_the_built_ins() {
    let names = BuiltIn::ALL.iter().map(|built_in| built_in.name()).collect::<Vec<_>>().join(" ");
    let released = "Sequence Selector ReactiveSequence Priority RandomSequence RandomSelector Parallel IfThenElse Succeed \
        Fail Inverter AlwaysSucceed AlwaysFail Repeat Retry ForEach Check WaitUntil Guard Wait RandomWait Idle Delay Timeout \
        Cooldown Once Chance EmbeddedTree Set Clear Log OnEvent WaitForEvent Emit Finally End Switch StateMachine Utility \
        Resume Limit Reset";
    assert!(names.starts_with(released), "{names}");
}

#[test]
fn every_kind_of_value_comes_back_unless_it_is_nested_too_deeply() {
    let all = [
        Value::Bool(false),
        Value::Bool(true),
        Value::Int(i64::MIN),
        Value::Float(-0.0),
        Value::Text("\0 日本".into()),
        Value::Vec2([1.0, 0.1]),
        Value::Vec3([1.0, 0.5, -3e300]),
        Value::Entity(Entity(u64::MAX)),
        Value::Color(Color([255, 0, 128, 255])),
    ];
    assert_comes_back([Value::record([("all", Value::List(all.into()))])]);
    let nested = |levels| (0..levels).fold(Value::Int(1), |inner, _| Value::List([inner].into()));
    assert_comes_back([nested(128)]);
    assert_eq!(read::<Value>(&written(&nested(129))), None);
}
