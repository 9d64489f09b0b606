//! Checks the parameters that materials and nodes set against those that shaders ask for.

use std::{
    collections::{HashMap, HashSet},
    rc::Rc,
};

use maquette_core::color::srgb_to_linear;
use maquette_format::{AssetName, LevelNode, Material, Named, Param, Problem, ProblemKind, Shader, Texture};

use super::{
    catalog::Catalog,
    shading::{Drawn, Shading, Subject, shader_name},
};
use crate::findings::{Findings, suggest};

/// A parameter's name, and how many numbers it has. A texture has none.
type Typed<'a> = (&'a str, usize);

fn asked_by(shader: &Shader) -> impl Iterator<Item = Typed<'_>> {
    let numbers = shader.params.iter().map(|param| (&*param.name, param.default.len()));
    numbers.chain(shader.textures.iter().map(|name| (&**name, 0)))
}

/// Each with the field that it is written in.
fn set_by<'a>(
    params: &'a Named<Param>,
    textures: &'a Named<Texture>,
) -> impl Iterator<Item = (&'static str, Typed<'a>)> {
    let numbers = params.iter().map(|(name, param)| ("params", (name, param.numbers().len())));
    numbers.chain(textures.names().map(|name| ("textures", (name, 0))))
}

fn wrong_type((name, given): Typed, wanted: usize, shader: &AssetName) -> Problem {
    let describe = |count| match count {
        0 => "a texture".into(),
        1 => "one number".into(),
        16 => "a matrix of 16 numbers".into(),
        _ => format!("{count} numbers"),
    };
    let cause = format!(
        "the parameter `{name}` is {}, but the shader {shader:?} asks for {}",
        describe(given),
        describe(wanted)
    );
    let fix = match (given, wanted) {
        (3, 4) => "add the fourth number; for a colour, that is alpha, and 1 is opaque".into(),
        _ => format!("give it {}", describe(wanted)),
    };
    Problem::invalid(cause, fix)
}

/// Warns of a `base_color` that was copied from a paint program. Few are meant to be so bright, even when unlit.
fn check_color(params: &Named<Param>, table: &[&str], findings: &mut Findings) {
    const TOO_BRIGHT: f32 = 64.0;
    for (name, param) in params.iter().filter(|(name, _)| name.rsplit('/').next() == Some("base_color")) {
        let &[r, g, b, a] = param.numbers() else { continue };
        let is_byte = |number: f32| f32::from(number as u8) == number;
        if [r, g, b].into_iter().all(is_byte) && r.max(g).max(b).max(a) >= TOO_BRIGHT {
            findings.warning(&[table, &["params", name]].concat(), || {
                let linear = [r, g, b].map(|byte| srgb_to_linear(byte / 255.0));
                let [r, g, b] = linear.map(|share| (share * 1e4).round() / 1e4);
                let a = if a > 1.0 { (a / 2.55).round() / 100.0 } else { a };
                let cause =
                    format!("`{name}` seems to go from 0 to 255, but colours are linear, and 1 is white");
                Problem::invalid(cause, format!("write [{r}, {g}, {b}, {a}]"))
            });
        }
    }
}

pub(super) fn check_material(material: &Material, catalog: &Catalog, findings: &mut Findings) {
    check_color(&material.params, &[], findings);
    let shader_name = shader_name(material);
    let Some(shader) = catalog.shader(&shader_name) else { return };
    for (field, (name, given)) in set_by(&material.params, &material.textures) {
        match asked_by(&shader).find(|asked| asked.0 == name) {
            Some((_, wanted)) if wanted == given => {}
            Some((_, wanted)) => {
                findings.error(&[field, name], || wrong_type((name, given), wanted, &shader_name))
            }
            None => findings.warning(&[field, name], || {
                let cause = format!("the shader {shader_name:?} does not ask for the parameter `{name}`");
                Problem::new(
                    ProblemKind::Unknown,
                    cause,
                    suggest(name, asked_by(&shader).map(|asked| asked.0), "remove it"),
                )
            }),
        }
    }
}

/// One parameter on one node.
struct Setting<'a> {
    node: &'a str,
    field: &'static str,
    given: usize,
    asked_for: bool,
    reported: bool,
}

enum Step<'a> {
    /// A node, and the nearest material above it.
    Enter(usize, Option<&'a AssetName>),
    /// A node, and how much had been drawn before it.
    Leave(usize, usize),
}

/// Walks a level depth first, so that each node costs the same however deep it lies.
struct Walk<'a, 'c> {
    shading: &'a mut Shading<'c>,
    findings: &'a mut Findings,
    /// For each name, the nodes above that set it, the nearest last.
    in_force: HashMap<&'a str, Vec<Setting<'a>>>,
    /// Whether any of the form `SLOT/NAME` has been met.
    has_slot_names: bool,
    drawn: Vec<Rc<Drawn>>,
    /// How much had been drawn after the last thing that is missing or broken.
    incomplete_until: usize,
}

