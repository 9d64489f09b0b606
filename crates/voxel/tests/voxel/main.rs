//! Voxel worlds against brute force.
