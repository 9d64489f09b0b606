//! A script on a node is a table of its own, whose defaults and functions come from what its file returns.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeSet,
    rc::Rc,
};

use foldhash::HashMap;
use maquette_core::Handle;
use maquette_format::{AssetName, Named, Problem, ProblemKind, Props, limits, nearest_name};
use maquette_scene::{Node, Watcher};
use mlua::{Function, IntoLuaMulti, Table, Value};

use crate::{
    callbacks,
    convert::{Id, like, type_of},
    host::{Host, Life, Owner, refuse},
};

/// Times in a row that `start` may spawn more scripts which start at once; the rest start later.
const MOST_ROUNDS: usize = 8;
const RETURN_FIX: &str = "end it with `return MyScript`";

pub struct Instance {
    pub owner: Rc<Owner>,
    pub table: Table,
    /// As last written into the table.
    props: RefCell<Props>,
    pub is_started: Cell<bool>,
}

pub struct Instances {
    watcher: Watcher,
    by_node: HashMap<Handle<Node>, Vec<Rc<Instance>>>,
    /// Oldest first. Those that have gone are swept out once a tick.
    pub all: Vec<Rc<Instance>>,
    pub has_gaps: bool,
    metatables: HashMap<AssetName, Table>,
    unstarted: Vec<Rc<Instance>>,
}

impl Instances {
    pub fn new(watcher: Watcher) -> Self {
        let (by_node, all, has_gaps, metatables, unstarted) = Default::default();
        Self { watcher, by_node, all, has_gaps, metatables, unstarted }
    }
}

impl Host {
    /// The scripts of a node, as of now.
    pub fn instances_of(&self, node: Handle<Node>) -> Vec<Rc<Instance>> {
        self.catch_up();
        self.instances.borrow().by_node.get(&node).cloned().unwrap_or_default()
    }

    /// Follows the nodes that scripts have just made, changed or removed.
    pub fn catch_up(&self) {
        let watcher = self.instances.borrow().watcher;
        let touched = self.engine().scene().take_touched(watcher);
        self.follow_nodes(touched);
    }

    pub fn follow_nodes(&self, touched: Vec<Handle<Node>>) {
        let mut removed = Vec::new();
        for node in touched {
            let mut old = self.instances.borrow_mut().by_node.remove(&node).unwrap_or_default();
            let written: Vec<(AssetName, Props)> = (self.engine().scene().desc(node).into_iter())
                .flat_map(|desc| desc.behaviors().map(|(path, props)| (path.name().clone(), props.clone())))
                .collect();
            let mut new = Vec::new();
            for (file, props) in written {
                let kept =
                    old.iter().position(|instance| instance.owner.file == file).map(|at| old.remove(at));
                if let Some(instance) = &kept {
                    self.run(&instance.owner, || self.write_props(instance, props.clone()));
                }
                new.extend(kept.or_else(|| self.add_instance(node, file, props)));
            }
            if !new.is_empty() {
                self.instances.borrow_mut().by_node.insert(node, new);
            }
            removed.append(&mut old);
        }
        removed.iter().for_each(|instance| self.end_instance(instance));
    }

    fn add_instance(&self, node: Handle<Node>, file: AssetName, props: Props) -> Option<Rc<Instance>> {
        let owner = Owner::new(file, Some(node));
        let table = self.run(&owner, || self.lua().create_table())?;
        let instance =
            Rc::new(Instance { owner, table, props: RefCell::new(props), is_started: Cell::new(false) });
        self.bind(&instance);
        let mut instances = self.instances.borrow_mut();
        // Luau is not entered, so the borrow may stand. Without memory for this, the script could not run either.
        self.updates.roster.raw_seti(instances.all.len() + 1, &instance.table).ok()?;
        instances.all.push(instance.clone());
        instances.unstarted.push(instance.clone());
        Some(instance)
    }

