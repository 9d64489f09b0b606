//! Images with their mipmaps, in the layout that the GPU takes.

use serde::{Deserialize, Serialize};

use crate::{
    ColorSpace, Cooked, Filter, Kind, Pixels, Problem, ProblemKind, Result, choice, cooked::ensure, limits,
};

choice! {
    pub enum ImageEncoding {
        Rgba8 = "rgba8",
        Rgba16Float = "rgba16f",
        Bc1 = "bc1",
        Bc3 = "bc3",
        Bc7 = "bc7",
    }
}

impl ImageEncoding {
    /// Pixels along a block's side, and bytes in a block.
    pub fn block(self) -> (u32, u32) {
        match self {
            Self::Rgba8 => (1, 4),
            Self::Rgba16Float => (1, 8),
            Self::Bc1 => (4, 8),
            Self::Bc3 | Self::Bc7 => (4, 16),
        }
    }

    pub fn byte_count(self, width: u32, height: u32) -> usize {
        let (side, bytes) = self.block();
        width.div_ceil(side) as usize * height.div_ceil(side) as usize * bytes as usize
    }
}

/// A picture for shaders to sample. Rows run from the top, where `v` is 0; alpha is not premultiplied.
///
/// ```
/// # use maquette::{glam::*, *};
/// # let mut engine = Engine::new();
/// # let scene = engine.scene();
/// let pixels = [[255, 0, 0, 255], [0, 0, 255, 255]].concat();
/// let flag = scene.assets().add("flag", Image::rgba8(2, 1, ColorSpace::Srgb, pixels))?;
/// assert_eq!((flag.get().width(), flag.get().height()), (2, 1));
/// # Ok::<(), Problem>(())
/// ```
#[derive(Clone, PartialEq, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Image {
    #[doc(hidden)]
    pub width: u32,
    #[doc(hidden)]
    pub height: u32,
    #[doc(hidden)]
    pub encoding: ImageEncoding,
    #[doc(hidden)]
    pub color_space: ColorSpace,
    /// The filter for textures that set none.
    #[doc(hidden)]
    pub filter: Filter,
    /// Largest first; each is half the one before, rounded down.
    #[doc(hidden)]
    pub mips: Vec<Pixels>,
}

impl Image {
    /// From four bytes a pixel, row by row from the top. It has no mipmaps.
    pub fn rgba8(width: u32, height: u32, color_space: ColorSpace, pixels: Vec<u8>) -> Self {
        Self { width, height, color_space, mips: vec![pixels.into()], ..Self::default() }
    }

    /// In pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// In pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    #[doc(hidden)]
    pub fn mip_size(&self, level: usize) -> (u32, u32) {
        ((self.width >> level).max(1), (self.height >> level).max(1))
    }
}

impl Cooked for Image {
    const KIND: Kind = Kind::Image;

    fn validate(&self) -> Result<()> {
        let (width, height) = (self.width, self.height);
        if width.min(height) == 0 || width.max(height) > limits::IMAGE_SIDE {
            let fix = format!("give it 1 to {} pixels a side", limits::IMAGE_SIDE);
            return Err(Problem::new(ProblemKind::Limit, format!("the image is {width}×{height}"), fix));
        }
        let (side, _) = self.encoding.block();
        ensure(width.is_multiple_of(side) && height.is_multiple_of(side), "the size is not in whole blocks")?;
        ensure(
            (1..=width.max(height).ilog2() as usize + 1).contains(&self.mips.len()),
            "wrong number of mipmaps",
        )?;
        for (level, bytes) in self.mips.iter().enumerate() {
            let (width, height) = self.mip_size(level);
            let needed = self.encoding.byte_count(width, height);
            if bytes.len() != needed {
                let cause =
                    format!("{width}×{height} pixels need {needed} bytes, and there are {}", bytes.len());
                return Err(Problem::invalid(cause, "give the size that the pixels have"));
            }
        }
        Ok(())
    }
}
