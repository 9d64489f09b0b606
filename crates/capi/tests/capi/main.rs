//! The C library: through Rust calls to its functions, and through programs in other languages.

#![expect(
    unsafe_code,
    clippy::undocumented_unsafe_blocks,
    reason = "these call the library as C does, with pointers that are null or point to what they say"
)]

mod assets;
mod bad_input;
mod calls;
mod game;
mod header;
mod playing;
mod programs;
mod properties;
mod random;
mod windows;
