//! Cooks clips: curves in the engine's units and axes, timed from the clip's start, that name their targets.

use glam::{Quat, Vec3};
use maquette_format::{
    self as format, Channel, Interpolation, Problem, ProblemKind, shader_form::shader_name,
};

use super::{
    slots::Slots,
    source::*,
    space::{Space, unit},
};
use crate::Job;

/// What curves' targets are called in the cooked model.
pub struct Targets<'a> {
    pub scene: &'a Scene,
    pub space: &'a Space,
    pub node_names: &'a [String],
    /// By mesh.
    pub morph_names: &'a [Vec<String>],
    pub slots: &'a Slots,
}

fn convert<const N: usize>(values: &mut [f32], change: impl Fn([f32; N]) -> [f32; N]) {
    values.as_chunks_mut().0.iter_mut().for_each(|value| *value = change(*value));
}

impl Targets<'_> {
    pub fn cook(&self, clip: &Clip, job: &Job) -> format::Clip {
        let mut cooked = format::Clip::default();
        (cooked.name, cooked.start, cooked.duration) =
            (clip.name.clone(), clip.start, clip.duration.max(0.0));
        for curve in clip.curves.iter().filter(|curve| !curve.times.is_empty()) {
            let mut out = format::Curve {
                node: curve.target.node().map_or_else(String::new, |node| self.node_names[node].clone()),
                interpolation: curve.interpolation,
                width: curve.width() as u32,
                times: curve.times.iter().map(|time| time - clip.start).collect::<Vec<_>>().into(),
                values: curve.values.clone().into(),
                ..format::Curve::default()
            };
            if !self.aim(&curve.target, &mut out) {
                let cause = format!("a clip animates morph targets that the node {:?} lacks", out.node);
                job.warn(Problem::new(
                    ProblemKind::NotFound,
                    cause,
                    "export the mesh with its morph targets",
                ));
            } else if let Target::MaterialParam(material, name) = &curve.target {
                let slots = self.slots.list.iter().filter(|slot| slot.material == *material);
                cooked.curves.extend(
                    slots.map(|slot| format::Curve { name: format!("{}/{name}", slot.name), ..out.clone() }),
                );
            } else {
                cooked.curves.push(out);
            }
        }
        cooked
    }

    /// Sets the curve's channel and name and converts its values. Returns false if it has nothing to drive.
    fn aim(&self, target: &Target, curve: &mut format::Curve) -> bool {
        let morphs_of = |node: usize| {
            self.scene.nodes[node].meshes.first().map_or(&[][..], |instance| &self.morph_names[instance.mesh])
        };
        let values = &mut curve.values;
        (curve.channel, curve.name) = match *target {
            Target::Position(node) => {
                let conversion = self.space.conversion(node);
                convert(values, |value| conversion.position(Vec3::from(value)).into());
                (Channel::Position, String::new())
            }
            Target::Scale(node) => {
                let conversion = self.space.conversion(node);
                convert(values, |value| conversion.scale(Vec3::from(value)).into());
                (Channel::Scale, String::new())
            }
            Target::Rotation(node) => {
                let conversion = self.space.conversion(node);
                convert(values, |value| conversion.rotation(Quat::from_array(value)).into());
                if curve.interpolation != Interpolation::Cubic {
                    convert(values, |value| unit(Quat::from_array(value)).into());
                }
                (Channel::Rotation, String::new())
            }
            Target::Morphs(node) if morphs_of(node).len() == curve.width as usize => {
                (Channel::Morph, String::new())
            }
            Target::Morph(node, index) if index < morphs_of(node).len() => {
                (Channel::Morph, morphs_of(node)[index].clone())
            }
            Target::Morphs(_) | Target::Morph(..) => return false,
            Target::Param(_, ref name) => (Channel::Param, shader_name(name)),
            Target::MaterialParam(..) => (Channel::MaterialParam, String::new()),
            Target::Property(_, ref path) => {
                if matches!(path.as_str(), "camera.near" | "camera.far" | "camera.height" | "light.range") {
                    convert(values, |[length]| [length * self.space.root.scale]);
                }
                (Channel::Property, path.clone())
            }
        };
        true
    }
}
