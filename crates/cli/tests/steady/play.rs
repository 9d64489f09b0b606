//! Plays a game's own tests with a frame after each tick.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
    rc::Rc,
};

use maquette::{Backend, Engine, Result};
use maquette_cook::Project;
use maquette_format::AssetName;
use maquette_script::{PlayTest, Rig, Shot};
use tempfile::TempDir;

struct Screen<F>(F);

impl<F: Fn(&mut Engine)> Rig for Screen<F> {
    fn compare(&self, _: &mut Engine, _: &Shot) -> Result<()> {
        unreachable!("these games compare no pictures")
    }

    fn replay(&self, _: &mut Engine, _: &str) -> Result<()> {
        unreachable!("these games replay nothing")
    }

    fn show(&self, engine: &mut Engine) -> Result<()> {
        engine.draw().map(|()| self.0(engine))
    }
}

pub fn test(engine: &mut Engine, after_frame: impl Fn(&mut Engine) + 'static) -> PlayTest {
    PlayTest::new(engine, "tests/steady.luau", Rc::new(Screen(after_frame)))
}

/// Each by its path from the folder, in order.
fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for entry in folder.read_dir().unwrap().map(|entry| entry.unwrap()) {
        let own = PathBuf::from(entry.file_name());
        match entry.path().is_dir() {
            true => found.extend(files_in(&entry.path()).iter().map(|inside| own.join(inside))),
            false => found.push(own),
        }
    }
    found.retain(|path| !path.starts_with(".maquette"));
    found.sort();
    found
}

/// A cooked game in a temporary folder.
pub struct Sandbox {
    project: Project,
    _folder: TempDir,
}

impl Sandbox {
    fn cook(fill: impl FnOnce(&Path)) -> Self {
        let folder = tempfile::tempdir().unwrap();
        fill(folder.path());
        let project = Project::find(folder.path()).unwrap();
        assert_eq!(project.cook().unwrap().problems, []);
        Self { project, _folder: folder }
    }

    pub fn template(name: &str) -> Self {
        Self::cook(|root| {
            let made = Command::new(env!("CARGO_BIN_EXE_maquette"))
                .args(["new", "--template", name])
                .arg(root)
                .output();
            assert!(made.unwrap().status.success());
        })
    }

    pub fn demo() -> Self {
        let demo = maquette_testing::workspace().join("examples/demo");
        Self::cook(|root| {
            for file in files_in(&demo) {
                fs::create_dir_all(root.join(&file).parent().unwrap()).unwrap();
                fs::copy(demo.join(&file), root.join(&file)).unwrap();
            }
        })
    }

    pub fn engine(&self) -> Engine {
        let mut engine = self.engine_without_scripts();
        maquette::use_scripts(&mut engine);
        engine
    }

    pub fn engine_without_scripts(&self) -> Engine {
        let mut engine = Engine::with_backend(Backend::Noop);
        engine.scene().assets().mount(self.project.cooked_folder()).unwrap();
        engine.scene().load_level("main.level.toml").unwrap();
        engine
    }

    /// The name and the text of each file of tests.
    pub fn tests(&self) -> Vec<(String, String)> {
        let folder = self.project.root().join("tests");
        let read =
            |file: PathBuf| (file.display().to_string(), fs::read_to_string(folder.join(file)).unwrap());
        files_in(&folder).into_iter().map(read).collect()
    }

    pub fn cooked_names(&self) -> Vec<AssetName> {
        let files = files_in(&self.project.assets_folder());
        files.iter().map(|file| AssetName::new(&file.to_string_lossy())).collect()
    }

    pub fn play_each(&self, source: &str, after_frame: impl Fn(&mut Engine) + Clone + 'static) {
        for case in 0.. {
            let mut engine = self.engine();
            let mut test = test(&mut engine, after_frame.clone());
            let cases = test.open(&mut engine, source).unwrap();
            test.run_case(&mut engine, case).unwrap();
            if case + 1 == cases.len() {
                return;
            }
        }
    }
}
