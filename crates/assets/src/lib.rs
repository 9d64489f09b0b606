//! Internal to Maquette: mounts, and assets shared by handle.
