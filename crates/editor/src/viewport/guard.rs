//! Keeps an asset that hangs or crashes the GPU from doing so again at every start.
//!
//! A file exists while each of the first pictures is being drawn. An editor that finds it draws only when asked to.

use std::{fs, path::PathBuf};

use maquette_cook::Project;

#[derive(Default)]
pub struct Guard {
    /// Nothing once a picture with every asset in it has come out.
    file: Option<PathBuf>,
    pub is_tripped: bool,
}

impl Guard {
    pub fn new(project: &Project) -> Self {
        let file = project.cooked_folder().with_file_name("drawing");
        Self { is_tripped: file.exists(), file: Some(file) }
    }

    /// Returns whether the picture that follows is watched.
    pub fn begin(&self) -> bool {
        // A game in a folder that cannot be written goes unguarded.
        self.file.as_ref().is_some_and(|file| {
            file.parent()
                .into_iter()
                .try_for_each(fs::create_dir_all)
                .and_then(|()| fs::write(file, ""))
                .is_ok()
        })
    }

    /// The GPU has finished that picture.
    pub fn end(&mut self, had_every_asset: bool) {
        self.file.iter().for_each(|file| _ = fs::remove_file(file));
        self.file.take_if(|_| had_every_asset);
    }
}
