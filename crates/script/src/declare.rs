//! Declares the API: each function once, with its type and its line of help, from which the manual is written.

use std::rc::Rc;

use foldhash::HashMap;
use maquette_core::Handle;
use maquette_format::Result;
use maquette_runtime::Engine;
use maquette_scene::Node;
use mlua::{FromLuaMulti, Function, IntoLua, IntoLuaMulti, LightUserData, Lua, LuaString, Table, Value};

use crate::{
    convert::{Id, removed},
    faults::OWN_CHUNK,
    host::{Dispatcher, Host, fail, refuse},
    properties::Proxy,
};

/// About what a call into the engine takes, in steps of a script.
const STEPS_A_CALL: usize = 8;

/// Its name, its Luau type and a line of help.
///
/// A name is `scene.find` in a library, `Node:destroy` for a method and `Node.id` for a field of a class, `Script:start`
/// for a function that the engine calls, `Hit` for a type, and `print` for a global. A function's type is written
/// `(name: type): result`, without `self`.
pub type Doc = (&'static str, &'static str, &'static str);

pub struct Entry {
    pub section: &'static str,
    pub doc: Doc,
}

/// A field of nodes that is not in the table of properties, or that has a faster way.
#[derive(Clone, Copy)]
pub struct NodeField {
    pub get: fn(&mut Engine, &Lua, Handle<Node>) -> mlua::Result<Value>,
    pub set: Option<Setter>,
}

type Setter = fn(&Host, &Lua, Handle<Node>, Value) -> mlua::Result<()>;

enum Member {
    Method(Function),
    Field(NodeField),
}

pub struct Api<'a> {
    pub lua: &'a Lua,
    pub host: &'a Rc<Host>,
    section: &'static str,
    entries: Vec<Entry>,
    node_members: HashMap<&'static [u8], Member>,
    /// Tables of the engine's own Luau, which it shares with no script.
    private: Table,
}

impl<'a> Api<'a> {
    pub fn new(lua: &'a Lua, host: &'a Rc<Host>) -> mlua::Result<Self> {
        let (section, entries, node_members) = Default::default();
        Ok(Self { lua, host, section, entries, node_members, private: lua.create_table()? })
    }

    /// The heading of the reference under which the next entries go.
    pub fn section(&mut self, heading: &'static str) {
        self.section = heading;
    }

    /// Documents a type, a callback, or something that is made by other means.
    pub fn describe(&mut self, doc: Doc) {
        self.entries.push(Entry { section: self.section, doc });
    }

    /// A function, or a method of nodes, which then takes an [`Id`] first.
    pub fn function<A: FromLuaMulti, R: IntoLuaMulti>(
        &mut self,
        doc: Doc,
        function: impl Fn(&mut Engine, A) -> Result<R> + 'static,
    ) -> mlua::Result<()> {
        self.with_host(doc, move |host, _, arguments| function(&mut host.engine(), arguments).map_err(fail))
    }

    /// The same for one that calls scripts or makes Luau's objects.
    pub fn with_host<A: FromLuaMulti, R: IntoLuaMulti>(
        &mut self,
        doc: Doc,
        function: impl Fn(&Host, &Lua, A) -> mlua::Result<R> + 'static,
    ) -> mlua::Result<()> {
        let function = self.wrap(function)?;
        self.value(doc, function)
    }

