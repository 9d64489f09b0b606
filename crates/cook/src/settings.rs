//! Import settings, which `maquette.toml` gives to files by glob: `[import."models/*.fbx"]`.

use glam::IVec3;
use maquette_format::{ColorSpace, Filter, Material, Named, Ref, choice, component};
use maquette_voxel::BlockBox;

choice! {
    /// Whether images and recordings are compressed.
    pub enum Compression {
        /// Yes, unless one is small, or an image is filtered as pixel art.
        Auto = "auto",
        None = "none",
    }
}

choice! {
    /// The direction that a model's front faces in its file, once that is Y-up.
    pub enum Facing {
        PositiveZ = "+z",
        NegativeZ = "-z",
        PositiveX = "+x",
        NegativeX = "-x",
    }
}

component! {
    /// A box of a world, in its own coordinates. Both corners are inside it.
    pub struct Crop {
        /// The block with the lowest x, y and z.
        min: IVec3 = BlockBox::WORLD.min;
        /// The block with the highest.
        max: IVec3 = BlockBox::WORLD.max;
    }
}

component! {
    /// How one file is cooked.
    pub struct ImportSettings {
        /// Multiplies a model's size. It goes into the vertices and positions, not into a node's scale.
        scale: f32 = 1.0, in 1e-9..=1e9;
        /// Where the model's front faces in its file; it is turned to face +Z.
        facing: Facing = Facing::PositiveZ;
        /// Replaces a model's material slots, by name.
        materials: Named<Ref<Material>> = Named::new();
        /// Whether simpler levels of detail are made for a model's meshes.
        lods: bool = true;
        /// `"nearest"` is for pixel art. Unset, a model's own samplers decide.
        filter: Option<Filter> = None;
        /// Whether images are block-compressed, and recordings packed with a little loss.
        compression: Compression = Compression::Auto;
        /// Unset, an image holds colours unless its use or a word in its name, such as `normal`, says data.
        color_space: Option<ColorSpace> = None;
        /// Of a Minecraft save: `"overworld"`, `"nether"`, `"end"`, a data pack's `"namespace:name"` or a mod's `"DIM7"`.
        dimension: String = "overworld".into();
        /// Keeps only this part of a world.
        crop: Option<Crop> = None;
        /// The block of a world that lies at its node. Unset, it is zero unless the world is too far out for `f32`.
        origin: Option<IVec3> = None;
        /// A `*.blocks.toml`, by its path from `assets/`, whose rows go on top of the engine's block table.
        blocks: Option<String> = None;
        /// A Minecraft resource pack whose textures replace the engine's: a folder or a `.zip`, by its path from `assets/`.
        resource_pack: Option<String> = None;
    }
}
