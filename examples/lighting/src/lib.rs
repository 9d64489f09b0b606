//! A courtyard whose ambient occlusion is tuned with the keyboard.

mod controls;
mod courtyard;

pub use controls::{Controls, HELP};
pub use courtyard::build;