    pub fn wrap<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        function: impl Fn(&Host, &Lua, A) -> mlua::Result<R> + 'static,
    ) -> mlua::Result<Function> {
        let host = self.host.clone();
        self.lua.create_function(move |lua, arguments| {
            host.budget.charge(STEPS_A_CALL);
            function(&host, lua, arguments)
        })
    }

    /// Evaluates the engine's own Luau, for what must yield. It has `given` as `...`.
    pub fn luau(&self, source: &str, given: impl IntoLuaMulti) -> mlua::Result<Value> {
        self.lua.load(source).set_name(format!("={OWN_CHUNK}")).call(given)
    }

    /// A constant, or a function that is made already. Luau reads `a.b` once, as a file loads, so it must never change.
    pub fn value(&mut self, doc: Doc, value: impl IntoLua) -> mlua::Result<()> {
        self.describe(doc);
        let value = value.into_lua(self.lua)?;
        match (doc.0.split_once([':', '.']), value) {
            (Some(("Node", name)), Value::Function(method)) => {
                self.node_members.insert(name.as_bytes(), Member::Method(method));
                Ok(())
            }
            (Some((table, name)), value) => self.table(table)?.raw_set(name, value),
            (None, value) => self.lua.globals().raw_set(doc.0, value),
        }
    }

    /// A library, or for a name with a capital the methods of a class.
    pub fn table(&self, name: &str) -> mlua::Result<Table> {
        let home =
            if name.starts_with(char::is_uppercase) { self.private.clone() } else { self.lua.globals() };
        if home.raw_get::<Value>(name)?.is_nil() {
            home.raw_set(name, self.lua.create_table()?)?;
        }
        home.raw_get(name)
    }

    /// `Node.name`; with no type, it is a property of the table and documented there.
    pub fn node_field(&mut self, doc: Doc, field: NodeField) {
        if !doc.1.is_empty() {
            self.describe(doc);
        }
        self.node_members.insert(doc.0.trim_start_matches("Node.").as_bytes(), Member::Field(field));
    }

    /// Has `dispatcher` called at each tick, before `update`. It hands events on with [`Host::send`].
    pub fn events(&mut self, dispatcher: Dispatcher) {
        self.host.dispatchers.borrow_mut().push(dispatcher);
    }

    pub fn finish(self) -> mlua::Result<Vec<Entry>> {
        let names: Rc<[&str]> = self
            .node_members
            .keys()
            .filter_map(|name| str::from_utf8(name).ok())
            .collect::<std::collections::BTreeSet<_>>()
            .into_iter()
            .collect();
        let (lua, members) = (self.lua, Rc::new(self.node_members));
        let metatable = lua.create_table()?;

        let shared = (self.host.clone(), members.clone(), names.clone());
        let index = lua.create_function(move |lua, (Id(node), name): (Id, LuaString)| {
            let (host, members, names) = &shared;
            host.budget.charge(2);
            match members.get(&*name.as_bytes()) {
                Some(Member::Field(field)) => (field.get)(&mut host.engine(), lua, node),
                Some(Member::Method(_)) if !host.engine().scene().contains(node) => Err(fail(removed())),
                Some(Member::Method(method)) => Ok(Value::Function(method.clone())),
                None => host.read(lua, Proxy::of_node(node).below(host, &name.to_string_lossy(), names)?),
            }
        })?;
        let methods = lua.create_table()?;
        for (name, member) in members.iter() {
            if let Member::Method(method) = member {
                methods.raw_set(lua.create_string(name)?, method)?;
            }
        }

        let host = self.host.clone();
        let assign = lua.create_function(move |lua, (Id(node), name, value): (Id, LuaString, Value)| {
            host.budget.charge(2);
            if !host.engine().scene().contains(node) {
                return Err(fail(removed()));
            }
            match members.get(&*name.as_bytes()) {
                Some(Member::Field(NodeField { set: Some(set), .. })) => set(&host, lua, node, value),
                Some(_) => refuse(
                    format!("a node's `{}` cannot be set", name.to_string_lossy()),
                    "see the script reference",
                ),
                None => {
                    host.write(&Proxy::of_node(node).below(&host, &name.to_string_lossy(), &names)?, &value)
                }
            }
        })?;
        let [index, assign] = crate::shortcut::metamethods(lua, self.host, methods, [index, assign])?;
        metatable.raw_set("__index", index)?;
        metatable.raw_set("__newindex", assign)?;

        let host = self.host.clone();
        let label = lua.create_function(move |_, Id(node)| {
            let mut engine = host.engine();
            let scene = engine.scene();
            Ok(match scene.desc(node).map(|desc| scene.id(node).unwrap_or(&desc.name)) {
                Some("") => format!("Node(#{})", node.slot()),
                Some(name) => format!("Node({name})"),
                None => "Node(destroyed)".into(),
            })
        })?;
        metatable.raw_set("__tostring", label)?;
        metatable.raw_set("__type", "Node")?;
        metatable.raw_set("__metatable", false)?;
        lua.set_type_metatable::<LightUserData>(Some(metatable));
        self.private.for_each(|_: Value, methods: Table| {
            methods.set_readonly(true);
            Ok(())
        })?;
        Ok(self.entries)
    }
}
