//! Internal to Maquette: the tick, input, and the way from scene to picture.

mod daylight;
mod drawing;
mod engine;
mod hash;
mod hud;
mod input;
mod levels;
mod logic;
mod orbit;
mod outside;
mod physics;
mod picks;
mod picture;
mod replay;
mod saves;
mod sound;
mod store;
mod time;

pub use engine::Engine;
pub use hud::Hud;
pub use input::Input;
pub use logic::Logic;
pub use maquette_audio::{Mixer, Voice};
pub use maquette_hud::{HudEvent, HudEventKind, Rect};
pub use outside::Outside;
pub use picks::Pick;
pub use picture::Picture;
pub use replay::{set_build, watch_recordings};
pub use store::{data_folder, data_of_all_games};
pub use time::TICK;
