//! Shadows against rays traced on the CPU.

use maquette::{
    Blend, Bounds, Camera, ColorSpace, Filter, Handle, Hit, Image, Light, Material, Node, NodeDesc, Ray,
    Severity, Texture,
    glam::{Vec3, vec3},
};

use crate::{
    optics::{Lamp, assert_shows, block, difference, floor, matte, overhead, seen},
    stage::Stage,
};

/// Boxes that cast, and the metres around a shadow's edge within which it may be soft.
struct Casters(Vec<Bounds>, f32);

impl Casters {
    fn add(&mut self, stage: &mut Stage, centre: Vec3, size: Vec3) -> Handle<Node> {
        self.0.push(Bounds::around([centre - size / 2.0, centre + size / 2.0]));
        stage.spawn(block(centre, size))
    }

    /// Nothing near a shadow's edge. A box shrinks only sideways, so the shadow must reach its very foot.
    fn radiance(&self, lamp: &Lamp, hit: &Hit) -> Option<Vec3> {
        let (towards, distance) = lamp.seen_from(hit.position);
        let is_on =
            |bounds: &Bounds, point: Vec3| Ray::new(point, Vec3::Y).enters(&bounds.grown(1e-3)) == Some(0.0);
        // A box's own edges are where its own shadow begins.
        let (across, along) = hit.normal.any_orthonormal_pair();
        let around = [across, -across, along, -along].map(|way| hit.position + way * self.1);
        if self.0.iter().any(|own| is_on(own, hit.position) && !around.iter().all(|&point| is_on(own, point)))
        {
            return None;
        }
        let is_blocked = |by: f32| {
            self.0.iter().filter(|bounds| !is_on(bounds, hit.position)).any(|bounds| {
                let by = vec3(by, by.max(0.0), by);
                let changed = Bounds::around([Vec3::from(bounds.min) - by, Vec3::from(bounds.max) + by]);
                let top_edge = Ray::new(hit.position - Vec3::Y * by.x.min(0.0), towards);
                [Ray::new(hit.position, towards), top_edge]
                    .iter()
                    .all(|ray| ray.enters(&changed).is_some_and(|at| at < distance))
            })
        };
        match (is_blocked(-self.1), is_blocked(self.1)) {
            (true, _) => Some(Vec3::ZERO),
            (_, false) => Some(lamp.on_matte(hit)),
            _ => None,
        }
    }

    /// Asserts the whole picture, and that a fair part of it is in shadow.
    #[track_caller]
    fn assert_cast(&self, stage: &mut Stage, camera: Handle<Node>, lamp: &Lamp) {
        let seen = seen(stage, camera);
        let checked = assert_shows(&stage.render(), &seen, |hit| self.radiance(lamp, hit));
        let is_shaded =
            |hit: &Hit| self.radiance(lamp, hit) == Some(Vec3::ZERO) && lamp.on_matte(hit).x > 0.02;
        let shaded = seen.iter().filter(|seen| is_shaded(&seen.2)).count();
        assert!(shaded > 30 && checked > seen.len() * 3 / 4, "{shaded} shaded, {checked} of {}", seen.len());
    }
}

#[test]
fn each_kind_of_light_casts_where_rays_say_with_no_acne_and_no_gap() {
    let mut stage = Stage::new(160, 120);
    stage.spawn(floor(30.0));
    let mut casters = Casters(Vec::new(), 0.04);
    casters.add(&mut stage, vec3(0.0, 0.5, 0.0), Vec3::ONE);
    casters.add(&mut stage, vec3(-1.5, 0.75, 1.5), vec3(0.3, 1.5, 1.2));
    casters.add(&mut stage, vec3(2.2, 0.4, 0.5), vec3(0.6, 0.8, 0.6));
    casters.add(&mut stage, vec3(1.0, 1.3, 2.0), vec3(1.0, 0.3, 1.0));
    for lens in [Camera::perspective(50.0), Camera::orthographic(5.0)] {
        let camera = NodeDesc::new().camera(lens).position(vec3(1.0, 4.0, -4.0)).looking_at(Vec3::ZERO);
        let camera = stage.spawn(camera);
        for (light, from) in [
            (Light::sun(3.0), vec3(2.0, 3.0, 2.0)),
            (Light::sun(3.0), vec3(-4.0, 1.5, 2.0)),
            (Light::spot(40.0), vec3(-1.0, 3.5, 3.0)),
            (Light::spot(40.0).outer_angle(85.0), vec3(0.5, 2.5, 2.5)),
            // Among the boxes, so that shadows fall on five sides of it.
            (Light::point(9.0), vec3(1.0, 1.6, 0.8)),
        ] {
            let lamp = Lamp::new(light.shadows(true), from, Vec3::ZERO);
            let node = stage.spawn(lamp.node());
            casters.assert_cast(&mut stage, camera, &lamp);
            stage.scene().despawn(node).unwrap();
        }
        stage.scene().despawn(camera).unwrap();
    }
}

