//! Shows the scene between two ticks.
//!
//! Nodes that moved in the last tick, and skins that were posed, are put part of the way back for one frame, and
//! then get the very bits that they had. So lights, cameras, boxes and children follow with no code of their own, and
//! game code, which never runs in between, cannot tell. Nothing is kept unless a window asks.

use std::collections::BTreeMap;

use glam::{Affine3A, Vec3, Vec4};
use maquette_core::{BitSet, Handle, Transform};
use maquette_format::Result;

use crate::{Node, Scene, draw::Palette};

/// A pose from longer ago says too little of the one just before this tick's.
const MOST_TICKS_APART: u64 = 4;

#[derive(Default)]
pub struct Trails {
    is_kept: bool,
    ticks: u64,
    /// Where each node was when this tick began, by slot.
    before: Vec<Transform>,
    /// The same for the joints that nodes follow.
    joints_before: BTreeMap<u32, Affine3A>,
    moved: BitSet,
    snapped: BitSet,
    /// By the node that holds the model.
    skins: BTreeMap<u32, SkinTrail>,
    /// The true matrices of the nodes that are blended just now.
    displaced: Vec<(u32, Affine3A)>,
    /// The skins that are blended just now.
    posed: Vec<u32>,
}

/// The joint matrices of the last two ticks that were drawn. Those in between are never posed.
struct SkinTrail {
    holder: Handle<Node>,
    rows: [Vec<Vec4>; 2],
    ticks: [u64; 2],
}

impl Trails {
    #[inline]
    pub fn note_move(&mut self, slot: u32) {
        if self.is_kept {
            self.moved.insert(slot as usize);
        }
    }

    pub fn snap(&mut self, slot: u32) {
        self.note_move(slot);
        self.snapped.insert(slot as usize);
    }
}

fn rows_of(palette: &Palette) -> std::ops::Range<usize> {
    palette.start as usize..palette.start as usize + palette.joints * 3
}

/// Half way between two matrices that are turned far apart lies one that is squashed.
fn are_near(before: Vec3, now: Vec3) -> bool {
    before.dot(now) >= 0.5 * before.length() * now.length()
}

impl Scene {
    /// Has the node drawn at once where this tick leaves it. Otherwise a window shows it on its way there.
    pub fn snap(&mut self, node: Handle<Node>) -> Result<()> {
        self.slot(node).map(|slot| self.trails.snap(slot))
    }

    /// Puts the node at a point in world space, and [snaps](Self::snap) it there.
    pub fn teleport(&mut self, node: Handle<Node>, position: Vec3) -> Result<()> {
        self.set_world_position(node, position).and_then(|()| self.snap(node))
    }

    /// Whether it or an ancestor snaps in this tick.
    #[doc(hidden)]
    pub fn has_snapped(&self, node: Handle<Node>) -> bool {
        self.slot(node)
            .is_ok_and(|slot| self.tree.upwards(slot).any(|it| self.trails.snapped.contains(it as usize)))
    }

    /// Notes where everything is, before a tick moves it.
    #[doc(hidden)]
    pub fn begin_trails(&mut self) {
        let mut trails = std::mem::take(&mut self.trails);
        if trails.is_kept {
            trails.ticks += 1;
            trails.before.resize(self.nodes.slot_count(), Transform::IDENTITY);
            for slot in trails.moved.iter().map(|slot| slot as u32) {
                trails.joints_before.remove(&slot);
                let Some(node) = self.nodes.at(slot) else { continue };
                trails.before[slot as usize] = node.desc.transform();
                trails.joints_before.extend(self.joint_matrix(slot).map(|joint| (slot, joint)));
            }
            trails.moved.clear();
        }
        trails.snapped.clear();
        self.trails = trails;
    }

