//! Moving assets, and rewriting the files that name them. Only the names change in a file: its comments, layout,
//! line endings and encoding stay.

mod authored;
mod change;
mod exported;
mod finding;
mod moves;
mod request;
mod script;
mod users;

use std::{
    fs,
    ops::Range,
    path::{Path, PathBuf},
};

use change::{Change, Rewrite};
use exported::{Syntax, glb_with, json_of_glb};
use maquette_format::{AssetName, Problem, ProblemKind, Result};
use memchr::memmem;
use moves::{Moves, split_folder};
use rayon::prelude::*;
use request::Request;
pub(crate) use request::resolve;

use crate::{
    Job, Project, authored::GameFile, panics::without_panic, source::SourceKind, text::Encoding,
    world::TABLE_ENDING,
};

/// A stretch of a file, and what takes its place.
type Edit = (Range<usize>, Vec<u8>);

/// What a move or a mending comes to.
#[derive(Default)]
pub struct Moved {
    /// Each file's old name and its new one, in order.
    pub files: Vec<(AssetName, AssetName)>,
    /// The files that name them, each with its count of references, in order.
    pub rewritten: Vec<(AssetName, usize)>,
    pub warnings: Vec<Problem>,
}

/// Moves a file or a folder within a game's `assets/`. It changes everything or nothing.
pub fn move_asset(from: &Path, to: &Path) -> Result<Moved> {
    let request = Request::new(from, to)?;
    let (project, files) = (&request.project, request.project.file_names()?);
    let moves = Moves::new(&files, request.moved(&files)?);
    let folder = request.paths[0].is_dir().then_some(&request.names);
    let (mut change, moved) = Plan { project, moves: &moves, folder }.make(&files)?;
    change.rename = Some(request.paths.clone());
    project.carry_out(&change, moved)
}

impl Project {
    /// Mends the references to files that were moved by other means, and those in the wrong letter case.
    pub fn mend_references(&self) -> Result<Moved> {
        let (change, moved) = self.plan_mending(true)?;
        self.carry_out(&change, moved)
    }

    fn carry_out(&self, change: &Change, moved: Moved) -> Result<Moved> {
        change.carry_out(self.root())?;
        let arrived = moved.files.iter().map(|(_, new)| new);
        // The move is done, and a cache that cannot be written only fails to recognise the next.
        _ = self.remember_contents(arrived.chain(moved.rewritten.iter().map(|(name, _)| name)));
        Ok(moved)
    }

    /// What [`mend_references`](Self::mend_references) would do for moved files.
    pub fn stale_references(&self) -> Result<Moved> {
        self.plan_mending(false).map(|(_, moved)| moved)
    }

    fn plan_mending(&self, mends_case: bool) -> Result<(Change, Moved)> {
        let moved = self.moved_files()?;
        if moved.is_empty() && !mends_case {
            return Ok(Default::default());
        }
        let files = self.file_names()?;
        let mut moves = Moves::new(&files, moved);
        (moves.mends_case, moves.are_past) = (mends_case, true);
        Plan { project: self, moves: &moves, folder: None }.make(&files)
    }
}

struct Plan<'a> {
    project: &'a Project,
    moves: &'a Moves,
    folder: Option<&'a (AssetName, AssetName)>,
}

/// One file's part in a plan.
enum Need {
    Nothing,
    Rewrite(Rewrite, usize),
    Warning(Problem),
}

