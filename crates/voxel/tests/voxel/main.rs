//! Seeded random worlds, compared with brute force.

mod lights;
mod lines;
mod lookup;
mod make;
mod meshing;
mod rays;
mod sight;
mod sweeps;
