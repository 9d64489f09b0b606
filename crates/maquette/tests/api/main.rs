//! The public API, tested through the real renderer.

mod animator;
mod canvas;
mod figure;
mod inheritance;
mod parameters;
mod post_process;
mod skinning;
mod stage;
mod streams;
