#![no_main]

maquette_fuzz::fuzz!(GLTF);
