//! The blocks of one column of a save. Its layout is decided by what it holds, since a world can mix them all.

use std::{array, collections::BTreeMap};

use foldhash::HashMap;
use maquette_voxel::{BlockState, CHUNK_CELLS, WorldFormat};

use super::nbt::{Compound, List, Tag, decode_text};
use crate::world::{Cells, MOST_STATES};

/// Minecraft 1.13 names its blocks.
const FIRST_NAMED_VERSION: i32 = 1451;
/// From Minecraft 1.16, an index does not straddle two longs.
const FIRST_PADDED_VERSION: i32 = 2529;
const MCREGION_SECTIONS: usize = 8;
/// A section's height is a signed byte.
const MOST_SECTIONS: usize = 256;
const MOST_PALETTE: usize = 2 * CHUNK_CELLS;

pub struct Column<'a> {
    pub format: WorldFormat,
    /// Its `DataVersion`, or 0.
    pub version: i32,
    /// By their height in chunks.
    pub sections: BTreeMap<i32, Box<Cells>>,
    pub block_entities: List<'a>,
}

/// Numbers the block states of one region, from 1, as they are met.
pub struct Numbering {
    pub states: Vec<BlockState>,
    by_state: HashMap<BlockState, u16>,
    /// By `id << 4 | data`; 0 until it is met.
    by_id: Vec<u16>,
    /// By a palette entry's NBT, which saves reading it again in each section.
    by_entry: HashMap<Vec<u8>, u16>,
}

impl Numbering {
    pub fn new() -> Self {
        let by_state = [(BlockState::Air, 0)].into_iter().collect();
        Self { states: Vec::new(), by_state, by_id: vec![0; 1 << 16], by_entry: HashMap::default() }
    }

    fn of_state(&mut self, state: BlockState) -> Result<u16, String> {
        if let Some(&number) = self.by_state.get(&state) {
            return Ok(number);
        }
        // States are stored as text, and a name such as `7:20` would not read back.
        if state.to_string().parse().as_ref() != Ok(&state) {
            return Err("a block's name is too long, or is no name".into());
        }
        if self.states.len() == MOST_STATES {
            return Err(format!("its region has more than {MOST_STATES} different block states"));
        }
        self.states.push(state.clone());
        self.by_state.insert(state, self.states.len() as u16);
        Ok(self.states.len() as u16)
    }

    /// Turns each `id << 4 | data` into its number.
    fn renumber(&mut self, mut cells: Cells) -> Result<Box<Cells>, String> {
        for cell in &mut cells {
            let key = usize::from(*cell);
            if self.by_id[key] == 0 && key >= 16 {
                self.by_id[key] = self.of_state(BlockState::numeric(*cell >> 4, *cell as u8))?;
            }
            *cell = self.by_id[key];
        }
        Ok(Box::new(cells))
    }

    fn of_entry(&mut self, entry: Tag) -> Result<u16, String> {
        let nameless = "a block in a palette has no name";
        let Tag::Compound(entry) = entry else {
            return self.of_state(BlockState::named(&entry.text().ok_or(nameless)?, []));
        };
        if let Some(&number) = self.by_entry.get(entry.bytes()) {
            return Ok(number);
        }
        // In a list of mixed types, the game wraps each bare name in a field without a name.
        let [name, id, bare, old_properties, properties] =
            entry.pick(["Name", "id", "", "Properties", "properties"]);
        let name = name.or(id).or(bare).and_then(Tag::text).ok_or(nameless)?;
        let fields =
            old_properties.or(properties).and_then(Tag::compound).into_iter().flat_map(Compound::fields);
        let pairs = fields.filter_map(|(key, value)| Some((decode_text(key), value.text()?)));
        let pairs: Vec<_> = pairs.take(BlockState::MAX_TEXT).collect();
        let number =
            self.of_state(BlockState::named(&name, pairs.iter().map(|(key, it)| (&**key, &**it))))?;
        if self.by_entry.len() < MOST_STATES && entry.bytes().len() < BlockState::MAX_TEXT {
            self.by_entry.insert(entry.bytes().into(), number);
        }
        Ok(number)
    }
}

pub fn read<'a>(root: Compound<'a>, numbering: &mut Numbering) -> Result<Column<'a>, String> {
    let [version, level] = root.pick(["DataVersion", "Level"]);
    let (version, level) = (version.and_then(Tag::int).unwrap_or(0), level.and_then(Tag::compound));
    let [blocks, data, old_sections, sections, old_entities, entities] = level.unwrap_or(root).pick([
        "Blocks",
        "Data",
        "Sections",
        "sections",
        "TileEntities",
        "block_entities",
    ]);
    let mut column = Column {
        format: if version >= FIRST_NAMED_VERSION {
            WorldFormat::AnvilNamed
        } else {
            WorldFormat::AnvilNumeric
        },
        version,
        sections: BTreeMap::new(),
        block_entities: entities.or(old_entities).and_then(Tag::list).unwrap_or_default(),
    };
    match sections.or(old_sections) {
        Some(Tag::List(sections)) if sections.count() > 2 * MOST_SECTIONS => {
            return Err(format!("it has {} sections", sections.count()));
        }
        Some(Tag::List(sections)) => {
            for section in sections.iter() {
                column.add_section(section.compound().ok_or("a section is no compound")?, numbering)?;
            }
        }
        Some(_) => return Err("its sections are no list".into()),
        None if blocks.is_some() => column.add_mcregion(blocks, data, numbering)?,
        None if level.is_none() && version == 0 => return Err("it holds no chunk".into()),
        None => {}
    }
    Ok(column)
}

