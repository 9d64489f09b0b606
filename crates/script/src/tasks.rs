//! Coroutines that wait, and functions that are called later. Those that are due together run oldest first.

use std::{collections::BTreeMap, rc::Rc};

use maquette_format::{Problem, ProblemKind, limits};
use mlua::{Function, IntoLuaMulti, MultiValue, Thread};

use crate::host::{Host, Life, Owner, fail};

/// Game time is a sum of rounded ticks, so a wait of whole ticks must not miss its last by a hair.
const SLACK_NANOSECONDS: u64 = 100_000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Due {
    /// Nanoseconds of game time.
    Time(u64),
    Tick(u64),
}

pub enum Work {
    Resume(Thread),
    /// With the seconds after which it repeats.
    Call(Function, Option<f64>),
}

#[derive(Default)]
pub struct Tasks {
    /// By when they are due, and then by their number.
    queue: BTreeMap<(Due, u64), (Rc<Owner>, Work)>,
    due_by_number: foldhash::HashMap<u64, Due>,
    count: u64,
    /// The length at which those whose owners have gone are next swept out.
    sweep_at: usize,
}

impl Tasks {
    fn insert(&mut self, due: Due, number: u64, task: (Rc<Owner>, Work)) {
        self.queue.insert((due, number), task);
        self.due_by_number.insert(number, due);
    }

    pub fn cancel(&mut self, number: u64) -> Option<(Due, Rc<Owner>, Work)> {
        let due = self.due_by_number.remove(&number)?;
        self.queue.remove(&(due, number)).map(|(owner, work)| (due, owner, work))
    }

    fn keep(&mut self, is_kept: impl Fn(&Rc<Owner>) -> bool) {
        for ((_, number), _) in self.queue.extract_if(.., |_, (owner, _)| !is_kept(owner)) {
            self.due_by_number.remove(&number);
        }
    }

    pub fn count(&self) -> u64 {
        self.count
    }
}

fn nanoseconds(seconds: f64) -> u64 {
    (seconds * 1e9) as u64
}

impl Host {
    pub fn after_seconds(&self, seconds: f64) -> Due {
        Due::Time(nanoseconds(self.engine().time() + seconds))
    }

    /// Returns the task's number.
    pub fn schedule(&self, due: Due, work: Work) -> mlua::Result<u64> {
        let mut tasks = self.tasks.borrow_mut();
        if tasks.queue.len() >= tasks.sweep_at {
            tasks.keep(|owner| owner.life.get() != Life::Gone);
            tasks.sweep_at = tasks.queue.len() * 2 + 64;
        }
        if tasks.queue.len() >= limits::SCRIPT_TASKS {
            let cause = format!("more than {} tasks are waiting", limits::SCRIPT_TASKS);
            return Err(fail(Problem::new(
                ProblemKind::Limit,
                cause,
                "start a repeating task once, not at each tick",
            )));
        }
        tasks.count += 1;
        let number = tasks.count;
        tasks.insert(due, number, (self.current(), work));
        Ok(number)
    }

    pub fn cancel_tasks_of(&self, owner: &Rc<Owner>) {
        self.tasks.borrow_mut().keep(|other| !Rc::ptr_eq(other, owner));
    }

    /// Runs a function in a coroutine of its own, until it first waits.
    pub fn spawn(&self, owner: &Rc<Owner>, function: Function, arguments: impl IntoLuaMulti) {
        self.budget.charge(16);
        self.run(owner, || self.lua().create_thread(function)?.resume::<()>(arguments));
    }

    /// One that the script has resumed to its end or closed by itself is left alone.
    pub fn resume(&self, owner: &Rc<Owner>, thread: &Thread, arguments: MultiValue) {
        if thread.is_resumable() {
            self.run(owner, || thread.resume::<()>(arguments));
        }
    }

    pub fn wake_tasks(&self) {
        let (now, tick, is_paused) = {
            let engine = self.engine();
            (nanoseconds(engine.time()) + SLACK_NANOSECONDS, engine.ticks(), engine.delta() == 0.0)
        };
        let numbers: Vec<u64> = {
            let queue = &self.tasks.borrow().queue;
            let by_time = queue.range(..=(Due::Time(now), u64::MAX)).filter(|_| !is_paused);
            let by_tick = queue.range((Due::Tick(0), 0)..=(Due::Tick(tick), u64::MAX));
            // Those of a stopped script wait for it to be mended.
            let due = by_time.chain(by_tick).filter(|(_, (owner, _))| owner.life.get() != Life::Stopped);
            due.map(|((_, number), _)| *number).collect()
        };
        for number in numbers {
            let Some((due, owner, work)) = self.tasks.borrow_mut().cancel(number) else { continue };
            match (owner.life.get(), work) {
                (Life::Gone, _) => {}
                (Life::Stopped, work) => self.tasks.borrow_mut().insert(due, number, (owner, work)),
                (Life::Running, Work::Resume(thread)) => self.resume(&owner, &thread, MultiValue::new()),
                (Life::Running, Work::Call(function, period)) => {
                    if let (Some(period), Due::Time(was)) = (period, due) {
                        // From when it was due, so that it does not drift; but it never makes up for lost time.
                        let next = was.saturating_add(nanoseconds(period)).max(now - SLACK_NANOSECONDS);
                        let again = (owner.clone(), Work::Call(function.clone(), Some(period)));
                        self.tasks.borrow_mut().insert(Due::Time(next), number, again);
                    }
                    self.spawn(&owner, function, ());
                }
            }
        }
    }
}
