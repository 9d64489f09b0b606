//! Packs a game into a folder that runs alone, and packs patches and mods for such a folder.
//!
//! Each function prints what the checks find, and writes nothing if one of those is an error.

mod changes;
mod contents;
mod folder;
mod import_rules;
mod load_order;
mod modding;
mod player;
mod unfinished;

use std::path::Path;

pub use changes::pack_changes;
use contents::Contents;
use maquette_bundle::{Bundle, Role};
use maquette_format::{Problem, Result};
pub use player::Player;
use unfinished::Unfinished;

use crate::{Project, Report, source::is_error};

/// What was written.
#[derive(Debug)]
#[non_exhaustive]
pub struct Packed {
    pub role: Role,
    /// Assets that the release lacks; for a game, all of them.
    pub added: usize,
    pub replaced: usize,
    pub removed: usize,
    /// Of the bundle.
    pub bytes: u64,
    /// The file name of a packed folder's player.
    pub executable: Option<String>,
}

/// [`Project::cook`], or that with a show of progress.
type Cook<'a> = &'a dyn Fn(&Project) -> Result<Report>;

/// Writes the game's bundle, `player` and its licences into the folder `out`.
pub fn pack_folder(project: &Project, player: &Player, out: &Path, cook: Cook) -> Result<Packed> {
    check_outside_assets(project, out)?;
    let folder = folder::Folder::claim(out)?;
    folder.fill(&Contents::of_game(project, cook)?, player)
}

/// Writes the game's bundle alone, for a program of its own to mount.
pub fn pack_bundle(project: &Project, out: &Path, cook: Cook) -> Result<Packed> {
    check_outside_assets(project, out)?;
    check_replaceable(out, &[Role::Game])?;
    let (file, packed) = write_game(&Contents::of_game(project, cook)?, out)?;
    file.finish()?;
    Ok(packed)
}

fn write_game(contents: &Contents, out: &Path) -> Result<(Unfinished, Packed)> {
    let (file, assets) = (Unfinished::create(out)?, contents.in_load_order()?);
    let bytes = contents::write(&file, (Role::Game, Default::default(), contents.state()), &assets, &[])?;
    Ok((
        file,
        Packed { role: Role::Game, added: assets.len(), replaced: 0, removed: 0, bytes, executable: None },
    ))
}

fn check_outside_assets(project: &Project, out: &Path) -> Result<()> {
    let assets = project.assets_folder();
    if crate::moving::resolve(out)?.starts_with(assets.canonicalize().unwrap_or(assets)) {
        let fix = format!("give --out a place such as {}", project.root().join("dist").display());
        return Err(Problem::invalid("it lies among the game's assets", fix).in_file(out.display()));
    }
    Ok(())
}

/// Only an empty file or a bundle for the same purpose is written over, or one too damaged to serve any.
fn check_replaceable(out: &Path, roles: &[Role]) -> Result<()> {
    let cause = match Bundle::open(out) {
        Ok(old) if roles.contains(&old.role()) => return Ok(()),
        Ok(old) => format!("it is the bundle of a {}, and would be lost", old.role().as_str()),
        Err(_) if out.is_dir() => "it is a folder, and a bundle is a file".into(),
        Err(_) if Bundle::is_one(out) || !out.exists() => return Ok(()),
        Err(_) if out.metadata().is_ok_and(|facts| facts.is_file() && facts.len() == 0) => return Ok(()),
        Err(_) => "it exists, and `maquette pack` did not make it".into(),
    };
    Err(Problem::invalid(cause, "give --out a new name that ends in .bundle").in_file(out.display()))
}

/// Fails with the kind of the first error.
fn print_and_judge(problems: &[Problem]) -> Result<()> {
    problems.iter().for_each(Problem::print);
    match problems.iter().find(|problem| is_error(problem)) {
        Some(error) => {
            Err(Problem::new(error.kind(), "nothing is packed, because of the errors above", "mend them"))
        }
        None => Ok(()),
    }
}
