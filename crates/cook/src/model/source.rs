//! The intermediate scene: what a model file says, in the file's own units, axes and order.
//!
//! An importer only translates. The back end checks every index and number, converts units and axes, orders the
//! nodes, makes names unique, triangulates, welds, finds textures and cooks the parts, so an importer need do none
//! of that. Things refer to each other by their index in [`Scene`]'s lists. Names may be empty or repeat.

use std::sync::Arc;

use glam::{Affine3A, Mat2, Mat4, Quat, Vec2, Vec3, Vec4};
use maquette_core::Transform;
use maquette_format::{Blend, Camera, Filter, Interpolation, Light, Named, Value, Wrap};

pub struct Scene {
    pub metres_per_unit: f32,
    /// Turns the file's axes into the engine's, by quarter turns: identity, [`Scene::Z_UP`] or [`Scene::X_UP`].
    pub axes: Quat,
    /// Quarter turns and a scale that the exporter put on each top-level node to convert its own axes and units.
    /// They are moved into the vertices and positions.
    pub exporter_frame: (Quat, f32),
    /// Whether `v` is 0 at the bottom of an image, as everywhere but in glTF. It covers texture transforms too.
    pub v_runs_up: bool,
    /// Whether a morph target that has no normals gets them from its shape. In glTF it leaves them as they are.
    pub morphs_bend_normals: bool,
    /// In any order. All of them are placed.
    pub nodes: Vec<Node>,
    pub meshes: Vec<Mesh>,
    pub materials: Vec<Material>,
    pub images: Vec<Image>,
    pub skins: Vec<Skin>,
    pub clips: Vec<Clip>,
}

impl Scene {
    const HALF: f32 = std::f32::consts::FRAC_1_SQRT_2;
    /// `(x, y, z)` becomes `(x, z, −y)`.
    pub const Z_UP: Quat = Quat::from_xyzw(-Self::HALF, 0.0, 0.0, Self::HALF);
    /// `(x, y, z)` becomes `(−y, x, z)`.
    pub const X_UP: Quat = Quat::from_xyzw(0.0, 0.0, Self::HALF, Self::HALF);
}

impl Default for Scene {
    fn default() -> Self {
        Self {
            metres_per_unit: 1.0,
            axes: Quat::IDENTITY,
            exporter_frame: (Quat::IDENTITY, 1.0),
            v_runs_up: true,
            morphs_bend_normals: true,
            nodes: Vec::new(),
            meshes: Vec::new(),
            materials: Vec::new(),
            images: Vec::new(),
            skins: Vec::new(),
            clips: Vec::new(),
        }
    }
}

/// A node's place in its parent.
#[derive(Clone, Copy)]
pub enum Placement {
    Parts(Transform),
    /// Shear is kept by a helper node, unless curves move the node.
    Matrix(Affine3A),
}

impl Placement {
    /// Whether no position, rotation and scale can stand for it.
    pub fn is_sheared(&self) -> bool {
        let Self::Matrix(matrix) = self else { return false };
        let parts = Transform::from_affine(matrix);
        let rebuilt = parts.to_affine().matrix3;
        let fits =
            |axis| rebuilt.col(axis).distance(matrix.matrix3.col(axis)) <= 1e-3 * parts.scale[axis].abs();
        !(0..3).all(fits)
    }
}

#[derive(Clone)]
pub struct Node {
    pub name: String,
    pub parent: Option<usize>,
    pub placement: Placement,
    /// Whether the file calls it a bone. Bones keep their own axes, so that clips from other files fit them.
    pub is_bone: bool,
    pub meshes: Vec<Instance>,
    /// Lengths are in the file's units, and angles in degrees. The back end puts it behind a level's own cameras.
    pub camera: Option<Camera>,
    /// Its `range` is in the file's units.
    pub light: Option<Light>,
    /// The quarter turns that take +Z to where the camera or light points, and +Y to its top.
    /// The default is for one that looks along −Z.
    pub aim: Quat,
    pub custom: Named<Value>,
}

impl Default for Node {
    fn default() -> Self {
        Self {
            name: String::new(),
            parent: None,
            placement: Placement::Parts(Transform::IDENTITY),
            is_bone: false,
            meshes: Vec::new(),
            camera: None,
            light: None,
            aim: Quat::from_xyzw(0.0, 1.0, 0.0, 0.0),
            custom: Named::new(),
        }
    }
}

/// One use of a mesh. Meshes are cooked once, however many nodes use them.
#[derive(Clone, Default)]
pub struct Instance {
    pub mesh: usize,
    /// The material of each of the mesh's primitives; where there is none, a plain one.
    pub materials: Vec<Option<usize>>,
    /// With a skin, the joints place the mesh in the scene, and the node does not.
    pub skin: Option<usize>,
    /// Missing weights are 0.
    pub morph_weights: Vec<f32>,
}

#[derive(Clone, Default)]
pub struct Mesh {
    pub name: String,
    /// One for each material that it is drawn with.
    pub primitives: Vec<Primitive>,
    /// One for each morph target.
    pub morph_names: Vec<String>,
    pub custom: Named<Value>,
}

