//! A save of Minecraft Java Edition: a folder, which is only ever read.

mod chunk;
mod folder;
mod nbt;
mod region_file;
mod signs;
mod unpack;

use std::path::PathBuf;

pub(crate) use folder::bedrock;
pub use folder::is_save;
use folder::{Dimension, FileName};
use foldhash::HashMap;
use glam::{IVec2, IVec3};
use maquette_format::{Problem, Result, decode};
use maquette_voxel::{BlockBox, Region, WorldFormat};
use nbt::Tag;
use rayon::prelude::*;
use region_file::{RegionFile, read_settled};

use super::{Budget, Import, Part, crop_of, has_extension, region_name};
use crate::{Job, project::Digest};

pub(super) fn import(job: &Job) -> Result<Import> {
    let (crop, dimension) = (crop_of(job)?, Dimension::new(&job.settings.dimension));
    let files = folder::region_files(job, &dimension, crop)?;
    let (earlier, budget) = (earlier_inputs(job), Budget::default());
    let part = |file: &RegionFile| match earlier.get(&file.position).and_then(|it| recall(job, file, it)) {
        Some((region, bytes)) => {
            budget.spend(region.block_bytes())?;
            let name = region_name(job, file.position);
            job.emit_cooked(&name, bytes);
            Ok(Part::of(region, name))
        }
        None => budget.emit(job, file.read(job, crop)),
    };
    let parts = files.par_iter().with_max_len(1).map(part).collect::<Result<Vec<_>>>()?;

    let is_anvil = files.first().is_none_or(|file| has_extension(&file.path, "mca"));
    let newest = parts.iter().filter(|part| part.columns > 0).map(|part| part.format).max();
    let format = newest.unwrap_or(if is_anvil { WorldFormat::AnvilNamed } else { WorldFormat::McRegion });
    let spawn = spawn(job, &dimension).filter(|spawn| crop.contains(*spawn));
    Ok(Import { format, parts, spawn, colors: Vec::new() })
}

/// A file of the last cook, with its content if that is still the same.
type Input<'a> = &'a (PathBuf, Option<Digest>);

fn earlier_inputs<'a>(job: &Job<'a>) -> HashMap<IVec2, Vec<Input<'a>>> {
    let mut by_region: HashMap<_, Vec<_>> = HashMap::default();
    for input in job.earlier.iter().flat_map(|earlier| &earlier.inputs) {
        if let Some(name) = FileName::of(&input.0) {
            by_region.entry(name.region).or_default().push(input);
        }
    }
    by_region
}

/// The region as it was last cooked, if its files are the same. A damaged one is read again, to warn again.
fn recall(job: &Job, file: &RegionFile, inputs: &[Input]) -> Option<(Region, Vec<u8>)> {
    let earlier = job.earlier.filter(|earlier| !earlier.had_problem_in(&file.label))?;
    let unchanged: Vec<_> =
        inputs.iter().map(|(path, content)| Some((path, (*content)?))).collect::<Option<_>>()?;
    unchanged.iter().find(|(path, _)| **path == file.path)?;
    let name = region_name(job, file.position);
    let bytes = earlier.output(&name)?;
    let region = decode(&name, &bytes).ok()?;
    unchanged.into_iter().for_each(|(path, content)| job.has_read(path, content));
    Some((region, bytes))
}

fn spawn(job: &Job, dimension: &Dimension) -> Option<IVec3> {
    let path = job.path.join(folder::LEVEL_DAT);
    job.depends_on(&path);
    let read = || -> Result<Option<IVec3>, String> {
        let (packed, mut bytes) =
            (job.read(&path).map_err(|problem| problem.cause().to_owned())?, Vec::new());
        unpack::unpack(unpack::GZIP, &packed, &mut bytes)?;
        let data = nbt::root(&bytes)?.get("Data").and_then(Tag::compound).ok_or("it has no `Data`")?;
        let [x, y, z, newer] = data.pick(["SpawnX", "SpawnY", "SpawnZ", "spawn"]);
        let [place, home] =
            newer.and_then(Tag::compound).map_or([None; 2], |it| it.pick(["pos", "dimension"]));
        let home = Dimension::new(&home.and_then(Tag::text).unwrap_or("overworld".into()));
        let place = match place {
            Some(Tag::Ints(&[x, y, z])) => Some([x, y, z].map(i32::from_be_bytes).into()),
            _ => (|| Some(IVec3::new(x?.int()?, y?.int()?, z?.int()?)))(),
        };
        Ok(place.filter(|place| home == *dimension && BlockBox::WORLD.contains(*place)))
    };
    path.exists().then(|| read_settled(&path, read, Result::is_err))?.unwrap_or_else(|cause| {
        let fix = "copy level.dat_old over it, or restore it from a backup";
        let problem = Problem::invalid(format!("the world has no spawn point: {cause}"), fix);
        job.warn(problem.in_file(folder::label(job, &path)));
        None
    })
}
