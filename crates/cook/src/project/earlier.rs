//! What is left of a source's last cook, for an importer that can keep the parts whose files have not changed.

use std::{
    fs,
    path::{Path, PathBuf},
};

use maquette_format::AssetName;

use super::{Digest, digest, entry::Entry, fingerprint::Inspector};

pub(crate) struct Earlier<'a> {
    /// Each file that was read, with its content if that is still the same.
    pub inputs: Vec<(PathBuf, Option<Digest>)>,
    entry: &'a Entry,
    cooked: &'a Path,
}

impl<'a> Earlier<'a> {
    pub(super) fn new(entry: &'a Entry, cooked: &'a Path, disk: &Inspector) -> Self {
        let inputs = entry.inputs.iter().cloned().map(|(path, mut print)| {
            let path = disk.root.join(path);
            let content = print.content.filter(|_| print.still_holds(&path, disk));
            (path, content)
        });
        Self { inputs: inputs.collect(), entry, cooked }
    }

    pub fn had_problem_in(&self, file: &str) -> bool {
        self.entry.problems.iter().any(|problem| problem.file() == Some(file))
    }

    /// The bytes of one of its assets, if the cooked folder still has them as they were written.
    pub fn output(&self, name: &AssetName) -> Option<Vec<u8>> {
        let outputs = &self.entry.outputs;
        let (_, print) = &outputs[outputs.binary_search_by(|(output, _)| output.name.cmp(name)).ok()?];
        let path = self.cooked.join(name.cooked_file_name());
        path.is_file().then(|| fs::read(path).ok())?.filter(|bytes| print.content == Some(digest(bytes)))
    }
}

#[cfg(test)]
mod tests {
    use maquette_testing::saves::{Layout, Save};

    use super::*;
    use crate::{
        project::{
            Project,
            cooker::{Cooker, Effort},
            store::Store,
            walk::Source,
        },
        source::SourceKind,
    };

    /// Cooking a region again gives the same bytes, so only a false record can show that it was not.
    #[test]
    fn a_region_whose_file_is_on_record_is_not_read_again() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("maquette.toml"), "").unwrap();
        let project = Project::find(folder.path()).unwrap();
        let (cooker, store) = (Cooker::new(&project).unwrap(), Store::open(&project, &|_| {}).unwrap());
        let source = Source::new("w".into(), cooker.assets.join("w"), SourceKind::World);
        let [mut old, new] = ["stone", "dirt"].map(|block| {
            Save::default().set([0; 3], block).set([512, 0, 0], block).write(&source.path, Layout::Modern);
            cooker.cook(&source, &Entry::default(), Effort::Full)
        });
        cooker.keep(&store, &source.name, &mut old).unwrap();
        let first = old.entry.inputs.iter().position(|(path, _)| path.ends_with("r.0.0.mca")).unwrap();
        old.entry.inputs[first] = new.entry.inputs[first].clone();

        let regions = |last: &Entry| cooker.cook(&source, last, Effort::Full).bytes.split_off(1);
        assert!(old.bytes[1] != new.bytes[1] && regions(&old.entry) == [&*old.bytes[1], &new.bytes[2]]);
        assert!(regions(&Entry { recipe: [0; 2], ..old.entry.clone() }) == new.bytes[1..]);
        fs::write(cooker.output_path(&"w#region/0.0".into()), &old.bytes[2]).unwrap();
        assert!(regions(&old.entry) == new.bytes[1..]);
    }
}
