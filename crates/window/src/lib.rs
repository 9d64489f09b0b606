//! Internal to Maquette: the window and its main loop.
