//! What has begun and ended: contacts, and visits to triggers.
//!
//! Each step lists the pairs of nodes that meet, and the events are the difference from the last list. So a compound
//! or a voxel world gives one event however many of its parts touch, every beginning has its end even if a node is
//! removed, and the order depends on nothing but the nodes.

use std::collections::BTreeSet;

use glam::Vec3;
use maquette_core::{BitSet, Handle};
use maquette_scene::{Node, Scene};
use rapier3d::{geometry::ContactPair, parry::query};

use crate::{
    Few, Physics, Simulation,
    pose::{ours, theirs},
    solids::{Solid, SolidId},
};

/// Metres of gap that count as a touch.
const TOUCH: f32 = 0.005;
/// How far back a passing meeting is looked for before it is noted again.
const RECENT: usize = 64;

/// What a [`PhysicsEvent`] tells of.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum PhysicsEventKind {
    /// Two things have begun to touch. One is a dynamic body or a character.
    Contact,
    /// They have parted, or one has been removed.
    ContactEnd,
    /// `other`, a character or a body that is not static, has entered the trigger `node`.
    TriggerEnter,
    /// It has left, or one of the two has been removed.
    TriggerExit,
}

/// Something that began or ended in the last step.
///
/// ```
/// # use maquette::{glam::*, *};
/// # let mut engine = Engine::new();
/// # let scene = engine.scene();
/// scene.spawn(NodeDesc::new().collider(Collider::sphere(2.0).trigger(true)))?;
/// scene.spawn(NodeDesc::new().character(Character::sphere(0.5)))?;
/// engine.tick();
/// assert_eq!(engine.physics().events()[0].kind, PhysicsEventKind::TriggerEnter);
/// # Ok::<(), Problem>(())
/// ```
#[derive(Clone, Copy, PartialEq, Debug)]
#[non_exhaustive]
pub struct PhysicsEvent {
    pub kind: PhysicsEventKind,
    /// The trigger, or one of the two that touch. A collider that is part of a body is named by the body's node.
    pub node: Handle<Node>,
    pub other: Handle<Node>,
    /// Where a contact began, in world space. It is zero for the other kinds, like the two below.
    pub position: Vec3,
    /// From `other` towards `node`.
    pub normal: Vec3,
    /// Metres a second at which they came together.
    pub speed: f32,
}

impl PhysicsEvent {
    pub(crate) fn new(kind: PhysicsEventKind, node: Handle<Node>, other: Handle<Node>) -> Self {
        Self { kind, node, other, position: Vec3::ZERO, normal: Vec3::ZERO, speed: 0.0 }
    }

    fn key(&self) -> [u64; 2] {
        [self.node, self.other].map(|node| node.to_bits().rotate_left(32))
    }

    /// The same as `other` sees it.
    #[must_use]
    pub fn reversed(self) -> Self {
        Self { node: self.other, other: self.node, normal: Vec3::ZERO - self.normal, ..self }
    }

    fn ordered(self) -> Self {
        if self.node.slot() < self.other.slot() { self } else { self.reversed() }
    }
}

#[derive(Default)]
pub struct Meetings {
    pub events: Vec<PhysicsEvent>,
    /// The beginnings of what goes on, in the order of their keys.
    contacts: Vec<PhysicsEvent>,
    visits: Vec<PhysicsEvent>,
    /// Triggers and their visitors.
    overlaps: BTreeSet<(SolidId, SolidId)>,
    /// Solids that have moved, come or gone since the overlaps were found.
    pub unchecked: BitSet,
    /// What characters have met since the last step, if only in passing.
    passed: Vec<PhysicsEvent>,
    has_passing_visits: bool,
    /// The list that is being made; empty otherwise.
    now: Vec<PhysicsEvent>,
}

impl Meetings {
    /// Notes each pair once, so that moves in a long pause do not pile up.
    pub fn pass(&mut self, met: Few<PhysicsEvent>) {
        for event in met {
            let earlier = self
                .passed
                .iter()
                .rev()
                .take(RECENT)
                .any(|old| (old.kind, old.key()) == (event.kind, event.key()));
            self.passed.extend((!earlier).then_some(event));
        }
    }
}

