//! A program in Rust. It is given the fixtures' folder.

use std::path::Path;

use maquette::{
    Blend, Body, BodyKind, Camera, Collider, ColorSpace, Engine, Image, Light, Material, Mesh, NodeDesc, ProblemKind,
    Result, Script, Value,
    glam::{Quat, Vec3, vec3},
};

pub fn main(fixtures: &Path) -> Result<()> {
    let mut engine = Engine::new();
    engine.set_size(64, 36);
    maquette::use_scripts(&mut engine);
    let scene = engine.scene();
    scene.assets().mount(fixtures.join("packed/game.bundle"))?;
    assert_eq!(scene.load_level("none.level.toml").unwrap_err().kind(), ProblemKind::NotFound);

    let eye = NodeDesc::new().camera(Camera::default().fov(40.0)).position(vec3(0.0, 0.0, -4.0));
    scene.spawn(eye.looking_at(Vec3::ZERO))?;
    scene.spawn(NodeDesc::new().light(Light::sun(3.0).shadows(true)).euler(vec3(45.0, 0.0, 0.0)))?;
    let corners = [[-1.0, -1.0, 0.0], [0.0, 1.0, 0.0], [1.0, -1.0, 0.0]];
    let mesh = scene.assets().add("triangle", Mesh::triangles().stream("position", corners))?;
    let _image = scene.assets().add("cyan", Image::rgba8(1, 1, ColorSpace::Srgb, vec![0, 255, 255, 255]))?;
    let paint = Material::default().shader("builtin:unlit").blend(Blend::Opaque);
    let paint = scene.assets().add("paint", paint)?;
    let stage = scene.spawn(NodeDesc::new().name("stage").param("base_color", [1.0, 1.0, 0.0, 1.0]))?;
    let triangle = scene.spawn(NodeDesc::new().mesh(&mesh).material(&paint))?;
    scene.set_parent(triangle, Some(stage))?;
    scene.set_param(triangle, "base_color_texture", maquette::Texture::new("cyan"))?;
    scene.set_rotation(stage, Quat::IDENTITY)?;

    let rise = "return { update = function(self, dt) self.node.position += vector.create(0, self.speed * dt, 0) end }";
    let rise = scene.assets().add("rise.luau", Script::new(rise))?;
    let arm = scene.spawn(NodeDesc::new().model("arm.gltf").position(Vec3::X * 9.0).script(&rise).prop("speed", 2))?;
    let ball = NodeDesc::new().collider(Collider::sphere(0.5)).body(Body::default().kind(BodyKind::Dynamic));
    let ball = scene.spawn(ball.position(Vec3::X * -9.0))?;

    (0..60).for_each(|_| engine.tick());
    let mut height = |node| engine.scene().world_position(node).unwrap().y;
    assert!((height(arm) - 2.0).abs() < 1e-3 && (height(ball) + 9.81 / 2.0).abs() < 0.1);
    let [red, green, blue] = engine.screenshot()?.pixel(32, 18).unwrap();
    assert!(green > 200 && red < 80 && blue < 80, "yellow times cyan is green");
    assert_eq!(engine.pick(32, 18)?.unwrap().node, triangle);
    engine.write_save("slot", &Value::from(3.0))?;
    assert_eq!(engine.read_save("slot")?, Some(3.0.into()));
    assert_eq!(engine.scene().take_problems(), []);
    Ok(())
}
