//! The engine: a scene, the input that reaches it, and time in fixed ticks.

use glam::UVec2;
use maquette_format::property::Property;
use maquette_render::Backend;
use maquette_scene::Scene;

use crate::{Input, drawing::Drawing, orbit::Orbit};

/// The seconds in one tick. A game advances by sixty a second, however fast it is drawn.
pub const TICK: f32 = 1.0 / TICKS_A_SECOND as f32;
const TICKS_A_SECOND: u32 = 60;

/// A scene, its input and its clock, with a renderer that starts when the first picture is asked for.
pub struct Engine {
    pub(crate) scene: Scene,
    pub(crate) input: Input,
    pub(crate) drawing: Drawing,
    /// The view of a scene that has no camera.
    pub(crate) orbit: Option<Orbit>,
    ticks: u64,
    quitting: bool,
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
            drawing,
            orbit: None,
            ticks: 0,
            quitting: false,
        }
    }

    #[inline]
    pub fn scene(&mut self) -> &mut Scene {
        &mut self.scene
    }

    /// The keys and the mouse as of this tick. Tests and hosts also feed input in through it.
    pub fn input(&mut self) -> &mut Input {
        &mut self.input
    }

    /// Begins the next tick: takes in the input that has come, moves clips on by [`TICK`] and forgets last tick's
    /// lines. Game code for the tick runs after it.
    pub fn tick(&mut self) {
        self.ticks += 1;
        self.input.begin_tick();
        self.scene.frame_data().lines.clear();
        self.scene.take_replaced_assets();
        self.scene.advance(TICK);
        if let Some(orbit) = &mut self.orbit {
            orbit.steer(&self.input, self.drawing.size);
        }
    }

    /// How many ticks have begun.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// The seconds that those ticks make.
    pub fn time(&self) -> f64 {
        self.ticks as f64 / f64::from(TICKS_A_SECOND)
    }

    /// Ends the run after this tick.
    pub fn quit(&mut self) {
        self.quitting = true;
    }

    pub fn is_quitting(&self) -> bool {
        self.quitting
    }

    /// A digest of every node's properties and place in the world. The same build, assets and input give the same.
    pub fn state_hash(&mut self) -> String {
        self.scene.update();
        let mut hasher = blake3::Hasher::new();
        for node in self.scene.nodes() {
            hasher.update(bytemuck::cast_slice(
                &self.scene.world_transform(node).unwrap_or_default().to_cols_array(),
            ));
            hasher.update(&self.scene.desc(node).map(Property::to_value).unwrap_or_default().to_cbor());
        }
        hasher.finalize().to_hex()[..32].into()
    }
}