impl Plan<'_> {
    /// `files` are those on the disk now.
    fn make(&self, files: &[AssetName]) -> Result<(Change, Moved)> {
        let (assets, settings) = (self.project.assets_folder(), self.project.root().join(GameFile::NAME));
        let need_of = |file: &AssetName| {
            let new = self.moves.both(file).1;
            let paths = [file, new].map(|name| assets.join(name.as_str()));
            Ok((new.clone(), self.need(file, paths).map_err(|problem| problem.in_file(file))?))
        };
        let mut needs = files.par_iter().map(need_of).collect::<Result<Vec<_>>>()?;
        for path in self.project.play_tests() {
            let name =
                AssetName::new(&path.strip_prefix(self.project.root()).unwrap_or(&path).to_string_lossy());
            // A test that cannot be read fails by itself.
            let Ok(bytes) = fs::read(&path) else { continue };
            let edits = |text: &str| Ok(script::edits(text, &"".into(), self.moves));
            let need =
                self.text(bytes, [path.clone(), path], edits).map_err(|problem| problem.in_file(&name))?;
            needs.push((name, need));
        }
        let bytes = fs::read(&settings).map_err(|error| Problem::io("read", &settings, &error))?;
        let need = self.toml(bytes.clone(), [settings.clone(), settings]);
        let need = need.map_err(|problem| problem.in_file(GameFile::NAME))?;
        let after = if let Need::Rewrite(rewrite, _) = &need { &rewrite.bytes[1] } else { &bytes };

        let (mut change, mut moved) = (Change::default(), Moved::default());
        moved.files = self.moves.moved().map(|(old, new)| (old.clone(), new.clone())).collect();
        moved.files.sort();
        moved.warnings.extend(changed_settings(&bytes, after, &moved.files));
        needs.push((GameFile::NAME.into(), need));
        needs.sort_by(|a, b| a.0.cmp(&b.0));
        for (name, need) in needs {
            match need {
                Need::Nothing => {}
                Need::Warning(warning) => moved.warnings.push(warning.in_file(name).warning()),
                Need::Rewrite(rewrite, count) => {
                    change.rewrites.push(rewrite);
                    moved.rewritten.push((name, count));
                }
            }
        }
        Ok((change, moved))
    }

    fn need(&self, file: &AssetName, paths: [PathBuf; 2]) -> Result<Need> {
        let (kind, syntax) = (SourceKind::of(file), file.key().rsplit('.').next().and_then(Syntax::of));
        let names_nothing = kind.is_none_or(|kind| {
            matches!(kind, SourceKind::Image | SourceKind::Audio | SourceKind::Font | SourceKind::World)
        });
        if syntax.is_none() && names_nothing && !file.key().ends_with(TABLE_ENDING) || !paths[0].is_file() {
            return Ok(Need::Nothing);
        }
        let bytes = fs::read(&paths[0]).map_err(|error| Problem::io("read", &paths[0], &error))?;
        let assets = self.project.assets_folder();
        match (kind, syntax) {
            (_, Some(syntax)) => {
                let edits = syntax.edits(&bytes, file, self.moves, &assets);
                Ok(rewrite(paths, edits, bytes.clone(), bytes, |edited| edited))
            }
            (Some(SourceKind::Script), _) => {
                self.text(bytes, paths, |text| Ok(script::edits(text, file, self.moves)))
            }
            (Some(SourceKind::Shader), _) => {
                self.text(bytes, paths, |text| authored::shader_edits(text, file, self.moves))
            }
            (Some(SourceKind::Model), _) => Ok(match json_of_glb(&bytes) {
                Some(json) => {
                    let edits = Syntax::Packed.edits(json, file, self.moves, &assets);
                    let old = if edits.is_empty() { Vec::new() } else { bytes.clone() };
                    rewrite(paths, edits, old, json.into(), |edited| glb_with(&bytes, json.len(), edited))
                }
                None => self.fixed_model(file, &paths[0], &bytes),
            }),
            _ => self.toml(bytes, paths),
        }
    }

    fn toml(&self, bytes: Vec<u8>, paths: [PathBuf; 2]) -> Result<Need> {
        self.text(bytes, paths, |text| authored::toml_edits(text, self.moves, self.folder))
    }

    /// A file that cannot be read stops the move only if it seems to name something that moves.
    fn text(
        &self,
        bytes: Vec<u8>,
        paths: [PathBuf; 2],
        edits: impl Fn(&str) -> Result<Vec<Edit>>,
    ) -> Result<Need> {
        let encoding = Encoding::of(&bytes);
        let text = encoding.decode(&bytes);
        match text.clone().and_then(|text| Ok((edits(&text)?, text))) {
            Ok((edits, text)) => {
                let encode = |edited: Vec<u8>| encoding.encode(&String::from_utf8_lossy(&edited));
                Ok(rewrite(paths, edits, bytes, text.into(), encode))
            }
            Err(problem) => {
                let text = text.unwrap_or_else(|_| String::from_utf8_lossy(&bytes).into()).to_lowercase();
                let is_named = |old| text.contains(&split_folder(old).1.to_lowercase());
                if self.moves.moved().any(|(old, _)| is_named(old)) {
                    Err(problem)
                } else {
                    Ok(Need::Nothing)
                }
            }
        }
    }

    /// A model that cannot be rewritten gets a warning for what it will no longer find.
    fn fixed_model(&self, file: &AssetName, path: &Path, bytes: &[u8]) -> Need {
        let text = bytes.to_ascii_lowercase();
        let holds = |word: &str| memmem::find(&text, word.to_ascii_lowercase().as_bytes()).is_some();
        let is_image = |name: &AssetName| SourceKind::of(name) == Some(SourceKind::Image);
        // An image of another type, or one that comes nearer under the same name, may be found too.
        let may_find = |name: &AssetName| {
            is_image(name) && split_folder(name).1.rsplit_once('.').is_some_and(|(stem, _)| holds(stem))
        };
        let (old, new) = self.moves.both(file);
        let may_lose_image =
            old != new || self.moves.moved().any(|(old, new)| may_find(old) || may_find(new));
        let lost_image = || {
            let (assets, settings) = (self.project.assets_folder(), Default::default());
            let job = Job::new(file.clone(), path, self.project.root(), Some(&assets), &settings);
            let scene = without_panic(|| crate::import::read(&job)).ok()?;
            scene.images.iter().filter(|image| image.embedded.is_none()).find_map(|image| {
                let target = self.moves.lost_by(file, &image.paths, &assets, false)?;
                Some((
                    format!("its texture {:?} no longer leads to {target:?}", image.paths.first()?),
                    target,
                ))
            })
        };
        let is_named =
            |(old, _): &(&AssetName, &AssetName)| old.key().ends_with(".toml") && holds(split_folder(old).1);
        let named = self.moves.moved().filter(is_named).min();
        let lost = named.map(|(old, new)| (format!("it seems to name {old:?}"), new.clone()));
        lost.or_else(|| may_lose_image.then(lost_image)?).map_or(Need::Nothing, |(cause, new)| {
            let cause = format!("{cause}, and an FBX file cannot be rewritten");
            Need::Warning(Problem::new(
                ProblemKind::Unsupported,
                cause,
                format!("export it again with {new:?}"),
            ))
        })
    }
}

