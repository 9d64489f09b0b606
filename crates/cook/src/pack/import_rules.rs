//! A game's import settings travel in its bundle, so that a modder's file is cooked as the one that it replaces was.

use maquette_format::{AssetName, Problem, ProblemKind, Result, Value, property};
use serde::{Deserialize, Serialize};

use super::{changes::Release, contents::Asset, modding::game_file_in};
use crate::{Project, authored::ImportRule};

/// No file can have this name.
const ASSET: &str = "game:import";
const VERSION: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Stored {
    kind: String,
    version: u32,
    asset: String,
    rules: Vec<Rule>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Rule {
    glob: String,
    settings: Value,
}

/// Nothing for a game without any.
pub(super) fn of_game(project: &Project) -> Result<Option<Asset>> {
    let rules = game_file_in(project.root())?.into_iter().flat_map(|file| file.rules);
    let rules: Vec<_> = rules.map(|rule| Rule { glob: rule.glob, settings: rule.fields }).collect();
    if rules.is_empty() {
        return Ok(None);
    }
    let stored = Stored { kind: "import".into(), version: VERSION, asset: ASSET.into(), rules };
    Asset::new(minicbor_serde::to_vec(stored).expect("writing to memory cannot fail")).map(Some)
}

pub(super) fn of_release(release: &Release) -> Result<Vec<ImportRule>> {
    let Some(entry) = release.assets.get(&AssetName::new(ASSET)) else { return Ok(Vec::new()) };
    let stored =
        minicbor_serde::from_slice(&entry.read()?).ok().filter(|stored: &Stored| stored.version <= VERSION);
    let read = |Rule { glob, settings }| {
        Some(ImportRule::new(&glob, (property::parse(&settings, &mut Vec::new()).ok()?, settings)))
    };
    stored.and_then(|stored| stored.rules.into_iter().map(read).collect()).ok_or_else(|| {
        let (cause, fix) =
            ("this build cannot read its import settings", "use the Maquette that packed the game");
        Problem::new(ProblemKind::Unsupported, cause, fix).in_file(entry.bundle().path().display())
    })
}
