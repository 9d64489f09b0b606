//! Emitters of particles. A tick costs its births and deaths, and a frame one box for each emitter.
//!
//! Emitters stay out of the scene's hierarchy of boxes, so rays and `bounds` know nothing of them.

mod births;
mod emitter;
mod motion;
mod ring;

use std::collections::BTreeMap;

use glam::{Affine3A, Vec2, Vec4};
use maquette_core::{Bounds, Handle};
use maquette_format::{ParticleSpace, Particles, Problem, ProblemKind, Ramp, Result, limits};
use maquette_frame::{FrameData, ShownEmitter, rows_of};

use self::{
    births::Schedule,
    emitter::{Emitter, Room},
    motion::growth,
};
use crate::{
    Node, Scene,
    draw::{Context, Drawing, MaterialStack},
};

struct Entry {
    emitter: Emitter,
    instance: u32,
    /// Its rows in the table of poses that all of its particles read: the first, and how many.
    style: (u32, usize),
    /// Keeps its materials loaded.
    materials: MaterialStack,
    margin: f32,
}

#[derive(Default)]
pub struct Emitters {
    /// By node slot.
    entries: BTreeMap<u32, Entry>,
    /// The particles that their rings have room for.
    held: usize,
}

/// What `maq_particle` in `surface/particles.wgsl` reads. A number's key shares its row with the next.
fn style_rows(settings: &Particles) -> Vec<Vec4> {
    let pairs = |ramp: &Ramp| {
        let keys = ramp.keys();
        Vec::from_iter(
            (0..keys.len()).map(|at| Vec4::new(keys[at], keys[(at + 1).min(keys.len() - 1)], 0.0, 0.0)),
        )
    };
    let (sizes, opacities, colors) = (pairs(&settings.size), pairs(&settings.opacity), settings.color.keys());
    let (frames, is_local) = (settings.frames.as_vec2(), settings.space == ParticleSpace::Local);
    let fixed = [
        Vec4::new(settings.facing as u8 as f32, settings.stretch, frames.x, frames.y),
        Vec4::new(sizes.len() as f32, opacities.len() as f32, colors.len() as f32, is_local.into()),
    ];
    [&fixed[..], &sizes, &opacities, colors].concat()
}

impl Emitters {
    pub fn dress(&mut self, slot: u32, drawing: &mut Drawing, cx: &mut Context) {
        if let Some((entry, settings)) =
            self.entries.get_mut(&slot).zip(cx.nodes[slot].desc.particles.as_deref())
        {
            (entry.materials, entry.margin) = drawing.dress_emitter(entry.instance, settings, cx);
        }
    }

    pub fn remove(&mut self, slot: u32, drawing: &mut Drawing, frame: &mut FrameData) {
        let Some(mut entry) = self.entries.remove(&slot) else { return };
        entry.emitter.clear(&mut Room { table: &mut frame.poses, held: &mut self.held });
        frame.poses.free(entry.style.0, entry.style.1);
        drawing.remove_emitter(entry.instance, frame);
    }
}

impl Entry {
    /// In world space, around every square at any age and angle.
    fn bounds(&self, settings: &Particles, world: &Affine3A) -> Bounds {
        let reach = self.emitter.reach();
        let frame = if settings.space == ParticleSpace::Local { world } else { &Affine3A::IDENTITY };
        let width = settings.size.keys().iter().fold(0.0, |most, key| key.max(most)) * reach.scale;
        let radius = Vec2::new(width, width + reach.speed * settings.stretch).length() / 2.0;
        // A sheared matrix can lengthen a velocity by more than it does any axis.
        let shear = if settings.stretch > 0.0 && frame != &Affine3A::IDENTITY { 3_f32.sqrt() } else { 1.0 };
        reach.paths.transformed(frame).grown(radius * growth(frame) * shear + self.margin)
    }
}

impl Scene {
    /// Makes `count` particles at once with the node's `particles`, whether or not it is emitting. They are born where
    /// the node is now, so one emitter can be moved to several places in a tick.
    pub fn emit_particles(&mut self, node: Handle<Node>, count: usize) -> Result<()> {
        let slot = self.slot(node)?;
        let Some((entry, settings)) =
            self.emitters.entries.get_mut(&slot).zip(self.nodes[slot].desc.particles.as_deref())
        else {
            let cause = format!("{} has no particles", self.nodes[slot].label());
            return Err(Problem::invalid(cause, "give it `particles = { emitting = false }` first"));
        };
        if count > limits::EMITTER_PARTICLES {
            let cause =
                format!("{count} particles are more than the {} of one emitter", limits::EMITTER_PARTICLES);
            return Err(Problem::new(ProblemKind::Limit, cause, "emit fewer at once"));
        }
        let room = &mut Room { table: &mut self.frame.poses, held: &mut self.emitters.held };
        entry.emitter.burst(settings, count, self.frame.transforms.fresh_world(slot), room);
        Ok(())
    }

    /// Removes a node's particles at once. It goes on emitting if it was.
    pub fn clear_particles(&mut self, node: Handle<Node>) -> Result<()> {
        let slot = self.slot(node)?;
        let room = &mut Room { table: &mut self.frame.poses, held: &mut self.emitters.held };
        self.emitters.entries.get_mut(&slot).into_iter().for_each(|entry| entry.emitter.clear(room));
        Ok(())
    }

