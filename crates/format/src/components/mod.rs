//! The components: everything that a level, a material or `maquette.toml` can set.

mod animation;
mod behavior;
mod camera;
mod character;
mod environment;
mod follow;
mod game;
mod hud;
mod light;
mod map_names;
mod material;
mod node;
mod overrides;
mod param;
mod particles;
mod physics;
mod ramp;
mod sound;

pub use animation::*;
pub use behavior::*;
pub use camera::*;
pub use character::*;
pub use environment::*;
pub use follow::*;
pub use game::*;
pub use hud::*;
pub use light::*;
pub use material::*;
pub use node::*;
pub use overrides::*;
pub use param::*;
pub use particles::*;
pub use physics::*;
pub use ramp::*;
pub use sound::*;

/// The upper end of a range that has none.
const ANY: f64 = f64::INFINITY;
