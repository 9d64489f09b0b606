//! What the GPU draws of skins and morphs, against the formula and the engine's own rays.

use fastrand::Rng;
use maquette::{
    Animation, Material, Mesh, NodeDesc,
    glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3},
};
use maquette_format::{Channel, MorphTarget, Stream};

use crate::{
    canvas::{assert_cell, assert_reported, at, canvas, paint, square},
    figure::{Figure, curve, slide},
    stage::assert_near,
};

fn unlit() -> Material {
    Material::new().shader("builtin:unlit")
}

fn morph(name: &str, offsets: impl IntoIterator<Item = Vec3>) -> MorphTarget {
    let offsets = offsets.into_iter().flat_map(|offset| offset.to_array()).collect();
    MorphTarget { name: name.into(), streams: vec![Stream::new("position", 3, offsets)] }
}

fn follows(joint: u32, mesh: Mesh) -> Mesh {
    mesh.stream("joints", [[joint as f32, 0.0, 0.0, 0.0]; 4]).stream("weights", [[1.0, 0.0, 0.0, 0.0]; 4])
}

/// Each vertex has eight joints out of a thousand, and two morphs.
#[test]
fn the_gpu_puts_every_vertex_where_the_formula_and_the_cpu_do() {
    const JOINTS: u32 = 1000;
    const SIDE: u32 = 5;
    let ((mut stage, camera), mut rng) = (canvas(32, 32), Rng::with_seed(1));
    let random = |rng: &mut Rng| vec3(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0;
    let (mut figure, mut curves, mut palette) = (Figure::new("blob.glb"), Vec::new(), Vec::new());
    let (mut posed, mut resting): (Vec<Affine3A>, Vec<Vec3>) = Default::default();
    for joint in 0..JOINTS {
        let (name, parent) = (format!("j{joint}"), joint.checked_sub(1).map(|before| before / 3));
        let (rest, shift) = (random(&mut rng) * 2.0, random(&mut rng));
        let turn = Quat::from_scaled_axis(random(&mut rng) * 0.1);
        figure.node(&name, parent, rest);
        curves.push(slide(&name, rest, rest + shift));
        curves.push(curve(&name, Channel::Rotation, "", &Quat::IDENTITY.to_array(), &turn.to_array()));
        let local = Affine3A::from_rotation_translation(Quat::IDENTITY.slerp(turn, 0.5), rest + shift * 0.5);
        posed.push(parent.map_or(local, |parent| posed[parent as usize] * local));
        resting.push(parent.map_or(rest, |parent| resting[parent as usize] + rest));
        palette.push(posed[joint as usize] * Affine3A::from_translation(-resting[joint as usize]));
    }
    curves.push(curve("Skin", Channel::Morph, "swell", &[0.0], &[1.5]));

    let rest =
        Vec::from_iter((0..SIDE * SIDE).map(|at| vec3((at % SIDE) as f32, (at / SIDE) as f32, 0.0) * 6.0));
    let quads = (0..SIDE * (SIDE - 1)).filter(|at| at % SIDE < SIDE - 1);
    let indices =
        Vec::from_iter(quads.flat_map(|at| [0, 1, SIDE + 1, 0, SIDE + 1, SIDE].map(|step| at + step)));
    let joints = Vec::from_iter(rest.iter().map(|_| [(); 8].map(|()| rng.u32(..JOINTS) as f32)));
    let weights = [0.3, 0.2, 0.1, 0.1, 0.1, 0.1, 0.05, 0.05];
    let [swell, dent] = [(); 2].map(|()| Vec::from_iter(rest.iter().map(|_| random(&mut rng))));
    let mut mesh = Mesh::triangles().stream("position", rest.clone()).indices(indices.clone());
    for (set, (joint_name, weight_name)) in Stream::INFLUENCES.into_iter().enumerate() {
        mesh = mesh.stream(joint_name, joints.iter().map(|all| all.as_chunks::<4>().0[set]));
        mesh = mesh.stream(weight_name, rest.iter().map(|_| weights.as_chunks::<4>().0[set]));
    }
    mesh.morphs = vec![morph("dent", dent.clone()), morph("swell", swell.clone())];

    let scene = stage.scene();
    let skin = figure.node("Skin", None, Vec3::ZERO);
    figure.slot(scene, "skin", unlit());
    figure.mesh(scene, skin, mesh, 0);
    figure.skin(skin, (0..JOINTS).collect());
    figure.clip(scene, "Writhe", curves);
    let blob = figure.finish(scene);
    let desc = at(4, 4).euler(vec3(15.0, 10.0, 0.0)).model(&blob.model);
    let node = stage.spawn(desc.animation(Animation::new("Writhe").time(0.5)));
    stage.scene().set(node, "morphs.dent", -0.5).unwrap();
    assert_eq!(stage.scene().nodes().count(), 3, "joints are not nodes");

    let world = stage.scene().world_transform(node).unwrap();
    let expected = Vec::from_iter((0..rest.len()).map(|vertex| {
        let morphed = rest[vertex] + swell[vertex] * 0.75 - dent[vertex] * 0.5;
        let pull = |(joint, weight): (&f32, f32)| palette[*joint as usize].transform_point3(morphed) * weight;
        world.transform_point3(joints[vertex].iter().zip(weights).map(pull).sum())
    }));
    let pixels = Vec::from_iter(indices.as_chunks::<3>().0.iter().map(|triangle| {
        let [a, b, c] = triangle.map(|vertex| expected[vertex as usize]);
        let cell = ((a + b + c) / 3.0).truncate().floor();
        let (point, normal) = (cell + 0.5, (b - a).cross(c - a).normalize());
        let depth = a.z - (point - a.truncate()).dot(normal.truncate()) / normal.z;
        (vec2(cell.x, 31.0 - cell.y), point.extend(depth))
    }));
    pixels.iter().for_each(|(pixel, _)| stage.request_pick(pixel.x as u32, pixel.y as u32));
    stage.render();
    stage.wait_for_gpu().unwrap();
    let picks = stage.take_picks();
    assert_eq!(picks.len(), 32);
    for (pick, (pixel, point)) in picks.into_iter().zip(pixels) {
        assert_near(pick.hit.unwrap().position, point, 0.01);
        let ray = stage.scene().camera_ray(camera, pixel + 0.5, Vec2::splat(32.0)).unwrap();
        assert_near(stage.scene().raycast(ray, 100.0).unwrap().position, point, 0.01);
    }
    let bounds = stage.scene().bounds(node);
    assert!(expected.iter().all(|&point| point.clamp(bounds.min.into(), bounds.max.into()) == point));
}

#[test]
fn a_clip_that_carries_a_body_into_view_is_drawn_with_its_own_shader_and_what_it_holds() {
    let (mut stage, _) = canvas(8, 4);
    let scene = stage.scene();
    let source = "struct Streams { position: vec3f, normal: vec3f }
        fn vertex(in: Streams) -> Streams { return Streams(in.position + vec3f(0.0, 1.0, 0.0), in.normal); }
        fn surface(in: Streams) -> Surface { return flat(abs(in.normal)); }";
    let raised = paint(scene, "raised", Material::new().margin(1.0), source);
    let mut figure = Figure::new("guest.glb");
    let (hips, body) = (figure.node("Hips", None, Vec3::ZERO), figure.node("Body", None, Vec3::ZERO));
    figure.slot(scene, "skin", Material::clone(&raised.get()));
    figure.mesh(scene, body, follows(0, square()), 0);
    figure.skin(body, vec![hips]);
    let lean = Quat::from_rotation_y(0.6435).to_array();
    let enter = slide("Hips", Vec3::ZERO, Vec3::X * 200.0);
    figure.clip(scene, "Enter", vec![enter, curve("Hips", Channel::Rotation, "", &lean, &lean)]);
    let guest = figure.finish(scene);
    let desc = NodeDesc::new().model(&guest.model).position(Vec3::X * -96.0);
    let node = stage.spawn(desc.clone().animation(Animation::new("Enter")));
    stage.spawn(desc);
    let hat = at(0, 2).joint("Hips").mesh("guest.glb#mesh/Body").material("builtin:unlit");
    let hat = stage.scene().spawn_child(node, hat).unwrap();
    stage.render();
    assert_eq!(stage.stats().visible, 0);

    (0..30).for_each(|_| stage.tick());
    let frame = stage.render();
    assert_cell(&frame, 4, 0, Vec3::ZERO);
    assert_cell(&frame, 4, 1, [0.6, 0.0, 0.8]);
    assert_cell(&frame, 4, 2, Vec3::ONE);
    assert_eq!(stage.stats().visible, 2, "the twin that plays nothing stays outside");

    stage.scene().edit(hat, |desc| desc.joint = None).unwrap();
    assert_cell(&stage.render(), 4, 2, Vec3::ZERO);
    stage.scene().set(hat, "joint", "Hops").unwrap();
    assert_reported(stage.scene(), &["did you mean \"Hips\""]);
}

#[test]
fn a_morph_that_carries_a_mesh_into_view_is_drawn_and_a_misspelt_one_is_reported() {
    let (mut stage, _) = canvas(2, 1);
    let mut mesh = square().stream("color", [[1.0, 0.0, 0.0]; 4]);
    mesh.morphs = vec![morph("come", [Vec3::X * -20.0; 4])];
    mesh.morphs[0].streams.push(Stream::new("color", 3, [-1.0, 1.0, 0.0].repeat(4)));
    let mesh = stage.scene().assets().add("shy", mesh).unwrap();
    let node = stage.spawn(at(11, 0).mesh(&mesh).material("builtin:unlit"));
    assert_cell(&stage.render(), 1, 0, Vec3::ZERO);
    stage.scene().set(node, "morphs.come", 0.5).unwrap();
    assert_cell(&stage.render(), 1, 0, [0.5, 0.5, 0.0]);
    stage.scene().set(node, "morphs.comb", 0.5).unwrap();
    assert_reported(stage.scene(), &["\"comb\"", "did you mean \"come\""]);
}
