//! A flat view of one pixel a metre, and unlit shaders to paint on it.

use maquette::{
    Asset, Camera, ColorSpace, Handle, Image, Material, Mesh, Node, NodeDesc, Scene,
    glam::{Vec2, Vec3},
};

use crate::stage::{Frame, Stage, assert_near};

/// Looks down −Z, with the origin at the bottom left. Returns the camera too.
pub fn canvas(width: u32, height: u32) -> (Stage, Handle<Node>) {
    let mut stage = Stage::new(width, height);
    let middle = Vec3::new(width as f32, height as f32, 0.0) / 2.0;
    let camera =
        NodeDesc::new().camera(Camera::orthographic(height as f32)).position(middle + Vec3::Z * 50.0);
    let camera = stage.spawn(camera.looking_at(middle));
    (stage, camera)
}

/// Asserts the colour of the square metre whose bottom left corner is at `x` and `y`.
#[track_caller]
pub fn assert_cell(frame: &Frame, x: u32, y: u32, color: impl Into<Vec3>) {
    assert_near(frame.at(x, frame.size.y - 1 - y), color.into(), 0.01);
}

/// From the origin to (1, 1), facing +Z.
pub fn square() -> Mesh {
    let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
    Mesh::triangles()
        .stream("position", corners.map(|corner| corner.extend(0.0)))
        .stream("uv", corners.map(|corner| [corner.x, 1.0 - corner.y]))
        .indices([0, 1, 2, 0, 2, 3])
}

pub fn at(x: u32, y: u32) -> NodeDesc {
    NodeDesc::new().position(Vec3::new(x as f32, y as f32, 0.0))
}

/// One row of pixels.
pub fn image(scene: &mut Scene, name: &str, colors: &[[u8; 3]]) -> Asset<Image> {
    let pixels = colors.iter().flat_map(|&[r, g, b]| [r, g, b, 255]).collect();
    scene.assets().add(name, Image::rgba8(colors.len() as u32, 1, ColorSpace::Srgb, pixels)).unwrap()
}

/// A material and a shader of one name. The shader can call `flat(color)` for an unlit surface.
#[track_caller]
pub fn paint(scene: &mut Scene, name: &str, material: Material, source: &str) -> Asset<Material> {
    let flat = "fn flat(color: vec3f) -> Surface {
        var out = default_surface();
        out.unlit = true;
        out.base_color = vec4f(color, 1.0);
        return out;
    }";
    let shader = scene.assets().add_shader(name, &format!("{source}\n{flat}")).unwrap();
    scene.assets().add(name, material.shader(&shader)).unwrap()
}

/// Asserts that exactly one problem was reported, and that it holds all of `words`.
#[track_caller]
pub fn assert_reported(scene: &mut Scene, words: &[&str]) {
    let problems: Vec<_> = scene.take_problems().iter().map(ToString::to_string).collect();
    assert!(problems.len() == 1 && words.iter().all(|word| problems[0].contains(word)), "{problems:#?}");
}
