//! Internal to Maquette: the tables that the scene fills and the renderer draws.
//!
//! Frame data is kept from frame to frame and notes what changed, so a frame costs the changes plus what is
//! seen. It holds numbers, not nodes or GPU objects: the scene and the renderer know only this of each other.

mod batch;
mod emitters;
mod hud;
mod moves;
mod table;
mod transforms;
mod worlds;

use std::{collections::BTreeMap, sync::Arc};

pub use batch::{Batch, ByAddress, RenderState, Sampling, TextureBinding, TextureSource, Textures};
use bytemuck::{Pod, Zeroable};
pub use emitters::ShownEmitter;
use glam::{Affine3A, Mat4, UVec2, Vec3, Vec4};
pub use hud::{GlyphAtlas, HudFrame, HudQuad, HudRun, QuadKind};
use maquette_core::{BitSet, Bvh, Frustum, Lens, Pool};
use maquette_format::{Environment, Light, Problem, Shader, Sky};
pub use moves::Moves;
pub use table::Table;
pub use transforms::Transforms;
pub use worlds::{PlacedWorld, SharedWorld, WorldStyle};

/// One mesh in one place, as shaders read it.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct InstanceRow {
    pub world_from_object: [Vec4; 3],
    /// Where its row starts in [`FrameData::params`].
    pub params: u32,
    /// Where its joint matrices start in [`FrameData::poses`], three rows each.
    pub palette: u32,
    /// Where its morphs start in [`FrameData::poses`], each a row of target index and weight.
    pub morphs: u32,
    pub morph_count: u32,
}

/// The three rows of an affine matrix.
#[inline]
pub fn rows_of(matrix: &Affine3A) -> [Vec4; 3] {
    let axes = &matrix.matrix3;
    let [x, y, z, w] =
        [axes.x_axis, axes.y_axis, axes.z_axis, matrix.translation].map(|column| column.extend(0.0));
    let rows = Mat4::from_cols(x, y, z, w).transpose();
    [rows.x_axis, rows.y_axis, rows.z_axis]
}

/// What culling needs to know of an instance: its batch, and whether its transform mirrors.
#[derive(Clone, Copy, Default)]
pub struct DrawKey(u32);

impl DrawKey {
    #[inline]
    pub fn new(batch: u32, mirrored: bool) -> Self {
        Self(batch << 1 | u32::from(mirrored))
    }

    #[inline]
    pub fn batch(self) -> u32 {
        self.0 >> 1
    }

    #[inline]
    pub fn mirrored(self) -> bool {
        self.0 & 1 != 0
    }
}

/// A full-screen material.
#[derive(Clone)]
pub struct PostEffect {
    pub shader: ByAddress<Shader>,
    pub shader_name: Arc<str>,
    pub textures: Textures,
    /// Where its row starts in [`FrameData::params`].
    pub params: u32,
}

#[derive(Clone)]
pub struct View {
    /// Without scale.
    pub world_from_view: Affine3A,
    pub lens: Lens,
    pub culling: bool,
    pub post: Vec<PostEffect>,
}

/// What an editor adds to the main picture.
#[derive(Default)]
pub struct Aids {
    /// The axis that a grid through the origin faces along.
    pub grid: Option<usize>,
    pub outlined: BitSet,
    /// In pixels.
    pub outline_width: u32,
    /// Culls in place of the view's own frustum.
    pub culled_by: Option<Frustum>,
}

/// A camera that draws to an image.
pub struct TargetView {
    pub name: Arc<str>,
    pub size: UVec2,
    pub view: View,
}

#[derive(Clone)]
pub struct PlacedLight {
    pub light: Light,
    pub position: Vec3,
    /// The way it shines.
    pub direction: Vec3,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct LineEnd {
    pub position: Vec3,
    pub color: Vec3,
}

/// How far a level has come, which decides whether a frame may stall to build pipelines.
#[derive(Clone, Copy, PartialEq, Default)]
pub enum Phase {
    /// Nobody is playing, so it builds those that suit it best.
    #[default]
    Still,
    /// A level's first frame after a tick, which also builds all that later ones may need.
    Starting,
    Playing,
}

/// What a level may come to show, for the frame that starts it.
#[derive(Default)]
pub struct Foreseen {
    pub batches: Vec<Batch>,
    pub effects: Vec<PostEffect>,
    pub lights: Vec<Light>,
}

#[derive(Default)]
pub struct FrameData {
    /// By the slot of a node.
    pub transforms: Transforms,
    pub instances: Table<InstanceRow>,
    pub moves: Moves,
    /// By instance.
    pub keys: Vec<DrawKey>,
    /// The instances that are not hidden, in world space. See [`catch_up`](Self::catch_up).
    pub bvh: Bvh,
    /// Each look's numbers, packed, and padded to whole rows.
    pub params: Table<Vec4>,
    pub poses: Table<Vec4>,
    pub batches: Vec<Option<Batch>>,
    /// Those that came or went since the renderer last cleared this.
    pub changed_batches: BitSet,
    pub worlds: Pool<SharedWorld>,
    /// By instance.
    pub placed_worlds: BTreeMap<u32, PlacedWorld>,
    /// Whether the next picture must have every chunk of the worlds, however long meshing them takes.
    pub wants_everything: bool,
    pub phase: Phase,
    pub foreseen: Foreseen,

    /// In order of instance.
    pub emitters: Vec<ShownEmitter>,

    pub main_view: Option<View>,
    pub target_views: Vec<TargetView>,
    /// Every other camera, for the debug view of frusta.
    pub other_cameras: Vec<(Affine3A, Lens)>,
    pub lights: Vec<PlacedLight>,
    /// Two ends for each line that game code draws.
    pub lines: Vec<LineEnd>,
    pub hud: HudFrame,
    pub environment: Environment,
    pub sky: Option<ByAddress<Sky>>,
    /// Seconds, for shaders.
    pub time: f32,
    pub problems: Problems,
}

/// Problems met while running, each told once however often it recurs.
#[derive(Default)]
pub struct Problems {
    told: foldhash::HashSet<u64>,
    waiting: Vec<Problem>,
    /// Set by a tool that reports some of them itself. It removes those, and returns whether the rest are due.
    pub sieve: Option<Sieve>,
}

type Sieve = Box<dyn Fn(&mut Vec<Problem>) -> bool + Send + Sync>;

impl Problems {
    /// No more than this many are remembered, so that a game that keeps making new ones does not fill memory.
    const MOST: usize = 10_000;

    /// Reports what `make` gives, unless something was reported under `key` before.
    pub fn report_once(&mut self, key: impl std::hash::Hash, make: impl FnOnce() -> Problem) {
        use std::hash::BuildHasher;
        if self.told.len() < Self::MOST
            && self.told.insert(foldhash::quality::FixedState::default().hash_one(key))
        {
            self.waiting.push(make());
        }
    }

    pub fn report(&mut self, problem: Problem) {
        self.report_once(&problem, || problem.clone());
    }

    pub fn take(&mut self) -> Vec<Problem> {
        let are_due =
            !self.waiting.is_empty() && self.sieve.as_ref().is_none_or(|sieve| sieve(&mut self.waiting));
        if are_due { std::mem::take(&mut self.waiting) } else { Vec::new() }
    }
}
