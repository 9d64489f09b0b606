//! The editor, worked through its real interface.

mod desk;
mod hierarchy;
mod playing;
mod saving;
mod staging;
mod tools;
mod viewing;
