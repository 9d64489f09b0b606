//! Carries assets that were replaced, or that have appeared, to the nodes that use them.

use std::collections::BTreeSet;

use maquette_format::{Kind, Result, builtin};

use crate::{Node, Scene, draw::load_material};

/// Each asset's kind and id. The id is zero for one that could not be loaded before.
type News = BTreeSet<(Kind, u64)>;

impl Scene {
    #[doc(hidden)]
    pub fn take_replaced_assets(&mut self) {
        let news: News = std::iter::from_fn(|| self.assets.pop_replaced()).collect();
        if news.is_empty() {
            return;
        }
        let has = |kinds: &[Kind]| news.iter().any(|(kind, _)| kinds.contains(kind));
        let appeared = |kind| news.contains(&(kind, 0));
        for &(_, id) in news.iter().filter(|(kind, _)| *kind == Kind::Mesh) {
            let users: Vec<_> = self.drawing.reload_mesh(id).collect();
            users.iter().for_each(|&slot| self.tracking.stir(slot));
            users.into_iter().for_each(|slot| self.undress(slot));
        }
        if has(&[Kind::Model, Kind::Skeleton, Kind::Clip]) || appeared(Kind::Material) {
            self.reload_models(&news);
        }
        if has(&[Kind::Mesh]) {
            self.stir_colliders_with_own_meshes();
        }
        if has(&[Kind::Voxels, Kind::Region]) {
            self.reload_worlds();
        }
        if has(&[Kind::Level, Kind::Construct]) || news.iter().any(|(_, id)| *id == 0) {
            self.reload_level();
            self.for_each_node(|node| node.construct.is_some(), Self::reload_construct);
        }
        if appeared(Kind::Sky) {
            self.load_sky();
        }
        if appeared(Kind::Material) {
            self.for_each_node(|_| true, Self::reload_materials);
        }
        if has(&[Kind::Material, Kind::Shader, Kind::Image]) {
            self.drawing.looks.forget_finishes();
            let roots = self.roots();
            roots.into_iter().for_each(|root| self.undress(root.slot()));
        }
        if appeared(Kind::Image) {
            self.for_each_node(
                |_| true,
                |scene, slot| {
                    scene.hold_images(slot);
                    Ok(())
                },
            );
        }
    }

    /// Visits the nodes that `wanted` picks and that are still there, and reports what fails.
    fn for_each_node(
        &mut self,
        wanted: impl Fn(&Node) -> bool,
        visit: impl Fn(&mut Self, u32) -> Result<()>,
    ) {
        let picked = self.nodes.iter().filter(|(_, node)| wanted(node));
        for node in picked.map(|(slot, _)| self.nodes.handle(slot)).collect::<Vec<_>>() {
            if let Ok(Err(problem)) = self.slot(node).map(|slot| visit(self, slot)) {
                self.frame.problems.report(problem);
            }
        }
    }

    fn reload_models(&mut self, news: &News) {
        let is_placeholder = |material: &maquette_assets::Asset<_>| material.name() == builtin::PLACEHOLDER;
        let stale = self.models.forget(|shared| {
            let lacks_material = shared.slots.iter().flat_map(|slot| &slot.layers).any(is_placeholder);
            shared.sources().iter().any(|source| news.contains(source))
                || (lacks_material && news.contains(&(Kind::Material, 0)))
        });
        let is_affected = |node: &Node| {
            let awaits_clip = node.desc.animation.is_some() && news.contains(&(Kind::Clip, 0));
            node.model.as_ref().is_some_and(|model| {
                let id = model.shared.asset.id();
                awaits_clip || stale.contains(&id) || news.contains(&(Kind::Model, id))
            })
        };
        self.for_each_node(is_affected, Self::reload_model);
    }

    fn reload_model(&mut self, holder: u32) -> Result<()> {
        let Some(name) = &self.nodes[holder].desc.model else { return Ok(()) };
        let shared = self.models.load(name, &mut self.assets, &mut self.frame.problems)?;
        self.check_room_for(holder, &shared)?;
        self.set_model(holder, Some(shared.clone()))?;
        self.fill_slots(holder);
        self.warn_of_stray_overrides(holder);

        let node = &self.nodes[holder];
        let is_playing = node.rigging().and_then(|rigging| rigging.animator.layer(0)?.current()).is_some();
        if let Some(animation) = node.desc.animation.as_ref().filter(|_| !is_playing) {
            let clip = shared.clip(&animation.clip, &mut self.assets, &mut self.frame.problems)?;
            self.start_animation(holder, None, Some(clip));
        }
        Ok(())
    }

    fn reload_construct(&mut self, holder: u32) -> Result<()> {
        let construct = self.nodes[holder].construct.as_ref();
        if construct.is_none_or(|construct| construct.members.are_current(construct.asset.get())) {
            return Ok(());
        }
        self.unfold(holder).map(|()| self.warn_of_stray_overrides(holder))
    }

    fn reload_materials(&mut self, slot: u32) -> Result<()> {
        let node = &mut self.nodes[slot];
        let load = |name| load_material(name, &mut self.assets, &mut self.frame.problems);
        node.material = node.desc.material.as_ref().map(load);
        self.cameras.set(slot, node, &mut self.assets, &mut self.drawing.looks, &mut self.frame);
        self.fill_slots(slot);
        Ok(())
    }
}
