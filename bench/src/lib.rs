//! Benchmark scenes, built through Maquette's public API.
