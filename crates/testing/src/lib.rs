//! Internal to Maquette: what the tests of several crates share.

pub mod desktop;
pub mod fonts;
pub mod nbt;
pub mod saves;

use std::{
    env,
    io::Write,
    path::{Path, PathBuf},
};

/// The root of the checkout.
pub fn workspace() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this crate is in crates/").into()
}

/// The folder of other people's files, which is not part of the checkout. Without it the calling test says
/// that it skipped, or fails if `MAQUETTE_REQUIRE_CORPUS` is set.
pub fn corpus() -> Option<PathBuf> {
    let folder =
        env::var_os("MAQUETTE_CORPUS").map_or_else(|| workspace().join("../shared/corpus"), PathBuf::from);
    if let Ok(folder) = folder.canonicalize() {
        return Some(folder);
    }
    assert!(env::var_os("MAQUETTE_REQUIRE_CORPUS").is_none(), "no corpus at {}", folder.display());
    // Written past the test harness, which hides what passing tests print.
    let test = std::thread::current();
    let _ = writeln!(
        std::io::stderr(),
        "skipped {}: no corpus at {}",
        test.name().unwrap_or("a test"),
        folder.display()
    );
    None
}

/// Copies a folder without its hidden files, so that a test writes nothing into the checkout.
pub fn copy_game(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in from.read_dir().unwrap().map(Result::unwrap) {
        let (name, path) = (entry.file_name(), entry.path());
        match name.as_encoded_bytes() {
            [b'.', ..] => {}
            _ if path.is_dir() => copy_game(&path, &to.join(name)),
            _ => _ = std::fs::copy(path, to.join(name)).unwrap(),
        }
    }
}
