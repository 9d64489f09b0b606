//! A 3D game engine for jam and indie teams.
