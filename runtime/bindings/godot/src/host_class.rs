//! The class that the addon's scripts call. Each function reports its own errors to Godot's debugger.
//!
//! All are static: a method would lock its instance, which costs several times as much as setting a key.

use std::cell::RefCell;
use std::rc::Rc;

use godot::prelude::*;
use treewright_host::{AgentId, Group, GroupId, Line, Observe, Row, Status, Ticket, Value, model::Type};

use crate::bridge::{Bridge, Outcome, name_of};
use crate::dispatch::Dispatcher;
use crate::folder::Folder;
use crate::values::{dictionary, object_of, optional_variant, status_number, to_value};
use crate::{parameters, saves};

#[derive(GodotClass)]
#[class(no_init, tool, base = Object)]
struct TreewrightHost;

thread_local! {
    /// Only the main thread has one.
    static BRIDGE: RefCell<Option<Rc<Bridge>>> = const { RefCell::new(None) };
}

fn agent_id(number: i64) -> AgentId {
    AgentId(number.cast_unsigned())
}

fn group_id(number: i64) -> GroupId {
    GroupId(number.cast_unsigned())
}

fn ticket_of(number: i64) -> Ticket {
    Ticket(number.cast_unsigned())
}

/// Gives the default if `work` fails. `agent` is the one to name then, or 0.
#[inline]
fn attempt<T: Default>(agent: i64, work: impl FnOnce(&Bridge) -> Outcome<T>) -> T {
    let Some(bridge) = BRIDGE.with_borrow(Option::clone) else {
        godot_error!("Treewright: agents and groups can be used only from the main thread, while the game runs");
        return T::default();
    };
    work(&bridge).unwrap_or_else(|error| {
        let node = bridge.host.info(agent_id(agent)).ok().and_then(|info| object_of::<Node>(info.entity));
        godot_error!("Treewright: {}{error}", node.map(|node| name_of(&node) + ": ").unwrap_or_default());
        T::default()
    })
}

fn perform(agent: i64, work: impl FnOnce(&Bridge) -> treewright_host::Result<()>) {
    attempt(agent, |bridge| Ok(work(bridge)?));
}

/// Lets go of the game's scripts, which must not outlast the engine.
pub fn close() {
    BRIDGE.take();
}

/// The project.
#[godot_api]
impl TreewrightHost {
    /// Begins a project, in place of any other. Conditions and commands become children of `owner`.
    #[func]
    fn open(folder: String, owner: Gd<Node>) {
        if godot::init::is_main_thread() {
            BRIDGE.replace(Some(Rc::new(Bridge::new(Folder(folder), Dispatcher::new(owner)))));
        }
    }

    #[func]
    fn close() {
        close();
    }

    #[func]
    fn declare(described: VarDictionary) -> bool {
        attempt(0, |bridge| bridge.declare(&described).map(|()| true))
    }

    #[func]
    fn catalog() -> String {
        attempt(0, |bridge| Ok(bridge.catalog()))
    }

    #[func]
    fn load_file(path: String, bytes: PackedByteArray) {
        attempt(0, |bridge| bridge.load_file(&path, bytes.as_slice()));
    }

    #[func]
    fn declare_vocabulary() {
        attempt(0, Bridge::declare_vocabulary);
    }

    #[func]
    fn parameters(tree: PackedByteArray) -> VarDictionary {
        attempt(0, |bridge| {
            Ok(parameters::describe(tree.as_slice(), bridge.vocabulary.borrow().clone(), &bridge.folder))
        })
    }

    /// Why a tree cannot run, or else its warnings.
    #[func]
    fn problems(path: String) -> PackedStringArray {
        attempt(0, |bridge| {
            let check = |path: &str| bridge.host.check(path).map_err(|error| error.to_string());
            Ok(match bridge.folder.inside(&path).and_then(check) {
                Ok(warnings) => warnings.iter().map(|warning| GString::from(&warning.to_string())).collect(),
                Err(causes) => causes.lines().map(GString::from).collect(),
            })
        })
    }

    /// Says whether the project has any translations.
    #[func]
    fn set_language(tag: String) -> bool {
        attempt(0, |bridge| {
            bridge.host.set_language(Some(&tag));
            Ok(!bridge.host.languages().is_empty())
        })
    }

    #[func]
    fn text_of(line: String) -> String {
        attempt(0, |bridge| {
            let line: Line = serde_json::from_str(&line).map_err(|_| "that is not a line from get_lines()")?;
            Ok(bridge.host.text_of(&line).to_string())
        })
    }

