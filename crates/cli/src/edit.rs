//! `maquette edit`.

use std::path::PathBuf;

use maquette_cook::{Player, Project};
use maquette_editor::Setup;
use maquette_format::Result;

use crate::pack::{LICENSES, own_player};

#[derive(clap::Args)]
pub struct Args {
    /// The game's folder or any folder inside it
    #[arg(default_value = ".")]
    dir: PathBuf,
}

pub fn run(args: &Args) -> Result<()> {
    maquette_editor::run(Setup {
        project: Project::find(&args.dir)?,
        preferences: maquette_editor::preferences_file(),
        player: || Player::open(&own_player()?, LICENSES),
        data_folder: None,
    })
}
