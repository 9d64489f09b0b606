//! A MagicaVoxel `.vox` file, flattened: a voxel is a block, and its colour index is its state.

mod file;
mod scene;

use std::collections::{BTreeMap, hash_map::Entry};

use file::{Dictionary, File};
use foldhash::HashMap;
use glam::{I64Vec3, IVec3, Vec3};
use maquette_core::color::srgb_to_linear;
use maquette_format::{Problem, ProblemKind, Result};
use maquette_voxel::{BlockBox, BlockState, CHUNK_CELLS, Opacity, Region, WorldFormat, cell_index, chunk_of};
use rayon::prelude::*;

use super::{BlockRow, Budget, Import, crop_of, table::BLANK_TEXTURE, too_large};
use crate::Job;

/// Counting a model each time that it is placed.
const MOST_VOXELS: usize = 1 << 28;
const MOST_CHUNKS: usize = 1 << 17;

/// The colour index of each cell, by chunk.
type Chunks = HashMap<IVec3, Box<[u8; CHUNK_CELLS]>>;

pub(super) fn import(job: &Job) -> Result<Import> {
    let bytes = job.read(job.path)?;
    let file = File::parse(&bytes)?;
    let mut by_region: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (chunk, cells) in flatten(&file, crop_of(job)?)? {
        let position = Region::around(chunk);
        by_region.entry((position.y, position.x)).or_default().push((chunk, cells));
    }
    let budget = Budget::default();
    let parts = by_region.into_par_iter().map(|((z, x), mut chunks)| {
        let (mut region, mut numbers) = (Region::new([x, z].into()), [0; 256]);
        region.format = WorldFormat::Vox;
        chunks.sort_by_key(|(chunk, _)| (chunk.z, chunk.x, chunk.y));
        for (chunk, cells) in chunks {
            let cells = cells.map(|index| {
                let number = &mut numbers[usize::from(index)];
                if *number == 0 && index != 0 {
                    region.states.push(BlockState::Color(index));
                    *number = region.states.len() as u16;
                }
                *number
            });
            region.push(chunk, &cells);
        }
        budget.emit(job, region)
    });
    let colors = (1..=255).map(|index: u8| {
        let color = file.palette.map_or(default_color(index), |palette| palette[usize::from(index) - 1]);
        look(color, file.materials.get(&index.into()))
    });
    let (parts, colors) = (parts.collect::<Result<_>>()?, colors.collect());
    Ok(Import { format: WorldFormat::Vox, parts, spawn: None, colors })
}

/// Of two voxels in one place, the later one stays.
fn flatten(file: &File, crop: BlockBox) -> Result<Chunks> {
    let placed = scene::placements(file)?;
    if placed.iter().map(|(model, _)| model.voxels.len()).sum::<usize>() > MOST_VOXELS {
        let cause = format!("its scene has more than {MOST_VOXELS} voxels");
        return Err(Problem::new(ProblemKind::Limit, cause, "split it into several files"));
    }
    let mut chunks = Chunks::default();
    for (model, placement) in placed {
        for &[x, y, z, index] in model.voxels.iter().filter(|voxel| voxel[3] != 0) {
            let far = placement.block(I64Vec3::new(x.into(), y.into(), z.into()));
            let Some(block) = IVec3::try_from(far).ok().filter(|block| BlockBox::WORLD.contains(*block))
            else {
                let cause = format!("it has a voxel at {far}, which is outside the world");
                return Err(Problem::new(ProblemKind::Limit, cause, "move its objects nearer to the origin"));
            };
            let is_full = chunks.len() == MOST_CHUNKS;
            match chunks.entry(chunk_of(block)) {
                _ if !crop.contains(block) => {}
                Entry::Vacant(_) if is_full => {
                    return Err(too_large(format!(
                        "it fills more than {MOST_CHUNKS} cubes of 16 voxels a side"
                    )));
                }
                entry => entry.or_insert_with(|| Box::new([0; CHUNK_CELLS]))[cell_index(block)] = index,
            }
        }
    }
    Ok(chunks)
}

/// For a file without a palette: a cube of six steps without black, and then ramps of red, green, blue and grey.
fn default_color(index: u8) -> [u8; 4] {
    const RAMP: [u8; 10] = [0xee, 0xdd, 0xbb, 0xaa, 0x88, 0x77, 0x55, 0x44, 0x22, 0x11];
    let at = index - 1;
    let [red, green, blue] = match at.checked_sub(215) {
        None => [at / 36, at / 6 % 6, at % 6].map(|step| 0xff - 0x33 * step),
        Some(at) => {
            [0, 1, 2].map(|channel| RAMP[usize::from(at % 10)] * u8::from([channel, 3].contains(&(at / 10))))
        }
    };
    [red, green, blue, 0xff]
}

fn look([red, green, blue, _]: [u8; 4], material: Option<&Dictionary>) -> BlockRow {
    let number = |key| material?.get(key)?.parse::<f32>().ok().filter(|it| (0.0..=16.0).contains(it));
    let color = Vec3::from([red, green, blue].map(|byte| srgb_to_linear(f32::from(byte) / 255.0)));
    let mut row = BlockRow { texture: vec![BLANK_TEXTURE.into()], color, ..BlockRow::default() };
    // Older files have one `_weight` for whichever type they are.
    let amount = |key| number(key).or(number("_weight")).unwrap_or(0.0).min(1.0);
    match material.and_then(|material| material.get("_type")) {
        Some("_emit") => {
            (row.glow, row.light_color) = (amount("_emit") * (1.0 + number("_flux").unwrap_or(0.0)), color)
        }
        Some("_glass") if amount("_trans") > 0.0 => {
            (row.opacity, row.joins, row.alpha) = (Opacity::Transparent, true, 1.0 - 0.8 * amount("_trans"));
        }
        Some("_metal") => {}
        // The editor writes a roughness for diffuse colours too, and does not use it.
        _ => return row,
    }
    row.roughness = number("_rough").map_or(row.roughness, |rough| rough.min(1.0));
    row
}
