//! The chunks of a `.vox` file, read in place. No count is believed before its bytes are there.

use foldhash::{HashMap, HashSet};
use glam::IVec3;
use maquette_format::{Problem, Result};

/// Pairs of a key and a value.
#[derive(Default)]
pub struct Dictionary<'a>(Vec<(&'a [u8], &'a [u8])>);

pub struct Model<'a> {
    pub size: IVec3,
    /// Each is x, y, z and a colour index.
    pub voxels: &'a [[u8; 4]],
}

pub enum Node<'a> {
    Transform { child: i32, layer: i32, frame: Dictionary<'a> },
    Group(&'a [[u8; 4]]),
    Shape(Option<i32>),
    Hidden,
}

#[derive(Default)]
pub struct File<'a> {
    pub models: Vec<Model<'a>>,
    pub nodes: HashMap<i32, Node<'a>>,
    pub hidden_layers: HashSet<i32>,
    /// sRGB and alpha, from colour index 1.
    pub palette: Option<&'a [[u8; 4]]>,
    /// By colour index.
    pub materials: HashMap<i32, Dictionary<'a>>,
}

pub fn damaged(cause: &str) -> Problem {
    Problem::invalid(format!("the .vox file is damaged: {cause}"), "save it again from MagicaVoxel")
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    fn int(&mut self) -> Option<i32> {
        Some(i32::from_le_bytes(self.take(4)?.try_into().ok()?))
    }

    fn count(&mut self) -> Option<usize> {
        self.int()?.try_into().ok()
    }

    fn counted(&mut self, width: usize) -> Option<&'a [u8]> {
        let count = self.count()?;
        self.take(count.checked_mul(width)?)
    }

    fn dictionary(&mut self) -> Option<Dictionary<'a>> {
        /// The editor writes a dozen.
        const KEPT: usize = 64;
        let mut pairs = Vec::new();
        for at in 0..self.count()? {
            let pair = (self.counted(1)?, self.counted(1)?);
            pairs.extend((at < KEPT).then_some(pair));
        }
        Some(Dictionary(pairs))
    }

    /// Its id, its content and its children.
    fn chunk(&mut self) -> Option<(&'a [u8], Self, Self)> {
        let (id, content, children) = (self.take(4)?, self.count()?, self.count()?);
        Some((id, Self(self.take(content)?), Self(self.take(children)?)))
    }
}

impl<'a> Dictionary<'a> {
    pub fn get(&self, key: &str) -> Option<&'a str> {
        str::from_utf8(self.0.iter().find(|pair| pair.0 == key.as_bytes())?.1).ok()
    }

    fn is_hidden(&self) -> bool {
        self.get("_hidden") == Some("1")
    }
}

impl<'a> File<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        if bytes.starts_with(b"version https://git-lfs") {
            return Err(Problem::invalid(
                "it is a Git LFS pointer, not the file itself",
                "run `git lfs pull`",
            ));
        }
        let Some(after_version) = bytes.strip_prefix(b"VOX ").and_then(|rest| rest.get(4..)) else {
            return Err(Problem::invalid("it is not a MagicaVoxel file", "save it from MagicaVoxel as .vox"));
        };
        let cut_short = || damaged("it is cut short");
        let (id, _, mut chunks) = Reader(after_version).chunk().ok_or_else(cut_short)?;
        if id != b"MAIN" {
            return Err(damaged("it has no MAIN chunk"));
        }
        let (mut file, mut size) = (Self::default(), None);
        while !chunks.0.is_empty() {
            let (id, content, _) = chunks.chunk().ok_or_else(cut_short)?;
            file.add(id, content, &mut size)
                .ok_or_else(|| damaged(&format!("a {} chunk is incomplete", id.escape_ascii())))?;
        }
        Ok(file)
    }

    /// `size` is that of the next model.
    fn add(&mut self, id: &[u8], mut content: Reader<'a>, size: &mut Option<IVec3>) -> Option<()> {
        match id {
            b"SIZE" => *size = Some(IVec3::new(content.int()?, content.int()?, content.int()?)),
            b"XYZI" => {
                self.models.push(Model { size: size.take()?, voxels: content.counted(4)?.as_chunks().0 })
            }
            b"RGBA" => self.palette = Some(content.take(255 * 4)?.as_chunks().0),
            b"MATL" => _ = self.materials.insert(content.int()?, content.dictionary()?),
            b"LAYR" => {
                let (layer, is_hidden) = (content.int()?, content.dictionary()?.is_hidden());
                self.hidden_layers.extend(is_hidden.then_some(layer));
            }
            b"nTRN" | b"nGRP" | b"nSHP" => {
                let (number, is_hidden) = (content.int()?, content.dictionary()?.is_hidden());
                let node = match id {
                    _ if is_hidden => Node::Hidden,
                    b"nGRP" => Node::Group(content.counted(4)?.as_chunks().0),
                    b"nSHP" => Node::Shape(if content.count()? > 0 { Some(content.int()?) } else { None }),
                    _ => {
                        let (child, _reserved, layer) = (content.int()?, content.int()?, content.int()?);
                        let frame =
                            if content.count()? > 0 { content.dictionary()? } else { Dictionary::default() };
                        Node::Transform { child, layer, frame }
                    }
                };
                self.nodes.insert(number, node);
            }
            _ => {}
        }
        Some(())
    }
}