    /// How many of a node's particles are alive. It counts them one by one.
    pub fn particle_count(&self, node: Handle<Node>) -> usize {
        let entry = self.slot(node).ok().and_then(|slot| self.emitters.entries.get(&slot));
        entry.map_or(0, |entry| entry.emitter.alive(&self.frame.poses))
    }

    /// Follows a change of the node's `particles` from `old`.
    pub(crate) fn follow_particles(&mut self, slot: u32, old: Option<&Particles>) {
        self.hold_images(slot);
        self.undress(slot);
        let node = &self.nodes[slot];
        let Some(settings) = node.desc.particles.as_deref() else {
            return self.emitters.remove(slot, &mut self.drawing, &mut self.frame);
        };
        let entry = self.emitters.entries.entry(slot).or_insert_with(|| Entry {
            emitter: Emitter::new(node.serial),
            instance: self.drawing.add_emitter(slot, &mut self.frame),
            style: (0, 0),
            materials: MaterialStack::default(),
            margin: 0.0,
        });
        let (rows, table) = (style_rows(settings), &mut self.frame.poses);
        table.free(entry.style.0, entry.style.1);
        entry.style = (table.allocate(rows.len()), rows.len());
        table.rows_mut(entry.style.0, rows.len()).copy_from_slice(&rows);

        let room = &mut Room { table, held: &mut self.emitters.held };
        if old.is_some_and(|old| old.space != settings.space) {
            entry.emitter.clear(room);
        }
        if settings.emitting && !old.is_some_and(|old| old.emitting) {
            entry.emitter.start(settings, room);
        }
    }

    /// Begins a tick of `seconds`, which are 0 in a pause.
    #[doc(hidden)]
    pub fn advance_particles(&mut self, seconds: f32) {
        let (mut ended, mut spent) = (Vec::new(), Vec::new());
        for (&slot, Entry { emitter, .. }) in &mut self.emitters.entries {
            let Some(settings) = self.nodes[slot].desc.particles.as_deref() else { continue };
            let room = &mut Room { table: &mut self.frame.poses, held: &mut self.emitters.held };
            emitter.advance(settings, || self.frame.transforms.fresh_world(slot), seconds, room);

            let has_ended = emitter.schedule.has_ended(settings);
            let has_run = has_ended || emitter.ring.numbers.end > 0;
            if settings.despawn && has_run && emitter.ring.numbers.is_empty() && !Schedule::has_more(settings)
            {
                spent.push(self.nodes.handle(slot));
            } else if settings.emitting && has_ended {
                ended.push(self.nodes.handle(slot));
            }
            if std::mem::take(&mut emitter.has_overflowed) {
                let (own, all) = (limits::EMITTER_PARTICLES, limits::PARTICLES);
                let cause =
                    format!("particles are dropped: there is room for {own} in an emitter, and {all} in all");
                let problem = Problem::new(ProblemKind::Limit, cause, "lower `rate`, `burst` or `lifetime`");
                self.frame.problems.report(problem.within(self.nodes[slot].label()).warning());
            }
        }
        for node in ended {
            _ = self
                .edit(node, |desc| desc.particles.iter_mut().for_each(|settings| settings.emitting = false));
        }
        spent.into_iter().for_each(|node| _ = self.despawn(node));
    }

    /// Places this tick's births, now that game code has moved the nodes.
    #[doc(hidden)]
    pub fn settle_particles(&mut self) {
        let mut entries = std::mem::take(&mut self.emitters.entries);
        for (&slot, entry) in &mut entries {
            let Some(settings) = self.nodes[slot].desc.particles.as_deref() else { continue };
            let (world, jumped) =
                (self.frame.transforms.fresh_world(slot), self.has_snapped(self.nodes.handle(slot)));
            entry.emitter.settle(settings, world, jumped, &mut self.frame.poses);
        }
        self.emitters.entries = entries;
    }

    /// Lists the emitters for a picture of `lag` seconds ago.
    #[doc(hidden)]
    pub fn show_particles(&mut self, lag: f32) {
        self.frame.emitters.clear();
        for (&slot, entry) in
            self.emitters.entries.iter().filter(|(_, entry)| !entry.emitter.ring.numbers.is_empty())
        {
            let (node, world) = (&self.nodes[slot], &self.frame.transforms.world(slot));
            let Some(settings) = node.desc.particles.as_deref().filter(|_| node.inherited.shown) else {
                continue;
            };
            let (instance, ring, bounds) =
                (entry.instance, &entry.emitter.ring, entry.bounds(settings, world));
            let row = self.frame.instances.row_mut(instance);
            (row.palette, row.morphs, row.morph_count) =
                (entry.style.0, ring.start, entry.emitter.clock(lag));
            row.world_from_object = rows_of(world);
            self.frame.emitters.extend(
                (!bounds.is_empty() && bounds.size().is_finite()).then(|| ShownEmitter {
                    instance,
                    bounds,
                    spans: ring.spans(),
                }),
            );
        }
        self.frame.emitters.sort_unstable_by_key(|emitter| emitter.instance);
    }
}
