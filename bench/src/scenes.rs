//! The scenes, built through the public API. Every cube, fox and light is an ordinary node.
//!
//! They are specified with cameras that face −Z; Maquette's face +Z, so each has half a turn more.

use std::{
    f64::consts::{PI, SQRT_2, TAU},
    path::Path,
};

use maquette::{
    Animation, Asset, Camera, Engine, Environment, Falloff, Handle, Light, Material, Node, NodeDesc, Result,
    Scene, Shadows, Ssao, Tonemap,
    glam::{DQuat, DVec3, Quat, Vec3},
};
use maquette_assets::MemoryMount;

use crate::{Options, voxels};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Name {
    Empty,
    Cubes,
    Movers,
    Crowd,
    Lights,
    Shadows,
    Particles,
    Voxels,
    VoxelsReference,
}

/// Moves a scene to a time in seconds.
pub type Update = Box<dyn FnMut(&mut Scene, f64) -> Result<()>>;

fn scatter(i: usize) -> f64 {
    (i as f64 * SQRT_2).fract()
}

fn sphere(i: usize, n: usize) -> DVec3 {
    let (y, angle) = (1.0 - (2 * i + 1) as f64 / n as f64, i as f64 * PI * (3.0 - 5.0_f64.sqrt()));
    around(angle, (1.0 - y * y).sqrt(), y)
}

fn around(angle: f64, radius: f64, y: f64) -> DVec3 {
    DVec3::new(radius * angle.cos(), y, radius * angle.sin())
}

fn grid(i: usize, (columns, rows): (usize, usize), dx: f64, dz: f64) -> DVec3 {
    let x = (i % columns) as f64 - (columns - 1) as f64 / 2.0;
    DVec3::new(dx * x, 0.0, dz * ((i / columns) as f64 - (rows - 1) as f64 / 2.0))
}

fn ry(angle: f64) -> Quat {
    DQuat::from_rotation_y(angle).as_quat()
}

fn color(k: usize) -> Vec3 {
    DVec3::new(0.0, 1.0, 2.0).map(|c| 0.5 + 0.4 * (TAU * (k as f64 / 16.0 + c / 3.0)).cos()).as_vec3()
}

struct Stage<'a> {
    scene: &'a mut Scene,
    materials: Vec<Asset<Material>>,
}

pub fn build(options: &Options, engine: &mut Engine) -> Result<Update> {
    let (name, fox, overlay, scene) =
        (options.scene, options.fox.as_deref(), options.overlay, engine.scene());
    let environment = Environment::plain().background(Vec3::new(0.02, 0.03, 0.05)).ambient(Vec3::splat(0.1));
    scene.set_environment(environment.tonemap(Tonemap::Aces).overlay(overlay))?;
    let material = |k: usize| {
        Material::new().param("base_color", color(k).extend(1.0)).param("roughness", 0.3 + 0.04 * k as f32)
    };
    let materials =
        (0..16).map(|k| scene.assets().add(&format!("material {k}"), material(k))).collect::<Result<_>>()?;
    let mut stage = Stage { scene, materials };
    for i in 0..options.unseen {
        stage.scene.spawn(stage.cube(i, sphere(i, options.unseen) * 300.0 - DVec3::Y * 2000.0))?;
    }
    match name {
        Name::Empty => stage.empty(),
        Name::Cubes => stage.cubes(),
        Name::Movers => stage.movers(),
        Name::Crowd => stage.crowd(fox.expect("the command line requires it")),
        Name::Lights => stage.lights(),
        Name::Shadows => stage.shadows(),
        Name::Particles => stage.particles(),
        Name::Voxels | Name::VoxelsReference => {
            let world = options.world.as_deref().expect("the command line requires it");
            voxels::build(engine, world, matches!(name, Name::VoxelsReference), !options.no_culling, overlay)
        }
    }
}

fn still() -> Update {
    Box::new(|_, _| Ok(()))
}

