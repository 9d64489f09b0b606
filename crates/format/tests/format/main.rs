//! The table of properties and the cooked formats, from outside the crate.

mod cooked;
mod properties;
