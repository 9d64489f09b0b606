//! The animation crate against formulas and brute force.

mod allocation;
mod binding;
mod blending;
mod events;
mod make;
mod root_motion;
mod sampling;
mod skinning;
