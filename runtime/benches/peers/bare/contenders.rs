//! Each workload in Treewright, in bonsai-bt and by hand.

use bonsai_bt::{ActionArgs, BT, Behavior, Event, UpdateArgs};
use serde_json::{Value as Json, json};
use treewright_runtime::{Action, Entity, Game, Input, Instance, Library, Param, Program, Registry, Status};

use super::world::{Body, GUARDED_MODES, SCRIPT_STEPS, Workload};
use crate::measure::{Contender, DT};

pub struct Treewright(Program<Self>);

impl Game for Treewright {
    type World<'w> = Body;
}

fn registry() -> Registry<Treewright> {
    let mut registry: Registry<Treewright> = Registry::new();
    registry.node("Now").command(|cx| {
        cx.world.count();
        Ok(())
    });
    registry.node("Forever").action(Action::<Treewright>::new(|cx| {
        cx.world.count();
        Ok(Status::Running)
    }));
    let work = Action::<Treewright>::new(|cx| Ok(if cx.world.work() { Status::Success } else { Status::Running }));
    registry.node("Work").action(work);
    let mut node = registry.node("Mode");
    let mode: Input<u32> = node.input(Param::new("k"));
    node.condition(move |cx| Ok(cx.world.is_in_mode(cx.get(mode)?)));
    registry
}

impl Treewright {
    pub fn load(workload: Workload) -> Self {
        let node = |name: &str, children: Vec<Json>| json!({ "type": name, "children": children });
        let leaf = |name: &str| node(name, Vec::new());
        let root: Json = match workload {
            Workload::Deep(levels) => {
                (0..levels).fold(leaf("Forever"), |inner, _| node("Sequence", vec![leaf("Now"), inner, leaf("Now")]))
            }
            Workload::Script => {
                let step: Json = node("Sequence", ["Now", "Now", "Now", "Work"].map(leaf).into());
                node("Repeat", vec![node("Sequence", vec![step; SCRIPT_STEPS])])
            }
            Workload::Guard => {
                let mode = |k: u32| json!({ "type": "Mode", "params": { "k": k } });
                let guarded = (0..GUARDED_MODES).map(|k| node("ReactiveSequence", vec![mode(k), leaf("Forever")]));
                node("Priority", guarded.chain([leaf("Forever")]).collect())
            }
        };
        let library = Library::from_files([("bench.tree.json", json!({ "format": 1, "root": root }).to_string())]);
        Self(library.compile(&registry(), "bench.tree.json").expect("the workload is a valid tree"))
    }
}

impl Contender for Treewright {
    type Agent = Instance<Self>;
    type Body = Body;

    fn spawn(&self) -> Self::Agent {
        Instance::new(&self.0, 1)
    }

    #[inline]
    fn tick(&self, agent: &mut Self::Agent, body: &mut Body) {
        agent.tick(body, Entity(0), DT);
    }
}

#[derive(Clone)]
pub enum Leaf {
    Now,
    Forever,
    Work,
    Mode(u32),
}

pub struct Bonsai(Behavior<Leaf>, Event);

impl Bonsai {
    pub fn load(workload: Workload) -> Self {
        use Behavior::{Action, Select, Sequence, WaitForever, While};
        let behavior: Behavior<Leaf> = match workload {
            Workload::Deep(levels) => (0..levels)
                .fold(Action(Leaf::Forever), |inner, _| Sequence(vec![Action(Leaf::Now), inner, Action(Leaf::Now)])),
            Workload::Script => {
                let step: Behavior<Leaf> = Sequence([Leaf::Now, Leaf::Now, Leaf::Now, Leaf::Work].map(Action).into());
                While(Box::new(WaitForever), vec![step; SCRIPT_STEPS])
            }
            Workload::Guard => {
                let guarded = (0..GUARDED_MODES)
                    .map(|k| Sequence(vec![Action(Leaf::Mode(k)), Action(Leaf::Forever)]).memory(false));
                Select(guarded.chain([Action(Leaf::Forever)]).collect()).memory(false)
            }
        };
        Self(behavior, UpdateArgs { dt: DT }.into())
    }
}

impl Contender for Bonsai {
    type Agent = BT<Leaf, ()>;
    type Body = Body;

    fn spawn(&self) -> Self::Agent {
        BT::new(self.0.clone(), ())
    }

    #[inline]
    fn tick(&self, agent: &mut Self::Agent, body: &mut Body) {
        use bonsai_bt::Status::{Failure, Running, Success};
        agent.tick(&self.1, &mut |args: ActionArgs<'_, Event, Leaf>, (): &mut ()| match *args.action {
            Leaf::Now => {
                body.count();
                (Success, args.dt)
            }
            Leaf::Forever => {
                body.count();
                (Running, 0.0)
            }
            Leaf::Work if body.work() => (Success, args.dt),
            Leaf::Work => (Running, 0.0),
            Leaf::Mode(mode) => (if body.is_in_mode(mode) { Success } else { Failure }, args.dt),
        });
    }
}

pub struct ByHand(Workload);

impl ByHand {
    pub fn load(workload: Workload) -> Self {
        Self(workload)
    }
}

impl Contender for ByHand {
    /// 0 before the first tick, then the step of the script, from 1.
    type Agent = usize;
    type Body = Body;

    fn spawn(&self) -> Self::Agent {
        0
    }

    #[inline]
    fn tick(&self, step: &mut Self::Agent, body: &mut Body) {
        match self.0 {
            Workload::Deep(levels) => {
                if std::mem::replace(step, 1) == 0 {
                    (0..levels).for_each(|_| body.count());
                }
                body.count();
            }
            Workload::Script => {
                while *step == 0 || body.work() {
                    *step = *step % SCRIPT_STEPS + 1;
                    (0..3).for_each(|_| body.count());
                }
            }
            Workload::Guard => {
                (0..GUARDED_MODES).find(|mode| body.is_in_mode(*mode));
                body.count();
            }
        }
    }
}
