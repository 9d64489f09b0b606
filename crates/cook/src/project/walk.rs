//! Lists the files under `assets/`.

use std::{
    fs,
    path::{Path, PathBuf},
};

use maquette_format::{AssetName, Problem, ProblemKind, Result};

use crate::source::SourceKind;

pub(super) struct Source {
    pub name: AssetName,
    pub path: PathBuf,
    pub kind: SourceKind,
    /// What is wrong with its name.
    pub fault: Option<Problem>,
}

#[derive(Default)]
pub(super) struct Listing {
    /// In name order.
    pub sources: Vec<Source>,
    /// Files of no kind that the cooker takes.
    pub others: Vec<AssetName>,
    pub warnings: Vec<Problem>,
}

impl Listing {
    /// Links are followed as long as they stay inside `root`.
    pub fn of(assets: &Path, root: &Path) -> Result<Self> {
        let mut listing = Self::default();
        if assets.is_dir() {
            listing.enter(assets, "", root, &mut Vec::new())?;
        } else {
            let fix = "make it beside maquette.toml, and put the game's levels and models in it";
            listing.skip("assets", "the game has no such folder", fix);
        }
        listing.sources.sort_by(|a, b| (&a.name, &a.path).cmp(&(&b.name, &b.path)));
        listing.others.sort();
        listing.warnings.sort_by_cached_key(Problem::to_string);
        for namesakes in listing.sources.chunk_by_mut(|a, b| a.name == b.name).filter(|group| group.len() > 1)
        {
            for at in 0..namesakes.len() {
                let cause = format!(
                    "its name differs from {:?} only in letter case or Unicode form, so they are one asset",
                    namesakes[(at + 1) % namesakes.len()].name
                );
                namesakes[at].fault = Some(Problem::invalid(cause, "rename or remove one of them"));
            }
        }
        Ok(listing)
    }

    fn skip(&mut self, name: &str, cause: &str, fix: &str) {
        self.warnings.push(Problem::new(ProblemKind::NotFound, cause, fix).warning().in_file(name));
    }

    /// `above` holds the real paths of the folders on the way here.
    fn enter(&mut self, folder: &Path, prefix: &str, root: &Path, above: &mut Vec<PathBuf>) -> Result<()> {
        let failed = |error| Problem::io("read", folder, &error);
        let real = folder.canonicalize().map_err(failed)?;
        let shown = if prefix.is_empty() { "assets" } else { prefix };
        if !real.starts_with(root) {
            self.skip(
                shown,
                "this link leads out of the game, so it is skipped",
                "copy the folder into assets/",
            );
            return Ok(());
        }
        if above.iter().any(|open| open.starts_with(&real)) {
            self.skip(
                shown,
                "this link leads to a folder that holds it, so it is skipped",
                "remove the link",
            );
            return Ok(());
        }
        above.push(real);
        for entry in fs::read_dir(folder).map_err(failed)? {
            let entry = entry.map_err(failed)?;
            let (file_name, path) = (entry.file_name(), entry.path());
            if is_litter(&file_name.to_string_lossy()) {
                continue;
            }
            let name = format!("{prefix}{}", file_name.to_string_lossy());
            let file_type = entry.file_type().map_err(failed)?;
            if file_type.is_dir() || (file_type.is_symlink() && path.is_dir()) {
                if let Err(problem) = self.enter(&path, &format!("{name}/"), root, above) {
                    self.warnings.push(problem.warning());
                }
                continue;
            }
            let name = AssetName::new(&name);
            match SourceKind::of(&name) {
                Some(kind) => {
                    let is_text = path.strip_prefix(root).ok().and_then(Path::to_str).is_some();
                    let fault =
                        (!is_text).then(|| Problem::invalid("its name is not valid Unicode", "rename it"));
                    self.sources.push(Source { name, path, kind, fault });
                }
                None => self.others.push(name),
            }
        }
        above.pop();
        Ok(())
    }
}

/// Hidden files, and what editors and archivers leave behind. Backups such as `a.png~` and `a.blend1` have no
/// extension that is cooked anyway.
fn is_litter(file_name: &str) -> bool {
    file_name.starts_with(['.', '~']) || file_name.ends_with('~') || file_name == "__MACOSX"
}
