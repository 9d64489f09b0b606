//! The hash of a game's state, by which two runs are compared.

use crate::Engine;

impl Engine {
    /// A digest of the game's state: every node's properties, edited blocks, bodies, scripts' fields, and how many
    /// random numbers have been drawn. The same build, assets and input give the same, at any frame rate or count of
    /// threads, with or without a window. It reads the whole state.
    ///
    /// ```
    /// # use maquette::{glam::*, *};
    /// # let mut engine = Engine::new();
    /// let before = engine.state_hash();
    /// engine.scene().spawn(NodeDesc::new())?;
    /// assert_ne!(engine.state_hash(), before);
    /// # Ok::<(), Problem>(())
    /// ```
    pub fn state_hash(&mut self) -> String {
        self.hash(true).to_hex()[..32].into()
    }

    /// The hash that a recording keeps for each tick. It costs what has changed since it was last asked for.
    #[doc(hidden)]
    pub fn running_hash(&mut self) -> u64 {
        bytemuck::cast::<_, [u64; 4]>(*self.hash(false).as_bytes())[0]
    }

    fn hash(&mut self, whole: bool) -> blake3::Hash {
        self.end_tick();
        let mut hasher = blake3::Hasher::new();
        let nodes = if whole { self.scene.whole_digest() } else { self.scene.digest() };
        // Not the seed itself, so that a game without chance has the same hash in a window as without one.
        let parts = [nodes, self.chance.drawn, self.is_paused().into(), self.time_scale().to_bits().into()];
        hasher.update(bytemuck::bytes_of(&parts));
        hasher.update(&self.hash_logic(whole).to_le_bytes());
        self.physics.hash(&mut self.scene, &mut |bytes| _ = hasher.update(bytes));
        hasher.finalize()
    }
}