/// Checks each mesh against its shader, and each parameter against the shaders that it reaches.
pub(super) fn check_nodes(nodes: &[LevelNode], shading: &mut Shading, findings: &mut Findings) {
    let (mut children, mut steps) = (vec![Vec::new(); nodes.len()], Vec::new());
    for (index, node) in nodes.iter().enumerate().rev() {
        match node.parent {
            Some(parent) => children[parent as usize].push(index),
            None => steps.push(Step::Enter(index, None)),
        }
    }
    let mut walk = Walk {
        shading,
        findings,
        in_force: HashMap::new(),
        has_slot_names: false,
        drawn: Vec::new(),
        incomplete_until: 0,
    };
    while let Some(step) = steps.pop() {
        match step {
            Step::Enter(index, above) => {
                let node = &nodes[index];
                let material = node.properties.material.as_ref().map(|own| own.name()).or(above);
                steps.push(Step::Leave(index, walk.drawn.len()));
                steps.extend(children[index].iter().map(|&child| Step::Enter(child, material)));
                walk.enter(node, material);
            }
            Step::Leave(index, drawn_before) => walk.leave(&nodes[index], drawn_before),
        }
    }
}

impl<'a> Walk<'a, '_> {
    fn enter(&mut self, node: &'a LevelNode, material: Option<&AssetName>) {
        let (id, properties) = (&*node.id, &node.properties);
        check_color(&properties.params, &["nodes", id], self.findings);
        for (field, (name, given)) in set_by(&properties.params, &properties.textures) {
            let setting = Setting { node: id, field, given, asked_for: false, reported: false };
            self.in_force.entry(name).or_default().push(setting);
            self.has_slot_names |= name.contains('/');
        }
        if let Some(material) =
            material.filter(|_| properties.model.is_some() && !properties.materials.is_empty())
        {
            self.findings.warning(&["nodes", id, "materials"], || {
                let cause = format!(
                    "`materials` does nothing, because the inherited material {material:?} covers every slot"
                );
                Problem::new(ProblemKind::Unknown, cause, "remove one of the two")
            });
        }
        for subject in Subject::all_of(properties, material) {
            let drawn = self.shading.drawn(&subject);
            for (slot, fault) in &drawn.faults {
                let path: &[&str] = match (&subject, slot) {
                    (Subject::Post { .. }, _) => &["nodes", id, "camera", "post"],
                    (Subject::Particles { material: own, .. }, _) if own.as_ref() != material => {
                        &["nodes", id, "particles", "material"]
                    }
                    _ if properties.material.is_some() => &["nodes", id, "material"],
                    (Subject::Voxels { .. }, _) => &["nodes", id, "voxels"],
                    (Subject::Particles { .. }, _) => &["nodes", id, "particles"],
                    (Subject::Mesh { .. }, _) => &["nodes", id, "mesh"],
                    (_, Some(slot)) if properties.materials.get(slot).is_some() => {
                        &["nodes", id, "materials", slot]
                    }
                    _ => &["nodes", id, "model"],
                };
                self.findings.error(path, || fault.clone());
            }
            self.ask(&drawn);
            if drawn.incomplete {
                self.incomplete_until = self.drawn.len() + 1;
            }
            self.drawn.push(drawn);
        }
    }

    fn ask(&mut self, drawn: &Drawn) {
        if self.in_force.is_empty() {
            return;
        }
        for used in &drawn.uses {
            for (name, wanted) in asked_by(&used.shader) {
                let in_slot =
                    used.slot.as_ref().filter(|_| self.has_slot_names).map(|slot| format!("{slot}/{name}"));
                for name in [Some(name), in_slot.as_deref()].into_iter().flatten() {
                    let Some(nearest) = self.in_force.get_mut(name).and_then(|all| all.last_mut()) else {
                        continue;
                    };
                    nearest.asked_for = true;
                    if nearest.given != wanted && !std::mem::replace(&mut nearest.reported, true) {
                        let path = ["nodes", nearest.node, nearest.field, name];
                        self.findings.error(&path, || wrong_type((name, nearest.given), wanted, &used.name));
                    }
                }
            }
        }
    }

    fn leave(&mut self, node: &LevelNode, drawn_before: usize) {
        for (_, (name, _)) in set_by(&node.properties.params, &node.properties.textures) {
            let Some(settings) = self.in_force.get_mut(name) else { continue };
            let Some(own) = settings.pop() else { continue };
            match settings.last_mut() {
                Some(above) => above.asked_for |= own.asked_for,
                None => drop(self.in_force.remove(name)),
            }
            if own.asked_for || self.incomplete_until > drawn_before {
                continue;
            }
            self.findings.warning(&["nodes", own.node, own.field, name], || {
                let mut seen = HashSet::new();
                let uses = self.drawn[drawn_before..].iter().flat_map(|drawn| &drawn.uses);
                let asked =
                    uses.filter(|used| seen.insert(&used.name)).flat_map(|used| asked_by(&used.shader));
                let cause = format!("no shader at or below it asks for the parameter `{name}`");
                let fix = suggest(name, asked.map(|asked| asked.0), "remove it, or move it to `custom`");
                Problem::new(ProblemKind::Unknown, cause, fix)
            });
        }
    }
}
