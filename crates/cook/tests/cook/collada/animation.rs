//! Channels, against the formulas for their curves.

use glam::{Quat, Vec2};
use maquette_animation::sample_curve;
use maquette_format::Channel;

use super::*;

const MOVER: &str = r#"<node id="box.1"><translate sid="at">0 7 0</translate>
<rotate sid="ry">0 1 0 0</rotate><rotate sid="rx">1 0 0 0</rotate></node>"#;

fn steps(count: u32) -> impl Iterator<Item = f32> {
    (0..=count).map(move |step| step as f32 / count as f32)
}

fn bezier([a, b, c, d]: [[f32; 2]; 4], t: f32) -> Vec2 {
    let s = 1.0 - t;
    Vec2::from(a) * s * s * s
        + Vec2::from(b) * 3.0 * s * s * t
        + Vec2::from(c) * 3.0 * s * t * t
        + Vec2::from(d) * t * t * t
}

#[test]
fn a_bezier_span_is_solved_for_time_and_kept_within_the_tolerance() {
    for (spans, tangents, points) in [
        ("BEZIER", ["0 0  1.9 -2", "1.5 0  9 9"], [[0., 0.], [1.5, 0.], [1.9, -2.], [2., 10.]]),
        ("BEZIER", ["0 4", "8 0"], [[0., 0.], [2. / 3., 8.], [4. / 3., 4.], [2., 10.]]),
        ("HERMITE", ["0 0  3 6", "1.5 3  0 0"], [[0., 0.], [0.5, 1.], [1., 8.], [2., 10.]]),
    ] {
        let import = Import::new(&channel("box.1/at.X", "0 2", "0 10", spans, &tangents), MOVER);
        let motion = import.motion();
        for expected in steps(300).map(|t| bezier(points, t)) {
            let found = motion(expected.x).translation;
            assert!(found.abs_diff_eq([expected.y, 7.0, 0.0].into(), 5e-4 * 11.0), "{found}, not {expected}");
        }
        assert!(import.clip().curves.len() == 1 && import.clip().curves[0].times.len() < 100);
    }
}

#[test]
fn blenders_backwards_stack_is_read_as_blender_means_it() {
    let node = r#"<node id="box"><scale sid="scale">2 2 2</scale><rotate sid="rotationZ">0 0 1 90</rotate>
<rotate sid="rotationY">0 1 0 0</rotate><rotate sid="rotationX">1 0 0 0</rotate>
<translate sid="location">0 0 0</translate></node>"#;
    for (tool, end) in [("Blender 4.5.0", [3.0, 0.0, 0.0]), ("Another tool", [0.0, 6.0, 0.0])] {
        let asset =
            format!("<asset><contributor><authoring_tool>{tool}</authoring_tool></contributor></asset>");
        let import = Import::new(&(asset + &channel("box/location.X", "0 1", "0 3", "LINEAR", &[])), node);
        let place = import.motion()(1.0);
        assert!(place.translation.abs_diff_eq(end.into(), 1e-4), "{tool}: {place}");
        assert!(place.transform_vector3(Vec3::X).abs_diff_eq(Vec3::Y * 2.0, 1e-4), "{tool}: {place}");
    }
}

#[test]
fn each_span_is_crossed_as_its_first_key_says() {
    let import =
        Import::new(&channel("box.1/at(2)", "1 2 3 4", "5 6 8 1", "STEP LINEAR STEP LINEAR", &[]), MOVER);
    let found = [0.0, 1.999, 2.0, 2.5, 3.999, 4.0].map(|time| import.motion()(time).translation.z);
    assert_eq!(found, [5.0, 5.0, 6.0, 7.0, 8.0, 1.0]);
    assert_eq!((import.clip().duration, import.clip().name), (4.0, None));
}

#[test]
fn angles_make_whole_turns_and_combine_in_the_stacks_order() {
    let spin = channel("box.1/ry.ANGLE", "0 1", "0 1440", "LINEAR", &[]);
    let nod = channel("box.1/rx.ANGLE", "0 0.5 1", "0 80 0", "LINEAR", &[]);
    for (libraries, peak) in [(spin.clone(), 0.0_f32), (spin + &nod, 80.0)] {
        let import = Import::new(&libraries, MOVER);
        let motion = import.motion();
        for time in steps(333) {
            let pitch = peak * (1.0 - (2.0 * time - 1.0).abs());
            let expected = Quat::from_rotation_y((1440.0 * time).to_radians())
                * Quat::from_rotation_x(pitch.to_radians());
            let difference = Quat::from_affine3a(&motion(time)) * expected.inverse();
            assert!(2.0 * difference.xyz().length() < 1.2e-3, "at {time}");
        }
    }
}

#[test]
fn a_pivot_on_the_axis_of_a_turn_adds_no_curve_of_rounding_errors() {
    let node = r#"<node id="wheel"><translate>10 20 30</translate><rotate sid="r">1 2 3 0</rotate>
<translate>-10 -20 -30</translate></node>"#;
    let curves = Import::new(&channel("wheel/r.ANGLE", "0 1", "0 100", "LINEAR", &[]), node).clip().curves;
    let found: Vec<_> = curves.iter().map(|curve| (curve.channel, curve.times.len())).collect();
    assert_eq!(found, [(Channel::Rotation, 2)]);
}

