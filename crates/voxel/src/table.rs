//! The cooked block table: what each kind of block looks like, how it shines and what it stops.
//!
//! The cooker has already matched families and made the textures, so this is a plain list by name.

use glam::{DVec3, Vec3};
use maquette_format::{
    Cooked, Image, ImageEncoding, Result, Value, choice,
    property::{Fit, Misfit, Property, Type},
};
use serde::{Deserialize, Serialize};

use crate::{BlockState, cooked::ensure, state::pairs};

choice! {
    /// A block's form. Its properties turn it, and choose among its variants.
    pub enum Shape {
        Cube = "cube",
        Liquid = "liquid",
        Slab = "slab",
        Stairs = "stairs",
        Fence = "fence",
        Gate = "gate",
        Wall = "wall",
        Pane = "pane",
        Door = "door",
        Trapdoor = "trapdoor",
        Ladder = "ladder",
        Torch = "torch",
        Cross = "cross",
        Flat = "flat",
        Layer = "layer",
        Portal = "portal",
        Boxes = "boxes",
        Invisible = "invisible",
    }
}

choice! {
    /// How a block is drawn.
    pub enum Opacity {
        Opaque = "opaque",
        /// Texels whose alpha is under a half are holes.
        Cutout = "cutout",
        /// Blended with what lies behind.
        Transparent = "transparent",
    }
}

/// A box in sixteenths of a block: the lowest x, y and z, then the highest.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default, Serialize, Deserialize)]
pub struct Cuboid(pub [u8; 6]);

impl Cuboid {
    pub const FULL: Self = Self([0, 0, 0, 16, 16, 16]);
    /// What stops a sphere may reach this high, as a fence does.
    pub const TALLEST: u8 = 24;

    /// In blocks.
    pub fn min(self) -> DVec3 {
        DVec3::new(self.0[0].into(), self.0[1].into(), self.0[2].into()) / 16.0
    }

    pub fn max(self) -> DVec3 {
        DVec3::new(self.0[3].into(), self.0[4].into(), self.0[5].into()) / 16.0
    }

    /// Whether it has a volume, and stays inside a block of this height.
    pub fn fits(self, height: u8) -> bool {
        (0..3).all(|axis| self.0[axis] < self.0[axis + 3] && self.0[axis + 3] <= [16, height, 16][axis])
    }
}

impl Property for Cuboid {
    fn kind() -> Type {
        Type::Vector(6)
    }

    fn read(&mut self, value: &Value, _: &mut Vec<Misfit>) -> Fit {
        let sixteenths =
            |value: &Value| value.as_number().filter(|it| f64::from(*it as u8) == *it).map(|it| it as u8);
        let numbers: Option<Vec<u8>> = value.as_list().and_then(|list| list.iter().map(sixteenths).collect());
        let misfit = || Misfit::expected("a box of six whole numbers", value, "[[0, 0, 0, 16, 8, 16]]");
        self.0 = numbers.and_then(|numbers| numbers.try_into().ok()).ok_or_else(misfit)?;
        Ok(())
    }

    fn to_value(&self) -> Value {
        self.0.map(u32::from).into()
    }
}

/// Places in the atlas, counted row by row.
#[derive(Clone, Copy, PartialEq, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Tiles {
    /// Also the upper half of a door or a tall plant.
    pub top: u16,
    pub side: u16,
    pub bottom: u16,
    /// The side that the block faces, and a rail's curve.
    pub front: u16,
}

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct BlockKind {
    /// With its namespace. A `.vox` colour is `color:17`, and a number with no name is `id:300`.
    pub name: String,
    pub shape: Shape,
    /// For [`Shape::Boxes`], facing south.
    pub boxes: Vec<Cuboid>,
    pub tiles: Tiles,
    /// Linear RGBA, which multiplies the texture.
    pub color: [f32; 4],
    pub roughness: f32,
    pub opacity: Opacity,
    /// Whether two of this kind have no face between them, as with glass and water.
    pub joins: bool,
    /// 0 to 15: how many blocks its light reaches.
    pub light: u8,
    pub light_color: Vec3,
    /// Whether all that a chunk has of it shine as one light.
    pub merge_lights: bool,
    /// The light that its surface gives off, as a multiple of its colour.
    pub glow: f32,
    pub solid: bool,
    /// What it stops, facing south, if that is not its shape.
    pub collision: Vec<Cuboid>,
    /// For states that do not say otherwise, such as `waterlogged=true,lit=false`.
    pub properties: String,
}

