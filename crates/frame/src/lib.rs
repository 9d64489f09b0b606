//! Internal to Maquette: the tables that the scene fills and the renderer draws.
