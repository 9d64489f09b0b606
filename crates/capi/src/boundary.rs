//! Turns errors and panics into a code and a message.

use std::{
    cell::Cell,
    ffi::c_char,
    panic::{self, AssertUnwindSafe},
};

use maquette_format::{Problem, ProblemKind, property::Misfit};

use crate::maq_result::{self, *};

const MESSAGE_BYTES: usize = 4096;

thread_local! {
    /// Of a fixed size, so that there is nothing to free when a thread ends, and it works in `atexit`.
    static MESSAGE: Cell<[u8; MESSAGE_BYTES]> = const { Cell::new([0; MESSAGE_BYTES]) };
}

pub struct Failure {
    code: maq_result,
    message: String,
}

pub type Outcome<T = ()> = Result<T, Failure>;

impl Failure {
    pub fn new(code: maq_result, cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { code, message: Problem::invalid(cause, fix).to_string() }
    }
}

pub fn refuse<T>(code: maq_result, cause: impl Into<String>, fix: impl Into<String>) -> Outcome<T> {
    Err(Failure::new(code, cause, fix))
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        let code = match problem.kind() {
            ProblemKind::StaleHandle => MAQ_ERROR_HANDLE,
            ProblemKind::Unknown => MAQ_ERROR_PROPERTY,
            ProblemKind::NotFound => MAQ_ERROR_NOT_FOUND,
            ProblemKind::Unsupported => MAQ_ERROR_UNSUPPORTED,
            ProblemKind::Limit => MAQ_ERROR_LIMIT,
            ProblemKind::Io => MAQ_ERROR_IO,
            ProblemKind::Device => MAQ_ERROR_DEVICE,
            _ => MAQ_ERROR_VALUE,
        };
        Self { code, message: problem.to_string() }
    }
}

impl From<Misfit> for Failure {
    fn from(misfit: Misfit) -> Self {
        Problem::from(misfit).into()
    }
}

/// Runs the body of one of the library's functions.
pub fn guard(work: impl FnOnce() -> Outcome) -> maq_result {
    // No state is seen half changed: `engines` locks an engine that a panic has passed through.
    let outcome = panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let said = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        let cause = format!("a bug in Maquette has stopped the engine: {}", said.unwrap_or("no details"));
        refuse(MAQ_ERROR_BUG, cause, "destroy the engine, and please report this")
    });
    let Err(Failure { code, message }) = outcome else { return MAQ_OK };
    let (mut bytes, length) = ([0; MESSAGE_BYTES], message.floor_char_boundary(MESSAGE_BYTES - 1));
    bytes[..length].copy_from_slice(&message.as_bytes()[..length]);
    MESSAGE.set(bytes);
    code
}

pub fn last_message() -> *const c_char {
    MESSAGE.with(|message| message.as_ptr().cast_const().cast())
}
