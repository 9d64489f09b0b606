//! Internal to Maquette: from Unicode text and fonts to lines of glyphs, and from a glyph to pixels.
//!
//! Lengths are in ems and nothing is hinted, so a text breaks at the same places at every size. A font may come
//! from a mod: nothing in it is trusted, and whatever cannot be read draws as a box.

mod face;
mod lines;
mod raster;
mod shape;

pub use face::Face;
pub use lines::{Line, Lines, PlacedGlyph};
pub use raster::{Bitmap, Style};
pub use shape::Shaped;
