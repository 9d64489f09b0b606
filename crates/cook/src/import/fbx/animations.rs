//! FBX's takes. ufbx bakes their layers, pivots and Euler curves into linear keys.

use maquette_format::{Interpolation, Result};

use super::{
    allocator, is_custom, meshes,
    nodes::{index_of, intensity_unit},
    number_count, problem, quat, transform, unsupported, vec3,
};
use crate::{Job, model::source::*};

/// Keys a second that a curved span is baked to. Curves that already have 20 or more are kept as they are.
const SAMPLE_RATE: f64 = 60.0;

/// `None` for a take with no keys, which tools add to files that have no animation.
pub fn read(
    file: &ufbx::Scene,
    take: &ufbx::AnimStack,
    scene: &Scene,
    file_size: usize,
    job: &Job,
) -> Result<Option<Clip>> {
    let values = take.layers.iter().flat_map(|layer| &layer.anim_values);
    if values.flat_map(|value| value.curves.iter().flatten()).all(|curve| curve.keyframes.is_empty()) {
        return Ok(None);
    }
    let options = ufbx::BakeOpts {
        temp_allocator: allocator(file_size),
        result_allocator: allocator(file_size),
        resample_rate: SAMPLE_RATE,
        max_keyframe_segments: 1024,
        step_handling: ufbx::BakeStepHandling::IdenticalTime,
        key_reduction_enabled: true,
        key_reduction_rotation: true,
        ..Default::default()
    };
    let baked = ufbx::bake_anim(file, &take.anim, options).map_err(|error| problem(&error, file_size))?;
    let has_span = take.time_end > take.time_begin;
    let (start, end) =
        if has_span { (take.time_begin, take.time_end) } else { (baked.key_time_min, baked.key_time_max) };
    let name = Some(take.element.name.to_string()).filter(|name| !name.is_empty());
    let mut clip = Clip { name, start: start as f32, duration: (end - start) as f32, curves: Vec::new() };

    for baked in &baked.nodes {
        let node = &file.nodes[baked.typed_id as usize];
        let Some(index) = index_of(file, node) else { continue };
        let rest = transform(&node.local_transform);
        let rotations = baked.rotation_keys.iter().map(|key| (key.time, quat(key.value).to_array()));
        for (property, rest, curve) in [
            (
                "Lcl Translation",
                &rest.position.to_array()[..],
                vector_curve(Target::Position(index), &baked.translation_keys, 3, 1.0),
            ),
            ("Lcl Rotation", &rest.rotation.to_array(), curve(Target::Rotation(index), rotations)),
            (
                "Lcl Scaling",
                &rest.scale.to_array(),
                vector_curve(Target::Scale(index), &baked.scale_keys, 3, 1.0),
            ),
        ] {
            // ufbx bakes all three. Those that the artist left alone must not pin another skeleton or layer.
            let is_keyed =
                take.layers.iter().any(|layer| layer.find_anim_prop(&node.element, property).is_some());
            if is_keyed || curve.values.chunks(rest.len()).any(|value| value != rest) {
                clip.curves.push(curve);
            }
        }
    }
    for element in &baked.elements {
        for property in &element.props {
            let element = &file.elements[element.element_id as usize];
            match property_curves(file, element, property, scene) {
                Some(curves) => clip.curves.extend(curves),
                None if property.constant_value => {}
                None => {
                    let cause = format!(
                        "not supported: the animation of {} on {:?} is left out",
                        property.name, &*element.name
                    );
                    job.warn(unsupported(cause, "set it from game code"));
                }
            }
        }
    }
    Ok(Some(clip))
}

fn curve<V: IntoIterator<Item = f32>>(target: Target, keys: impl Iterator<Item = (f64, V)>) -> Curve {
    let mut curve =
        Curve { target, interpolation: Interpolation::Linear, times: Vec::new(), values: Vec::new() };
    for (time, value) in keys {
        curve.times.push(time as f32);
        curve.values.extend(value);
    }
    curve
}

/// From the first `width` numbers of each key, times `factor`.
fn vector_curve(target: Target, keys: &[ufbx::BakedVec3], width: usize, factor: f32) -> Curve {
    curve(
        target,
        keys.iter()
            .map(|key| (key.time, (vec3(key.value) * factor).extend(1.0).to_array().into_iter().take(width))),
    )
}

