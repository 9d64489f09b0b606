//! The public API, tested through the real renderer.

mod allocations;
mod animator;
mod assets;
mod canvas;
mod debug_views;
mod environment;
mod figure;
mod inheritance;
mod lights;
mod lods;
mod materials;
mod nodes;
mod optics;
mod parameters;
mod picking;
mod post_process;
mod shadows;
mod skinning;
mod space;
mod ssao;
mod stage;
mod streams;
