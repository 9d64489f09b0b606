//! Internal to Maquette: clips sampled and blended into flat poses.