    /// Puts what moves `share` of the way from the last tick to this one, until [`unblend`](Self::unblend).
    #[doc(hidden)]
    pub fn blend(&mut self, share: f32) {
        self.pose_models();
        let mut trails = std::mem::take(&mut self.trails);
        if !std::mem::replace(&mut trails.is_kept, true) {
            self.nodes.iter().for_each(|(slot, _)| trails.snap(slot));
        }
        for slot in trails.moved.iter().filter(|&slot| !trails.snapped.contains(slot)).map(|slot| slot as u32)
        {
            let Some(node) = self.nodes.at(slot).filter(|_| share < 1.0) else { continue };
            let (before, now) = (&trails.before[slot as usize], node.desc.transform());
            // A mirror image is not reached by shrinking to nothing.
            let is_mirrored = (before.scale * now.scale).min_element() < 0.0;
            let mut local = Affine3A::from_scale_rotation_translation(
                if is_mirrored { now.scale } else { before.scale.lerp(now.scale, share) },
                before.rotation.slerp(now.rotation, share),
                before.position + (now.position - before.position) * share,
            );
            if let Some(joint) = self.joint_matrix(slot) {
                local = blend_joint(trails.joints_before.get(&slot).unwrap_or(&joint), &joint, share) * local;
            }
            trails.displaced.push((slot, self.frame.transforms.set_local(slot, local)));
        }
        self.blend_skins(&mut trails, share);
        self.trails = trails;
    }

    fn blend_skins(&mut self, trails: &mut Trails, share: f32) {
        let tick = trails.ticks;
        trails.skins.retain(|&slot, skin| {
            self.nodes.get(skin.holder).is_some()
                && (self.playing.contains(slot as usize) || skin.rows[0] != skin.rows[1])
        });
        for slot in self.playing.iter().map(|slot| slot as u32) {
            let holder = self.nodes.handle(slot);
            trails.skins.entry(slot).or_insert_with(|| SkinTrail {
                holder,
                rows: Default::default(),
                ticks: [0; 2],
            });
        }
        for (&slot, SkinTrail { rows, ticks, .. }) in &mut trails.skins {
            let palettes = self.nodes[slot].rigging().map_or(&[][..], |rigging| &rigging.palettes);
            if ticks[1] != tick {
                rows.swap(0, 1);
                *ticks = [ticks[1], tick];
            }
            let [before, now] = rows;
            now.clear();
            palettes.iter().for_each(|palette| now.extend_from_slice(&self.frame.poses[rows_of(palette)]));
            let apart = ticks[1] - ticks[0];
            let is_smooth = (1..=MOST_TICKS_APART).contains(&apart)
                && !trails.snapped.contains(slot as usize)
                && before.len() == now.len()
                && before.iter().zip(&*now).all(|(before, now)| are_near(before.truncate(), now.truncate()));
            if is_smooth && share < 1.0 && before != now {
                let back = (1.0 - share) / apart as f32;
                let mut blended = before.iter().zip(&*now).map(|(before, now)| now.lerp(*before, back));
                for palette in palettes {
                    let rows = self.frame.poses.rows_mut(palette.start, palette.joints * 3);
                    rows.iter_mut().zip(&mut blended).for_each(|(row, blended)| *row = blended);
                }
                self.unposed.insert(slot as usize);
                trails.posed.push(slot);
            }
        }
    }

    #[doc(hidden)]
    pub fn unblend(&mut self) {
        self.trails
            .displaced
            .drain(..)
            .for_each(|(slot, local)| _ = self.frame.transforms.set_local(slot, local));
        for slot in self.trails.posed.drain(..) {
            let mut rest = &self.trails.skins[&slot].rows[1][..];
            for palette in self.nodes[slot].rigging().into_iter().flat_map(|rigging| &rigging.palettes) {
                let rows = self.frame.poses.rows_mut(palette.start, palette.joints * 3);
                rest.split_off(..rows.len()).inspect(|own| rows.copy_from_slice(own));
            }
            self.unposed.insert(slot as usize);
        }
    }
}

/// As the skin around it is blended.
fn blend_joint(before: &Affine3A, now: &Affine3A, share: f32) -> Affine3A {
    if !(0..3).all(|axis| are_near(before.matrix3.col(axis).into(), now.matrix3.col(axis).into())) {
        return *now;
    }
    Affine3A {
        matrix3: before.matrix3 * (1.0 - share) + now.matrix3 * share,
        translation: before.translation.lerp(now.translation, share),
    }
}
