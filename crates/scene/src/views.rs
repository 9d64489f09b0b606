//! Cameras, lights and lines, as the frame data lists them.

use std::{collections::BTreeMap, sync::Arc};

use glam::{Affine3A, Vec3};
use maquette_assets::Assets;
use maquette_core::{Handle, rotation_towards};
use maquette_format::{AssetName, Camera, ShaderForm};
use maquette_frame::{ByAddress, FrameData, LineEnd, PlacedLight, PostEffect, TargetView, View};

use crate::{
    Node, Scene,
    draw::{Context, Looks, MaterialStack, load_material},
};

#[derive(Default)]
struct Rig {
    post: Vec<MaterialStack>,
    looks: Vec<u32>,
    target: Option<Arc<str>>,
}

impl Rig {
    /// `post` is a list to use again.
    fn view(
        &self,
        camera: &Camera,
        world_from_view: Affine3A,
        looks: &Looks,
        mut post: Vec<PostEffect>,
    ) -> View {
        post.clear();
        post.extend(self.looks.iter().map(|&look| looks.get(look)).map(|(look, finish)| PostEffect {
            shader: finish.shader.clone(),
            shader_name: finish.shader_name.clone(),
            textures: look.textures.clone(),
            params: look.row,
        }));
        View { world_from_view, lens: camera.lens(), culling: camera.culling, post }
    }
}

/// What each camera needs beyond its properties, by node slot.
#[derive(Default)]
pub struct Cameras(BTreeMap<u32, Rig>);

impl Cameras {
    /// Follows a change to the node's camera. Returns whether the node must be dressed.
    pub fn set(
        &mut self,
        slot: u32,
        node: &Node,
        assets: &mut Assets,
        looks: &mut Looks,
        frame: &mut FrameData,
    ) -> bool {
        let Some(camera) = &node.desc.camera else {
            self.remove(slot, looks, frame);
            return false;
        };
        let rig = self.0.entry(slot).or_default();
        rig.target = camera.target.as_ref().map(|name| AssetName::new(name).key().into());
        let post = camera
            .post
            .iter()
            .map(|name| MaterialStack::of(load_material(name, assets, &mut frame.problems)));
        let post = post.collect();
        std::mem::replace(&mut rig.post, post) != rig.post
    }

    pub fn remove(&mut self, slot: u32, looks: &mut Looks, frame: &mut FrameData) {
        self.0
            .remove(&slot)
            .into_iter()
            .flat_map(|rig| rig.looks)
            .for_each(|look| looks.release(look, frame));
    }

    pub fn dress(&mut self, slot: u32, looks: &mut Looks, cx: &mut Context) {
        let Some(rig) = self.0.get_mut(&slot) else { return };
        let (scope, old) = (cx.nodes[slot].inherited.scope, rig.looks.len());
        rig.looks.extend(rig.post.iter().map(|stack| looks.acquire(stack, ShaderForm::Post, scope, cx)));
        rig.looks.drain(..old).for_each(|look| looks.release(look, cx.frame));
    }
}

/// The place of a camera on a node, without the node's scale.
pub fn eye(world: &Affine3A) -> Affine3A {
    let rotation = rotation_towards(world.matrix3.z_axis.into(), world.matrix3.y_axis.into());
    let position = if world.translation.is_finite() { world.translation.into() } else { Vec3::ZERO };
    Affine3A::from_rotation_translation(rotation, position)
}

impl Scene {
    fn camera_nodes(&self) -> impl Iterator<Item = (u32, &Node, &Camera)> {
        self.cameras
            .0
            .keys()
            .filter_map(|&slot| Some((slot, &self.nodes[slot], self.nodes[slot].desc.camera.as_deref()?)))
    }

    /// The camera that draws the picture: of those that are active and have no target, the one with the highest
    /// priority, and among equals the oldest.
    pub fn main_camera(&self) -> Option<Handle<Node>> {
        let candidates =
            self.camera_nodes().filter(|(_, _, camera)| camera.active && camera.target.is_none());
        let best =
            candidates.max_by(|a, b| a.2.priority.total_cmp(&b.2.priority).then(b.1.serial.cmp(&a.1.serial)));
        best.map(|(slot, ..)| self.nodes.handle(slot))
    }

    /// What any camera sees, until the scene next changes.
    #[doc(hidden)]
    pub fn view_of(&mut self, camera: Handle<Node>) -> Option<View> {
        self.update();
        let (slot, settings) = (camera.slot(), self.desc(camera)?.camera.as_ref()?);
        Some(self.cameras.0.get(&slot)?.view(
            settings,
            eye(&self.frame.transforms.world(slot)),
            &self.drawing.looks,
            Vec::new(),
        ))
    }

    /// Draws a line in world space until the next tick begins. Its colour is linear RGB and is not tone-mapped.
    pub fn draw_line(&mut self, from: Vec3, to: Vec3, color: Vec3) {
        if from.is_finite() && to.is_finite() && color.is_finite() {
            self.frame.lines.extend([from, to].map(|position| LineEnd { position, color }));
        }
    }

    /// [`update`](Self::update)s, then lists the views and lights.
    #[doc(hidden)]
    pub fn prepare_frame(&mut self) -> &mut FrameData {
        self.update();
        self.list_views();
        self.frame.sky = self.sky.as_ref().map(|sky| ByAddress(sky.get()));
        self.frame.lights.clear();
        self.lights.iter().for_each(|slot| {
            let (node, world) = (&self.nodes[slot as u32], &self.frame.transforms.world(slot as u32));
            if let Some(light) =
                node.desc.light.as_deref().filter(|_| node.inherited.shown && world.translation.is_finite())
            {
                let direction = Vec3::from(world.matrix3.z_axis).normalize_or(Vec3::Z);
                self.frame.lights.push(PlacedLight {
                    light: light.clone(),
                    position: world.translation.into(),
                    direction,
                });
            }
        });
        &mut self.frame
    }

    fn list_views(&mut self) {
        let main = self.main_camera().map(Handle::slot);
        let mut spare_list = self.frame.main_view.take().map(|view| view.post);
        self.frame.target_views.clear();
        self.frame.other_cameras.clear();
        for (&slot, rig) in &self.cameras.0 {
            let Some(camera) = &self.nodes[slot].desc.camera else { continue };
            let (world_from_view, lens) = (eye(&self.frame.transforms.world(slot)), camera.lens());
            let view = |post| rig.view(camera, world_from_view, &self.drawing.looks, post);
            if main == Some(slot) {
                self.frame.main_view = Some(view(spare_list.take().unwrap_or_default()));
                continue;
            }
            self.frame.other_cameras.push((world_from_view, lens));
            let taken = |name: &&Arc<str>| self.frame.target_views.iter().any(|other| other.name == **name);
            if let Some(name) = rig.target.as_ref().filter(|name| camera.active && !taken(name)) {
                self.frame.target_views.push(TargetView {
                    name: name.clone(),
                    size: camera.target_size,
                    view: view(Vec::new()),
                });
            }
        }
    }
}
