//! The kinds of source file, and the cooking of one of them.

use std::path::{Path, PathBuf};

use maquette_format::{AssetName, Problem, ProblemKind, Result, Severity};

use crate::{
    Compression, ImportSettings, Job, Outcome, Project, authored, image, model, panics::without_panic,
};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum SourceKind {
    Model,
    Image,
    Shader,
    Material,
    Construct,
    Level,
}

impl SourceKind {
    /// By the way that a name ends. Other files are cooked only as part of one that names them.
    pub fn of(name: &AssetName) -> Option<Self> {
        let (stem, extension) = name.key().rsplit_once('.')?;
        match extension {
            "wgsl" => Some(Self::Shader),
            "toml" if stem.ends_with(".material") => Some(Self::Material),
            "toml" if stem.ends_with(".construct") => Some(Self::Construct),
            "toml" if stem.ends_with(".level") => Some(Self::Level),
            _ if model::EXTENSIONS.contains(&extension) => Some(Self::Model),
            _ => image::EXTENSIONS.contains(&extension).then_some(Self::Image),
        }
    }

    /// Runs the job. It has failed if one of the outcome's problems is an error, and then it has no assets.
    pub fn cook(self, job: Job) -> Outcome {
        let run = || match self {
            Self::Model => model::cook(&job).map(|()| Vec::new()),
            Self::Image => image::cook(&job).map(|()| Vec::new()),
            Self::Shader => authored::cook_shader(&job).map(|()| Vec::new()),
            Self::Material => authored::cook_material(&job),
            Self::Construct => authored::cook_construct(&job),
            Self::Level => authored::cook_level(&job),
        };
        let problems = without_panic(run).unwrap_or_else(|problem| vec![problem.in_file(&job.name)]);
        let mut outcome = job.finish();
        outcome.problems.extend(problems);
        if outcome.problems.iter().any(is_error) {
            outcome.assets.clear();
        }
        outcome
    }
}

pub(crate) fn is_error(problem: &Problem) -> bool {
    problem.severity() == Severity::Error
}

/// The `assets/` that a file lies in and the file's import settings, if it is part of a game.
fn place_in_game(file: &Path) -> Result<Option<(PathBuf, ImportSettings)>> {
    let Ok(project) = Project::find(file) else { return Ok(None) };
    let assets = project.assets_folder();
    let Ok(inside) = file.strip_prefix(&assets) else { return Ok(None) };
    let path = project.root().join(authored::GameFile::NAME);
    let bytes = std::fs::read(&path).map_err(|error| Problem::io("read", &path, &error))?;
    let settings =
        authored::GameFile::parse(&bytes)?.settings_for(&AssetName::new(&inside.to_string_lossy()))?;
    Ok(Some((assets, settings)))
}

/// Cooks one model or image in memory, uncompressed, and writing nothing. Under a game's `assets/` it gets its
/// import settings, and its textures are looked for in all of that folder.
pub fn cook_lone_file(path: &Path) -> Result<(AssetName, Outcome)> {
    let (name, outcome) = import_lone_file(path)?;
    match outcome.problems.iter().find(|problem| is_error(problem)) {
        Some(error) => Err(error.clone()),
        None => Ok((name, outcome)),
    }
}

/// The same, with the outcome of a job that failed too.
pub(crate) fn import_lone_file(path: &Path) -> Result<(AssetName, Outcome)> {
    let real = path.canonicalize().map_err(|error| Problem::io("read", path, &error))?;
    let name = AssetName::new(&path.file_name().unwrap_or_default().to_string_lossy());
    let (Some(kind @ (SourceKind::Model | SourceKind::Image)), Some(folder)) =
        (SourceKind::of(&name), real.parent())
    else {
        let fix = format!("name a model: a file that ends in .{}", model::EXTENSIONS.join(", ."));
        let problem = Problem::new(ProblemKind::Unsupported, "Maquette cannot import this kind of file", fix);
        return Err(problem.in_file(path.display()));
    };
    let (folder, settings) = place_in_game(&real)?.unwrap_or_else(|| (folder.into(), Default::default()));
    let settings = ImportSettings { compression: Compression::None, ..settings };
    Ok((name.clone(), kind.cook(Job::new(name, &real, &folder, None, &settings))))
}
