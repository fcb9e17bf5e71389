//! Reading what the game points to, and writing where it points. `name` is the argument's, for the error.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use treewright_host::{Error, Result};

#[cold]
pub(crate) fn bad_argument(name: &str, fault: &str) -> Error {
    Error::Argument(format!("'{name}' {fault}"))
}

/// Room for an output that the game must take. Ask for it before changing anything.
#[inline]
pub(crate) unsafe fn output<'a, T>(pointer: *mut T, name: &str) -> Result<&'a mut MaybeUninit<T>> {
    unsafe { pointer.cast::<MaybeUninit<T>>().as_mut() }.ok_or_else(|| bad_argument(name, "is null"))
}

/// Writes an output that the game may leave out.
#[inline]
pub(crate) unsafe fn write_if_wanted<T>(pointer: *mut T, value: impl FnOnce() -> T) {
    if !pointer.is_null() {
        unsafe { pointer.write(value()) };
    }
}

/// An empty array may be null.
#[inline]
pub(crate) unsafe fn array<'a, T>(pointer: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    match count {
        0 => Ok(&[]),
        _ if pointer.is_null() => Err(bad_argument(name, "is null")),
        _ if count > isize::MAX as usize / size_of::<T>() => Err(bad_argument(name, "is larger than memory")),
        _ => Ok(unsafe { std::slice::from_raw_parts(pointer, count) }),
    }
}

pub(crate) fn utf8<'a>(bytes: &'a [u8], name: &str) -> Result<&'a str> {
    str::from_utf8(bytes).map_err(|error| bad_argument(name, &format!("is not UTF-8: {error}")))
}

pub(crate) unsafe fn optional_string<'a>(pointer: *const c_char, name: &str) -> Result<Option<&'a str>> {
    (!pointer.is_null()).then(|| utf8(unsafe { CStr::from_ptr(pointer) }.to_bytes(), name)).transpose()
}

pub(crate) unsafe fn string<'a>(pointer: *const c_char, name: &str) -> Result<&'a str> {
    unsafe { optional_string(pointer, name) }?.ok_or_else(|| bad_argument(name, "is null"))
}
