//! The game's actions: those of its maps and its code, with the player's own bindings in place of theirs.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use glam::Vec2;
use maquette_format::{AssetName, Binding, InputMap};

use super::controls::{Controls, DIRECTIONS, State, past_dead_zone, strongest};

#[derive(Default)]
pub struct Action {
    /// From every map, for a menu to show.
    pub bindings: Vec<Binding>,
    /// From the maps that are on, if any is.
    active: Option<Vec<Binding>>,
}

/// Call [`gather`](Self::gather) after changing a field.
#[derive(Default)]
pub struct Actions {
    pub maps: BTreeMap<AssetName, Arc<InputMap>>,
    pub defined: InputMap,
    pub rebound: BTreeMap<String, Vec<Binding>>,
    /// The maps that are off from the next tick on.
    pub wanted_off: BTreeSet<AssetName>,
    off: BTreeSet<AssetName>,
    pub all: BTreeMap<String, Action>,
}

impl Actions {
    pub fn begin_tick(&mut self) {
        if self.off != self.wanted_off {
            self.off.clone_from(&self.wanted_off);
            self.gather();
        }
    }

    pub fn gather(&mut self) {
        self.all.clear();
        let maps = self.maps.iter().map(|(name, map)| (&**map, !self.off.contains(name)));
        for (map, is_on) in maps.chain([(&self.defined, true)]) {
            for (name, bindings) in map.actions.iter() {
                let action = self.all.entry(name.into()).or_default();
                action.bindings.extend_from_slice(bindings);
                if is_on {
                    action.active.get_or_insert_default().extend_from_slice(bindings);
                }
            }
        }
        for (name, bindings) in &self.rebound {
            if let Some(action) = self.all.get_mut(name) {
                action.bindings.clone_from(bindings);
                action.active.iter_mut().for_each(|active| active.clone_from(bindings));
            }
        }
    }

    /// An action has a control of its own name too, which tests set.
    pub fn state(&self, name: &str, controls: &Controls) -> State {
        let mut state = State::default();
        let Some(bindings) = self.all.get(name).and_then(|action| action.active.as_ref()) else {
            return state;
        };
        let mut is_held_through = false;
        for one in bindings.iter().flat_map(Binding::controls).chain([name]).map(|name| controls.get(name)) {
            is_held_through |= one.down && !one.pressed;
            state.down |= one.down;
            state.pressed |= one.pressed;
            state.released |= one.released;
        }
        state.pressed &= !is_held_through;
        state.released &= !is_held_through;
        let values = bindings.iter().map(|binding| value_of(binding, controls));
        state.value = strongest(values.chain([controls.get(name).value]));
        state
    }
}

fn value_of(binding: &Binding, controls: &Controls) -> Vec2 {
    let read = |control: &str| past_dead_zone(control, controls.get(control).value, binding.dead_zone);
    if !binding.control.is_empty() {
        return read(&binding.control) * binding.scale;
    }
    let sides = [&binding.up, &binding.down, &binding.left, &binding.right].into_iter().zip(DIRECTIONS);
    let sum: Vec2 = sides.map(|(control, (_, direction))| direction * read(control).length()).sum();
    sum.clamp_length_max(1.0) * binding.scale
}
