//! Turns nodes' meshes into instances and batches in the frame data, and keeps them current.

mod blocks;
mod emitters;
mod finish;
mod interner;
mod looks;
mod shape;

use std::sync::Arc;

pub use finish::{MaterialStack, load_material};
use glam::{Affine3A, Vec4};
use interner::Interner;
pub use looks::{Context, Looks};
use maquette_assets::Asset;
use maquette_core::{Bounds, Bvh, Pool};
use maquette_format::{Blend, Mesh, Problem, ProblemKind, ShaderForm, builtin};
use maquette_frame::{Batch, DrawKey, FrameData, InstanceRow, Moves, RenderState};
pub use shape::Shape;

use crate::tree::{NONE, some};

/// A range of joint matrices in the table of poses.
#[derive(Clone, Copy)]
pub struct Palette {
    pub start: u32,
    pub joints: usize,
}

impl Palette {
    pub fn matrices(self, frame: &FrameData) -> &[[Vec4; 3]] {
        frame.poses[self.start as usize..][..self.joints * 3].as_chunks().0
    }
}

/// One mesh, or one voxel world, on one node.
pub struct Instance {
    pub node: u32,
    pub shape: u32,
    /// If it is part of a model: which material slot it has, and the materials that fill that.
    pub slot: Option<(u32, Arc<MaterialStack>)>,
    pub palette: Option<Palette>,
    morphing: Option<Box<Morphing>>,
    /// The count of updates when it was added.
    pub born: u64,
    place_in_shape: u32,
    look: u32,
    batch: u32,
    margin: f32,
    shown: bool,
}

/// One weight for each morph target. Most instances have none.
#[derive(Default)]
struct Morphing {
    /// What its model gives it.
    resting: Box<[f32]>,
    drawn: Box<[f32]>,
}

impl Instance {
    pub fn weights(&self) -> &[f32] {
        self.morphing.as_ref().map_or(&[], |morphing| &morphing.drawn)
    }

    pub fn set_resting_weights(&mut self, weights: &[f32]) {
        if !weights.is_empty() || self.morphing.is_some() {
            self.morphing.get_or_insert_default().resting = weights.into();
        }
    }
}

/// Where an instance's box in its own space is kept.
#[derive(Clone, Copy)]
enum Extent {
    Hidden,
    OfShape(u32),
    Own,
}

/// What moving an instance needs, kept apart from the rest so that it is dense.
#[derive(Clone, Copy)]
struct Placing {
    extent: Extent,
    /// The next instance of the same node.
    next: u32,
}

#[derive(Default)]
pub struct Drawing {
    pub instances: Pool<Instance>,
    /// By asset id.
    pub shapes: Interner<u64, Shape>,
    pub looks: Looks,
    pub updates: u64,
    placings: Vec<Placing>,
    /// By instance, as far as the last that has one of its own.
    own_bounds: Vec<Bounds>,
    batches: Interner<Batch, ()>,
    standard: MaterialStack,
}

impl Drawing {
    /// Adds an instance before `next` in its node's list. It is drawn once it has been [`dress`](Self::dress)ed.
    pub fn add(&mut self, node: u32, mesh: &Asset<Mesh>, next: u32, frame: &mut FrameData) -> u32 {
        let shape = self.shapes.acquire(mesh.id(), || Shape::new(mesh.clone(), Vec::new()));
        let instance =
            self.add_instance(node, (shape, self.shapes[shape].instances.len() as u32), next, frame);
        self.shapes[shape].instances.push(instance);
        instance
    }

