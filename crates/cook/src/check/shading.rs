//! Works out which shader draws each mesh, by the rules of inheritance, and checks that the two fit.

use std::{
    collections::{BTreeSet, HashMap},
    rc::Rc,
};

use maquette_format::{
    AssetName, Kind, Material, Model, NodeDesc, Problem, ProblemKind, Shader, ShaderForm, Stream, builtin,
};

use super::catalog::Catalog;

/// A shader that is used at a node.
pub(super) struct Use {
    pub name: AssetName,
    pub shader: Rc<Shader>,
    /// The model's slot, which a parameter called `SLOT/NAME` reaches alone.
    pub slot: Option<String>,
}

/// All that one mesh, model or post-process material brings to a node.
#[derive(Default)]
pub(super) struct Drawn {
    pub uses: Vec<Use>,
    /// Whether something is missing or broken, so that other shaders might be used once it is mended.
    pub incomplete: bool,
    /// Each with the slot that it is in.
    pub faults: Vec<(Option<String>, Problem)>,
}

/// What decides a [`Drawn`]. Most nodes of a large level share a few of these.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Subject {
    Mesh { mesh: AssetName, material: Option<AssetName> },
    Model { model: AssetName, material: Option<AssetName>, slots: Vec<(String, AssetName)> },
    Voxels { material: Option<AssetName> },
    Particles { base: &'static str, material: Option<AssetName> },
    Post { material: AssetName },
}

impl Subject {
    /// What a node draws, when `material` is the nearest that it or an ancestor sets.
    pub fn all_of(node: &NodeDesc, material: Option<&AssetName>) -> Vec<Self> {
        let slots =
            || node.materials.iter().map(|(slot, material)| (slot.into(), material.name().clone())).collect();
        let mesh = node
            .mesh
            .iter()
            .map(|mesh| Self::Mesh { mesh: mesh.name().clone(), material: material.cloned() });
        let model = (node.model.iter()).map(|model| Self::Model {
            model: model.name().clone(),
            material: material.cloned(),
            slots: slots(),
        });
        let post = node.camera.iter().flat_map(|camera| &camera.post);
        mesh.chain(model)
            .chain(node.voxels.iter().map(|_| Self::Voxels { material: material.cloned() }))
            .chain(node.particles.iter().map(|particles| Self::Particles {
                base: particles.base_material(),
                material: particles.material.as_ref().map(|own| own.name()).or(material).cloned(),
            }))
            .chain(post.map(|material| Self::Post { material: material.name().clone() }))
            .collect()
    }
}

pub(super) struct Shading<'a> {
    catalog: &'a Catalog<'a>,
    known: HashMap<Subject, Rc<Drawn>>,
}

impl<'a> Shading<'a> {
    pub fn new(catalog: &'a Catalog<'a>) -> Self {
        Self { catalog, known: HashMap::new() }
    }

    pub fn drawn(&mut self, subject: &Subject) -> Rc<Drawn> {
        if let Some(drawn) = self.known.get(subject) {
            return drawn.clone();
        }
        let mut drawn = Drawn::default();
        match subject {
            Subject::Mesh { mesh, material } => {
                self.add(&mut drawn, &Vec::from_iter(material), ShaderForm::Surface, None, &[mesh]);
            }
            Subject::Model { model, material, slots } => match self.catalog.model(model) {
                Some(model) => self.add_model(&mut drawn, &model, material.as_ref(), slots),
                None => drawn.incomplete = true,
            },
            Subject::Voxels { material } => {
                let blocks = builtin::BLOCKS.into();
                let layers: Vec<_> = [&blocks].into_iter().chain(material).collect();
                self.add(&mut drawn, &layers, ShaderForm::Surface, None, &[]);
                let faults = drawn
                    .uses
                    .iter()
                    .filter_map(|used| builtin::unfit_for_blocks(used.name.as_str(), &used.shader));
                drawn.faults.extend(faults.map(|fault| (None, fault)));
            }
            Subject::Particles { base, material } => {
                let base = (*base).into();
                let layers: Vec<_> = [&base].into_iter().chain(material).collect();
                self.add(&mut drawn, &layers, ShaderForm::Surface, None, &[]);
                let faults = drawn
                    .uses
                    .iter()
                    .filter_map(|used| builtin::unfit_for_particles(used.name.as_str(), &used.shader));
                drawn.faults.extend(faults.map(|fault| (None, fault)));
            }
            Subject::Post { material } => self.add(&mut drawn, &[material], ShaderForm::Post, None, &[]),
        }
        self.known.entry(subject.clone()).or_insert(Rc::new(drawn)).clone()
    }

