//! The instance of a voxel world: it has a place and a look like any other, and no shape or batch.

use maquette_format::{Blend, Cull, ShaderForm, builtin};
use maquette_frame::{DrawKey, FrameData, RenderState, WorldStyle};

use super::{Context, Drawing, Instance, MaterialStack, load_material};
use crate::tree::{NONE, some};

impl Instance {
    pub fn is_world(&self) -> bool {
        self.shape == NONE
    }
}

impl Drawing {
    /// The caller lists it among the frame data's placed worlds.
    pub fn add_world(&mut self, node: u32, next: u32, frame: &mut FrameData) -> u32 {
        self.add_instance(node, (NONE, 0), next, frame)
    }

    pub(super) fn dress_world(&mut self, slot: u32, cx: &mut Context) {
        let look = self.acquire_look_of_blocks(slot, cx);
        let instance = &mut self.instances[slot];
        let (inherited, (written, finish)) = (&cx.nodes[instance.node].inherited, self.looks.get(look));
        let material = &finish.material;
        // Nothing makes leaves or water more solid than they are. Water is seen from below too.
        let states = [(Blend::Opaque, Cull::Back), (Blend::Mask, Cull::Back), (Blend::Alpha, Cull::None)]
            .map(|(least, cull)| {
                let blend = inherited.blend.or(material.blend).unwrap_or_default().max(least);
                let solid = matches!(blend, Blend::Opaque | Blend::Mask);
                RenderState {
                    blend,
                    cull: inherited.cull.or(material.cull).unwrap_or(cull),
                    depth_test: inherited.depth_test.or(material.depth_test).unwrap_or(true),
                    depth_write: inherited.depth_write.or(material.depth_write).unwrap_or(solid),
                    cast_shadows: inherited.cast_shadows.or(material.cast_shadows).unwrap_or(solid),
                }
            });
        instance.margin = inherited.margin.or(material.margin).unwrap_or(0.0);
        cx.frame.placed_worlds.get_mut(&slot).expect("each world's instance is listed").style =
            Some(WorldStyle {
                shader: finish.shader.clone(),
                shader_name: finish.shader_name.clone(),
                textures: written.textures.clone(),
                states,
                margin: instance.margin,
            });
        cx.frame.keys[slot as usize] = DrawKey::new(NONE, false);
        cx.frame.instances.row_mut(slot).params = written.row;
        instance.shown = inherited.shown;
        let old = std::mem::replace(&mut instance.look, look);
        self.release(old, NONE, cx.frame);
        self.reshape(slot, cx.frame);
    }

    /// What a material leaves unset, its shader too, comes from `builtin:blocks`.
    fn acquire_look_of_blocks(&mut self, slot: u32, cx: &mut Context) -> u32 {
        let node = &cx.nodes[self.instances[slot].node];
        let inherited = some(node.inherited.material_from).and_then(|from| cx.nodes[from].material.as_ref());
        let mut stack = MaterialStack::of(load_material(builtin::BLOCKS, cx.assets, &mut cx.frame.problems));
        stack.layers.extend(inherited.cloned());
        let look = self.looks.acquire(&stack, ShaderForm::Surface, node.inherited.scope, cx);

        let (_, finish) = self.looks.get(look);
        let Some(fault) = builtin::unfit_for_blocks(&finish.shader_name, &finish.shader) else { return look };
        cx.frame.problems.report(fault.within(node.label()));
        self.looks.release(look, cx.frame);
        let placeholder =
            MaterialStack::of(load_material(builtin::PLACEHOLDER, cx.assets, &mut cx.frame.problems));
        self.looks.acquire(&placeholder, ShaderForm::Surface, NONE, cx)
    }
}
