//! `cargo xtask dist`: the archive that gives a machine without Rust the tools, the player and the C library.

use std::{
    env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX, OS},
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use crate::{Result, cargo, failed, files_under, licenses, run, setup, target_folder, workspace};

/// These keep their paths in the archive, so that the manual's links lead somewhere.
const FOLDERS: [&str; 11] = [
    "include",
    "docs",
    "examples/blur",
    "examples/c",
    "examples/demo",
    "examples/extrude",
    "examples/hud",
    "examples/luajit",
    "examples/python",
    "examples/showcase",
    "examples/voxels",
];
const LINKED_FILES: [&str; 3] = [
    "CONTRIBUTING.md",
    "crates/cook/src/world/table/blocks.toml",
    "crates/cook/src/world/table/textures.toml",
];

pub fn build() -> Result {
    setup::install_missing(setup::Purpose::Draw);
    let mut build = cargo("build --locked --release --workspace --lib --bin maquette --bin maquette-player");
    run(build.arg("--target-dir").arg(target_folder()))?;
    assemble(&target_folder().join("release"))
}

/// Makes the archive of the programs in `built`, in a folder `dist` beside that one.
pub fn assemble(built: &Path) -> Result {
    licenses::update(true)?;
    let built = std::path::absolute(built).map_err(failed(built))?;
    let (out, name) =
        (built.with_file_name("dist"), format!("maquette-{}-{OS}-{ARCH}", env!("CARGO_PKG_VERSION")));
    let folder = out.join(&name);
    if folder.exists() {
        fs::remove_dir_all(&folder).map_err(failed(&folder))?;
    }
    for (from, inside) in contents(&built)? {
        let to = folder.join(inside).join(from.file_name().unwrap_or_default());
        to.parent().into_iter().try_for_each(fs::create_dir_all).map_err(failed(&to))?;
        fs::copy(&from, &to).map_err(failed(&from))?;
    }
    let notices = folder.join("tool-licenses.txt");
    fs::write(&notices, licenses::of_tools()?).map_err(failed(&notices))?;

    // Windows and macOS come with a tar too. That of Windows writes zip files; that of macOS must be told to add nothing.
    let archive = format!("{name}.{}", if cfg!(windows) { "zip" } else { "tar.gz" });
    run(Command::new("tar").args(["-acf", &archive, &name]).env("COPYFILE_DISABLE", "1").current_dir(&out))?;
    println!("{}", out.join(archive).display());
    Ok(())
}

/// Each file, and its folder in the archive.
fn contents(built: &Path) -> Result<Vec<(PathBuf, PathBuf)>> {
    let root = workspace();
    let programs = ["maquette", "maquette-player"].map(|name| built.join(format!("{name}{EXE_SUFFIX}")));
    let texts =
        ["README.md", "LICENSE-MIT", "LICENSE-APACHE", licenses::PLAYER_FILE].map(|name| root.join(name));
    let mut files: Vec<_> = programs.into_iter().chain(texts).map(|path| (path, PathBuf::new())).collect();

    let shared = format!("{DLL_PREFIX}maquette_c{DLL_SUFFIX}");
    let others: &[_] =
        if cfg!(windows) { &["maquette_c.dll.lib", "maquette_c.lib"] } else { &["libmaquette_c.a"] };
    files.extend([shared.as_str()].iter().chain(others).map(|name| (built.join(name), "lib".into())));

    let mut from_checkout = Vec::from(LINKED_FILES.map(|name| root.join(name)));
    for folder in FOLDERS {
        from_checkout.extend(files_under(&root.join(folder), &["__pycache__"])?);
    }
    for path in from_checkout {
        let inside = path.parent().and_then(|folder| folder.strip_prefix(&root).ok()).map(PathBuf::from);
        files.extend(
            inside.filter(|_| path.extension().is_none_or(|kind| kind != "sh")).map(|inside| (path, inside)),
        );
    }
    Ok(files)
}
