//! Writes Minecraft saves, in each of the game's layouts.

use std::{collections::BTreeMap, fs, io::Write, path::Path, time::SystemTime};

use flate2::{
    Compression,
    write::{GzEncoder, ZlibEncoder},
};

use crate::nbt::{Nbt, compound};

/// A column's x and z, in chunks.
pub type Column = [i32; 2];
/// A compression byte and its payload.
pub type Record = (u8, Vec<u8>);

/// Each stands for its `DataVersion`.
#[derive(Clone, Copy, PartialEq, PartialOrd, Debug)]
pub enum Layout {
    McRegion = 0,
    Numeric = 1343,
    Straddling = 2230,
    Padded = 2586,
    Modern = 3700,
}

/// Blocks are written as `53:2` in the numeric layouts, and as `oak_stairs[facing=south]` in the others.
#[derive(Clone, Default)]
pub struct Save {
    pub columns: BTreeMap<Column, BTreeMap<[i32; 3], String>>,
    pub signs: Vec<([i32; 3], [&'static str; 4])>,
    pub spawn: [i32; 3],
}

pub fn gzip(bytes: &[u8]) -> Record {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    (1, encoder.finish().unwrap())
}

pub fn zlib(bytes: &[u8]) -> Record {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).unwrap();
    (2, encoder.finish().unwrap())
}

pub fn region_file(records: impl IntoIterator<Item = (Column, Record)>) -> Vec<u8> {
    let mut file = vec![0; 8192];
    for ([x, z], (method, payload)) in records {
        let (slot, start) = (4 * ((x & 31) + 32 * (z & 31)) as usize, file.len() / 4096);
        file.extend((payload.len() as u32 + 1).to_be_bytes().into_iter().chain([method]).chain(payload));
        file.resize(file.len().next_multiple_of(4096), 0);
        let entry = start << 8 | (file.len() / 4096 - start).min(255);
        file[slot..slot + 4].copy_from_slice(&(entry as u32).to_be_bytes());
    }
    file
}

/// Writes a file that looks long finished, so that the cooker does not wait for more of it.
pub fn write_old(path: &Path, bytes: &[u8]) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let mut file = fs::File::create(path).unwrap();
    file.write_all(bytes).unwrap();
    file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
}

fn nibbles(values: impl Iterator<Item = u16>) -> Nbt {
    let values: Vec<u8> = values.map(|value| value as u8 & 15).collect();
    Nbt::Bytes(values.chunks(2).map(|pair| pair[0] | pair[1] << 4).collect())
}

fn numeric_fields(blocks: &[Option<&str>]) -> Vec<(&'static str, Nbt)> {
    let numbers = |block: &&str| {
        let (id, data) = block.split_once(':').unwrap_or((block, "0"));
        [id, data].map(|number| number.parse::<u16>().expect(block))
    };
    let cells: Vec<_> = blocks.iter().map(|block| block.as_ref().map_or([0; 2], numbers)).collect();
    let mut fields = vec![
        ("Data", nibbles(cells.iter().map(|[_, data]| *data))),
        ("Blocks", Nbt::Bytes(cells.iter().map(|[id, _]| *id as u8).collect())),
    ];
    if cells.iter().any(|[id, _]| *id > 255) {
        fields.push(("Add", nibbles(cells.iter().map(|[id, _]| id >> 8))));
    }
    fields
}

fn palette_entry(block: &str) -> Nbt {
    let (name, properties) = block.trim_end_matches(']').split_once('[').unwrap_or((block, ""));
    let name = if name.contains(':') { name.into() } else { format!("minecraft:{name}") };
    let pairs = properties.split(',').filter_map(|pair| pair.split_once('='));
    let properties =
        (!properties.is_empty()).then(|| compound(pairs.map(|(key, value)| (key, value.into()))));
    compound(properties.map(|it| ("Properties", it)).into_iter().chain([("Name", Nbt::Text(name))]))
}

pub fn pack_indices(indices: &[usize], bits: usize, is_padded: bool) -> Nbt {
    let first_bit =
        |at: usize| if is_padded { at / (64 / bits) * 64 + at % (64 / bits) * bits } else { at * bits };
    let mut longs = vec![0; (first_bit(indices.len() - 1) + bits).div_ceil(64)];
    for (at, index) in indices.iter().enumerate() {
        for bit in (0..bits).filter(|bit| index >> bit & 1 == 1).map(|bit| first_bit(at) + bit) {
            longs[bit / 64] |= 1 << (bit % 64);
        }
    }
    Nbt::Longs(longs)
}

