//! Levels of detail: shorter index lists over a mesh's own vertices.
//!
//! Seams in normals and UVs are kept, and a change to any stream counts as error, as do skin weights and morph
//! offsets. So a flat face that bends or is painted keeps the vertices that it needs.

use glam::Vec3;
use maquette_format::{Lod, Mesh, Stream};
use meshopt::{SimplifyOptions, VertexDataAdapter};

use super::weld;

/// Below this, another level saves less than choosing it costs.
const FEWEST_TRIANGLES: usize = 200;
/// The most that one level may stray, as a share of the mesh's size.
const LARGEST_ERROR: f32 = 0.1;
/// The simplifier's limit.
const MOST_ATTRIBUTES: usize = 32;

/// With `keep_border`, the outline stays, so that no crack opens towards a neighbouring mesh.
pub fn levels(mesh: &Mesh, keep_border: bool) -> Vec<Lod> {
    let mut lods: Vec<Lod> = Vec::new();
    let Ok(positions) = VertexDataAdapter::new(bytemuck::cast_slice(mesh.positions()), size_of::<Vec3>(), 0)
    else {
        return lods;
    };
    let size = meshopt::simplify_scale(&positions);
    if mesh.triangle_count() < FEWEST_TRIANGLES || !(1e-12..1e12).contains(&size) {
        return lods;
    }
    let columns = attributes(mesh, size);
    let rows: Vec<f32> =
        (0..mesh.vertex_count()).flat_map(|at| columns.iter().map(move |column| column[at])).collect();
    let (weights, locks) = (vec![0.5; columns.len()], vec![false; mesh.vertex_count()]);
    let mut options = SimplifyOptions::None;
    options.set(SimplifyOptions::LockBorder, keep_border);
    options.set(SimplifyOptions::Regularize, mesh.influences().next().is_some() || !mesh.morphs.is_empty());
    loop {
        let (finer, finer_error) =
            lods.last().map_or((weld::indices(mesh), 0.0), |lod| (&lod.indices, lod.error));
        if finer.len() / 3 < FEWEST_TRIANGLES {
            return lods;
        }
        let mut error = 0.0;
        let indices = meshopt::simplify_with_attributes_and_locks(
            finer,
            &positions,
            &rows,
            &weights,
            weights.len() * size_of::<f32>(),
            &locks,
            finer.len() / 6 * 3,
            LARGEST_ERROR,
            options,
            Some(&mut error),
        );
        if indices.is_empty() || indices.len() > finer.len() / 4 * 3 || !error.is_finite() {
            return lods;
        }
        let indices = meshopt::optimize_vertex_cache(&indices, mesh.vertex_count()).into();
        lods.push(Lod { indices, error: finer_error + error * size });
    }
}

/// What the simplifier should preserve beside the shape: columns of one number a vertex, each spanning about 1.
fn attributes(mesh: &Mesh, size: f32) -> Vec<Vec<f32>> {
    let vertices = 0..mesh.vertex_count();
    // Each joint or morph target gets its own direction, so that three numbers tell their blends apart.
    let direction =
        |index: f32| (Vec3::new(0.819_172_5, 0.671_043_6, 0.549_700_5) * (index + 1.0)).fract() - 0.5;
    let mut bends = vec![Vec3::ZERO; vertices.len()];
    for (joints, weights) in mesh.influences() {
        for (at, (&joint, &weight)) in joints.data.iter().zip(weights.data.iter()).enumerate() {
            bends[at / 4] += direction(joint) * weight;
        }
    }
    for (index, target) in mesh.morphs.iter().enumerate() {
        for offsets in target.streams.iter().filter(|stream| stream.name == "position") {
            let weight = (direction(index as f32) + 1.0) * 4.0 / size;
            vertices.clone().for_each(|vertex| bends[vertex] += offsets.get(vertex).truncate() * weight);
        }
    }
    let mut columns: Vec<Vec<f32>> =
        (0..3).map(|axis| bends.iter().map(|bend| bend[axis]).collect()).collect();
    let is_skin = |name: &str| Stream::INFLUENCES.iter().any(|set| name == set.0 || name == set.1);
    for stream in &mesh.streams {
        if matches!(stream.name.as_str(), "position" | "tangent") || is_skin(&stream.name) {
            continue;
        }
        let largest = stream.data.iter().fold(1.0, |largest: f32, value| largest.max(value.abs()));
        let column = |first| {
            stream.data.iter().skip(first).step_by(stream.width as usize).map(|value| value / largest)
        };
        columns.extend((0..stream.width as usize).map(|first| column(first).collect()));
    }
    columns.retain(|column| column.iter().any(|&value| value != column[0]));
    columns.truncate(MOST_ATTRIBUTES);
    columns
}
