//! Makes the normals and tangents that a triangle mesh lacks.

use glam::{Quat, Vec3};
use maquette_format::{Mesh, Stream};

use super::weld;

fn face_normal(positions: &[Vec3], triangle: &[u32]) -> Vec3 {
    let [a, b, c] = [0, 1, 2].map(|corner| positions[triangle[corner] as usize].as_dvec3());
    (b - a).cross(c - a).normalize_or_zero().as_vec3()
}

pub fn add_flat_normals(mesh: &mut Mesh) {
    // Rounded, so that the triangles of one flat face share their vertices.
    let rounded = |normal: Vec3| (normal * 16384.0).round().normalize_or(Vec3::Y).to_array();
    let positions = mesh.positions();
    let normals: Vec<_> = weld::indices(mesh)
        .chunks(3)
        .flat_map(|triangle| [rounded(face_normal(positions, triangle)); 3])
        .collect();
    weld::add_by_corner(mesh, "normal", &normals);
}

/// For each vertex, the mean normal of the faces that use any vertex of its group.
fn mean_normals(positions: &[Vec3], indices: &[u32], groups: &[u32]) -> Vec<Vec3> {
    let mut sums = vec![Vec3::ZERO; positions.len()];
    for triangle in indices.chunks(3) {
        let normal = face_normal(positions, triangle);
        triangle.iter().for_each(|&vertex| sums[groups[vertex as usize] as usize] += normal);
    }
    groups.iter().map(|&group| sums[group as usize].normalize_or(Vec3::Y)).collect()
}

/// Vertices that differ only in such things as UVs are shaded as one.
fn smoothing_groups(positions: &[Vec3], normals: &[Vec3]) -> Vec<u32> {
    let row = |vertex: usize, row: &mut Vec<u32>| {
        weld::push_bits(row, &positions[vertex].to_array());
        weld::push_bits(row, &normals[vertex].to_array());
    };
    weld::distinct(positions.len(), row).0
}

fn normals(mesh: &Mesh) -> &[Vec3] {
    mesh.find("normal").map_or(&[], |stream| bytemuck::cast_slice(&stream.data))
}

/// Gives normals a length of 1, and those that have none the direction of their faces.
pub fn repair_normals(mesh: &mut Mesh) {
    let (positions, old) = (mesh.positions(), normals(mesh));
    let mut means = None;
    let mut repaired = |(vertex, normal): (usize, &Vec3)| {
        normal.try_normalize().unwrap_or_else(|| {
            means.get_or_insert_with(|| {
                mean_normals(positions, weld::indices(mesh), &smoothing_groups(positions, old))
            })[vertex]
        })
    };
    let data: Vec<f32> = old.iter().enumerate().flat_map(|normal| repaired(normal).to_array()).collect();
    if let Some(stream) = mesh.streams.iter_mut().find(|stream| stream.name == "normal") {
        stream.data = data.into();
    }
}

/// For each morph target that moves vertices and has no normals, turns the normals as it turns the surface.
pub fn add_morph_normals(mesh: &mut Mesh) {
    if mesh.morphs.is_empty() {
        return;
    }
    let mut morphs = std::mem::take(&mut mesh.morphs);
    let (positions, normals, indices) = (mesh.positions(), normals(mesh), weld::indices(mesh));
    let groups = smoothing_groups(positions, normals);
    let before = mean_normals(positions, indices, &groups);
    for target in &mut morphs {
        let find = |name: &str| target.streams.iter().find(|stream| stream.name == name);
        let (Some(offsets), None) = (find("position"), find("normal")) else { continue };
        let offsets: &[Vec3] = bytemuck::cast_slice(&offsets.data);
        let moved: Vec<Vec3> =
            positions.iter().zip(offsets).map(|(position, offset)| position + offset).collect();
        let after = mean_normals(&moved, indices, &groups);
        let change = |at: usize| Quat::from_rotation_arc(before[at], after[at]) * normals[at] - normals[at];
        let data: Vec<f32> = (0..positions.len()).flat_map(|vertex| change(vertex).to_array()).collect();
        if data.iter().any(|&change| change != 0.0) {
            target.streams.push(Stream::new("normal", 3, data));
        }
    }
    mesh.morphs = morphs;
}

/// MikkTSpace tangents for the stream `uv`, if the mesh has it.
pub fn add_tangents(mesh: &mut Mesh, uv: &str) {
    let Some(uvs) = mesh.find(uv) else { return };
    // A normal map's green points up the image, against `v`.
    let uvs: Vec<[f32; 2]> = uvs.data.chunks(2).map(|uv| [uv[0], 1.0 - uv[1]]).collect();
    let mut tangents = meshopt::generate_tangents(
        Some(weld::indices(mesh)),
        bytemuck::cast_slice(mesh.positions()),
        bytemuck::cast_slice(normals(mesh)),
        &uvs,
        meshopt::TangentOptions::Compatible | meshopt::TangentOptions::ZeroFallback,
    );
    for (tangent, &vertex) in tangents.iter_mut().zip(weld::indices(mesh)) {
        if !Vec3::from_slice(tangent).is_normalized() {
            *tangent = normals(mesh)[vertex as usize].any_orthonormal_vector().extend(1.0).to_array();
        }
    }
    weld::add_by_corner(mesh, "tangent", &tangents);
}
