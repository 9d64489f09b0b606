//! Internal to Maquette: the tick, input, and the way from scene to picture.
