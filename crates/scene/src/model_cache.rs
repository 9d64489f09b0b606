//! What all the nodes that show one model share: its assets, its rig, and the nodes that it unfolds into.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use foldhash::HashMap;
use maquette_animation::{BoundClip, Rig};
use maquette_assets::{Asset, Assets};
use maquette_format::{
    AssetName, Clip, Joint, Kind, Mesh, Model, ModelNode, NodeDesc, Param, Problem, ProblemKind, Ref, Result,
    Skeleton, nearest_name, property::Property, shader_form::shader_name,
};
use maquette_frame::Problems;

use crate::draw::{MaterialStack, load_material};

/// A node of a model that becomes a node of the scene. Joints do not, unless they carry something.
pub struct Part {
    pub desc: NodeDesc,
    /// A node of the model; without one, the part goes under the node that holds the model.
    pub parent: Option<u32>,
    /// Whether its own transform is the pose's. Otherwise it rides on its joint, or its skin places it.
    pub takes_pose: bool,
}

/// By node of the model: the name of a parameter of its own, and a part that has a copy of it.
type Heirs = HashMap<usize, Vec<(String, usize)>>;

pub struct SharedModel {
    pub asset: Asset<Model>,
    pub model: Arc<Model>,
    pub meshes: Vec<Asset<Mesh>>,
    pub slots: Vec<Arc<MaterialStack>>,
    /// By node of the model.
    pub parts: Vec<Option<Part>>,
    /// The most parts on the way from the holder to any part.
    pub height: usize,
    pub rig: Rig,
    pub skin_count: usize,
    pub any_part_takes_pose: bool,
    heirs: Heirs,
    skeleton: Option<Asset<Skeleton>>,
    clips: Mutex<Vec<(Asset<Clip>, Arc<BoundClip>)>>,
}

/// By asset id.
#[derive(Default)]
pub struct ModelCache(HashMap<u64, Weak<SharedModel>>);

impl ModelCache {
    pub fn load(
        &mut self,
        name: &Ref<Model>,
        assets: &mut Assets,
        problems: &mut Problems,
    ) -> Result<Arc<SharedModel>> {
        let asset = assets.load(name)?;
        if let Some(shared) = self.0.get(&asset.id()).and_then(Weak::upgrade) {
            return Ok(shared);
        }
        let shared = Arc::new(SharedModel::new(asset, assets, problems)?);
        if self.0.len() == self.0.capacity() {
            self.0.retain(|_, shared| shared.strong_count() > 0);
        }
        self.0.insert(shared.asset.id(), Arc::downgrade(&shared));
        Ok(shared)
    }

    /// Has the next load make those that `is_stale` picks anew, and returns their ids.
    pub fn forget(&mut self, is_stale: impl Fn(&SharedModel) -> bool) -> Vec<u64> {
        let stale = self.0.extract_if(|_, shared| shared.upgrade().is_some_and(|shared| is_stale(&shared)));
        stale.map(|(id, _)| id).collect()
    }
}

/// Which nodes live only in the pose: those that skins use or that have a skin, and their ancestors.
fn find_joints(model: &Model, skeleton: &Skeleton) -> Vec<bool> {
    let mut is_joint: Vec<_> = model.nodes.iter().map(|node| node.skin.is_some()).collect();
    skeleton.skins.iter().flat_map(|skin| &skin.joints).for_each(|&joint| is_joint[joint as usize] = true);
    for (index, node) in model.nodes.iter().enumerate().rev() {
        if let Some(parent) = node.parent {
            is_joint[parent as usize] |= is_joint[index];
        }
    }
    is_joint
}

