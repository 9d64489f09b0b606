//! Calls every instance's `update`, from a loop in Luau: entering Luau anew for each would cost more than most do.

use std::{
    cell::Cell,
    rc::{Rc, Weak},
};

use maquette_runtime::TICK;
use mlua::{Function, Lua, Table};

use crate::{
    faults::OWN_CHUNK,
    host::{Host, Life},
    instances::Instance,
};

const LOOP: &str = "local enter = ...
return function(roster, first, last, name, dt)
    for index = first, last do
        if enter(index) then
            local self = roster[index]
            local update = self[name]
            if update then update(self, dt) end
        end
    end
end";

pub struct Updates {
    /// The tables of all instances, in their order.
    pub roster: Table,
    run: Function,
    /// Whose turn it is, counted from 1.
    turn: Cell<usize>,
}

impl Updates {
    pub fn new(lua: &Lua, host: &Weak<Host>) -> mlua::Result<Self> {
        let enter = crate::shortcut::turn_function(lua, host)?;
        let run = lua.load(LOOP).set_name(format!("={OWN_CHUNK}")).call(enter)?;
        Ok(Self { roster: lua.create_table()?, run, turn: Cell::new(0) })
    }
}

impl Host {
    /// Says whether the instance is to be updated.
    pub fn begin_turn(&self, turn: usize) -> bool {
        self.updates.turn.set(turn);
        let instances = self.instances.borrow();
        let instance = &instances.all[turn - 1];
        self.hand_to(&instance.owner);
        instance.owner.is_running() && instance.is_started.get()
    }

    fn sweep(&self) -> mlua::Result<()> {
        let (mut instances, roster) = (self.instances.borrow_mut(), &self.updates.roster);
        if std::mem::take(&mut instances.has_gaps) {
            let is_gone = |instance: &Rc<Instance>| instance.owner.life.get() == Life::Gone;
            let (first, length) =
                (instances.all.iter().position(is_gone).unwrap_or(usize::MAX), instances.all.len());
            instances.all.retain(|instance| !is_gone(instance));
            for at in first..length {
                roster.raw_seti(at + 1, instances.all.get(at).map(|instance| &instance.table))?;
            }
        }
        Ok(())
    }

    pub fn update_all(&self) {
        let is_paused = self.engine().is_paused();
        let (name, seconds) =
            if is_paused { ("paused_update", TICK) } else { ("update", self.engine().delta()) };
        let (nobody, Updates { roster, run, turn }) = (self.nobody(), &self.updates);
        self.run(&nobody, || self.sweep());
        let (mut first, last) = (1, self.instances.borrow().all.len());
        while first <= last {
            turn.set(first);
            let Err(error) = self.attempt(&nobody, || run.call::<()>((roster, first, last, name, seconds)))
            else {
                break;
            };
            let owner = self.instances.borrow().all[turn.get() - 1].owner.clone();
            self.blame(&owner, &error);
            first = turn.get() + 1;
        }
    }
}
