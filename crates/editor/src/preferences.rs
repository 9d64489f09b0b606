//! What is remembered for each user, whatever the game.

use std::{fs, path::PathBuf};

use maquette_format::{Problem, Result};
use serde::{Deserialize, Serialize};

use crate::viewport::Options;

const VERSION: u32 = 1;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub version: u32,
    pub layout: serde_json::Value,
    pub viewport: Options,
    pub zoom: f32,
}

impl Default for Preferences {
    fn default() -> Self {
        Self { version: VERSION, layout: serde_json::Value::Null, viewport: Options::default(), zoom: 1.0 }
    }
}

/// Where the system keeps a user's settings.
pub fn usual_file() -> Option<PathBuf> {
    Some(maquette_format::files::user_folder("XDG_CONFIG_HOME", ".config")?.join("editor.json"))
}

/// The file, and what was last read from it or written to it.
pub struct Remembered {
    file: Option<PathBuf>,
    last: Preferences,
}

impl Remembered {
    /// A file that is missing, damaged or of another version gives the defaults.
    pub fn read(file: Option<PathBuf>) -> (Self, Preferences) {
        let bytes = file.as_ref().and_then(|file| fs::read(file).ok()).unwrap_or_default();
        let read = serde_json::from_slice(&bytes).ok().filter(|read: &Preferences| read.version == VERSION);
        let last = read.unwrap_or_default();
        (Self { file, last: last.clone() }, last)
    }

    pub fn write(&mut self, now: Preferences) -> Result<()> {
        let Some(file) = self.file.as_ref().filter(|_| now != self.last) else { return Ok(()) };
        self.last = now;
        let write = || {
            // Another editor may be reading it.
            let beside = file.with_extension(format!("{}.new", std::process::id()));
            file.parent().into_iter().try_for_each(fs::create_dir_all)?;
            fs::write(&beside, serde_json::to_vec_pretty(&self.last)?)?;
            maquette_format::files::rename(beside, file)
        };
        write().map_err(|error| Problem::io("write", file, &error).within("the layout is not remembered"))
    }
}