fn make_part(model: &Model, index: usize, is_joint: &[bool], heirs: &mut Heirs) -> Option<Part> {
    let node = &model.nodes[index];
    let carries =
        !node.parts.is_empty() || node.camera.is_some() || node.light.is_some() || !node.custom.is_empty();
    if is_joint[index] && !carries {
        return None;
    }
    let mut desc = node.unplaced_desc();
    let parent_of = |node: &&ModelNode| Some(&model.nodes[node.parent? as usize]);
    let parent = node.parent.filter(|&parent| !is_joint[parent as usize]);
    if !is_joint[index] {
        (desc.position, desc.rotation, desc.scale) =
            (node.transform.position, node.transform.rotation, node.transform.scale);
        desc.joint = parent_of(&node).filter(|_| parent.is_none()).map(|joint| joint.name.clone());
    } else if node.skin.is_none() {
        desc.joint = Some(node.name.clone());
    }

    // A part that leaves its joints behind takes their parameters along.
    let line = std::iter::successors(Some(index), |&at| Some(model.nodes[at].parent? as usize));
    for from in line.take(if parent.is_some() { 1 } else { usize::MAX }) {
        for (name, value) in model.nodes[from].custom.iter() {
            let name = shader_name(name);
            if let Some(param) = Param::from_numeric(value)
                .filter(|param| param.check().is_ok() && desc.params.get(&name).is_none())
            {
                desc.params.insert(&name, param);
                if from != index {
                    heirs.entry(from).or_default().push((name, index));
                }
            }
        }
    }
    Some(Part { desc, parent, takes_pose: !is_joint[index] })
}

impl SharedModel {
    fn new(asset: Asset<Model>, assets: &mut Assets, problems: &mut Problems) -> Result<Self> {
        let model = asset.get();
        let cooked_skeleton = model.skeleton.clone().map(|name| assets.load::<Skeleton>(name)).transpose()?;
        let skeleton = cooked_skeleton.as_ref().map_or_else(|| Arc::new(skeleton_of(&model)), Asset::get);
        let skins_exist = model
            .nodes
            .iter()
            .filter_map(|node| node.skin)
            .all(|skin| (skin as usize) < skeleton.skins.len());
        if skeleton.joints.len() != model.nodes.len() || !skins_exist {
            return Err(Problem::invalid("the model and its skeleton do not match", "cook it again")
                .in_file(asset.name()));
        }

        let is_joint = find_joints(&model, &skeleton);
        let mut heirs = Heirs::default();
        let parts: Vec<_> =
            (0..model.nodes.len()).map(|index| make_part(&model, index, &is_joint, &mut heirs)).collect();
        let mut heights = Vec::with_capacity(parts.len());
        for part in &parts {
            part.iter()
                .try_for_each(|part| part.desc.check())
                .map_err(|misfit| Problem::from(misfit).in_file(asset.name()))?;
            heights.push(
                part.as_ref().map_or(0, |part| 1 + part.parent.map_or(0, |parent| heights[parent as usize])),
            );
        }
        let slots = model.slots.iter().map(|slot| {
            let names = [&slot.material].into_iter().chain(&slot.replacement);
            let layers = names.map(|name| load_material(name.clone(), assets, problems)).collect();
            Arc::new(MaterialStack { layers, slot: Some(slot.name.as_str().into()) })
        });
        Ok(Self {
            slots: slots.collect(),
            meshes: model.meshes.iter().map(|name| assets.load(name.clone())).collect::<Result<_>>()?,
            height: heights.into_iter().max().unwrap_or(0),
            rig: Rig::new(&skeleton),
            skin_count: skeleton.skins.len(),
            any_part_takes_pose: parts.iter().flatten().any(|part| part.takes_pose),
            skeleton: cooked_skeleton,
            clips: Mutex::default(),
            heirs,
            parts,
            model,
            asset,
        })
    }

