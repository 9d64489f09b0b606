//! `maquette pack`.

use std::{env, path::PathBuf};

use maquette_bundle::Role;
use maquette_cook::{Packed, Player, Project, pack_bundle, pack_changes, pack_folder};
use maquette_format::{Problem, ProblemKind, Result};

use crate::{bundles::in_units, cook::counted, progress::Bar};

/// For all that a player links, on any system. `cargo xtask licenses` writes them.
pub(crate) const LICENSES: &str = include_str!("../maquette-licenses.txt");

#[derive(clap::Args)]
pub struct Args {
    /// The game's folder or any folder inside it; for a mod, a folder of replacement files
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// The folder to make, or with a name that ends in .bundle, only that file
    #[arg(long, value_name = "OUT")]
    out: PathBuf,
    /// Pack only what differs from this packed game, as a patch or a mod
    #[arg(long, value_name = "RELEASE")]
    patch_of: Option<PathBuf>,
    /// Unless this is set, the whole game gives a patch and any other folder a mod
    #[arg(long = "as", value_name = "KIND", requires = "patch_of")]
    kind: Option<Kind>,
    /// Pack with this player: another system's archive of Maquette, its unpacked folder, or a Rust game's executable
    #[arg(long, value_name = "PATH", conflicts_with = "patch_of")]
    player: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    /// Also removes what DIR lacks
    Patch,
    /// Only adds and replaces
    Mod,
}

pub fn run(Args { dir, out, patch_of, kind, player }: Args) -> Result<()> {
    let cook = &|project: &Project| {
        let bar = Bar::default();
        project.cook_showing(&|progress| bar.show(progress))
    };
    let packed = if let Some(release) = patch_of {
        let role = kind.map(|kind| if matches!(kind, Kind::Patch) { Role::Patch } else { Role::Mod });
        pack_changes(&dir, &release, role, &out, cook)?
    } else if out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("bundle")) {
        if player.is_some() {
            let usage = "--player needs a folder for --out, and this is the name of a bundle\n";
            clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, usage).exit();
        }
        pack_bundle(&Project::find(&dir)?, &out, cook)?
    } else {
        let project = Project::find(&dir)?;
        pack_folder(&project, &Player::open(&player.map_or_else(own_player, Ok)?, LICENSES)?, &out, cook)?
    };
    crate::say(&format!("{}: {}", out.display(), summary(&packed)));
    let unnamed = format!("{}{}", maquette_format::Game::default().name, env::consts::EXE_SUFFIX);
    if packed.executable == Some(unnamed) {
        let cause = "the game has no name, so it shares its saves with every other such game";
        let note = Problem::invalid(cause, "give it a `name` in maquette.toml");
        note.with_severity(maquette_format::Severity::Note).print();
    }
    Ok(())
}

/// The one that was built and installed with this program, and so reads the same formats.
pub(crate) fn own_player() -> Result<PathBuf> {
    let player = maquette_player::own_folder()?.join(format!("maquette-player{}", env::consts::EXE_SUFFIX));
    if player.is_file() {
        return Ok(player);
    }
    let fix = "keep it beside `maquette`, as the archive and `cargo install` do";
    Err(Problem::new(ProblemKind::NotFound, "the player is missing", fix).in_file(player.display()))
}

fn summary(&Packed { role, added, replaced, removed, bytes, ref executable, .. }: &Packed) -> String {
    let size = in_units(bytes);
    match (role, executable) {
        (Role::Game, Some(name)) => {
            format!("the player \"{name}\", and {} in {size}", counted(added, "asset"))
        }
        (Role::Game, None) => format!("{} in {size}", counted(added, "asset")),
        _ if added + replaced + removed == 0 => {
            format!("an empty {}: once cooked, nothing differs from the release", role.as_str())
        }
        _ => format!(
            "a {} of {size} that adds {}, replaces {replaced} and removes {removed}",
            role.as_str(),
            counted(added, "asset")
        ),
    }
}
