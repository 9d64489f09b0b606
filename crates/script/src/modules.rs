//! Runs each file once, and again when it or a file that it requires is saved.

use std::{
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

use maquette_assets::Asset;
use maquette_format::{AssetName, Kind, Problem, ProblemKind, Script};
use mlua::{Function, Table, Value, chunk::ChunkMode};

use crate::{
    digest::digest_of,
    host::{Host, Life, Owner, fail},
};

#[derive(Default)]
pub struct Modules {
    /// Every name that was asked for, those that were not found too.
    pub all: BTreeMap<AssetName, Module>,
    /// Those whose top level is running.
    open: Vec<AssetName>,
}

#[derive(Default)]
pub struct Module {
    edition: u64,
    required_by: BTreeSet<AssetName>,
    pub loaded: Option<Loaded>,
    /// The version before a save. It stays in use if the new one fails.
    outdated: Option<Loaded>,
    /// It has passed a limit, so no node runs it until it is saved.
    pub is_barred: bool,
}

pub struct Loaded {
    pub value: Value,
    pub globals: Table,
    owner: Rc<Owner>,
    /// A digest of each field as the file wrote it, by which a reload knows what the game has changed.
    written: BTreeMap<String, u64>,
    _asset: Asset<Script>,
}

pub fn data_fields(value: &Value) -> Vec<(String, Value)> {
    let fields = value.as_table().into_iter().flat_map(|table| table.pairs::<Value, Value>().flatten());
    let is_data = |field: &Value| !field.is_function() && field != value;
    let named = fields.filter(|(_, field)| is_data(field));
    named.filter_map(|(key, field)| Some((key.as_string()?.to_string_lossy(), field))).collect()
}

impl Host {
    /// Has a change to the file noticed from now on.
    pub fn watch_file(&self, name: &AssetName) {
        self.modules.borrow_mut().all.entry(name.clone()).or_insert_with(|| Module {
            edition: self.engine().scene().assets().edition(Kind::Script, name),
            ..Module::default()
        });
    }

    /// Compiles a file, with globals of its own.
    pub fn compile(&self, name: &AssetName, source: &str) -> mlua::Result<(Function, Table)> {
        let (lua, from) = (self.lua(), name.clone());
        let globals = lua.create_table()?;
        let require = lua.create_function(move |lua, path: String| Host::of(lua).require(&from, &path))?;
        let given = lua.create_table_from([("require", require)])?;
        for (table, below) in [(&given, &lua.globals()), (&globals, &given)] {
            let metatable = lua.create_table_from([("__index", below)])?;
            metatable.set_readonly(true);
            table.set_metatable(Some(metatable))?;
        }
        globals.set_safeenv(true);
        // Bytecode is not checked as it is loaded, and so would escape the sandbox.
        let chunk = lua.load(source).set_mode(ChunkMode::Text).set_name(format!("={name}"));
        Ok((chunk.set_environment(globals.clone()).into_function()?, globals))
    }

    fn require(&self, from: &AssetName, path: &str) -> mlua::Result<Value> {
        let candidates = Script::candidates(from, path);
        for name in &candidates {
            self.watch_file(name);
            let mut modules = self.modules.borrow_mut();
            let module = modules.all.get_mut(name).expect("it is watched");
            module.required_by.insert(from.clone());
            let is_there = module.loaded.is_some()
                || self.engine().scene().assets().load::<Script>(name.clone()).is_ok();
            drop(modules);
            if is_there {
                return self.module(name);
            }
        }
        let cause = format!("cannot require {path:?}: {:?} is not there, or did not cook", candidates[0]);
        Err(fail(Problem::new(
            ProblemKind::NotFound,
            cause,
            "give its path from assets/, or from this file with ./",
        )))
    }

    /// What the file returns.
    pub fn module(&self, name: &AssetName) -> mlua::Result<Value> {
        self.watch_file(name);
        let mut modules = self.modules.borrow_mut();
        if let Some(loaded) = &modules.all[name].loaded {
            return Ok(loaded.value.clone());
        }
        if let Some(first) = modules.open.iter().position(|open| open == name) {
            let ring =
                Vec::from_iter(modules.open[first..].iter().chain([name]).map(AssetName::as_str)).join(" → ");
            let fix = "move what they share into a third file, or require one of them inside a function";
            return Err(fail(Problem::new(
                ProblemKind::Cycle,
                format!("these require one another: {ring}"),
                fix,
            )));
        }
        modules.open.push(name.clone());
        drop(modules);

        let owner = Owner::new(name.clone(), None);
        let outcome = self.run_top_level(name, &owner);
        let mut modules = self.modules.borrow_mut();
        modules.open.pop();
        let module = modules.all.get_mut(name).expect("it is watched");
        let loaded = match (outcome, module.outdated.take()) {
            (Ok(new), None) => new,
            (Ok(new), Some(old)) => new.following(old),
            (Err(error), old) => {
                owner.life.set(Life::Gone);
                let Some(old) = old else { return Err(error) };
                self.report(&owner, self.explain(&owner, &error));
                old
            }
        };
        Ok(module.loaded.insert(loaded).value.clone())
    }

    fn run_top_level(&self, name: &AssetName, owner: &Rc<Owner>) -> mlua::Result<Loaded> {
        let asset = self.engine().scene().assets().load::<Script>(name.clone()).map_err(fail)?;
        let (top_level, globals) = self.compile(&asset.name().into(), asset.get().source())?;
        let value: Value = self.attempt(owner, || top_level.call(()))?;
        let written = data_fields(&value).into_iter().map(|(key, field)| (key, digest_of(&field))).collect();
        Ok(Loaded { value, globals, owner: owner.clone(), written, _asset: asset })
    }

    /// Keeps a file from running until it is saved.
    pub fn bar_module(&self, name: &AssetName, frees_memory: bool) {
        if let Some(module) = self.modules.borrow_mut().all.get_mut(name) {
            module.is_barred = true;
            module.loaded.iter().for_each(|loaded| loaded.owner.life.set(Life::Gone));
            module.loaded.take_if(|_| frees_memory);
        }
    }

    pub fn reload_changed(&self) {
        let mut stale = BTreeSet::new();
        {
            let (mut modules, mut engine) = (self.modules.borrow_mut(), self.engine());
            let assets = engine.scene().assets();
            let mut waiting = Vec::new();
            for (name, module) in &mut modules.all {
                let edition = assets.edition(Kind::Script, name);
                waiting.extend(
                    (std::mem::replace(&mut module.edition, edition) != edition).then(|| name.clone()),
                );
            }
            while let Some(name) = waiting.pop() {
                if let Some(module) = modules.all.get_mut(&name).filter(|_| stale.insert(name)) {
                    waiting.extend(module.required_by.iter().cloned());
                    module.outdated = module.loaded.take().or(module.outdated.take());
                    module.is_barred = false;
                }
            }
        }
        if stale.is_empty() {
            return;
        }
        self.faults.borrow_mut().forget(|file| stale.contains(file));
        for name in &stale {
            if self.modules.borrow().all[name].outdated.is_some() {
                // With an old version at hand, a failure is reported and that one stays.
                _ = self.module(name);
            }
        }
        self.renew_instances(&stale);
    }
}

impl Loaded {
    /// Takes over the fields that the game has changed in the old version, and ends that one's tasks.
    fn following(self, old: Self) -> Self {
        old.owner.life.set(Life::Gone);
        for (key, field) in data_fields(&old.value) {
            if let Some(table) =
                self.value.as_table().filter(|_| old.written.get(&key) != Some(&digest_of(&field)))
            {
                // A frozen table has no state to keep.
                _ = table.raw_set(key, field);
            }
        }
        self
    }
}
