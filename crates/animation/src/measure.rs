//! Measures a cooked model as the engine would pose it, for comparing with what other readers make of its file.

use std::sync::Arc;

use glam::{DVec3, Vec4};
use maquette_core::Bounds;
use maquette_format::{
    AssetName, Clip, Cooked, Joint, Mesh, Model, Problem, ProblemKind, Result, Skeleton, decode,
};

use crate::{Animator, BoundClip, Pose, Rig, deform};

/// A clip's name and times, in seconds.
#[derive(Clone, PartialEq, Debug)]
pub struct ClipFacts {
    pub name: Option<String>,
    pub duration: f32,
    /// Where it starts in its file's own time.
    pub start: f32,
    /// Its first and last key in its file's own time, if it has any.
    pub keys: Option<[f32; 2]>,
}

/// Sums over the triangles of every placed mesh, in the model's space.
#[derive(Clone, PartialEq, Debug, Default)]
pub struct Measurements {
    pub triangles: u64,
    pub area: f64,
    /// Empty if there are no triangles.
    pub bounds: Bounds,
    /// The mean of the triangles' centres, weighted by area; `None` if they have none.
    pub centroid: Option<DVec3>,
    pub clips: Vec<ClipFacts>,
}

/// Measures the model `name`, at rest or at a time in one of its clips. `load` gives an asset's cooked bytes.
pub fn measure<Bytes: AsRef<[u8]>>(
    load: impl Fn(&AssetName) -> Result<Bytes>,
    name: &AssetName,
    clip_and_time: Option<(usize, f32)>,
) -> Result<Measurements> {
    fn read<T: Cooked, Bytes: AsRef<[u8]>>(
        load: impl Fn(&AssetName) -> Result<Bytes>,
        name: &AssetName,
    ) -> Result<T> {
        decode(name, load(name)?.as_ref())
    }
    let model: Model = read(&load, name)?;
    let meshes: Vec<Mesh> = model.meshes.iter().map(|mesh| read(&load, mesh)).collect::<Result<_>>()?;
    let mut clips: Vec<Clip> = model.clips.iter().map(|clip| read(&load, clip)).collect::<Result<_>>()?;
    let skeleton =
        model.skeleton.as_ref().map_or_else(|| Ok(skeleton_of(&model)), |name| read(&load, name))?;
    if skeleton.joints.len() != model.nodes.len() {
        return Err(Problem::invalid("its skeleton does not fit its nodes", "cook it again").in_file(name));
    }
    let mut found = Measurements { clips: clips.iter().map(facts).collect(), ..Measurements::default() };

    let (rig, mut animator) = (Rig::new(&skeleton), Animator::new());
    if let Some((index, time)) = clip_and_time {
        if index >= clips.len() {
            let fix = match clips.len() {
                0 => "ask for no clip: it has none".into(),
                count => format!("count its clips from 0 to {}", count - 1),
            };
            return Err(
                Problem::new(ProblemKind::NotFound, format!("it has no clip {index}"), fix).in_file(name)
            );
        }
        let clip = Arc::new(BoundClip::new(Arc::new(clips.swap_remove(index)), &rig));
        animator.play(&clip, 0.0).set_looping(false).seek(time);
    }
    let mut pose = Pose::new(&rig);
    animator.evaluate(&rig, &mut pose);

    let mut moment = DVec3::ZERO;
    for (joint, node) in model.nodes.iter().enumerate() {
        let palette = node.skin.map(|skin| {
            let mut palette = vec![[Vec4::ZERO; 3]; rig.palette_len(skin as usize)];
            pose.write_palette(&rig, skin as usize, &mut palette);
            palette
        });
        for mesh in node.parts.iter().map(|part| &meshes[part.mesh as usize]) {
            let mut weights = node.morph_weights.clone();
            weights.resize(mesh.morphs.len(), 0.0);
            pose.blend_morphs(joint, mesh, &mut weights);
            let mut positions = deform(mesh, &weights, palette.as_deref());
            if palette.is_none() || mesh.influences().next().is_none() {
                positions.iter_mut().for_each(|at| *at = pose.in_model()[joint].transform_point3(*at));
            }
            for triangle in 0..mesh.triangle_count() {
                let corners = mesh.triangle(triangle).map(|vertex| positions[vertex]);
                let [a, b, c] = corners.map(|corner| corner.as_dvec3());
                let area = (b - a).cross(c - a).length() / 2.0;
                found.triangles += 1;
                found.area += area;
                found.bounds = found.bounds.union(Bounds::around(corners));
                moment += (a + b + c) * (area / 3.0);
            }
        }
    }
    found.centroid = (found.area > 0.0).then(|| moment / found.area);
    Ok(found)
}

fn skeleton_of(model: &Model) -> Skeleton {
    let joints = model.nodes.iter().map(|node| Joint {
        name: node.name.clone(),
        parent: node.parent,
        rest: node.transform,
    });
    Skeleton { joints: joints.collect(), skins: Vec::new() }
}

fn facts(clip: &Clip) -> ClipFacts {
    let ends = clip.curves.iter().filter_map(|curve| Some([*curve.times.first()?, *curve.times.last()?]));
    let keys =
        ends.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).map(|keys| keys.map(|key| key + clip.start));
    ClipFacts { name: clip.name.clone(), duration: clip.duration, start: clip.start, keys }
}
