//! The editor, worked through its real interface.

mod desk;
mod hierarchy;
mod panels;
mod playing;
mod saving;
mod staging;
mod tools;
mod viewing;
