//! One piece of input, as it waits for a tick and as a recording holds it.

use glam::Vec2;
use serde::{Deserialize, Serialize};

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub enum Event {
    /// A control's new value; a button's is (1, 0) or (0, 0).
    #[serde(rename = "c")]
    Control(String, Vec2),
    #[serde(rename = "p")]
    Pointer(Vec2),
    #[serde(rename = "m")]
    Motion(Vec2),
    #[serde(rename = "w")]
    Wheel(f32),
    #[serde(rename = "pads")]
    Pads(u8),
}

impl Event {
    /// Far more than any device gives, and small enough that sums stay finite.
    const LARGEST: f32 = 1e9;

    pub fn is_sound(&self) -> bool {
        match *self {
            Self::Control(_, value) | Self::Pointer(value) | Self::Motion(value) => {
                value.abs().cmple(Vec2::splat(Self::LARGEST)).all()
            }
            Self::Wheel(notches) => notches.abs() <= Self::LARGEST,
            Self::Pads(_) => true,
        }
    }

    pub fn is_click(&self) -> bool {
        matches!(self, Self::Control(name, _) if name.starts_with("mouse:"))
    }
}
