//! A skeleton made ready to pose: flat arrays with parents before children, and joints found by name.

use std::collections::HashMap;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat3A, Quat, Vec3A, Vec4};
use maquette_core::{BitSet, Transform};
use maquette_format::{Channel, Skeleton};

/// A joint's place in its parent, as three SIMD registers.
#[derive(Clone, Copy, PartialEq, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Local {
    pub position: Vec3A,
    pub rotation: Quat,
    pub scale: Vec3A,
}

impl Local {
    #[inline]
    pub fn to_affine(&self) -> Affine3A {
        let (turn, scale) = (Mat3A::from_quat(self.rotation), self.scale);
        Affine3A::from_cols(
            turn.x_axis * scale.x,
            turn.y_axis * scale.y,
            turn.z_axis * scale.z,
            self.position,
        )
    }
}

impl From<Transform> for Local {
    fn from(Transform { position, rotation, scale }: Transform) -> Self {
        Self { position: position.into(), rotation, scale: scale.into() }
    }
}

impl From<Local> for Transform {
    fn from(Local { position, rotation, scale }: Local) -> Self {
        Self { position: position.into(), rotation, scale: scale.into() }
    }
}

/// One joint's position, rotation or scale: its index in an array of [`Local`] seen as `Vec4`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) struct Slot(u32);

impl Slot {
    const CHANNELS: [Channel; 3] = [Channel::Position, Channel::Rotation, Channel::Scale];

    pub fn new(joint: usize, channel: Channel) -> Option<Self> {
        Self::CHANNELS.iter().position(|known| *known == channel).map(|at| Self::of(joint)[at])
    }

    /// A joint's position, rotation and scale.
    #[inline]
    pub fn of(joint: usize) -> [Self; 3] {
        [0, 1, 2].map(|at| Self(joint as u32 * 3 + at))
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub fn joint(self) -> usize {
        self.index() / 3
    }

    #[inline]
    pub fn channel(self) -> Channel {
        Self::CHANNELS[self.index() % 3]
    }

    pub fn read(self, locals: &[Local]) -> Vec4 {
        bytemuck::cast_slice(locals)[self.index()]
    }
}

/// The joints that a layer may move.
#[derive(Clone, Default)]
pub struct Mask(BitSet);

impl Mask {
    /// Adds `joint` and its descendants.
    #[must_use]
    pub fn with(mut self, rig: &Rig, joint: usize) -> Self {
        rig.subtree(joint).iter().for_each(|member| self.0.insert(member));
        self
    }

    /// Removes `joint` and its descendants.
    #[must_use]
    pub fn without(mut self, rig: &Rig, joint: usize) -> Self {
        for member in rig.subtree(joint).iter() {
            self.0.remove(member);
        }
        self
    }

    #[inline]
    pub fn contains(&self, joint: usize) -> bool {
        self.0.contains(joint)
    }

    /// The same joints, by name, in another rig. A joint that is new there goes with its parent.
    pub(crate) fn carried(&self, old: &Rig, new: &Rig) -> Self {
        let mut carried = Self::default();
        for joint in 0..new.joint_count() {
            let with_parent = new.parent(joint).is_some_and(|parent| carried.contains(parent));
            if old.find(new.name(joint)).map_or(with_parent, |same| self.contains(same)) {
                carried.0.insert(joint);
            }
        }
        carried
    }

    pub(crate) fn word(&self, word: usize) -> u64 {
        self.0.word(word)
    }
}

/// What all instances of one model share.
pub struct Rig {
    names: Vec<String>,
    exact: HashMap<String, usize>,
    loose: HashMap<String, usize>,
    parents: Vec<Option<u32>>,
    rest: Vec<Local>,
    rest_in_model: Vec<Affine3A>,
    /// For each skin, its joints with their inverse bind matrices.
    skins: Vec<Vec<(usize, Affine3A)>>,
}

impl Rig {
    /// `skeleton` must be valid, as a decoded one is.
    pub fn new(skeleton: &Skeleton) -> Self {
        let joints = &skeleton.joints;
        let by = |key: fn(&str) -> String| {
            // Reversed, so that the first joint of a name wins.
            joints.iter().enumerate().rev().map(|(index, joint)| (key(&joint.name), index)).collect()
        };
        let skins = skeleton.skins.iter().map(|skin| {
            skin.joints
                .iter()
                .enumerate()
                .map(|(at, &joint)| (joint as usize, skin.inverse_bind(at)))
                .collect()
        });
        let mut rig = Self {
            names: joints.iter().map(|joint| joint.name.clone()).collect(),
            exact: by(str::to_owned),
            loose: by(loose_name),
            parents: joints.iter().map(|joint| joint.parent).collect(),
            rest: joints.iter().map(|joint| joint.rest.into()).collect(),
            rest_in_model: Vec::new(),
            skins: skins.collect(),
        };
        let mut rest_in_model = vec![Affine3A::IDENTITY; joints.len()];
        rig.compose(&rig.rest, &mut rest_in_model);
        rig.rest_in_model = rest_in_model;
        rig
    }

    pub fn joint_count(&self) -> usize {
        self.parents.len()
    }

    pub fn name(&self, joint: usize) -> &str {
        &self.names[joint]
    }

    pub fn parent(&self, joint: usize) -> Option<usize> {
        self.parents[joint].map(|parent| parent as usize)
    }

    /// Each joint's place in its parent when no clip moves it.
    pub fn rest(&self) -> &[Local] {
        &self.rest
    }

    /// Each joint's place in the model when no clip moves it.
    pub fn rest_in_model(&self) -> &[Affine3A] {
        &self.rest_in_model
    }

    /// The joint called `name`; failing that, one that differs by case or by a prefix such as `mixamorig:`.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.exact.get(name).or_else(|| self.loose.get(&loose_name(name))).copied()
    }

    /// The number of matrices in a skin's palette; none if there is no such skin.
    pub fn palette_len(&self, skin: usize) -> usize {
        self.skin(skin).len()
    }

    pub(crate) fn skin(&self, skin: usize) -> &[(usize, Affine3A)] {
        self.skins.get(skin).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn compose(&self, locals: &[Local], in_model: &mut [Affine3A]) {
        for (joint, (local, parent)) in locals.iter().zip(&self.parents).enumerate() {
            let local = local.to_affine();
            in_model[joint] = parent.map_or(local, |parent| in_model[parent as usize] * local);
        }
    }

    fn subtree(&self, root: usize) -> BitSet {
        let mut members = BitSet::default();
        for joint in root..self.joint_count() {
            if joint == root || self.parent(joint).is_some_and(|parent| members.contains(parent)) {
                members.insert(joint);
            }
        }
        members
    }
}

/// In lower case and without a namespace. Some tools drop Mixamo's colon, or write it as an underscore.
fn loose_name(name: &str) -> String {
    let bare = name.rsplit([':', '|']).next().unwrap_or(name).to_lowercase();
    let numbered = |c: char| c.is_ascii_digit() || c == '_';
    bare.strip_prefix("mixamorig").map_or(&*bare, |rest| rest.trim_start_matches(numbered)).to_owned()
}
