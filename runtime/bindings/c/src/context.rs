//! Contexts, the table that checks their handles, and the frame around every entry point.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::ffi::{CStr, CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, AtomicU64, Ordering};

use bumpalo::Bump;
use rustc_hash::FxHashMap;
use treewright_host::{Call, Error, Host, Result, Snapshot, Table, Value, runtime};

use crate::pointers::output;
use crate::types::*;
use crate::values::{give_plain, give_string, give_value};

const MAX_CONTEXTS: usize = 1024;

/// A handle's remainder is its place here, so that one which is out of date is never followed.
static SLOTS: [Slot; MAX_CONTEXTS] =
    [const { Slot { handle: AtomicU64::new(0), context: AtomicPtr::new(null_mut()) } }; MAX_CONTEXTS];

struct Slot {
    handle: AtomicU64,
    context: AtomicPtr<Context>,
}

#[derive(Default)]
pub(crate) struct Context {
    pub handle: tw_context,
    pub host: Host,
    /// The innermost call whose callback is running, or null.
    pub call: Cell<*mut Call<'static, 'static, 'static>>,
    pub snapshots: RefCell<Table<Snapshot>>,
    /// Empty arenas. A call takes one for as long as it runs, if its inputs point to something.
    pub spare_arenas: RefCell<Vec<Bump>>,
    /// What each function's last results point to.
    results: RefCell<FxHashMap<&'static str, Bump>>,
    error: RefCell<CString>,
    has_panicked: Cell<bool>,
}

impl Context {
    /// Makes results in place of the function's last ones, to which its arguments may point. So read those first.
    pub fn give<T>(&self, function: &'static str, make: impl FnOnce(&Bump) -> T) -> T {
        let mut results = self.results.borrow_mut();
        let arena: &mut Bump = results.entry(function).or_default();
        arena.reset();
        make(arena)
    }

    pub fn give_string(&self, function: &'static str, text: &str) -> *const c_char {
        self.give(function, |arena| give_string(arena, text))
    }

    pub fn give_value(&self, function: &'static str, value: Option<Value>) -> tw_value {
        give_plain(value.as_ref()).unwrap_or_else(|| self.give(function, |arena| give_value(arena, value.as_ref())))
    }

    #[cold]
    #[inline(never)]
    fn refuse(&self, error: Error) -> tw_result {
        self.set_error(&error.to_string());
        code_of(&error)
    }

    #[cold]
    #[inline(never)]
    fn note_panic(&self, payload: Box<dyn Any + Send>) -> tw_result {
        let cause = payload.downcast_ref::<&str>().copied().or(payload.downcast_ref::<String>().map(String::as_str));
        self.set_error(&format!("a fault in Treewright has stopped this context: {}", cause.unwrap_or("a panic")));
        self.has_panicked.set(true);
        TW_ERROR_INTERNAL
    }

    fn set_error(&self, message: &str) {
        self.error.replace(CString::new(message.replace('\0', "\\0")).unwrap_or_default());
    }
}

fn code_of(error: &Error) -> tw_result {
    use runtime::Error::{DamagedSave, NewerSave, UnknownEvent, UnknownKey, WrongType};
    match error {
        Error::Argument(_) | Error::Declaration(_) => TW_ERROR_ARGUMENT,
        Error::Handle(_) => TW_ERROR_HANDLE,
        Error::StaleTicket => TW_ERROR_STALE_TICKET,
        Error::InCallback => TW_ERROR_IN_CALLBACK,
        Error::WrongHook(_) => TW_ERROR_NO_CALL,
        Error::Load(_) | Error::Reload(_) => TW_ERROR_LOAD,
        Error::UnknownNodeType(_) | Error::Runtime(UnknownKey(_) | UnknownEvent(_)) => TW_ERROR_UNKNOWN_NAME,
        Error::Runtime(WrongType { .. }) => TW_ERROR_WRONG_TYPE,
        Error::Runtime(NewerSave(_) | DamagedSave(_)) => TW_ERROR_SAVE,
        Error::Runtime(_) | Error::Link(_) => TW_ERROR_REFUSED,
    }
}

