//! Voxel worlds: Minecraft saves and MagicaVoxel files. Each becomes a [`Voxels`] asset and its [`Region`]s.

mod save;
mod table;
mod vox;

use std::{
    collections::BTreeSet,
    path::Path,
    sync::atomic::{AtomicUsize, Ordering},
};

use glam::{IVec2, IVec3, Vec3Swizzles};
use maquette_format::{AssetName, Kind, Problem, ProblemKind, Result};
use maquette_voxel::{
    BlockBox, BlockState, CHUNK_CELLS, Marker, MarkerKind, REGION_SIDE, Region, RegionEntry, Voxels,
    WorldFormat, cell_position,
};
pub(crate) use save::bedrock;
pub use save::is_save;
pub use table::{BlockRow, IdRow};
pub(crate) use table::{TABLE_ENDING, is_resource_pack};

use crate::Job;

/// Beyond this many blocks from zero, `f32` steps by more than 4 mm.
const FURTHEST_WITHOUT_ORIGIN: i32 = 1 << 15;
/// A job holds all its cooked regions in memory.
const MOST_COOKED_BYTES: usize = 2 << 30;
/// The engine numbers them with 16 bits, and one is air.
const MOST_STATES: usize = u16::MAX as usize;
const MOST_SIGNS: usize = 1 << 16;

/// Numbers that count into a region's states from 1.
type Cells = [u16; CHUNK_CELLS];

/// What an importer found, once it has emitted the regions.
#[derive(Default)]
struct Import {
    format: WorldFormat,
    parts: Vec<Part>,
    spawn: Option<IVec3>,
    /// For a `.vox` file: how each colour index looks, from 1.
    colors: Vec<BlockRow>,
}

/// All of a region but its blocks.
struct Part {
    entry: RegionEntry,
    format: WorldFormat,
    columns: u64,
    states: Vec<BlockState>,
    markers: Vec<Marker>,
}

impl Part {
    fn of(region: Region, asset: AssetName) -> Self {
        let Region { position, bounds, format, columns, states, markers, .. } = region;
        Self { entry: RegionEntry { asset, position, bounds }, format, columns, states, markers }
    }
}

fn import(job: &Job) -> Result<Import> {
    let is_vox = has_extension(job.path, "vox") && !job.path.is_dir();
    if is_vox { vox::import(job) } else { save::import(job) }
}

/// Emits only a world's regions. For fuzzing, where painting the block table would take most of the time.
pub fn cook_regions(job: &Job) -> Result<()> {
    import(job).map(drop)
}

pub(crate) fn cook(job: &Job) -> Result<Vec<Problem>> {
    // First, so that a mistake in the table is told before a long import.
    let mut table = match table::Builder::open(job) {
        Ok(table) => table,
        Err(problems) => return Ok(problems),
    };
    let Import { format, parts, spawn, colors } = import(job)?;

    let states: foldhash::HashSet<&BlockState> = parts.iter().flat_map(|part| &part.states).collect();
    if states.len() >= MOST_STATES {
        return Err(too_large(format!("it has {MOST_STATES} or more different block states")));
    }
    let (table, unknown) = table.build(format, states.into_iter(), colors)?;
    if !unknown.is_empty() {
        job.warn(unknown_blocks(&unknown));
    }
    let mut markers = Vec::from_iter(spawn.map(|block| Marker {
        kind: MarkerKind::Spawn,
        name: MarkerKind::Spawn.as_str().into(),
        block,
        lines: Vec::new(),
    }));
    let mut signs = parts.iter().flat_map(|part| &part.markers);
    markers.extend(signs.by_ref().take(MOST_SIGNS).cloned());
    if signs.next().is_some() {
        job.warn(too_large(format!("only its first {MOST_SIGNS} signs become markers")));
    }
    let columns = parts.iter().map(|part| part.columns).sum();
    let regions: Vec<_> = parts.into_iter().map(|part| part.entry).collect();
    let origin = job.settings.origin.unwrap_or_else(|| origin_of(&regions, spawn));
    if !BlockBox::WORLD.contains(origin) {
        let fix = format!("stay between {} and {}", BlockBox::WORLD.min, BlockBox::WORLD.max);
        return Err(Problem::invalid(format!("its `origin` {origin} is outside the world"), fix));
    }
    job.emit(&job.name, &Voxels { format, origin, columns, regions, markers, table })?;
    Ok(Vec::new())
}

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

