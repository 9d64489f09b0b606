//! Tries each stated limit just past its edge, and ten times a usual input, in a process with capped memory and time.

mod artists;
mod authored;
mod scripts;

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
    time::Instant,
};

use clap::Parser;
use maquette::{Backend, Engine, Problem, ProblemKind, Result, Severity};
use maquette_cook::Project;
use serde_json::{Value, json};

const LEVEL: &str = "main.level.toml";
/// Where ten times the input costs more than this, something grows faster than it should.
const MOST_GROWTH: f64 = 25.0;

/// Tries each stated limit just past its edge, under 4 GiB and 10 s, and ten times a usual input. It needs Linux's
/// `prlimit` and `timeout`.
#[derive(Parser)]
pub struct Options {
    /// Only the cases whose names hold this
    filter: Option<String>,
    /// Cook and play this game, and print what that cost and reported
    #[arg(long, hide = true)]
    game: Option<PathBuf>,
}

struct Case {
    name: &'static str,
    /// The most that is allowed, if it is this case's own limit.
    limit: Option<usize>,
    /// A count that real games have, where a larger one takes long enough to measure.
    usual: Option<usize>,
    write: fn(&Folder, usize),
}

const fn edge(name: &'static str, limit: usize, write: fn(&Folder, usize)) -> Case {
    Case { name, limit: Some(limit), usual: None, write }
}

const fn growth(name: &'static str, usual: usize, write: fn(&Folder, usize)) -> Case {
    Case { name, limit: None, usual: Some(usual), write }
}

impl Case {
    const fn usually(self, usual: usize) -> Self {
        Self { usual: Some(usual), ..self }
    }

    fn attempt(&self, count: usize) -> Value {
        let root = tempfile::tempdir().unwrap();
        let assets = Folder(root.path().join("assets"));
        assets.write(LEVEL, "").write("../maquette.toml", "");
        (self.write)(&assets, count);
        let mut capped = Command::new("prlimit");
        capped.args([&format!("--data={}", 4_u64 << 30), "timeout", "10"]).arg(env::current_exe().unwrap());
        let ran = capped.args(["limits", "--game"]).arg(root.path()).output().expect("prlimit is installed");
        serde_json::from_slice(&ran.stdout)
            .unwrap_or_else(|_| json!({ "said": format!("stopped: {}", ran.status) }))
    }
}

struct Folder(PathBuf);

impl Folder {
    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        maquette_testing::saves::write_old(&self.0.join(name), bytes.as_ref());
        self
    }

    /// Zeros follow `start`, and take no room on disk.
    fn write_sparse(&self, name: &str, start: &[u8], length: usize) {
        let file = fs::File::options().write(true).open(self.write(name, start).0.join(name));
        file.and_then(|file| file.set_len(length as u64)).unwrap();
    }

    /// A level of one node with these fields.
    fn node(&self, fields: &str) -> &Self {
        self.write(LEVEL, format!("[nodes.a]\n{fields}"))
    }
}

fn each(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).map(piece).collect()
}

fn cook_and_play(root: &Path) -> Result<Vec<Problem>> {
    let project = Project::find(root)?;
    let mut problems = project.cook()?.problems;
    if problems.iter().all(|problem| problem.severity() < Severity::Error) {
        let mut engine = Engine::with_backend(Backend::Noop);
        maquette::use_scripts(&mut engine);
        if root.join("run.replay").exists() {
            engine.replay(root.join("run.replay"))?;
        }
        engine.scene().assets().mount(project.cooked_folder())?;
        engine.scene().load_level(LEVEL)?;
        (0..2).for_each(|_| engine.tick());
        engine.draw()?;
        problems.extend(engine.scene().take_problems());
    }
    Ok(problems)
}

fn measure(root: &Path) {
    let start = Instant::now();
    let problems = cook_and_play(root).unwrap_or_else(|problem| vec![problem]);
    let said = problems.iter().find(|problem| problem.severity() >= Severity::Warning);
    let said = said.map(|problem| problem.cause().chars().take(140).collect::<String>());
    let (seconds, mib) = (start.elapsed().as_secs_f64(), crate::meter::peak_rss_mb());
    println!("{}", json!({ "seconds": seconds, "mib": mib, "said": said }));
}

pub fn run(options: &Options) -> Result<()> {
    if let Some(root) = &options.game {
        measure(root);
        return Ok(());
    }
    let cases = [authored::CASES, scripts::CASES, artists::CASES].into_iter().flatten();
    let mut failed = Vec::new();
    for case in cases.filter(|case| options.filter.as_ref().is_none_or(|filter| case.name.contains(filter))) {
        if let Some(limit) = case.limit {
            let past = case.attempt(limit + 1);
            println!("{}", json!({ "case": case.name, "count": limit + 1, "past": past }));
            failed.extend((past["said"].is_null() || past["seconds"].is_null()).then_some(case.name));
        }
        if let Some(usual) = case.usual {
            let [one, ten] = [usual, 10 * usual].map(|count| case.attempt(count));
            let ratios = ["seconds", "mib"].map(|cost| Some(ten[cost].as_f64()? / one[cost].as_f64()?));
            println!(
                "{}",
                json!({ "case": case.name, "count": 10 * usual, "ten_times": ten, "growth": ratios })
            );
            let holds =
                ten["said"].is_null() && ratios.iter().all(|ratio| ratio.is_some_and(|it| it < MOST_GROWTH));
            failed.extend((!holds).then_some(case.name));
        }
    }
    match failed.is_empty() {
        true => Ok(()),
        false => {
            Err(Problem::new(ProblemKind::Limit, format!("these did not hold: {}", failed.join(", ")), ""))
        }
    }
}
