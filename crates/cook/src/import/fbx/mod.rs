//! Reads FBX, binary and ASCII, through ufbx, which resolves pivots, inherit modes and animation layers.

mod animations;
mod materials;
mod meshes;
mod nodes;
mod records;
mod user_data;

use glam::{DMat4, DQuat, DVec3, Mat3, Mat4, Quat, Vec3};
use maquette_format::{Named, Problem, ProblemKind, Result, Value, limits};
use ufbx::{CoordinateAxis, ErrorType, PropFlags, PropType, WarningType};

use self::{records::BINARY_START, user_data::UserData};
use super::unsupported;
use crate::{
    Job,
    model::{damaged, source::Scene},
};

/// What ufbx may allocate: this much for any file, and more for each of its bytes, since arrays are compressed.
const MEMORY_FOR_ANY_FILE: usize = 256 << 20;
const MEMORY_PER_BYTE: usize = 256;

const BINARY_END: &[u8] = b"\x75\x8f\x29\x0b";

pub fn read(bytes: &[u8], job: &Job) -> Result<Scene> {
    let file = match load(bytes) {
        // Some exporters write no footer, so its lack only explains a failure. Text that is cut can still load.
        Err(_) if bytes.starts_with(BINARY_START) && !bytes.ends_with(BINARY_END) => {
            Err(damaged("it is cut short"))
        }
        _ if bytes.starts_with(b"; FBX") && has_open_block(bytes) => Err(damaged("it is cut short")),
        loaded => loaded,
    }?;
    report_losses(&file, job);
    let mut scene = Scene {
        metres_per_unit: file.settings.unit_meters as f32,
        axes: axes(&file.settings.axes).map_or(Quat::IDENTITY, Quat::inverse),
        exporter_frame: exporter_frame(&file),
        ..Scene::default()
    };
    materials::read(&file, &mut scene, job);
    nodes::read(&file, &UserData::find(&file, bytes, job), &mut scene, job)?;
    for take in &file.anim_stacks {
        let clip = animations::read(&file, take, &scene, bytes.len(), job);
        scene
            .clips
            .extend(clip.map_err(|problem| problem.within(format!("take {:?}", &*take.element.name)))?);
    }
    Ok(scene)
}

/// Whether an ASCII file ends inside braces.
fn has_open_block(text: &[u8]) -> bool {
    let (mut depth, mut skip_to) = (0i64, None);
    for &byte in text {
        match (skip_to, byte) {
            (Some(end), _) if end == byte => skip_to = None,
            (None, b'"') => skip_to = Some(b'"'),
            (None, b';') => skip_to = Some(b'\n'),
            (None, b'{') => depth += 1,
            (None, b'}') => depth -= 1,
            _ => {}
        }
    }
    depth > 0
}

fn allocator(file_size: usize) -> ufbx::AllocatorOpts {
    let memory_limit = file_size.saturating_mul(MEMORY_PER_BYTE).saturating_add(MEMORY_FOR_ANY_FILE);
    ufbx::AllocatorOpts { memory_limit, ..Default::default() }
}

fn load(bytes: &[u8]) -> Result<ufbx::SceneRoot> {
    let options = |target_axes, handedness_conversion_axis| ufbx::LoadOpts {
        temp_allocator: allocator(bytes.len()),
        result_allocator: allocator(bytes.len()),
        file_format: ufbx::FileFormat::Fbx,
        // Maya writes −1 for corners that have no UV. A bad index to a vertex is still an error.
        index_error_handling: ufbx::IndexErrorHandling::NoIndex,
        node_depth_limit: limits::NODE_DEPTH as u32,
        generate_missing_normals: true,
        use_blender_pbr_material: true,
        geometry_transform_handling: ufbx::GeometryTransformHandling::ModifyGeometry,
        inherit_mode_handling: ufbx::InheritModeHandling::Compensate,
        // A door then turns about its hinge, not about the origin of its file.
        pivot_handling: ufbx::PivotHandling::AdjustToPivot,
        target_axes,
        handedness_conversion_axis,
        ..Default::default()
    };
    let unknown = CoordinateAxis::Unknown;
    let as_stored = ufbx::CoordinateAxes { right: unknown, up: unknown, front: unknown };
    let plain = || options(as_stored, ufbx::MirrorAxis::None);
    let file = ufbx::load_memory(bytes, plain()).map_err(|error| {
        // ufbx gives most faults no name, but one that goes away without the geometry lies in it.
        let without_geometry = ufbx::LoadOpts { ignore_geometry: true, ..plain() };
        if error.type_ == ErrorType::Unknown && ufbx::load_memory(bytes, without_geometry).is_ok() {
            return damaged("one of its meshes has an index that is out of range, or a damaged array");
        }
        problem(&error, bytes.len())
    })?;
    if !is_left_handed(&file) {
        return Ok(file);
    }
    // The back end only turns, so ufbx mirrors a left-handed file and converts its axes in its root node.
    ufbx::load_memory(bytes, options(ufbx::CoordinateAxes::right_handed_y_up(), ufbx::MirrorAxis::X))
        .map_err(|error| problem(&error, bytes.len()))
}

