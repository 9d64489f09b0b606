//! The cooked assets that go into a bundle. Those on disk stay there until they are written.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::BufWriter,
    path::PathBuf,
};

use maquette_bundle::{Blob, Role, State, Writer};
use maquette_format::{AssetName, Game, Header, Problem, Result, decode, strip_name};
use rayon::prelude::*;

use super::{Cook, import_rules, print_and_judge, unfinished::Unfinished};
use crate::Project;

/// About this many bytes of assets are in memory at once, while they are compressed.
const BATCH_BYTES: usize = 256 << 20;

pub(super) struct Asset {
    pub name: AssetName,
    pub kind: String,
    /// Of its bytes without its name.
    pub digest: blake3::Hash,
    size: usize,
    place: Place,
}

enum Place {
    Memory(Vec<u8>),
    File(PathBuf),
}

impl Asset {
    pub fn new(mut bytes: Vec<u8>) -> Result<Self> {
        let Header { name, kind, .. } = Header::read(&bytes)?;
        strip_name(&mut bytes);
        Ok(Self { name, kind, digest: blake3::hash(&bytes), size: bytes.len(), place: Place::Memory(bytes) })
    }

    fn in_file(path: PathBuf) -> Result<Self> {
        let bytes = fs::read(&path).map_err(|error| Problem::io("read", &path, &error))?;
        let asset = Self::new(bytes).map_err(|problem| problem.in_file(path.display()))?;
        Ok(Self { place: Place::File(path), ..asset })
    }

    pub fn bytes(&self) -> Result<Vec<u8>> {
        let path = match &self.place {
            Place::Memory(bytes) => return Ok(bytes.clone()),
            Place::File(path) => path,
        };
        let mut bytes = fs::read(path).map_err(|error| Problem::io("read", path, &error))?;
        strip_name(&mut bytes);
        if blake3::hash(&bytes) != self.digest {
            return Err(
                Problem::invalid("it changed while it was being packed", "pack again").in_file(&self.name)
            );
        }
        Ok(bytes)
    }
}

pub(super) struct Contents {
    pub assets: BTreeMap<AssetName, Asset>,
    pub game: Game,
    /// Keeps other cookers from the files.
    _lock: Box<dyn Sync>,
}

impl Contents {
    pub fn new(assets: impl IntoIterator<Item = Asset>, game: Game) -> Self {
        Self {
            assets: assets.into_iter().map(|asset| (asset.name.clone(), asset)).collect(),
            game,
            _lock: Box::new(()),
        }
    }

    /// Cooks and checks the game.
    pub fn of_game(project: &Project, cook: Cook) -> Result<Self> {
        // In this order the check finds everything fresh, and nothing is imported twice.
        cook(project)?;
        let (lock, checked) = (project.lock_cache()?, project.check()?);
        print_and_judge(&checked.problems)?;
        let folder = project.cooked_folder();
        let files = fs::read_dir(&folder).and_then(|files| files.map(|file| Ok(file?.path())).collect());
        let files: Vec<PathBuf> = files.map_err(|error| Problem::io("read", &folder, &error))?;
        let files = files.into_par_iter().filter(|path| !path.is_dir());
        let mut assets = files.map(Asset::in_file).collect::<Result<Vec<_>>>()?;
        assets.extend(import_rules::of_game(project)?);

        let name = AssetName::new(Game::ASSET);
        let settings = Asset::in_file(folder.join(name.cooked_file_name()))?;
        let game: Game = decode(&name, &settings.bytes()?)?;
        match checked.fatal_to(game.start.name()) {
            Some(problem) => Err(problem.within("`start`").in_file("maquette.toml")),
            None => Ok(Self { _lock: Box::new(lock), ..Self::new(assets, game) }),
        }
    }

    pub fn state(&self) -> State {
        let mut hasher = blake3::Hasher::new();
        for Asset { name, digest, .. } in self.assets.values() {
            hasher.update(&(name.key().len() as u64).to_le_bytes());
            hasher.update(name.key().as_bytes()).update(digest.as_bytes());
        }
        let mut state = State::default();
        hasher.finalize_xof().fill(&mut state);
        state
    }
}

/// Writes a bundle with this role, base and state, and returns its size.
pub(super) fn write(
    file: &Unfinished,
    (role, base, state): (Role, State, State),
    mut assets: &[&Asset],
    removed: &[AssetName],
) -> Result<u64> {
    let failed = |error| file.failed(&error);
    let out: BufWriter<&File> = BufWriter::with_capacity(1 << 20, file.file());
    let mut writer = Writer::new(out, role, base, state).map_err(failed)?;
    while !assets.is_empty() {
        let mut total = 0;
        let last = assets.iter().position(|asset| {
            total += asset.size;
            total >= BATCH_BYTES
        });
        let batch;
        (batch, assets) = assets.split_at(last.map_or(assets.len(), |last| last + 1));
        let blobs = batch.par_iter().map(|asset| asset.bytes().map(Blob::new)).collect::<Result<Vec<_>>>()?;
        for (asset, blob) in batch.iter().zip(blobs) {
            writer.add(&asset.name, &asset.kind, &blob)?.map_err(failed)?;
        }
    }
    removed.iter().try_for_each(|name| writer.remove(name))?;
    writer.finish().map_err(failed)?;
    Ok(file.file().metadata().map_err(failed)?.len())
}
