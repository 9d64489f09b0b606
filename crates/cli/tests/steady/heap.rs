//! Counts the bytes that the process holds, and notes who allocates.
#![allow(unsafe_code, reason = "allocations can only be seen by an allocator")]

use std::{
    alloc::{GlobalAlloc, Layout, System},
    backtrace::Backtrace,
    cell::Cell,
    mem::ManuallyDrop,
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

static LIVE_BYTES: AtomicUsize = AtomicUsize::new(0);

// Taken out while it is being added to, which allocates too. It has no destructor, since registering one would.
thread_local!(static TRACES: Cell<Option<ManuallyDrop<Vec<Backtrace>>>> = const { Cell::new(None) });

/// The tests take turns, since they share the heap.
pub fn alone() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn live_bytes() -> usize {
    LIVE_BYTES.load(Relaxed)
}

/// The calls that led to each allocation which the engine asked for itself, and not wgpu, Rapier or Luau.
/// A script's call converts names and tables on the heap, and an edit is hashed as one, so there only physics counts.
#[cfg(target_os = "linux")]
pub fn allocating_in_engine(run: impl FnOnce()) -> Vec<String> {
    const PLUMBING: [&str; 7] = ["std", "core", "alloc", "hashbrown", "__rustc", "steady", ""];
    fn crate_of(function: &str) -> &str {
        let start = function.split_once("::").unwrap_or_default().0;
        start.rsplit(|letter: char| !(letter.is_alphanumeric() || letter == '_')).next().unwrap_or_default()
    }
    let is_quiet = Backtrace::capture().status() == std::backtrace::BacktraceStatus::Disabled;
    assert!(is_quiet, "set RUST_LIB_BACKTRACE=0: a backtrace taken inside another would wait for ever");
    TRACES.set(Some(ManuallyDrop::new(Vec::new())));
    run();
    let traces = ManuallyDrop::into_inner(TRACES.take().unwrap());
    let mut found = Vec::from_iter(traces.iter().map(Backtrace::to_string).filter_map(|trace| {
        let functions = trace.lines().filter_map(|line| Some(line.split_once(": ")?.1));
        let callers =
            Vec::from_iter(functions.filter(|function| !PLUMBING.contains(&crate_of(function))).take(4));
        let is_asked_for = trace.contains("create_callback") || trace.contains("digest_part");
        crate_of(callers.first()?)
            .starts_with(if is_asked_for { "maquette_physics" } else { "maquette" })
            .then(|| callers.join("\n  from "))
    }));
    found.sort();
    found.dedup();
    found
}

struct Watching;

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Watching {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LIVE_BYTES.fetch_add(layout.size(), Relaxed);
        if let Some(mut traces) = TRACES.take() {
            traces.push(Backtrace::force_capture());
            TRACES.set(Some(traces));
        }
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        LIVE_BYTES.fetch_sub(layout.size(), Relaxed);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Watching = Watching;
