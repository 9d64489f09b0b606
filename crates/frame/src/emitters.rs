//! Emitters of particles, which are culled one by one and drawn as runs of squares.

use std::{
    ops::Range,
    sync::{Arc, LazyLock},
};

use maquette_core::Bounds;
use maquette_format::Mesh;

use crate::{ByAddress, FrameData};

/// An emitter that has particles to show.
///
/// Its instance's row has other uses for three fields: `palette` is where its style starts in the table of poses,
/// `morphs` where its ring of births does, and `morph_count` is its clock.
#[derive(Clone)]
pub struct ShownEmitter {
    pub instance: u32,
    /// In world space.
    pub bounds: Bounds,
    /// The places in its ring to draw, in order.
    pub spans: [Range<u32>; 2],
}

impl ShownEmitter {
    /// In [`squares`](Self::squares), and so in one draw.
    pub const SQUARES: u32 = 16384;

    /// The mesh of every emitter's batch. Only its indices are used.
    pub fn squares() -> ByAddress<Mesh> {
        static MESH: LazyLock<Arc<Mesh>> = LazyLock::new(|| {
            let corners = std::iter::repeat_n([0.0; 3], 4 * ShownEmitter::SQUARES as usize);
            let indices = (0..ShownEmitter::SQUARES)
                .flat_map(|square| [0, 1, 2, 2, 1, 3].map(|corner| 4 * square + corner));
            Arc::new(Mesh::triangles().stream::<3>("position", corners).indices(indices))
        });
        ByAddress(MESH.clone())
    }
}

impl FrameData {
    /// Around all that can be drawn, and loosely so around branches that are behind.
    pub fn bounds(&self) -> Bounds {
        let meshes = self.bvh.bounds().union(self.transforms.bounds_behind());
        self.emitters.iter().fold(meshes, |all, emitter| all.union(emitter.bounds))
    }

    /// The same box as in a scene that has no branches. It places those that reach its faces, from the outside in.
    pub fn exact_bounds(&mut self) -> Bounds {
        const MOST_ROUNDS: usize = 16;
        for round in 0.. {
            let all = self.bounds();
            let reaches_a_face = |part: &Bounds| !(part.min.cmpgt(all.min) & part.max.cmplt(all.max)).all();
            if !self.transforms.any_behind(reaches_a_face) {
                break;
            }
            self.catch_up(|part| round == MOST_ROUNDS || reaches_a_face(part));
        }
        self.bounds()
    }
}