/// The curves for a property other than a node's transform; `None` if the engine has no such thing.
fn property_curves(
    file: &ufbx::Scene,
    element: &ufbx::Element,
    property: &ufbx::BakedProp,
    scene: &Scene,
) -> Option<Vec<Curve>> {
    let (name, keys) = (&*property.name, &*property.keys);
    let holders = || {
        ufbx::as_node(element).into_iter().chain(&element.instances).filter_map(|node| index_of(file, node))
    };
    if let Some(own) = element.props.find_prop(name).filter(|own| is_custom(own) && number_count(own) > 0) {
        let of_material = ufbx::as_material(element).map(|_| {
            Target::MaterialParam(element.typed_id as usize, maquette_format::shader_form::shader_name(name))
        });
        let targets = holders().map(|node| Target::Param(node, name.into())).chain(of_material);
        return Some(targets.map(|target| vector_curve(target, keys, number_count(own), 1.0)).collect());
    }
    if let Some(channel) = ufbx::as_blend_channel(element).filter(|_| name == "DeformPercent") {
        return Some(morph_curves(file, channel, keys));
    }
    // Blender repeats each blend shape's curve on the mesh.
    if ufbx::as_mesh(element)
        .is_some_and(|mesh| meshes::channels(mesh).any(|channel| channel.element.name == name))
    {
        return Some(Vec::new());
    }
    if let Some(material) = ufbx::as_material(element) {
        let target = |param: &str| Target::MaterialParam(element.typed_id as usize, param.into());
        let opacity = scene.materials[element.typed_id as usize].base_color.w;
        let colors = keys.iter().map(|key| (key.time, vec3(key.value).extend(opacity).to_array()));
        return Some(vec![match name {
            "DiffuseColor" => curve(target("base_color"), colors),
            "EmissiveColor" => {
                vector_curve(target("emissive"), keys, 3, material.fbx.emission_factor.value_vec4.x as f32)
            }
            _ => return None,
        }]);
    }
    let drive = |make: &dyn Fn(Target) -> Curve, path: &str| {
        Some(holders().map(|node| make(Target::Property(node, path.into()))).collect())
    };
    let scaled = |path, width, factor| drive(&|target| vector_curve(target, keys, width, factor), path);
    if let Some(light) = ufbx::as_light(element) {
        return match name {
            "Intensity" => scaled("light.intensity", 1, intensity_unit(light, file) / 100.0),
            "Color" => scaled("light.color", 3, 1.0),
            "InnerAngle" | "HotSpot" => scaled("light.inner_angle", 1, 0.5),
            "OuterAngle" | "Cone angle" => scaled("light.outer_angle", 1, 0.5),
            _ => None,
        };
    }
    let camera = ufbx::as_camera(element)?;
    // The file may state the view in several ways; each is proportional to the tangent of half its height.
    let stored = element.props.find_prop(name)?.value_vec4.x;
    let tangent = |degrees: f64| (degrees / 2.0).to_radians().tan();
    let by_focal_length = camera.aperture_mode == ufbx::ApertureMode::FocalLength;
    let zoom: &dyn Fn(f64) -> f64 = match name {
        "NearPlane" => return scaled("camera.near", 1, 1.0),
        "FarPlane" => return scaled("camera.far", 1, 1.0),
        "OrthoZoom" if stored > 0.0 => {
            return scaled("camera.height", 1, (camera.orthographic_size.y / stored) as f32);
        }
        "FocalLength" if by_focal_length && stored > 0.0 => &|millimetres| stored / millimetres,
        "FieldOfView" | "FieldOfViewY" if !by_focal_length && stored > 0.0 => {
            &|degrees| tangent(degrees) / tangent(stored)
        }
        "FocalLength" | "FieldOfView" | "FieldOfViewX" | "FieldOfViewY" => return Some(Vec::new()),
        _ => return None,
    };
    let fov = |value| (2.0 * (camera.field_of_view_tan.y * zoom(value)).atan().to_degrees()) as f32;
    drive(&|target| curve(target, keys.iter().map(|key| (key.time, [fov(key.value.x)]))), "camera.fov")
}

fn morph_curves(file: &ufbx::Scene, channel: &ufbx::BlendChannel, keys: &[ufbx::BakedVec3]) -> Vec<Curve> {
    // An in-between's weight turns where the channel passes it, so a key is needed there.
    let mut weights: Vec<(f64, f64)> = Vec::new();
    for key in keys {
        let (time, weight) = (key.time, key.value.x / 100.0);
        if let Some(&(last_time, last)) = weights.last() {
            let shares = channel.keyframes.iter().map(|shape| (shape.target_weight - last) / (weight - last));
            let mut shares: Vec<_> = shares.filter(|share| *share > 0.0 && *share < 1.0).collect();
            shares.sort_by(f64::total_cmp);
            weights.extend(
                shares
                    .iter()
                    .map(|share| (last_time + (time - last_time) * share, last + (weight - last) * share)),
            );
        }
        weights.push((time, weight));
    }
    let mut curves = Vec::new();
    for mesh in file.meshes.iter().filter(|mesh| !mesh.blend_deformers.is_empty()) {
        let is_other = |other: &&ufbx::BlendChannel| other.element.typed_id != channel.element.typed_id;
        if meshes::channels(mesh).all(|other| is_other(&other)) {
            continue;
        }
        let first: usize =
            meshes::channels(mesh).take_while(is_other).map(|other| other.keyframes.len()).sum();
        for node in mesh.element.instances.iter().filter_map(|node| index_of(file, node)) {
            curves.extend((0..channel.keyframes.len()).map(|shape| {
                let keys = weights
                    .iter()
                    .map(|&(time, weight)| (time, [meshes::shape_weight(channel, shape, weight)]));
                curve(Target::Morph(node, first + shape), keys)
            }));
        }
    }
    curves
}
