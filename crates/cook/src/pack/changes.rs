//! Patches and mods: what a folder has that a release lacks.
//!
//! A patch comes from the whole game, so what is missing from it has been deleted. A mod comes from a few files,
//! and removes nothing.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use maquette_bundle::{Entry, Role, Stack};
use maquette_format::{AssetName, Game, Problem, ProblemKind, Result, Severity, decode};
use rayon::prelude::*;

use super::{
    Cook, Packed, check_replaceable,
    contents::{self, Asset, Contents},
    modding,
    unfinished::Unfinished,
};
use crate::{Project, authored::GameFile, project::Overlay};

/// A game as its players have it, without their mods.
pub(super) struct Release<'a> {
    pub assets: HashMap<AssetName, Entry<'a>>,
    pub game: Game,
}

impl<'a> Release<'a> {
    fn of(stack: &'a Stack) -> Result<Self> {
        let entries = stack.entries()?.into_iter().filter(|entry| !entry.is_removal());
        let assets: HashMap<_, _> = entries.map(|entry| (entry.name(), entry)).collect();
        let (name, own) = (AssetName::new(Game::ASSET), &stack.bundles[0]);
        let settings = assets.get(&name).filter(|_| own.role() == Role::Game).ok_or_else(|| {
            let fix = "give --patch-of the folder that `maquette pack` wrote";
            Problem::invalid("it is not a whole game", fix).in_file(own.path().display())
        })?;
        Ok(Self { game: decode(&name, &settings.read()?)?, assets })
    }

    fn has_the_same(&self, asset: &Asset) -> Result<bool> {
        self.assets.get(&asset.name).map_or(Ok(false), |old| Ok(blake3::hash(&old.read()?) == asset.digest))
    }
}

/// Writes what `dir` changes in the packed game at `release`. Without a `role`, it is a patch if `dir` is the game
/// itself, and else a mod.
pub fn pack_changes(
    dir: &Path,
    release: &Path,
    role: Option<Role>,
    out: &Path,
    cook: Cook,
) -> Result<Packed> {
    check_replaceable(out, &[Role::Patch, Role::Mod])?;
    if !out.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("bundle")) {
        let cause = "a game would not load a patch or a mod of this name";
        return Err(Problem::invalid(cause, "end the name with .bundle").in_file(out.display()));
    }
    let stack = Stack::of_release(release, Some(out))?;
    stack.warnings.iter().for_each(Problem::print);
    let (release, root) = (Release::of(&stack)?, root_of(dir)?);
    let role = match role {
        Some(role) => role,
        None => choose_role(&root, &release)?,
    };
    let (contents, mut removed) = if role == Role::Mod {
        (modding::cook(&root, &release)?, Vec::new())
    } else {
        let contents = Contents::of_game(&Project::find(&root)?, cook).map_err(suggest_mod)?;
        let removed =
            release.assets.keys().filter(|name| !contents.assets.contains_key(name)).cloned().collect();
        (contents, removed)
    };
    removed.sort();

    let if_changed = |asset| release.has_the_same(asset).map(|same| (!same).then_some(asset)).transpose();
    let changed =
        contents.in_load_order()?.into_par_iter().filter_map(if_changed).collect::<Result<Vec<_>>>()?;
    let state = if role == Role::Mod { Default::default() } else { contents.state() };
    let file = Unfinished::create(out)?;
    let bytes = contents::write(&file, (role, stack.state(), state), &changed, &removed)?;
    file.finish()?;

    let replaced = changed.iter().filter(|asset| release.assets.contains_key(&asset.name)).count();
    Ok(Packed {
        role,
        added: changed.len() - replaced,
        replaced,
        removed: removed.len(),
        bytes,
        executable: None,
    })
}

/// The game whose `assets/` hold `dir`, or else `dir` itself: a mod may be kept anywhere, even in a game's folder.
fn root_of(dir: &Path) -> Result<PathBuf> {
    let dir = dir.canonicalize().map_err(|error| Problem::io("open", dir, &error))?;
    if !dir.is_dir() {
        let fix = "name the folder that holds it";
        return Err(
            Problem::invalid("it is a file, and a mod is made from a folder", fix).in_file(dir.display())
        );
    }
    let game = Project::find(&dir).ok().filter(|game| dir.starts_with(game.assets_folder()));
    Ok(game.map_or(dir, |game| game.root().into()))
}

fn choose_role(root: &Path, release: &Release) -> Result<Role> {
    let Some(file) = modding::game_file_in(root)? else { return Ok(Role::Mod) };
    let Game { name, start, .. } = file.game.clone();
    let reason = if name != release.game.name {
        format!("its `name` is not the released game's, {:?}", release.game.name)
    } else if !Overlay::list(root, file)?.has(start.name()) {
        format!("it lacks its `start` level, {start:?}")
    } else {
        return Ok(Role::Patch);
    };
    let cause = format!("this folder is packed as a mod, which removes nothing, because {reason}");
    let note = Problem::invalid(cause, "if it is the whole game, add --as patch");
    note.with_severity(Severity::Note).in_file(GameFile::NAME).print();
    Ok(Role::Mod)
}

fn suggest_mod(problem: Problem) -> Problem {
    if problem.kind() != ProblemKind::NotFound || problem.file().is_some() {
        return problem;
    }
    let fix =
        format!("{}; or, if this is a mod that uses the released game's assets, add --as mod", problem.fix());
    Problem::new(problem.kind(), problem.cause(), fix)
}
