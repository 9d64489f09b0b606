//! What particles look like.

use std::f32::consts::PI;

use maquette::{
    ColorSpace, Filter, Image, Light, Material, ParticleFacing, Texture,
    glam::{UVec2, Vec4},
};

use super::*;
use crate::stage::assert_near;

#[test]
fn size_colour_and_opacity_follow_their_keys() {
    let mut stage = stage();
    let colors =
        [Vec4::new(4.0, 0.0, 0.0, 1.0), Vec4::new(2.0, 1.0, 0.0, 1.0), Vec4::new(1.0, 1.0, 1.0, 0.5)];
    emitter(&mut stage, square().size([1.0, 3.0, 2.0]).scale(2.0).color(colors).opacity([1.0, 0.0]));
    let seconds = [
        (2.0, colors[0]),
        (4.0, colors[0].midpoint(colors[1])),
        (6.0, colors[1]),
        (5.0, colors[1].midpoint(colors[2])),
    ];
    for (second, (side, color)) in seconds.into_iter().enumerate() {
        let (frame, light) = (stage.render(), color.truncate() * color.w * (1.0 - second as f32 / 4.0));
        assert_near(frame.centre(), light, 5e-3);
        assert!((spread(&frame).area / frame.centre().x - side * side).abs() < 1e-2);
        run(&mut stage, 60);
    }
    assert_eq!(stage.render().centre(), Vec3::ZERO);
}

#[test]
fn blends_cover_add_or_cut_and_walls_hide_them() {
    let (behind, color) = (Vec3::new(0.0, 0.0, 0.8), Vec3::new(0.6, 0.2, 0.0));
    let blends = [
        (None, behind.lerp(color, 1.0 - 0.75_f32.powi(3))),
        (Some(Blend::Additive), behind + color * 0.75),
        (Some(Blend::Opaque), color),
        (Some(Blend::Mask), behind),
    ];
    let mut stage = stage();
    let wall = stage.spawn(
        NodeDesc::new()
            .mesh("builtin:cube")
            .material("builtin:unlit")
            .param("base_color", behind.extend(1.0)),
    );
    for (blend, expected) in blends {
        let mut particles = square().burst(3).color(color.extend(0.25));
        particles.blend = blend;
        let node = emitter(&mut stage, particles);
        for (z, expected) in [(2.0, expected), (-2.0, behind)] {
            stage.scene().set_position(wall, Vec3::Z * z).unwrap();
            assert_near(stage.render().centre(), expected, 0.01);
        }
        stage.scene().despawn(node).unwrap();
    }
}

#[test]
fn the_usual_dot_is_soft_and_round_and_a_hidden_node_shows_none() {
    let mut stage = stage();
    let node = emitter(&mut stage, dot().size(8.0));
    // The integral of (1 − r²)² over a disc is a third of its area.
    assert!((spread(&stage.render()).area - PI * 16.0 / 3.0).abs() < 0.05);
    stage.scene().set(node, "visible", false).unwrap();
    assert_eq!(spread(&stage.render()).area, 0.0);
}

#[test]
fn a_texture_is_upright_turns_anticlockwise_and_plays_its_frames() {
    let mut stage = stage();
    let quarters = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::ONE];
    let pixels =
        quarters.map(|color| color.extend(1.0).to_array().map(|channel| channel as u8 * 255)).concat();
    let _image =
        stage.scene().assets().add("quarters", Image::rgba8(2, 2, ColorSpace::Srgb, pixels)).unwrap();
    let textured = dot().size(4.0).texture(Texture::new("quarters").filter(Filter::Nearest));
    let corners = |frame: Frame| [(56, 56), (72, 56), (56, 72), (72, 72)].map(|(x, y)| frame.at(x, y));

    let node = emitter(&mut stage, textured.clone().spin(90.0));
    assert_eq!(corners(stage.render()), quarters);
    run(&mut stage, 60);
    assert_eq!(corners(stage.render()), [1, 3, 0, 2].map(|from| quarters[from]));
    stage.scene().despawn(node).unwrap();

    emitter(&mut stage, textured.frames(UVec2::splat(2)).material("builtin:unlit"));
    for color in quarters {
        run(&mut stage, 30);
        assert_eq!(corners(stage.render()), [color; 4]);
        run(&mut stage, 30);
    }
}

