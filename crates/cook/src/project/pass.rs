//! One pass over a game's sources, which either writes what it cooks or only checks it.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    fs,
    path::PathBuf,
    time::SystemTime,
};

use maquette_format::{AssetName, Game, Kind, Problem, ProblemKind, Result, encode};
use rayon::prelude::*;

use super::{
    Digest, Project, Report, digest,
    fingerprint::Fingerprint,
    index::{Entry, Index, summarise},
    store::Store,
    walk::{Listing, Source},
};
use crate::{
    Compression, ImportSettings, Job, Outcome,
    authored::GameFile,
    check::{self, Catalog, File, Verdict},
    findings::Findings,
    source::{SourceKind, is_error},
};

/// Importers and naga recurse, within their limits.
const STACK_BYTES: usize = 16 << 20;

pub(super) struct Pass<'a> {
    project: &'a Project,
    assets: PathBuf,
    cooked: PathBuf,
    /// Nothing for a check.
    store: Option<Store>,
    game: GameFile,
    game_digest: Digest,
    listing: Listing,
    old: Index,
}

/// What became of one source.
enum Fate {
    Fresh(Entry),
    /// With the bytes that the checks need, if they were not written.
    Cooked(Entry, Vec<(AssetName, Vec<u8>)>),
    Failed(Vec<Problem>),
}

impl Fate {
    fn entry(&self) -> Option<&Entry> {
        if let Self::Fresh(entry) | Self::Cooked(entry, _) = self { Some(entry) } else { None }
    }

    fn problems(&self) -> &[Problem] {
        match self {
            Self::Fresh(entry) | Self::Cooked(entry, _) => &entry.warnings,
            Self::Failed(problems) => problems,
        }
    }
}

impl<'a> Pass<'a> {
    pub fn new(project: &'a Project, store: Option<Store>) -> Result<Self> {
        let (assets, cooked) = (project.assets_folder(), project.cooked_folder());
        let path = project.root.join(GameFile::NAME);
        let bytes = fs::read(&path).map_err(|error| Problem::io("read", &path, &error))?;
        let (game, listing) = (GameFile::parse(&bytes)?, Listing::of(&assets, &project.root)?);
        let index = Some(project.cache_folder().join("index")).filter(|path| path.is_file());
        let old = Index::decode(&index.and_then(|path| fs::read(path).ok()).unwrap_or_default());
        Ok(Self { project, assets, cooked, store, game, game_digest: digest(&bytes), listing, old })
    }

    pub fn run(self) -> Result<Report> {
        let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build().map_err(|error| {
            Problem::new(ProblemKind::Io, format!("cannot start threads: {error}"), "close some programs")
        })?;
        let fates: Vec<Fate> = pool.install(|| {
            self.listing.sources.par_iter().map(|source| self.update(source)).collect::<Result<_>>()
        })?;

        let state = self.state(&fates);
        let verdict = match &self.old.verdict {
            Some((checked, verdict)) if *checked == state => verdict.clone(),
            _ => self.check(&fates),
        };
        let report = self.report(&fates, &verdict);
        if let Some(store) = &self.store {
            self.finish_folder(store, fates, (state, verdict))?;
        }
        Ok(report)
    }

    fn output_path(&self, name: &AssetName) -> PathBuf {
        self.cooked.join(name.cooked_file_name())
    }

    fn update(&self, source: &Source) -> Result<Fate> {
        if let Some(fault) = &source.fault {
            return Ok(Fate::Failed(vec![fault.clone().in_file(&source.name)]));
        }
        let is_imported = matches!(source.kind, SourceKind::Model | SourceKind::Image);
        let mut settings =
            if is_imported { self.game.settings_for(&source.name)? } else { ImportSettings::default() };
        let settings_digest = digest(format!("{settings:?}").as_bytes());
        if let Some(entry) = self.fresh_entry(source, settings_digest) {
            return Ok(Fate::Fresh(entry));
        }
        if self.store.is_none() {
            // These take most of a cook's time, and cannot fail.
            (settings.compression, settings.lods) = (Compression::None, false);
        }
        let started = SystemTime::now();
        let job =
            Job::new(source.name.clone(), &source.path, &self.project.root, Some(&self.assets), &settings);
        let outcome = source.kind.cook(job);
        if outcome.problems.iter().any(is_error) {
            return Ok(Fate::Failed(outcome.problems));
        }
        self.keep(outcome, settings_digest, started)
    }

    fn fresh_entry(&self, source: &Source, settings: Digest) -> Option<Entry> {
        let mut entry =
            self.old.entries.get(source.name.as_str()).filter(|old| old.settings == settings)?.clone();
        let root = &self.project.root;
        let unchanged =
            entry.inputs.iter_mut().all(|(path, print)| print.still_holds(&root.join(path), root))
                && entry
                    .outputs
                    .iter_mut()
                    .all(|(asset, print)| print.still_holds(&self.output_path(&asset.name), root));
        unchanged.then_some(entry)
    }

    fn keep(&self, outcome: Outcome, settings: Digest, started: SystemTime) -> Result<Fate> {
        let root = &self.project.root;
        let input = |path: &PathBuf| {
            let print = Fingerprint::of_input(path, root, outcome.digests.get(path).copied(), started);
            (path.strip_prefix(root).unwrap_or(path).into(), print)
        };
        let inputs = outcome.inputs.iter().map(input).collect();
        let (mut outputs, mut unwritten) = (Vec::new(), Vec::new());
        for (name, bytes) in outcome.assets {
            let (path, summary) = (self.output_path(&name), summarise(&name, &bytes));
            if let Some(store) = &self.store {
                store.write_if_changed(&path, &bytes)?;
            }
            let is_loaded =
                [Kind::Level, Kind::Material, Kind::Model, Kind::Shader].iter().any(|kind| summary.is(*kind));
            outputs.push((summary, Fingerprint::of_output(&path, &bytes)));
            if self.store.is_none() && is_loaded {
                unwritten.push((name, bytes));
            }
        }
        Ok(Fate::Cooked(Entry { settings, inputs, outputs, warnings: outcome.problems }, unwritten))
    }

