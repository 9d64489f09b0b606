//! A game in a folder of a test's own.

use std::{fs, path::Path};

use maquette_cook::Project;

pub struct Game(tempfile::TempDir);

impl Game {
    /// A copy of `examples/c/windmill`, not yet cooked.
    pub fn windmill() -> Self {
        let game = Self(tempfile::Builder::new().prefix("a gäme ").tempdir().unwrap());
        let example = maquette_testing::workspace().join("examples/c/windmill");
        fs::copy(example.join("maquette.toml"), game.root().join("maquette.toml")).unwrap();
        fs::create_dir(game.root().join("assets")).unwrap();
        for file in fs::read_dir(example.join("assets")).unwrap().map(Result::unwrap) {
            fs::copy(file.path(), game.root().join("assets").join(file.file_name())).unwrap();
        }
        game
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn write(self, name: &str, text: &str) -> Self {
        fs::write(self.root().join(name), text).unwrap();
        self
    }

    pub fn project(&self) -> Project {
        Project::find(self.root()).unwrap()
    }

    pub fn cooked(self) -> Self {
        assert_eq!(self.project().cook().unwrap().problems, []);
        self
    }
}
