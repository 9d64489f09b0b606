//! The kinds of source file, and the cooking of one of them.

use std::path::{Path, PathBuf};

use maquette_format::{AssetName, Problem, ProblemKind, Result, Severity};

use crate::{
    Compression, ImportSettings, Job, Outcome, Project, authored, image, model, panics::without_panic,
    project::Elsewhere, world,
};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum SourceKind {
    Model,
    Image,
    Audio,
    Font,
    Shader,
    Script,
    Material,
    Construct,
    Level,
    Input,
    /// A `.vox` file, or the folder of a Minecraft save.
    World,
}

impl SourceKind {
    /// By the way that a name ends. Other files are cooked only as part of one that names them.
    pub fn of(name: &AssetName) -> Option<Self> {
        let (stem, extension) = name.key().rsplit_once('.')?;
        match extension {
            // A `.d.luau` file declares types for an editor.
            "luau" if !stem.ends_with(".d") => Some(Self::Script),
            "wgsl" => Some(Self::Shader),
            "vox" => Some(Self::World),
            "toml" if stem.ends_with(".material") => Some(Self::Material),
            "toml" if stem.ends_with(".construct") => Some(Self::Construct),
            "toml" if stem.ends_with(".level") => Some(Self::Level),
            "toml" if stem.ends_with(".input") => Some(Self::Input),
            _ if crate::font::EXTENSIONS.contains(&extension) => Some(Self::Font),
            _ if crate::audio::EXTENSIONS.contains(&extension) => Some(Self::Audio),
            _ if model::EXTENSIONS.contains(&extension) => Some(Self::Model),
            _ => image::EXTENSIONS.contains(&extension).then_some(Self::Image),
        }
    }

    /// The work of [`cook`](Self::cook), with no guard against a panic.
    pub fn run(self, job: &Job) -> Result<Vec<Problem>> {
        match self {
            Self::Model => model::cook(job).map(|()| Vec::new()),
            Self::Image => image::cook(job).map(|()| Vec::new()),
            Self::Font => crate::font::cook(job).map(|()| Vec::new()),
            Self::Audio => crate::audio::cook(job).map(|()| Vec::new()),
            Self::Shader => authored::cook_shader(job).map(|()| Vec::new()),
            Self::Script => authored::cook_script(job).map(|()| Vec::new()),
            Self::Material => authored::cook_material(job),
            Self::Construct => authored::cook_construct(job),
            Self::Level => authored::cook_level(job),
            Self::Input => authored::cook_input_map(job),
            Self::World => world::cook(job),
        }
    }

    /// Runs the job. It has failed if one of the outcome's problems is an error, and then it has no assets.
    pub fn cook(self, job: Job) -> Outcome {
        let problems =
            without_panic(|| self.run(&job)).unwrap_or_else(|problem| vec![problem.in_file(&job.name)]);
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

/// The `assets/` that a file lies in, the file's import settings and the game's `[sources]`, if it is part of a game.
fn place_in_game(file: &Path) -> Result<Option<(PathBuf, ImportSettings, Vec<Elsewhere>)>> {
    let Ok(project) = Project::find(file) else { return Ok(None) };
    let assets = project.assets_folder();
    let Ok(inside) = file.strip_prefix(&assets) else { return Ok(None) };
    let path = project.root().join(authored::GameFile::NAME);
    let game = authored::GameFile::parse(
        &std::fs::read(&path).map_err(|error| Problem::io("read", &path, &error))?,
    )?;
    let settings = game.settings_for(&AssetName::new(&inside.to_string_lossy()))?;
    Ok(Some((assets, settings, Elsewhere::all(&game, project.root())?)))
}

/// Cooks one model, image or world in memory, uncompressed, and writing nothing. Under a game's `assets/` it gets its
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
    let name = AssetName::new(&path.file_name().or(real.file_name()).unwrap_or_default().to_string_lossy());
    let kind = if world::is_save(&real) { Some(SourceKind::World) } else { SourceKind::of(&name) };
    let (Some(kind @ (SourceKind::Model | SourceKind::Image | SourceKind::World)), Some(folder)) =
        (kind, real.parent())
    else {
        return Err(cannot_import(&real).in_file(path.display()));
    };
    let (folder, settings, elsewhere) =
        place_in_game(&real)?.unwrap_or_else(|| (folder.into(), Default::default(), Vec::new()));
    let settings = ImportSettings { compression: Compression::None, ..settings };
    let mut job = Job::new(name.clone(), &real, &folder, None, &settings);
    job.elsewhere = &elsewhere;
    let mut outcome = kind.cook(job);
    let is_read = |it: &&Elsewhere| outcome.inputs.iter().any(|input| input.starts_with(&it.folder));
    let notes = Vec::from_iter(elsewhere.iter().filter(is_read).filter_map(|it| it.note(&folder)));
    outcome.problems.extend(notes);
    Ok((name, outcome))
}

fn cannot_import(path: &Path) -> Problem {
    if world::has_extension(path, "mcworld") {
        return world::bedrock();
    }
    let (cause, fix) = match path.ancestors().skip(1).take(5).find(|folder| world::is_save(folder)) {
        Some(save) => {
            ("it is only a part of a Minecraft save", format!("name the whole folder, {}", save.display()))
        }
        None if path.is_dir() => {
            ("this folder is not a Minecraft save", "name the folder that holds level.dat and region/".into())
        }
        None => (
            "Maquette cannot import this kind of file",
            format!(
                "name a model or a world: a file that ends in .{} or .vox; `inspect` takes images and bundles too",
                model::EXTENSIONS.join(", .")
            ),
        ),
    };
    Problem::new(ProblemKind::Unsupported, cause, fix)
}