/// Applies `edits` to `decoded`, which `encode` turns back into a file like `old`.
fn rewrite(
    paths: [PathBuf; 2],
    mut edits: Vec<Edit>,
    old: Vec<u8>,
    decoded: Vec<u8>,
    encode: impl FnOnce(Vec<u8>) -> Vec<u8>,
) -> Need {
    if edits.is_empty() {
        return Need::Nothing;
    }
    edits.sort_by_key(|(span, _)| span.start);
    edits.dedup_by(|later, earlier| later.0.start < earlier.0.end);
    let (mut edited, mut done) = (Vec::with_capacity(decoded.len()), 0);
    for (span, new) in &edits {
        edited.extend([&decoded[done..span.start], new].concat());
        done = span.end;
    }
    edited.extend(&decoded[done..]);
    Need::Rewrite(Rewrite { paths, bytes: [old, encode(edited)] }, edits.len())
}

/// The warning for files that other globs match in their new place.
fn changed_settings(before: &[u8], after: &[u8], files: &[(AssetName, AssetName)]) -> Option<Problem> {
    let (before, after) = (GameFile::parse(before).ok()?, GameFile::parse(after).ok()?);
    // Materials differ by the move alone.
    let settings = |game: &GameFile, name| {
        let settings = game.settings_for(name).ok()?;
        let slots: Vec<String> = settings.materials.names().map(String::from).collect();
        Some((slots, crate::ImportSettings { materials: Default::default(), ..settings }))
    };
    let is_imported = |name| {
        matches!(
            SourceKind::of(name),
            Some(SourceKind::Model | SourceKind::Image | SourceKind::Audio | SourceKind::World)
        )
    };
    let (old, new) = files
        .iter()
        .find(|(old, new)| is_imported(old) && settings(&before, old) != settings(&after, new))?;
    let cause = format!("{new:?} has other import settings than it had as {old:?}");
    let fix = "change the globs under [import], if that is not meant";
    Some(Problem::new(ProblemKind::Invalid, cause, fix).warning().in_file(GameFile::NAME))
}
