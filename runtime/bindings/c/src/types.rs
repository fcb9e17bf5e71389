//! The header's types and constants. They have no `bool`, enum or union, so that any language can lay them out.

use std::ffi::{c_char, c_void};

/// Goes up when functions are added. A library works with every header up to its own version.
pub const TW_ABI_VERSION: u32 = 1;

/// Holds a game's node types, trees, agents and groups.
pub type tw_context = u64;
/// One run of a tree. Its low 32 bits are small and dense, so they can index an array.
pub type tw_agent = u64;
/// Agents that share their keys of `group` scope.
pub type tw_group = u64;
/// A key's name. It holds for every tree of its context, and across reloads.
pub type tw_key = u64;
/// An event's name. It holds for every tree of its context, and across reloads.
pub type tw_event = u64;
/// One run of an action, decorator or composite. Its low 32 bits are small and dense, so they can index an array.
pub type tw_ticket = u64;
/// Room for a copy of all a context's agents and their groups.
pub type tw_snapshot = u64;

/// TW_OK or a TW_ERROR.
pub type tw_result = i32;
pub const TW_OK: tw_result = 0;
/// A null pointer, bad UTF-8, a number out of range or a faulty declaration.
pub const TW_ERROR_ARGUMENT: tw_result = -1;
/// A handle is 0, out of date, of another kind or of another context.
pub const TW_ERROR_HANDLE: tw_result = -2;
/// This cannot be done from inside a callback.
pub const TW_ERROR_IN_CALLBACK: tw_result = -3;
/// This can be done only from inside a callback, or from another hook.
pub const TW_ERROR_NO_CALL: tw_result = -4;
/// A folder cannot be read, or a tree does not compile.
pub const TW_ERROR_LOAD: tw_result = -5;
/// There is no such key, event or node type.
pub const TW_ERROR_UNKNOWN_NAME: tw_result = -6;
/// A value does not fit its key or event.
pub const TW_ERROR_WRONG_TYPE: tw_result = -7;
/// A queue is full, a key is in use, a port is taken or there are too many contexts.
pub const TW_ERROR_REFUSED: tw_result = -8;
/// A save is damaged, or from a later version.
pub const TW_ERROR_SAVE: tw_result = -9;
/// That action has already ended. This is the usual result of a late answer, and does no harm.
pub const TW_ERROR_STALE_TICKET: tw_result = -10;
/// A fault in the library. The context can then only be destroyed.
pub const TW_ERROR_INTERNAL: tw_result = -11;

/// TW_FAILURE, TW_SUCCESS or TW_RUNNING, so a condition can return a comparison.
pub type tw_status = i32;
pub const TW_FAILURE: tw_status = 0;
pub const TW_SUCCESS: tw_status = 1;
pub const TW_RUNNING: tw_status = 2;

/// What a tw_value holds.
pub type tw_kind = i32;
pub const TW_UNSET: tw_kind = 0;
/// `integer` is 0 or 1.
pub const TW_BOOL: tw_kind = 1;
/// `integer`.
pub const TW_INT: tw_kind = 2;
/// `x`.
pub const TW_FLOAT: tw_kind = 3;
/// `count` bytes of UTF-8 at `text`: a string, an enum's value or a path. The library's own end with a 0 too.
pub const TW_TEXT: tw_kind = 4;
/// `x` and `y`.
pub const TW_VEC2: tw_kind = 5;
/// `x`, `y` and `z`.
pub const TW_VEC3: tw_kind = 6;
/// The 64 bits of `integer`.
pub const TW_ENTITY: tw_kind = 7;
/// `integer` is 0xRRGGBBAA.
pub const TW_COLOR: tw_kind = 8;
/// `count` values at `items`.
pub const TW_LIST: tw_kind = 9;
/// `count` pairs of values at `items`: a field's name, and then its value.
pub const TW_RECORD: tw_kind = 10;

/// The value of a key, parameter or payload. All zeros is unset.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct tw_value {
    pub kind: tw_kind,
    pub count: u32,
    pub integer: i64,
    pub x: f64,
    pub y: f64,
    pub z: f64,
    pub text: *const c_char,
    pub items: *const tw_value,
}

/// Hook: runs first, and must disturb nothing. Success or failure ends the run, and no TW_END follows.
pub const TW_PREPARE: u32 = 1;
/// Hook: runs once, after the branches that it displaces are halted. Success or failure ends the run in this tick.
pub const TW_BEGIN: u32 = 2;
/// Hook: runs on every tick, the first included. An action without it is latent, and waits for tw_action_finish.
pub const TW_TICK: u32 = 4;
/// Hook: the run is stopped before it finishes.
pub const TW_HALT: u32 = 8;
/// Hook: runs last, however a run that got past TW_PREPARE ends.
pub const TW_END: u32 = 16;
/// Hook: the agent is being saved or copied to a snapshot. Call tw_call_save.
pub const TW_SAVE: u32 = 32;
/// No hook: keeps `state` for a type that has only TW_TICK. A run with a ticket always has it.
pub const TW_STATE: u32 = 64;
/// Hook that is not asked for: a condition is asked, or a command is run.
pub const TW_RUN: u32 = 128;
/// Hook that is not asked for: a run with a ticket goes on after a restore or a rollback, if this returns TW_RUNNING.
pub const TW_RESTORE: u32 = 256;
/// Hook that is not asked for: a run with a ticket is thrown away, with no halt, by a discard or a rollback.
pub const TW_FORGET: u32 = 512;