#[test]
fn open_surfaces_do_not_shadow_themselves_at_any_angle_distance_or_size() {
    let mut stage = Stage::new(96, 64);
    let world = stage.spawn(NodeDesc::new());
    stage.scene().spawn_child(world, floor(400.0)).unwrap();
    let camera = stage.camera(Vec3::Y, Vec3::ZERO);
    let node = stage.spawn(NodeDesc::new());
    for size in [0.01, 1.0, 50.0] {
        stage.scene().set_scale(world, Vec3::splat(size)).unwrap();
        let eye =
            NodeDesc::new().camera(Camera::default().near(0.1 * size)).position(vec3(0.0, 2.0, -6.0) * size);
        stage.scene().edit(camera, |desc| *desc = eye.looking_at(Vec3::ZERO)).unwrap();
        for height in [0.1, 0.5, 2.0, 20.0] {
            // Strong enough that a grazing light still shows any loss.
            for light in
                [Light::sun(20.0), Light::point(300.0 * size * size), Light::spot(300.0 * size * size)]
            {
                let mut shine = |shadows: bool| {
                    let lamp =
                        Lamp::new(light.clone().shadows(shadows), vec3(2.0, height, 1.0) * size, Vec3::ZERO);
                    stage.scene().edit(node, |desc| *desc = lamp.node()).unwrap();
                    stage.render()
                };
                let (without, with) = (shine(false), shine(true));
                let is_kept = |(a, b): (&Vec3, &Vec3)| (a.x - b.x).abs() <= 0.002 + a.x * 0.01;
                assert!(without.pixels.iter().zip(&with.pixels).all(is_kept), "{size} {height} {light:?}");
            }
        }
    }
}

#[test]
fn shadows_reach_through_every_cascade_and_come_from_casters_out_of_view() {
    let mut stage = Stage::new(128, 128);
    stage.spawn(floor(300.0));
    let mut casters = Casters(Vec::new(), 0.4);
    // A beam along the whole view, far above it.
    casters.add(&mut stage, vec3(30.0, 300.0, 50.0), vec3(3.0, 1.0, 200.0));
    let camera = stage.camera(vec3(0.0, 3.0, 0.0), vec3(0.0, 0.0, 8.0));
    let sun = Lamp::new(Light::sun(3.0).shadows(true), vec3(1.0, 10.0, 0.0), Vec3::ZERO);
    stage.spawn(sun.node());
    let (seen, frame) = (seen(&mut stage, camera), stage.render());
    assert_eq!(stage.stats().visible, 1);
    assert_shows(&frame, &seen, |hit| casters.radiance(&sun, hit).filter(|_| hit.position.z < 90.0));

    stage.environment(|all| all.shadows.distance = Some(20.0));
    assert_shows(&stage.render(), &seen, |hit| match hit.position.z {
        ..17.0 => casters.radiance(&sun, hit),
        21.0.. => Some(sun.on_matte(hit)),
        _ => None,
    });
}

#[test]
fn shadows_stay_sharp_however_far_back_a_narrow_view_stands() {
    let mut stage = Stage::new(128, 96);
    let ground = stage.spawn(floor(10.0));
    let mut casters = Casters(Vec::new(), 0.04);
    casters.add(&mut stage, vec3(0.0, 0.5, 0.0), Vec3::ONE);
    casters.add(&mut stage, vec3(-1.5, 1.0, 1.0), vec3(0.15, 2.0, 0.15));
    let sun = Lamp::new(Light::sun(3.0).shadows(true), vec3(2.0, 3.0, 2.0), Vec3::ZERO);
    stage.spawn(sun.node());
    for (side, back) in [(10.0, 10.0_f32), (10.0, 500.0), (100.0, 500.0)] {
        stage.scene().edit(ground, |desc| *desc = floor(side)).unwrap();
        let long = Camera::perspective(2.0 * (2.5 / back).atan().to_degrees()).near(back / 10.0);
        for lens in [Camera::orthographic(5.0), long] {
            let eye = NodeDesc::new().camera(lens).position(vec3(0.2, 0.7, -0.7).normalize() * back);
            let camera = stage.spawn(eye.looking_at(Vec3::ZERO));
            casters.assert_cast(&mut stage, camera, &sun);
            stage.scene().despawn(camera).unwrap();
        }
    }
}

#[test]
fn soft_edges_stand_still_as_the_camera_moves_and_turns() {
    let mut stage = Stage::new(64, 64);
    // Texels several pixels wide, so that any crawl is plain.
    stage.environment(|all| all.shadows = all.shadows.clone().size(64).cascades(1).distance(14.0));
    stage.spawn(floor(40.0));
    stage.spawn(block(vec3(4.0, 12.0, 2.0), vec3(3.0, 0.2, 3.0)).euler(Vec3::Y * 25.0));
    stage.spawn(Lamp::new(Light::sun(3.0).shadows(true), vec3(2.0, 6.0, 1.0), Vec3::ZERO).node());
    let camera = stage.spawn(overhead(8.0));
    let first = stage.render();
    let lit = first.at(0, 0).x;
    assert!(first.centre().x < 0.01);
    assert!(first.pixels.iter().filter(|pixel| (0.1..0.9).contains(&(pixel.x / lit))).count() > 200);

    for pixels in 1..6 {
        stage.scene().set_position(camera, vec3(pixels as f32 / 8.0, 10.0, 0.0)).unwrap();
        let moved = stage.render();
        for (x, y) in (0..56).flat_map(|x| (0..64).map(move |y| (x, y))) {
            assert!(moved.at(x + pixels, y).abs_diff_eq(first.at(x, y), 0.01), "{pixels}: {x}, {y}");
        }
    }
    stage.scene().edit(camera, |desc| *desc = overhead(8.0).euler(vec3(90.0, 180.0, 0.0))).unwrap();
    let mut turned = stage.render();
    turned.pixels.reverse();
    assert!(difference(&turned, &first) < 0.01);
}

