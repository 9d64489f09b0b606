//! Brings the frame data up to date with the edits made since the last time.

use maquette_frame::FrameData;

use crate::{Scene, draw::Context, node::Inherited, tree::some};

impl Scene {
    /// Lists a node for what it inherits, and all below it, to be worked out again.
    pub(crate) fn undress(&mut self, slot: u32) {
        if !std::mem::replace(&mut self.nodes[slot].needs_dressing, true) {
            self.undressed.push(slot);
        }
    }

    #[doc(hidden)]
    pub fn update(&mut self) {
        self.drawing.updates += 1;
        self.take_replaced_assets();
        self.pose_models();
        self.move_instances();
        self.dress();
        self.fit_skins();
        // Again, for the branches that those two have dissolved.
        self.move_instances();
        let below = |head| self.tree.subtree(head).skip(1);
        self.frame.transforms.form_branches(below, |first| self.drawing.rigid_bounds(first));
        self.frame.bvh.refresh();
    }

    fn move_instances(&mut self) {
        let FrameData { transforms, moves, bvh, .. } = &mut self.frame;
        transforms.update(
            |node| self.tree.children(node),
            |first, world| {
                let mut next = Some(first);
                while let Some(instance) = next {
                    next = self.drawing.place(instance, world, moves, bvh);
                }
            },
        );
    }

    fn dress(&mut self) {
        let mut roots = std::mem::take(&mut self.undressed);
        roots.retain(|&slot| self.nodes.at(slot).is_some());
        // Ancestors first: their walks take in the listed nodes below them.
        roots.sort_unstable_by_key(|&slot| (self.frame.transforms.depth(slot), slot));
        self.drawing.looks.begin_round();
        for &root in &roots {
            let mut next = self.nodes[root].needs_dressing.then_some(root);
            while let Some(slot) = next {
                self.dress_node(slot);
                next = self.tree.next_below(root, slot);
            }
        }
        self.judge_param_names(&roots);
        roots.clear();
        self.undressed = roots;
    }

    fn dress_node(&mut self, slot: u32) {
        let above = self.tree.parent(slot).map_or(Inherited::NOTHING, |parent| self.nodes[parent].inherited);
        let node = &mut self.nodes[slot];
        (node.inherited, node.needs_dressing) = (above.below(slot, &node.desc), false);

        let is_camera = node.desc.camera.is_some();
        let mut cx = Context {
            nodes: &self.nodes,
            tree: &self.tree,
            assets: &mut self.assets,
            frame: &mut self.frame,
        };
        let mut next = some(cx.frame.transforms.passenger(slot));
        while let Some(instance) = next {
            self.drawing.dress(instance, &mut cx);
            next = self.drawing.next(instance);
        }
        self.emitters.dress(slot, &mut self.drawing, &mut cx);
        if is_camera {
            self.cameras.dress(slot, &mut self.drawing.looks, &mut cx);
        }
    }
}
