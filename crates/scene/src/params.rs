//! Parameters that flow down the hierarchy.

use maquette_core::Handle;
use maquette_format::{Param, Result, property::Property};

use crate::{Node, Scene};

impl Scene {
    /// Sets a parameter for every shader at or below the node that asks for `name`, unless a nearer node sets it.
    ///
    /// ```
    /// # use maquette::{glam::*, *};
    /// # let mut engine = Engine::new();
    /// # let scene = engine.scene();
    /// let team = scene.spawn(NodeDesc::new())?;
    /// let player = scene.spawn_child(team, NodeDesc::new().mesh("builtin:cube"))?;
    /// scene.set_param(team, "base_color", [1.0, 0.0, 0.0, 1.0])?;
    /// let (_, supplier) = scene.param(player, "base_color").unwrap();
    /// assert_eq!(supplier, team);
    /// # Ok::<(), Problem>(())
    /// ```
    pub fn set_param(&mut self, node: Handle<Node>, name: &str, value: impl Into<Param>) -> Result<()> {
        let (slot, value) = (self.slot(node)?, value.into());
        value.check().map_err(|misfit| misfit.under(name))?;
        self.write_param(slot, name, Some(value));
        Ok(())
    }

    /// Lets the parameter come from further up again.
    pub fn clear_param(&mut self, node: Handle<Node>, name: &str) -> Result<()> {
        self.write_param(self.slot(node)?, name, None);
        Ok(())
    }

    pub(crate) fn write_param(&mut self, slot: u32, name: &str, value: Option<Param>) {
        let desc = &mut self.nodes[slot].desc;
        let had_texture = desc.textures.remove(name).is_some();
        if desc.params.get(name) == value.as_ref() && !had_texture {
            return;
        }
        let is_texture =
            |param: &Option<Param>| param.as_ref().is_some_and(|param| param.texture().is_some());
        let has_texture = is_texture(&value);
        let old = match value {
            Some(value) => desc.params.insert(name, value),
            None => desc.params.remove(name),
        };
        if had_texture || has_texture || is_texture(&old) {
            self.hold_images(slot);
        }
        if had_texture {
            self.digests.edit(slot);
        }
        self.digests.stir(slot);
        self.undress(slot);
    }

    /// The value that a node has for a parameter, and the node that supplies it: itself or its nearest ancestor
    /// that sets it. With `None`, shaders get the material's value or their default.
    pub fn param(&self, node: Handle<Node>, name: &str) -> Option<(Param, Handle<Node>)> {
        self.tree.upwards(self.slot(node).ok()?).find_map(|slot| {
            let desc = &self.nodes[slot].desc;
            let value =
                desc.textures.get(name).cloned().map(Param::from).or_else(|| desc.params.get(name).cloned());
            Some((value?, self.nodes.handle(slot)))
        })
    }
}