/// Makes `now` the list, and reports what is gone from it and then what is new.
fn replace(
    list: &mut Vec<PhysicsEvent>,
    now: &mut Vec<PhysicsEvent>,
    end: PhysicsEventKind,
    events: &mut Vec<PhysicsEvent>,
) {
    now.sort_unstable_by(|a, b| a.key().cmp(&b.key()).then(b.speed.total_cmp(&a.speed)));
    now.dedup_by_key(|event| event.key());
    events.extend(
        list.iter().filter(|old| !has(now, old)).map(|old| PhysicsEvent::new(end, old.node, old.other)),
    );
    events.extend(now.iter().filter(|new| !has(list, new)));
    list.clear();
    list.append(now);
}

fn has(list: &[PhysicsEvent], event: &PhysicsEvent) -> bool {
    list.binary_search_by_key(&event.key(), PhysicsEvent::key).is_ok()
}

pub fn is_at_or_below(scene: &Scene, node: Handle<Node>, root: Handle<Node>) -> bool {
    std::iter::successors(Some(node), |&node| scene.parent(node)).any(|above| above == root)
}

/// Whether a trigger would notice a solid that is inside it. It does not notice what carries it.
pub fn notices(scene: &Scene, trigger: &Solid, visitor: &Solid) -> bool {
    trigger.is_trigger()
        && visitor.is_visitor()
        && trigger.groups.meets(visitor.groups)
        && !is_at_or_below(scene, trigger.recipe.node, visitor.owner())
}

fn overlap(a: &Solid, b: &Solid) -> bool {
    let Some((a_form, b_form)) = a.form.as_ref().zip(b.form.as_ref()) else { return false };
    query::intersection_test(&a.pose.to_rapier(), &*a_form.shape, &b.pose.to_rapier(), &*b_form.shape)
        .is_ok_and(|result| result.intersecting)
}

pub fn visit(trigger: &Solid, visitor: &Solid) -> PhysicsEvent {
    PhysicsEvent::new(PhysicsEventKind::TriggerEnter, trigger.recipe.holder, visitor.owner())
}

impl Simulation {
    /// It must come before the step's velocities are written back, to know those that the bodies met with.
    pub(crate) fn list_contacts(&mut self, scene: &Scene) {
        let is_contact = |event: &mut PhysicsEvent| event.kind == PhysicsEventKind::Contact;
        let mut now = std::mem::take(&mut self.meetings.now);
        now.extend(self.meetings.passed.extract_if(.., is_contact));
        now.extend(
            self.walkers
                .values()
                .filter(|walker| walker.is_current(scene))
                .flat_map(|walker| &walker.contacts),
        );
        now.retain(|contact| scene.contains(contact.node) && scene.contains(contact.other));
        now.iter_mut().for_each(|contact| *contact = contact.ordered());
        if !self.bodies.is_empty() {
            now.extend(self.rapier.narrow_phase.contact_pairs().filter_map(|pair| self.contact_of(pair)));
        }
        replace(
            &mut self.meetings.contacts,
            &mut now,
            PhysicsEventKind::ContactEnd,
            &mut self.meetings.events,
        );
        self.meetings.now = now;
    }

    fn contact_of(&self, pair: &ContactPair) -> Option<PhysicsEvent> {
        let manifold = pair.solver_manifolds().iter().find(|it| !it.data.solver_contacts.is_empty())?;
        let solid = |handle| self.solids.get(self.rapier.colliders.get(handle)?.user_data as SolidId);
        let (first, second) = (solid(pair.collider1)?, solid(pair.collider2)?);
        let contact = PhysicsEvent::new(PhysicsEventKind::Contact, second.owner(), first.owner());
        if has(&self.meetings.contacts, &contact.ordered()) {
            return Some(contact.ordered());
        }
        // Rapier also lists what is merely near.
        let deepest = manifold.data.solver_contacts.iter().min_by(|a, b| a.dist.total_cmp(&b.dist))?;
        if deepest.dist > TOUCH && pair.total_impulse_magnitude() == 0.0 {
            return None;
        }
        let points = manifold.data.solver_contact_world_points(deepest, &self.rapier.bodies);
        // The bodies have moved on since; what is not dynamic has stayed at the place.
        let position =
            ours(if first.kind() == maquette_format::BodyKind::Dynamic { points.1 } else { points.0 });
        let normal = ours(manifold.data.normal);
        let speed =
            (self.velocity_before(first, position) - self.velocity_before(second, position)).dot(normal);
        Some(PhysicsEvent { position, normal, speed: speed.max(0.0), ..contact }.ordered())
    }

