//! Internal to Maquette: the editor.
//!
//! Panels share a [`Studio`] and never call one another: they edit the documents, change the selection, or make a
//! [`Request`]. The scene in the viewport only follows the document, so every edit can be undone and is journalled.

mod app;
mod browser;
mod commands;
mod console;
mod cooking;
mod creating;
mod files;
mod form;
mod hierarchy;
mod inspector;
mod layout;
mod log;
mod menus;
mod naming;
mod packing;
mod painter;
mod play;
mod preferences;
mod request;
mod selection;
mod settings;
mod stage;
mod statistics;
mod status;
mod studio;
mod task;
pub mod theme;
mod unsaved;
mod viewport;
mod window;

pub use app::{Editor, Setup};
pub use cooking::{CookState, Cooking};
pub use files::Files;
pub use layout::Panel;
pub use log::{Line, Log, Message};
pub use painter::{Canvas, Painter};
pub use play::Play;
pub use preferences::usual_file as preferences_file;
pub use request::{DraggedAsset, DraggedNodes, Request};
pub use selection::Selection;
pub use stage::Stage;
pub(crate) use studio::Part;
pub use studio::{FrameCost, Studio};
pub use viewport::{Projector, Viewport};
pub use window::run;