    #[func]
    fn reload(is_top_level: bool) {
        attempt(0, |bridge| {
            if is_top_level {
                bridge.scripts.is_top_level.set(true);
            }
            let losses: String = bridge.run(|host, scripts| host.reload(scripts))?;
            if !losses.is_empty() {
                godot_print!("Treewright: reloaded {losses}");
            }
            Ok(())
        });
    }

    /// A second copy of the game finds the port taken, which is no error.
    #[func]
    fn listen(game: String, port: u16) -> u16 {
        attempt(0, |bridge| {
            Ok(bridge.host.listen(&game, port).inspect_err(|error| godot_warn!("Treewright: {error}")).unwrap_or(0))
        })
    }

    /// Says whether the game may step. Only the addon's own node calls it, as it does `tick`.
    #[func]
    fn sync_link() -> bool {
        attempt(0, |bridge| {
            bridge.scripts.is_top_level.set(true);
            bridge.run(|host, scripts| host.sync_link(scripts))
        })
    }

    #[func]
    fn tick(delta: f64) {
        attempt(0, |bridge| {
            bridge.scripts.is_top_level.set(true);
            bridge.run(|host, scripts| host.tick(delta, scripts))
        });
    }
}

/// Agents.
#[godot_api(secondary)]
impl TreewrightHost {
    #[func]
    fn create(path: String, agent: Gd<Node>, seed: i64) -> i64 {
        attempt(0, |bridge| Ok(bridge.create(&path, &agent, seed.cast_unsigned())?.0.cast_signed()))
    }

    #[func]
    fn destroy(agent: i64) {
        attempt(agent, |bridge| bridge.run(|host, scripts| host.destroy(agent_id(agent), scripts)));
    }

    #[func]
    fn halt(agent: i64) {
        attempt(agent, |bridge| bridge.run(|host, scripts| host.halt(agent_id(agent), scripts)));
    }

    #[func]
    fn restart(agent: i64) {
        attempt(agent, |bridge| bridge.run(|host, scripts| host.restart(agent_id(agent), scripts)));
    }

    #[func]
    fn tick_agent(agent: i64, delta: f64) -> i64 {
        attempt(agent, |bridge| {
            bridge.run(|host, scripts| host.tick_agent(agent_id(agent), delta, scripts)).map(status_number)
        })
    }

    #[func]
    fn set_paused(agent: i64, is_paused: bool) {
        perform(agent, |bridge| bridge.host.set_paused(agent_id(agent), is_paused));
    }

    #[func]
    fn status(agent: i64) -> i64 {
        attempt(agent, |bridge| match bridge.host.info(agent_id(agent)) {
            Err(treewright_host::Error::InCallback) => Ok(status_number(Status::Running)),
            info => Ok(status_number(info?.status)),
        })
    }

    /// Empty in the agent's own turn.
    #[func]
    fn tree_of(agent: i64) -> String {
        attempt(agent, |bridge| {
            Ok(bridge.host.info(agent_id(agent)).map(|info| bridge.folder.locate(&info.tree)).unwrap_or_default())
        })
    }

    #[func]
    fn set_key(agent: i64, key: StringName, value: Variant) {
        attempt(agent, |bridge| bridge.set_key(agent_id(agent), &key, &value));
    }

    #[func]
    fn get_key(agent: i64, key: StringName) -> Variant {
        attempt(agent, |bridge| bridge.get_key(agent_id(agent), &key))
    }

    #[func]
    fn post(agent: i64, event: String, payload: Variant) {
        attempt(agent, |bridge| bridge.post(agent_id(agent), &event, &payload));
    }

    /// With 0 it leaves.
    #[func]
    fn join(agent: i64, group: i64) {
        perform(agent, |Bridge { host, .. }| match group {
            0 => host.leave(agent_id(agent)),
            _ => host.join(agent_id(agent), group_id(group)),
        });
    }

    /// From the first call on, the agent's ticks are observed, so that the rows also show how nodes ended.
    #[func]
    fn rows(agent: i64, active_only: bool) -> VarArray {
        let fields = |row: &Row| {
            let fields = [
                ("depth", (row.depth as i64).to_variant()),
                ("caption", row.caption.to_variant()),
                ("status", format!("{:?}", row.status).to_lowercase().to_variant()),
                ("note", row.note.to_variant()),
            ];
            dictionary(fields).to_variant()
        };
        attempt(agent, |Bridge { host, .. }| {
            host.observe(agent_id(agent), Observe { monitor: true, trace: false })?;
            let rows = if active_only { host.active_rows(agent_id(agent)) } else { host.rows(agent_id(agent)) };
            Ok(rows?.iter().map(fields).collect())
        })
    }

    /// The lines of `treewright run --json` since the last call. The first call begins the trace.
    #[func]
    fn take_trace(agent: i64) -> String {
        attempt(agent, |Bridge { host, .. }| {
            host.observe(agent_id(agent), Observe { monitor: false, trace: true })?;
            Ok(host.take_trace(agent_id(agent))?)
        })
    }

