//! Internal to Maquette: Luau's C++ code. A crate that uses mlua links it with `use maquette_luau as _`.
