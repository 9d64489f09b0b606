//! A typeface, kept as the TrueType or OpenType file that it came in.

use serde::{Deserialize, Serialize};

use crate::{Bulk, Cooked, Kind, Problem, ProblemKind, Result, choice, limits};

choice! {
    pub enum FontEncoding {
        Sfnt = "sfnt",
    }
}

/// The letters that [`Text`](crate::Text) is drawn with.
///
/// ```
/// # use maquette::{glam::*, *};
/// # let mut engine = Engine::new();
/// # let scene = engine.scene();
/// let font = scene.assets().load::<Font>("builtin:sans")?;
/// assert!(engine.hud().measure(&Text::new("Hello").font(&font), None)?.x > 0.0);
/// # Ok::<(), Problem>(())
/// ```
#[derive(Clone, PartialEq, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Font {
    #[doc(hidden)]
    pub encoding: FontEncoding,
    /// What lies inside its tables is checked as it is read.
    #[doc(hidden)]
    pub data: Bulk<u8>,
}

impl Font {
    /// From the bytes of a `.ttf` or `.otf` file.
    pub fn new(file: Vec<u8>) -> Self {
        Self { encoding: FontEncoding::Sfnt, data: file.into() }
    }
}

#[doc(hidden)]
impl AsRef<[u8]> for Font {
    fn as_ref(&self) -> &[u8] {
        &self.data
    }
}

impl Cooked for Font {
    const KIND: Kind = Kind::Font;

    fn validate(&self) -> Result<()> {
        const EXPORT: &str = "export it as one .ttf or .otf file";
        let (kind, cause, fix) = match self.data.get(..4) {
            _ if self.data.len() > limits::FONT_BYTES => (
                ProblemKind::Limit,
                format!("the font is larger than {} MiB", limits::FONT_BYTES >> 20),
                "keep only the characters that the game needs",
            ),
            Some([0, 1, 0, 0] | b"OTTO" | b"true") => return Ok(()),
            Some(b"wOFF" | b"wOF2") => (ProblemKind::Unsupported, "it is a web font (WOFF)".into(), EXPORT),
            Some(b"ttcf") => (ProblemKind::Unsupported, "it is a collection of fonts".into(), EXPORT),
            _ => return Err(Problem::invalid("it is not a TrueType or OpenType font", EXPORT)),
        };
        Err(Problem::new(kind, cause, fix))
    }
}
