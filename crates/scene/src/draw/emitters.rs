//! The instance of an emitter: it has a look and a batch like a mesh's, but its node does not carry it.

use maquette_format::{Blend, Cull, Named, Particles, ShaderForm, builtin};
use maquette_frame::{Batch, FrameData, RenderState, ShownEmitter};

use super::{Context, Drawing, MaterialStack, finish::Bindings, load_material};
use crate::tree::{NONE, some};

/// In place of a shape.
const EMITTER: u32 = NONE - 1;
/// The emitter's `texture` goes to whichever of these its shader has.
const TEXTURE_NAMES: [&str; 2] = ["particle_texture", "base_color_texture"];

impl Drawing {
    pub fn add_emitter(&mut self, node: u32, frame: &mut FrameData) -> u32 {
        self.add_instance(node, (EMITTER, 0), NONE, frame)
    }

    pub fn remove_emitter(&mut self, slot: u32, frame: &mut FrameData) {
        let instance = self.instances.remove(slot).expect("an emitter's instance is live");
        self.release(instance.look, instance.batch, frame);
    }

    /// Returns the materials that it uses, and its margin.
    pub fn dress_emitter(
        &mut self,
        slot: u32,
        settings: &Particles,
        cx: &mut Context,
    ) -> (MaterialStack, f32) {
        let inherited = cx.nodes[self.instances[slot].node].inherited;
        let (look, stack) = self.acquire_look_of_particles(slot, settings, cx);
        let (written, finish) = self.looks.get(look);
        let mut textures = written.textures.clone();
        if let Some(texture) = &settings.texture {
            let named = Named::from_iter(TEXTURE_NAMES.map(|name| (name, texture.clone())));
            let mut to = Bindings {
                row: &mut [],
                textures: &mut textures,
                assets: cx.assets,
                problems: &mut cx.frame.problems,
            };
            finish.bind(&Named::new(), &named, &mut to, &|| None);
        }

        let material = &finish.material;
        let blend = settings.blend.or(inherited.blend).or(material.blend).unwrap_or(Blend::Alpha);
        let solid = matches!(blend, Blend::Opaque | Blend::Mask);
        let key = Batch {
            mesh: ShownEmitter::squares(),
            shader: finish.shader.clone(),
            textures,
            state: RenderState {
                blend,
                cull: inherited.cull.or(material.cull).unwrap_or(Cull::None),
                depth_test: inherited.depth_test.or(material.depth_test).unwrap_or(true),
                depth_write: inherited.depth_write.or(material.depth_write).unwrap_or(solid),
                cast_shadows: inherited.cast_shadows.or(material.cast_shadows).unwrap_or(solid),
            },
            skinned: false,
            particles: true,
            names: ["particles".into(), finish.shader_name.clone()],
        };
        let margin = inherited.margin.or(material.margin).unwrap_or(0.0);
        cx.frame.instances.row_mut(slot).params = written.row;

        let batch = Self::enter_batch(&mut self.batches, slot, key, cx.frame);
        let instance = &mut self.instances[slot];
        let old =
            (std::mem::replace(&mut instance.look, look), std::mem::replace(&mut instance.batch, batch));
        self.release(old.0, old.1, cx.frame);
        (stack, margin)
    }

    /// What a material leaves unset, its shader too, comes from the built-in one.
    fn acquire_look_of_particles(
        &mut self,
        slot: u32,
        settings: &Particles,
        cx: &mut Context,
    ) -> (u32, MaterialStack) {
        let node = &cx.nodes[self.instances[slot].node];
        let mut stack =
            MaterialStack::of(load_material(settings.base_material(), cx.assets, &mut cx.frame.problems));
        if let Some(own) = &settings.material {
            stack.layers.push(load_material(own, cx.assets, &mut cx.frame.problems));
        } else if let Some(from) = some(node.inherited.material_from) {
            stack.layers.extend(cx.nodes[from].material.clone());
        }
        let look = self.looks.acquire(&stack, ShaderForm::Surface, node.inherited.scope, cx);

        let (_, finish) = self.looks.get(look);
        let Some(fault) = builtin::unfit_for_particles(&finish.shader_name, &finish.shader) else {
            return (look, stack);
        };
        cx.frame.problems.report(fault.within(node.label()));
        let placeholder =
            MaterialStack::of(load_material(builtin::PLACEHOLDER, cx.assets, &mut cx.frame.problems));
        self.looks.release(look, cx.frame);
        (self.looks.acquire(&placeholder, ShaderForm::Surface, NONE, cx), stack)
    }
}
