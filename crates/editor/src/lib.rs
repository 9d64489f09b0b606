//! Internal to Maquette: the editor.
