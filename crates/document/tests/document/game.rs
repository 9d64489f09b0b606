//! A game in a temporary folder.

use std::{
    fs,
    path::{Path, PathBuf},
};

use maquette_cook::Project;
use maquette_document::{Document, Recovery};
use maquette_format::{AssetName, Cooked, decode};

pub const LEVEL: &str = "main.level.toml";
pub const TWO_NODES: &str = "# A room.\n\n[nodes.a]\nscale = 1\n\n[nodes.b]\nscale = 2  # big\n";

pub struct Game(tempfile::TempDir);

impl Game {
    pub fn with(level: impl AsRef<[u8]>) -> Self {
        let game = Self(tempfile::tempdir().unwrap());
        fs::create_dir(game.root().join("assets")).unwrap();
        fs::write(game.root().join("maquette.toml"), "").unwrap();
        game.write(level);
        game
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join("assets").join(name)
    }

    pub fn write(&self, level: impl AsRef<[u8]>) {
        fs::write(self.path(LEVEL), level).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn open(&self) -> Document {
        Document::open(self.root(), &self.path(LEVEL)).unwrap()
    }

    pub fn recoveries(&self) -> Vec<Recovery> {
        let (found, problems) = Recovery::find(self.root());
        assert_eq!(problems, []);
        found
    }

    pub fn cooked<T: Cooked>(&self, name: &str) -> T {
        let (project, name) = (Project::find(self.root()).unwrap(), AssetName::new(name));
        let report = project.cook().unwrap();
        let bytes = fs::read(project.cooked_folder().join(name.cooked_file_name()));
        decode(&name, &bytes.unwrap_or_else(|_| panic!("{:?}", report.problems))).unwrap()
    }
}