    fn add_instance(
        &mut self,
        node: u32,
        (shape, place_in_shape): (u32, u32),
        next: u32,
        frame: &mut FrameData,
    ) -> u32 {
        let instance = self.instances.insert(Instance {
            node,
            shape,
            slot: None,
            palette: None,
            morphing: None,
            born: self.updates,
            place_in_shape,
            look: NONE,
            batch: NONE,
            margin: 0.0,
            shown: false,
        });
        let (instance, count) = (instance.slot(), self.instances.slot_count());
        let placing = Placing { extent: Extent::Hidden, next };
        self.placings.resize(count, placing);
        self.placings[instance as usize] = placing;
        frame.keys.resize(count, DrawKey::default());
        frame.moves.carriers.resize(count, NONE);
        frame.moves.carriers[instance as usize] = node;
        frame.instances.grow_to(count);
        *frame.instances.row_mut(instance) = InstanceRow::default();
        instance
    }

    /// Removes those of a node's instances that `doomed` picks, and returns the first of the rest.
    pub fn remove(
        &mut self,
        mut first: u32,
        doomed: impl Fn(&Instance) -> bool,
        frame: &mut FrameData,
    ) -> u32 {
        let (mut cursor, mut last_kept) = (first, None);
        while let Some(slot) = some(cursor) {
            cursor = self.placings[slot as usize].next;
            if !doomed(&self.instances[slot]) {
                last_kept = Some(slot);
                continue;
            }
            *last_kept.map_or(&mut first, |kept| &mut self.placings[kept as usize].next) = cursor;
            let instance = self.instances.remove(slot).expect("listed instances are live");
            frame.bvh.remove(slot);
            frame.moves.unwritten.remove(slot as usize);
            frame.poses.free(frame.instances[slot as usize].morphs, instance.weights().len());
            self.release(instance.look, instance.batch, frame);
            if instance.is_world() {
                frame.placed_worlds.remove(&slot);
                continue;
            }

            let siblings = &mut self.shapes[instance.shape].instances;
            siblings.swap_remove(instance.place_in_shape as usize);
            if let Some(&moved) = siblings.get(instance.place_in_shape as usize) {
                self.instances[moved].place_in_shape = instance.place_in_shape;
            }
            self.shapes.release(instance.shape);
        }
        first
    }

    fn release(&mut self, look: u32, batch: u32, frame: &mut FrameData) {
        if look != NONE {
            self.looks.release(look, frame);
        }
        if batch != NONE && self.batches.release(batch).is_some() {
            frame.batches[batch as usize] = None;
            frame.changed_batches.insert(batch as usize);
        }
    }

    #[inline]
    pub fn next(&self, instance: u32) -> Option<u32> {
        some(self.placings[instance as usize].next)
    }

    /// Reads a replaced mesh again, and returns the nodes that must be dressed again.
    pub fn reload_mesh(&mut self, id: u64) -> impl Iterator<Item = u32> {
        let shape = self.shapes.find(&id);
        if let Some(shape) = shape.map(|shape| &mut self.shapes[shape]) {
            *shape = Shape::new(shape.asset.clone(), std::mem::take(&mut shape.instances));
        }
        let this = &*self;
        shape
            .into_iter()
            .flat_map(|shape| &this.shapes[shape].instances)
            .map(|&instance| this.instances[instance].node)
    }

