//! Internal to Maquette: cooked asset types and the table of properties.
//!
//! This is the only bridge between the tools and the runtime: the cooker writes these types, and the
//! engine reads nothing else.

mod assets;
pub mod builtin;
mod bulk;
pub mod cbor;
mod components;
pub mod controls;
mod cooked;
pub mod files;
pub mod limits;
mod name;
mod named;
mod pixels;
mod problem;
pub mod property;
pub mod qoa;
pub mod shader_form;
mod spelling;
mod value;

pub use assets::*;
pub use bulk::Bulk;
pub use components::*;
pub use cooked::{Cooked, Header, Kind, decode, encode, strip_name};
pub use name::{AssetName, Ref};
pub use named::Named;
pub use pixels::{Lender, Pixels, borrowing_from};
pub use problem::{Problem, ProblemKind, Result, Severity};
pub use spelling::{is_slip_for, nearest_name};
pub use value::Value;
