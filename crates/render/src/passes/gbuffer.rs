//! Draws opaque and masked meshes into the G-buffer, whose layout is in `shaders/sample.wgsl`.

use glam::UVec2;

use crate::{
    draw_list::{DrawLists, Draws},
    layouts::{DEPTH, GBUFFER},
    recorder::{Depth, Inputs, Recorder},
    resources::{Batches, Target},
};

pub struct GBuffer {
    pub samples: Target,
    pub depth: Target,
    /// A copy, for passes that test depth while they read it. wgpu stores even a read-only attachment, and to Vulkan
    /// that is a write which races with the read.
    pub depth_to_test: Target,
}

impl GBuffer {
    pub fn inputs(&self) -> Inputs<'_> {
        Inputs { gbuffer: Some(&self.samples), depth: Some(&self.depth), ..Default::default() }
    }
}

pub fn record(
    frame: &mut Recorder,
    size: UVec2,
    lists: &DrawLists,
    draws: Draws,
    batches: &Batches,
) -> GBuffer {
    let gbuffer = GBuffer {
        samples: frame.target("G-buffer", size, GBUFFER),
        depth: frame.target("depth", size, DEPTH),
        depth_to_test: frame.target("depth to test", size, DEPTH),
    };
    frame.pass(
        "g-buffer",
        Some((&gbuffer.samples, None)),
        Depth::Clear(&gbuffer.depth.view),
        |pass, stats| {
            lists.record(pass, draws, batches, false, stats);
            batches.worlds.stand_in.iter().for_each(|draw| draw(pass, stats));
        },
    );
    frame.copy(&gbuffer.depth, gbuffer.depth_to_test.view.texture());
    gbuffer
}
