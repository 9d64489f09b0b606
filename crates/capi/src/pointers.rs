//! The caller's memory. Each `unsafe` function here needs its pointer to be null, or to point to what it says for
//! the length of the call.

use std::ffi::{CStr, CString, c_char};

use glam::Vec3;
use maquette_format::property::Property;

use crate::{
    boundary::{Outcome, refuse},
    maq_result::*,
};

/// An address or an id. The header would call a plain `usize` a `size_t`.
pub type uintptr_t = usize;

fn check<T>(argument: &str, pointer: *const T) -> Outcome {
    if pointer.is_null() {
        return refuse(MAQ_ERROR_POINTER, format!("`{argument}` is a null pointer"), "it cannot be left out");
    }
    if !pointer.is_aligned() {
        let fix = format!("give it an address that is a multiple of {}", align_of::<T>());
        return refuse(MAQ_ERROR_POINTER, format!("`{argument}` is not aligned"), fix);
    }
    Ok(())
}

pub unsafe fn text<'a>(argument: &str, pointer: *const c_char) -> Outcome<&'a str> {
    check(argument, pointer)?;
    unsafe { CStr::from_ptr(pointer) }.to_str().or_else(|error| {
        let cause = format!("`{argument}` is not UTF-8 from byte {} on", error.valid_up_to());
        refuse(MAQ_ERROR_UTF8, cause, "convert it from the encoding that it has")
    })
}

pub unsafe fn optional_text<'a>(argument: &str, pointer: *const c_char) -> Outcome<Option<&'a str>> {
    (!pointer.is_null()).then(|| unsafe { text(argument, pointer) }).transpose()
}

/// Refuses a count above `most` before anything is read. With a count of 0 the pointer may be null.
pub unsafe fn array<'a, T>(argument: &str, pointer: *const T, count: usize, most: usize) -> Outcome<&'a [T]> {
    if count > most {
        let cause = format!("`{argument}` has {count} items, and the limit is {most}");
        return refuse(MAQ_ERROR_LIMIT, cause, "check the count, which is not in bytes");
    }
    if count == 0 {
        return Ok(&[]);
    }
    check(argument, pointer)?;
    Ok(unsafe { std::slice::from_raw_parts(pointer, count) })
}

/// Three finite numbers.
pub unsafe fn vector(argument: &str, pointer: *const f32) -> Outcome<Vec3> {
    let vector = Vec3::from_slice(unsafe { array(argument, pointer, 3, 3) }?);
    vector.check().map_err(|misfit| misfit.under(argument))?;
    Ok(vector)
}

/// C's text ends at its first zero, which JSON and scripts can put anywhere.
pub fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

/// Where a result goes. It is zeroed when this is made, so a call that fails leaves nothing old there.
pub struct Out<T>(*mut T);

impl<T> Out<T> {
    pub unsafe fn new(argument: &str, pointer: *mut T) -> Outcome<Self> {
        check(argument, pointer)?;
        unsafe { pointer.write_bytes(0, 1) };
        Ok(Self(pointer))
    }

    /// For a result that the caller may have no use for.
    pub unsafe fn optional(argument: &str, pointer: *mut T) -> Outcome<Self> {
        if pointer.is_null() { Ok(Self(pointer)) } else { unsafe { Self::new(argument, pointer) } }
    }

    pub fn put(self, value: T) {
        if !self.0.is_null() {
            unsafe { self.0.write(value) };
        }
    }
}

impl<T> Out<*const T> {
    /// Keeps `value` in `place`, which is the engine's, and points the caller to it; to nothing for `None`.
    pub fn lend(self, place: &mut Option<T>, value: Option<T>) {
        *place = value;
        self.put(place.as_ref().map_or(std::ptr::null(), std::ptr::from_ref));
    }
}

impl Out<*const c_char> {
    pub fn lend_text(self, place: &mut CString, text: &str) {
        *place = c_text(text);
        self.put(place.as_ptr());
    }
}

/// Copies `values` to an array that has room for them.
pub unsafe fn fill<T: Copy>(argument: &str, pointer: *mut T, values: &[T]) -> Outcome {
    if !values.is_empty() {
        check(argument, pointer)?;
        unsafe { pointer.copy_from_nonoverlapping(values.as_ptr(), values.len()) };
    }
    Ok(())
}
