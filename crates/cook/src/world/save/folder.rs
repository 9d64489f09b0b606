//! What is where in a save.

use std::{
    fs,
    path::{Path, PathBuf},
};

use glam::{IVec2, IVec3};
use maquette_format::{Problem, ProblemKind, Result};
use maquette_voxel::{BlockBox, REGION_SIDE};

use super::region_file::RegionFile;
use crate::{
    Job,
    findings::suggest,
    world::{has_extension, too_large},
};

pub const LEVEL_DAT: &str = "level.dat";
const MOST_REGIONS: usize = 1 << 16;
/// The game's own dimensions: what people call each, its id, and its folder before Minecraft 26.
const USUAL: [(&str, &str, &str); 3] =
    [("overworld", "overworld", ""), ("nether", "the_nether", "DIM-1"), ("end", "the_end", "DIM1")];

/// Whether a folder is a world, of Java Edition or not. What is inside one is no asset of its own.
pub fn is_save(folder: &Path) -> bool {
    let has_regions = |regions: PathBuf| entries(&regions).any(|path| FileName::of(&path).is_some());
    let is_blank = || folder.join("region").is_dir() && entries(folder).count() == 1;
    folder.join(LEVEL_DAT).is_file()
        || is_bedrock(folder)
        || USUAL.iter().flat_map(|(name, ..)| Dimension::new(name).folders(folder)).any(has_regions)
        || (is_blank() && entries(&folder.join("region")).next().is_none())
}

fn is_bedrock(folder: &Path) -> bool {
    let has = |name: &str| folder.join(name).exists();
    has("db") && !has("region") && (has("db/CURRENT") || has("levelname.txt") || has(LEVEL_DAT))
}

