//! Turns a panic in an importer into an error, so that a bug costs one file and not the whole cook.

use std::{
    cell::Cell,
    panic::{self, AssertUnwindSafe},
    sync::{
        Once,
        atomic::{AtomicUsize, Ordering},
    },
};

use maquette_format::{Problem, Result};

/// How many calls of [`without_panic`] are running, on any thread.
static RUNNING: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    static IS_IMPORTING: Cell<bool> = const { Cell::new(false) };
}

/// Keeps Rust's own message back where the panic will be reported as an error. Importers share their work with
/// rayon's threads, which hand a panic back to the caller.
fn quiet_importers() {
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        let is_helping = RUNNING.load(Ordering::SeqCst) > 0 && rayon::current_thread_index().is_some();
        if !IS_IMPORTING.get() && !is_helping {
            usual(info);
        }
    }));
}

pub(crate) fn without_panic<T>(run: impl FnOnce() -> Result<T>) -> Result<T> {
    static HOOK: Once = Once::new();
    HOOK.call_once(quiet_importers);

    RUNNING.fetch_add(1, Ordering::SeqCst);
    let was_importing = IS_IMPORTING.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(run));
    IS_IMPORTING.set(was_importing);
    RUNNING.fetch_sub(1, Ordering::SeqCst);

    outcome.unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Err(Problem::invalid(
            format!("a bug in Maquette stopped its import: {}", message.unwrap_or("no details")),
            "export the file again or in another format, and please report this",
        ))
    })
}

#[cfg(test)]
mod tests {
    use std::{env, hint::black_box, process::Command};

    use super::*;

    #[test]
    fn a_panic_becomes_an_error_with_its_message() {
        let fail = || [1, 2][black_box(7)];
        for outcome in [without_panic(|| Ok(fail())), without_panic(|| Ok(rayon::join(|| 0, fail).1))] {
            let problem = outcome.unwrap_err();
            assert!(problem.cause().contains("the index is 7"), "{problem}");
        }
        assert!(panic::catch_unwind(|| panic!("not an importer's")).is_err());
    }

    #[test]
    fn only_other_panics_are_printed() {
        let mut alone = Command::new(env::current_exe().unwrap());
        let ran = alone.args(["a_panic_becomes_an_error", "--nocapture"]).output().unwrap();
        let printed = String::from_utf8_lossy(&ran.stderr);
        assert!(printed.contains("not an importer's") && !printed.contains("the index is 7"), "{printed}");
    }
}
