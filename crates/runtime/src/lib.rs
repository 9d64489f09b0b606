//! Internal to Maquette: the tick, input, and the way from scene to picture.

mod daylight;
mod drawing;
mod engine;
mod input;
mod orbit;
mod picture;

pub use drawing::Pick;
pub use engine::{Engine, TICK};
pub use input::Input;
pub use picture::Picture;
