//! Stops a script that does not return.
//!
//! Luau interrupts at each call, return and turn of a loop. Those steps are counted, and not seconds, so a run stops
//! at the same place when it is replayed. The clock is only a backstop, for loops whose single steps are very slow.

use std::{
    cell::{Cell, RefCell},
    time::{Duration, Instant},
};

use maquette_format::{Problem, ProblemKind, limits};
use mlua::Lua;

use crate::host::{fail_here, stack_of};

const BACKSTOP: Duration = Duration::from_millis(3500);
/// Steps between two looks at the clock and the heap. Only large data makes a step slow, so a large heap has fewer.
const STRIDE: i64 = 8;
const LARGE_HEAP: usize = 64 << 20;
/// Growth of the heap at which the place is noted.
const NOTABLE_BYTES: usize = 1 << 20;

thread_local! {
    /// Steps left to the running call, and the count at which to look at it next. They are the thread's, so that an
    /// interrupt reaches them at no cost; each call sets them, and puts back its caller's.
    static LEFT: Cell<i64> = const { Cell::new(0) };
    static NEXT_LOOK: Cell<i64> = const { Cell::new(0) };
}

/// Counts a step, and says whether it is time to [`look`](Budget::look).
#[inline]
pub fn step() -> bool {
    LEFT.set(LEFT.get() - 1);
    LEFT.get() <= NEXT_LOOK.get()
}

#[derive(Default)]
pub struct Budget {
    /// When the outermost call was first looked at.
    since: Cell<Option<Instant>>,
    heap: Cell<usize>,
    /// What the last full collection left.
    live: Cell<usize>,
    /// The stack when the heap last grew, since running out of memory leaves none.
    pub last_growth: RefCell<String>,
}

impl Budget {
    /// Begins a call, and returns what its caller has left.
    #[inline]
    pub fn open(&self, is_outermost: bool) -> i64 {
        if is_outermost {
            self.since.set(None);
        }
        NEXT_LOOK.set(limits::SCRIPT_STEPS - STRIDE);
        LEFT.replace(limits::SCRIPT_STEPS)
    }

    /// A caller pays for the calls that it made, but not for one that was stopped.
    #[inline]
    pub fn close(&self, callers: i64, has_returned: bool) {
        let used = if has_returned { limits::SCRIPT_STEPS - LEFT.get() } else { 0 };
        LEFT.set(callers - used);
        NEXT_LOOK.set(callers - used);
    }

    /// For a wait that is not the script's doing.
    pub fn forgive_time(&self) {
        self.since.set(None);
    }

    /// Counts work that the engine does for a script.
    #[inline]
    pub fn charge(&self, steps: usize) {
        LEFT.set(LEFT.get().saturating_sub_unsigned(steps as u64).max(0));
    }

    pub fn look(&self, lua: &Lua) -> mlua::Result<()> {
        let (now, heap) = (Instant::now(), lua.used_memory());
        let since = self.since.get().unwrap_or(now);
        self.since.set(Some(since));
        if LEFT.get() <= 0 || now - since > BACKSTOP {
            // Each further step fails too, so `pcall` cannot carry on.
            LEFT.set(0);
            NEXT_LOOK.set(0);
            let fix = "look for a loop that never ends; spread long work over ticks with task.wait()";
            let problem =
                Problem::new(ProblemKind::Limit, "the script ran for too long without returning", fix);
            return Err(fail_here(lua, problem));
        }
        NEXT_LOOK.set((LEFT.get() - if heap > LARGE_HEAP { 2 } else { STRIDE }).max(0));
        if heap > self.heap.get() + NOTABLE_BYTES {
            self.last_growth.replace(stack_of(lua));
            self.heap.set(heap);
        }
        self.heap.update(|noted| noted.min(heap));
        // Luau's collector lags behind large allocations, and garbage must not count against the limit.
        if heap > limits::SCRIPT_MEMORY / 2 && heap > self.live.get() + LARGE_HEAP {
            lua.gc_collect()?;
            self.live.set(lua.used_memory());
        }
        self.live.update(|live| live.min(heap));
        Ok(())
    }
}
