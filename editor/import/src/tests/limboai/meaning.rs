//! Runs random trees both as imported and by LimboAI's rules. Where no note says otherwise, they must do the same.

use fastrand::Rng;
use treewright_runtime::{Action, Entity, Game, Input, Instance, Library, Param, Registry, Status};

use super::{Project, Task, check_var, file, leaf, saved, set_var, task, variables};

const TICKS: u64 = 30;

#[derive(Clone, Copy, Debug)]
enum Rule {
    /// A condition of the game's, with its id.
    Ask(i64),
    /// An action of the game's, with its id.
    Act(i64),
    Wait(u64),
    WaitTicks(u64),
    /// `BTSetVar` on the one number: its operation and value.
    Change(u8, i64),
    IsBelow(i64),
    Arm,
    Trigger,
    /// A sequence or selector: the result on which it goes on, and whether it is dynamic.
    Composite(Status, bool),
    Invert,
    Always(Status),
    Repeat(u64, bool),
    Until(Status),
    /// The duration, `start_cooled` and `trigger_on_failure`.
    Cooldown(u64, bool, bool),
    RunLimit(u64, u8),
    /// A `BTTimeLimit` of 0.
    NoTime,
    /// A `BTDelay` of 0.
    NextTick,
    /// A `BTNewScope` with a number of its own.
    Scope,
}

struct Reference {
    rule: Rule,
    is_enabled: bool,
    children: Vec<Reference>,
    is_running: bool,
    elapsed: u64,
    position: usize,
    /// A cooldown's deadline, or a limit's count.
    memory: u64,
    number: i64,
}

#[derive(Default)]
struct World {
    tick: u64,
    is_armed: bool,
    /// The tick and id of each turn of an action.
    turns: Vec<(u64, i64)>,
}

impl World {
    fn answer(&self, id: i64) -> bool {
        Rng::with_seed(self.tick * 1000 + id as u64).u8(..3) > 0
    }

    fn act(&mut self, id: i64) -> Status {
        self.turns.push((self.tick, id));
        [Status::Success, Status::Success, Status::Failure, Status::Running]
            [Rng::with_seed(self.tick * 1000 + id as u64).usize(..4)]
    }
}

struct Stage;

impl Game for Stage {
    type World<'w> = World;
}

fn status(succeeded: bool) -> Status {
    if succeeded { Status::Success } else { Status::Failure }
}

impl Reference {
    fn random(random: &mut Rng, depth: u32, in_scope: bool) -> Self {
        let (result, small) = (status(random.bool()), random.u64(..4));
        let rule = match random.u8(if depth < 2 {
            11..26
        } else if depth < 4 {
            0..26
        } else {
            0..11
        }) {
            0 | 1 => Rule::Ask(random.i64(0..1000)),
            2..=4 => Rule::Act(random.i64(0..1000)),
            5 => {
                if random.bool() {
                    Rule::Wait(small)
                } else {
                    Rule::WaitTicks(small)
                }
            }
            6 | 7 => Rule::Change(random.choice([0, 1, 2, 2, 4, 5, 8]).unwrap(), random.i64(1..5)),
            8 => Rule::IsBelow(random.i64(-3..4)),
            9 | 10 if in_scope => Rule::IsBelow(0),
            9 => Rule::Arm,
            10 => Rule::Trigger,
            11..=16 => Rule::Composite(result, random.u8(..4) == 0),
            17 => {
                if random.bool() {
                    Rule::Invert
                } else {
                    Rule::Always(result)
                }
            }
            18 => Rule::Repeat(small, random.bool()),
            19 => Rule::Until(result),
            20 | 21 => Rule::Cooldown(small + 1, random.bool(), random.bool()),
            22 | 23 => Rule::RunLimit(small, random.u8(..3)),
            24 => {
                if random.bool() {
                    Rule::NoTime
                } else {
                    Rule::NextTick
                }
            }
            _ => Rule::Scope,
        };
        let count = match rule {
            Rule::Composite(..) => random.usize(1..5),
            Rule::Ask(_) | Rule::Act(_) | Rule::Wait(_) | Rule::WaitTicks(_) => 0,
            Rule::Change(..) | Rule::IsBelow(_) | Rule::Arm | Rule::Trigger => 0,
            _ => 1,
        };
        let children =
            (0..count).map(|_| Self::random(random, depth + 1, in_scope || matches!(rule, Rule::Scope))).collect();
        let memory = if let Rule::Cooldown(seconds, true, _) = rule { seconds + 1 } else { 0 };
        let is_enabled = depth == 0 || random.u8(..25) > 0;
        Self { rule, is_enabled, children, is_running: false, elapsed: 0, position: 0, memory, number: 0 }
    }

