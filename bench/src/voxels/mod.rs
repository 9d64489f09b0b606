//! A fixed flight over a voxel world, drawn by the engine or by the reference.

pub mod blocks;
mod reference;

use std::{f64::consts::TAU, path::Path};

use maquette::{
    Camera, Engine, Environment, Fog, Handle, Light, Node, NodeDesc, Result, Scene, Tonemap,
    glam::{DVec3, Vec3},
};
use maquette_assets::MemoryMount;
use maquette_format::AssetName;

use crate::scenes::Update;

/// Thirty frames, which is what is measured unless a flag says otherwise, see the world from all sides.
const SECONDS_A_LAP: f64 = 0.5;

/// Cooks a save or a `.vox` file in memory, and mounts it.
fn mount(world: &Path, scene: &mut Scene) -> Result<AssetName> {
    let (name, outcome) = maquette_cook::cook_lone_file(world)?;
    scene.assets().push_mount(outcome.assets.into_iter().collect::<MemoryMount>());
    Ok(name)
}

/// Puts the camera on a circle at the height of the world's top, looking ahead, inwards and down.
fn fly(scene: &mut Scene, (world, camera): (Handle<Node>, Handle<Node>), time: f64) -> Result<()> {
    let bounds = scene.bounds(world);
    let radius = bounds.size().x.min(bounds.size().z) / 4.0;
    let on_circle = |angle: f64| {
        Vec3::from(bounds.center()) + DVec3::new(angle.cos(), 0.0, angle.sin()).as_vec3() * radius
    };
    let angle = TAU * time / SECONDS_A_LAP;
    scene.set_position(camera, on_circle(angle).with_y(bounds.max.y))?;
    scene.look_at(camera, on_circle(angle + 1.0))
}

pub fn build(
    engine: &mut Engine,
    path: &Path,
    is_reference: bool,
    culling: bool,
    overlay: bool,
) -> Result<Update> {
    let (scene, haze) = (engine.scene(), Vec3::new(0.45, 0.6, 0.8));
    let environment = Environment::plain().background(haze).ambient(Vec3::splat(0.25)).tonemap(Tonemap::Aces);
    scene.set_environment(environment.fog(Fog::default().color(haze).density(0.001)).overlay(overlay))?;
    scene.spawn(NodeDesc::new().light(Light::sun(3.0)).looking_at(Vec3::new(-2.0, -3.0, -1.0)))?;
    let name = mount(path, scene)?;
    let world = scene.spawn(NodeDesc::new().voxels(name))?;
    let camera = scene.spawn(NodeDesc::new().camera(Camera::perspective(60.0).culling(culling)))?;
    if is_reference {
        reference::install(engine, world)?;
    }
    Ok(Box::new(move |scene, time| fly(scene, (world, camera), time)))
}