fn problem(error: &ufbx::Error, file_size: usize) -> Problem {
    let limit = |cause: String| Problem::new(ProblemKind::Limit, cause, "export it again, or split it");
    match error.type_ {
        ErrorType::NodeDepthLimit => limit(format!("its nodes nest more than {} deep", limits::NODE_DEPTH)),
        ErrorType::MemoryLimit | ErrorType::OutOfMemory | ErrorType::AllocationLimit => {
            limit(format!("it declares more data than a file of {file_size} bytes may unpack to"))
        }
        ErrorType::UnsupportedVersion => {
            unsupported("its version of FBX is not supported", "export it as FBX 2020")
        }
        _ => damaged(format!("it is damaged, or not an FBX file ({})", error.description.to_lowercase())),
    }
}

fn direction(axis: CoordinateAxis) -> Vec3 {
    match axis {
        CoordinateAxis::PositiveX => Vec3::X,
        CoordinateAxis::NegativeX => Vec3::NEG_X,
        CoordinateAxis::PositiveY => Vec3::Y,
        CoordinateAxis::NegativeY => Vec3::NEG_Y,
        CoordinateAxis::PositiveZ => Vec3::Z,
        CoordinateAxis::NegativeZ => Vec3::NEG_Z,
        CoordinateAxis::Unknown => Vec3::ZERO,
    }
}

fn basis(axes: &ufbx::CoordinateAxes) -> Mat3 {
    Mat3::from_cols(direction(axes.right), direction(axes.up), direction(axes.front))
}

/// The rotation that takes X, Y and Z to these axes, if they are known and right-handed.
fn axes(axes: &ufbx::CoordinateAxes) -> Option<Quat> {
    Some(basis(axes)).filter(|basis| basis.determinant() > 0.5).map(|basis| Quat::from_mat3(&basis))
}

fn is_left_handed(file: &ufbx::Scene) -> bool {
    basis(&file.settings.axes).determinant() < -0.5
}

fn is_from_blender(file: &ufbx::Scene) -> bool {
    matches!(file.metadata.exporter, ufbx::Exporter::BlenderBinary | ufbx::Exporter::BlenderAscii)
}

/// Blender works in metres with Z up. Unless told to apply transforms, it converts by turning and scaling each
/// top-level object, and leaves the vertices as they are.
fn exporter_frame(file: &ufbx::Scene) -> (Quat, f32) {
    if !is_from_blender(file) || is_left_handed(file) {
        return (Quat::IDENTITY, 1.0);
    }
    let from_y_up = axes(&file.settings.axes).unwrap_or_default();
    let (turn, scale) = (from_y_up * Scene::Z_UP, (1.0 / file.settings.unit_meters) as f32);
    // Cameras and lights are turned further, and so say nothing.
    let objects = file.root_node.children.iter().filter(|node| node.camera.is_none() && node.light.is_none());
    let (mut turned, mut scaled) = (0.0, 0.0);
    for place in objects.map(|node| transform(&node.local_transform)) {
        turned += place.rotation.dot(turn).abs() - place.rotation.w.abs();
        let size = place.scale.element_product().abs().cbrt().max(1e-9);
        scaled += size.ln().abs() - (size / scale).ln().abs();
    }
    let is_scaled = scaled > 1e-3;
    (if is_scaled || turned > 1e-3 { turn } else { Quat::IDENTITY }, if is_scaled { scale } else { 1.0 })
}