/// An array of exactly `length` bytes, where it is there at all.
fn bytes_of<'a>(tag: Option<Tag<'a>>, name: &str, length: usize) -> Result<&'a [u8], String> {
    match tag {
        None => Ok(&[]),
        Some(Tag::Bytes(bytes)) if bytes.len() == length => Ok(bytes),
        Some(_) => Err(format!("its `{name}` is not {length} bytes")),
    }
}

#[inline]
fn nibble(array: &[u8], index: usize) -> u16 {
    array.get(index >> 1).map_or(0, |byte| u16::from(byte >> (4 * (index & 1)) & 15))
}

impl Column<'_> {
    fn add_mcregion(
        &mut self,
        blocks: Option<Tag>,
        data: Option<Tag>,
        numbering: &mut Numbering,
    ) -> Result<(), String> {
        const CELLS: usize = MCREGION_SECTIONS * CHUNK_CELLS;
        let (blocks, data) = (bytes_of(blocks, "Blocks", CELLS)?, bytes_of(data, "Data", CELLS / 2)?);
        self.format = WorldFormat::McRegion;
        for section in 0..MCREGION_SECTIONS {
            let cells = array::from_fn(|cell| {
                let index = 16 * section + (cell >> 8) + 128 * (cell >> 4 & 15) + 2048 * (cell & 15);
                u16::from(blocks[index]) << 4 | nibble(data, index)
            });
            self.sections.insert(section as i32, numbering.renumber(cells)?);
        }
        Ok(())
    }

    fn add_section(&mut self, section: Compound, numbering: &mut Numbering) -> Result<(), String> {
        let [height, states, palette, indices, blocks, data, add] =
            section.pick(["Y", "block_states", "Palette", "BlockStates", "Blocks", "Data", "Add"]);
        let [palette, indices] =
            states.and_then(Tag::compound).map_or([palette, indices], |it| it.pick(["palette", "data"]));
        let cells = if let Some(palette) = palette {
            self.format = WorldFormat::AnvilNamed;
            let palette = palette.list().filter(|list| list.count() <= MOST_PALETTE);
            let entries = palette.ok_or("a palette is no list, or is too long")?.iter();
            let numbers = entries.map(|entry| numbering.of_entry(entry)).collect::<Result<Vec<_>, _>>()?;
            match (&numbers[..], indices) {
                ([] | [0], _) => return Ok(()),
                (&[only], _) => Box::new([only; CHUNK_CELLS]),
                (_, Some(Tag::Longs(longs))) => {
                    unpack(longs, &numbers, states.is_some() || self.version >= FIRST_PADDED_VERSION)?
                }
                _ => return Err("a section has a palette but no blocks".into()),
            }
        } else if blocks.is_some() {
            let blocks = bytes_of(blocks, "Blocks", CHUNK_CELLS)?;
            let (data, add) =
                (bytes_of(data, "Data", CHUNK_CELLS / 2)?, bytes_of(add, "Add", CHUNK_CELLS / 2)?);
            let key = |cell| nibble(add, cell) << 12 | u16::from(blocks[cell]) << 4 | nibble(data, cell);
            numbering.renumber(array::from_fn(key))?
        } else {
            return Ok(());
        };
        let height = height.and_then(Tag::int).and_then(|height| i8::try_from(height).ok());
        self.sections.insert(height.ok_or("a section has no height")?.into(), cells);
        Ok(())
    }
}

/// The game may write wider indices than the palette needs, so the array's length decides.
fn unpack(longs: &[[u8; 8]], numbers: &[u16], is_padded: bool) -> Result<Box<Cells>, String> {
    let needed = (numbers.len().next_power_of_two().ilog2() as usize).max(4);
    let length = |bits: usize| if is_padded { CHUNK_CELLS.div_ceil(64 / bits) } else { 64 * bits };
    let bits = (needed..=16)
        .find(|&bits| length(bits) == longs.len())
        .ok_or_else(|| format!("a section has {} longs for {} kinds of block", longs.len(), numbers.len()))?;

    let (mut cells, mut longs) = (Box::new([0; CHUNK_CELLS]), longs.iter());
    let (mut pending, mut pending_bits) = (0u128, 0);
    for cell in cells.iter_mut() {
        if pending_bits < bits {
            if is_padded {
                (pending, pending_bits) = (0, 0);
            }
            pending |= u128::from(longs.next().map_or(0, |long| u64::from_be_bytes(*long))) << pending_bits;
            pending_bits += 64;
        }
        *cell = *numbers.get(pending as usize & ((1 << bits) - 1)).ok_or("a block is not in its palette")?;
        (pending, pending_bits) = (pending >> bits, pending_bits - bits);
    }
    Ok(cells)
}
