//! Short ways for what scripts do most: taking a step, taking their turn, and reaching a node's methods and vectors.
//!
//! A call through mlua costs several times what moving a node does. These use Luau's C API, and hand all else, and
//! all that fails, to the ordinary callbacks, which have the messages.
#![expect(unsafe_code)]

use std::{
    ffi::c_int,
    rc::{Rc, Weak},
    sync::OnceLock,
};

use glam::Vec3;
use maquette_core::{Handle, rotation_from_degrees, rotation_to_degrees};
use maquette_format::Result;
use maquette_scene::{Node, Scene};
use mlua::{Function, LightUserData, Lua, Table, ffi, lua_State};

use crate::host::Host;

type Get = fn(&Scene, Handle<Node>) -> Option<Vec3>;
type Set = fn(&mut Scene, Handle<Node>, Vec3) -> Result<()>;

const VECTORS: [(&str, Get, Set); 4] = [
    ("position", |scene, node| Some(scene.desc(node)?.position), Scene::set_position),
    ("scale", |scene, node| Some(scene.desc(node)?.scale), Scene::set_scale),
    ("world_position", Scene::world_position, Scene::set_world_position),
    (
        "euler",
        |scene, node| Some(rotation_to_degrees(scene.desc(node)?.rotation)),
        |scene, node, degrees| scene.set_rotation(node, rotation_from_degrees(degrees)),
    ),
];

const MEMBERS: c_int = ffi::lua_upvalueindex(1);
const HOST: c_int = ffi::lua_upvalueindex(2);
const ORDINARY: c_int = ffi::lua_upvalueindex(3);

/// `__index` and `__newindex` in front of the `ordinary` ones. `methods` is by name.
pub fn metamethods(
    lua: &Lua,
    host: &Rc<Host>,
    methods: Table,
    ordinary: [Function; 2],
) -> mlua::Result<[Function; 2]> {
    VECTORS.iter().zip(0..).try_for_each(|((name, ..), at)| methods.raw_set(*name, at))?;
    let host = LightUserData(Rc::as_ptr(host).cast_mut().cast());
    // SAFETY: the three arguments are on the stack, and become the upvalues that the functions expect.
    let close = |function, ordinary| unsafe {
        lua.exec_raw((&methods, host, ordinary), |state| ffi::lua_pushcclosure(state, function, 3))
    };
    let [read, write] = ordinary;
    Ok([close(index, read)?, close(assign, write)?])
}

/// Pushes the member that the second argument names, and gives its type with the host and the first argument.
///
/// # Safety
/// It must be called by one of the two metamethods, with their two or three arguments.
unsafe fn look_up<'a>(state: *mut lua_State) -> (c_int, &'a Host, Option<Handle<Node>>) {
    // SAFETY: a C function has twenty free slots. The machine's app data keeps the host alive for as long as it runs.
    unsafe {
        ffi::lua_pushvalue(state, 2);
        let node = Handle::from_bits(ffi::lua_tolightuserdata(state, 1).addr() as u64);
        (ffi::lua_rawget(state, MEMBERS), &*ffi::lua_tolightuserdata(state, HOST).cast::<Host>(), node)
    }
}

/// Calls the ordinary metamethod. An error there unwinds through the caller.
///
/// # Safety
/// As for [`look_up`], and the caller must hold nothing that needs dropping.
unsafe fn hand_on(state: *mut lua_State, arguments: c_int, results: c_int) -> c_int {
    // SAFETY: the arguments are at the bottom of the stack.
    unsafe {
        ffi::lua_settop(state, arguments);
        ffi::lua_pushvalue(state, ORDINARY);
        ffi::lua_insert(state, 1);
        ffi::lua_call(state, arguments, results);
    }
    results
}

unsafe extern "C-unwind" fn index(state: *mut lua_State) -> c_int {
    // SAFETY: only Luau calls this, since scripts cannot get the metatable. Each borrow ends within its statement.
    unsafe {
        match look_up(state) {
            (ffi::LUA_TFUNCTION, host, Some(node)) if host.engine().scene().contains(node) => return 1,
            (ffi::LUA_TNUMBER, host, Some(node)) => {
                let found = VECTORS[ffi::lua_tonumber(state, -1) as usize].1(host.engine().scene(), node);
                if let Some(Vec3 { x, y, z }) = found {
                    host.budget.charge(1);
                    ffi::lua_pushvector(state, x, y, z);
                    return 1;
                }
            }
            _ => {}
        }
        hand_on(state, 2, 1)
    }
}

unsafe extern "C-unwind" fn assign(state: *mut lua_State) -> c_int {
    // SAFETY: as in `index`. A vector is three floats, and any other value gives null.
    unsafe {
        if let (ffi::LUA_TNUMBER, host, Some(node)) = look_up(state)
            && let Some(&vector) = ffi::lua_tovector(state, 3).cast::<[f32; 3]>().as_ref()
            && VECTORS[ffi::lua_tonumber(state, -1) as usize].2(host.engine().scene(), node, vector.into())
                .is_ok()
        {
            host.budget.charge(2);
            return 0;
        }
        hand_on(state, 3, 0)
    }
}

type Interrupt = unsafe extern "C-unwind" fn(*mut lua_State, c_int);

/// mlua's, which is the same for every machine.
static ORDINARY_INTERRUPT: OnceLock<Option<Interrupt>> = OnceLock::new();

/// Has the interrupt that is set called only when the budget wants a look.
pub fn count_steps(lua: &Lua) -> mlua::Result<()> {
    // SAFETY: the callbacks are the machine's own, and nothing runs meanwhile.
    unsafe {
        lua.exec_raw((), |state| {
            let ordinary = (*ffi::lua_callbacks(state)).interrupt.replace(interrupt);
            ORDINARY_INTERRUPT.get_or_init(|| ordinary);
        })
    }
}

unsafe extern "C-unwind" fn interrupt(state: *mut lua_State, collector_phase: c_int) {
    if collector_phase < 0
        && crate::budget::step()
        && let Some(Some(ordinary)) = ORDINARY_INTERRUPT.get()
    {
        // SAFETY: it gets what Luau would have given it, and nothing here needs dropping if it raises an error.
        unsafe { ordinary(state, collector_phase) }
    }
}

/// [`Host::begin_turn`], for the engine's own loop.
pub fn turn_function(lua: &Lua, host: &Weak<Host>) -> mlua::Result<Function> {
    unsafe extern "C-unwind" fn begin_turn(state: *mut lua_State) -> c_int {
        // SAFETY: the loop runs only once the host is made, and the machine's app data keeps that alive.
        unsafe {
            let host = &*ffi::lua_tolightuserdata(state, ffi::lua_upvalueindex(1)).cast::<Host>();
            ffi::lua_pushboolean(state, host.begin_turn(ffi::lua_tonumber(state, 1) as usize).into());
        }
        1
    }
    // SAFETY: the one argument is on the stack, and becomes the upvalue.
    unsafe {
        lua.exec_raw(LightUserData(host.as_ptr().cast_mut().cast()), |state| {
            ffi::lua_pushcclosure(state, begin_turn, 1)
        })
    }
}
