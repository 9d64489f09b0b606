//! A drawn frame in memory.

use std::path::Path;

use maquette_format::{Problem, Result};

/// Pixels in 8-bit sRGB, row by row from the top left.
///
/// ```
/// # use maquette::{glam::*, *};
/// # let mut engine = Engine::new();
/// engine.set_size(32, 32);
/// engine.scene().set_environment(Environment::plain().background(Vec3::ONE))?;
/// let picture: Picture = engine.screenshot()?;
/// assert_eq!(picture.rgba(), vec![255; 4 * (picture.width() * picture.height()) as usize]);
/// # Ok::<(), Problem>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Picture {
    pub(crate) width: u32,
    pub(crate) height: u32,
    pub(crate) rgba: Vec<u8>,
}

impl Picture {
    #[doc(hidden)]
    pub fn from_rgba(width: u32, height: u32, rgba: Vec<u8>) -> Self {
        Self { width, height, rgba }
    }

    /// In pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// In pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// Four bytes a pixel; alpha is always 255.
    pub fn rgba(&self) -> &[u8] {
        &self.rgba
    }

    /// Red, green and blue, or `None` outside the picture.
    pub fn pixel(&self, x: u32, y: u32) -> Option<[u8; 3]> {
        let at = (x < self.width).then(|| (y as usize * self.width as usize + x as usize) * 4)?;
        self.rgba.get(at..at + 3)?.try_into().ok()
    }

    /// Writes a PNG file, and makes its folder if need be.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let write = || -> std::io::Result<()> {
            let mut bytes = Vec::new();
            let mut encoder = png::Encoder::new(&mut bytes, self.width, self.height);
            encoder.set_color(png::ColorType::Rgb);
            encoder.set_compression(png::Compression::Fast);
            let rgb: Vec<u8> = self.rgba.chunks_exact(4).flat_map(|pixel| &pixel[..3]).copied().collect();
            let mut writer = encoder.write_header()?;
            writer.write_image_data(&rgb)?;
            writer.finish()?;
            path.parent().into_iter().try_for_each(std::fs::create_dir_all)?;
            std::fs::write(path, bytes)
        };
        write().map_err(|error| Problem::io("write", path, &error))
    }
}

impl std::fmt::Debug for Picture {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "Picture({}x{})", self.width, self.height)
    }
}
