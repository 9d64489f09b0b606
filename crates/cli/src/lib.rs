//! The maquette command and the player that it packs games with.
