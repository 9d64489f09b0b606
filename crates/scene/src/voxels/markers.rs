//! A world's spawn point and signs, as nodes below the world's own.

use std::collections::VecDeque;

use foldhash::HashMap;
use glam::IVec3;
use maquette_format::{NodeDesc, Value};
use maquette_voxel::Marker;

use crate::Scene;

fn describe(marker: &Marker, origin: IVec3) -> NodeDesc {
    let mut desc = NodeDesc::new().name(&marker.name).position((marker.block - origin).as_vec3() + 0.5);
    desc.custom.insert("marker", marker.kind.as_str().into());
    desc.custom.insert("block", marker.block.to_array().into());
    desc.custom.insert("lines", Value::List(marker.lines.iter().map(|line| line.as_str().into()).collect()));
    desc
}

impl Scene {
    /// Markers that the node had before keep their handles, by name.
    pub(super) fn place_markers(&mut self, holder: u32) {
        let Some(placement) = self.worlds.placements.get_mut(&holder) else { return };
        let (written, mut markers) = (self.worlds.loaded[&placement.world].written.clone(), Vec::new());
        let mut old = HashMap::<String, VecDeque<_>>::default();
        for (node, given) in std::mem::take(&mut placement.markers) {
            old.entry(given.name.clone()).or_default().push_back((node, given));
        }
        for wanted in written.markers.iter().map(|marker| describe(marker, written.origin)) {
            let earlier =
                old.get_mut(&wanted.name).and_then(VecDeque::pop_front).map(Ok).unwrap_or_else(|| {
                    self.add_empty_node(Some(holder), Some(holder))
                        .map(|slot| (self.nodes.handle(slot), NodeDesc::new()))
                });
            let placed = earlier.and_then(|(node, given)| {
                markers.push((node, wanted.clone()));
                // One that game code has removed stays removed.
                self.slot(node).map_or(Ok(()), |slot| self.follow_desc(slot, &given, &wanted))
            });
            placed.unwrap_or_else(|problem| self.frame.problems.report(problem));
        }
        self.worlds.placements.entry(holder).and_modify(|placement| placement.markers = markers);
        let mut gone: Vec<_> = old.into_values().flatten().map(|(node, _)| node).collect();
        gone.sort_unstable_by_key(|node| node.slot());
        gone.into_iter().for_each(|node| _ = self.despawn(node));
    }
}
