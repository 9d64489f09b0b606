//! A move and the rewritten files that go with it, carried out whole or not at all.
//!
//! Everything is first written to a hidden folder, where a full disk does no harm. Only renames follow, and each
//! is undone if a later one fails.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use maquette_format::{Problem, ProblemKind, Result, files};

pub(super) struct Rewrite {
    /// Where the file is before the move, and after it.
    pub paths: [PathBuf; 2],
    /// What it holds now, and what it is to hold.
    pub bytes: [Vec<u8>; 2],
}

#[derive(Default)]
pub(super) struct Change {
    pub rename: Option<[PathBuf; 2]>,
    pub rewrites: Vec<Rewrite>,
}

impl Change {
    /// `root` is a folder on the same disk as the files.
    pub fn carry_out(&self, root: &Path) -> Result<()> {
        if self.rename.is_none() && self.rewrites.is_empty() {
            return Ok(());
        }
        let staging = root.join(format!(".moving-{}", std::process::id()));
        fs::create_dir_all(&staging).map_err(|error| Problem::io("write in", root, &error))?;
        let outcome = self.stage(&staging).and_then(|()| self.commit(&staging));
        _ = fs::remove_dir_all(&staging);
        outcome
    }

    fn stage(&self, staging: &Path) -> Result<()> {
        for (index, Rewrite { paths: [path, _], bytes }) in self.rewrites.iter().enumerate() {
            let failed = |error| Problem::io("rewrite", path, &error);
            let permissions = path.metadata().map_err(failed)?.permissions();
            if permissions.readonly() {
                let cause = "it must be rewritten, but it is read-only";
                let problem = Problem::new(ProblemKind::Io, cause, "make it writable, or check it out");
                return Err(problem.in_file(path.display()));
            }
            for (copy, bytes) in copies(staging, index).iter().zip(bytes) {
                let write = || -> io::Result<()> {
                    let mut file = fs::File::create(copy)?;
                    io::Write::write_all(&mut file, bytes)?;
                    file.set_permissions(permissions.clone())?;
                    file.sync_all()
                };
                write().map_err(failed)?;
            }
        }
        Ok(())
    }

    fn commit(&self, staging: &Path) -> Result<()> {
        let (mut undo, mut made): (Vec<[PathBuf; 2]>, Vec<&Path>) = Default::default();
        let mut rename_all = || {
            if let Some([from, to]) = &self.rename {
                made.extend(to.ancestors().skip(1).take_while(|folder| !folder.exists()));
                let folders = to.parent().into_iter().try_for_each(fs::create_dir_all);
                folders
                    .and_then(|()| files::rename(from, to))
                    .map_err(|error| Problem::io("move to", to, &error))?;
                undo.push([to.clone(), from.clone()]);
            }
            for (index, Rewrite { paths: [_, path], .. }) in self.rewrites.iter().enumerate() {
                let ([old, new], failed) =
                    (copies(staging, index), |error| Problem::io("rewrite", path, &error));
                // A link stays a link.
                let real = path.canonicalize().map_err(failed)?;
                files::rename(new, &real).map_err(failed)?;
                undo.push([old, real]);
            }
            Ok(())
        };
        rename_all().inspect_err(|_| {
            undo.iter().rev().for_each(|[from, to]| _ = files::rename(from, to));
            made.iter().for_each(|folder| _ = fs::remove_dir(folder));
        })
    }
}

/// Where the old and the new bytes of a rewrite wait.
fn copies(staging: &Path, index: usize) -> [PathBuf; 2] {
    ["old", "new"].map(|which| staging.join(format!("{index}.{which}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rename_that_fails_undoes_those_before_it() {
        let root = tempfile::tempdir().unwrap();
        let path = |name: &str| root.path().join(name);
        ["a", "b", "c"].into_iter().for_each(|name| fs::write(path(name), name).unwrap());
        let rewrite = |name: &str, after| Rewrite {
            paths: [path(name), path(after)],
            bytes: [name.into(), "new".into()],
        };
        let change = Change {
            rename: Some([path("a"), path("deep/er/a")]),
            rewrites: vec![rewrite("a", "deep/er/a"), rewrite("b", "b"), rewrite("c", "gone/c")],
        };
        assert!(change.carry_out(root.path()).is_err());
        assert_eq!(["a", "b", "c"].map(|name| fs::read_to_string(path(name)).unwrap()), ["a", "b", "c"]);
        assert_eq!(fs::read_dir(root.path()).unwrap().count(), 3);
    }
}