    /// Gives an instance the look, state and morph weights that its node now has, and places it.
    pub fn dress(&mut self, slot: u32, cx: &mut Context) {
        if self.instances[slot].is_world() {
            return self.dress_world(slot, cx);
        }
        let look = self.acquire_look(slot, cx);
        let instance = &mut self.instances[slot];
        let (node, shape) = (&cx.nodes[instance.node], &self.shapes[instance.shape]);
        let (inherited, (written, finish)) = (&node.inherited, self.looks.get(look));

        let material = &finish.material;
        let blend = inherited.blend.or(material.blend).unwrap_or_default();
        let solid = matches!(blend, Blend::Opaque | Blend::Mask);
        let key = Batch {
            mesh: shape.mesh.clone(),
            shader: finish.shader.clone(),
            textures: written.textures.clone(),
            state: RenderState {
                blend,
                cull: inherited.cull.or(material.cull).unwrap_or_default(),
                depth_test: inherited.depth_test.or(material.depth_test).unwrap_or(true),
                depth_write: inherited.depth_write.or(material.depth_write).unwrap_or(solid),
                cast_shadows: inherited.cast_shadows.or(material.cast_shadows).unwrap_or(solid),
            },
            skinned: instance.palette.is_some() && shape.mesh.influences().next().is_some(),
            particles: false,
            names: [shape.name.clone(), finish.shader_name.clone()],
        };
        let batch = Self::enter_batch(&mut self.batches, slot, key, cx.frame);
        let row = cx.frame.instances.row_mut(slot);
        (row.params, row.palette) = (written.row, instance.palette.map_or(0, |palette| palette.start));
        instance.margin = inherited.margin.or(material.margin).unwrap_or(0.0);
        instance.shown = inherited.shown;
        let old =
            (std::mem::replace(&mut instance.look, look), std::mem::replace(&mut instance.batch, batch));
        self.release(old.0, old.1, cx.frame);
        self.weigh_morphs(slot, cx);
        self.reshape(slot, cx.frame);
    }

    /// Makes the instance a user of the batch `key`, and returns that batch's number.
    fn enter_batch(batches: &mut Interner<Batch, ()>, slot: u32, key: Batch, frame: &mut FrameData) -> u32 {
        let mut is_new = false;
        let batch = batches.acquire(key, || is_new = true);
        if is_new {
            frame.batches.resize(frame.batches.len().max(batch as usize + 1), None);
            frame.batches[batch as usize] = Some(batches.key(batch).clone());
            frame.changed_batches.insert(batch as usize);
        }
        frame.keys[slot as usize] = DrawKey::new(batch, false);
        batch
    }

    fn acquire_look(&mut self, slot: u32, cx: &mut Context) -> u32 {
        let instance = &self.instances[slot];
        let (node, shape) = (&cx.nodes[instance.node], &self.shapes[instance.shape]);
        let inherited = some(node.inherited.material_from).and_then(|from| cx.nodes[from].material.clone());
        let inherited = inherited.map(MaterialStack::of);
        let stack = inherited
            .as_ref()
            .or(instance.slot.as_ref().map(|(_, stack)| &**stack))
            .unwrap_or(&self.standard);
        let look = self.looks.acquire(stack, ShaderForm::Surface, node.inherited.scope, cx);

        let (_, finish) = self.looks.get(look);
        let Some(stream) = shape.missing_stream(&finish.shader) else { return look };
        cx.frame.problems.report_once((&shape.name, &finish.shader_name, stream), || {
            let (node, shader, mesh) = (node.label(), &finish.shader_name, &shape.name);
            let cause = format!(
                "{node}: the shader \"{shader}\" reads the stream `{stream}`, which the mesh \"{mesh}\" lacks"
            );
            Problem::new(
                ProblemKind::Shader,
                cause,
                "export the mesh with that attribute, or pick another shader",
            )
        });
        self.looks.release(look, cx.frame);
        let placeholder =
            MaterialStack::of(load_material(builtin::PLACEHOLDER, cx.assets, &mut cx.frame.problems));
        self.looks.acquire(&placeholder, ShaderForm::Surface, NONE, cx)
    }

