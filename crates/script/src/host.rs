//! The Luau machine, and the one way in which a script's code is entered.

use std::{
    cell::{Cell, RefCell, RefMut},
    rc::Rc,
};

use maquette_core::Handle;
use maquette_format::{AssetName, Problem, ProblemKind, limits};
use maquette_runtime::Engine;
use maquette_scene::{Node, Watcher};
use mlua::{Lua, VmState, WeakLua, chunk::Compiler};

use crate::{
    budget::Budget, declare::Api, digest::Rota, faults::Faults, instances::Instances, modules::Modules,
    properties::Schema, tasks::Tasks, updates::Updates,
};

/// Scripts that call scripts, as through signals.
const MOST_NESTING: u32 = 48;

pub struct Machine {
    pub lua: Lua,
    pub host: Rc<Host>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Life {
    Running,
    /// By an error, until its file is saved.
    Stopped,
    Gone,
}

/// Whose code runs: a script on one node, or the top level of a file. Its tasks and listeners share its life.
pub struct Owner {
    pub file: AssetName,
    pub node: Option<Handle<Node>>,
    pub life: Cell<Life>,
}

impl Owner {
    pub fn new(file: AssetName, node: Option<Handle<Node>>) -> Rc<Self> {
        Rc::new(Self { file, node, life: Cell::new(Life::Running) })
    }

    pub fn is_running(&self) -> bool {
        self.life.get() == Life::Running
    }
}

/// Hands one system's events of this tick to scripts.
pub type Dispatcher = fn(&Host) -> mlua::Result<()>;

/// What the API's functions share. No borrow of it is held while a script runs.
pub struct Host {
    lua: WeakLua,
    /// The game's engine is swapped in while scripts run, so functions reach it with no pointer.
    engine: RefCell<Engine>,
    current: RefCell<Option<Rc<Owner>>>,
    nobody: Rc<Owner>,
    nesting: Cell<u32>,
    pub budget: Budget,
    /// The nodes that the outermost running call has made.
    pub spawned: RefCell<Vec<Handle<Node>>>,
    /// How many of those were made before the call that ended last, by its callers.
    spawned_by_callers: Cell<usize>,
    pub schema: Schema,
    pub modules: RefCell<Modules>,
    pub instances: RefCell<Instances>,
    pub updates: Updates,
    pub tasks: RefCell<Tasks>,
    pub faults: RefCell<Faults>,
    /// Unset, lines go to standard output.
    pub prints: RefCell<Option<Vec<crate::Printed>>>,
    pub rota: RefCell<Rota>,
    pub dispatchers: RefCell<Vec<Dispatcher>>,
}

impl Machine {
    pub fn new(watcher: Watcher) -> mlua::Result<Self> {
        Self::declared(watcher).map(|(machine, _)| machine)
    }

    /// The machine, and all that was declared in it.
    pub fn declared(watcher: Watcher) -> mlua::Result<(Self, Vec<crate::declare::Entry>)> {
        let lua = Lua::new();
        // Level 2 inlines functions, which takes them out of an error's stack.
        // Luau would read `scene.environment.exposure` once, as a file loads, if it took `scene` for constant.
        lua.set_compiler(Compiler::new().set_optimization_level(1).add_mutable_global("scene"));
        let host = Rc::new_cyclic(|host| Host {
            updates: Updates::new(&lua, host).expect("the engine's own Luau loads"),
            lua: lua.weak(),
            engine: RefCell::default(),
            current: RefCell::default(),
            nobody: Owner::new("the engine".into(), None),
            nesting: Cell::default(),
            budget: Budget::default(),
            spawned: RefCell::default(),
            spawned_by_callers: Cell::default(),
            schema: Schema::default(),
            modules: RefCell::default(),
            instances: RefCell::new(Instances::new(watcher)),
            tasks: RefCell::default(),
            faults: RefCell::default(),
            prints: RefCell::default(),
            rota: RefCell::default(),
            dispatchers: RefCell::default(),
        });
        lua.set_app_data(host.clone());
        let mut api = Api::new(&lua, &host)?;
        crate::api::declare(&mut api)?;
        let entries = api.finish()?;

        lua.sandbox(true)?;
        lua.set_memory_limit(limits::SCRIPT_MEMORY)?;
        let counter = host.clone();
        lua.set_interrupt(move |lua| counter.budget.look(lua).map(|()| VmState::Continue));
        crate::shortcut::count_steps(&lua)?;
        Ok((Self { lua, host }, entries))
    }