#[inline(always)]
fn slot_of(handle: tw_context) -> &'static Slot {
    &SLOTS[(handle % MAX_CONTEXTS as u64) as usize]
}

/// It lives until the entry point returns, since only its own thread may destroy it, and not from a callback.
#[inline(always)]
fn find<'a>(handle: tw_context) -> Option<&'a Context> {
    let slot: &Slot = slot_of(handle);
    if handle == 0 || slot.handle.load(Ordering::Acquire) != handle {
        return None;
    }
    // SAFETY: a slot has a handle only while it has that handle's context.
    Some(unsafe { &*slot.context.load(Ordering::Relaxed) })
}

/// Runs an entry point. No panic leaves it.
#[inline(always)]
pub(crate) fn enter(handle: tw_context, work: impl FnOnce(&Context) -> Result<()>) -> tw_result {
    let Some(cx) = find(handle) else { return TW_ERROR_HANDLE };
    if cx.has_panicked.get() {
        return TW_ERROR_INTERNAL;
    }
    catch_unwind(AssertUnwindSafe(|| work(cx).map_or_else(|error| cx.refuse(error), |()| TW_OK)))
        .unwrap_or_else(|payload| cx.note_panic(payload))
}

/// The library's TW_ABI_VERSION.
#[unsafe(no_mangle)]
pub extern "C" fn tw_abi_version() -> u32 {
    TW_ABI_VERSION
}

/// There can be 1,024 at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_context_create(context: *mut tw_context) -> tw_result {
    static CREATED: AtomicU64 = AtomicU64::new(1);
    let Ok(out) = (unsafe { output(context, "context") }) else { return TW_ERROR_ARGUMENT };
    let (created, first) = (Box::<Context>::default(), CREATED.fetch_add(1, Ordering::Relaxed) * MAX_CONTEXTS as u64);
    let created: *mut Context = Box::into_raw(created);
    let claim =
        |slot: &Slot| slot.context.compare_exchange(null_mut(), created, Ordering::AcqRel, Ordering::Relaxed).is_ok();
    // SAFETY: nothing else reaches the context until its slot has the handle.
    let Some(place) = SLOTS.iter().position(claim) else {
        drop(unsafe { Box::from_raw(created) });
        return TW_ERROR_REFUSED;
    };
    let handle: tw_context = *out.write(first + place as u64);
    unsafe { (*created).handle = handle };
    SLOTS[place].handle.store(handle, Ordering::Release);
    TW_OK
}

/// Frees everything that it holds, and closes its live link. It runs no hook, so destroy the agents first if they must.
#[unsafe(no_mangle)]
pub extern "C" fn tw_context_destroy(context: tw_context) -> tw_result {
    let Some(cx) = find(context) else { return TW_ERROR_HANDLE };
    if !cx.call.get().is_null() {
        return cx.refuse(Error::InCallback);
    }
    let slot: &Slot = slot_of(context);
    slot.handle.store(0, Ordering::Release);
    // SAFETY: the pointer came from a box, and no handle leads to it any more.
    let owned: Box<Context> = unsafe { Box::from_raw(slot.context.swap(null_mut(), Ordering::AcqRel)) };
    catch_unwind(AssertUnwindSafe(|| drop(owned))).map_or(TW_ERROR_INTERNAL, |()| TW_OK)
}

/// Why the context's last failed call failed. It is never null, and lasts until the next failure.
#[unsafe(no_mangle)]
pub extern "C" fn tw_error(context: tw_context) -> *const c_char {
    const NO_CONTEXT: &CStr = c"there is no such context: the handle is null or out of date";
    find(context).map_or(NO_CONTEXT.as_ptr(), |cx| cx.error.borrow().as_ptr())
}
