//! Internal to Maquette: the C library. What is public is `include/maquette.h`, which is written from `api/`.
//!
//! The files in `api/` only convert arguments. Every function there runs inside [`boundary::guard`], reaches its
//! engine through `engines`, and touches the caller's memory only through `pointers`.

#![expect(
    unsafe_code,
    clippy::missing_safety_doc,
    clippy::undocumented_unsafe_blocks,
    reason = "all of it rests on the one promise at the top of the header: a pointer is null, or points to what it says"
)]
#![expect(non_camel_case_types, reason = "types have the names that they have in C")]

mod api;
mod boundary;
mod engines;
mod events;
mod handles;
mod named;
mod pointers;
mod session;
mod values;

pub use api::*;
/// For the test that a panic stops at the boundary.
pub use engines::with_engine;