pub(crate) fn bedrock() -> Problem {
    Problem::new(
        ProblemKind::Unsupported,
        "it is a world of Minecraft Bedrock Edition, and only Java Edition's are read",
        "convert it to Java Edition, with a tool such as Chunker",
    )
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// What messages call a file of the save.
pub fn label(job: &Job, path: &Path) -> String {
    let inside = path.strip_prefix(job.path).unwrap_or(path).to_string_lossy();
    format!("{}/{}", job.name, inside.replace(std::path::MAIN_SEPARATOR, "/"))
}

/// `r.X.Z.mcr`, `r.X.Z.mca` or `c.X.Z.mcc`.
pub struct FileName {
    pub region: IVec2,
    is_one_chunk: bool,
}

impl FileName {
    pub fn of(path: &Path) -> Option<Self> {
        let [letter, x, z, extension] = Vec::from_iter(path.file_name()?.to_str()?.split('.'))[..] else {
            return None;
        };
        // One spelling for each number, so that two files cannot claim one place.
        let number = |text: &str| text.parse::<i32>().ok().filter(|number| number.to_string() == text);
        let place = IVec2::new(number(x)?, number(z)?);
        match (letter, extension) {
            ("r", "mcr" | "mca") => Some(Self { region: place, is_one_chunk: false }),
            ("c", "mcc") => Some(Self { region: place >> 5, is_one_chunk: true }),
            _ => None,
        }
    }
}

/// A usual one by what people call it, a data pack's as `namespace:name`, or an old mod's by its folder, as `DIM7`.
#[derive(PartialEq)]
pub struct Dimension(String);

impl Dimension {
    pub fn new(typed: &str) -> Self {
        let short = typed.trim_start_matches("minecraft:");
        let is_it = |names: [&str; 3]| names.iter().any(|name| name.eq_ignore_ascii_case(short));
        Self(USUAL.iter().find(|usual| is_it((**usual).into())).map_or(typed, |usual| usual.0).into())
    }

    /// Where its region files may be, newest layout first.
    fn folders(&self, save: &Path) -> Vec<PathBuf> {
        let folders = match USUAL.iter().find(|usual| usual.0 == self.0) {
            Some((_, id, old)) => vec![format!("dimensions/minecraft/{id}"), (*old).into()],
            None if self.0.contains(':') => vec![format!("dimensions/{}", self.0.replacen(':', "/", 1))],
            None => vec![self.0.clone()],
        };
        let inside = |folder: &String| {
            let steps = folder.split(['/', '\\', ':']).filter(|step| !matches!(*step, "" | "." | ".."));
            steps.chain(["region"]).fold(save.to_owned(), |path, step| path.join(step))
        };
        folders.iter().map(inside).collect()
    }

    fn all_in(save: &Path) -> Vec<String> {
        let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let of_packs = entries(&save.join("dimensions"))
            .flat_map(|space| entries(&space).map(move |path| format!("{}:{}", name(&space), name(&path))));
        let of_mods = entries(save).map(|path| name(&path)).filter(|name| name.starts_with("DIM"));
        let all = of_packs.chain(of_mods).chain(["overworld".into()]).map(|name| Self::new(&name));
        all.filter(|it| it.folders(save).iter().any(|folder| folder.is_dir())).map(|it| it.0).collect()
    }
}

fn not_a_save(job: &Job) -> Problem {
    if has_extension(job.path, "mcworld") {
        return bedrock();
    }
    let fix = "name the folder that holds level.dat and region/, or a .vox file";
    match job.path.try_exists() {
        Ok(true) => Problem::invalid("it is not a Minecraft save", fix),
        _ => Problem::new(
            ProblemKind::NotFound,
            format!("there is nothing at {}", job.path.display()),
            "put the files there, or change the path under [sources] in maquette.toml",
        ),
    }
}

/// Those that reach into `crop`, in order of their places.
pub fn region_files(job: &Job, dimension: &Dimension, crop: BlockBox) -> Result<Vec<RegionFile>> {
    job.depends_on(job.path);
    if is_bedrock(job.path) {
        return Err(bedrock());
    }
    if !is_save(job.path) {
        return Err(not_a_save(job));
    }
    let folders = dimension.folders(job.path);
    folders.iter().for_each(|folder| job.depends_on(folder));
    let Some(folder) = folders.iter().find(|folder| folder.is_dir()) else {
        return no_regions(job, dimension).map(|()| Vec::new());
    };
    fs::read_dir(folder).map_err(|error| Problem::io("read", folder, &error))?;
    let named = entries(folder).filter_map(|path| Some((FileName::of(&path)?, path)));
    let mut named: Vec<_> = named.filter(|(name, _)| !name.is_one_chunk).collect();
    // A converted world keeps its stale files.
    if named.iter().any(|(_, path)| has_extension(path, "mca")) {
        named.retain(|(_, path)| has_extension(path, "mca"));
    }
    named.sort_by_key(|(name, _)| (name.region.y, name.region.x));

    let mut files = Vec::new();
    for (FileName { region: position, .. }, path) in named {
        let reaches = |blocks: BlockBox| {
            let [min, max] =
                [blocks.min, blocks.max].map(|corner| corner.div_euclid(IVec3::splat(REGION_SIDE)));
            (min.x..=max.x).contains(&position.x) && (min.z..=max.z).contains(&position.y)
        };
        if reaches(crop) {
            files.push(RegionFile { label: label(job, &path), path, position });
        } else if !reaches(BlockBox::WORLD) {
            let cause =
                format!("the region is skipped: it is more than {} blocks out", BlockBox::WORLD.max.x);
            job.warn(Problem::new(ProblemKind::Limit, cause, "remove the file").in_file(label(job, &path)));
        }
    }
    if files.len() > MOST_REGIONS {
        return Err(too_large(format!("it has more than {MOST_REGIONS} region files")));
    }
    Ok(files)
}

/// A world that has just been made has no regions at all, and is empty. Otherwise the dimension is the wrong one.
fn no_regions(job: &Job, dimension: &Dimension) -> Result<()> {
    let others = Dimension::all_in(job.path);
    if others.is_empty() && *dimension == Dimension::new("overworld") {
        let fix = "open it in Minecraft Beta 1.3 or later, and save";
        job.warn(Problem::new(ProblemKind::NotFound, "it has no region files, so the world is empty", fix));
        return Ok(());
    }
    let otherwise = "visit it in the game, or set `dimension` in the import settings";
    let fix = suggest(&dimension.0, others.iter().map(String::as_str), otherwise);
    Err(Problem::new(ProblemKind::NotFound, format!("it has no dimension {:?}", dimension.0), fix))
}