fn region_name(job: &Job, position: IVec2) -> AssetName {
    job.name.with_part(Kind::Region.as_str(), &format!("{}.{}", position.x, position.y))
}

fn too_large(cause: String) -> Problem {
    Problem::new(ProblemKind::Limit, cause, "take a part of it, with `crop` in its import settings")
}

fn unknown_blocks(names: &BTreeSet<String>) -> Problem {
    const LISTED: usize = 500;
    let mut list = Vec::from_iter(names.iter().take(LISTED).map(String::as_str)).join(", ");
    if names.len() > LISTED {
        list += &format!(" and {} more", names.len() - LISTED);
    }
    Problem::new(
        ProblemKind::Unknown,
        format!("the block table lacks these, so they are plain cubes: {list}"),
        format!("describe them in a *{TABLE_ENDING} file, and name it as `blocks` in the import settings"),
    )
}

/// Zero, unless the place that matters is too far out: the spawn point if there are blocks around it, and otherwise
/// the blocks nearest to zero. It is a region's corner, so that building there does not move it.
fn origin_of(regions: &[RegionEntry], spawn: Option<IVec3>) -> IVec3 {
    let is_settled = |spawn: &IVec3| {
        let position = spawn.xz().div_euclid(IVec2::splat(REGION_SIDE));
        regions.iter().any(|region| region.position == position && region.bounds.is_some())
    };
    let nearest =
        regions.iter().filter_map(|region| region.bounds).map(|it| IVec3::ZERO.clamp(it.min, it.max));
    let anchor = spawn.filter(is_settled).or(nearest.min_by_key(|place| place.abs().max_element()));
    let anchor = anchor.unwrap_or_default();
    let is_far = anchor.abs().cmpgt(IVec3::splat(FURTHEST_WITHOUT_ORIGIN));
    let corner = anchor & !(REGION_SIDE - 1);
    IVec3::select(glam::BVec3::new(is_far.any(), is_far.y, is_far.any()), corner, IVec3::ZERO)
}

/// The blocks that the import settings keep.
fn crop_of(job: &Job) -> Result<BlockBox> {
    let Some(crop) = &job.settings.crop else { return Ok(BlockBox::WORLD) };
    BlockBox { min: crop.min, max: crop.max }.intersection(BlockBox::WORLD).ok_or_else(|| {
        let cause = format!("its `crop` from {} to {} holds no block", crop.min, crop.max);
        Problem::invalid(cause, "make each number of `min` at most that of `max`")
    })
}

/// Adds what lies inside `crop` of one chunk.
fn push_cropped(region: &mut Region, chunk: IVec3, cells: &mut Cells, crop: BlockBox) {
    let whole = BlockBox::at(chunk).blocks();
    if crop.intersection(whole) != Some(whole) {
        let outside = (0..CHUNK_CELLS).filter(|&cell| !crop.contains(whole.min + cell_position(cell)));
        outside.for_each(|cell| cells[cell] = 0);
    }
    region.push(chunk, cells);
}

/// Counts the cooked bytes of a world whose regions are made on several threads.
#[derive(Default)]
struct Budget(AtomicUsize);

impl Budget {
    fn spend(&self, bytes: usize) -> Result<()> {
        if self.0.fetch_add(bytes, Ordering::Relaxed) + bytes <= MOST_COOKED_BYTES {
            return Ok(());
        }
        Err(too_large(format!("its cooked blocks take more than {} GiB", MOST_COOKED_BYTES >> 30)))
    }

    fn emit(&self, job: &Job, region: Region) -> Result<Part> {
        let name = region_name(job, region.position);
        self.spend(region.block_bytes())?;
        job.emit(&name, &region)?;
        Ok(Part::of(region, name))
    }
}
