//! Drives the `maquette` command as a user would.

mod authored;
mod cache;
mod check;
mod commands;
mod docs;
mod game;
mod inspect;