/// The bytes at a call's `state`.
pub const TW_STATE_SIZE: u32 = 32;

/// One call of the game's code. Later versions may add fields at the end.
#[repr(C)]
pub struct tw_call {
    pub context: tw_context,
    pub agent: tw_agent,
    /// The game's own number for the agent.
    pub entity: u64,
    /// The same in all hooks of one run. It is 0 for a condition, a command and a type with only TW_TICK.
    pub ticket: tw_ticket,
    /// The seconds since the agent's previous tick.
    pub dt: f64,
    /// The seconds that the agent has run for.
    pub seconds: f64,
    /// One for each parameter, outputs included, in the order declared. Each is of its declared type, or unset.
    pub inputs: *const tw_value,
    /// The game's own bytes, aligned to 8. They are zero at each start, and are saved and rolled back with the agent.
    pub state: *mut c_void,
    /// In TW_RESTORE, what TW_SAVE gave.
    pub saved: *const u8,
    /// Which one hook this is.
    pub hook: u32,
    /// Counts the context's declarations from 0.
    pub node_type: u32,
    /// The node's number in the agent's tree, for tw_agent_node_id.
    pub node: u32,
    pub input_count: u32,
    pub child_count: u32,
    pub saved_size: u32,
}

/// The game's code for all its node types. The result of TW_HALT, TW_END, TW_SAVE and TW_FORGET is ignored.
pub type tw_callback = Option<unsafe extern "C" fn(user: *mut c_void, call: *const tw_call) -> tw_status>;

/// One entry for tw_set_many.
#[repr(C)]
pub struct tw_write {
    pub agent: tw_agent,
    pub key: tw_key,
    pub value: tw_value,
}

/// Notice: an Emit to the game. It has `event`, its name in `text`, and `payload`.
pub const TW_EMITTED: i32 = 1;
/// Notice: the tree has finished. It has `status`, and in `text` the outcome or null.
pub const TW_FINISHED: i32 = 2;
/// Notice: a call that a callback queued has failed. `text` says why.
pub const TW_LATE_ERROR: i32 = 3;

/// Something that has happened to an agent, which may have been destroyed since.
#[repr(C)]
pub struct tw_notice {
    pub kind: i32,
    pub status: tw_status,
    pub agent: tw_agent,
    pub entity: u64,
    pub event: tw_event,
    pub text: *const c_char,
    pub payload: tw_value,
}

#[repr(C)]
pub struct tw_agent_info {
    pub entity: u64,
    pub ticks: u64,
    pub seconds: f64,
    /// The path of its tree.
    pub tree: *const c_char,
    /// The name that the End which finished it gave, or null.
    pub outcome: *const c_char,
    /// What its last tick gave; TW_RUNNING before the first.
    pub status: tw_status,
}

/// An agent's rows also show how the nodes that are not running ended.
pub const TW_OBSERVE_MONITOR: u32 = 1;
/// An agent's trace is kept for tw_agent_take_trace.
pub const TW_OBSERVE_TRACE: u32 = 2;

pub const TW_ROW_IDLE: i32 = 0;
pub const TW_ROW_RUNNING: i32 = 1;
pub const TW_ROW_SUCCEEDED: i32 = 2;
pub const TW_ROW_FAILED: i32 = 3;
pub const TW_ROW_HALTED: i32 = 4;

/// One node of a running tree, for a debug display.
#[repr(C)]
pub struct tw_row {
    pub caption: *const c_char,
    /// What decided it, such as "score 0.8", or else empty.
    pub note: *const c_char,
    pub node: u32,
    pub depth: u32,
    /// A TW_ROW constant.
    pub status: i32,
}

/// A text that players see.
#[repr(C)]
pub struct tw_line {
    /// The id that exported files give it, or null.
    pub id: *const c_char,
    /// In the tree's language, with its slots filled in.
    pub text: *const c_char,
    /// The whole line as text, to keep or save, and to give to tw_line_text.
    pub saved: *const c_char,
    /// A record of what its slots were filled in with.
    pub values: tw_value,
}

pub const TW_SAVE_JSON: i32 = 0;
/// Smaller and quicker than JSON.
pub const TW_SAVE_BINARY: i32 = 1;

/// How a save fitted its tree, which may have been patched since.
#[repr(C)]
pub struct tw_report {
    /// One line for the game's log.
    pub text: *const c_char,
    /// A list of the ids of the running Finally nodes that do not go on. A restore runs no clean-up.
    pub skipped_clean_ups: tw_value,
    /// 1 if everything went on as it was.
    pub is_exact: i32,
}