    /// Each weight comes from the node, else from the node that holds its model, else from the model; then clips
    /// have their say.
    fn weigh_morphs(&mut self, slot: u32, cx: &mut Context) {
        let instance = &mut self.instances[slot];
        let mesh = &self.shapes[instance.shape].mesh;
        let targets = &mesh.morphs;
        if targets.is_empty() && instance.morphing.is_none() {
            return;
        }
        let Morphing { resting, drawn } = &mut **instance.morphing.get_or_insert_default();
        let mut start = cx.frame.instances[slot as usize].morphs;
        if drawn.len() != targets.len() {
            cx.frame.poses.free(start, drawn.len());
            start = cx.frame.poses.allocate(targets.len());
            *drawn = vec![0.0; targets.len()].into();
        }
        let node = &cx.nodes[instance.node];
        let holder = node.part_of.map_or(node, |holder| &cx.nodes[holder]);
        for (index, (weight, target)) in drawn.iter_mut().zip(targets).enumerate() {
            let set = node.desc.morphs.get(&target.name).or(holder.desc.morphs.get(&target.name));
            *weight = set.or(resting.get(index)).copied().unwrap_or(0.0);
        }
        if let Some(rigging) = holder.rigging().filter(|_| instance.slot.is_some() && !targets.is_empty()) {
            rigging.pose.blend_morphs(node.index_in_model as usize, mesh, drawn);
        }

        let used = drawn.iter().enumerate().filter(|(_, weight)| **weight != 0.0);
        let rows = cx.frame.poses.rows_mut(start, targets.len()).iter_mut();
        let count = rows
            .zip(used)
            .map(|(row, (index, &weight))| *row = Vec4::new(index as f32, weight, 0.0, 0.0))
            .count();
        let row = cx.frame.instances.row_mut(slot);
        (row.morphs, row.morph_count) = (start, count as u32);
    }

    /// Fits an instance's box to its present pose.
    pub fn reshape(&mut self, slot: u32, frame: &mut FrameData) {
        let instance = &self.instances[slot];
        frame.transforms.loosen(instance.node);
        if !instance.shown {
            self.placings[slot as usize].extent = Extent::Hidden;
            return frame.bvh.remove(slot);
        }
        let shape = || &self.shapes[instance.shape];
        let palette = instance.palette.filter(|_| self.batch(slot).is_some_and(|batch| batch.skinned));
        let bounds = match palette {
            _ if instance.is_world() => frame.placed_worlds[&slot].bounds,
            Some(palette) => {
                shape().skin_bounds().posed_with_morphs(palette.matrices(frame), instance.weights())
            }
            None => shape().bounds(instance.weights()),
        };
        let bounds = bounds.grown(instance.margin);
        self.placings[slot as usize].extent = if !instance.is_world() && bounds == shape().resting_bounds {
            Extent::OfShape(instance.shape)
        } else {
            self.own_bounds.resize(self.own_bounds.len().max(slot as usize + 1), Bounds::EMPTY);
            self.own_bounds[slot as usize] = bounds;
            Extent::Own
        };
        self.place(slot, &frame.transforms.world(instance.node), &mut frame.moves, &mut frame.bvh);
    }

    pub fn batch(&self, instance: u32) -> Option<&Batch> {
        some(self.instances[instance].batch).map(|batch| self.batches.key(batch))
    }

    /// An instance's box in its own space, if it shows.
    #[inline(always)]
    fn extent(&self, slot: u32) -> Option<&Bounds> {
        match self.placings[slot as usize].extent {
            Extent::Hidden => None,
            Extent::OfShape(shape) => Some(&self.shapes[shape].resting_bounds),
            Extent::Own => Some(&self.own_bounds[slot as usize]),
        }
    }

    /// For each instance that shows in the list from `first`: its box, unless it is a world or has a skin.
    pub fn rigid_bounds(&self, first: u32) -> impl Iterator<Item = Option<(u32, Bounds)>> {
        std::iter::successors(some(first), |&slot| self.next(slot)).filter_map(|slot| {
            let (instance, bounds) = (&self.instances[slot], *self.extent(slot)?);
            Some((!instance.is_world() && instance.palette.is_none()).then_some((slot, bounds)))
        })
    }

    /// Moves an instance, and returns the next of its node.
    #[inline(always)]
    pub fn place(&self, slot: u32, world: &Affine3A, moves: &mut Moves, bvh: &mut Bvh) -> Option<u32> {
        if let Some(bounds) = self.extent(slot) {
            moves.unwritten.insert(slot as usize);
            bvh.set(slot, bounds.transformed(world));
        }
        self.next(slot)
    }
}
