//! Levels and the environment.

use std::sync::Arc;

use maquette_assets::Asset;
use maquette_format::{Environment, Level, Named, Ref, Result, property::Property};

use crate::{Scene, members::Members};

pub struct LoadedLevel {
    asset: Asset<Level>,
    /// The version of the asset that the scene has.
    written: Arc<Level>,
    members: Members,
}

impl Scene {
    /// Replaces every node and the environment with a cooked level's. If it fails, the scene stays as it was.
    pub fn load_level(&mut self, name: impl Into<Ref<Level>>) -> Result<()> {
        let asset = self.assets.load(name)?;
        // The old nodes go last, so that the assets which both levels use are not read again.
        let (old_roots, written, mut refused) = (self.roots(), asset.get(), Vec::new());
        let members = self.write_members(None, None, (written.clone(), Named::new()), &mut refused);
        if let Some(problem) = refused.into_iter().next() {
            self.remove_members(&members);
            return Err(problem.within(asset.name()));
        }
        old_roots.into_iter().for_each(|root| _ = self.despawn(root));
        self.set_environment(written.environment.clone())?;
        self.keep_level(LoadedLevel { asset, written, members });
        self.rehearsal.is_done = false;
        Ok(())
    }

    /// Makes the changes that have been saved to the level.
    pub(crate) fn reload_level(&mut self) {
        let is_behind = |level: &mut LoadedLevel| !level.members.are_current(level.asset.get());
        let Some(LoadedLevel { asset, written: old, members }) = self.level.take_if(is_behind) else {
            return;
        };
        let (written, mut refused) = (asset.get(), Vec::new());
        let members = self.write_members(None, Some(members), (written.clone(), Named::new()), &mut refused);
        let mut environment = self.frame.environment.clone();
        environment.follow(&old.environment, &written.environment);
        refused.extend(self.set_environment(environment).err());
        refused.into_iter().for_each(|problem| self.frame.problems.report(problem.within(asset.name())));
        self.keep_level(LoadedLevel { asset, written, members });
    }

    fn keep_level(&mut self, level: LoadedLevel) {
        for node in level.members.nodes() {
            if let Some(id) = self.nodes.get(node).and_then(|node| node.id.as_ref()) {
                self.directory.list_id(id, node.slot());
            }
        }
        self.level = Some(level);
    }

    /// The level that was loaded last, as a path from `assets/`.
    pub fn level_name(&self) -> Option<&str> {
        self.level.as_ref().map(|level| level.asset.name())
    }

    /// Removes every node.
    pub fn clear(&mut self) {
        (self.level, self.rehearsal) = Default::default();
        self.roots().into_iter().for_each(|root| _ = self.despawn(root));
    }

    /// The sky, the ambient light and how the picture is finished.
    pub fn environment(&self) -> &Environment {
        &self.frame.environment
    }

    /// Sets the sky, the ambient light and how the picture is finished. A sky that cannot be loaded is reported
    /// by [`take_problems`](Self::take_problems), and the procedural one is drawn.
    pub fn set_environment(&mut self, environment: Environment) -> Result<()> {
        environment.check()?;
        if std::mem::replace(&mut self.frame.environment, environment).sky != self.frame.environment.sky {
            self.load_sky();
        }
        Ok(())
    }

    pub(crate) fn load_sky(&mut self) {
        let loaded = self.frame.environment.sky.as_ref().map(|name| self.assets.load(name));
        self.sky = loaded.and_then(|sky| sky.map_err(|problem| self.frame.problems.report(problem)).ok());
    }
}
