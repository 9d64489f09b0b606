//! Everything that a node can have.

use glam::{Quat, Vec3};
use maquette_core::{Transform, rotation_from_degrees, rotation_towards};

use super::{ANY, Bar, Button, HudImage, Label, Layout, Panel, Slider, Text};
use crate::{
    Animation, Behavior, Blend, Body, Camera, Character, Collider, Construct, Cull, Follow, Light, Material,
    Mesh, Model, Named, Override, Param, Props, Ref, Script, Texture, Value, VoxelWorld, component,
};

component! {
    /// A node's properties, under the names that they have in a level.
    ///
    /// ```
    /// # use maquette::{glam::*, *};
    /// # let mut engine = Engine::new();
    /// # let scene = engine.scene();
    /// let desc = NodeDesc::new().mesh("builtin:cube").position(Vec3::Z * 4.0).scale(Vec3::splat(2.0));
    /// let block = scene.spawn(desc)?;
    /// assert_eq!(scene.bounds(block), Bounds::new(Vec3::new(-1.0, -1.0, 3.0), Vec3::new(1.0, 1.0, 5.0)));
    /// # Ok::<(), Problem>(())
    /// ```
    pub struct NodeDesc {
        /// A name for people; it need not be unique.
        name: String = String::new(), from &str;
        /// Metres from the parent's origin, along the parent's axes.
        position: Vec3 = Vec3::ZERO, from Vec3;
        /// Right-handed degrees about X, Y and Z, composed Ry·Rx·Rz; or a quaternion.
        rotation: Quat = Quat::IDENTITY, from Quat;
        /// Size along each of its axes. A negative number mirrors.
        scale: Vec3 = Vec3::ONE, as Scale, from Vec3;
        /// A joint of the parent's model, which this node then follows.
        joint: Option<String> = None, names Joint;
        /// False hides the node and all below it, lights too.
        visible: bool = true, from bool;
        /// `builtin:cube`, `builtin:sphere`, `builtin:plane`, or a part of a model such as `a.glb#mesh/Door`.
        mesh: Option<Ref<Mesh>> = None;
        /// A model file. Its objects become nodes below this one.
        model: Option<Ref<Model>> = None;
        /// A Minecraft save or a `.vox` file, one unit to a block, and solid. Its markers become nodes below this one.
        voxels: Option<Ref<VoxelWorld>> = None;
        /// A `*.construct.toml`. Its nodes become nodes below this one.
        construct: Option<Ref<Construct>> = None;
        /// Node properties for the construct's nodes by id, and the model's objects by name. `"lamp/bulb"` goes deeper.
        overrides: Named<Override> = Named::new();
        /// Replaces material slots of the model, by name. What a replacement leaves unset comes from the old one.
        materials: Named<Ref<Material>> = Named::new();
        /// The clip that the model plays.
        animation: Option<Box<Animation>> = None;
        /// Morph target weights of the node's meshes, by name.
        morphs: Named<f32> = Named::new();
        /// Makes the node a camera.
        camera: Option<Box<Camera>> = None;
        /// Makes the node a light.
        light: Option<Box<Light>> = None;
        /// Makes the node a character.
        character: Option<Box<Character>> = None;
        /// Makes the node solid, or a trigger. It is static unless it or a node above it has a `body`.
        collider: Option<Box<Collider>> = None;
        /// Makes the node a rigid body.
        body: Option<Box<Body>> = None;
        /// Makes the node, usually a camera, follow another.
        follow: Option<Box<Follow>> = None;
        /// Its box in the HUD. This or any of the next seven makes the node an element of the HUD.
        hud: Option<Box<Layout>> = None;
        /// A filled box, which may line up the elements below it.
        panel: Option<Box<Panel>> = None;
        /// Words on the screen.
        text: Option<Box<Text>> = None;
        /// A picture on the screen.
        image: Option<Box<HudImage>> = None;
        /// A bar that shows how full something is.
        bar: Option<Box<Bar>> = None;
        /// Makes the element a button.
        button: Option<Box<Button>> = None;
        /// Makes the element a slider.
        slider: Option<Box<Slider>> = None;
        /// Puts the element at the node's place in the world, facing the camera.
        label: Option<Box<Label>> = None;
        /// Plays a recording from the node.
        sound: Option<Box<crate::Sound>> = None;
        /// Sounds are heard from this node, and not from the main camera.
        listener: bool = false, from bool;
        /// Gives off particles.
        particles: Option<Box<crate::Particles>> = None;
        /// Inherited. Numbers and textures for every shader below that asks for their names.
        params: Named<Param> = Named::new();
        /// Inherited. Textures, written as in a material; they are parameters like any other.
        textures: Named<Texture> = Named::new();
        /// Inherited. The material of every mesh below, in place of models' own.
        material: Option<Ref<Material>> = None;
        /// Inherited. Which side of a triangle is not drawn.
        cull: Option<Cull> = None, from Cull;
        /// Inherited. How surfaces cover what is behind them.
        blend: Option<Blend> = None, from Blend;
        /// Inherited. Whether nearer surfaces hide these.
        depth_test: Option<bool> = None, from bool;
        /// Inherited. Whether these hide farther surfaces.
        depth_write: Option<bool> = None, from bool;
        /// Inherited. Whether meshes cast shadows.
        cast_shadows: Option<bool> = None, from bool;
        /// Inherited. How far a shader may move a vertex, in the mesh's units, without it being culled wrongly.
        margin: Option<f32> = None, in 0.0..=ANY, from f32;
        /// A `.luau` file that runs for this node.
        script: Option<Ref<Script>> = None;
        /// Values in place of that script's defaults.
        props: Props = Props::default();
        /// More scripts, each with its own props.
        scripts: Vec<Behavior> = Vec::new();
        /// Words by which game code finds nodes of a kind.
        tags: Vec<String> = Vec::new();
        /// Any values, for game code to read. A model's custom properties arrive here.
        custom: Named<Value> = Named::new();
    }
}

