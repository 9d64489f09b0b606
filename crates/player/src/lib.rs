//! Internal to Maquette: the main function of a shipped game.
