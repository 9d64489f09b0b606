//! The parts of glTF's JSON that are read, with the specification's defaults. Indices are not checked here.

use maquette_format::{Named, Value};
use serde::Deserialize;

/// Declares objects whose fields are all optional, in camel case unless renamed.
macro_rules! objects {
    ($($name:ident { $($field:ident $(as $key:literal)?: $type:ty $(= $default:expr)?,)* })*) => {$(
        #[derive(Deserialize)]
        #[serde(default, rename_all = "camelCase", expecting = "an object")]
        pub struct $name {
            $($(#[serde(rename = $key)])? pub $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: None$(.or(Some($default)))?.unwrap_or_default(),)* }
            }
        }
    )*};
}

/// Where an index is required, its absence must fail the range check.
pub const MISSING: usize = usize::MAX;

objects! {
    Root {
        asset: Asset,
        extensions_used: Vec<String>,
        extensions_required: Vec<String>,
        scene: Option<usize>,
        scenes: Vec<Scene>,
        nodes: Vec<Node>,
        meshes: Vec<Mesh>,
        skins: Vec<Skin>,
        cameras: Vec<Camera>,
        materials: Vec<Material>,
        textures: Vec<Texture>,
        samplers: Vec<Sampler>,
        images: Vec<Image>,
        animations: Vec<Animation>,
        accessors: Vec<Accessor>,
        buffer_views: Vec<View>,
        buffers: Vec<Buffer>,
        extensions: RootExtensions,
    }
    Versioned { asset: Asset, }
    Asset { version: String, min_version: Option<String>, }
    RootExtensions { lights as "KHR_lights_punctual": Lights, }
    Lights { lights: Vec<Light>, }
    Light {
        kind as "type": String,
        color: [f32; 3] = [1.0; 3],
        intensity: f32 = 1.0,
        range: Option<f32>,
        spot: Spot,
        extras: Value,
    }
    Spot { inner_cone_angle: f32, outer_cone_angle: f32 = std::f32::consts::FRAC_PI_4, }
    Scene { nodes: Vec<usize>, }

    Node {
        name: Option<String>,
        children: Vec<usize>,
        matrix: Option<[f32; 16]>,
        translation: [f32; 3],
        rotation: [f32; 4] = [0.0, 0.0, 0.0, 1.0],
        scale: [f32; 3] = [1.0; 3],
        mesh: Option<usize>,
        skin: Option<usize>,
        camera: Option<usize>,
        weights: Option<Vec<f32>>,
        extensions: NodeExtensions,
        extras: Value,
    }
    NodeExtensions {
        light as "KHR_lights_punctual": Option<NodeLight>,
        instancing as "EXT_mesh_gpu_instancing": Option<Instancing>,
    }
    NodeLight { light: usize = MISSING, }
    Instancing { attributes: Named<usize>, }
    Skin { joints: Vec<usize>, inverse_bind_matrices: Option<usize>, }
    Camera { perspective: Option<Perspective>, orthographic: Option<Orthographic>, extras: Value, }
    Perspective { yfov: f32 = 1.0, znear: f32 = 0.1, }
    Orthographic { ymag: f32 = 1.0, znear: f32, zfar: f32 = 1000.0, }

    Mesh { name: Option<String>, primitives: Vec<Primitive>, weights: Vec<f32>, extras: Value, }
    Primitive {
        attributes: Named<usize>,
        indices: Option<usize>,
        material: Option<usize>,
        mode: u32 = 4,
        targets: Vec<Named<usize>>,
        extensions: PrimitiveExtensions,
        extras: Value,
    }
    PrimitiveExtensions { draco as "KHR_draco_mesh_compression": Option<Draco>, }
    Draco { buffer_view: usize = MISSING, attributes: Named<u32>, }

    Material {
        name: Option<String>,
        pbr_metallic_roughness: MetallicRoughness,
        normal_texture: Option<TextureUse>,
        occlusion_texture: Option<TextureUse>,
        emissive_texture: Option<TextureUse>,
        emissive_factor: [f32; 3],
        alpha_mode: String,
        alpha_cutoff: f32 = 0.5,
        double_sided: bool,
        extensions: MaterialExtensions,
        extras: Value,
    }
    MetallicRoughness {
        base_color_factor: [f32; 4] = [1.0; 4],
        base_color_texture: Option<TextureUse>,
        metallic_factor: f32 = 1.0,
        roughness_factor: f32 = 1.0,
        metallic_roughness_texture: Option<TextureUse>,
    }
    MaterialExtensions {
        unlit as "KHR_materials_unlit": Option<Value>,
        emission as "KHR_materials_emissive_strength": Emission,
        specular as "KHR_materials_specular": Specular,
        sheen as "KHR_materials_sheen": Option<Sheen>,
        refraction as "KHR_materials_ior": Refraction,
        transmission as "KHR_materials_transmission": Transmission,
        specular_glossiness as "KHR_materials_pbrSpecularGlossiness": Option<SpecularGlossiness>,
    }
    Emission { emissive_strength: f32 = 1.0, }
    Specular {
        specular_factor: f32 = 1.0,
        specular_color_factor: [f32; 3] = [1.0; 3],
        specular_texture: Option<TextureUse>,
        specular_color_texture: Option<TextureUse>,
    }
    Sheen { sheen_color_factor: [f32; 3], sheen_color_texture: Option<TextureUse>, sheen_roughness_factor: f32, }
    Refraction { ior: f32 = 1.5, }
    Transmission { transmission_factor: f32, }
    SpecularGlossiness {
        diffuse_factor: [f32; 4] = [1.0; 4],
        diffuse_texture: Option<TextureUse>,
        specular_factor: [f32; 3] = [1.0; 3],
        glossiness_factor: f32 = 1.0,
        specular_glossiness_texture: Option<TextureUse>,
    }
    TextureUse {
        index: usize = MISSING,
        tex_coord: usize,
        scale: f32 = 1.0,
        strength: f32 = 1.0,
        extensions: TextureUseExtensions,
    }
    TextureUseExtensions { transform as "KHR_texture_transform": TextureTransform, }
    TextureTransform { offset: [f32; 2], rotation: f32, scale: [f32; 2] = [1.0; 2], tex_coord: Option<usize>, }
    Texture { source: Option<usize>, sampler: Option<usize>, extensions: TextureExtensions, }
    TextureExtensions {
        webp as "EXT_texture_webp": OtherSource,
        basis as "KHR_texture_basisu": OtherSource,
    }
    OtherSource { source: Option<usize>, }
    Sampler { mag_filter: u32, min_filter: u32, wrap_s: u32, wrap_t: u32, }
    Image { name: Option<String>, uri: Option<String>, buffer_view: Option<usize>, }

    Animation { name: Option<String>, channels: Vec<Channel>, samplers: Vec<Keys>, }
    Channel { sampler: usize = MISSING, target: Target, }
    Target { node: Option<usize>, path: String, extensions: TargetExtensions, }
    TargetExtensions { pointer as "KHR_animation_pointer": Pointer, }
    Pointer { pointer: String, }
    Keys { input: usize = MISSING, output: usize = MISSING, interpolation: String, }

    Accessor {
        buffer_view: Option<usize>,
        byte_offset: usize,
        component_type: u32,
        normalized: bool,
        count: usize,
        kind as "type": String,
        sparse: Option<Sparse>,
    }
    Sparse { count: usize, indices: SparsePart, values: SparsePart, }
    SparsePart { buffer_view: usize = MISSING, byte_offset: usize, component_type: u32, }
    View {
        buffer: usize = MISSING,
        byte_offset: usize,
        byte_length: usize,
        byte_stride: Option<usize>,
        extensions: ViewExtensions,
    }
    ViewExtensions {
        meshopt as "EXT_meshopt_compression": Option<Meshopt>,
        ratified_meshopt as "KHR_meshopt_compression": Option<Meshopt>,
    }
    Meshopt {
        buffer: usize = MISSING,
        byte_offset: usize,
        byte_length: usize,
        byte_stride: usize,
        count: usize,
        mode: String,
        filter: String,
    }
    Buffer { uri: Option<String>, }
}
