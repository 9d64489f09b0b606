//! The cooker against generated files and the corpus.

mod collada;
mod corpus;
mod images;
mod models;
mod skies;
mod sounds;
mod worlds;
