//! Runs xtask as `cargo xtask` would.

mod packages;
mod steps;