    fn add_model(
        &self,
        drawn: &mut Drawn,
        model: &Model,
        inherited: Option<&AssetName>,
        replaced: &[(String, AssetName)],
    ) {
        let mut meshes_by_slot = vec![BTreeSet::new(); model.slots.len()];
        for part in model.nodes.iter().flat_map(|node| &node.parts) {
            meshes_by_slot[part.slot as usize].insert(&model.meshes[part.mesh as usize]);
        }
        if inherited.is_some() {
            let meshes: BTreeSet<_> = meshes_by_slot.into_iter().flatten().collect();
            return self.add(
                drawn,
                &Vec::from_iter(inherited),
                ShaderForm::Surface,
                None,
                &Vec::from_iter(meshes),
            );
        }
        for (slot, meshes) in model.slots.iter().zip(meshes_by_slot).filter(|(_, meshes)| !meshes.is_empty())
        {
            let on_node = replaced
                .iter()
                .filter(|(name, _)| name.eq_ignore_ascii_case(&slot.name))
                .map(|(_, material)| material);
            let layers: Vec<_> =
                [&slot.material].into_iter().chain(&slot.replacement).chain(on_node).collect();
            self.add(drawn, &layers, ShaderForm::Surface, Some(&slot.name), &Vec::from_iter(meshes));
        }
    }

    /// Each of `layers` replaces the one before it.
    fn add(
        &self,
        drawn: &mut Drawn,
        layers: &[&AssetName],
        form: ShaderForm,
        slot: Option<&str>,
        meshes: &[&AssetName],
    ) {
        let merged =
            layers.iter().try_fold(Material::new(), |old, new| Some(self.catalog.material(new)?.over(&old)));
        let name = merged.as_ref().map(shader_name);
        let Some((shader, name)) = name.and_then(|name| Some((self.catalog.shader(&name)?, name))) else {
            drawn.incomplete = true;
            return;
        };
        let slot = slot.map(String::from);
        let material = layers.last().map_or(builtin::STANDARD, |material| material.as_str());
        if shader.form != form {
            let (cause, fix) = match form {
                ShaderForm::Post => {
                    ("draws meshes, not a camera's picture", "give it a shader that has `fn post`")
                }
                _ => ("is for post-processing, not for meshes", "list it in a camera's `post`"),
            };
            let cause = format!("the material {material:?}, with the shader {name:?}, {cause}");
            drawn.faults.push((slot.clone(), Problem::new(ProblemKind::Shader, cause, fix)));
        }
        for mesh in meshes.iter().filter_map(|mesh| self.catalog.find(mesh, Kind::Mesh).ok()) {
            let wanted = shader.streams.iter().map(|stream| &stream.name);
            for stream in
                wanted.filter(|name| !mesh.streams.contains(name) && Stream::neutral(name).is_none())
            {
                let cause = format!(
                    "the shader {name:?} reads the stream `{stream}`, which the mesh {:?} lacks",
                    mesh.name
                );
                let fix = format!(
                    "export the mesh with that attribute, or pick another shader than that of {material:?}; the mesh has {}",
                    mesh.streams.join(", ")
                );
                drawn.faults.push((slot.clone(), Problem::new(ProblemKind::Shader, cause, fix)));
            }
        }
        drawn.uses.push(Use { name, shader, slot });
    }
}

pub(super) fn shader_name(material: &Material) -> AssetName {
    material.shader.as_ref().map_or_else(|| builtin::STANDARD.into(), |shader| shader.name().clone())
}
