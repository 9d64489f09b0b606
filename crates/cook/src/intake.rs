//! Copies files from elsewhere into a game, each with the files that it needs. Nothing is ever overwritten.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use maquette_format::{AssetName, Problem, ProblemKind, Result};

use crate::{
    Job, Project, model::find::Finder, panics::without_panic, project::is_litter, source::SourceKind,
};

/// A folder with more files than this was dropped by mistake.
const MOST_FILES: usize = 100_000;

/// The plain files that a model takes in: itself, its buffers, material libraries and textures. They are looked for
/// no higher than the folder above its own, and not among hidden files, so that a model from a stranger cannot ask
/// for any file on the disk.
fn files_of_model(model: &Path) -> Vec<PathBuf> {
    let (folder, settings) = (model.parent().unwrap_or(model), Default::default());
    let name = AssetName::new(&model.file_name().unwrap_or_default().to_string_lossy());
    let top = folder.parent().unwrap_or(folder);
    let job = Job::new(name, model, top, Some(folder), &settings);
    // One that does not import is copied all the same, and the cooker says what is wrong with it.
    let images = without_panic(|| crate::import::read(&job)).map(|scene| scene.images).unwrap_or_default();
    let finder = Finder::new(&job);
    let outside = images.iter().filter(|image| image.embedded.is_none());
    let mut files = Vec::from_iter(outside.filter_map(|image| finder.image(&image.paths).ok()));
    files.extend(job.finish().inputs);
    let is_in_view = |file: &Path| {
        let inside = file.strip_prefix(folder).or(file.strip_prefix(top));
        inside.is_ok_and(|inside| !inside.iter().any(|step| is_litter(&step.to_string_lossy())))
    };
    files.retain(|file| file.is_file() && !file.is_symlink() && is_in_view(file));
    files.push(model.into());
    files.sort();
    files.dedup();
    files
}

/// Links and hidden files are left out.
fn files_below(top: &Path) -> Result<Vec<PathBuf>> {
    let (mut folders, mut files) = (vec![top.to_owned()], Vec::new());
    while let Some(folder) = folders.pop() {
        let failed = |error| Problem::io("read", &folder, &error);
        for entry in folder.read_dir().map_err(failed)? {
            let entry = entry.map_err(failed)?;
            match entry.file_type().map_err(failed)? {
                _ if is_litter(&entry.file_name().to_string_lossy()) => {}
                kind if kind.is_dir() => folders.push(entry.path()),
                kind if kind.is_file() => files.push(entry.path()),
                _ => {}
            }
        }
        if files.len() > MOST_FILES {
            let cause = format!("it holds more than {MOST_FILES} files");
            return Err(
                Problem::new(ProblemKind::Limit, cause, "bring in a part of it").in_file(top.display())
            );
        }
    }
    Ok(files)
}

impl Project {
    /// A name for a new file or folder in `folder` that none has in any letter case: `wanted`, or that with a number
    /// before its first dot.
    pub fn free_name(&self, folder: &str, wanted: &str) -> AssetName {
        let entries = self.assets_folder().join(folder).read_dir().into_iter().flatten().flatten();
        let taken: foldhash::HashSet<_> =
            entries.map(|entry| AssetName::new(&entry.file_name().to_string_lossy())).collect();
        let (stem, ending) = wanted.split_at(wanted.find('.').unwrap_or(wanted.len()));
        let mut names =
            std::iter::once(wanted.to_owned()).chain((2..).map(|n| format!("{stem}-{n}{ending}")));
        let free = names.find(|name| !taken.contains(&AssetName::new(name))).unwrap_or_default();
        AssetName::new(&format!("{folder}/{free}"))
    }

    /// Copies files and folders into `folder`, a path from `assets/`. A model that needs other files gets a folder of
    /// its own, in which they lie as they did. Returns what each has become; those that another needs have no entry.
    pub fn take_in(&self, paths: &[PathBuf], folder: &str) -> Vec<Result<AssetName>> {
        let with_files = |path: &PathBuf| {
            let real = path.canonicalize().map_err(|error| Problem::io("read", path, &error))?;
            let files = match SourceKind::of(&AssetName::new(&real.to_string_lossy())) {
                _ if self.root().starts_with(&real) => {
                    return Err(Problem::invalid("it holds the game itself", "bring in a part of it")
                        .in_file(path.display()));
                }
                _ if real.is_dir() => files_below(&real)?,
                _ if !real.is_file() => {
                    return Err(
                        Problem::invalid("it is not a plain file", "name a file").in_file(path.display())
                    );
                }
                Some(SourceKind::Model) => files_of_model(&real),
                _ => vec![real.clone()],
            };
            Ok((real, files))
        };
        let all: Vec<Result<_>> = paths.iter().map(with_files).collect();
        let is_needed =
            |path| all.iter().flatten().any(|(other, files)| other != path && files.contains(path));
        let wanted = all.iter().filter(|found| !found.as_ref().is_ok_and(|(path, _)| is_needed(path)));
        wanted
            .map(|found| found.clone().and_then(|(path, files)| self.copy_in(&path, &files, folder)))
            .collect()
    }

    /// The copy is made in a hidden folder and then renamed, so that no cooker meets half of it.
    fn copy_in(&self, path: &Path, files: &[PathBuf], folder: &str) -> Result<AssetName> {
        let assets = self.assets_folder();
        if let Ok(inside) = path.strip_prefix(assets.canonicalize().unwrap_or(assets.clone())) {
            return Ok(AssetName::new(&inside.to_string_lossy()));
        }
        let top = path.ancestors().find(|top| files.iter().all(|file| file.starts_with(top))).unwrap_or(path);
        let own = if top == path { path.file_name() } else { path.file_stem() };
        let own = own.unwrap_or_default().to_string_lossy().replace(['#', ':', '\\'], "_");
        let name = self.free_name(folder, own.trim_start_matches(['.', '~']));
        let staging =
            self.root().join(format!(".copying-{}-{:?}", std::process::id(), std::thread::current().id()));
        let (staged, arrival) = (staging.join("new"), assets.join(name.as_str()));
        let inside = |file: &Path| file.strip_prefix(top).unwrap_or(file).to_owned();
        let copy = || -> io::Result<()> {
            fs::create_dir_all(if top.is_dir() { &staged } else { &staging })?;
            for file in files {
                let to = if top.is_dir() { staged.join(inside(file)) } else { staged.clone() };
                to.parent().into_iter().try_for_each(fs::create_dir_all)?;
                // Not `fs::copy`, which would keep a file read-only.
                io::copy(&mut fs::File::open(file)?, &mut fs::File::create(to)?)?;
            }
            fs::create_dir_all(assets.join(folder))?;
            if arrival.symlink_metadata().is_ok() {
                return Err(io::ErrorKind::AlreadyExists.into());
            }
            maquette_format::files::rename(&staged, &arrival)
        };
        let outcome = copy().map_err(|error| Problem::io("copy", path, &error));
        _ = fs::remove_dir_all(&staging);
        outcome.map(|()| {
            AssetName::new(format!("{name}/{}", inside(path).to_string_lossy()).trim_end_matches('/'))
        })
    }
}
