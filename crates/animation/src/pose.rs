//! One instance's joints as flat arrays, and the blending of layers into them.

use glam::{Affine3A, Mat4, Vec4};
use maquette_core::BitSet;
use maquette_format::{Channel, Mesh};

use crate::{
    AnimatedValue, BoundClip, Layer, Local, Rig, curve::Turn, rig::Slot, root_motion::Root, values::Values,
};

/// Where every joint of one rig is.
#[derive(Clone)]
pub struct Pose {
    locals: Vec<Local>,
    in_model: Vec<Affine3A>,
    moved: BitSet,
    values: Values,
    /// For each slot, the mean of a layer's clips so far, and their weight. Empty until something blends.
    mixed: Vec<(Vec4, f32)>,
}

impl Pose {
    /// The rest pose.
    pub fn new(rig: &Rig) -> Self {
        let (locals, in_model) = (rig.rest().to_vec(), rig.rest_in_model().to_vec());
        Self { locals, in_model, moved: BitSet::default(), values: Values::default(), mixed: Vec::new() }
    }

    /// Each joint's place in its parent.
    pub fn locals(&self) -> &[Local] {
        &self.locals
    }

    /// For changing joints by hand, between [`Animator::sample`](crate::Animator::sample) and [`Self::compose`].
    pub fn locals_mut(&mut self) -> &mut [Local] {
        &mut self.locals
    }

    /// Each joint's place in the model.
    pub fn in_model(&self) -> &[Affine3A] {
        &self.in_model
    }

    /// The joints whose place in their parent the playing clips set.
    pub fn moved(&self) -> &BitSet {
        &self.moved
    }

    /// Every morph, parameter and property that a clip drives or once drove; those of the past have no weight.
    pub fn values(&self) -> impl ExactSizeIterator<Item = AnimatedValue<'_>> {
        self.values.iter()
    }

    /// Turns the resting morph weights of `mesh`, on the node `joint`, into those that show.
    pub fn blend_morphs(&self, joint: usize, mesh: &Mesh, weights: &mut [f32]) {
        for value in
            self.values().filter(|value| value.joint == Some(joint) && value.channel == Channel::Morph)
        {
            let named = || mesh.morphs.iter().position(|target| target.name == value.name);
            let first = if value.name.is_empty() { Some(0) } else { named() };
            value.blend_into(first.and_then(|first| weights.get_mut(first..)).unwrap_or_default());
        }
    }

    /// Brings [`Self::in_model`] up to date with [`Self::locals`].
    pub fn compose(&mut self, rig: &Rig) {
        rig.compose(&self.locals, &mut self.in_model);
    }

    /// For each joint of a skin, the three rows of the matrix from the mesh's space to the model's.
    /// `out` should hold [`Rig::palette_len`] of them.
    pub fn write_palette(&self, rig: &Rig, skin: usize, out: &mut [[Vec4; 3]]) {
        for (rows, (joint, inverse_bind)) in out.iter_mut().zip(rig.skin(skin)) {
            let Affine3A { matrix3: axes, translation } = self.in_model[*joint] * *inverse_bind;
            // The cast keeps whatever is in each fourth lane, which only reaches the row that is dropped.
            let columns = [axes.x_axis, axes.y_axis, axes.z_axis, translation];
            let turned = bytemuck::cast::<_, Mat4>(columns).transpose();
            *rows = [turned.x_axis, turned.y_axis, turned.z_axis];
        }
    }

    pub(crate) fn reset(&mut self, rig: &Rig) {
        self.locals.copy_from_slice(rig.rest());
        self.moved.clear();
        self.values.begin();
    }

    /// Lays a layer's clips over the pose. Whatever weight they leave unused on a slot stays with the pose.
    pub(crate) fn apply(&mut self, layer: &Layer, root: Option<&Root>) {
        let root = root.filter(|root| layer.covers(root.joint()));
        let mut blending = false;
        for (playback, weight) in layer.shares() {
            let (clip, time) = (playback.clip(), playback.time());
            let root = root.filter(|root| root.is_moved_by(clip));
            for word in 0..self.locals.len().div_ceil(64) {
                let allowed = layer.mask().map_or(u64::MAX, |mask| mask.word(word));
                self.moved.insert_word(word, clip.moved.word(word) & allowed);
            }
            root.inspect(|root| self.moved.insert(root.joint()));

            if weight == 1.0 && !blending && layer.mask().is_none() {
                let slots: &mut [Vec4] = bytemuck::cast_slice_mut(&mut self.locals);
                sample(clip, time, root, |slot, value| slots[slot.index()] = value);
            } else {
                blending = true;
                self.mixed.resize(3 * self.locals.len(), (Vec4::ZERO, 0.0));
                sample(clip, time, root, |slot, value| {
                    if layer.covers(slot.joint()) {
                        let (mean, total) = &mut self.mixed[slot.index()];
                        *total += weight;
                        *mean = mix(slot, *mean, value, weight / *total);
                    }
                });
            }
            for (target, curve) in &clip.values {
                if target.joint.is_none_or(|joint| layer.covers(joint)) {
                    self.values.add(target, &clip.clip().curves[*curve], time, weight);
                }
            }
        }
        self.values.end_layer();
        if blending {
            let slots: &mut [Vec4] = bytemuck::cast_slice_mut(&mut self.locals);
            for slot in self.moved.iter().flat_map(Slot::of) {
                let (mean, total) = std::mem::take(&mut self.mixed[slot.index()]);
                if total > 0.0 {
                    slots[slot.index()] = mix(slot, slots[slot.index()], mean, total);
                }
            }
        }
    }
}

/// Gives `emit` each slot that the clip sets, once, with the root's travel taken out.
#[inline(always)]
fn sample(clip: &BoundClip, time: f32, root: Option<&Root>, mut emit: impl FnMut(Slot, Vec4)) {
    let Some(root) = root else { return clip.tracks.sample(time, emit) };
    let [position, rotation, _] = Slot::of(root.joint());
    clip.tracks.sample(time, |slot, value| {
        if slot != position && slot != rotation {
            emit(slot, value);
        }
    });
    let in_place = root.in_place(clip, time);
    emit(position, in_place.position.extend(0.0));
    emit(rotation, in_place.rotation.into());
}

#[inline]
fn mix(slot: Slot, from: Vec4, to: Vec4, fraction: f32) -> Vec4 {
    if fraction >= 1.0 {
        to
    } else if slot.channel() == Channel::Rotation {
        Turn::new(fraction).between(from, to)
    } else {
        from + (to - from) * fraction
    }
}
