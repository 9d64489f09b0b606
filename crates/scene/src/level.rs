//! Levels and the environment.

use maquette_format::{Environment, Level, Ref, Result, property::Property};

use crate::Scene;

impl Scene {
    /// Replaces every node and the environment with a cooked level's. If it fails, the scene stays as it was.
    pub fn load_level(&mut self, name: impl Into<Ref<Level>>) -> Result<()> {
        let name = name.into();
        let level = self.assets.load(&name)?.get();
        // The old nodes go last, so that the assets which both levels use are not read again.
        let old_roots = self.roots();
        let mut slots: Vec<u32> = Vec::with_capacity(level.nodes.len());
        for node in &level.nodes {
            let parent = node.parent.map(|parent| slots[parent as usize]);
            match self.add_node(parent, node.properties.clone()) {
                Ok(slot) => {
                    self.nodes[slot].id = Some(node.id.as_str().into());
                    slots.push(slot);
                }
                Err(problem) => {
                    for &slot in &slots {
                        self.nodes[slot].id = None;
                    }
                    slots.retain(|&slot| self.tree.parent(slot).is_none());
                    slots.into_iter().for_each(|root| self.remove_subtree(root));
                    return Err(problem.within(format_args!("node {:?} of {}", node.id, name.as_str())));
                }
            }
        }
        old_roots.into_iter().for_each(|root| _ = self.despawn(root));
        level.nodes.iter().zip(slots).for_each(|(node, slot)| self.directory.list_id(&node.id, slot));
        self.set_environment(level.environment.clone())
    }

    fn roots(&self) -> Vec<maquette_core::Handle<crate::Node>> {
        self.nodes().filter(|&node| self.parent(node).is_none()).collect()
    }

    /// Removes every node.
    pub fn clear(&mut self) {
        self.roots().into_iter().for_each(|root| _ = self.despawn(root));
    }

    pub fn environment(&self) -> &Environment {
        &self.frame.environment
    }

    /// Sets the sky, the ambient light and how the picture is finished. A sky that cannot be loaded is reported
    /// by [`take_problems`](Self::take_problems), and the procedural one is drawn.
    pub fn set_environment(&mut self, environment: Environment) -> Result<()> {
        environment.check()?;
        if environment.sky != self.frame.environment.sky {
            let loaded = environment.sky.as_ref().map(|name| self.assets.load(name));
            self.sky = loaded.and_then(|sky| sky.map_err(|problem| self.frame.problems.report(problem)).ok());
        }
        self.frame.environment = environment;
        Ok(())
    }
}
