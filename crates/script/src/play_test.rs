//! Runs a file of play tests. A test is a coroutine that yields whenever it wants ticks to pass.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use glam::UVec2;
use maquette_format::{AssetName, Problem, ProblemKind, Result, Severity, limits};
use maquette_runtime::Engine;
use mlua::{Function, Thread};

use crate::{Scripts, host::Owner};

/// How a picture is taken and compared.
pub struct Shot {
    pub name: String,
    pub size: UVec2,
    /// The share of the pixels that may differ.
    pub tolerance: f32,
}

/// What a test needs of files, which scripts themselves cannot reach.
pub trait Rig {
    fn compare(&self, engine: &mut Engine, shot: &Shot) -> Result<()>;

    /// Begins to play a recording.
    fn replay(&self, engine: &mut Engine, path: &str) -> Result<()>;

    /// Stands in for the frame that a window would draw after a tick.
    fn show(&self, engine: &mut Engine) -> Result<()> {
        engine.answer_picks()
    }
}

/// What the library `test` shares with the runner.
pub(crate) struct Session {
    pub rig: Rc<dyn Rig>,
    pub cases: RefCell<Vec<(String, Function)>>,
    pub thread: RefCell<Option<Thread>>,
    pub ticks_wanted: Cell<u64>,
}

/// One file, whose top level has run in one engine.
pub struct PlayTest {
    scripts: Scripts,
    session: Rc<Session>,
    owner: Rc<Owner>,
    /// Warnings and notes, for the runner to print.
    pub remarks: Vec<Problem>,
}

impl PlayTest {
    pub fn new(engine: &mut Engine, file: &str, rig: Rc<dyn Rig>) -> Self {
        let (scripts, (cases, thread, ticks_wanted)) = (Scripts::of(engine), Default::default());
        let session = Rc::new(Session { rig, cases, thread, ticks_wanted });
        scripts.machine().lua.set_app_data(session.clone());
        Self { scripts, session, owner: Owner::new(AssetName::new(file), None), remarks: Vec::new() }
    }

    /// Runs the file's top level, and returns the names of the cases that it declares.
    pub fn open(&mut self, engine: &mut Engine, source: &str) -> Result<Vec<String>> {
        let host = &self.scripts.machine().host;
        let compiled =
            host.compile(&self.owner.file, source).map_err(|error| host.explain(&self.owner, &error))?;
        self.run(engine, compiled.0)?;
        Ok(self.session.cases.borrow().iter().map(|(name, _)| name.clone()).collect())
    }

    pub fn run_case(&mut self, engine: &mut Engine, index: usize) -> Result<()> {
        let case = self.session.cases.borrow().get(index).map(|(_, case)| case.clone());
        let fix = "declare the same cases each time that the file runs";
        self.run(
            engine,
            case.ok_or_else(|| Problem::invalid("a case has gone", fix).in_file(&self.owner.file))?,
        )
    }

    fn run(&mut self, engine: &mut Engine, function: Function) -> Result<()> {
        let (scripts, owner) = (self.scripts.clone(), self.owner.clone());
        let machine = scripts.machine();
        let explain = |error: mlua::Error| machine.host.explain(&owner, &error);
        let thread = machine.lua.create_thread(function).map_err(explain)?;
        self.session.thread.replace(Some(thread.clone()));
        let mut ticks = 0;
        while thread.is_resumable() {
            machine
                .enter(engine, |host| host.attempt(&owner, || thread.resume::<()>(())))
                .map_err(explain)?;
            self.check(engine)?;
            for _ in 0..self.session.ticks_wanted.take() {
                ticks += 1;
                if ticks > limits::TEST_TICKS {
                    let cause = format!("the test has not ended after {} ticks", limits::TEST_TICKS);
                    return Err(Problem::new(ProblemKind::Limit, cause, "look for a loop that never ends")
                        .in_file(&owner.file));
                }
                engine.tick();
                self.session.rig.show(engine)?;
                self.check(engine)?;
            }
        }
        Ok(())
    }

    /// Any error of the game's fails the test.
    fn check(&mut self, engine: &mut Engine) -> Result<()> {
        let (errors, remarks): (Vec<_>, _) = engine
            .scene()
            .take_problems()
            .into_iter()
            .partition(|problem| problem.severity() == Severity::Error);
        self.remarks.extend(remarks);
        errors.into_iter().next().map_or(Ok(()), Err)
    }
}