    /// Gives an instance the present version of its file, and whatever it lacks of that one's defaults.
    fn bind(&self, instance: &Instance) {
        let Instance { owner, table, .. } = instance;
        self.watch_file(&owner.file);
        let (is_barred, is_loaded) = {
            let module = &self.modules.borrow().all[&owner.file];
            (module.is_barred, module.loaded.is_some())
        };
        if is_barred || (!is_loaded && self.has_fault(&owner.file)) {
            self.engine().fail();
            return owner.life.set(Life::Stopped);
        }
        self.run(owner, || {
            let lua = self.lua();
            let class = match self.module(&owner.file)? {
                Value::Table(class) => class,
                Value::Nil => {
                    self.warn(
                        instance,
                        "it returns nothing, so the node has no functions to call".into(),
                        RETURN_FIX.into(),
                    );
                    lua.create_table()?
                }
                other => {
                    let cause = format!(
                        "a node's script must return a table, and this returns a {}",
                        other.type_name()
                    );
                    return refuse(cause, RETURN_FIX);
                }
            };
            let is_new = table.metatable().is_none();
            table.set_metatable(Some(self.metatable_for(instance, &class)?))?;
            table.raw_set("node", owner.node.map(Id))?;
            for (key, default) in class.pairs::<Value, Value>().flatten() {
                if default.is_table() && table.raw_get::<Value>(&key)?.is_nil() {
                    table.raw_set(key, self.own_copy(&default, &mut HashMap::default(), 0)?)?;
                }
            }
            if is_new {
                let props = instance.props.take();
                self.write_props(instance, props)?;
            }
            Ok(())
        });
    }

    /// One for all instances of a file, so that finding `update` stays in the processor's cache.
    fn metatable_for(&self, instance: &Instance, class: &Table) -> mlua::Result<Table> {
        let (mut instances, file) = (self.instances.borrow_mut(), &instance.owner.file);
        let is_current =
            |known: &&Table| known.raw_get::<Table>("__index").is_ok_and(|known| known == *class);
        if let Some(known) = instances.metatables.get(file).filter(is_current) {
            return Ok(known.clone());
        }
        self.warn_of_near_callbacks(instance, class);
        let metatable = self.lua().create_table_from([("__index", class)])?;
        metatable.set_readonly(true);
        instances.metatables.insert(file.clone(), metatable.clone());
        Ok(metatable)
    }

    /// A copy of a default, so that `items = {}` is not one list for all nodes. Modules and objects stay shared.
    fn own_copy(
        &self,
        value: &Value,
        copies: &mut HashMap<usize, Table>,
        depth: usize,
    ) -> mlua::Result<Value> {
        let is_module = || {
            let modules = self.modules.borrow();
            modules
                .all
                .values()
                .filter_map(|module| module.loaded.as_ref())
                .any(|loaded| loaded.value == *value)
        };
        let is_plain = |table: &&Table| table.metatable().is_none() && !table.is_readonly() && !is_module();
        let Some(table) = value.as_table().filter(|_| depth < limits::VALUE_DEPTH).filter(is_plain) else {
            return Ok(value.clone());
        };
        if let Some(copy) = copies.get(&table.to_pointer().addr()) {
            return Ok(Value::Table(copy.clone()));
        }
        let copy = self.lua().create_table_with_capacity(table.raw_len(), 0)?;
        copies.insert(table.to_pointer().addr(), copy.clone());
        table.for_each(|key: Value, field: Value| {
            copy.raw_set(key, self.own_copy(&field, copies, depth + 1)?)
        })?;
        Ok(Value::Table(copy))
    }

    /// Writes the props that differ from those last written, so that the script's own changes to the rest stay.
    fn write_props(&self, instance: &Instance, props: Props) -> mlua::Result<()> {
        let old = instance.props.replace(props.clone());
        let Some(class) =
            instance.table.metatable().map(|meta| meta.raw_get::<Table>("__index")).transpose()?
        else {
            return Ok(());
        };
        for name in old.names().filter(|name| props.get(name).is_none()) {
            instance.table.raw_set(name, self.own_copy(&class.get(name)?, &mut HashMap::default(), 0)?)?;
        }
        for (name, value) in Named::iter(&props).filter(|(name, value)| old.get(name) != Some(value)) {
            let default: Value = class.get(name)?;
            let given = like(&self.lua(), value, &default)?;
            let (found, wanted) = (type_of(&given), type_of(&default));
            if default.is_nil() {
                self.warn_of_misspelling(instance, name, &class);
            } else if found != wanted && default != Value::Boolean(false) {
                // `false` is Luau's usual way to say "nothing yet".
                let cause =
                    format!("a node sets the prop `{name}` to a {found}, and its default is a {wanted}");
                self.warn(instance, cause, format!("give it a {wanted}"));
            }
            instance.table.raw_set(name, given)?;
        }
        Ok(())
    }

    /// A prop may have no default, but one that is nearly the name of a default is a slip.
    fn warn_of_misspelling(&self, instance: &Instance, name: &str, class: &Table) {
        let fields = class.pairs::<String, Value>().flatten().filter(|(_, default)| !default.is_function());
        let known: BTreeSet<String> = fields.map(|(key, _)| key).collect();
        if let Some(nearest) = nearest_name(name, known.iter().map(String::as_str)).filter(|_| name.len() > 3)
        {
            let cause = format!("a node sets the prop `{name}`, which this script has no default for");
            self.warn(instance, cause, format!("did you mean `{nearest}`?"));
        }
    }

