//! Import settings, which `maquette.toml` gives to files by glob: `[import."models/*.fbx"]`.

use maquette_format::{ColorSpace, Filter, Material, Named, Ref, choice, component};

choice! {
    /// Whether images are block-compressed.
    pub enum Compression {
        /// Yes, unless the image is small or filtered as pixel art.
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
        /// Whether images are block-compressed.
        compression: Compression = Compression::Auto;
        /// Unset, an image holds colours unless its use or a word in its name, such as `normal`, says data.
        color_space: Option<ColorSpace> = None;
    }
}
