//! From a pixel back to a node. The answers depend on the GPU and on when frames are drawn, so they are recorded.

use glam::UVec2;
use maquette_format::{Result, Value};
use maquette_scene::Hit;

use crate::Engine;

/// The answer to [`Engine::request_pick`].
///
/// ```
/// # use maquette::{glam::*, *};
/// # let mut engine = Engine::new();
/// engine.set_size(32, 32);
/// engine.scene().spawn(NodeDesc::new().camera(Camera::default()))?;
/// let cube = engine.scene().spawn(NodeDesc::new().mesh("builtin:cube").position(Vec3::Z * 3.0))?;
/// engine.request_pick(16, 16);
/// let mut picks: Vec<Pick> = Vec::new();
/// while picks.is_empty() {
///     engine.draw()?;
///     picks = engine.take_picks();
/// }
/// assert_eq!(picks[0].hit.as_ref().map(|hit| hit.node), Some(cube));
/// # Ok::<(), Problem>(())
/// ```
#[derive(Clone, Copy, PartialEq, Debug)]
#[non_exhaustive]
pub struct Pick {
    /// The pixel that was asked about.
    pub pixel: UVec2,
    /// `None` where the pixel shows the sky, or a node that has since been removed.
    pub hit: Option<Hit>,
}

impl Pick {
    fn to_value(self) -> Value {
        let hit = self.hit.iter().flat_map(Hit::to_numbers);
        Value::List(self.pixel.to_array().map(f64::from).into_iter().chain(hit).map(Value::from).collect())
    }

    fn from_value(value: &Value) -> Option<Self> {
        let numbers: Vec<f64> = value.as_list()?.iter().filter_map(Value::as_number).collect();
        let (&[x, y], hit) = numbers.split_first_chunk()?;
        Some(Self { pixel: UVec2::new(x as u32, y as u32), hit: Hit::from_numbers(hit) })
    }
}

impl Engine {
    /// Asks what the next frame shows at a pixel, counted from the top left. It is exact for skinned, displaced
    /// and cut-out meshes, and looks through blended ones. The answer comes from [`take_picks`](Self::take_picks)
    /// a frame or two later, so the game never waits.
    pub fn request_pick(&mut self, x: u32, y: u32) {
        if !self.is_in_replay() {
            self.drawing.requests.push(UVec2::new(x, y));
        }
    }

    /// The picks that have been answered since the last call, in the order in which they were asked for.
    pub fn take_picks(&mut self) -> Vec<Pick> {
        let picks = self.ask("picks", |engine| {
            engine.collect_picks();
            let picks: Vec<_> = engine.drawing.picks.drain(..).map(Pick::to_value).collect();
            if picks.is_empty() { Value::Nil } else { Value::List(picks) }
        });
        picks.as_list().unwrap_or_default().iter().filter_map(Pick::from_value).collect()
    }

    /// Draws a frame, waits for it, and says what it shows at a pixel. That stalls; a running game uses
    /// [`request_pick`](Self::request_pick).
    pub fn pick(&mut self, x: u32, y: u32) -> Result<Option<Hit>> {
        // A replay does not draw here, and must be left with the same poses.
        self.scene.update();
        let mut drawn = Ok(());
        let pick = self.ask("pick", |engine| {
            engine.request_pick(x, y);
            // Game code may have more to do in this tick.
            let is_in_tick = std::mem::take(&mut engine.is_in_tick);
            drawn = engine.answer_picks();
            engine.is_in_tick = is_in_tick;
            engine.collect_picks();
            engine.drawing.picks.pop_if(|_| drawn.is_ok()).map_or(Value::Nil, Pick::to_value)
        });
        drawn.map(|()| Pick::from_value(&pick).and_then(|pick| pick.hit))
    }

    /// Draws a frame if picks are waiting for one, as a run without a window must after each tick.
    #[doc(hidden)]
    pub fn answer_picks(&mut self) -> Result<()> {
        if self.drawing.requests.is_empty() {
            return Ok(());
        }
        self.draw_everything().and_then(|()| self.wait_for_gpu())
    }

    fn collect_picks(&mut self) {
        let answers = self.drawing.renderer.iter_mut().flat_map(|renderer| renderer.take_picks());
        self.drawing.picks.extend(answers.map(|answer| Pick {
            pixel: answer.pixel,
            hit: answer.picked.and_then(|seen| {
                self.scene.hit(seen.instance, answer.stamp, seen.position, seen.normal, seen.distance)
            }),
        }));
    }
}
