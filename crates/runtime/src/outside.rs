//! The scene as an editor sees it: from anywhere, with no tick.

use maquette_format::{DebugView, Result};
use maquette_frame::{Aids, View};
use maquette_render::{Stats, Target};

use crate::{Engine, daylight};

pub struct Outside<'a> {
    pub view: View,
    pub aids: &'a Aids,
    /// In place of the environment's.
    pub debug: Option<DebugView>,
    pub shows_hud: bool,
    /// Seconds, for shaders.
    pub time: f32,
}

impl Engine {
    /// Draws the scene as it stands, with the lines that it holds, and then forgets those.
    #[doc(hidden)]
    pub fn draw_from(&mut self, outside: Outside, target: &Target) -> Result<Stats> {
        let own = self.scene.environment().debug;
        self.scene.frame_data().environment.debug = outside.debug.unwrap_or(own);
        let drawn = self.draw_as_it_stands(outside, target);
        let data = self.scene.frame_data();
        data.environment.debug = own;
        data.lines.clear();
        drawn
    }

    fn draw_as_it_stands(&mut self, outside: Outside, target: &Target) -> Result<Stats> {
        // That view's lines are drawn with it, and physics costs nothing otherwise.
        if self.scene.environment().debug == DebugView::Colliders {
            self.end_tick();
        }
        self.scene.settle_particles();
        self.scene.prepare_frame();
        self.scene.show_particles(0.0);
        match outside.shows_hud {
            true => self.hud.paint(&mut self.scene, &outside.view, target.size),
            false => self.scene.frame_data().hud.clear(),
        }
        let (renderer, data) = (self.drawing.renderer()?, self.scene.frame_data());
        daylight::add_sun(data, data.main_view.is_none());
        data.other_cameras.extend(data.main_view.iter().map(|view| (view.world_from_view, view.lens)));
        data.time = outside.time;
        renderer.render_with(data, (&outside.view, outside.aids), (&[], 0), target)
    }
}
