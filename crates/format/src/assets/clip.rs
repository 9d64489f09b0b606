//! Animation clips: curves that find their targets by name.

use serde::{Deserialize, Serialize};

use super::all_finite;
use crate::{Bulk, Cooked, Kind, Result, StreamEncoding, choice, cooked::ensure};

choice! {
    pub enum Interpolation {
        /// Rotations take the shorter arc.
        Linear = "linear",
        Step = "step",
        /// Hermite. Each key has three values: the slope coming in (per second), the value, and the slope going out.
        Cubic = "cubic",
    }
}

choice! {
    /// What a curve drives on its node.
    pub enum Channel {
        Position = "position",
        /// A quaternion.
        Rotation = "rotation",
        Scale = "scale",
        /// The weights of all the node's morph targets, or of the one that `name` names.
        Morph = "morph",
        /// The shader parameter `name`.
        Param = "param",
        /// The parameter `name` of one material slot, written `SLOT/PARAM`. The curve's `node` is not used.
        MaterialParam = "material_param",
        /// The property at the path `name`, such as `light.intensity` or `camera.fov`, in the engine's units.
        Property = "property",
    }
}

/// Holds its end values outside its keys. Two keys at one time make a jump.
#[derive(Clone, PartialEq, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Curve {
    pub node: String,
    pub channel: Channel,
    pub name: String,
    pub interpolation: Interpolation,
    /// Floats in one value.
    pub width: u32,
    pub encoding: StreamEncoding,
    /// Seconds from the clip's start, never falling.
    pub times: Bulk<f32>,
    pub values: Bulk<f32>,
}

/// A named moment that game code hears of when playback passes it.
#[derive(Clone, PartialEq, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ClipEvent {
    pub name: String,
    pub time: f32,
}

/// One animation, such as a walk cycle.
#[derive(Clone, PartialEq, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Clip {
    /// As the artist's file has it, if it has one.
    #[doc(hidden)]
    pub name: Option<String>,
    #[doc(hidden)]
    pub duration: f32,
    /// Where the clip starts in its file's own time, for information.
    #[doc(hidden)]
    pub start: f32,
    #[doc(hidden)]
    pub curves: Vec<Curve>,
    #[doc(hidden)]
    pub events: Vec<ClipEvent>,
}

impl Clip {
    /// Its length in seconds.
    pub fn duration(&self) -> f32 {
        self.duration
    }
}

impl Cooked for Clip {
    const KIND: Kind = Kind::Clip;

    fn validate(&self) -> Result<()> {
        ensure(self.duration >= 0.0 && all_finite(&[self.duration, self.start]), "its duration is wrong")?;
        super::at_most(crate::limits::TABLE_ENTRIES, self.events.len(), "events")?;
        ensure(self.events.iter().all(|event| event.time.is_finite()), "an event has no time")?;
        self.curves.iter().try_for_each(|curve| {
            let width_fits = match curve.channel {
                Channel::Position | Channel::Scale => curve.width == 3,
                Channel::Rotation => curve.width == 4,
                Channel::Morph => (1..=crate::limits::MORPH_TARGETS as u32).contains(&curve.width),
                Channel::Param | Channel::MaterialParam | Channel::Property => {
                    matches!(curve.width, 1..=4 | 16)
                }
            };
            ensure(width_fits, "a curve has the wrong width")?;
            let per_key =
                curve.width as usize * if curve.interpolation == Interpolation::Cubic { 3 } else { 1 };
            ensure(
                !curve.times.is_empty() && curve.values.len() == curve.times.len() * per_key,
                "a curve is cut",
            )?;
            ensure(all_finite(&curve.times) && all_finite(&curve.values), "a curve is not finite")?;
            ensure(curve.times.is_sorted(), "a curve's keys are out of order")
        })
    }
}