    /// Lends the engine to the scripts for as long as `work` takes.
    pub fn enter<R>(&self, engine: &mut Engine, work: impl FnOnce(&Host) -> R) -> R {
        std::mem::swap(engine, &mut self.host.engine());
        let result = work(&self.host);
        self.host.show_faults();
        std::mem::swap(engine, &mut self.host.engine());
        result
    }
}

impl Host {
    pub fn of(lua: &Lua) -> Rc<Self> {
        lua.app_data_ref::<Rc<Self>>().expect("every machine has a host").clone()
    }

    pub fn lua(&self) -> Lua {
        self.lua.upgrade()
    }

    #[inline]
    pub fn engine(&self) -> RefMut<'_, Engine> {
        self.engine.borrow_mut()
    }

    /// Whose code is running.
    pub fn current(&self) -> Rc<Owner> {
        self.current.borrow().clone().expect("Luau is entered only through `attempt`")
    }

    /// The owner of what the engine does by itself.
    pub fn nobody(&self) -> Rc<Owner> {
        self.nobody.life.set(Life::Running);
        self.nobody.clone()
    }

    /// Runs `call` as `owner`, on a budget of its own.
    #[inline]
    pub fn attempt<R>(&self, owner: &Rc<Owner>, call: impl FnOnce() -> mlua::Result<R>) -> mlua::Result<R> {
        let nesting = self.nesting.get();
        if nesting >= MOST_NESTING {
            self.spawned_by_callers.set(self.spawned.borrow().len());
            let cause =
                format!("scripts, signals and modules call one another more than {MOST_NESTING} deep");
            return Err(fail_here(
                &self.lua(),
                Problem::new(ProblemKind::Limit, cause, "break the loop, as with task.delay"),
            ));
        }
        let (caller, callers_budget) =
            (self.current.replace(Some(owner.clone())), self.budget.open(nesting == 0));
        if nesting == 0 {
            self.spawned.borrow_mut().clear();
        }
        let spawned_by_callers = self.spawned.borrow().len();
        self.nesting.set(nesting + 1);
        let result = call();
        self.spawned_by_callers.set(spawned_by_callers);
        self.nesting.set(nesting);
        self.budget.close(callers_budget, result.is_ok());
        self.current.replace(caller);
        result
    }

    /// The nodes that the call which ended last has made.
    pub fn take_last_spawned(&self) -> Vec<Handle<Node>> {
        let mut spawned = self.spawned.borrow_mut();
        let first = self.spawned_by_callers.get().min(spawned.len());
        spawned.split_off(first)
    }

    /// Goes on with the outermost call as another owner, with a new budget.
    #[inline]
    pub fn hand_to(&self, owner: &Rc<Owner>) {
        self.current.replace(Some(owner.clone()));
        self.budget.open(true);
        self.spawned.borrow_mut().clear();
    }

    /// The same as [`attempt`](Self::attempt), but an error is reported and stops the owner.
    #[inline]
    pub fn run<R>(&self, owner: &Rc<Owner>, call: impl FnOnce() -> mlua::Result<R>) -> Option<R> {
        self.attempt(owner, call).map_err(|error| self.blame(owner, &error)).ok()
    }

    pub fn tick(&self, touched: Vec<Handle<Node>>) {
        self.reload_changed();
        self.follow_nodes(touched);
        self.start_new();
        let dispatchers = (0..self.dispatchers.borrow().len()).map(|at| self.dispatchers.borrow()[at]);
        for error in dispatchers.filter_map(|dispatch| dispatch(self).err()) {
            self.blame(&self.nobody(), &error);
        }
        self.wake_tasks();
        self.update_all();
        self.start_new();
    }
}

/// Raises `problem` in the calling script.
pub fn fail(problem: Problem) -> mlua::Error {
    mlua::Error::external(problem)
}

/// The same where Luau adds no stack by itself.
pub fn fail_here(lua: &Lua, problem: Problem) -> mlua::Error {
    mlua::Error::CallbackError { traceback: stack_of(lua), cause: fail(problem).into() }
}

pub fn stack_of(lua: &Lua) -> String {
    lua.traceback(None, 0).map(|stack| stack.to_string_lossy()).unwrap_or_default()
}

/// Raises an error about a wrong argument in the calling script.
pub fn refuse<T>(cause: impl Into<String>, fix: impl Into<String>) -> mlua::Result<T> {
    Err(fail(Problem::invalid(cause, fix)))
}
