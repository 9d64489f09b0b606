//! Turns polygons, strips and fans into triangles, and line strips into lines.

use std::ops::Range;

use glam::{DVec3, Vec3};
use maquette_format::Topology;

use super::source::{Primitive, Shape};

/// Cutting ears takes quadratic time on a polygon that crosses itself, so larger ones become fans.
const LARGEST_CONCAVE_POLYGON: usize = 20_000;

/// Indices into the primitive's corners, three for each triangle or two for each line. A polygon of `n` corners
/// always gives `n − 2` triangles, with its own winding.
pub fn triangulate(primitive: &Primitive, position: impl Fn(u32) -> Vec3) -> (Topology, Vec<u32>) {
    let count = primitive.corners.len() as u32;
    let mut out = Vec::with_capacity(count as usize);
    match &primitive.shape {
        Shape::Triangles => out.extend(0..count - count % 3),
        Shape::Lines => out.extend(0..count - count % 2),
        Shape::TriangleFans(runs) => ranges(runs).for_each(|run| fan(run, &mut out)),
        Shape::LineStrips(runs) => {
            out.extend(ranges(runs).flat_map(|run| run.skip(1)).flat_map(|at| [at - 1, at]))
        }
        Shape::TriangleStrips(runs) => {
            for (step, at) in ranges(runs).flat_map(|run| run.enumerate().skip(2)) {
                out.extend(if step % 2 == 0 { [at - 2, at - 1, at] } else { [at - 1, at - 2, at] });
            }
        }
        Shape::Polygons(runs) => {
            let mut points = Vec::new();
            for run in ranges(runs) {
                if !(4..=LARGEST_CONCAVE_POLYGON).contains(&run.len()) {
                    fan(run, &mut out);
                    continue;
                }
                let origin = position(run.start).as_dvec3();
                points.clear();
                points.extend(run.clone().map(|corner| position(corner).as_dvec3() - origin));
                polygon(&points, run, &mut out);
            }
        }
    }
    let is_lines = matches!(primitive.shape, Shape::Lines | Shape::LineStrips(_));
    (if is_lines { Topology::Lines } else { Topology::Triangles }, out)
}

pub fn draws_something(primitive: &Primitive) -> bool {
    let count = primitive.corners.len();
    match &primitive.shape {
        Shape::Triangles => count >= 3,
        Shape::Lines => count >= 2,
        Shape::LineStrips(runs) => count > 0 && runs.iter().any(|&run| run >= 2),
        Shape::Polygons(runs) | Shape::TriangleStrips(runs) | Shape::TriangleFans(runs) => {
            count > 0 && runs.iter().any(|&run| run >= 3)
        }
    }
}

/// The corners of each polygon, strip or fan.
fn ranges(runs: &[u32]) -> impl Iterator<Item = Range<u32>> {
    runs.iter().scan(0, |end, run| Some(std::mem::replace(end, *end + run)..*end))
}

fn fan(run: Range<u32>, out: &mut Vec<u32>) {
    out.extend((run.start + 2..run.end).flat_map(|at| [run.start, at - 1, at]));
}

/// `points` are measured from the first corner.
fn polygon(points: &[DVec3], run: Range<u32>, out: &mut Vec<u32>) {
    let fan_normals = || points[1..].windows(2).map(|pair| pair[0].cross(pair[1]));
    let Some(normal) = fan_normals().sum::<DVec3>().try_normalize() else { return fan(run, out) };
    if fan_normals().all(|part| part.dot(normal) > 0.0) {
        return fan(run, out);
    }
    if points.len() == 4 {
        return out.extend([1, 2, 3, 1, 3, 0].map(|corner| run.start + corner));
    }
    let (across, up) = normal.any_orthonormal_pair();
    let mut corners: Vec<u32> = Vec::new();
    earcut::Earcut::new().earcut(
        points.iter().map(|point| [point.dot(across), point.dot(up)]),
        &[],
        &mut corners,
    );
    let (triangles, _) = corners.as_chunks_mut::<3>();
    let area = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|corner| points[corner as usize]);
        (b - a).cross(c - a).dot(normal)
    };
    if triangles.iter().map(area).sum::<f64>() < 0.0 {
        triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    }
    // Corners that lie on a straight edge may be skipped; triangles of no area keep the count.
    corners.resize((points.len() - 2) * 3, 0);
    out.extend(corners.iter().map(|corner| run.start + corner));
}