/// Names what the file has and the engine does not take.
fn report_losses(file: &ufbx::Scene, job: &Job) {
    let is_blended = |skin: &ufbx::SkinDeformer| {
        skin.skinning_method == ufbx::SkinningMethod::DualQuaternion
            || skin.dq_weights.iter().any(|&weight| weight > 0.0)
    };
    let losses = [
        (!file.nurbs_surfaces.is_empty(), "NURBS surfaces are left out", "convert them to polygons"),
        (
            !file.nurbs_curves.is_empty(),
            "NURBS curves are left out",
            "convert them to meshes, or export without them",
        ),
        (
            !file.cache_deformers.is_empty(),
            "geometry caches are not played",
            "bake them to bones or blend shapes",
        ),
        (!file.constraints.is_empty(), "constraints are not applied", "bake the animation when exporting"),
        (!file.audio_clips.is_empty(), "audio is left out", "export without it"),
        (!file.procedural_geometries.is_empty(), "procedural geometry is left out", "convert it to polygons"),
        (
            !file.lod_groups.is_empty(),
            "only the finest level of each LOD group is used",
            "export just that level; the cooker makes the others",
        ),
        (
            file.skin_deformers.iter().any(|skin| is_blended(skin)),
            "dual-quaternion skinning is done as linear",
            "check the joints that twist most",
        ),
        (
            file.nodes.iter().any(|node| !node.visible && node.mesh.is_some()),
            "hidden objects are shown",
            "leave them out of the export",
        ),
    ];
    for (_, cause, fix) in losses.into_iter().filter(|loss| loss.0) {
        job.warn(unsupported(format!("not supported: {cause}"), fix));
    }
    for warning in &file.metadata.warnings {
        if !matches!(warning.type_, WarningType::DuplicateConnection | WarningType::EmptyFaceRemoved) {
            job.warn(damaged(format!("a fault in it was worked around: {}", warning.description)));
        }
    }
}

fn vec3(vector: ufbx::Vec3) -> Vec3 {
    DVec3::new(vector.x, vector.y, vector.z).as_vec3()
}

fn vec4(vector: ufbx::Vec4) -> glam::Vec4 {
    glam::DVec4::new(vector.x, vector.y, vector.z, vector.w).as_vec4()
}

fn quat(rotation: ufbx::Quat) -> Quat {
    DQuat::from_xyzw(rotation.x, rotation.y, rotation.z, rotation.w).as_quat()
}

fn transform(parts: &ufbx::Transform) -> maquette_core::Transform {
    maquette_core::Transform {
        position: vec3(parts.translation),
        rotation: quat(parts.rotation),
        scale: vec3(parts.scale),
    }
}

fn matrix(m: &ufbx::Matrix) -> Mat4 {
    let columns = [
        [m.m00, m.m10, m.m20, 0.0],
        [m.m01, m.m11, m.m21, 0.0],
        [m.m02, m.m12, m.m22, 0.0],
        [m.m03, m.m13, m.m23, 1.0],
    ];
    DMat4::from_cols_array_2d(&columns).as_mat4()
}

/// How many numbers a property has.
fn number_count(property: &ufbx::Prop) -> usize {
    match property.type_ {
        PropType::Vector
        | PropType::Color
        | PropType::Translation
        | PropType::Rotation
        | PropType::Scaling => 3,
        PropType::ColorWithAlpha => 4,
        PropType::Boolean | PropType::Integer | PropType::Number | PropType::Distance => 1,
        _ => usize::from(
            property.flags.has_any(PropFlags::VALUE_REAL) && !property.flags.has_any(PropFlags::VALUE_STR),
        ),
    }
}

fn is_custom(property: &ufbx::Prop) -> bool {
    /// Exporters mark these as the user's, though no artist set them.
    const TOOLS_OWN: [&str; 5] =
        ["currentUVSet", "MaxHandle", "lockInfluenceWeights", "filmboxTypeID", "mr displacement"];
    property.flags.has_any(PropFlags::USER_DEFINED)
        && !TOOLS_OWN.iter().any(|own| property.name.starts_with(own))
}

/// The artist's own properties of an object.
fn custom(element: &ufbx::Element) -> Named<Value> {
    let mut entries = Vec::new();
    for property in element.props.props.iter().filter(|property| is_custom(property)) {
        let ufbx::Vec4 { x, y, z, w } = property.value_vec4;
        let value = match number_count(property) {
            1 if property.type_ == PropType::Boolean => Value::Bool(x != 0.0),
            1 => x.into(),
            3 => [x, y, z].into(),
            4 => [x, y, z, w].into(),
            _ if property.name == "UDP3DSMAX" => {
                entries.extend(max_properties(&property.value_str));
                continue;
            }
            _ => (*property.value_str).into(),
        };
        entries.push((property.name.to_string(), value));
    }
    entries.into_iter().collect()
}

/// 3ds Max keeps an object's user properties as one text, with a line `name = value` for each.
fn max_properties(text: &str) -> Vec<(String, Value)> {
    let text = text.replace("&cr;", "\n").replace("&lf;", "\n");
    let entry = |line: &str| {
        let (name, value) = line.split_once('=').unwrap_or((line, "true"));
        let value = value.trim().trim_matches('"');
        let number = value.parse().ok().filter(|number: &f64| number.is_finite()).map(Value::Number);
        (
            name.trim().to_owned(),
            number.or(value.parse().ok().map(Value::Bool)).unwrap_or_else(|| value.into()),
        )
    };
    text.lines().filter(|line| !line.trim().is_empty()).map(entry).collect()
}
