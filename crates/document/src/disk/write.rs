//! Writes a file whole or not at all.

use std::{
    fs,
    hash::{BuildHasher, RandomState},
    io::{self, Write},
    path::{Path, PathBuf},
};

use maquette_format::{Problem, ProblemKind, Result, files};

/// Sixteen hexadecimal digits that no other process will choose.
pub(super) fn random_name() -> String {
    format!("{:016x}", RandomState::new().hash_one(()))
}

/// Where the links at the end of `path` lead, whether or not a file is there.
fn behind_links(path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 40;
    let next = |path: &PathBuf| Some(path.parent()?.join(path.read_link().ok()?));
    std::iter::successors(Some(path.to_path_buf()), next).take(MOST_LINKS).last().unwrap_or_default()
}

/// A link stays a link, and the file keeps its permissions. `may_replace` is asked at the last moment.
pub(crate) fn replace(path: &Path, bytes: &[u8], may_replace: impl FnOnce() -> Result<()>) -> Result<()> {
    let (real, failed) = (behind_links(path), |error| Problem::io("write", path, &error));
    let permissions = real.metadata().ok().map(|metadata| metadata.permissions());
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        let problem =
            Problem::new(ProblemKind::Io, "it is read-only", "make it writable, or save under another name");
        return Err(problem.in_file(path.display()));
    }
    let folder = real.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // The cooker skips a name that starts with a dot.
    let draft = folder.join(format!(".{}.saving", random_name()));
    let write = || -> io::Result<()> {
        fs::create_dir_all(folder)?;
        let mut file = fs::File::create_new(&draft)?;
        permissions.into_iter().try_for_each(|permissions| file.set_permissions(permissions))?;
        file.write_all(bytes)?;
        file.sync_all()
    };
    write()
        .map_err(failed)
        .and_then(|()| may_replace())
        .and_then(|()| files::rename(&draft, &real).map_err(failed))
        .inspect_err(|_| _ = fs::remove_file(&draft))?;
    // Makes the rename last through a power cut, on the systems that can open a folder.
    _ = fs::File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

pub(crate) fn write_new(path: &Path, bytes: &[u8]) -> Result<()> {
    let taken = || {
        Problem::new(ProblemKind::Io, "it is there already", "choose another name").in_file(path.display())
    };
    replace(path, bytes, || if path.exists() { Err(taken()) } else { Ok(()) })
}
