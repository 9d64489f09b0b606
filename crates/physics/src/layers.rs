//! Layers have names in levels, and a bit each here.

use maquette_format::{Problem, ProblemKind, Result};
use rapier3d::geometry::{Group, InteractionGroups, InteractionTestMode};

const MOST_LAYERS: usize = 32;

/// The names that have been seen, by bit.
#[derive(Default)]
pub struct Layers(Vec<String>);

#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Groups {
    pub layer: u32,
    pub mask: u32,
}

impl Groups {
    pub const ALL: Self = Self { layer: u32::MAX, mask: u32::MAX };

    pub fn meets(self, other: Self) -> bool {
        self.layer & other.mask != 0 && other.layer & self.mask != 0
    }

    pub fn to_rapier(self) -> InteractionGroups {
        let [layer, mask] = [self.layer, self.mask].map(Group::from_bits_retain);
        InteractionGroups::new(layer, mask, InteractionTestMode::And)
    }
}

impl Layers {
    fn find(&self, name: &str) -> Option<u32> {
        self.0.iter().position(|known| known == name).map(|index| 1 << index)
    }

    fn bit(&mut self, name: &str) -> Result<u32> {
        if self.find(name).is_none() && self.0.len() < MOST_LAYERS {
            self.0.push(name.into());
        }
        self.find(name).ok_or_else(|| {
            let cause = format!("with {name:?} the game has more than {MOST_LAYERS} layers, so it meets all");
            Problem::new(ProblemKind::Limit, cause, "use fewer layers")
        })
    }

    pub fn groups(&mut self, layer: &str, mask: Option<&[String]>) -> Result<Groups> {
        let layer = self.bit(layer)?;
        let Some(mask) = mask else { return Ok(Groups { layer, mask: u32::MAX }) };
        Ok(Groups {
            layer,
            mask: mask.iter().try_fold(0, |mask, name| self.bit(name).map(|bit| mask | bit))?,
        })
    }

    /// For a query, which is on no layer and so cannot be masked out. Nothing is on a layer that was never seen.
    pub fn seeking(&self, layers: Option<&[String]>) -> u32 {
        layers.map_or(u32::MAX, |names| names.iter().filter_map(|name| self.find(name)).fold(0, |a, b| a | b))
    }
}
