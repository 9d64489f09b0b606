//! What systems do differently with files.

use std::{
    borrow::Cow,
    env, fs, io,
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

/// Maquette's folder among this user's. On Linux that is where an XDG variable says, or else below `usual` at home.
pub fn user_folder(xdg_variable: &str, usual: &str) -> Option<PathBuf> {
    let variable = |name| env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let all = if cfg!(windows) {
        variable("APPDATA")?
    } else if cfg!(target_os = "macos") {
        env::home_dir()?.join("Library/Application Support")
    } else {
        variable(xdg_variable).or_else(|| Some(env::home_dir()?.join(usual)))?
    };
    Some(all.join("maquette"))
}

/// [`fs::rename`], which on Windows waits up to a second for a file that is held: a virus scanner or an indexer
/// opens each new file for a moment, in a way that keeps it from being moved or replaced.
pub fn rename(from: impl AsRef<Path>, to: impl AsRef<Path>) -> io::Result<()> {
    const SHARING_VIOLATION: i32 = 32;
    let is_held = |error: &io::Error| {
        cfg!(windows)
            && (error.kind() == io::ErrorKind::PermissionDenied
                || error.raw_os_error() == Some(SHARING_VIOLATION))
    };
    for doubling in 0..10 {
        match fs::rename(&from, &to) {
            Err(error) if is_held(&error) => thread::sleep(Duration::from_millis(1 << doubling)),
            outcome => return outcome,
        }
    }
    fs::rename(from, to)
}

/// A path as people write it, without the `\\?\` that Windows puts before a canonical one.
pub fn plain(path: &str) -> Cow<'_, str> {
    match path.strip_prefix(r"\\?\") {
        Some(rest) => rest.strip_prefix(r"UNC\").map_or(rest.into(), |share| format!(r"\\{share}").into()),
        None => path.into(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn canonical_paths_are_shown_as_people_write_them() {
        let shown = [r"\\?\C:\a b", r"\\?\UNC\host\share\a", "/a/b"].map(super::plain);
        assert_eq!(shown, [r"C:\a b", r"\\host\share\a", "/a/b"]);
    }
}
