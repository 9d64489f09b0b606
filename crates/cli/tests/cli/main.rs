//! Drives the `maquette` command as a user would.

mod artists;
mod authored;
mod cache;
mod check;
mod commands;
mod constructs;
mod docs;
mod examples;
mod fonts;
mod game;
mod inspect;
mod manual;
mod media;
mod moving;
mod pictures;
mod playing;
mod reloading;
mod rendering;
mod replaying;
mod scripting;
mod shipping;
mod walking;
mod watching;
mod window;
mod worlds;
