//! Physics on a bare scene, against formulas.

mod blocks;
mod bodies;
mod cameras;
mod edits;
mod events;
mod queries;
mod stage;
mod walking;
