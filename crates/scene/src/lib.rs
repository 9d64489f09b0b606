//! Internal to Maquette: nodes, inheritance, animation and rays.
