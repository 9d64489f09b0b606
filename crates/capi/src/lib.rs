//! The C library of Maquette.