#[test]
fn matrix_keys_blend_by_their_parts_and_single_entries_can_move() {
    let node = r#"<node id="box"><matrix sid="m">1 0 0 0  0 1 0 0  0 0 1 0  0 0 0 1</matrix></node>"#;
    let keys = "1 0 0 0  0 1 0 0  0 0 1 0  0 0 0 1    0 -3 0 4  3 0 0 0  0 0 3 0  0 0 0 1";
    let import = Import::new(&channel("box/m", "0 1", keys, "LINEAR", &[]), node);
    let turn = Quat::from_rotation_z(45_f32.to_radians());
    assert!(
        import.motion()(0.5).abs_diff_eq(
            Affine3A::from_scale_rotation_translation(Vec3::splat(2.0), turn, Vec3::X * 2.0),
            1e-3
        )
    );
    assert!(import.clip().curves.iter().all(|curve| curve.times.len() == 2));

    let import = Import::new(&channel("box/m(3)(1)", "0 1", "0 6", "LINEAR", &[]), node);
    assert_eq!(import.motion()(0.5), Affine3A::from_translation(Vec3::Y * 3.0));
}

#[test]
fn a_clip_has_its_own_channels_timed_from_its_start() {
    let clips = r##"<library_animation_clips>
<animation_clip id="c" name="slide" start="1" end="3"><instance_animation url="#box1atX"/></animation_clip>
<animation_clip id="rise"><instance_animation url="#box1atY"/></animation_clip></library_animation_clips>"##;
    let channels =
        ["X", "Y"].map(|axis| channel(&format!("box.1/at.{axis}"), "0 4", "0 8", "LINEAR", &[])).concat();
    let import = Import::new(&(channels + clips), MOVER);
    let found: Vec<_> =
        import.measure(None).clips.into_iter().map(|clip| (clip.name.unwrap(), clip.duration)).collect();
    assert_eq!(found, [("slide".into(), 2.0), ("rise".into(), 4.0)]);
    assert_eq!(Vec3::from(import.motion()(0.5).translation), Vec3::new(3.0, 7.0, 0.0));
}

#[test]
fn cameras_lights_materials_and_custom_properties_are_animated() {
    let libraries = r##"<library_cameras><camera id="eye"><optics><technique_common><perspective>
<xfov sid="wide">90</xfov><aspect_ratio>2</aspect_ratio></perspective></technique_common></optics></camera></library_cameras>
<library_lights><light id="sun"><technique_common><directional><color sid="tint">1 1 1</color></directional></technique_common></light></library_lights>
<library_effects><effect id="fx"><profile_COMMON><technique sid="common"><lambert>
<diffuse><color>1 1 1 1</color></diffuse></lambert></technique></profile_COMMON></effect></library_effects>
<library_materials><material id="skin"><instance_effect url="#fx"/></material></library_materials>"##;
    let nodes = format!(
        r##"<node name="a"><instance_camera url="#eye"/></node><node name="b"><instance_light url="#sun"/></node>
<node id="c">{SHOW}<extra><technique profile="x"><param sid="Heat" type="float">0</param></technique></extra></node>"##
    );
    let channels =
        [("eye/wide", "20 160"), ("sun/tint.G", "1 0"), ("fx/common/diffuse.B", "0 1"), ("c/Heat", "2 4")];
    let channels = channels.map(|(target, values)| channel(target, "0 1", values, "LINEAR", &[])).concat();
    let clip = Import::new(&(triangle() + libraries + &channels), &nodes).clip();
    for (channel, name, expected) in [
        (Channel::Property, "camera.fov", &[2.0 * 0.5_f32.atan().to_degrees()][..]),
        (Channel::Property, "light.color", &[1.0, 0.5, 1.0]),
        (Channel::MaterialParam, "skin/base_color", &[1.0, 1.0, 0.5, 1.0]),
        (Channel::Param, "heat", &[3.0]),
    ] {
        let curve =
            clip.curves.iter().find(|curve| curve.channel == channel && curve.name == name).expect(name);
        let mut found = vec![0.0; expected.len()];
        sample_curve(curve, 0.5, &mut found);
        assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= 1e-3 * b), "{name}: {found:?}");
    }
}

#[test]
fn an_uneven_scale_stretches_the_turn_after_it_and_shear_that_is_lost_is_reported() {
    let node = |scale| {
        format!(r#"<node id="a"><scale sid="s">{scale}</scale><rotate sid="r">0 0 1 0</rotate>{SHOW}</node>"#)
    };
    let turn = triangle() + &channel("a/r.ANGLE", "0 1", "0 90", "LINEAR", &[]);
    let half = std::f32::consts::FRAC_1_SQRT_2;
    Import::new(&turn, &node("2 1 1")).assert_bounds(
        Some((0, 0.5)),
        [-2.0 * half, 0.0, 0.0],
        [2.0 * half, half, 0.0],
    );

    let growing = document(&(turn + &channel("a/s.X", "0 1", "1 2", "LINEAR", &[])), &node("1 1 1"));
    let problems = Import::of_bytes(growing.as_bytes()).unwrap().cooked.problems;
    assert!(problems.len() == 1 && problems[0].cause().contains("shear is lost"), "{problems:?}");
}
