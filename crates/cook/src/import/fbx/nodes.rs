//! FBX's nodes, with their cameras and lights.

use std::{
    collections::HashMap,
    f32::consts::{FRAC_PI_2, PI},
};

use glam::{Quat, Vec3};
use maquette_core::Transform;
use maquette_format::{Camera, Light, LightKind, Result};
use ufbx::LightType;

use super::{UserData, axes, custom, meshes, transform, unsupported, vec3};
use crate::{Job, model::source::*};

/// The index that a node has in the intermediate scene. ufbx's own root is left out unless it mirrors the file.
pub fn index_of(file: &ufbx::Scene, node: &ufbx::Node) -> Option<usize> {
    (node.element.typed_id as usize).checked_sub(usize::from(!super::is_left_handed(file)))
}

pub fn read(file: &ufbx::Scene, user_data: &UserData, scene: &mut Scene, job: &Job) -> Result<()> {
    let mut mesh_indices = HashMap::new();
    for node in file.nodes.iter().filter(|node| index_of(file, node).is_some()) {
        let mut out = Node {
            name: name(node),
            parent: node.parent.as_ref().and_then(|parent| index_of(file, parent)),
            placement: Placement::Parts(transform(&node.local_transform)),
            is_bone: node.bone.is_some(),
            custom: custom(&node.element),
            ..Node::default()
        };
        if let Some(camera) = &node.camera {
            out.camera = Some(read_camera(camera));
            // `front` is the axis that points at the viewer.
            let along_x = Quat::from_rotation_y(FRAC_PI_2);
            out.aim = axes(&camera.projection_axes).map_or(along_x, |axes| axes * Quat::from_rotation_y(PI));
        } else if let Some(light) = &node.light {
            out.light = Some(read_light(light, file, job));
            let towards = vec3(light.local_direction).round();
            let top = if towards.y == 0.0 { Vec3::Y } else { Vec3::NEG_Z };
            out.aim = maquette_core::rotation_towards(towards, top);
        }
        if !is_coarser_level(node) {
            out.meshes = meshes::instances(file, user_data, node, scene, &mut mesh_indices, job)?;
        }
        let attributes =
            node.all_attribs.iter().filter(|_| node.mesh.is_none()).map(|attribute| custom(attribute));
        for more in attributes.filter(|more| !more.is_empty()) {
            out.custom =
                out.custom.iter().chain(more.iter()).map(|(name, value)| (name, value.clone())).collect();
        }
        scene.nodes.push(out);
    }
    // ufbx moves a geometric transform into a mesh's vertices or a helper node, but not into lines.
    for node in file.nodes.iter().filter(|node| node.has_geometry_transform) {
        let (Some(parent), place) = (index_of(file, node), transform(&node.geometry_transform)) else {
            continue;
        };
        if place != Transform::IDENTITY && !scene.nodes[parent].meshes.is_empty() {
            let (name, meshes) =
                (format!("{} geometry", name(node)), std::mem::take(&mut scene.nodes[parent].meshes));
            scene.nodes.push(Node {
                name,
                parent: Some(parent),
                placement: Placement::Parts(place),
                meshes,
                ..Node::default()
            });
        }
    }
    Ok(())
}

/// Helper nodes are named after the node that they serve, so that they too match between files.
fn name(node: &ufbx::Node) -> String {
    match &node.parent {
        Some(parent) if node.is_geometry_transform_helper => format!("{} geometry", name(parent)),
        Some(parent) if node.is_scale_helper => format!("{} scale", name(parent)),
        _ => node.element.name.to_string(),
    }
}

/// Whether the node is, or is below, a child of a LOD group other than its first.
fn is_coarser_level(node: &ufbx::Node) -> bool {
    let has_groups = !node.element.scene.lod_groups.is_empty();
    has_groups
        && std::iter::successors(Some(node), |node| node.parent.as_deref()).any(|node| {
            let group =
                node.parent.as_ref().filter(|parent| parent.attrib_type == ufbx::ElementType::LodGroup);
            group
                .and_then(|group| group.children.first())
                .is_some_and(|first| first.element.typed_id != node.element.typed_id)
        })
}

fn read_camera(camera: &ufbx::Camera) -> Camera {
    let lens = match camera.projection_mode {
        ufbx::ProjectionMode::Perspective => Camera::perspective(camera.field_of_view_deg.y as f32),
        ufbx::ProjectionMode::Orthographic => Camera::orthographic(camera.orthographic_size.y as f32),
    };
    lens.near(camera.near_plane as f32).far(camera.far_plane as f32)
}

/// What FBX's intensity of 100% is in lux or candela. Since 2.80 Blender writes its watts there; elsewhere it means
/// that a white surface looks white under a sun, or one metre from a lamp.
pub fn intensity_unit(light: &ufbx::Light, file: &ufbx::Scene) -> f32 {
    match light.type_ {
        _ if !super::is_from_blender(file) || file.metadata.exporter_version < 2_080_000 => PI,
        LightType::Directional => 1.0,
        _ => 1.0 / (4.0 * PI),
    }
}

fn read_light(light: &ufbx::Light, file: &ufbx::Scene, job: &Job) -> Light {
    let kind = match light.type_ {
        LightType::Point => LightKind::Point,
        LightType::Directional => LightKind::Sun,
        LightType::Spot => LightKind::Spot,
        LightType::Area | LightType::Volume => {
            job.warn(unsupported(
                "not supported: area and volume lights become point lights",
                "use a point or a spot",
            ));
            LightKind::Point
        }
    };
    let intensity = if light.cast_light { light.intensity as f32 * intensity_unit(light, file) } else { 0.0 };
    let out = Light::point(intensity).kind(kind).color(vec3(light.color));
    if kind != LightKind::Spot || light.outer_angle <= 0.0 {
        return out;
    }
    // FBX gives the whole cone's angles.
    out.inner_angle(light.inner_angle as f32 / 2.0).outer_angle(light.outer_angle as f32 / 2.0)
}
