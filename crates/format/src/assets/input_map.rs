//! Input maps: the controls that stand for each of a game's actions.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::at_most;
use crate::{Cooked, Kind, Named, Problem, Result, Value, controls, limits, nearest_name, property::Misfit};

/// A cooked `*.input.toml`.
#[derive(Clone, PartialEq, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct InputMap {
    pub actions: Named<Vec<Binding>>,
}

/// One control, or up to four that make a direction. Those that are not used are empty.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Binding {
    pub control: String,
    pub up: String,
    pub down: String,
    pub left: String,
    pub right: String,
    pub scale: Vec2,
    pub dead_zone: f32,
}

impl Default for Binding {
    fn default() -> Self {
        let [control, up, down, left, right] = Default::default();
        Self { control, up, down, left, right, scale: Vec2::ONE, dead_zone: Self::DEAD_ZONE }
    }
}

const FIELDS: [&str; 7] = ["control", "up", "down", "left", "right", "scale", "dead_zone"];

impl Binding {
    /// The share of a stick's or a trigger's travel that counts as rest.
    pub const DEAD_ZONE: f32 = 0.15;
    const MOST_FOR_AN_ACTION: usize = 64;

    fn named_controls(&self) -> impl Iterator<Item = (&'static str, &str)> + Clone {
        let controls = [&self.control, &self.up, &self.down, &self.left, &self.right].map(String::as_str);
        FIELDS.into_iter().zip(controls).filter(|(_, control)| !control.is_empty())
    }

    pub fn controls(&self) -> impl Iterator<Item = &str> + Clone {
        self.named_controls().map(|(_, control)| control)
    }

    /// Reads an action's bindings as a map writes them: a list, or one alone.
    pub fn read_all(value: &Value) -> Result<Vec<Self>, Misfit> {
        let Some(list) = value.as_list() else { return Self::read(value).map(|binding| vec![binding]) };
        if list.len() > Self::MOST_FOR_AN_ACTION {
            let cause = format!("it has more than {} bindings", Self::MOST_FOR_AN_ACTION);
            return Err(Misfit::new(cause, "remove some"));
        }
        let read =
            |(at, value): (usize, _)| Self::read(value).map_err(|misfit| misfit.under(&at.to_string()));
        list.iter().enumerate().map(read).collect()
    }

    fn read(value: &Value) -> Result<Self, Misfit> {
        let mut binding = Self::default();
        match value {
            Value::Text(_) => binding.set("control", value)?,
            Value::Table(fields) => fields.iter().try_for_each(|(name, value)| {
                binding.set(name, value).map_err(|misfit| misfit.under(name))
            })?,
            _ => return Err(Misfit::expected("a control or a table", value, "\"key:space\"")),
        }
        binding.check().map(|()| binding)
    }

    fn set(&mut self, field: &str, value: &Value) -> Result<(), Misfit> {
        let number =
            |value: &Value| value.as_number().map(|number| number as f32).filter(|it| it.is_finite());
        let control = match field {
            "control" => &mut self.control,
            "up" => &mut self.up,
            "down" => &mut self.down,
            "left" => &mut self.left,
            "right" => &mut self.right,
            "scale" => {
                let scale = match value.as_list() {
                    Some([x, y]) => number(x).zip(number(y)).map(Vec2::from),
                    _ => number(value).map(Vec2::splat),
                };
                self.scale = scale.ok_or_else(|| Misfit::expected("1 or 2 numbers", value, "[1, -1]"))?;
                return Ok(());
            }
            "dead_zone" => {
                self.dead_zone = number(value).ok_or_else(|| Misfit::expected("a number", value, "0.2"))?;
                return Ok(());
            }
            _ => {
                let fix = nearest_name(field, FIELDS).map_or_else(
                    || format!("use one of: {}", FIELDS.join(", ")),
                    |nearest| format!("did you mean `{nearest}`?"),
                );
                return Err(Misfit::new("unknown field", fix));
            }
        };
        *control = value.as_text().ok_or_else(|| Misfit::expected("a control", value, "\"key:w\""))?.into();
        controls::check(control)
    }

    fn check(&self) -> Result<(), Misfit> {
        let count = self.controls().count();
        if count == 0 || (count > 1 && !self.control.is_empty()) {
            let fix = "give it either `control`, or some of `up`, `down`, `left` and `right`";
            return Err(Misfit::new("a binding is one control or one set of directions", fix));
        }
        if !(0.0..1.0).contains(&self.dead_zone) {
            return Err(Misfit::new("it must be from 0 to under 1", "try 0.2").under("dead_zone"));
        }
        if !self.scale.abs().cmple(Vec2::splat(1e6)).all() {
            return Err(Misfit::new("it must be within a million", "use a smaller number").under("scale"));
        }
        Ok(())
    }

    /// As a map would write it.
    pub fn to_value(&self) -> Value {
        let mut fields: Named<Value> =
            self.named_controls().map(|(name, control)| (name, control.into())).collect();
        if self.scale != Vec2::ONE {
            fields.insert("scale", self.scale.into());
        }
        if self.dead_zone != Self::DEAD_ZONE {
            fields.insert("dead_zone", self.dead_zone.into());
        }
        if fields.names().eq(["control"]) { self.control.as_str().into() } else { Value::Table(fields) }
    }
}

impl InputMap {
    pub fn check_action_name(name: &str) -> Result<(), Misfit> {
        if name.is_empty() || name.len() > 100 || name.contains(':') {
            let fix = "use 1 to 100 bytes and no colon, which is what marks a control";
            return Err(Misfit::new("an action cannot have this name", fix));
        }
        Ok(())
    }
}

impl Cooked for InputMap {
    const KIND: Kind = Kind::Input;

    /// A control that only a later build knows is allowed, and is never down.
    fn validate(&self) -> Result<()> {
        at_most(limits::TABLE_ENTRIES, self.actions.len(), "actions")?;
        self.actions.iter().try_for_each(|(name, bindings)| {
            at_most(Binding::MOST_FOR_AN_ACTION, bindings.len(), "bindings for one action")?;
            let checked = Self::check_action_name(name).and(bindings.iter().try_for_each(Binding::check));
            checked.map_err(|misfit| Problem::from(misfit.under(name)))
        })
    }
}
