//! Moves properties to new values over time.

use std::{collections::BTreeMap, f32::consts::TAU};

use glam::{Quat, Vec3};
use maquette_core::{Handle, rotation_from_degrees, rotation_to_degrees};
use maquette_format::{Param, Problem, Result, Value, choice, property};

use crate::{Node, Scene};

choice! {
    /// How a tween's speed changes on its way.
    pub enum Ease {
        /// Slow at both ends.
        InOut = "in_out",
        Linear = "linear",
        /// Slow at the start.
        In = "in",
        /// Slow at the end.
        Out = "out",
        /// Goes a little too far, and comes back.
        Back = "back",
        /// Swings around its end.
        Elastic = "elastic",
        /// Bounces off its end.
        Bounce = "bounce",
    }
}

impl Ease {
    /// The share of the way at a share `t` of the time.
    fn at(self, t: f32) -> f32 {
        let left = 1.0 - t;
        match self {
            Self::Linear => t,
            Self::InOut => t * t * (3.0 - 2.0 * t),
            Self::In => t * t,
            Self::Out => 1.0 - left * left,
            Self::Back => 1.0 - left * left * (1.0 - 2.7 * t),
            Self::Elastic => 1.0 - left.powi(4) * (t * 3.0 * TAU).cos(),
            Self::Bounce => 1.0 - left * left * (t * 1.75 * TAU).cos().abs(),
        }
    }
}

struct Tween {
    ends: [Vec<f32>; 2],
    /// The value to end on, as the property holds it.
    last: Value,
    elapsed: f64,
    seconds: f32,
    ease: Ease,
}

/// By a node's handle, as bits, and a property's path.
#[derive(Default)]
pub struct Tweens(BTreeMap<(u64, String), Tween>);

fn numbers_of(value: &Value) -> Option<Vec<f32>> {
    let value = value.get("color").unwrap_or(value);
    Some(Param::from_numeric(value).filter(|_| value.as_bool().is_none())?.numbers().into())
}

impl Tween {
    /// The value at a share of the way, in the same form as the last.
    fn value(&self, path: &str, share: f32) -> Value {
        let [from, to] = &self.ends;
        if path == "rotation" {
            return Quat::from_slice(from).slerp(Quat::from_slice(to), share).into();
        }
        let mut numbers: Vec<Value> =
            from.iter().zip(to).map(|(from, to)| (from + (to - from) * share).into()).collect();
        match self.last {
            Value::Number(_) => numbers.remove(0),
            Value::Table(_) => Value::Table([("color", Value::List(numbers))].into_iter().collect()),
            _ => Value::List(numbers),
        }
    }
}

impl Scene {
    /// Moves a property of numbers, named as for [`set`](Self::set), to a value over `seconds` of game time, in place
    /// of any tween of it. `"rotation"` takes the shortest way; `"euler"` goes by degrees, and can make whole turns.
    ///
    /// ```
    /// # use maquette::{glam::*, *};
    /// # let mut engine = Engine::new();
    /// let lift = engine.scene().spawn(NodeDesc::new())?;
    /// engine.scene().tween(lift, "position", Vec3::Y * 3.0, 0.5, Ease::InOut)?;
    /// (0..31).for_each(|_| engine.tick());
    /// assert_eq!(engine.scene().world_position(lift), Some(Vec3::Y * 3.0));
    /// # Ok::<(), Problem>(())
    /// ```
    pub fn tween(
        &mut self,
        node: Handle<Node>,
        path: &str,
        to: impl Into<Value>,
        seconds: f32,
        ease: Ease,
    ) -> Result<()> {
        let (mut after, to) = (self.nodes[self.slot(node)?].desc.clone(), to.into());
        let (first, last) = if path == "euler" {
            let degrees: Vec3 = property::parse(&to, &mut Vec::new())?;
            (rotation_to_degrees(after.rotation).into(), degrees.into())
        } else {
            property::set(&mut after, path, to)?;
            let inherited = path.strip_prefix("params.").and_then(|name| self.param(node, name));
            let first = inherited.map_or_else(
                || self.get(node, path),
                |(param, _)| Ok(property::Property::to_value(&param)),
            )?;
            (first, property::get(&after, &Vec::from_iter(path.split('.'))).unwrap_or_default())
        };
        let ends = numbers_of(&first).zip(numbers_of(&last)).map(|(mut from, to)| {
            // A colour has alpha, where the old value may have been three numbers.
            from.extend((from.len() == 3 && last.get("color").is_some()).then_some(1.0));
            [from, to]
        });
        let Some(ends) = ends.filter(|[from, to]| from.len() == to.len() && seconds.is_finite()) else {
            let cause = format!("`{path}` cannot be tweened from the value that it has to that one");
            return Err(Problem::invalid(
                cause,
                "give it numbers to start from, as many to end on, and a finite time",
            ));
        };
        self.tweens
            .0
            .insert((node.to_bits(), path.into()), Tween { ends, last, elapsed: 0.0, seconds, ease });
        Ok(())
    }

    /// Leaves a node's properties where their tweens have got to.
    pub fn stop_tweens(&mut self, node: Handle<Node>) -> Result<()> {
        let (_, bits) = (self.slot(node)?, node.to_bits());
        self.tweens
            .0
            .extract_if((bits, String::new())..(bits + 1, String::new()), |_, _| true)
            .for_each(drop);
        Ok(())
    }

    pub(crate) fn advance_tweens(&mut self, seconds: f32) {
        if self.tweens.0.is_empty() || seconds == 0.0 {
            return;
        }
        let mut tweens = std::mem::take(&mut self.tweens);
        tweens.0.retain(|(bits, path), tween| {
            let Some(node) = Handle::from_bits(*bits).filter(|&node| self.contains(node)) else {
                return false;
            };
            tween.elapsed += f64::from(seconds);
            // Ticks are rounded, so their sum may fall a hair short.
            let is_over = tween.elapsed + 1e-5 >= f64::from(tween.seconds);
            let share = tween.ease.at(tween.elapsed as f32 / tween.seconds);
            // A value that swings out of the property's range, or lies between whole numbers, is left out.
            _ = self.set_tweened(
                node,
                path,
                if is_over { tween.last.clone() } else { tween.value(path, share) },
            );
            !is_over
        });
        self.tweens = tweens;
    }

    fn set_tweened(&mut self, node: Handle<Node>, path: &str, value: Value) -> Result<()> {
        let vector = || property::parse::<Vec3>(&value, &mut Vec::new());
        match (path, path.strip_prefix("params.")) {
            ("position", _) => self.set_position(node, vector()?),
            ("scale", _) => self.set_scale(node, vector()?),
            ("euler", _) => self.set_rotation(node, rotation_from_degrees(vector()?)),
            ("rotation", _) => self.set_rotation(node, property::parse(&value, &mut Vec::new())?),
            (_, Some(name)) => self.set_param(node, name, property::parse::<Param>(&value, &mut Vec::new())?),
            _ => self.set(node, path, value),
        }
    }
}