fn named_fields(blocks: &[Option<&str>], layout: Layout) -> Vec<(&'static str, Nbt)> {
    let names = || blocks.iter().map(|block| block.unwrap_or("air"));
    let mut palette: Vec<_> = names().collect();
    palette.sort_unstable();
    palette.dedup();
    let indices: Vec<_> = names().map(|name| palette.binary_search(&name).unwrap()).collect();
    let bits = (4..).find(|bits| 1 << bits >= palette.len()).unwrap();
    let indices = pack_indices(&indices, bits, layout >= Layout::Padded);
    let entries = Nbt::List(palette.iter().map(|block| palette_entry(block)).collect());
    if layout < Layout::Modern {
        return vec![("BlockStates", indices), ("Palette", entries)];
    }
    let data = (palette.len() > 1).then_some(("data", indices));
    vec![("block_states", compound(data.into_iter().chain([("palette", entries)])))]
}

impl Save {
    pub fn set(&mut self, [x, y, z]: [i32; 3], block: &str) -> &mut Self {
        self.columns.entry([x >> 4, z >> 4]).or_default().insert([x, y, z], block.into());
        self
    }

    /// Both corners are inside.
    pub fn fill(&mut self, min: [i32; 3], max: [i32; 3], block: &str) -> &mut Self {
        for x in min[0]..=max[0] {
            for y in min[1]..=max[1] {
                (min[2]..=max[2]).for_each(|z| _ = self.set([x, y, z], block));
            }
        }
        self
    }

    pub fn get(&self, [x, y, z]: [i32; 3]) -> Option<&str> {
        self.columns.get(&[x >> 4, z >> 4])?.get(&[x, y, z]).map(String::as_str)
    }

    pub fn chunk(&self, column @ [x, z]: Column, layout: Layout) -> Nbt {
        let block = |dx: i32, y: i32, dz: i32| self.get([x * 16 + dx, y, z * 16 + dz]);
        let signs = self.signs.iter().filter(|(at, _)| [at[0] >> 4, at[2] >> 4] == column);
        let signs = Nbt::List(signs.map(|(at, lines)| sign(*at, lines, layout)).collect());
        let mut fields = vec![("xPos", Nbt::Int(x)), ("zPos", Nbt::Int(z))];
        if layout == Layout::McRegion {
            let blocks: Vec<_> = (0..32768).map(|at| block(at / 2048, at % 128, at / 128 % 16)).collect();
            fields.extend(numeric_fields(&blocks).into_iter().chain([("TileEntities", signs)]));
            return compound([("Level", compound(fields))]);
        }
        let mut heights: Vec<i32> = self.columns[&column].keys().map(|at| at[1] >> 4).collect();
        heights.sort_unstable();
        heights.dedup();
        let sections = heights.into_iter().map(|height| {
            let blocks: Vec<_> =
                (0..4096).map(|at| block(at % 16, height * 16 + at / 256, at / 16 % 16)).collect();
            let fields = if layout == Layout::Numeric {
                numeric_fields(&blocks)
            } else {
                named_fields(&blocks, layout)
            };
            compound(fields.into_iter().chain([("Y", Nbt::Byte(height as i8))]))
        });
        let (sections, version) = (Nbt::List(sections.collect()), ("DataVersion", Nbt::Int(layout as i32)));
        if layout == Layout::Modern {
            fields.extend([("sections", sections), ("block_entities", signs), version]);
            return compound(fields);
        }
        fields.extend([("Sections", sections), ("TileEntities", signs)]);
        compound([("Level", compound(fields)), version])
    }

    /// Writes `level.dat` and the files of `region/`.
    pub fn write(&self, folder: &Path, layout: Layout) {
        let mut regions: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for &column in self.columns.keys() {
            let record = zlib(&self.chunk(column, layout).to_bytes());
            regions.entry(column.map(|it| it >> 5)).or_default().push((column, record));
        }
        let extension = if layout == Layout::McRegion { "mcr" } else { "mca" };
        for ([x, z], records) in regions {
            write_old(&folder.join(format!("region/r.{x}.{z}.{extension}")), &region_file(records));
        }
        let spawn = ["SpawnX", "SpawnY", "SpawnZ"].into_iter().zip(self.spawn.map(Nbt::Int));
        write_old(&folder.join("level.dat"), &gzip(&compound([("Data", compound(spawn))]).to_bytes()).1);
    }
}

fn sign(at: [i32; 3], lines: &[&str; 4], layout: Layout) -> Nbt {
    let mut fields = Vec::from_iter(["x", "y", "z"].into_iter().zip(at.map(Nbt::Int)));
    let json = lines.map(|line| Nbt::Text(format!(r#"{{"text":"{line}"}}"#)));
    let names = ["Text1", "Text2", "Text3", "Text4"].into_iter();
    match layout {
        Layout::McRegion => fields.extend(names.zip(lines.map(Nbt::from))),
        Layout::Modern => fields.push(("front_text", compound([("messages", Nbt::List(json.into()))]))),
        _ => fields.extend(names.zip(json)),
    }
    fields.push(("id", if layout == Layout::McRegion { "Sign" } else { "minecraft:sign" }.into()));
    compound(fields)
}