    /// One of the model's own clips by name or index, or another file's: a part of it, or its first.
    pub fn clip(&self, typed: &str, assets: &mut Assets, problems: &mut Problems) -> Result<Arc<BoundClip>> {
        let own_file = AssetName::new(self.asset.name());
        let as_path = AssetName::new(typed);
        let name = if typed.is_empty() || typed.starts_with('@') {
            own_file.with_part("clip", if typed.is_empty() { "@0" } else { typed })
        } else if let Some(own) = self.model.clip_named(typed) {
            own.clone()
        } else if as_path.split().1.is_some() {
            as_path
        } else {
            as_path.with_part("clip", "@0")
        };
        let asset = assets.load::<Clip>(name).map_err(|problem| self.explain(typed, problem))?;

        let mut clips = self.clips.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, bound)) = clips.iter().find(|(known, _)| *known == asset) {
            return Ok(bound.clone());
        }
        let file = AssetName::new(AssetName::new(asset.name()).split().0);
        let source = (file != own_file)
            .then(|| assets.load::<Skeleton>(file.with_part("skeleton", "@0")).ok())
            .flatten();
        let source = source.map(|skeleton| Rig::new(&skeleton.get()));
        let bound = Arc::new(BoundClip::retargeted(asset.get(), &self.rig, source.as_ref()));
        if let Some(joint) = bound.unbound().next() {
            let (missed, all) = (bound.unbound().len(), bound.clip().curves.len());
            let cause =
                format!("{missed} of its {all} curves find no joint in {own_file}, such as {joint:?}");
            let problem =
                Problem::new(ProblemKind::NotFound, cause, "give the joints the same names in both files");
            problems.report(problem.in_file(asset.name()).warning());
        }
        clips.push((asset, bound.clone()));
        Ok(bound)
    }

    /// A name that plays `clip`: its own in this model, or its file's and its own.
    pub fn clip_name(&self, clip: &Arc<BoundClip>) -> String {
        let clips = self.clips.lock().unwrap_or_else(PoisonError::into_inner);
        let Some((asset, _)) = clips.iter().find(|(_, bound)| Arc::ptr_eq(bound, clip)) else {
            return clip.clip().name.clone().unwrap_or_default();
        };
        let name = AssetName::new(asset.name());
        let own = self.model.clips.iter().zip(self.model.clip_names()).find(|(own, _)| **own == name);
        own.map_or(asset.name(), |(_, short)| short).into()
    }

    /// The parts that took a copy of a joint's parameter.
    pub fn heirs(&self, joint: usize, param: &str) -> impl Iterator<Item = usize> {
        self.heirs.get(&joint).into_iter().flatten().filter(move |heir| heir.0 == param).map(|heir| heir.1)
    }

    /// The clip that [`clip`](Self::clip) made `bound` from.
    pub fn asset_of(&self, bound: &Arc<BoundClip>) -> Option<Asset<Clip>> {
        let clips = self.clips.lock().unwrap_or_else(PoisonError::into_inner);
        clips.iter().find(|(_, known)| Arc::ptr_eq(known, bound)).map(|(asset, _)| asset.clone())
    }

    /// The kind and id of each asset that it holds a copy or a digest of.
    pub fn sources(&self) -> Vec<(Kind, u64)> {
        let clips = self.clips.lock().unwrap_or_else(PoisonError::into_inner);
        let clips = clips.iter().map(|(asset, _)| (Kind::Clip, asset.id()));
        let skeleton = self.skeleton.iter().map(|asset| (Kind::Skeleton, asset.id()));
        clips.chain(skeleton).chain([(Kind::Model, self.asset.id())]).collect()
    }

    fn explain(&self, typed: &str, problem: Problem) -> Problem {
        if problem.kind() != ProblemKind::NotFound || typed.contains('#') {
            return problem;
        }
        let names: Vec<_> = self.model.clip_names().collect();
        let fix = match nearest_name(typed, names.iter().copied()) {
            Some(nearest) => format!("did you mean {nearest:?}?"),
            None if names.is_empty() => "it has none; name another file's, as \"run.fbx#clip/Run\"".into(),
            None => format!("use one of: {}", names.join(", ")),
        };
        Problem::new(ProblemKind::NotFound, format!("the model has no clip {typed:?}"), fix)
            .in_file(self.asset.name())
    }

    /// The error for a joint that the rig lacks.
    pub fn joint(&self, name: &str) -> Result<usize> {
        self.rig.find(name).ok_or_else(|| {
            let nearest = nearest_name(name, self.model.nodes.iter().map(|node| node.name.as_str()));
            let fix = nearest.map_or("`maquette inspect` lists its joints".into(), |nearest| {
                format!("did you mean {nearest:?}?")
            });
            Problem::new(ProblemKind::NotFound, format!("the model has no joint {name:?}"), fix)
                .in_file(self.asset.name())
        })
    }
}

/// For a model without skins or clips, so that nodes can follow its objects and other files' clips can move them.
fn skeleton_of(model: &Model) -> Skeleton {
    let joint =
        |node: &ModelNode| Joint { name: node.name.clone(), parent: node.parent, rest: node.transform };
    Skeleton { joints: model.nodes.iter().map(joint).collect(), skins: Vec::new() }
}