impl Mesh {
    pub fn morph_count(&self) -> usize {
        self.primitives.iter().map(|primitive| primitive.morphs.len()).max().unwrap_or(0)
    }
}

/// How a primitive's corners are joined. Fronts are counter-clockwise.
#[derive(Clone, Default)]
pub enum Shape {
    #[default]
    Triangles,
    /// This and the next three hold the number of corners in each polygon, strip or fan. Polygons may be concave.
    Polygons(Vec<u32>),
    TriangleStrips(Vec<u32>),
    TriangleFans(Vec<u32>),
    LineStrips(Vec<u32>),
    Lines,
}

/// Corners, each of which is at a *point*. Primitives can share points through their `Arc`s, and use only some.
#[derive(Clone, Default)]
pub struct Primitive {
    pub shape: Shape,
    /// The point of each corner.
    pub corners: Vec<u32>,
    /// It needs a position. Missing normals are made flat, and missing tangents by MikkTSpace.
    pub attributes: Vec<Attribute>,
    pub influences: Option<Arc<Influences>>,
    /// For each morph target, offsets to add to attributes of the same role (and name, for [`Role::Other`]).
    pub morphs: Vec<Vec<Attribute>>,
}

impl Primitive {
    /// One of its attributes at a corner; missing components come from (0, 0, 0, 1).
    pub fn value(&self, attribute: &Attribute, corner: u32) -> Vec4 {
        let index = attribute.by_corner.as_ref().unwrap_or(&self.corners)[corner as usize];
        let mut value = [0.0, 0.0, 0.0, 1.0];
        value[..attribute.width]
            .copy_from_slice(&attribute.values[index as usize * attribute.width..][..attribute.width]);
        value.into()
    }

    /// The joints that move a point at all, with their weights.
    pub fn weights_at(&self, point: u32) -> impl Iterator<Item = (u32, f32)> {
        let weights = self.influences.as_ref().and_then(|influences| influences.get(point as usize));
        weights.into_iter().flatten().copied().filter(|&(_, weight)| weight > 0.0)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Role {
    Position,
    Normal,
    /// Four floats with the handedness last, as in glTF. Other formats leave tangents to the back end.
    Tangent,
    /// Sets become `uv`, `uv1` and so on, in the order in which they come. Floats after the second are dropped.
    Uv,
    /// Linear RGB or RGBA. Sets become `color`, `color1` and so on.
    Color,
    Other,
}

#[derive(Clone)]
pub struct Attribute {
    pub role: Role,
    /// The artist's name, if there is one. A named UV or colour set is a stream under both of its names.
    pub name: String,
    /// Floats in a value, from 1 to 4.
    pub width: usize,
    pub values: Arc<[f32]>,
    /// Which value each corner has; `None` where there is one value for each point.
    pub by_corner: Option<Vec<u32>>,
}

impl Attribute {
    /// One with no name and a value for each point.
    pub fn by_point(role: Role, width: usize, values: impl Into<Arc<[f32]>>) -> Self {
        Self { role, name: String::new(), width, values: values.into(), by_corner: None }
    }
}

/// For each point, any number of weights, each with its index into the skin's joints. They need not sum to 1;
/// the heaviest eight are kept. A point that has none stays with the mesh's node.
pub type Influences = Vec<Vec<(u32, f32)>>;

#[derive(Clone, Default)]
pub struct Skin {
    /// Each joint's node, and the matrix from the mesh's space to the joint's, with any bind-shape matrix in it.
    pub joints: Vec<(usize, Mat4)>,
}

/// Metallic-roughness, with linear colours. Factors multiply their textures.
#[derive(Clone)]
pub struct Material {
    pub name: String,
    pub unlit: bool,
    pub base_color: Vec4,
    pub metallic: f32,
    pub roughness: f32,
    pub emissive: Vec3,
    pub emissive_strength: f32,
    pub specular: f32,
    pub normal_scale: f32,
    pub occlusion_strength: f32,
    /// `None` where the format does not say: then `base_color`, the opacity map and holes in the colour map decide.
    pub blend: Option<Blend>,
    pub alpha_cutoff: f32,
    pub double_sided: bool,
    pub base_color_texture: Option<Texture>,
    pub emissive_texture: Option<Texture>,
    pub normal_texture: Option<Texture>,
    /// Heights, or a normal map under the wrong name: its pixels decide.
    pub bump_texture: Option<Texture>,
    /// This and the next three read one [`Texture::channel`]; the back end packs them as the shader needs.
    pub opacity_texture: Option<Texture>,
    pub roughness_texture: Option<Texture>,
    pub metallic_texture: Option<Texture>,
    pub occlusion_texture: Option<Texture>,
    /// For the specular-glossiness model, where `base_color` is the diffuse colour and `roughness` is 1 − glossiness:
    /// the specular colour, and a texture with that in RGB and glossiness in alpha.
    pub specular_glossiness: Option<(Vec3, Option<Texture>)>,
    /// The colour of cloth's fibres, its map, and their roughness.
    pub sheen: Option<(Vec3, Option<Texture>, f32)>,
    pub custom: Named<Value>,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            name: String::new(),
            unlit: false,
            base_color: Vec4::ONE,
            metallic: 0.0,
            roughness: 0.8,
            emissive: Vec3::ZERO,
            emissive_strength: 1.0,
            specular: 1.0,
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            blend: None,
            alpha_cutoff: 0.5,
            double_sided: false,
            base_color_texture: None,
            emissive_texture: None,
            normal_texture: None,
            bump_texture: None,
            opacity_texture: None,
            roughness_texture: None,
            metallic_texture: None,
            occlusion_texture: None,
            specular_glossiness: None,
            sheen: None,
            custom: Named::new(),
        }
    }
}