impl Stage<'_> {
    fn cube(&self, number: usize, position: DVec3) -> NodeDesc {
        NodeDesc::new()
            .mesh("builtin:cube")
            .material(&self.materials[number % 16])
            .position(position.as_vec3())
    }

    fn camera(&mut self, position: Vec3) -> Result<Handle<Node>> {
        self.scene.spawn(
            NodeDesc::new()
                .camera(Camera::perspective(60.0).near(0.1))
                .position(position)
                .looking_at(Vec3::ZERO),
        )
    }

    fn sun(&mut self, shadows: bool) -> Result<Handle<Node>> {
        self.scene.spawn(
            NodeDesc::new().light(Light::sun(3.0).shadows(shadows)).looking_at(Vec3::new(-2.0, -3.0, -1.0)),
        )
    }

    fn floor(&mut self, side: f32) -> Result<Handle<Node>> {
        let slab = NodeDesc::new()
            .mesh("builtin:cube")
            .position(Vec3::NEG_Y / 2.0)
            .scale(Vec3::new(side, 1.0, side));
        self.scene.spawn(slab.param("base_color", [0.5, 0.5, 0.5, 1.0]).param("roughness", 0.8))
    }

    fn boxes(&mut self, counts: (usize, usize), spacing: f64) -> Result<()> {
        (0..counts.0 * counts.1).try_for_each(|i| {
            let height = 1.0 + 2.0 * scatter(i);
            let cube = self.cube(i, grid(i, counts, spacing, spacing).with_y(height / 2.0));
            self.scene.spawn(cube.scale(Vec3::new(1.5, height as f32, 1.5))).map(drop)
        })
    }

    fn turning_camera_and_sun(&mut self) -> Result<Update> {
        self.sun(false)?;
        let camera = self.camera(Vec3::ZERO)?;
        Ok(Box::new(move |scene, t| scene.set_rotation(camera, ry(PI + 0.5 * t))))
    }

    fn empty(&mut self) -> Result<Update> {
        self.scene.spawn(self.cube(0, DVec3::ZERO))?;
        self.sun(false)?;
        self.camera(Vec3::new(2.0, 1.5, 3.0)).map(|_| still())
    }

    fn cubes(&mut self) -> Result<Update> {
        for i in 0..100_000 {
            self.scene.spawn(
                self.cube(i, sphere(i, 100_000) * (100.0 + 50.0 * scatter(i))).rotation(ry(i as f64)),
            )?;
        }
        self.turning_camera_and_sun()
    }

    /// `rings` gives the number of children and their distance for each level below `parent`.
    fn branch(&mut self, parent: Handle<Node>, rings: &[(usize, f64)], number: &mut usize) -> Result<()> {
        let [(n, radius), below @ ..] = rings else { return Ok(()) };
        (0..*n).try_for_each(|k| {
            *number += 1;
            let cube =
                self.cube(*number, around(TAU * k as f64 / *n as f64, *radius, 1.0)).scale(Vec3::splat(0.8));
            let child = self.scene.spawn_child(parent, cube)?;
            self.branch(child, below, number)
        })
    }

    fn movers(&mut self) -> Result<Update> {
        let tree = |j: usize| {
            let root = self.scene.spawn(self.cube(100 * j, 120.0 * sphere(j, 1000)))?;
            self.branch(root, &[(3, 4.0), (4, 3.0), (7, 2.0)], &mut (100 * j)).map(|()| root)
        };
        let roots = (0..1000).map(tree).collect::<Result<Vec<_>>>()?;
        let mut turn_camera = self.turning_camera_and_sun()?;
        Ok(Box::new(move |scene, t| {
            roots.iter().enumerate().try_for_each(|(j, &root)| scene.set_rotation(root, ry(j as f64 + t)))?;
            turn_camera(scene, t)
        }))
    }

    fn crowd(&mut self, fox: &Path) -> Result<Update> {
        let (name, cooked) = maquette_cook::cook_lone_file(fox)?;
        self.scene.assets().push_mount(cooked.assets.into_iter().collect::<MemoryMount>());
        for i in 0..500 {
            let place = NodeDesc::new()
                .position(grid(i, (25, 20), 1.5, 2.0).as_vec3())
                .rotation(ry(i as f64))
                .scale(Vec3::splat(0.01));
            self.scene
                .spawn(place.model(name.as_str()).animation(Animation::new("Run").time(0.137 * i as f32)))?;
        }
        self.floor(100.0)?;
        self.sun(false)?;
        self.camera(Vec3::new(0.0, 18.0, 32.0)).map(|_| still())
    }

    fn lights(&mut self) -> Result<Update> {
        self.floor(100.0)?;
        self.boxes((20, 20), 4.0)?;
        self.camera(Vec3::new(0.0, 30.0, 50.0))?;
        let lamp = |i: usize| Light::point(4.0).range(5.0).falloff(Falloff::Smooth).color(color(i % 16));
        let lamps = (0..1000)
            .map(|i| self.scene.spawn(NodeDesc::new().light(lamp(i))))
            .collect::<Result<Vec<_>>>()?;
        Ok(Box::new(move |scene, t| {
            let place = |i: usize| grid(i, (40, 25), 2.0, 3.2) + around(i as f64 + t, 1.0, 1.5);
            lamps.iter().enumerate().try_for_each(|(i, &lamp)| scene.set_position(lamp, place(i).as_vec3()))
        }))
    }

    /// Ten moving fountains of 5,000 births a second, which live for two.
    fn particles(&mut self) -> Result<Update> {
        self.floor(100.0)?;
        self.sun(false)?;
        self.camera(Vec3::new(0.0, 12.0, 24.0))?;
        let place = |i: usize, t: f64| around(TAU * i as f64 / 10.0 + 0.5 * t, 10.0, 0.0).as_vec3();
        let spray = maquette::Particles::new().rate(5000.0).lifetime(2.0).prewarm(2.0).speed([9.0, 12.0]);
        let spray =
            spray.gravity(Vec3::NEG_Y * 9.8).drag(0.2).size([0.15, 0.05]).blend(maquette::Blend::Additive);
        let fountain = |i: usize| {
            let colors = [color(i).extend(1.0), color(i + 4).extend(0.0)];
            self.scene.spawn(NodeDesc::new().position(place(i, 0.0)).particles(spray.clone().color(colors)))
        };
        let fountains = (0..10).map(fountain).collect::<Result<Vec<_>>>()?;
        Ok(Box::new(move |scene, t| {
            fountains
                .iter()
                .enumerate()
                .try_for_each(|(i, &fountain)| scene.set_position(fountain, place(i, t)))
        }))
    }

    fn shadows(&mut self) -> Result<Update> {
        let shadows = Shadows::default().cascades(4).size(2048).first_cascade(10.0).distance(150.0);
        let environment = self
            .scene
            .environment()
            .clone()
            .shadows(shadows)
            .ssao(Some(Ssao::default().highlight(0.0).direct(0.0)));
        self.scene.set_environment(environment)?;
        self.floor(200.0)?;
        self.boxes((50, 40), 3.0)?;
        self.sun(true)?;
        let camera = self.camera(Vec3::Z)?;
        Ok(Box::new(move |scene, t| {
            scene.set_position(camera, around(PI / 2.0 - 0.2 * t, 40.0, 6.0).as_vec3())?;
            scene.look_at(camera, Vec3::ZERO)
        }))
    }
}
