//! Cooks one source of a game as its `maquette.toml` says, and keeps the result.

use std::{
    borrow::Cow,
    fs,
    path::{Path, PathBuf},
    time::SystemTime,
};

use maquette_format::{AssetName, Game, Header, Kind, Mesh, Problem, ProblemKind, Result, decode, encode};
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{
    Digest, Earlier, Elsewhere, Project, digest,
    entry::Entry,
    fingerprint::{Fingerprint, Inspector, Stamp},
    index::Record,
    store::Store,
    walk::Source,
};
use crate::{
    Compression, ImportSettings, Job, Outcome, authored::GameFile, check::Summary, source::SourceKind,
};

/// Changes whenever the cooker's code does.
const COOKER_VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "+", env!("MAQUETTE_COOKER_HASH"));
/// Importers and naga recurse, within their limits.
pub(super) const STACK_BYTES: usize = 16 << 20;

/// Threads to cook on; 0 asks for one on each core.
pub(super) fn threads(count: usize) -> Result<ThreadPool> {
    ThreadPoolBuilder::new().num_threads(count).stack_size(STACK_BYTES).build().map_err(no_threads)
}

pub(super) fn no_threads(error: impl std::fmt::Display) -> Problem {
    Problem::new(ProblemKind::Io, format!("cannot start threads: {error}"), "close some programs")
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Effort {
    /// Without compression and levels of detail, which take most of a cook's time and cannot fail.
    Draft,
    Full,
}

pub(super) struct Made {
    pub entry: Entry,
    /// For each of the entry's outputs.
    pub bytes: Vec<Vec<u8>>,
}

pub(super) struct Cooker {
    pub project: Project,
    pub assets: PathBuf,
    pub cooked: PathBuf,
    pub game: GameFile,
    pub game_digest: Digest,
    pub elsewhere: Vec<Elsewhere>,
    /// See [`Job::released`].
    pub released: foldhash::HashSet<AssetName>,
}

impl Source {
    /// Whether an importer reads it, which may take long. People write the other kinds.
    pub fn is_imported(&self) -> bool {
        matches!(
            self.kind,
            SourceKind::Model | SourceKind::Audio | SourceKind::Image | SourceKind::Font | SourceKind::World
        )
    }
}

impl Cooker {
    pub fn new(project: &Project) -> Result<Self> {
        let path = project.root.join(GameFile::NAME);
        let bytes = fs::read(&path).map_err(|error| Problem::io("read", &path, &error))?;
        let game_digest = digest(&[COOKER_VERSION.as_bytes(), &bytes].concat());
        Ok(Self { game_digest, ..Self::with_game(project, GameFile::parse(&bytes)?)? })
    }

    /// For a cook that keeps nothing, and so needs no digest of its settings.
    pub fn with_game(project: &Project, game: GameFile) -> Result<Self> {
        Ok(Self {
            elsewhere: Elsewhere::all(&game, &project.root)?,
            project: project.clone(),
            assets: project.assets_folder(),
            cooked: project.cooked_folder(),
            game,
            game_digest: Digest::default(),
            released: Default::default(),
        })
    }

    pub fn inspector(&self) -> Inspector<'_> {
        Inspector::reaching(&self.project.root, &self.elsewhere)
    }

    pub fn output_path(&self, name: &AssetName) -> PathBuf {
        self.cooked.join(name.cooked_file_name())
    }

    fn settings(&self, source: &Source) -> Result<ImportSettings> {
        if source.is_imported() {
            self.game.settings_for(&source.name)
        } else {
            Ok(ImportSettings::default())
        }
    }

    /// A digest of all that decides a source's outputs, but for files.
    pub fn recipe(&self, source: &Source) -> Digest {
        let (name, namesakes, settings) = (&source.name, source.namesakes.len(), self.settings(source));
        let elsewhere = Vec::from_iter(self.elsewhere.iter().map(|it| (&it.name, &it.folder)));
        // Models and images look in no other folder than their own.
        let elsewhere = match source.kind {
            SourceKind::World | SourceKind::Shader => format!("{elsewhere:?}"),
            _ => format!("{:?}", self.folder_of(source)),
        };
        digest(format!("{COOKER_VERSION} {namesakes} {settings:?} {elsewhere} {name}").as_bytes())
    }

    /// The folder of `[sources]` that a source lies in.
    fn folder_of(&self, source: &Source) -> Option<&Path> {
        let is_its_own =
            |it: &&Elsewhere| it.depth_in(&source.name).is_some() && source.path.starts_with(&it.folder);
        self.elsewhere.iter().find(is_its_own).map(|it| &*it.folder)
    }

    /// `last` is the entry that this cook replaces.
    pub fn cook(&self, source: &Source, last: &Entry, effort: Effort) -> Made {
        let (root, started) = (&self.project.root, SystemTime::now());
        let mut faults = source.faults(root);
        let mut settings = self.settings(source).map_err(|problem| faults.push(problem)).unwrap_or_default();
        if effort == Effort::Draft {
            (settings.compression, settings.lods) = (Compression::None, false);
        }
        let mut job = Job::new(source.name.clone(), &source.path, root, Some(&self.assets), &settings);
        if let (SourceKind::Model, Some(folder)) = (source.kind, self.folder_of(source)) {
            // It takes its textures in, as a lone model does.
            (job.root, job.assets_folder) = (folder, None);
        }
        let recipe = self.recipe(source);
        let earlier = (source.kind == SourceKind::World && last.recipe == recipe)
            .then(|| Earlier::new(last, &self.cooked, &self.inspector()));
        (job.released, job.elsewhere, job.earlier) =
            (Some(&self.released), &self.elsewhere, earlier.as_ref());
        job.depends_on(&source.path);
        let outcome = if faults.is_empty() {
            source.kind.cook(job)
        } else {
            Outcome { problems: faults, ..job.finish() }
        };

        let others = outcome.inputs.iter().filter(|path| **path != source.path);
        let inputs = [&source.path].into_iter().chain(others).map(|path| {
            let top = Elsewhere::top_of(path, root, &self.elsewhere).unwrap_or(root);
            let print = Fingerprint::of_input(path, top, outcome.sightings[path], started);
            (path.strip_prefix(root).unwrap_or(path).into(), print)
        });
        let outputs = outcome.assets.iter().map(|(name, bytes)| {
            (summarise(name, bytes), Fingerprint { content: Some(digest(bytes)), stamp: None })
        });
        let (inputs, outputs) = (inputs.collect(), outputs.collect());
        Made {
            entry: Entry { recipe, inputs, outputs, problems: outcome.problems },
            bytes: outcome.assets.into_iter().map(|(_, bytes)| bytes).collect(),
        }
    }

    /// Writes the outputs of a source that cooked, and then records them.
    pub fn keep(&self, store: &Store, name: &AssetName, Made { entry, bytes }: &mut Made) -> Result<()> {
        let paths: Vec<_> = entry.outputs.iter().map(|(asset, _)| self.output_path(&asset.name)).collect();
        store.write(paths.iter().cloned().zip(bytes.iter().map(Vec::as_slice)))?;
        // Nothing else should write these, so their stamps are trusted at once.
        entry.outputs.iter_mut().zip(&paths).for_each(|((_, print), path)| print.stamp = Stamp::now(path));
        store.append([Record::Source(name.as_str().into(), Cow::Borrowed(entry))])
    }

    /// The name and the cooked bytes of the game's settings.
    pub fn game_asset(&self) -> (AssetName, Vec<u8>) {
        let name = AssetName::new(Game::ASSET);
        (name.clone(), encode(&name, &self.game.game))
    }

    pub fn keep_game(&self, store: &Store) -> Result<()> {
        let (name, bytes) = self.game_asset();
        store.write([(self.output_path(&name), &bytes[..])])
    }
}

/// What the checks need of a cooked asset without loading it.
pub(super) fn summarise(name: &AssetName, bytes: &[u8]) -> Summary {
    let kind = Header::read(bytes).map(|header| header.kind).unwrap_or_default();
    let mesh = (kind == Kind::Mesh.as_str()).then(|| decode::<Mesh>(name, bytes).ok()).flatten();
    let morphs = mesh.iter().flat_map(|mesh| &mesh.morphs).map(|target| target.name.clone()).collect();
    let streams = mesh.into_iter().flat_map(|mesh| mesh.streams).map(|stream| stream.name).collect();
    Summary { name: name.clone(), kind, streams, morphs }
}
