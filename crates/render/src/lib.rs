//! Internal to Maquette: the deferred renderer.
