//! What an editor asks of the code that moves assets: who names a file, and what a move makes of unsaved text.

use std::fs;

use maquette_format::{AssetName, Result};
use rayon::prelude::*;

use super::{Moved, Need, Plan, authored, moves::Moves, rewrite};
use crate::{Project, authored::GameFile, source::SourceKind};

impl Project {
    /// The authored files, scripts and shaders that name `file` or a part of it, each with how often, in name order.
    /// They are those that renaming it would rewrite.
    pub fn users_of(&self, file: &AssetName) -> Result<Vec<(AssetName, usize)>> {
        use SourceKind::*;
        let (mut files, assets) = (self.file_names()?, self.assets_folder());
        // A world that lies elsewhere is not among them.
        files.push(file.clone());
        files.sort();
        files.dedup();
        let moves = Moves::new(&files, vec![(file.clone(), format!("{file} renamed").into())]);
        let plan = Plan { project: self, moves: &moves, folder: None };
        let count = |user: &AssetName, need: Result<Need>| match need {
            Ok(Need::Rewrite(_, count)) => Some((user.clone(), count)),
            _ => None,
        };
        let is_text = |user: &&AssetName| {
            *user != file
                && matches!(SourceKind::of(user), Some(Level | Construct | Material | Script | Shader))
        };
        let in_file =
            |user: &AssetName| count(user, plan.need(user, [(); 2].map(|()| assets.join(user.as_str()))));
        let mut users: Vec<_> = files.par_iter().filter(is_text).filter_map(in_file).collect();
        let settings = self.root().join(GameFile::NAME);
        let bytes = fs::read(&settings).unwrap_or_default();
        users.extend(count(&GameFile::NAME.into(), plan.toml(bytes, [settings.clone(), settings])));
        Ok(users)
    }
}

impl Moved {
    /// The text of an authored file as this move would have rewritten it, if that differs.
    pub fn rewritten_toml(&self, text: &str) -> Result<Option<String>> {
        let edits = authored::toml_edits(text, &Moves::new(&[], self.files.clone()), None)?;
        Ok(match rewrite(Default::default(), edits, Vec::new(), text.into(), |edited| edited) {
            Need::Rewrite(rewrite, _) => Some(String::from_utf8_lossy(&rewrite.bytes[1]).into()),
            _ => None,
        })
    }
}
