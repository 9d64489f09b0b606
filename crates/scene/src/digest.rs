//! A hash of every node that costs what has changed since it was last asked for.
//!
//! The scene's is the sum of its nodes', so one node's can be swapped. A node's has two parts: what changes in most
//! ticks is hashed directly, and all other properties through their table, only after an edit.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::quality::FixedState;
use maquette_core::BitSet;
use maquette_format::{NodeDesc, Value, property::Property};

use crate::Scene;

/// Nothing is kept until the first hash is asked for.
#[derive(Default)]
pub struct Digests {
    is_kept: bool,
    /// By slot, and zero for a free one.
    parts: Vec<[u64; 2]>,
    stale: [BitSet; 2],
    sum: u64,
}

impl Digests {
    /// For a change to a node's transform, parent, velocities, parameters, clips or way of looking.
    #[inline]
    pub fn stir(&mut self, slot: u32) {
        if self.is_kept {
            self.stale[0].insert(slot as usize);
        }
    }

    /// For any other change, and for a node that comes or goes.
    pub fn edit(&mut self, slot: u32) {
        if self.is_kept {
            self.stale.iter_mut().for_each(|stale| stale.insert(slot as usize));
        }
    }
}

fn hash_value(value: &Value, hasher: &mut impl Hasher) {
    std::mem::discriminant(value).hash(hasher);
    match value {
        Value::Bool(truth) => truth.hash(hasher),
        Value::Number(number) => number.to_bits().hash(hasher),
        Value::Text(text) => text.hash(hasher),
        Value::List(values) => {
            values.len().hash(hasher);
            values.iter().for_each(|value| hash_value(value, hasher));
        }
        Value::Table(fields) => {
            fields.len().hash(hasher);
            fields.iter().for_each(|(name, value)| (name.hash(hasher), hash_value(value, hasher)).1);
        }
        _ => {}
    }
}

fn hash_numbers(numbers: &[f32], hasher: &mut impl Hasher) {
    numbers.iter().for_each(|number| hasher.write_u32(number.to_bits()));
}

impl Scene {
    /// The hash of all nodes, from those that have changed.
    #[doc(hidden)]
    pub fn digest(&mut self) -> u64 {
        let mut digests = std::mem::take(&mut self.digests);
        if !std::mem::replace(&mut digests.is_kept, true) {
            self.nodes.iter().for_each(|(slot, _)| digests.edit(slot));
        }
        digests.parts.resize(self.nodes.slot_count(), [0; 2]);
        for (part, stale) in digests.stale.iter_mut().enumerate() {
            for slot in stale.iter() {
                let new = self.digest_part(slot as u32, part);
                let old = std::mem::replace(&mut digests.parts[slot][part], new);
                digests.sum = digests.sum.wrapping_sub(old).wrapping_add(new);
            }
            stale.clear();
        }
        self.digests = digests;
        self.digests.sum.wrapping_add(self.digest_blocks())
    }

    /// The same number, from every node.
    #[doc(hidden)]
    pub fn whole_digest(&self) -> u64 {
        let parts = self.nodes.iter().flat_map(|(slot, _)| [0, 1].map(|part| self.digest_part(slot, part)));
        parts.fold(self.digest_blocks(), u64::wrapping_add)
    }

    #[doc(hidden)]
    pub fn forget_digests(&mut self) {
        self.digests = Digests::default();
    }

    fn digest_blocks(&self) -> u64 {
        let edits =
            self.worlds.placements.keys().map(|&slot| (slot, self.block_edits(self.nodes.handle(slot))));
        edits.map(|edits| FixedState::with_seed(2).hash_one(edits)).fold(0, u64::wrapping_add)
    }

    fn digest_part(&self, slot: u32, part: usize) -> u64 {
        let Some(node) = self.nodes.at(slot) else { return 0 };
        let (desc, hasher) = (&node.desc, &mut FixedState::with_seed(part as u64).build_hasher());
        slot.hash(hasher);
        if part == 1 {
            hash_value(&without_quick_parts(desc).to_value(), hasher);
            return hasher.finish();
        }
        self.tree.parent(slot).hash(hasher);
        hash_numbers(desc.position.as_ref(), hasher);
        hash_numbers(desc.rotation.as_ref(), hasher);
        hash_numbers(desc.scale.as_ref(), hasher);
        for (name, param) in desc.params.iter() {
            name.hash(hasher);
            hash_numbers(param.numbers(), hasher);
            param.texture().inspect(|texture| hash_value(&texture.to_value(), hasher));
        }
        let velocities = desc.body.iter().flat_map(|body| [body.velocity, body.angular_velocity]);
        velocities.for_each(|velocity| hash_numbers(velocity.as_ref(), hasher));
        desc.follow.iter().for_each(|follow| hash_numbers(&[follow.yaw, follow.pitch], hasher));
        desc.animation.iter().for_each(|animation| hash_numbers(&[animation.time], hasher));
        let playing = node.rigging().and_then(|rigging| rigging.animator.layer(0)?.current());
        playing.inspect(|playback| hash_numbers(&[playback.time(), playback.speed()], hasher));
        hasher.finish()
    }
}

fn without_quick_parts(desc: &NodeDesc) -> NodeDesc {
    let mut rest = desc.clone();
    (rest.position, rest.rotation, rest.scale) = (glam::Vec3::ZERO, glam::Quat::IDENTITY, glam::Vec3::ONE);
    rest.params = Default::default();
    rest.body.iter_mut().for_each(|body| (body.velocity, body.angular_velocity) = Default::default());
    rest.follow.iter_mut().for_each(|follow| (follow.yaw, follow.pitch) = (0.0, 0.0));
    rest.animation.iter_mut().for_each(|animation| animation.time = 0.0);
    rest
}