    fn written(&self) -> Task {
        let children: Vec<Task> = self.children.iter().map(Self::written).collect();
        let parent = |class: &str, properties: String| task(class, &properties, children.clone());
        let either = |result, on_success, on_failure| {
            parent(if result == Status::Success { on_success } else { on_failure }, String::new())
        };
        let written = match self.rule {
            Rule::Ask(id) => leaf("BTCondition", &format!("script = ExtResource(\"ask.gd\"); id = {id}")),
            Rule::Act(id) => leaf("BTAction", &format!("script = ExtResource(\"act.gd\"); id = {id}")),
            Rule::Wait(seconds) => leaf("BTWait", &format!("duration = {seconds}.0")),
            Rule::WaitTicks(ticks) => leaf("BTWaitTicks", &format!("num_ticks = {ticks}")),
            Rule::Change(operation, value) => set_var("n", operation, saved(&value.to_string())),
            Rule::IsBelow(value) => check_var("n", 1, saved(&value.to_string())),
            Rule::Arm => set_var("armed", 0, saved("true")),
            Rule::Trigger => leaf("BTCheckTrigger", "variable = &\"armed\""),
            Rule::Composite(result, false) => either(result, "BTSequence", "BTSelector"),
            Rule::Composite(result, true) => either(result, "BTDynamicSequence", "BTDynamicSelector"),
            Rule::Invert => parent("BTInvert", String::new()),
            Rule::Always(result) => either(result, "BTAlwaysSucceed", "BTAlwaysFail"),
            Rule::Repeat(times, aborts) => parent("BTRepeat", format!("times = {times}; abort_on_failure = {aborts}")),
            Rule::Until(result) => either(result, "BTRepeatUntilSuccess", "BTRepeatUntilFailure"),
            Rule::Cooldown(seconds, cooled, on_failure) => parent(
                "BTCooldown",
                format!("duration = {seconds}.0; start_cooled = {cooled}; trigger_on_failure = {on_failure}"),
            ),
            Rule::RunLimit(limit, policy) => {
                parent("BTRunLimit", format!("run_limit = {limit}; count_policy = {policy}"))
            }
            Rule::NoTime => parent("BTTimeLimit", "time_limit = 0.0".into()),
            Rule::NextTick => parent("BTDelay", "seconds = 0.0".into()),
            Rule::Scope => parent("BTNewScope", String::new()).holding("blackboard_plan", variables(&[("n", 2, "0")])),
        };
        if self.is_enabled { written } else { written.and("_enabled = false") }
    }

    fn abort(&mut self) {
        self.is_running = false;
        self.children.iter_mut().for_each(Self::abort);
    }

    fn execute(&mut self, world: &mut World, number: &mut i64) -> Status {
        self.children.retain(|child| child.is_enabled);
        (self.elapsed, self.position) = if self.is_running { (self.elapsed + 1, self.position) } else { (0, 0) };
        let result = self.tick(world, number);
        self.is_running = result == Status::Running;
        result
    }

    fn tick(&mut self, world: &mut World, number: &mut i64) -> Status {
        match self.rule {
            Rule::Ask(id) => status(world.answer(id)),
            Rule::Act(id) => world.act(id),
            Rule::Wait(length) | Rule::WaitTicks(length) => {
                if self.elapsed < length {
                    Status::Running
                } else {
                    Status::Success
                }
            }
            Rule::Change(operation, value) => {
                *number = [
                    value,
                    *number + value,
                    *number - value,
                    0,
                    *number / value,
                    *number % value,
                    0,
                    0,
                    *number >> value,
                ][operation as usize];
                Status::Success
            }
            Rule::IsBelow(value) => status(*number < value),
            Rule::Arm => {
                world.is_armed = true;
                Status::Success
            }
            Rule::Trigger => status(std::mem::take(&mut world.is_armed)),
            Rule::Composite(_, true) if self.children.is_empty() => Status::Success,
            Rule::Composite(goes_on, is_dynamic) => {
                for at in if is_dynamic { 0 } else { self.position }..self.children.len() {
                    let result = self.children[at].execute(world, number);
                    if result != goes_on {
                        self.children[at + 1..].iter_mut().for_each(Self::abort);
                        self.position = at;
                        return result;
                    }
                }
                goes_on
            }
            Rule::Always(result) if self.children.is_empty() => result,
            _ if self.children.is_empty() => Status::Failure,
            Rule::Cooldown(..) if world.tick < self.memory => Status::Failure,
            Rule::RunLimit(limit, _) if self.memory >= limit => Status::Failure,
            Rule::NextTick if self.elapsed == 0 => Status::Running,
            Rule::Scope => self.children[0].execute(world, &mut self.number),
            _ => {
                let result = self.children[0].execute(world, number);
                self.decorate(result, world.tick)
            }
        }
    }

