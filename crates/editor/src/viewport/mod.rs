//! The viewport: the level from the editor's own camera, with the tools that work on it, or the game as it plays.

mod drag;
mod dropping;
mod eye;
mod game;
mod gizmo;
mod guard;
mod menu;
mod moving;
mod notices;
mod options;
mod picking;
mod pictures;
mod projector;
mod signs;
mod surfaces;
mod toolbar;
mod tools;

use egui::{
    Align, Align2, FontId, Layout, Painter, Pos2, Rect, Response, Sense, Stroke, StrokeKind, Ui, UiBuilder,
    vec2,
};
use eye::Eye;
use foldhash::HashMap;
use glam::UVec2;
use maquette_core::{BitSet, Bounds, Handle, Ray};
use maquette_format::DebugView;
use maquette_scene::{Node, Scene};
use moving::Subjects;
pub use options::{CONTROLS, Options, Snap, Tool};
pub use projector::Projector;

use crate::{
    Canvas, Part, Request, Studio,
    theme::{self, Icon},
};

const TOOLBAR_HEIGHT: f32 = 30.0;

#[derive(Default)]
pub struct Viewport {
    pub options: Options,
    eye: Eye,
    /// The level that the eye looks at, and where it was in the others.
    level: Option<String>,
    other_eyes: HashMap<String, Eye>,
    /// Where the eye was put when the level was opened. Until it has left, it follows the level as that loads.
    first_eye: Option<(Eye, u64)>,
    rect: Option<Rect>,
    is_shown: bool,

    selection: tools::Selected,
    gesture: tools::Gesture,
    dropping: dropping::Dropping,
    controls: game::Controls,
    menu: menu::Menu,
    guard: guard::Guard,
    signs: Vec<signs::Sign>,
    /// What the signs and the middle of the view were worked out for.
    surveyed: Option<(Projector, u64, bool)>,

    debug: Option<DebugView>,
    culler: Option<Handle<Node>>,
    animates: bool,
    time: f32,
    game_aspect: f32,
    picture: Canvas,
    drawn: Option<pictures::Recipe>,
    preview: Canvas,
    previewed: Option<Handle<Node>>,
    preview_drawn: Option<(Handle<Node>, u64, UVec2)>,
}

/// Words on a dark plate, which can be read over any picture. Returns the plate.
fn plate(painter: &Painter, at: Pos2, anchor: Align2, words: &str, size: f32) -> Rect {
    let galley = painter.layout_no_wrap(words.into(), FontId::proportional(size), theme::TEXT);
    let rect = anchor.anchor_size(at, galley.size() + vec2(12.0, 6.0));
    painter.rect_filled(rect, 4, theme::WELL.gamma_multiply(0.75));
    painter.galley(rect.min + vec2(6.0, 3.0), galley, theme::TEXT);
    rect
}

/// Gives the canvas a texel for each of the screen's pixels, and shows it.
fn show_canvas(canvas: &mut Canvas, rect: Rect, painter: &Painter, studio: &mut Studio) {
    let pixels = (rect.size() * painter.pixels_per_point()).round();
    studio.painter.fit(canvas, UVec2::new(pixels.x as u32, pixels.y as u32));
    canvas.show(painter, rect);
}

fn eye_of(camera: Handle<Node>, scene: &mut Scene) -> Option<Eye> {
    let view = scene.view_of(camera)?;
    let ray = Ray::new(view.world_from_view.translation.into(), view.world_from_view.matrix3.z_axis.into());
    let depth = surfaces::spot(scene, &ray, &BitSet::default(), 10.0).position.distance(ray.origin);
    Some(Eye::of_camera(&view, depth.clamp(0.5, 1000.0)))
}

impl Viewport {
    pub(crate) fn new(options: Options, project: &maquette_cook::Project) -> Self {
        Self { options, guard: guard::Guard::new(project), ..Self::default() }
    }

    pub fn projector(&self) -> Projector {
        self.eye.projector(self.rect.unwrap_or(Rect::from_min_size(Pos2::ZERO, vec2(16.0, 9.0))))
    }

    /// Whether the keyboard is the playing game's.
    pub fn has_keys(&self) -> bool {
        self.controls.has_keys
    }

    /// Whether the playing game has captured the mouse.
    pub fn has_mouse(&self) -> bool {
        self.controls.has_mouse
    }

    /// A level opens as its camera sees it, and one without a camera is framed.
    fn follow_level(&mut self, studio: &mut Studio) {
        let name = studio.files.level().name();
        if self.level.as_ref() != Some(&name) {
            self.other_eyes.extend(self.level.replace(name.clone()).map(|old| (old, self.eye)));
            let known = self.other_eyes.get(&name).copied();
            (self.eye, self.culler) = (known.unwrap_or_default(), None);
            self.first_eye = known.is_none().then_some((self.eye, u64::MAX));
        }
        let Some((first, as_of)) = self.first_eye.take() else { return };
        let (revision, aspect) = (studio.stage.revision(), self.projector().rect.aspect_ratio());
        if first != self.eye {
            return;
        }
        if as_of != revision {
            let scene = studio.stage.scene();
            match scene.main_camera().and_then(|camera| eye_of(camera, scene)) {
                Some(eye) => self.eye = eye,
                None => self.eye.frame(&scene.bounds(None), aspect),
            }
        }
        self.first_eye = (!studio.cooking.is_ready()).then_some((self.eye, revision));
    }

