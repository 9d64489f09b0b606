//! A scene with its simulation, and things to put in it.

use glam::{IVec3, Vec2, Vec3, vec3};
use maquette_core::{Handle, Ray};
use maquette_format::{Body, Character, Collider, ColliderShape, Environment, Mesh, NodeDesc};
use maquette_physics::{Moved, Physics, PhysicsEvent, Query, Simulation};
use maquette_scene::{Hit, Node, Scene};
use maquette_voxel::{BlockBox, BlockKind, BlockTable, Shape, Voxels};

pub const TICK: f32 = 1.0 / 60.0;
pub const G: f32 = 9.81;
pub type Id = Handle<Node>;

#[derive(Default)]
pub struct Stage {
    pub scene: Scene,
    pub simulation: Simulation,
    pub events: Vec<PhysicsEvent>,
    held: Vec<Box<dyn std::any::Any>>,
}

/// What scenery is built of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stuff {
    Boxes,
    Hulls,
    Triangles,
    Blocks,
}

impl Stuff {
    pub const ALL: [Self; 4] = [Self::Boxes, Self::Hulls, Self::Triangles, Self::Blocks];
}

#[track_caller]
pub fn assert_near(actual: Vec3, expected: Vec3, tolerance: f32) {
    assert!(actual.abs_diff_eq(expected, tolerance), "{actual} is not within {tolerance} of {expected}");
}

#[track_caller]
pub fn assert_close(actual: f32, expected: f32, tolerance: f32) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

pub fn at(x: f32, y: f32, z: f32) -> NodeDesc {
    NodeDesc::new().position(vec3(x, y, z))
}

pub fn unit_box() -> Collider {
    Collider::default()
}

pub fn of_mesh() -> Collider {
    Collider::default().shape(ColliderShape::Mesh)
}

pub fn person() -> Character {
    Character::capsule(0.4, 1.8)
}

pub fn direction(random: &mut fastrand::Rng) -> Vec3 {
    (vec3(random.f32(), random.f32(), random.f32()) - 0.5).normalize()
}

impl Stage {
    pub fn weightless() -> Self {
        let mut stage = Self::default();
        stage.scene.set_environment(Environment::new().gravity(Vec3::ZERO)).unwrap();
        stage
    }

    /// With a floor whose top is at 0.
    pub fn floored() -> (Self, Id) {
        let mut stage = Self::default();
        let floor = stage.add(at(0.0, -0.5, 0.0).collider(Collider::cuboid(vec3(200.0, 1.0, 200.0))));
        (stage, floor)
    }

    pub fn add(&mut self, desc: NodeDesc) -> Id {
        self.scene.spawn(desc).unwrap()
    }

    pub fn add_to(&mut self, parent: Id, desc: NodeDesc) -> Id {
        self.scene.spawn_child(parent, desc).unwrap()
    }

    pub fn add_mesh(&mut self, name: &str, corners: &[Vec3]) {
        let mesh = Mesh::triangles().stream("position", corners.iter().map(|corner| corner.to_array()));
        self.held.push(Box::new(self.scene.assets().add(name, mesh).unwrap()));
    }

    /// An empty voxel world.
    pub fn add_world(&mut self, desc: NodeDesc) -> Id {
        let kind = |name: &str, shape| BlockKind {
            name: format!("minecraft:{name}"),
            shape,
            ..BlockKind::default()
        };
        let kinds = vec![
            kind("fence", Shape::Fence),
            kind("pane", Shape::Pane),
            kind("slab", Shape::Slab),
            kind("stairs", Shape::Stairs),
            kind("stone", Shape::Cube),
            BlockKind { solid: false, ..kind("torch", Shape::Torch) },
        ];
        let name = format!("world{}", self.held.len());
        let world = Voxels { table: BlockTable { kinds, ..BlockTable::default() }, ..Voxels::default() };
        self.held.push(Box::new(self.scene.assets().add(&name, world).unwrap()));
        self.add(desc.voxels(name.as_str()))
    }

    pub fn fill(&mut self, world: Id, min: [i32; 3], max: [i32; 3], block: &str) {
        for at in (BlockBox { min: min.into(), max: max.into() }).iter() {
            self.scene.set_block(world, at, block).unwrap();
        }
    }

    /// Boxes between corners, in half metres.
    pub fn build(&mut self, stuff: Stuff, boxes: impl IntoIterator<Item = [[i32; 3]; 2]>) {
        let world = (stuff == Stuff::Blocks).then(|| self.add_world(NodeDesc::new().scale(Vec3::splat(0.5))));
        for [min, max] in boxes.into_iter().map(|corners| corners.map(IVec3::from)) {
            let place =
                NodeDesc::new().position((min + max).as_vec3() / 4.0).scale((max - min).as_vec3() / 2.0);
            match stuff {
                Stuff::Boxes => _ = self.add(place.collider(unit_box())),
                Stuff::Hulls => {
                    _ = self.add(place.mesh("builtin:cube").collider(unit_box().shape(ColliderShape::Convex)))
                }
                Stuff::Triangles => _ = self.add(place.mesh("builtin:cube").collider(of_mesh())),
                Stuff::Blocks => self.fill(world.unwrap(), min.into(), (max - 1).into(), "stone"),
            }
        }
    }

    pub fn physics(&mut self) -> Physics<'_> {
        self.simulation.on(&mut self.scene)
    }

    pub fn run(&mut self, ticks: usize) {
        for _ in 0..ticks {
            self.simulation.look(&mut self.scene, |_| Vec2::ZERO);
            self.simulation.step(&mut self.scene, TICK);
            self.events.extend(self.simulation.on(&mut self.scene).events());
            self.simulation.follow(&mut self.scene, TICK);
        }
    }

    pub fn go(&mut self, node: Id, motion: Vec3) -> Moved {
        self.physics().move_character(node, motion).unwrap()
    }

    /// Makes the same move many times.
    pub fn push(&mut self, node: Id, motion: Vec3, times: usize) -> Moved {
        (0..times).map(|_| self.go(node, motion)).last().unwrap()
    }

    pub fn ray(&mut self, origin: Vec3, direction: Vec3) -> Option<Hit> {
        self.physics().raycast(Ray::new(origin, direction), f32::INFINITY, &Query::new()).unwrap()
    }

    /// The height of what is solid at a place.
    pub fn top(&mut self, x: f32, z: f32) -> Option<f32> {
        self.ray(vec3(x, 100.0, z), Vec3::NEG_Y).map(|hit| hit.position.y)
    }

    pub fn place(&self, node: Id) -> Vec3 {
        self.scene.world_position(node).unwrap()
    }

    pub fn body(&self, node: Id) -> &Body {
        self.scene.desc(node).unwrap().body.as_ref().unwrap()
    }

    pub fn hash(&mut self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.simulation.hash(&mut self.scene, &mut |more| bytes.extend(more));
        bytes
    }

    pub fn problems(&mut self) -> String {
        self.scene.take_problems().iter().map(ToString::to_string).collect()
    }
}
