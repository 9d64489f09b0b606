//! One `.mcr` or `.mca` file. A damaged chunk costs only itself.

use std::{
    fs,
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

use glam::{IVec2, IVec3};
use maquette_format::{Problem, ProblemKind, Result};
use maquette_voxel::{BlockBox, Region, WorldFormat};

use super::{
    chunk::{self, Numbering},
    nbt, signs,
    unpack::unpack,
};
use crate::{
    Job,
    project::Stamp,
    world::{MOST_SIGNS, push_cropped},
};

const SECTOR: usize = 4096;
const HEADER: usize = 2 * SECTOR;
/// In a record's compression byte: the chunk is in a `.mcc` file.
const EXTERNAL: u8 = 128;
/// Of all the chunks of one file. The game's own come to a fifth of this.
const MOST_UNPACKED_BYTES: usize = 1 << 30;
/// Damaged chunks of one file that are told one by one.
const LISTED: usize = 32;

/// A file that was written this recently may be unfinished.
const QUIET: Duration = Duration::from_secs(1);
/// How long one file is tried again for.
const PATIENCE: Duration = Duration::from_secs(10);
const GLANCE: Duration = Duration::from_millis(25);

/// Repeats `read` while the game seems to be writing the file: it changed during the reading, or it looked unfinished
/// and changed soon after. The game does not lock its files, and does not write a chunk and its header at once.
pub fn read_settled<T>(path: &Path, mut read: impl FnMut() -> T, is_suspect: impl Fn(&T) -> bool) -> T {
    let started = Instant::now();
    loop {
        let before = Stamp::now(path);
        let (result, has_changed) = (read(), || Stamp::now(path) != before);
        if is_suspect(&result) {
            // A file that has gone may be about to be replaced, and a time in the future is as young as can be.
            let age = fs::metadata(path).ok().and_then(|facts| facts.modified().ok()?.elapsed().ok());
            let quiet_at = Instant::now() + QUIET.saturating_sub(age.unwrap_or_default());
            while Instant::now() < quiet_at && !has_changed() {
                thread::sleep(GLANCE);
            }
        }
        if !has_changed() || started.elapsed() > PATIENCE {
            return result;
        }
        thread::sleep(GLANCE);
    }
}

pub struct RegionFile {
    pub path: PathBuf,
    pub position: IVec2,
    /// What messages call it.
    pub label: String,
}

impl RegionFile {
    /// Warns of what it skips.
    pub fn read(&self, job: &Job, crop: BlockBox) -> Region {
        let read = || match job.read(&self.path) {
            Ok(bytes) => self.parse(&bytes, job, crop),
            Err(problem) => {
                let cause = format!("the region is skipped: {}", problem.cause());
                (Region::new(self.position), vec![Problem::new(problem.kind(), cause, problem.fix())])
            }
        };
        // An empty file is valid, and is also how a copy begins.
        let is_suspect = |(region, damage): &(Region, Vec<_>)| region.columns == 0 || !damage.is_empty();
        let (region, mut damage) = read_settled(&self.path, read, is_suspect);
        if damage.len() > LISTED {
            let last = damage[damage.len() - 1].cause();
            let cause =
                format!("{} more of its chunks are skipped, and last of all {last}", damage.len() - LISTED);
            damage.splice(
                LISTED..,
                [Problem::new(ProblemKind::Limit, cause, "restore the file from a backup")],
            );
        }
        damage.into_iter().for_each(|problem| job.warn(problem.in_file(&self.label)));
        region
    }

    fn parse(&self, file: &[u8], job: &Job, crop: BlockBox) -> (Region, Vec<Problem>) {
        let (mut region, mut damage) = (Region::new(self.position), Vec::new());
        if (1..HEADER).contains(&file.len()) {
            let cause = "the region is skipped: its header is cut short";
            return (region, vec![Problem::invalid(cause, "restore the file from a backup")]);
        }
        let (mut numbering, mut unpacked, mut total) = (Numbering::new(), Vec::new(), 0);
        for (slot, entry) in file.as_chunks().0.iter().take(1024).enumerate() {
            let column = self.position * 32 + IVec2::new(slot as i32 & 31, slot as i32 >> 5);
            let at_height = |height| IVec3::new(column.x, height, column.y);
            let entry = u32::from_be_bytes(*entry);
            if entry == 0 || !crop.chunks().contains(at_height(crop.chunks().min.y)) {
                continue;
            }
            region.columns += 1;
            let mut add = || -> Result<(), String> {
                if total > MOST_UNPACKED_BYTES {
                    return Err(format!("its file unpacks to more than {} GiB", MOST_UNPACKED_BYTES >> 30));
                }
                let (method, packed) = record(file, (entry >> 8) as usize * SECTOR)?;
                let external = (method & EXTERNAL != 0).then(|| self.external(column, job)).transpose()?;
                let packed = external.as_deref().unwrap_or(packed);
                let outcome = unpack(method & !EXTERNAL, packed, &mut unpacked);
                total += unpacked.len().max(packed.len());
                outcome?;
                let mut read = chunk::read(nbt::root(&unpacked)?, &mut numbering)?;
                for (&height, cells) in &mut read.sections {
                    push_cropped(&mut region, at_height(height), cells, crop);
                }
                let room = (MOST_SIGNS + 1).saturating_sub(region.markers.len());
                region
                    .markers
                    .extend(signs::of(&read, column).filter(|it| crop.contains(it.block)).take(room));
                region.format = WorldFormat::max(region.format, read.format);
                Ok(())
            };
            damage.extend(add().err().map(|cause| skipped(column, &cause)));
        }
        region.states = numbering.states;
        (region, damage)
    }

    fn external(&self, column: IVec2, job: &Job) -> Result<Vec<u8>, String> {
        let name = format!("c.{}.{}.mcc", column.x, column.y);
        job.read(&self.path.with_file_name(&name)).map_err(|problem| format!("{name}: {}", problem.cause()))
    }
}

/// The compression byte and the payload of the record at `start`. Its own length counts, and not the header's number
/// of sectors: a file's last sector may lack its padding.
fn record(file: &[u8], start: usize) -> Result<(u8, &[u8]), &'static str> {
    let rest = file.get(start..).filter(|_| start >= HEADER);
    let (length, rest) =
        rest.and_then(<[u8]>::split_first_chunk).ok_or("it starts outside the file's chunks")?;
    let record = rest.get(..u32::from_be_bytes(*length) as usize).ok_or("it is cut short")?;
    record.split_first().map(|(method, payload)| (*method, payload)).ok_or("its length is zero")
}

fn skipped(column: IVec2, cause: &str) -> Problem {
    let (IVec2 { x, y: z }, corner) = (column, column * 16);
    Problem::invalid(
        format!("chunk ({x}, {z}), from block x = {}, z = {}, is skipped: {cause}", corner.x, corner.y),
        "visit it in the game and save, or restore the file from a backup",
    )
}