    fn warn_of_near_callbacks(&self, instance: &Instance, class: &Table) {
        let functions =
            BTreeSet::from_iter(class.pairs::<String, Function>().flatten().map(|(name, _)| name));
        for name in &functions {
            if let Some(meant) = callbacks::meant_by(name).filter(|meant| !functions.contains(*meant)) {
                let cause = format!("the engine never calls `{name}`");
                self.warn(instance, cause, format!("name it `{meant}`, or else less like that"));
            }
        }
    }

    fn warn(&self, instance: &Instance, cause: String, fix: String) {
        let warning = Problem::new(ProblemKind::Script, cause, fix).warning();
        self.engine().scene().report(warning.in_file(&instance.owner.file));
    }

    /// Calls `on_destroy`, once, and ends the instance's tasks and listeners.
    pub fn end_instance(&self, instance: &Instance) {
        if instance.is_started.replace(false) {
            self.call(instance, "on_destroy", ());
        }
        instance.owner.life.set(Life::Gone);
        self.instances.borrow_mut().has_gaps = true;
    }

    /// Calls a function of the instance, if it has one, as a task, which may wait. Returns whether it had.
    pub fn call(&self, instance: &Instance, function: &str, arguments: impl IntoLuaMulti) -> bool {
        let Instance { owner, table, .. } = instance;
        let found = owner.is_running().then(|| self.run(owner, || table.get::<Option<Function>>(function)));
        let Some(function) = found.flatten().flatten() else { return false };
        self.spawn(owner, function, (table, arguments));
        true
    }

    /// Calls a function of each of the node's scripts that has it. Returns whether any had.
    pub fn send(
        &self,
        node: Handle<Node>,
        function: &str,
        arguments: impl IntoLuaMulti,
    ) -> mlua::Result<bool> {
        let instances = self.instances_of(node);
        if instances.is_empty() {
            return Ok(false);
        }
        let (arguments, mut is_heard) = (arguments.into_lua_multi(&self.lua())?, false);
        for instance in instances {
            self.start(&instance);
            is_heard |= self.call(&instance, function, arguments.clone());
        }
        Ok(is_heard)
    }

    fn start(&self, instance: &Instance) {
        if instance.owner.is_running() && !instance.is_started.replace(true) {
            self.call(instance, "start", ());
            if instance.owner.life.get() == Life::Stopped {
                instance.is_started.set(false);
                self.cancel_tasks_of(&instance.owner);
            }
        }
    }

    pub fn start_new(&self) {
        for _ in 0..MOST_ROUNDS {
            self.catch_up();
            let unstarted = std::mem::take(&mut self.instances.borrow_mut().unstarted);
            if unstarted.is_empty() {
                break;
            }
            unstarted.iter().for_each(|instance| self.start(instance));
        }
    }

    fn instances_from(&self, is_wanted: impl Fn(&AssetName) -> bool) -> Vec<Rc<Instance>> {
        let instances = self.instances.borrow();
        let live = instances.all.iter().filter(|instance| instance.owner.life.get() != Life::Gone);
        live.filter(|instance| is_wanted(&instance.owner.file)).cloned().collect()
    }

    /// Stops a file on every node. If it `frees_memory`, they lose their state, and start anew when it is saved.
    pub fn stop_file(&self, file: &AssetName, frees_memory: bool) {
        self.bar_module(file, frees_memory);
        self.instances.borrow_mut().metatables.remove(file);
        for instance in self.instances_from(|other| other == file) {
            instance.owner.life.set(Life::Stopped);
            if frees_memory {
                _ = (instance.table.clear(), instance.table.set_metatable(None));
                instance.is_started.set(false);
                self.cancel_tasks_of(&instance.owner);
            }
        }
        if frees_memory {
            _ = self.lua().gc_collect();
        }
    }

    /// Gives the instances of files that were run again their new functions, and lets those that were stopped go on.
    pub fn renew_instances(&self, files: &BTreeSet<AssetName>) {
        let renewed = self.instances_from(|file| files.contains(file));
        for instance in &renewed {
            instance.owner.life.set(Life::Running);
            self.bind(instance);
        }
        for instance in renewed {
            if instance.is_started.get() {
                self.call(&instance, "on_reload", ());
            } else {
                self.instances.borrow_mut().unstarted.push(instance);
            }
        }
    }
}
