//! The engine: a scene, the input that reaches it, and time in fixed ticks.

use glam::UVec2;
use maquette_render::Backend;
use maquette_scene::Scene;

use crate::{
    Input,
    drawing::Drawing,
    levels::Levels,
    orbit::Orbit,
    replay::Journal,
    store::Store,
    time::{Chance, Time},
};

/// A scene, its input and its clock, with a renderer that starts when the first picture is asked for.
///
/// ```
/// # use maquette::{glam::*, *};
/// let mut engine = Engine::new();
/// let ball = engine.scene().spawn(NodeDesc::new().mesh("builtin:sphere"))?;
/// for _ in 0..60 {
///     engine.tick();
///     let height = engine.time() as f32;
///     engine.scene().set_position(ball, Vec3::Y * height)?;
/// }
/// assert!((engine.scene().world_position(ball).unwrap().y - 1.0).abs() < 1e-5);
/// # Ok::<(), Problem>(())
/// ```
pub struct Engine {
    pub(crate) scene: Scene,
    pub(crate) input: Input,
    pub(crate) physics: maquette_physics::Simulation,
    pub(crate) drawing: Drawing,
    pub(crate) hud: maquette_hud::Hud,
    /// The view of a scene that has no camera.
    pub(crate) orbit: Option<Orbit>,
    pub(crate) sounds: maquette_audio::Sounds,
    pub(crate) time: Time,
    pub(crate) chance: Chance,
    pub(crate) levels: Levels,
    pub(crate) journal: Journal,
    pub(crate) store: Store,
    /// The game seconds by which the picture that is being drawn is behind the tick.
    pub(crate) lag: f32,
    pub(crate) is_blended: bool,
    pub(crate) logic: Option<Box<dyn crate::Logic>>,
    /// Whether the last tick has yet to be ended.
    pub(crate) is_in_tick: bool,
    quitting: bool,
    failed: bool,
}

impl Default for Engine {
    fn default() -> Self {
        Self::new()
    }
}

impl Engine {
    /// An empty scene, drawn at 1280×720 until [`set_size`](Self::set_size) or a window says otherwise.
    pub fn new() -> Self {
        Self::with_backend(Backend::Auto)
    }

    /// The same, on a graphics API of your choice.
    pub fn with_backend(backend: Backend) -> Self {
        let drawing = Drawing::new(backend, UVec2::new(1280, 720));
        Self {
            scene: Scene::default(),
            input: Input::default(),
            physics: Default::default(),
            drawing,
            hud: Default::default(),
            orbit: None,
            sounds: Default::default(),
            time: Time::default(),
            chance: Chance::default(),
            levels: Levels::default(),
            journal: Journal::default(),
            store: Store::default(),
            lag: 0.0,
            is_blended: false,
            logic: None,
            is_in_tick: false,
            quitting: false,
            failed: false,
        }
    }

    /// The nodes, the environment and the assets.
    #[inline]
    pub fn scene(&mut self) -> &mut Scene {
        &mut self.scene
    }

    /// The controls and actions as of this tick. Tests and hosts also feed input in through it.
    pub fn input(&mut self) -> &mut Input {
        self.keep_maps_current();
        &mut self.input
    }

    /// Begins the next tick: takes in the input that has come, moves the world on by [`delta`](Self::delta) and
    /// forgets last tick's lines. Game code for the tick runs after it.
    pub fn tick(&mut self) {
        self.end_tick();
        self.take_input();
        self.advance_sounds();
        self.time.begin_tick();
        self.scene.begin_trails();
        self.is_in_tick = true;
        self.write_settings_when_due();
        self.follow_levels();
        self.scene.frame_data().lines.clear();
        self.scene.take_replaced_assets();
        self.tick_hud();
        self.step_physics();
        self.scene.advance(self.delta());
        self.scene.advance_particles(self.delta());
        if let Some(orbit) = &mut self.orbit {
            orbit.steer(&self.input, self.drawing.size);
        }
        self.tick_logic();
    }

    /// Does what must see all that game code did in this tick. Drawing, hashing and the next tick call it.
    #[doc(hidden)]
    pub fn end_tick(&mut self) {
        // The nodes are then at the places that a picture shows, and this has been done for the real ones.
        if self.is_blended {
            return;
        }
        self.scene.settle();
        if std::mem::take(&mut self.is_in_tick) || self.ticks() == 0 {
            self.place_followers();
        }
        self.scene.settle_particles();
        self.flush_sounds();
    }

    /// Notes an error that a run without a window should exit with when it ends. At a window, someone sees it and may
    /// mend it.
    #[doc(hidden)]
    pub fn fail(&mut self) {
        self.failed |= !self.journal.is_live;
    }

    /// Ends the run after this tick, as one that [has failed](Self::has_failed).
    pub fn quit_with_failure(&mut self) {
        (self.quitting, self.failed) = (true, true);
    }

    /// Whether the program should exit with the status 1: the game has said so, or a script has failed in a run
    /// without a window.
    pub fn has_failed(&self) -> bool {
        self.failed
    }

    /// Ends the run after this tick.
    pub fn quit(&mut self) {
        self.quitting = true;
    }

    /// Whether the game has asked to [quit](Self::quit).
    pub fn is_quitting(&self) -> bool {
        self.quitting
    }
}
