//! The state that all parts of the editor share.

use std::time::Duration;

use maquette_cook::Project;
use maquette_render::Stats;
use maquette_runtime::Engine;

use crate::{Cooking, Files, Log, Painter, Play, Request, Selection, Stage};

/// A panel, or anything else that takes part in each frame.
pub(crate) trait Part {
    /// Called at the start of every frame, even while its tab is hidden or closed.
    fn update(&mut self, _studio: &mut Studio) {}

    /// Its tab does not scroll by itself.
    fn show(&mut self, ui: &mut egui::Ui, studio: &mut Studio);

    fn handle(&mut self, _request: &Request, _studio: &mut Studio) {}
}

/// What the last frame took.
#[derive(Clone, Copy, Default)]
pub struct FrameCost {
    /// Of the last picture in the viewport.
    pub stats: Stats,
    /// On the CPU, for that picture.
    pub scene: Duration,
    /// For the game's ticks.
    pub ticks: Duration,
    /// For all the rest.
    pub interface: Duration,
    /// How many pictures the viewport has drawn.
    pub pictures: u64,
}

pub struct Studio {
    pub project: Project,
    pub ctx: egui::Context,
    pub files: Files,
    pub selection: Selection,
    pub stage: Stage,
    pub cooking: Cooking,
    pub log: Log,
    /// The game, while it plays or is paused.
    pub play: Option<Play>,
    pub painter: Painter,
    pub cost: FrameCost,
    /// Where a new node goes: on the surface in the middle of the view.
    pub spot: glam::Vec3,
    /// Nothing until the first cook has ended.
    pub(crate) thumbnails: Option<crate::browser::Thumbnails>,
    pub(crate) requests: Vec<Request>,
}

impl Studio {
    /// It is carried out at the end of this frame.
    pub fn ask(&mut self, request: Request) {
        self.requests.push(request);
        self.ctx.request_repaint();
    }

    /// The one whose picture the viewport shows: the game's while that plays, and else the stage's.
    pub fn shown_engine(&mut self) -> &mut Engine {
        self.play.as_mut().map_or(&mut self.stage.engine, |play| &mut play.engine)
    }

    /// Brings the stage and the selection in step with the level now. Each frame begins and ends with it.
    pub fn follow_edits(&mut self) {
        let level = self.files.level();
        if self.stage.follow(level, &self.cooking) {
            self.selection.retain(|id| level.has_node(id));
            self.ctx.request_repaint();
        }
    }
}

/// An engine that draws with the editor's GPU and reads the game's assets.
pub(crate) fn new_engine(painter: &Painter, cooking: &Cooking) -> maquette_format::Result<Engine> {
    let mut engine = Engine::new();
    engine.gpu_or(|_| Ok(painter.gpu.clone()))?;
    engine.scene().assets().push_mount(cooking.mount());
    Ok(engine)
}
