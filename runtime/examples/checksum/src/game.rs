//! A game whose every answer is a seeded draw.

use fastrand::Rng;
use treewright_model::{Catalog, Json, Kind, ParamSpec, Type};
use treewright_runtime::{Action, Context, Entity, Failure, Game, Registry, Status, Typed, Value};

pub struct RandomGame;

pub struct World {
    pub random: Rng,
    /// FNV-1a of all that has been noted.
    pub checksum: u64,
}

impl Game for RandomGame {
    type World<'w> = World;
}

impl World {
    pub fn new(seed: u64) -> Self {
        Self { random: Rng::with_seed(seed), checksum: 0xcbf2_9ce4_8422_2325 }
    }

    pub fn note(&mut self, bytes: &[u8]) {
        for byte in bytes {
            self.checksum = (self.checksum ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3);
        }
    }

    /// Fields are sorted, since their order depends on whether any crate of the build asks for `preserve_order`.
    pub fn note_json(&mut self, mut json: Json) {
        json.sort_all_objects();
        self.note(json.to_string().as_bytes());
    }

    pub fn one_in(&mut self, count: u32) -> bool {
        self.random.u32(..count) == 0
    }

    /// `None` for a type that the samples never take from the game. No draw is a `usize`, whose width differs.
    pub fn value(&mut self, value_type: &Type) -> Option<Value> {
        let mut coordinate = || self.random.f64() * 200.0 - 100.0;
        Some(match value_type {
            Type::Vec2 => Value::Vec2([coordinate(), coordinate()]),
            Type::Vec3 => Value::Vec3([coordinate(), coordinate(), coordinate()]),
            // Shares and distances alike.
            Type::Float => Value::Float(coordinate().abs() * if self.random.bool() { 0.02 } else { 6.0 }),
            Type::Bool => Value::Bool(self.random.bool()),
            Type::Int => Value::Int(self.random.i64(0..4)),
            Type::Entity => Value::Entity(Entity(self.random.u64(..8))),
            Type::List(item) => {
                Value::List((0..self.random.u32(1..4)).filter_map(|_| self.value(&item.value_type)).collect())
            }
            _ => return None,
        })
    }
}

/// Notes a leaf's inputs and draws its outputs.
fn call(cx: &mut Context<'_, '_, RandomGame>, params: &[ParamSpec]) -> Result<(), Failure> {
    for (position, param) in params.iter().enumerate() {
        if param.output {
            let value: Option<Value> = cx.world.value(&param.value_type);
            cx.set_by_position(position, value)?;
        } else if let Some(json) = cx.get_by_position(position).map(|value| value.to_json()) {
            cx.world.note_json(json);
        }
    }
    Ok(())
}

pub fn registry(catalog: &Catalog) -> Registry<RandomGame> {
    let mut registry: Registry<RandomGame> = Registry::new();
    for (name, event) in &catalog.events {
        registry.latest_event(name, "", event.payload.as_ref().map(|_| Entity::value_type()));
    }
    for (name, node_type) in catalog.nodes.iter().filter(|(_, node_type)| !node_type.is_built_in()) {
        let params: Vec<ParamSpec> = node_type.params.values().cloned().collect();
        let declaration = registry.described(name, node_type);
        match node_type.kind {
            Kind::Condition => declaration.condition(move |cx| call(cx, &params).map(|()| cx.world.one_in(200))),
            Kind::Command => declaration.command(move |cx| call(cx, &params)),
            _ => declaration.action(
                Action::<RandomGame, u32>::with_state(move |cx, ticks| {
                    *ticks += 1;
                    if cx.random() * 100.0 > f64::from(*ticks) {
                        return Ok(Status::Running);
                    }
                    call(cx, &params)?;
                    Ok(if cx.world.one_in(20) { Status::Failure } else { Status::Success })
                })
                .halt(|cx, ticks| cx.world.note(&ticks.to_le_bytes())),
            ),
        }
    }
    registry
}
