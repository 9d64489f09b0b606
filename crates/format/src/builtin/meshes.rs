//! The cube, the sphere and the plane. Seen from outside, `u` runs to the right and `v` down.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};

use crate::{Lod, Mesh};

struct Vertex {
    position: Vec3,
    normal: Vec3,
    tangent: Vec3,
    uv: Vec2,
}

fn assemble(vertices: &[Vertex], indices: Vec<u32>) -> Mesh {
    Mesh::triangles()
        .stream("position", vertices.iter().map(|vertex| vertex.position))
        .stream("normal", vertices.iter().map(|vertex| vertex.normal))
        .stream("tangent", vertices.iter().map(|vertex| vertex.tangent.extend(1.0)))
        .stream("uv", vertices.iter().map(|vertex| vertex.uv))
        .indices(indices)
}

/// Unit squares, each given by its normal and its picture's up, at `distance` from the origin.
fn squares(faces: &[(Vec3, Vec3)], distance: f32) -> Mesh {
    let corners = faces.iter().flat_map(|&(normal, up)| {
        let tangent = up.cross(normal);
        [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X].map(|uv| Vertex {
            position: normal * distance + tangent * (uv.x - 0.5) + up * (0.5 - uv.y),
            normal,
            tangent,
            uv,
        })
    });
    let indices = (0..faces.len() as u32).flat_map(|face| [0, 1, 2, 0, 2, 3].map(|corner| face * 4 + corner));
    assemble(&corners.collect::<Vec<_>>(), indices.collect())
}

pub fn cube() -> Mesh {
    let [x, y, z] = Vec3::AXES;
    squares(&[(x, y), (-x, y), (y, z), (-y, -z), (z, y), (-z, y)], 0.5)
}

pub fn plane() -> Mesh {
    squares(&[(Vec3::Y, Vec3::Z)], 0.0)
}

pub fn sphere() -> Mesh {
    const RINGS: u32 = 32;
    const SEGMENTS: u32 = 64;
    let vertices: Vec<_> = (0..=RINGS)
        .flat_map(|ring| (0..=SEGMENTS).map(move |segment| (ring, segment)))
        .map(|(ring, segment)| {
            let uv = Vec2::new(segment as f32 / SEGMENTS as f32, ring as f32 / RINGS as f32);
            // The seam and the poles repeat their positions exactly, so that no crack opens.
            let (sin, cos) = (TAU * (segment % SEGMENTS) as f32 / SEGMENTS as f32).sin_cos();
            let girth = if ring % RINGS == 0 { 0.0 } else { (PI * uv.y).sin() };
            let normal = Vec3::new(girth * sin, (PI * uv.y).cos(), girth * cos);
            Vertex { position: normal * 0.5, normal, tangent: Vec3::new(cos, 0.0, -sin), uv }
        })
        .collect();
    let triangles = |step: u32| {
        let mut indices = Vec::new();
        for ring in (0..RINGS).step_by(step as usize) {
            for segment in (0..SEGMENTS).step_by(step as usize) {
                let top = ring * (SEGMENTS + 1) + segment;
                let bottom = top + step * (SEGMENTS + 1);
                if ring + step < RINGS {
                    indices.extend([top, bottom, bottom + step]);
                }
                if ring > 0 {
                    indices.extend([top, bottom + step, top + step]);
                }
            }
        }
        indices
    };
    let mut mesh = assemble(&vertices, triangles(1));
    // A face strays most at its middle, half a step from its corners in both directions.
    let error = |step: u32| 0.5 * (PI * step as f32 / SEGMENTS as f32).sin().powi(2);
    mesh.lods = [2, 4, 8].map(|step| Lod { indices: triangles(step).into(), error: error(step) }).into();
    mesh
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Cooked;

    #[test]
    fn shapes_have_their_stated_area_face_outwards_and_carry_true_tangents() {
        for (mesh, area) in [(cube(), 6.0), (plane(), 1.0), (sphere(), PI)] {
            mesh.validate().unwrap();
            let get = |name: &str, vertex: usize| mesh.find(name).unwrap().get(vertex).truncate();
            let mut total = 0.0;
            for [a, b, c] in (0..mesh.triangle_count()).map(|triangle| mesh.triangle(triangle)) {
                let (ab, ac) =
                    (get("position", b) - get("position", a), get("position", c) - get("position", a));
                total += ab.cross(ac).length() / 2.0;
                assert!(ab.cross(ac).normalize().dot(get("normal", a)) > 0.99);
                let (to_b, to_c) = (get("uv", b) - get("uv", a), get("uv", c) - get("uv", a));
                let along_u = (ab * to_c.y - ac * to_b.y) / (to_b.x * to_c.y - to_b.y * to_c.x);
                assert!(along_u.normalize().dot(get("tangent", a)) > 0.99);
            }
            assert!((total / area - 1.0).abs() < 0.005, "{total}");
        }
    }
}