    fn velocity_before(&self, solid: &Solid, point: Vec3) -> Vec3 {
        let Some(carrier) = solid.recipe.carrier else { return Vec3::ZERO };
        let (body, state) = (&self.rapier.bodies[carrier.handle], &self.bodies[&carrier.node.slot()]);
        if !body.is_dynamic() {
            return ours(body.velocity_at_point(theirs(point)));
        }
        let arm = point - ours(body.center_of_mass());
        state.desc.velocity + state.desc.angular_velocity.map(f32::to_radians).cross(arm)
    }

    pub(crate) fn list_visits(&mut self, scene: &Scene) {
        let Meetings { unchecked, overlaps, passed, has_passing_visits, visits, events, now, .. } =
            &mut self.meetings;
        if unchecked.is_empty() && passed.is_empty() && !*has_passing_visits {
            return;
        }
        overlaps.retain(|&(trigger, visitor)| {
            [trigger, visitor].iter().all(|&id| !unchecked.contains(id as usize))
        });
        for id in unchecked.iter().map(|id| id as SolidId) {
            let Some(solid) = self.solids.get(id) else { continue };
            let mut space = self.solids.bounds(id);
            // A body that is fast enough could be on the other side already.
            let state = solid.recipe.carrier.map(|carrier| &self.bodies[&carrier.node.slot()]);
            let back = state.map(|state| state.came_from - state.pose.position);
            let back = back.filter(|back| back.length() > space.size().min_element() / 2.0);
            space = back.map_or(space, |back| {
                space.union(space.transformed(&glam::Affine3A::from_translation(back)))
            });
            for other in self.solids.around(space) {
                let pair = if solid.is_trigger() { (id, other) } else { (other, id) };
                let (trigger, visitor) = (&self.solids[pair.0], &self.solids[pair.1]);
                if !notices(scene, trigger, visitor) {
                    continue;
                } else if overlap(trigger, visitor) {
                    overlaps.insert(pair);
                } else if back.is_some_and(|back| has_crossed(solid, &self.solids[other], back)) {
                    passed.push(visit(trigger, visitor));
                }
            }
        }
        unchecked.clear();
        // One that was inside at the last step has not passed through: it has left.
        passed.retain(|visit| !has(visits, visit));
        *has_passing_visits = !passed.is_empty();
        let inside =
            overlaps.iter().map(|&(trigger, visitor)| visit(&self.solids[trigger], &self.solids[visitor]));
        now.extend(inside.chain(passed.drain(..)));
        replace(visits, now, PhysicsEventKind::TriggerExit, events);
    }
}

/// Whether a solid has met another on its way here. `back` leads to where it was.
fn has_crossed(solid: &Solid, other: &Solid, back: Vec3) -> bool {
    let Some((moving, still)) = solid.form.as_ref().zip(other.form.as_ref()) else { return false };
    let (from, at, rest) = (solid.pose.to_rapier(), other.pose.to_rapier(), theirs(Vec3::ZERO));
    let options = query::ShapeCastOptions::with_max_time_of_impact(1.0);
    let cast = query::cast_shapes(&from, theirs(back), &*moving.shape, &at, rest, &*still.shape, options);
    matches!(cast, Ok(Some(_)))
}

impl<'a> Physics<'a> {
    /// What began and ended in this tick's step: contacts and then triggers, each with its endings first. What a
    /// character meets in a move is listed in the next tick.
    pub fn events(self) -> &'a [PhysicsEvent] {
        &self.simulation.meetings.events
    }
}
