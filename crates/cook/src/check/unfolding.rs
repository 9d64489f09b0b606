//! Unfolds constructs and overrides as the engine will, so that the checks see each node where it ends up.

use std::{borrow::Cow, collections::HashSet};

use maquette_format::{
    AssetName, ConstructSizes, LevelNode, NodeDesc, Problem, limits, props_without_script, unknown_override,
};

use super::{catalog::Catalog, references::textures_without_images};
use crate::findings::Findings;

pub(super) struct Unfolder<'a> {
    catalog: &'a Catalog<'a>,
    sizes: ConstructSizes,
    /// The constructs that have been unfolded so far.
    pub placed: HashSet<AssetName>,
}

impl<'a> Unfolder<'a> {
    pub fn new(catalog: &'a Catalog<'a>) -> Self {
        Self { catalog, sizes: ConstructSizes::default(), placed: HashSet::new() }
    }

    /// Why the node's construct cannot be unfolded.
    pub fn fault(&mut self, node: &NodeDesc) -> Option<Problem> {
        self.sizes.check(node.construct.as_ref()?.name(), &mut |name| self.catalog.construct(name)).err()
    }

    /// `nodes`, and after them those of their constructs, with ids such as `door/handle`.
    pub fn unfold<'n>(&mut self, nodes: &'n [LevelNode], findings: &mut Findings) -> Cow<'n, [LevelNode]> {
        let (mut all, mut next) = (Cow::Borrowed(nodes), 0);
        while next < all.len() && all.len() <= limits::NODES {
            let inner = self.inside(&all[next], next as u32, all.len() as u32, findings);
            if !inner.is_empty() {
                all.to_mut().extend(inner);
            }
            next += 1;
        }
        all
    }

    /// The nodes of a node's construct, which will be listed from `first` on.
    fn inside(
        &mut self,
        holder: &LevelNode,
        index: u32,
        first: u32,
        findings: &mut Findings,
    ) -> Vec<LevelNode> {
        let desc = &holder.properties;
        let construct = desc.construct.as_ref().map(|name| self.catalog.construct(name.name()));
        let model = desc.model.as_ref().map(|name| self.catalog.model(name.name()));
        // One that is missing has an error of its own.
        if !matches!(construct, Some(None)) && !matches!(model, Some(None)) {
            let construct = construct.as_ref().and_then(Option::as_deref);
            for path in desc.overrides.names() {
                if let Some(stray) =
                    unknown_override(path, construct, model.as_ref().and_then(Option::as_deref))
                {
                    findings.warning(&["nodes", &holder.id, "overrides", path], || stray);
                }
            }
        }
        let Some(construct) = construct.flatten().filter(|_| self.fault(desc).is_none()) else {
            return Vec::new();
        };
        if let Some(idle) = props_without_script(desc, &construct) {
            findings.warning(&["nodes", &holder.id, "props"], || idle);
        }
        self.placed.extend(desc.construct.iter().map(|name| name.name().clone()));
        for node in &construct.nodes {
            if let Some(own) = desc.overrides.get(&node.id) {
                let table = ["nodes", &holder.id, "overrides", &node.id];
                textures_without_images(own.alone(), &node.properties, &table, findings);
            }
        }
        let place = |node: &LevelNode| LevelNode {
            id: format!("{}/{}", holder.id, node.id),
            parent: Some(node.parent.map_or(index, |parent| first + parent)),
            properties: node.properties.overridden(&node.id, &desc.overrides).into_owned(),
        };
        construct.nodes.iter().map(place).collect()
    }

    /// Adds stand-ins for the overridden objects of models, which draw with what those objects will.
    pub fn add_overridden_objects(&self, nodes: &mut Cow<[LevelNode]>) {
        for index in 0..nodes.len() {
            let LevelNode { id, properties, .. } = &nodes[index];
            let model = properties.model.as_ref().filter(|_| !properties.overrides.is_empty());
            let Some(model) = model.and_then(|model| self.catalog.model(model.name())) else { continue };
            let mut stand_ins = Vec::new();
            for object in &model.nodes {
                let Some(own) = properties.overrides.get(&object.name) else { continue };
                let (id, mut desc) = (format!("{id}/{}", object.name), own.alone().clone());
                let (place, has_material) = ((nodes.len() + stand_ins.len()) as u32, desc.material.is_some());
                let kept = if desc.mesh.is_some() { &[][..] } else { &object.parts };
                if !has_material && desc.model.is_none() && desc.mesh.is_none() {
                    (desc.model, desc.materials) = (properties.model.clone(), properties.materials.clone());
                }
                stand_ins.push(LevelNode { id: id.clone(), parent: Some(index as u32), properties: desc });
                stand_ins.extend(kept.iter().filter_map(|part| {
                    let mut properties = NodeDesc::new().mesh(model.meshes[part.mesh as usize].clone());
                    if !has_material {
                        let slot = &model.slots[part.slot as usize].name;
                        properties.material = Some(own.alone().materials.get(slot)?.clone());
                    }
                    Some(LevelNode { id: id.clone(), parent: Some(place), properties })
                }));
            }
            nodes.to_mut().extend(stand_ins);
        }
    }
}
