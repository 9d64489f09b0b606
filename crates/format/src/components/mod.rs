//! The components: everything that a level, a material or `maquette.toml` can set.

mod animation;
mod camera;
mod environment;
mod game;
mod light;
mod map_names;
mod material;
mod node;
mod overrides;
mod param;

pub use animation::*;
pub use camera::*;
pub use environment::*;
pub use game::*;
pub use light::*;
pub use material::*;
pub use node::*;
pub use overrides::*;
pub use param::*;

/// The upper end of a range that has none.
const ANY: f64 = f64::INFINITY;
