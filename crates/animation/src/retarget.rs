//! Fits one character's clip to another's proportions.
//!
//! Exporters write a position curve for every joint, though most only repeat a bone's length. Those give way to
//! the target's own offsets. The joints that carry the body, such as the hips, travel in proportion to its
//! height. Rotations are played as they are, so both skeletons must agree on each joint's axes.

use glam::{Affine3A, Quat, Vec3A, Vec4};
use maquette_core::{BitSet, Transform, largest_scale};
use maquette_format::Channel;

use crate::{Rig, tracks::Track};

/// A share of the skeleton's size below which a length is noise.
const NEGLIGIBLE: f32 = 1e-3;
/// How far the ratio of heights may be from that of bone lengths, before a crouching rest pose is suspected.
const PLAUSIBLE: f32 = 1.6;

pub(crate) fn retarget(tracks: &mut [Track], moved: &BitSet, rig: &Rig, source: &Rig) {
    let twins: Vec<_> = (0..rig.joint_count()).map(|joint| source.find(rig.name(joint))).collect();
    let size = source.rest_in_model().iter().map(|place| place.translation.length()).fold(0.0, f32::max);
    let carriers = carriers(source, size);
    let ratio = height_ratio(rig, source, &twins, &carriers);

    for track in tracks {
        let joint = track.slot.joint();
        let Some(twin) = twins[joint] else { continue };
        let (ours, theirs) = (parent_at_rest(rig, joint), parent_at_rest(source, twin));
        let own_rest = track.slot.read(rig.rest());
        let their_unit = largest_scale(&theirs);
        let stretch =
            Some(ratio * their_unit / largest_scale(&ours)).filter(|it| it.is_normal()).unwrap_or(1.0);
        // The two files may stand their skeletons on differently turned nodes, unless the clip turns those too.
        let turn = if carriers[twin] && !rig.parent(joint).is_some_and(|parent| moved.contains(parent)) {
            Transform::from_affine(&ours).rotation.inverse() * Transform::from_affine(&theirs).rotation
        } else {
            Quat::IDENTITY
        };
        match track.slot.channel() {
            Channel::Position if carriers[twin] => {
                track.map(|row| (turn * Vec3A::from_vec4(row) * stretch).extend(0.0), Vec4::ZERO);
            }
            Channel::Position => {
                let their_rest = source.rest()[twin].position.extend(0.0);
                let tolerance = NEGLIGIBLE * size / their_unit;
                if track.constant(tolerance).is_some_and(|value| value.abs_diff_eq(their_rest, tolerance)) {
                    track.map(|_| Vec4::ZERO, own_rest);
                } else {
                    track.map(|row| row * stretch, own_rest - their_rest * stretch);
                }
            }
            Channel::Rotation => track.map(|row| (turn * Quat::from_vec4(row)).into(), Vec4::ZERO),
            _ => {
                let factor = rig.rest()[joint].scale / source.rest()[twin].scale;
                if factor.is_finite() {
                    track.map(|row| row * factor.extend(0.0), Vec4::ZERO);
                }
            }
        }
    }
}

fn parent_at_rest(rig: &Rig, joint: usize) -> Affine3A {
    rig.parent(joint).map_or(Affine3A::IDENTITY, |parent| rig.rest_in_model()[parent])
}

/// For each joint, whether all its ancestors lie on the ground: its offset is then a place, not a bone.
fn carriers(rig: &Rig, size: f32) -> Vec<bool> {
    let mut carriers: Vec<bool> = Vec::with_capacity(rig.joint_count());
    for joint in 0..rig.joint_count() {
        let grounded = parent_at_rest(rig, joint).translation.y.abs() <= NEGLIGIBLE * size;
        carriers.push(grounded && rig.parent(joint).is_none_or(|parent| carriers[parent]));
    }
    carriers
}

fn height_ratio(rig: &Rig, source: &Rig, twins: &[Option<usize>], carriers: &[bool]) -> f32 {
    let place = |rig: &Rig, joint: usize| rig.rest_in_model()[joint].translation;
    let length = |rig: &Rig, joint: usize| place(rig, joint).distance(parent_at_rest(rig, joint).translation);
    let (mut bones, mut heights) = ((0.0, 0.0), (0.0, 0.0));
    for (joint, twin) in twins.iter().enumerate().filter_map(|(joint, twin)| Some((joint, (*twin)?))) {
        if carriers[twin] {
            continue;
        }
        bones = (bones.0 + length(rig, joint), bones.1 + length(source, twin));
        if source.parent(twin).is_some_and(|hips| carriers[hips]) {
            let height = |rig: &Rig, joint: usize| parent_at_rest(rig, joint).translation.y;
            heights = (heights.0 + height(rig, joint), heights.1 + height(source, twin));
        }
    }
    let (by_bones, by_hips): (f32, f32) = (bones.0 / bones.1, heights.0 / heights.1);
    if !by_bones.is_normal() || (by_bones - 1.0).abs() < NEGLIGIBLE {
        // One character, whatever pose each file happens to store.
        1.0
    } else if (1.0 / PLAUSIBLE..PLAUSIBLE).contains(&(by_hips / by_bones)) {
        by_hips
    } else {
        by_bones
    }
}
