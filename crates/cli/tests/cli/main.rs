//! Drives the `maquette` command as a user would.

mod artists;
mod authored;
mod cache;
mod check;
mod commands;
mod docs;
mod examples;
mod game;
mod inspect;
mod manual;
mod pictures;
mod reloading;
mod rendering;
mod shipping;
mod watching;
