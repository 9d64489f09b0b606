//! The scene: steps, piers and stacked blocks, with plenty of creases and edges.

use maquette::{
    Camera, Light, NodeDesc, Result, Scene,
    glam::{Vec3, vec3},
};

/// A box that stands on `foot`.
fn block(foot: Vec3, size: Vec3) -> NodeDesc {
    NodeDesc::new().mesh("builtin:cube").position(foot + Vec3::Y * size.y / 2.0).scale(size)
}

pub fn build(scene: &mut Scene) -> Result<()> {
    let eye = NodeDesc::new().camera(Camera::perspective(38.0)).position(vec3(4.5, 3.6, -7.0));
    scene.spawn(eye.looking_at(vec3(0.0, 1.0, 1.0)))?;
    let sun = Light::sun(2.2).color(vec3(1.0, 0.9, 0.75)).shadows(true);
    scene.spawn(NodeDesc::new().light(sun).euler(vec3(38.0, 50.0, 0.0)))?;

    let stone = scene.spawn(NodeDesc::new().param("base_color", [0.62, 0.56, 0.48, 1.0]))?;
    let mut add = |desc: NodeDesc| scene.spawn_child(stone, desc).map(drop);
    add(NodeDesc::new().mesh("builtin:plane").scale(Vec3::splat(200.0)))?;
    add(block(vec3(0.0, 0.0, 4.25), vec3(16.0, 5.0, 0.5)))?;
    add(block(vec3(-5.25, 0.0, 0.0), vec3(0.5, 2.0, 8.0)))?;
    for step in (0..4).map(|step| step as f32) {
        let depth = 3.4 - 0.45 * step;
        add(block(vec3(0.0, 0.22 * step, 4.0 - depth / 2.0), vec3(7.4 - 0.6 * step, 0.22, depth)))?;
    }
    for x in [-2.25, -0.75, 0.75, 2.25] {
        add(block(vec3(x, 0.88, 3.2), vec3(0.4, 2.0, 0.4)))?;
        add(block(vec3(x, 0.88, 3.2), vec3(0.6, 0.15, 0.6)))?;
    }
    add(block(vec3(0.0, 2.88, 3.4), vec3(5.4, 0.35, 1.2)))?;

    for (x, layer, turn) in [(-2.6, 0.0, 8.0), (-1.75, 0.0, -12.0), (-2.2, 1.0, 25.0)] {
        let clay = block(vec3(x, 0.7 * layer, -1.0), Vec3::splat(0.7)).euler(Vec3::Y * turn);
        add(clay.param("base_color", [0.55, 0.2, 0.1, 1.0]))?;
    }
    let ball = |x: f32, size: f32| {
        NodeDesc::new().mesh("builtin:sphere").position(vec3(x, size / 2.0, -0.7)).scale(Vec3::splat(size))
    };
    add(ball(0.5, 1.1).param("base_color", [0.1, 0.3, 0.4, 1.0]).param("roughness", 0.3))?;
    add(ball(1.5, 0.8)
        .param("base_color", [1.0, 0.75, 0.35, 1.0])
        .param("metallic", 1.0)
        .param("roughness", 0.3))?;

    let flame = vec3(1.0, 0.55, 0.2);
    let lantern =
        NodeDesc::new().mesh("builtin:sphere").position(vec3(0.0, 2.3, 3.5)).scale(Vec3::splat(0.2));
    add(lantern
        .param("emissive", flame * 12.0)
        .light(Light::point(2.0).color(flame).range(6.0).shadows(true)))
}
