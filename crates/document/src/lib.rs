//! Internal to Maquette: editing and merging authored files without loss.