    fn decorate(&mut self, result: Status, tick: u64) -> Status {
        let succeeded = result == Status::Success;
        match self.rule {
            Rule::NoTime if result == Status::Running => {
                self.abort();
                return Status::Failure;
            }
            _ if result == Status::Running => {}
            Rule::Invert => return status(!succeeded),
            Rule::Always(always) => return always,
            Rule::Repeat(times, aborts) if succeeded || !aborts => {
                self.position += 1;
                return if self.position as u64 >= times { Status::Success } else { Status::Running };
            }
            Rule::Until(awaited) => return if result == awaited { Status::Success } else { Status::Running },
            Rule::Cooldown(seconds, _, on_failure) if succeeded || on_failure => self.memory = tick + seconds,
            Rule::RunLimit(_, policy) if [succeeded, !succeeded, true][policy as usize] => self.memory += 1,
            _ => {}
        }
        result
    }
}

fn registry() -> Registry<Stage> {
    let mut registry: Registry<Stage> = Registry::new();
    let mut node = registry.node("Ask");
    let id: Input<i64> = node.input(Param::new("id"));
    node.condition(move |cx| Ok(cx.world.answer(cx.get(id)?)));
    let mut node = registry.node("Act");
    let id: Input<i64> = node.input(Param::new("id"));
    node.action(Action::<Stage>::new(move |cx| {
        let id = cx.get(id)?;
        Ok(cx.world.act(id))
    }));
    registry
}

#[test]
fn random_trees_do_what_they_did_in_limboai() {
    let rounds: u64 = std::env::var("TREEWRIGHT_FUZZ_ROUNDS").map_or(300, |rounds| rounds.parse().unwrap());
    let (project, registry, mut compared) = (Project::new(), registry(), 0);
    for seed in 0..rounds {
        let mut reference = Reference::random(&mut Rng::with_seed(seed), 0, false);
        let text = file(&["ask.gd", "act.gd"], variables(&[("n", 2, "0"), ("armed", 1, "false")]), reference.written());
        let plan = crate::plan(&[project.write("t.tres", &text)], &project.out()).unwrap();
        assert_eq!(plan.errors, [], "seed {seed}: {text}");
        // Notes on timing excuse a tree. The root's own restart has none, and the loop below follows it.
        if plan.remarks.iter().any(|remark| remark.text.contains("tick") && remark.node.is_some()) {
            continue;
        }
        compared += 1;
        let trees = plan.files.iter().filter(|file| file.path.ends_with(".tree.json"));
        let library = Library::from_files(trees.map(|file| (&file.path, &file.text)));
        let mut agent = Instance::new(&library.compile(&registry, "t.tree.json").unwrap(), seed);
        let (mut ours, mut theirs, mut number) = (World::default(), World::default(), 0);
        for tick in 1..=TICKS {
            (ours.tick, theirs.tick) = (tick, tick);
            // The first tick is at the time 0.
            agent.tick(&mut ours, Entity(0), if tick == 1 { 0.0 } else { 1.0 });
            let was_running = reference.is_running;
            if reference.execute(&mut theirs, &mut number) != Status::Running && was_running {
                reference.execute(&mut theirs, &mut number);
            }
            let found = (&ours.turns, agent.get("n"), agent.get("armed"));
            assert_eq!(found, (&theirs.turns, Some(number), Some(theirs.is_armed)), "seed {seed}, tick {tick}: {text}");
        }
    }
    assert!(compared > rounds / 3, "only {compared} trees were compared");
}
