//! One file for each pass, with its WGSL beside it. A pass that is off records nothing and holds no texture.

pub mod aids;
pub mod antialias;
pub mod bloom;
pub mod debug;
pub mod forward;
pub mod gbuffer;
pub mod hud;
pub mod lighting;
pub mod lines;
pub mod overlay;
pub mod pick;
pub mod post;
pub mod scale;
pub mod shadow;
pub mod ssao;
pub mod tonemap;
