//! Finding a game's input maps, turning them on and off, and the player's own bindings.

use maquette_format::{AssetName, Binding, InputMap, Problem, ProblemKind, Result, Value, nearest_name};

use crate::{Engine, Input, saves::BINDINGS};

fn read_bindings(action: &str, bindings: &Value) -> Result<Vec<Binding>> {
    // Luau cannot tell an empty table from an empty list.
    if *bindings == Value::Table(Default::default()) {
        return Ok(Vec::new());
    }
    Ok(Binding::read_all(bindings).map_err(|misfit| misfit.under(action))?)
}

impl Input {
    /// The names of all actions, in alphabetical order.
    pub fn actions(&self) -> impl Iterator<Item = &str> {
        self.actions.all.keys().map(String::as_str)
    }

    /// The list of what an action is bound to, as an input map writes it.
    pub fn bindings(&self, action: &str) -> Result<Value> {
        self.check_action(action)?;
        Ok(Value::List(self.actions.all[action].bindings.iter().map(Binding::to_value).collect()))
    }

    /// Makes an action without a map, as in `define("jump", ["key:space", "pad:south"])`.
    pub fn define(&mut self, action: &str, bindings: impl Into<Value>) -> Result<()> {
        InputMap::check_action_name(action).map_err(|misfit| misfit.under(action))?;
        self.actions.defined.actions.insert(action, read_bindings(action, &bindings.into())?);
        self.actions.gather();
        Ok(())
    }

    /// Turns the map at a path from `assets/` on or off, from the next tick. All are on at first.
    pub fn set_map_active(&mut self, map: &str, active: bool) -> Result<()> {
        let name = AssetName::new(map);
        if !self.actions.maps.contains_key(&name) {
            let fix = nearest_name(map, self.actions.maps.keys().map(AssetName::as_str))
                .map_or("give the path of a *.input.toml from assets/".into(), |it| {
                    format!("did you mean {it:?}?")
                });
            return Err(Problem::new(ProblemKind::NotFound, format!("there is no input map {name:?}"), fix));
        }
        _ = if active { self.actions.wanted_off.remove(&name) } else { self.actions.wanted_off.insert(name) };
        Ok(())
    }
}

impl Engine {
    /// Replaces what an action is bound to, for this run and later ones. `bindings` are written as in an input map.
    ///
    /// ```
    /// # use maquette::{glam::*, *};
    /// # let mut engine = Engine::new();
    /// engine.input().define("jump", ["key:space"])?;
    /// engine.rebind("jump", ["key:j"])?;
    /// engine.input().send("key:j", true);
    /// engine.tick();
    /// assert!(engine.input().pressed("jump"));
    /// # Ok::<(), Problem>(())
    /// ```
    pub fn rebind(&mut self, action: &str, bindings: impl Into<Value>) -> Result<()> {
        self.input().check_action(action)?;
        let bindings = read_bindings(action, &bindings.into())?;
        self.set_entry(BINDINGS, action, Value::List(bindings.iter().map(Binding::to_value).collect()))?;
        self.input.actions.rebound.insert(action.into(), bindings);
        self.input.actions.gather();
        Ok(())
    }

    /// Gives an action back the bindings of its maps.
    pub fn reset_binding(&mut self, action: &str) -> Result<()> {
        self.input().check_action(action)?;
        self.set_entry(BINDINGS, action, Value::Nil)?;
        self.input.actions.rebound.remove(action);
        self.input.actions.gather();
        Ok(())
    }

    #[inline]
    pub(crate) fn keep_maps_current(&mut self) {
        let mounts = Some(self.scene.assets().mount_count());
        if std::mem::replace(&mut self.input.mounts_seen, mounts) != mounts {
            self.read_maps();
        }
    }

    fn read_maps(&mut self) {
        self.input.actions.maps.clear();
        for name in self.scene.assets().input_maps() {
            match self.scene.assets().load::<InputMap>(name.clone()) {
                Ok(map) => _ = self.input.actions.maps.insert(name, map.get()),
                // A patch has removed it.
                Err(problem) if problem.kind() == ProblemKind::NotFound => {}
                Err(problem) => self.scene.report(problem),
            }
        }
        self.input.actions.rebound.clear();
        for (action, bindings) in self.entries(BINDINGS).clone().iter() {
            match read_bindings(action, bindings) {
                Ok(bindings) => _ = self.input.actions.rebound.insert(action.into(), bindings),
                Err(problem) => self.scene.report(problem.warning().in_file(self.store.place_of(BINDINGS))),
            }
        }
        self.input.actions.gather();
    }
}