#[test]
fn displaced_cut_out_mirrored_and_flat_casters_cast_their_true_shapes() {
    const SLIDE: &str = "struct Streams { position: vec3f }
        fn vertex(in: Streams) -> Streams { return Streams(in.position + vec3f(1.0, 0.0, 0.0)); }
        fn surface(in: Streams) -> Surface { return default_surface(); }";
    let mut stage = Stage::new(96, 96);
    stage.spawn(floor(20.0));
    // The casters hang above the camera.
    let camera = stage.spawn(overhead(6.0).position(Vec3::Y));
    let assets = stage.scene().assets();
    let shader = assets.add_shader("slide", SLIDE).unwrap();
    let slide = assets.add("sliding", Material::new().shader(&shader)).unwrap();
    let half = assets.add("half", Image::rgba8(2, 1, ColorSpace::Srgb, [[255; 4], [0; 4]].concat())).unwrap();
    let half = Texture::new(&half).filter(Filter::Nearest);

    let sheet = || matte("builtin:plane").position(Vec3::Y * 2.0);
    let cut = || sheet().scale(vec3(2.0, 1.0, 1.0)).param("base_color_texture", half.clone());
    for light in [Light::sun(3.0), Light::spot(60.0), Light::point(60.0)] {
        let lamp = Lamp::new(light.shadows(true), vec3(0.2, 5.0, 0.1), Vec3::ZERO);
        let node = stage.spawn(lamp.node());
        // Each with the x of the unit square that it should shadow as. The plane's `u` runs towards −X.
        for (caster, x) in [
            (sheet(), Some(0.0)),
            (sheet().euler(Vec3::X * 180.0), Some(0.0)),
            (block(Vec3::Y * 2.0, vec3(-1.0, 0.01, 1.0)), Some(0.0)),
            (sheet().material(&slide).margin(1.0), Some(1.0)),
            (cut().blend(Blend::Mask), Some(0.5)),
            (cut().blend(Blend::Alpha).cast_shadows(true), Some(0.5)),
            (cut().blend(Blend::Alpha), None),
            (sheet().cast_shadows(false), None),
            (sheet().visible(false), None),
        ] {
            let caster = stage.spawn(caster);
            let square = x.map(|x| Bounds::around([vec3(x - 0.5, 1.95, -0.5), vec3(x + 0.5, 2.05, 0.5)]));
            let (casters, seen) = (Casters(square.into_iter().collect(), 0.06), seen(&mut stage, camera));
            assert_shows(&stage.render(), &seen, |hit| casters.radiance(&lamp, hit));
            stage.scene().despawn(caster).unwrap();
        }
        stage.scene().despawn(node).unwrap();
    }
}

#[test]
fn over_the_budget_the_weakest_lamps_shine_without_shadows() {
    let mut stage = Stage::new(96, 96);
    stage.spawn(floor(20.0));
    let camera = stage.spawn(overhead(6.0));
    let mut casters = Casters(Vec::new(), 0.12);
    casters.add(&mut stage, vec3(0.0, 0.5, 0.0), Vec3::ONE);
    let lamps: Vec<_> = (0..44)
        .map(|number| {
            let (sin, cos) = (number as f32 * 0.004 + (number % 2) as f32 * 3.0).sin_cos();
            let light = if number % 4 == 0 { Light::spot(1.0) } else { Light::point(1.0) };
            let light = light.intensity(0.2 + number as f32 / 40.0).range(12.0).shadows(true);
            Lamp::new(light, vec3(2.0 * cos, 2.5, 2.0 * sin), Vec3::ZERO)
        })
        .collect();
    lamps.iter().for_each(|lamp| _ = stage.spawn(lamp.node()));
    let seen = seen(&mut stage, camera);
    for (budget, warnings) in [(2, 1), (40, 0), (0, 0)] {
        stage.environment(|all| all.shadows.budget = budget);
        let (plain, casting) = lamps.split_at(lamps.len() - budget as usize);
        assert_shows(&stage.render_with_problems(), &seen, |hit| {
            let shadowed: Option<Vec3> = casting.iter().map(|lamp| casters.radiance(lamp, hit)).sum();
            Some(shadowed? + plain.iter().map(|lamp| lamp.on_matte(hit)).sum::<Vec3>())
        });
        let problems = stage.scene().take_problems();
        assert_eq!(problems.len(), warnings, "{problems:?}");
        assert!(problems.iter().all(|problem| problem.severity() == Severity::Warning));
    }
}
