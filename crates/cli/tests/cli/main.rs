//! Drives the `maquette` command as a user would.

mod artists;
mod authored;
mod cache;
mod check;
mod commands;
mod constructs;
mod docs;
mod examples;
mod game;
mod inspect;
mod manual;
mod moving;
mod pictures;
mod playing;
mod reloading;
mod rendering;
mod shipping;
mod watching;
mod window;