    fn survey(&mut self, studio: &mut Studio) {
        let (projector, shows_icons) = (self.projector(), self.options.shows_icons);
        let now = Some((projector, studio.stage.revision(), shows_icons));
        if std::mem::replace(&mut self.surveyed, now) != now {
            let middle = projector.ray(projector.rect.center());
            studio.spot =
                surfaces::spot(studio.stage.scene(), &middle, &BitSet::default(), self.eye.distance).position;
            self.signs = if shows_icons { signs::list(&mut studio.stage, &projector) } else { Vec::new() };
        }
    }

    fn edit(&mut self, ui: &mut Ui, response: &Response, studio: &mut Studio) {
        self.take_tool_keys(ui.ctx());
        let is_steering = self.eye.steer(response, &mut self.options.flying_speed);
        self.selection.follow(studio);
        self.use_tool(response, is_steering, studio);
        self.context_menu(response, studio);
        let snaps = self.options.snaps != ui.input(|input| input.modifiers.command);
        let landing = (snaps.then_some(self.options.snap.metres), self.eye.distance);
        self.dropping.follow(response, &self.projector(), landing, studio);
        studio.follow_edits();
        self.selection.follow(studio);
        self.survey(studio);

        let (rect, painter) = (response.rect, ui.painter_at(response.rect));
        signs::paint(&self.signs, &painter, &self.selection.nodes);
        self.paint_tool(&painter, response, is_steering);
        self.compass(ui, rect);
        if let Some(camera) = self.culler {
            let name = studio.stage.id_of(camera).map(|id| studio.files.level().label(&id).to_owned());
            let words =
                format!("Culled by {}: {} in view", name.unwrap_or_default(), studio.cost.stats.visible);
            plate(&painter, rect.left_bottom() + vec2(10.0, -10.0), Align2::LEFT_BOTTOM, &words, 11.0);
        }
        self.previewed = self.selection.camera.or(self.culler).filter(|_| self.options.shows_preview);
        if self.previewed.is_some() {
            self.show_preview(rect, &painter, studio);
        }
    }

    fn show_preview(&mut self, within: Rect, painter: &Painter, studio: &mut Studio) {
        use egui::emath::GuiRounding;
        let width = (within.width() * 0.3).min(within.height() * 0.4 * self.game_aspect);
        let rect = Align2::RIGHT_BOTTOM
            .anchor_size(within.max - vec2(12.0, 12.0), vec2(width, width / self.game_aspect));
        let rect = rect.round_to_pixels(painter.pixels_per_point());
        show_canvas(&mut self.preview, rect, painter, studio);
        painter.rect_stroke(rect, 2, Stroke::new(2.0, theme::WELL), StrokeKind::Outside);
        plate(
            painter,
            rect.min + vec2(4.0, 4.0),
            Align2::LEFT_TOP,
            &theme::titled(Icon::Video, "Preview"),
            10.0,
        );
    }
}

impl Part for Viewport {
    fn update(&mut self, studio: &mut Studio) {
        self.follow_level(studio);
        if self.game_aspect == 0.0 || !studio.cooking.changed().is_empty() {
            self.game_aspect = pictures::game_aspect(studio);
        }
    }

    fn show(&mut self, ui: &mut Ui, studio: &mut Studio) {
        use egui::emath::GuiRounding;
        if let Some(problem) = studio.files.broken().filter(|_| studio.play.is_none()) {
            return notices::broken_file(ui, problem, &studio.files);
        }
        if self.guard.is_tripped && studio.play.is_none() {
            self.guard.is_tripped = !notices::unfinished_picture(ui);
            return;
        }
        let (bar, rect) = ui.max_rect().split_top_bottom_at_y(ui.max_rect().top() + TOOLBAR_HEIGHT);
        let row = UiBuilder::new()
            .max_rect(bar.shrink2(vec2(6.0, 4.0)))
            .layout(Layout::left_to_right(Align::Center));
        ui.scope_builder(row, |ui| match &studio.play {
            Some(play) => {
                ui.colored_label(
                    if play.is_paused { theme::WARNING } else { theme::GOOD },
                    self.controls.hint(play),
                );
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    ui.weak(format!("tick {}", play.engine.ticks()))
                });
            }
            None => self.toolbar(ui, studio),
        });
        let rect = rect.round_to_pixels(ui.pixels_per_point());
        if rect.size().min_elem() < 2.0 {
            return;
        }
        let response =
            theme::named(ui.interact(rect, egui::Id::unique("picture"), Sense::click_and_drag()), "Scene");
        (self.rect, self.is_shown) = (Some(rect), true);
        show_canvas(&mut self.picture, rect, ui.painter(), studio);
        match &mut studio.play {
            Some(play) => self.controls.follow(&response, play),
            None => self.edit(ui, &response, studio),
        }
    }

    fn handle(&mut self, request: &Request, studio: &mut Studio) {
        self.selection.follow(studio);
        let (aspect, scene) = (self.projector().rect.aspect_ratio(), studio.stage.scene());
        match request {
            Request::Focus => {
                let boxes = self.selection.nodes.iter().map(|&node| moving::bounds_of(scene, node));
                let bounds = boxes.reduce(Bounds::union);
                self.eye.frame(&bounds.unwrap_or_else(|| scene.bounds(None)), aspect);
            }
            Request::ViewFromCamera => {
                let camera = self.selection.camera.or(scene.main_camera());
                self.eye = camera.and_then(|camera| eye_of(camera, scene)).unwrap_or(self.eye);
            }
            Request::Place(asset) => dropping::place(asset, studio),
            Request::DropToSurface => Subjects::selected(studio).drop_to_surface(studio),
            Request::AlignToView => {
                Subjects::selected(studio).align(self.eye.position(), self.eye.rotation, studio)
            }
            Request::Play => self.end_gesture(studio),
            _ => {}
        }
    }
}