    #[func]
    fn save(agent: i64) -> String {
        attempt(agent, |bridge| Ok(saves::write(&bridge.run(|host, scripts| host.save(agent_id(agent), scripts))?)?))
    }

    #[func]
    fn restore(saved: String, agent: Gd<Node>, old: i64) -> VarDictionary {
        attempt(old, |bridge| {
            Ok(bridge.restore(&saved, &agent, agent_id(old)).unwrap_or_else(|error| {
                godot_error!("Treewright: {}: {error}", name_of(&agent));
                dictionary([
                    ("ok", false.to_variant()),
                    ("exact", false.to_variant()),
                    ("report", error.to_string().to_variant()),
                    ("skipped_clean_ups", PackedStringArray::new().to_variant()),
                ])
            }))
        })
    }
}

/// Groups.
#[godot_api(secondary)]
impl TreewrightHost {
    #[func]
    fn create_group() -> i64 {
        attempt(0, |bridge| Ok(bridge.host.create_group().0.cast_signed()))
    }

    /// A resource may outlast the project, or be dropped on another thread.
    #[func]
    fn destroy_group(group: i64) {
        if let Some(bridge) = BRIDGE.with_borrow(Option::clone) {
            let _ = bridge.host.destroy_group(group_id(group));
        }
    }

    #[func]
    fn set_group_key(group: i64, key: String, value: Variant) {
        attempt(0, |bridge| {
            Ok(bridge.host.group(group_id(group))?.set(&key, to_value(&value, &Type::Any, &bridge.folder)?)?)
        });
    }

    #[func]
    fn get_group_key(group: i64, key: String) -> Variant {
        attempt(0, |bridge| Ok(optional_variant(bridge.host.group(group_id(group))?.get::<Value>(&key).as_ref())))
    }

    #[func]
    fn save_group(group: i64) -> String {
        attempt(0, |bridge| Ok(saves::write(&bridge.host.group(group_id(group))?)?))
    }

    #[func]
    fn restore_group(saved: String, root: Gd<Node>) -> i64 {
        attempt(0, |bridge| {
            let (group, missing): (Group, Vec<String>) = saves::read(&saved, &root)?;
            for path in missing {
                godot_warn!("Treewright: a group's key is unset, since there is no node at {path}");
            }
            Ok(bridge.host.add_group(group).0.cast_signed())
        })
    }
}

/// What a node's script asks.
#[godot_api(secondary)]
impl TreewrightHost {
    #[func]
    fn set_reason(reason: String) {
        attempt(0, |bridge| {
            bridge.scripts.reason.set(Some(reason));
            Ok(())
        });
    }

    /// Takes what `_run` returned, and says whether that ended the action.
    #[func]
    fn finish(ticket: i64, returned: Variant) -> bool {
        attempt(0, |bridge| {
            let (status, reason) = match bridge.scripts.outcome(&returned) {
                Ok(status) => (status, None),
                Err(reason) => (Status::Failure, Some(reason)),
            };
            // A halted action's late answer is ignored.
            Ok(bridge.host.finish(ticket_of(ticket), status, reason.as_deref()).is_ok())
        })
    }

    #[func]
    fn set_output(ticket: i64, parameter: String, value: Variant) {
        attempt(0, |bridge| bridge.set_output(ticket_of(ticket), &parameter, &value));
    }

    #[func]
    fn lines(ticket: i64, parameter: String) -> VarArray {
        attempt(0, |bridge| bridge.lines(ticket_of(ticket), &parameter))
    }

    #[func]
    fn node_id(ticket: i64) -> String {
        attempt(0, |bridge| {
            bridge.in_hook(ticket_of(ticket), |call| Ok(bridge.host.node_id(call.agent(), call.node())?))
        })
    }

    #[func]
    fn branch_count(ticket: i64) -> i64 {
        attempt(0, |bridge| bridge.in_hook(ticket_of(ticket), |call| Ok(call.child_count() as i64)))
    }

    #[func]
    fn tick_branch(ticket: i64, index: i64) -> i64 {
        attempt(0, |bridge| {
            bridge.in_hook(ticket_of(ticket), |call| Ok(status_number(call.tick_child(position(index)?)?)))
        })
    }

    #[func]
    fn halt_branch(ticket: i64, index: i64) {
        attempt(0, |bridge| bridge.in_hook(ticket_of(ticket), |call| Ok(call.halt_child(position(index)?)?)));
    }
}

fn position(index: i64) -> Result<usize, String> {
    usize::try_from(index).map_err(|_| format!("there is no branch at position {index}"))
}