#[test]
fn a_stretched_particle_lies_along_its_motion_and_others_face_as_told() {
    let (mut stage, camera) = stage_and_camera();
    let node = emitter(&mut stage, square().direction(Vec3::X).speed(10.0).stretch(0.5));
    assert_close(spread(&stage.render()).variance * 12.0, Vec2::new(36.0, 1.0), 0.05);
    stage.scene().despawn(node).unwrap();

    // From 30° above.
    stage.scene().set_position(camera, Vec3::new(0.0, 0.5, -(0.75_f32.sqrt())) * 50.0).unwrap();
    stage.scene().look_at(camera, Vec3::ZERO).unwrap();
    for (facing, share) in [
        (ParticleFacing::Camera, 1.0),
        (ParticleFacing::Upright, 0.75_f32.sqrt()),
        (ParticleFacing::Flat, 0.5),
    ] {
        let node = stage
            .spawn(NodeDesc::new().particles(square().size(8.0).facing(facing)).cull(maquette::Cull::Back));
        assert!((spread(&stage.render()).area / 64.0 - share).abs() < 0.02, "{facing:?}");
        stage.scene().despawn(node).unwrap();
    }
}

#[test]
fn lit_particles_take_light_and_solid_ones_cast_shadows() {
    let mut stage = stage();
    stage.spawn(NodeDesc::new().light(Light::sun(2.0).shadows(true)).looking_at(Vec3::new(1.0, 0.0, 1.0)));
    let node = emitter(&mut stage, dot().size(16.0).lit(true).color(Vec4::new(0.5, 0.5, 0.5, 1.0)));
    assert_near(stage.render().centre(), Vec3::splat(0.5 / PI * 2.0 * 0.5_f32.sqrt()), 0.01);
    stage.scene().despawn(node).unwrap();

    stage.spawn(
        NodeDesc::new().mesh("builtin:cube").position(Vec3::Z * 4.5).scale(Vec3::new(16.0, 16.0, 1.0)),
    );
    emitter(&mut stage, square().size(3.0).blend(Blend::Opaque));
    let frame = stage.render();
    assert!(
        frame.at(32, 64).x < 0.01 && frame.at(96, 64).x > 0.3,
        "{} and {}",
        frame.at(32, 64),
        frame.at(96, 64)
    );
}

#[test]
fn a_users_shader_gets_their_streams_and_inherited_parameters_and_can_move_them() {
    const SHADER: &str = "
        struct Streams { position: vec3f, center: vec3f, velocity: vec3f, age: f32, lifetime: f32, size: f32, random: f32 }
        struct Params { shift: f32, gain: f32 }
        fn vertex(in: Streams, params: Params) -> Streams {
            var out = in;
            out.position.x += params.shift;
            return out;
        }
        fn surface(in: Streams, params: Params) -> Surface {
            var out = default_surface();
            out.unlit = true;
            out.base_color = vec4f(in.age * params.gain, in.lifetime + in.size, in.center.y + in.velocity.y, ceil(in.random));
            return out;
        }";
    let mut stage = stage();
    let _shader = stage.scene().assets().add_shader("own", SHADER).unwrap();
    let material = stage
        .scene()
        .assets()
        .add("m", Material::new().shader("own").param("shift", 20.0).margin(20.0))
        .unwrap();
    let above = stage.spawn(NodeDesc::new().material(&material).param("gain", 2.0).position(Vec3::X * -18.0));
    stage.scene().spawn_child(above, NodeDesc::new().particles(dot().speed(3.0))).unwrap();
    run(&mut stage, 60);
    assert_near(stage.render().at(64 - 16, 64 - 24), Vec3::new(0.5, 5.0, 6.0), 0.01);
    stage.scene().set_param(above, "gain", 4.0).unwrap();
    assert_near(stage.render().at(64 - 16, 64 - 24), Vec3::new(1.0, 5.0, 6.0), 0.01);

    stage.scene().assets().add_shader("own", &SHADER.replace("lifetime", "heat")).unwrap();
    stage.render_with_problems();
    let problems = stage.scene().take_problems();
    assert!(
        problems.len() == 1 && problems[0].cause().contains("`heat`, which particles lack"),
        "{problems:?}"
    );
}
