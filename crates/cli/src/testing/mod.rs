//! `maquette test`: runs each play test in a fresh game, without a window.

mod pictures;

use std::{
    cell::RefCell,
    fs,
    path::{Path, PathBuf},
    process::ExitCode,
    rc::Rc,
};

use maquette::{Engine, Game};
use maquette_cook::{Project, Report, read_script};
use maquette_format::{AssetName, Problem, ProblemKind, Result};
use maquette_script::{PlayTest, Rig, Shot};

use crate::{progress::Bar, say};

#[derive(clap::Args)]
pub struct Args {
    /// The game's folder, any folder inside it, or one file of its tests
    #[arg(default_value = ".", value_name = "DIR | FILE")]
    path: PathBuf,
    /// Runs only the cases whose file or name has this text
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    /// Writes the screenshots that are missing or differ, in place of failing
    #[arg(long)]
    update: bool,
}

struct Files {
    project: Project,
    updates_pictures: bool,
    /// The level that the running case started in, and another that its recording starts in.
    level: RefCell<AssetName>,
    wanted_level: RefCell<Option<AssetName>>,
}

impl Files {
    /// A test is no more trusted than a script, so its paths stay inside the game's folder.
    fn inside(&self, folder: &str, name: &str) -> Result<PathBuf> {
        let path = AssetName::new(&format!("{folder}/{name}"));
        if path.as_str().starts_with("..") || name.contains(':') || Path::new(name).has_root() {
            return Err(Problem::invalid(
                format!("{name:?} is outside the game's folder"),
                format!("give a path from {folder}/"),
            ));
        }
        Ok(self.project.root().join(path.as_str()))
    }
}

impl Rig for Files {
    fn compare(&self, engine: &mut Engine, shot: &Shot) -> Result<()> {
        if AssetName::new(&shot.name).as_str().starts_with("..") {
            return Err(Problem::invalid(
                format!("{:?} is outside tests/screenshots", shot.name),
                "give a plain name",
            ));
        }
        let name = shot.name.trim_end_matches(".png");
        let path = |folder, ending| self.inside(folder, &format!("{name}{ending}.png"));
        let failures = ".maquette/failures";
        let paths = [path("tests/screenshots", "")?, path(failures, ".found")?, path(failures, ".diff")?];
        pictures::compare(engine, shot, &paths, self.updates_pictures)
    }

    fn replay(&self, engine: &mut Engine, path: &str) -> Result<()> {
        if engine.ticks() > 0 {
            return Err(Problem::invalid(
                "a recording starts at the first tick",
                "call test.replay before any tick passes",
            ));
        }
        let level = engine.replay(self.inside("tests", path)?)?.map(AssetName::from);
        // The run must begin as the recorded one did, to the last handle, so the case starts over in that level.
        if let Some(level) = level.filter(|level| *level != *self.level.borrow()) {
            let cause = format!("the recording starts in {level:?}");
            self.wanted_level.replace(Some(level));
            return Err(Problem::invalid(cause, "play one recording in each case"));
        }
        Ok(())
    }
}

struct Runner<'a> {
    files: Rc<Files>,
    report: &'a Report,
    filter: &'a str,
    remarks: Vec<Problem>,
    passed: usize,
    failed: usize,
}

