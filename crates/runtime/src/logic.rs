//! The hook through which scripts run at each tick. The engine knows nothing of their language.

use std::any::Any;

use crate::Engine;

pub trait Logic: Any {
    fn tick(&mut self, engine: &mut Engine);

    /// A digest of all its state if `whole`, and else of a share that is cheap enough for every tick.
    fn hash(&mut self, whole: bool) -> u64;
}

impl Engine {
    #[doc(hidden)]
    pub fn set_logic(&mut self, logic: impl Logic) {
        self.logic = Some(Box::new(logic));
    }

    #[doc(hidden)]
    pub fn logic<T: Logic>(&self) -> Option<&T> {
        (self.logic.as_deref()? as &dyn Any).downcast_ref()
    }

    pub(crate) fn tick_logic(&mut self) {
        if let Some(mut logic) = self.logic.take() {
            logic.tick(self);
            self.logic = Some(logic);
        }
    }

    pub(crate) fn hash_logic(&mut self, whole: bool) -> u64 {
        self.logic.as_mut().map_or(0, |logic| logic.hash(whole))
    }
}