    /// A digest of everything that the checks depend on.
    fn state(&self, fates: &[Fate]) -> Digest {
        let mut bytes = bytemuck::bytes_of(&self.game_digest).to_vec();
        for (source, fate) in self.listing.sources.iter().zip(fates) {
            bytes.extend([source.name.as_str().as_bytes(), &[0, fate.entry().is_some().into()]].concat());
            for entry in fate.entry().iter() {
                let prints = entry
                    .inputs
                    .iter()
                    .map(|input| &input.1)
                    .chain(entry.outputs.iter().map(|output| &output.1));
                prints.for_each(|print| bytes.extend(bytemuck::bytes_of(&print.content.unwrap_or_default())));
            }
        }
        self.listing.others.iter().for_each(|name| bytes.extend(name.as_str().bytes().chain([0])));
        digest(&bytes)
    }

    fn check(&self, fates: &[Fate]) -> Verdict {
        let unwritten: HashMap<&AssetName, &Vec<u8>> = fates
            .iter()
            .flat_map(|fate| if let Fate::Cooked(_, unwritten) = fate { &unwritten[..] } else { &[] })
            .map(|(name, bytes)| (name, bytes))
            .collect();
        let load = |name: &AssetName| match unwritten.get(name) {
            Some(bytes) => Some(bytes.to_vec()),
            None => fs::read(self.output_path(name)).ok(),
        };
        let files = self.listing.sources.iter().zip(fates).map(|(source, fate)| File {
            name: &source.name,
            path: &source.path,
            kind: source.kind,
            failed: fate.entry().is_none(),
        });
        let assets =
            fates.iter().filter_map(Fate::entry).flat_map(|entry| &entry.outputs).map(|output| &output.0);
        check::run(&Catalog::new(files, assets, &self.listing.others, &load), &self.game)
    }

    fn report(&self, fates: &[Fate], verdict: &Verdict) -> Report {
        let mut report = Report::default();
        let mut problems = Vec::new();
        let found_in = |name: &AssetName| verdict.problems.get(name).map_or(&[][..], Vec::as_slice);
        for (source, fate) in self.listing.sources.iter().zip(fates) {
            let own: Vec<&Problem> = fate.problems().iter().chain(found_in(&source.name)).collect();
            match fate {
                _ if own.iter().copied().any(is_error) => report.failed += 1,
                Fate::Fresh(_) => report.fresh += 1,
                _ => report.cooked += 1,
            }
            if source.kind == SourceKind::Level {
                let unreadable = fate.problems().iter().find(|problem| is_error(problem));
                report
                    .levels
                    .insert(source.name.clone(), unreadable.or(verdict.fatal.get(&source.name)).cloned());
            }
            problems.extend(own);
        }
        let start = self.check_start(&report);
        let of_game: Vec<&Problem> =
            self.game.warnings.iter().chain(found_in(&GameFile::NAME.into())).chain(&start).collect();
        report.failed += usize::from(of_game.iter().copied().any(is_error));

        // A broken library gives the same error in each shader that imports it.
        let mut seen = HashSet::new();
        let all = of_game.into_iter().chain(&self.listing.warnings).chain(problems);
        report.problems = all.filter(|problem| seen.insert(*problem)).cloned().collect();
        report
    }

    /// Assets can be cooked before the first level is written, so only a check takes a missing one for an error.
    fn check_start(&self, report: &Report) -> Vec<Problem> {
        let (start, mut findings) = (self.game.game.start.name(), Findings::default());
        let is_written = self.game.document.root().contains_key("start");
        if let Some(missing) = report.fatal_to(start).filter(|_| !report.levels.contains_key(start)) {
            let problem = || missing.within("`start`");
            if self.store.is_none() && is_written {
                findings.error(&["start"], problem);
            } else {
                findings.warning(&["start"], problem);
            }
        }
        findings.into_problems(GameFile::NAME, Some(&self.game.document))
    }

    /// Writes the settings, removes what no source made, and records the rest.
    fn finish_folder(&self, store: &Store, fates: Vec<Fate>, verdict: (Digest, Verdict)) -> Result<()> {
        let settings = AssetName::new(Game::ASSET);
        store.write_if_changed(&self.output_path(&settings), &encode(&settings, &self.game.game))?;

        let entries: BTreeMap<String, Entry> = (self.listing.sources.iter().zip(fates))
            .filter_map(|(source, fate)| match fate {
                Fate::Fresh(entry) | Fate::Cooked(entry, _) => Some((source.name.to_string(), entry)),
                Fate::Failed(_) => None,
            })
            .collect();
        let made = entries.values().flat_map(|entry| &entry.outputs).map(|output| &output.0.name);
        store.remove_all_but(
            &self.cooked,
            &made.chain([&settings]).map(AssetName::cooked_file_name).collect(),
        )?;

        let index = Index { entries, verdict: Some(verdict) };
        if index == self.old {
            return Ok(());
        }
        store.write_if_changed(&self.project.cache_folder().join("index"), &index.encode())
    }
}
