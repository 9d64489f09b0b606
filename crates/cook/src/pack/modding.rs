//! What goes into a mod: its own files, cooked as the game's were, and the settings that it changes.

use std::{collections::HashMap, fs, io, path::Path};

use maquette_format::{AssetName, Game, Problem, ProblemKind, Result, encode, property::Property};

use super::{
    changes::Release,
    contents::{Asset, Contents},
    import_rules, print_and_judge,
};
use crate::{authored::GameFile, project::Overlay, source::SourceKind};

pub(super) fn game_file_in(root: &Path) -> Result<Option<GameFile>> {
    let path = root.join(GameFile::NAME);
    match fs::read(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        read => GameFile::parse(&read.map_err(|error| Problem::io("read", &path, &error))?).map(Some),
    }
}

pub(super) fn cook(root: &Path, release: &Release) -> Result<Contents> {
    let overlay = Overlay::list(root, game_file_in(root)?.map_or_else(|| GameFile::parse(b""), Ok)?)?;
    let mut game = release.game.clone();
    game.read(&overlay.game_file().fields, &mut Vec::new())?;
    if overlay.names().len() == 0 && overlay.companions().next().is_none() && game == release.game {
        let fix =
            "put in it the files that are to replace the game's, at the paths that `maquette inspect` lists";
        let cause = "it holds no file that Maquette can cook";
        return Err(Problem::new(ProblemKind::NotFound, cause, fix).in_file(root.display()));
    }
    let start = game.start.name();
    if !release.assets.contains_key(start) && !overlay.has(start) {
        let cause = format!("`start`: there is no level {start:?}");
        return Err(Problem::new(ProblemKind::NotFound, cause, "add it to the mod").in_file(GameFile::NAME));
    }

    let astray = misplaced(&overlay, release);
    let (mut cooked, mut problems) = overlay.cook(&release.assets, import_rules::of_release(release)?)?;
    problems.extend(astray);
    print_and_judge(&problems)?;
    cooked.extend((game != release.game).then(|| encode(&Game::ASSET.into(), &game)));
    Ok(Contents::new(cooked.into_iter().map(Asset::new).collect::<Result<Vec<_>>>()?, game))
}

/// A mod that replaces nothing, though it has a namesake of one of the game's files, has that in the wrong place.
fn misplaced(overlay: &Overlay, release: &Release) -> Option<Problem> {
    fn likeness(name: &AssetName) -> Option<(&str, u8)> {
        let (stem, _) = name.key().rsplit('/').next()?.rsplit_once('.')?;
        Some((stem, SourceKind::of(name)? as u8))
    }
    if overlay.names().any(|name| release.assets.contains_key(name)) {
        return None;
    }
    let own: HashMap<_, _> = overlay.names().filter_map(|name| Some((likeness(name)?, name))).collect();
    let files = release.assets.keys().filter(|name| name.split().1.is_none());
    let (released, own) = files.filter_map(|name| Some((name, own.get(&likeness(name)?)?))).min()?;
    let fix = format!("to replace {released:?}, give it that path in the mod");
    Some(Problem::invalid("it replaces nothing in the game", fix).warning().in_file(own))
}
