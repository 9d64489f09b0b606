//! `maquette pack`.

use std::{env, path::PathBuf};

use maquette_bundle::Role;
use maquette_cook::{Packed, Project, pack_bundle, pack_changes, pack_folder};
use maquette_format::{Problem, ProblemKind, Result};

use crate::{bundles::in_units, cook::counted, progress::Bar};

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
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    /// Also removes what DIR lacks
    Patch,
    /// Only adds and replaces
    Mod,
}

pub fn run(Args { dir, out, patch_of, kind }: Args) -> Result<()> {
    let cook = &|project: &Project| {
        let bar = Bar::default();
        project.cook_showing(&|progress| bar.show(progress))
    };
    let packed = if let Some(release) = patch_of {
        let role = kind.map(|kind| if matches!(kind, Kind::Patch) { Role::Patch } else { Role::Mod });
        pack_changes(&dir, &release, role, &out, cook)?
    } else if out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("bundle")) {
        pack_bundle(&Project::find(&dir)?, &out, cook)?
    } else {
        pack_folder(&Project::find(&dir)?, &player()?, &out, cook)?
    };
    crate::say(&format!("{}: {}", out.display(), summary(&packed)));
    Ok(())
}

/// The one that was built and installed with this program, and so reads the same formats.
fn player() -> Result<PathBuf> {
    let own = env::current_exe().and_then(|path| path.canonicalize());
    let own = own.map_err(|error| Problem::io("find", "maquette".as_ref(), &error))?;
    let player = own.with_file_name(format!("maquette-player{}", env::consts::EXE_SUFFIX));
    if player.is_file() {
        return Ok(player);
    }
    let fix = "keep it beside `maquette`; `cargo install --path crates/cli` installs both";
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