impl Default for BlockKind {
    fn default() -> Self {
        Self {
            name: String::new(),
            shape: Shape::Cube,
            boxes: Vec::new(),
            tiles: Tiles::default(),
            color: [1.0; 4],
            roughness: 0.9,
            opacity: Opacity::Opaque,
            joins: false,
            light: 0,
            light_color: Vec3::ONE,
            merge_lights: false,
            glow: 0.0,
            solid: true,
            collision: Vec::new(),
            properties: String::new(),
        }
    }
}

/// What a number from before Minecraft 1.13 stands for. Data picks from each list, wrapping around its end.
#[derive(Clone, PartialEq, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct NumericId {
    pub id: u16,
    pub names: Vec<String>,
    /// Each like `facing=east,half=top`.
    pub properties: Vec<String>,
}

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct BlockTable {
    /// In name order.
    pub kinds: Vec<BlockKind>,
    /// In order of id.
    pub ids: Vec<NumericId>,
    /// Square tiles, to be sampled without filtering inside a level. Its last level has one texel for each tile.
    pub atlas: Image,
    /// Texels along a tile's side.
    pub tile_size: u32,
}

impl Default for BlockTable {
    /// No kinds, and one white tile.
    fn default() -> Self {
        let atlas = Image::rgba8(1, 1, maquette_format::ColorSpace::Srgb, vec![255; 4]);
        Self { kinds: Vec::new(), ids: Vec::new(), atlas, tile_size: 1 }
    }
}

impl BlockTable {
    /// The index in `kinds` of the one with this name.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.kinds.binary_search_by(|kind| kind.name.as_str().cmp(name)).ok()
    }

    /// The state under the name of its kind, with the properties that a number's data stands for.
    pub fn translate(&self, state: &BlockState) -> BlockState {
        let plain = |name| BlockState::Named { name, properties: Vec::new() };
        match *state {
            BlockState::Color(index) => plain(format!("color:{index}")),
            BlockState::Numeric { id, data } => match self.ids.binary_search_by_key(&id, |known| known.id) {
                Ok(at) => {
                    let [name, properties] = [&self.ids[at].names, &self.ids[at].properties].map(|list| {
                        list.get(usize::from(data) % list.len().max(1)).map_or("", String::as_str)
                    });
                    BlockState::named(name, pairs(properties))
                }
                Err(_) => plain(format!("id:{id}")),
            },
            _ => state.clone(),
        }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        self.atlas.validate()?;
        let (Image { width, height, .. }, size) = (&self.atlas, self.tile_size);
        ensure(self.atlas.encoding == ImageEncoding::Rgba8, "the atlas is not rgba8")?;
        ensure(size > 0 && width % size == 0 && height % size == 0, "the atlas is not in whole tiles")?;
        ensure(self.kinds.is_sorted_by(|a, b| a.name < b.name), "the kinds of block are out of order")?;
        ensure(self.ids.is_sorted_by(|a, b| a.id < b.id), "the ids of blocks are out of order")?;
        self.kinds.iter().try_for_each(|kind| {
            let Tiles { top, side, bottom, front } = kind.tiles;
            let last_tile = u32::from(top.max(side).max(bottom).max(front));
            ensure(last_tile < width / size * (height / size), "a tile is outside the atlas")?;
            let fit = |boxes: &[Cuboid], height| {
                boxes.len() <= BlockKind::MAX_BOXES && boxes.iter().all(|it| it.fits(height))
            };
            ensure(
                fit(&kind.boxes, 16) && fit(&kind.collision, Cuboid::TALLEST),
                "a box is outside its block",
            )?;
            let mut numbers =
                kind.color.into_iter().chain(kind.light_color.to_array()).chain([kind.glow, kind.roughness]);
            ensure(
                kind.light <= 15 && numbers.all(|it| it.is_finite() && it >= 0.0),
                "a block has a bad number",
            )
        })
    }
}

impl BlockKind {
    pub const MAX_BOXES: usize = 32;
}
