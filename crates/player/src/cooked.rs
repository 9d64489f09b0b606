//! Before it is packed, a game written in Rust plays what `maquette cook` wrote, and follows `maquette cook --watch`.

use std::{
    collections::HashSet,
    env, fs,
    path::{Path, PathBuf},
    time::{Duration, Instant, SystemTime},
};

use maquette_format::{Header, Problem, ProblemKind, Result};
use maquette_runtime::Engine;

const BETWEEN_LOOKS: Duration = Duration::from_millis(50);

pub struct Cooked {
    folder: PathBuf,
    files: HashSet<(PathBuf, Option<SystemTime>)>,
    last_look: Instant,
    /// The folder's own time, which changes as the cooker moves a file in.
    changed: Option<SystemTime>,
    has_news: bool,
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|facts| facts.modified()).ok()
}

fn files_in(folder: &Path) -> HashSet<(PathBuf, Option<SystemTime>)> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries.map(|entry| (entry.path(), modified(&entry.path()))).collect()
}

impl Cooked {
    /// The game that holds the package which `cargo run` started, or else the current folder.
    pub fn find_game() -> Option<PathBuf> {
        let starts = [env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from), env::current_dir().ok()];
        let mut folders = starts.iter().flatten().flat_map(|start| start.ancestors());
        folders.find(|folder| folder.join("maquette.toml").is_file()).map(PathBuf::from)
    }

    pub fn mount(game: &Path, engine: &mut Engine) -> Result<Self> {
        let folder = game.join(".maquette").join("cooked");
        if !folder.is_dir() {
            let fix = "run `maquette cook` in it, or keep `maquette cook --watch` running";
            let problem = Problem::new(ProblemKind::NotFound, "this game has not been cooked", fix);
            return Err(problem.in_file(game.display()));
        }
        engine.scene().assets().mount(&folder)?;
        let (changed, files) = (modified(&folder), files_in(&folder));
        Ok(Self { folder, files, last_look: Instant::now(), changed, has_news: false })
    }

    /// Reloads what has been cooked, once the cooker has paused: a model and its meshes must change together.
    pub fn reload(&mut self, engine: &mut Engine) {
        if self.last_look.elapsed() < BETWEEN_LOOKS {
            return;
        }
        self.last_look = Instant::now();
        let before = std::mem::replace(&mut self.changed, modified(&self.folder));
        let had_news = std::mem::replace(&mut self.has_news, before != self.changed);
        if self.has_news || !had_news {
            return;
        }
        let known = std::mem::replace(&mut self.files, files_in(&self.folder));
        let name = |(path, _): &(PathBuf, _)| Some(Header::read(&fs::read(path).ok()?).ok()?.name);
        let mut names: Vec<_> = self.files.difference(&known).filter_map(name).collect();
        names.sort();
        for name in &names {
            engine.scene().assets().reload(name).unwrap_or_else(|problem| problem.print());
        }
        engine.note_reload();
        engine.scene().update();
    }
}