impl Material {
    pub fn textures(&self) -> impl Iterator<Item = &Texture> {
        let maps = [
            &self.base_color_texture,
            &self.emissive_texture,
            &self.normal_texture,
            &self.bump_texture,
            &self.opacity_texture,
            &self.roughness_texture,
            &self.metallic_texture,
            &self.occlusion_texture,
        ];
        let maps = maps.into_iter().chain(self.sheen.iter().map(|(_, texture, _)| texture));
        maps.chain(self.specular_glossiness.iter().map(|(_, texture)| texture)).flatten()
    }

    /// The roughness whose highlight is as wide as a Blinn-Phong one. A black highlight makes the surface matte.
    pub fn phong_roughness(specular: Vec3, exponent: f32) -> f32 {
        if specular.max_element() < 0.01 { 1.0 } else { (2.0 / (exponent.max(0.0) + 2.0)).powf(0.25) }
    }
}

/// Which number of a pixel a texture of one value reads.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Component {
    Red,
    Green,
    Blue,
    Alpha,
    /// Alpha if the image has any that is not opaque, and red otherwise.
    AlphaOrRed,
}

#[derive(Clone, PartialEq)]
pub struct Texture {
    pub image: usize,
    /// Counts the mesh's [`Role::Uv`] attributes from 0.
    pub uv_set: usize,
    /// It is sampled at `matrix × uv + offset`.
    pub matrix: Mat2,
    pub offset: Vec2,
    pub wrap: [Wrap; 2],
    pub filter: Option<Filter>,
    pub mipmaps: bool,
    pub channel: Component,
    /// Whether the channel holds one minus the value, as glossiness and transparency do.
    pub inverted: bool,
}

impl Texture {
    pub fn new(image: usize) -> Self {
        Self {
            image,
            uv_set: 0,
            matrix: Mat2::IDENTITY,
            offset: Vec2::ZERO,
            wrap: [Wrap::Repeat; 2],
            filter: None,
            mipmaps: true,
            channel: Component::Red,
            inverted: false,
        }
    }
}

/// Only images that a material uses are read.
#[derive(Clone, Default)]
pub struct Image {
    pub name: String,
    /// The image file's bytes, where the model holds them.
    pub embedded: Option<Arc<[u8]>>,
    /// Paths or URIs exactly as the file spells them, the likeliest first.
    pub paths: Vec<String>,
}

#[derive(Clone, Default)]
pub struct Clip {
    pub name: Option<String>,
    /// Where it starts in the file's own time, in which its curves' keys are.
    pub start: f32,
    pub duration: f32,
    pub curves: Vec<Curve>,
}

/// What a curve drives. The first number is a node, except for `MaterialParam`, where it is a material.
#[derive(Clone, PartialEq, Debug)]
pub enum Target {
    Position(usize),
    /// A quaternion.
    Rotation(usize),
    Scale(usize),
    /// All the morph weights of the node's meshes.
    Morphs(usize),
    /// One of them.
    Morph(usize, usize),
    /// A custom property, by the artist's name.
    Param(usize, String),
    /// A parameter of `builtin:standard`.
    MaterialParam(usize, String),
    /// Such as `light.intensity` or `camera.fov`, in the units of [`Node::camera`] and [`Node::light`].
    Property(usize, String),
}

impl Target {
    pub fn node(&self) -> Option<usize> {
        match *self {
            Self::Position(node) | Self::Rotation(node) | Self::Scale(node) | Self::Morphs(node) => {
                Some(node)
            }
            Self::Morph(node, _) | Self::Param(node, _) | Self::Property(node, _) => Some(node),
            Self::MaterialParam(..) => None,
        }
    }
}

/// As [`maquette_format::Curve`]; the width follows from the numbers of times and values.
#[derive(Clone)]
pub struct Curve {
    pub target: Target,
    pub interpolation: Interpolation,
    pub times: Vec<f32>,
    pub values: Vec<f32>,
}

impl Curve {
    /// Floats in one value.
    pub fn width(&self) -> usize {
        let values_per_key = if self.interpolation == Interpolation::Cubic { 3 } else { 1 };
        self.values.len() / (self.times.len() * values_per_key).max(1)
    }
}
