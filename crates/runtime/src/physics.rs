//! Where physics and following cameras come in the tick.

use glam::Vec2;
use maquette_format::DebugView;
use maquette_physics::Physics;

use crate::Engine;

impl Engine {
    /// Moves characters, pushes bodies, casts rays and shapes, and lists this tick's contacts.
    pub fn physics(&mut self) -> Physics<'_> {
        self.physics.on(&mut self.scene)
    }

    pub(crate) fn step_physics(&mut self) {
        self.keep_maps_current();
        let (is_paused, seconds) = (self.is_paused(), self.delta());
        self.physics
            .look(&mut self.scene, |action| if is_paused { Vec2::ZERO } else { self.input.axis(action) });
        self.physics.step(&mut self.scene, seconds);
    }

    pub(crate) fn place_followers(&mut self) {
        let seconds = self.delta();
        self.physics.follow(&mut self.scene, seconds);
        if self.scene.environment().debug == DebugView::Colliders {
            self.physics.draw_outlines(&mut self.scene);
        }
    }
}
