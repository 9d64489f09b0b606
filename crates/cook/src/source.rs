//! The kinds of source file, and the cooking of one of them.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    path::Path,
};

use maquette_format::{AssetName, Problem, ProblemKind, Result, Severity};

use crate::{Compression, ImportSettings, Job, Outcome, authored, image, model};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum SourceKind {
    Model,
    Image,
    Shader,
    Material,
    Level,
}

impl SourceKind {
    /// By the way that a name ends. Other files are cooked only as part of one that names them.
    pub fn of(name: &AssetName) -> Option<Self> {
        let (stem, extension) = name.key().rsplit_once('.')?;
        match extension {
            "wgsl" => Some(Self::Shader),
            "toml" if stem.ends_with(".material") => Some(Self::Material),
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

/// A bug in an importer then costs one file, and not the whole cook.
fn without_panic<T>(run: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Err(Problem::invalid(
            format!("a bug in Maquette stopped its import: {}", message.unwrap_or("no details")),
            "export the file again or in another format, and please report this",
        ))
    })
}

/// Cooks a model or an image that belongs to no game: in memory, uncompressed, and writing nothing.
pub fn cook_lone_file(path: &Path) -> Result<(AssetName, Outcome)> {
    let real = path.canonicalize().map_err(|error| Problem::io("read", path, &error))?;
    let name = AssetName::new(&path.file_name().unwrap_or_default().to_string_lossy());
    let (Some(kind @ (SourceKind::Model | SourceKind::Image)), Some(folder)) =
        (SourceKind::of(&name), real.parent())
    else {
        let fix = format!("name a model: a file that ends in .{}", model::EXTENSIONS.join(", ."));
        let problem = Problem::new(ProblemKind::Unsupported, "Maquette cannot import this kind of file", fix);
        return Err(problem.in_file(path.display()));
    };
    let settings = ImportSettings { compression: Compression::None, ..ImportSettings::default() };
    let outcome = kind.cook(Job::new(name.clone(), &real, folder, None, &settings));
    match outcome.problems.iter().find(|problem| is_error(problem)) {
        Some(error) => Err(error.clone()),
        None => Ok((name, outcome)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error_with_its_message() {
        let index = std::hint::black_box(7);
        let problem = without_panic(|| Ok([1, 2][index])).unwrap_err();
        assert!(is_error(&problem) && problem.cause().contains("the index is 7"), "{problem}");
    }
}
