//! Draws the scene and the camera's preview, and only when they would come out otherwise than before.

use std::time::Instant;

use glam::UVec2;
use maquette_core::Handle;
use maquette_format::{DebugView, Game, Result};
use maquette_frame::{Aids, View};
use maquette_runtime::Outside;
use maquette_scene::Node;

use super::{Options, Projector, Viewport, signs};
use crate::Studio;

/// Metres to which the frustum of the camera that culls is drawn.
const CULLER_REACH: f32 = 60.0;

/// All that the picture depends on.
#[derive(Clone, Copy, PartialEq)]
pub struct Recipe {
    projector: Projector,
    size: UVec2,
    stage: u64,
    selection: u64,
    switches: [bool; 3],
    debug: Option<DebugView>,
    culler: Option<Handle<Node>>,
}

/// Of the game's window.
pub fn game_aspect(studio: &mut Studio) -> f32 {
    let game = studio.stage.scene().assets().load::<Game>(Game::ASSET);
    let size = game.map_or_else(|_| Game::default().window.size, |game| game.get().window.size).as_vec2();
    size.x / size.y
}

impl Viewport {
    /// Ends a frame.
    pub(crate) fn draw(&mut self, studio: &mut Studio) {
        let started = Instant::now();
        if studio.play.is_none() {
            self.controls = Default::default();
        }
        let drawn = self.draw_pictures(studio);
        if studio.log.check(drawn) == Some(true) {
            (studio.cost.scene, studio.cost.pictures) = (started.elapsed(), studio.cost.pictures + 1);
        }
    }

    fn draw_pictures(&mut self, studio: &mut Studio) -> Result<bool> {
        let Some(target) = self.picture.target().filter(|_| std::mem::take(&mut self.is_shown)).cloned()
        else {
            (self.controls.has_keys, self.controls.has_mouse) = (false, false);
            return Ok(false);
        };
        if let Some(play) = &mut studio.play {
            play.draw(&target)?;
            (studio.cost.stats, self.drawn) = (play.engine.stats(), None);
            return Ok(true);
        }
        if self.animates {
            let seconds = studio.ctx.input(|input| input.stable_dt.min(0.1));
            studio.stage.scene().advance_particles(seconds);
            studio.stage.redraw();
            studio.ctx.request_repaint();
            self.time += seconds;
        }
        self.selection.follow(studio);
        let Options { shows_grid, shows_hud, shows_effects, .. } = self.options;
        let recipe = Recipe {
            projector: self.projector(),
            size: target.size,
            stage: studio.stage.revision(),
            selection: studio.selection.revision(),
            switches: [shows_grid, shows_hud, shows_effects],
            debug: self.debug,
            culler: self.culler,
        };
        self.draw_preview(studio)?;
        if self.drawn.replace(recipe) == Some(recipe) {
            return Ok(false);
        }

        let (Projector { world_from_view, lens, .. }, aspect) = (recipe.projector, self.game_aspect);
        let scene = studio.stage.scene();
        let culler = self.culler.and_then(|camera| scene.view_of(camera));
        self.culler = self.culler.filter(|_| culler.is_some());
        self.culler.into_iter().for_each(|camera| signs::draw_frustum(scene, camera, aspect, CULLER_REACH));
        signs::draw_reach(scene, &self.selection.nodes, &recipe.projector, aspect);
        let forward = self.eye.forward().abs();
        let mut aids = Aids {
            grid: shows_grid.then(|| {
                if self.eye.is_flat && forward.max_element() > 0.999 { forward.max_position() } else { 1 }
            }),
            outline_width: (2.0 * studio.ctx.pixels_per_point()).round() as u32,
            culled_by: culler.map(|view| view.lens.frustum(&view.world_from_view, aspect)),
            ..Aids::default()
        };
        self.selection.nodes.iter().for_each(|&node| scene.list_instances(node, &mut aids.outlined));
        self.dropping.instances().for_each(|instance| aids.outlined.insert(instance));
        let own = scene.main_camera().filter(|_| shows_effects).and_then(|camera| scene.view_of(camera));
        let view = View {
            world_from_view,
            lens,
            culling: true,
            post: own.map(|view| view.post).unwrap_or_default(),
        };
        let outside = Outside { view, aids: &aids, debug: self.debug, shows_hud, time: self.time };
        let is_guarded = self.guard.begin();
        let drawn = studio.stage.engine.draw_from(outside, &target);
        if is_guarded && studio.painter.gpu.wait().is_ok() {
            self.guard.end(studio.cooking.is_ready());
        }
        studio.cost.stats = drawn?;
        // A voxel world fills in over several frames.
        if studio.cost.stats.waiting_chunks > 0 {
            self.drawn = None;
            studio.ctx.request_repaint();
        }
        Ok(true)
    }

    fn draw_preview(&mut self, studio: &mut Studio) -> Result<()> {
        let Some((camera, target)) = self.previewed.take().zip(self.preview.target()) else { return Ok(()) };
        let recipe = (camera, studio.stage.revision(), target.size);
        if self.preview_drawn.replace(recipe) != Some(recipe)
            && let Some(view) = studio.stage.scene().view_of(camera)
        {
            let outside =
                Outside { view, aids: &Aids::default(), debug: None, shows_hud: false, time: self.time };
            studio.stage.engine.draw_from(outside, target)?;
        }
        Ok(())
    }
}