impl Runner<'_> {
    /// A new game in which the file's top level has run, and the cases that it declared.
    fn open(
        &self,
        file: &str,
        source: &str,
        level: Option<AssetName>,
    ) -> Result<(Engine, PlayTest, Vec<String>)> {
        let mut engine = Engine::new();
        let assets = engine.scene().assets();
        assets.mount(self.files.project.cooked_folder())?;
        let game = assets.load::<Game>(Game::ASSET)?.get();
        let level = level.unwrap_or_else(|| game.start.name().clone());
        // A game need have no first level, if its tests load their own.
        if self.report.has_level(&level) {
            self.report.fatal_to(&level).map_or_else(|| engine.scene().load_level(level.clone()), Err)?;
        }
        self.files.level.replace(level);
        engine.set_size(game.window.size.x, game.window.size.y);
        let mut test = PlayTest::new(&mut engine, file, self.files.clone());
        let cases = test.open(&mut engine, source)?;
        Ok((engine, test, cases))
    }

    /// Runs the top level and then the case that `choose` picks, if any. Returns all the cases' names.
    fn attempt(
        &mut self,
        file: &str,
        source: &str,
        choose: impl Fn(&[String]) -> Option<usize>,
    ) -> (Vec<String>, Result<()>) {
        let mut once = |level| match self.open(file, source, level) {
            Ok((mut engine, mut test, cases)) => {
                let outcome = choose(&cases).map_or(Ok(()), |case| test.run_case(&mut engine, case));
                for remark in test.remarks {
                    if !self.remarks.contains(&remark) {
                        remark.print();
                        self.remarks.push(remark);
                    }
                }
                (cases, outcome, self.files.wanted_level.take())
            }
            Err(problem) => (Vec::new(), Err(problem), self.files.wanted_level.take()),
        };
        let (cases, outcome, _) = match once(None) {
            (_, _, Some(level)) => once(Some(level)),
            done => done,
        };
        (cases, outcome)
    }

    fn count(&mut self, name: &str, outcome: Result<()>) {
        say(&format!(
            "{} {}",
            if outcome.is_ok() { "ok    " } else { "FAILED" },
            name.replace(char::is_control, " ")
        ));
        *if outcome.is_ok() { &mut self.passed } else { &mut self.failed } += 1;
        outcome.unwrap_or_else(|problem| problem.print());
    }

    fn run_file(&mut self, path: &Path) {
        let file =
            path.strip_prefix(self.files.project.root()).unwrap_or(path).to_string_lossy().replace('\\', "/");
        let bytes = fs::read(path).map_err(|error| Problem::io("read", path, &error));
        let script = match bytes.and_then(|bytes| read_script(&bytes)) {
            Ok(script) => script,
            Err(problem) => return self.count(&file, Err(problem.in_file(&file))),
        };
        let (filter, mut from) = (self.filter, 0);
        loop {
            let is_wanted = |name: &String| file.contains(filter) || name.contains(filter);
            let next = |cases: &[String]| (from..cases.len()).find(|&case| is_wanted(&cases[case]));
            let (cases, outcome) = self.attempt(&file, script.source(), next);
            let Some(case) = next(&cases) else {
                if cases.is_empty() && (file.contains(filter) || outcome.is_err()) {
                    self.count(&file, outcome);
                }
                return;
            };
            self.count(&format!("{file}: {}", cases[case]), outcome);
            if !cases[case + 1..].iter().any(is_wanted) {
                return;
            }
            from = case + 1;
        }
    }
}

pub fn run(Args { path, filter, update }: &Args) -> Result<ExitCode> {
    let path = path.canonicalize().map_err(|error| Problem::io("open", path, &error))?;
    let project = Project::find(&path)?;
    let is_one = path.is_file() && path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("luau"));
    let paths = if is_one { vec![path] } else { project.play_tests() };
    let bar = Bar::default();
    let report = project.cook_showing(&|progress| bar.show(progress))?;
    drop(bar);
    report.print_problems();

    let (level, wanted_level) = Default::default();
    let files = Rc::new(Files { project, updates_pictures: *update, level, wanted_level });
    let filter = filter.as_deref().unwrap_or_default();
    let mut runner = Runner { files, report: &report, filter, remarks: Vec::new(), passed: 0, failed: 0 };
    paths.iter().for_each(|path| runner.run_file(path));
    let Runner { passed, failed, .. } = runner;
    if passed + failed == 0 {
        let cause = if paths.is_empty() {
            "the game has no play tests".into()
        } else {
            format!("no test has {filter:?} in its name")
        };
        return Err(Problem::new(
            ProblemKind::NotFound,
            cause,
            "a play test is a .luau file in the game's tests/ folder",
        ));
    }
    say(&format!("{passed} passed, {failed} failed"));
    if report.failed > 0 {
        say("but the game has the errors above");
    }
    Ok(if failed + report.failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
