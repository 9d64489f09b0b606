//! Text, layout and controls, without a GPU. What they look like is tested through the public API.

mod atlas;
mod controls;
mod desk;
mod layout;
mod text;
