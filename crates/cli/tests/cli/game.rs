//! A game in a temporary folder, and the command run on it.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::{Command, Output},
};

use maquette_format::{AssetName, Cooked, decode};
use serde_json::json;

pub const LEVEL: &str = "main.level.toml";

/// The one that the users' data folders start from.
pub const DATA_VARIABLE: &str =
    cfg_select! { windows => "APPDATA", target_os = "macos" => "HOME", _ => "XDG_DATA_HOME" };

pub struct Game(tempfile::TempDir);

pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!stderr.contains("panicked"), "{stderr}");
        Self { code: output.status.code().expect("not killed by a signal"), stdout, stderr }
    }
}

impl Ran {
    /// Cooked, fresh and failed, from `cook --json`.
    pub fn counts(&self) -> [u64; 3] {
        let object: serde_json::Value = serde_json::from_str(&self.stdout).unwrap();
        let counts = ["cooked", "fresh", "failed"].map(|name| object[name].as_u64().unwrap());
        assert_eq!(self.code, i32::from(counts[2] > 0), "{}", self.stderr);
        counts
    }

    /// Each error and warning, with its fix.
    pub fn problems(&self) -> Vec<String> {
        let joined = self.stderr.replace("\n  fix:", " fix:");
        joined
            .lines()
            .filter(|line| line.starts_with("error:") || line.starts_with("warning:"))
            .map(String::from)
            .collect()
    }
}

pub fn maquette() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_maquette"));
    // Windows keep recordings, which do not belong among those of whoever runs the tests.
    command.env(DATA_VARIABLE, env!("CARGO_TARGET_TMPDIR"));
    command
}

impl Game {
    pub fn without_files() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With default settings and one empty level.
    pub fn new() -> Self {
        let game = Self::without_files();
        game.write(LEVEL, "").write("maquette.toml", "");
        game
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    /// Of `maquette.toml`, or of a file under `assets/`.
    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(if name == "maquette.toml" { "" } else { "assets" }).join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    pub fn write_image(&self, name: &str, grey: u8) -> &Self {
        let mut bytes = Vec::new();
        png::Encoder::new(&mut bytes, 2, 2).write_header().unwrap().write_image_data(&[grey; 4]).unwrap();
        self.write(name, bytes)
    }

    /// Writes `STEM.gltf` and `STEM.bin`: the triangle `Body`, which has the stream `heat` and the slot `fur`; the
    /// triangle `Eye`, which has the slot `glass` and the custom properties `extras`; and the clip `Run`.
    pub fn write_model(&self, stem: &str, extras: serde_json::Value) -> &Self {
        let floats = [0_f32, 0., 0., 1., 0., 0., 0., 1., 0., 0., 0.5, 1.];
        let model = json!({
            "asset": { "version": "2.0" },
            "scenes": [{ "nodes": [0, 1] }],
            "nodes": [{ "name": "Body", "mesh": 0 }, { "name": "Eye", "mesh": 1, "extras": extras }],
            "meshes": [
                { "name": "Body", "primitives": [{ "attributes": { "POSITION": 0, "_HEAT": 1 }, "material": 0 }] },
                { "name": "Eye", "primitives": [{ "attributes": { "POSITION": 0 }, "material": 1 }] },
            ],
            "materials": [{ "name": "fur" }, { "name": "glass" }],
            "animations": [{
                "name": "Run",
                "samplers": [{ "input": 1, "output": 0 }],
                "channels": [{ "sampler": 0, "target": { "node": 0, "path": "translation" } }],
            }],
            "accessors": [
                { "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0] },
                { "bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 3, "type": "SCALAR", "min": [0], "max": [1] },
            ],
            "bufferViews": [{ "buffer": 0, "byteLength": 48 }],
            "buffers": [{ "uri": format!("{}.bin", stem.rsplit('/').next().unwrap()), "byteLength": 48 }],
        });
        self.write(&format!("{stem}.bin"), floats.map(f32::to_le_bytes).concat());
        self.write(&format!("{stem}.gltf"), model.to_string())
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        maquette().args(arguments).current_dir(self.root()).output().unwrap().into()
    }

    pub fn cook(&self) -> Ran {
        self.run(&["cook", "--json"])
    }

    pub fn cooked_path(&self, name: &str) -> PathBuf {
        self.root().join(".maquette/cooked").join(AssetName::new(name).cooked_file_name())
    }

    pub fn cooked<T: Cooked>(&self, name: &str) -> T {
        decode(&name.into(), &fs::read(self.cooked_path(name)).unwrap()).unwrap()
    }

    pub fn cooked_files(&self) -> BTreeMap<std::ffi::OsString, Vec<u8>> {
        let entries = fs::read_dir(self.root().join(".maquette/cooked")).unwrap().map(Result::unwrap);
        entries.map(|entry| (entry.file_name(), fs::read(entry.path()).unwrap())).collect()
    }

    /// Writes `marked` without its `§`, and asserts that cooking and checking each give one problem, at that mark,
    /// which holds all of `words`. The first of them is `error` or `warning`.
    pub fn assert_problem(&self, name: &str, marked: &str, words: &[&str]) {
        let before = &marked[..marked.find('§').unwrap()];
        let (line, column) =
            (before.split('\n').count(), before.rsplit('\n').next().unwrap().chars().count() + 1);
        self.write(name, marked.replace('§', ""));
        for ran in [self.run(&["check"]), self.cook()] {
            let (problems, start) = (ran.problems(), format!("{}: {name}:{line}:{column}: ", words[0]));
            let fits = |problem: &String| {
                problem.starts_with(&start) && words.iter().all(|word| problem.contains(word))
            };
            assert!(
                problems.len() == 1 && fits(&problems[0]),
                "{marked}\nwanted {start}{words:?}\n{}",
                ran.stderr
            );
            assert!(problems[0].contains(" fix: "), "{}", ran.stderr);
            assert_eq!(ran.code, i32::from(words[0] == "error"), "{marked}");
        }
    }

    pub fn assert_clean(&self) {
        for ran in [self.run(&["check"]), self.cook()] {
            assert_eq!((ran.code, ran.problems()), (0, Vec::new()));
        }
    }
}
