//! Internal to Maquette: Luau scripts.
//!
//! The files in `api/` only convert arguments; what they do is the Rust API's. The rest decides when a script runs,
//! and what it is to blame for. All scripts share one sandboxed machine, which is made when the first is needed.

mod api;
mod budget;
mod callbacks;
mod convert;
mod declare;
mod defaults;
mod digest;
mod faults;
mod host;
mod instances;
mod manual;
mod modules;
mod play_test;
mod properties;
mod shortcut;
mod tasks;
mod updates;

use std::{cell::OnceCell, rc::Rc};

pub use defaults::Prop;
use host::Machine;
pub use manual::{reference, type_definitions};
use maquette_format::{NodeDesc, Problem};
use maquette_luau as _;
use maquette_runtime::{Engine, Logic};
use maquette_scene::Watcher;
pub use play_test::{PlayTest, Rig, Shot};

/// A line that a script has printed, and the place of the call.
pub struct Printed {
    pub text: String,
    pub file: String,
    pub line: u32,
}

/// The scripts of one engine.
#[derive(Clone)]
pub struct Scripts {
    watcher: Watcher,
    machine: Rc<OnceCell<Machine>>,
}

impl Scripts {
    /// Has the engine run its nodes' scripts at each tick, unless it does already.
    pub fn of(engine: &mut Engine) -> Self {
        if let Some(scripts) = engine.logic::<Self>() {
            return scripts.clone();
        }
        let watcher = engine.scene().watch(|desc: &NodeDesc| desc.behaviors().next().is_some());
        let scripts = Self { watcher, machine: Rc::default() };
        engine.set_logic(scripts.clone());
        scripts
    }

    fn machine(&self) -> &Machine {
        self.machine.get_or_init(|| Machine::new(self.watcher).expect("the engine's own Luau loads"))
    }

    /// From now on `print` keeps its lines for [`take_prints`](Self::take_prints), and writes none.
    pub fn keep_prints(engine: &mut Engine) {
        Self::of(engine).machine().host.prints.borrow_mut().get_or_insert_default();
    }

    pub fn take_prints(engine: &mut Engine) -> Vec<Printed> {
        let scripts = Self::of(engine);
        let kept =
            scripts.machine.get().and_then(|it| it.host.prints.borrow_mut().as_mut().map(std::mem::take));
        kept.unwrap_or_default()
    }

    /// Shows on screen an error that the cooker found in a script, until that file is next cooked.
    pub fn show(&self, engine: &mut Engine, problem: Problem) {
        self.machine().enter(engine, |host| host.show_cooking_error(problem));
    }
}

impl Logic for Scripts {
    fn tick(&mut self, engine: &mut Engine) {
        let touched = engine.scene().take_touched(self.watcher);
        if self.machine.get().is_some() || !touched.is_empty() {
            self.machine().enter(engine, |host| host.tick(touched));
        }
    }

    fn hash(&mut self, whole: bool) -> u64 {
        self.machine.get().map_or(0, |machine| machine.host.digest(whole))
    }
}