impl NodeDesc {
    /// An empty node at its parent's origin.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the rotation from right-handed degrees about X, Y and Z, composed Ry·Rx·Rz.
    #[must_use]
    pub fn euler(self, degrees: Vec3) -> Self {
        self.rotation(rotation_from_degrees(degrees))
    }

    /// Turns the node from its position towards `target`, both in the parent's space, with +Y up.
    #[must_use]
    pub fn looking_at(self, target: Vec3) -> Self {
        let direction = target - self.position;
        self.rotation(rotation_towards(direction, Vec3::Y))
    }

    /// Makes the node follow a joint of its parent's model.
    #[must_use]
    pub fn joint(mut self, joint: &str) -> Self {
        self.joint = Some(joint.into());
        self
    }

    /// Draws a mesh at the node.
    #[must_use]
    pub fn mesh(mut self, mesh: impl Into<Ref<Mesh>>) -> Self {
        self.mesh = Some(mesh.into());
        self
    }

    /// Puts a model's objects below this node.
    #[must_use]
    pub fn model(mut self, model: impl Into<Ref<Model>>) -> Self {
        self.model = Some(model.into());
        self
    }

    /// Puts a voxel world at the node.
    #[must_use]
    pub fn voxels(mut self, world: impl Into<Ref<VoxelWorld>>) -> Self {
        self.voxels = Some(world.into());
        self
    }

    /// Makes the node a character.
    #[must_use]
    pub fn character(mut self, character: Character) -> Self {
        self.character = Some(Box::new(character));
        self
    }

    /// Plays a clip on the node's model.
    #[must_use]
    pub fn animation(mut self, animation: Animation) -> Self {
        self.animation = Some(Box::new(animation));
        self
    }

    /// Makes the node a camera.
    #[must_use]
    pub fn camera(mut self, camera: Camera) -> Self {
        self.camera = Some(Box::new(camera));
        self
    }

    /// Makes the node a light.
    #[must_use]
    pub fn light(mut self, light: Light) -> Self {
        self.light = Some(Box::new(light));
        self
    }

    /// Makes the node solid, or a trigger.
    #[must_use]
    pub fn collider(mut self, collider: Collider) -> Self {
        self.collider = Some(Box::new(collider));
        self
    }

    /// Makes the node a rigid body.
    #[must_use]
    pub fn body(mut self, body: Body) -> Self {
        self.body = Some(Box::new(body));
        self
    }

    /// Makes the node follow another.
    #[must_use]
    pub fn follow(mut self, follow: Follow) -> Self {
        self.follow = Some(Box::new(follow));
        self
    }

    /// Puts a construct's nodes below this one.
    #[must_use]
    pub fn construct(mut self, construct: impl Into<Ref<Construct>>) -> Self {
        self.construct = Some(construct.into());
        self
    }

    /// Sets the material of every mesh at or below this node.
    #[must_use]
    pub fn material(mut self, material: impl Into<Ref<Material>>) -> Self {
        self.material = Some(material.into());
        self
    }

    /// Replaces one material slot of the model.
    #[must_use]
    pub fn slot(mut self, slot: &str, material: impl Into<Ref<Material>>) -> Self {
        self.materials.insert(slot, material.into());
        self
    }

    /// Sets a parameter for every shader at or below this node that asks for `name`.
    #[must_use]
    pub fn param(mut self, name: &str, value: impl Into<Param>) -> Self {
        self.params.insert(name, value.into());
        self
    }

    #[doc(hidden)]
    pub fn transform(&self) -> Transform {
        Transform { position: self.position, rotation: self.rotation, scale: self.scale }
    }
}
