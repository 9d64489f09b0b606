//! All that a game holds and all that is wrong with it, for an editor. It costs nothing until someone subscribes.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use maquette_format::{AssetName, Kind, Problem};

use crate::{
    check::Verdict,
    project::{Ledger, cooker::Cooker, is_litter, ledger::Row, report::distinct},
    source::SourceKind,
};

/// Changes within this time share one inventory.
const GATHERING: Duration = Duration::from_millis(50);

/// A file under `assets/`, or a save that counts as one.
#[derive(Clone, Debug)]
pub struct Stocked {
    pub name: AssetName,
    pub path: PathBuf,
    /// Nothing for a file that is not cooked by itself.
    pub kind: Option<Kind>,
    /// What it was cooked into, itself included.
    pub outputs: Vec<(AssetName, Kind)>,
    /// The other files under `assets/` that went into it.
    pub inputs: Vec<AssetName>,
}

#[derive(Clone, Default, Debug)]
pub struct Inventory {
    /// In name order.
    pub files: Vec<Stocked>,
    /// Empty ones too, in name order.
    pub folders: Vec<AssetName>,
    /// Those that stand now, file by file.
    pub problems: Vec<Problem>,
}

fn kind_of(source: SourceKind) -> Kind {
    match source {
        SourceKind::Model => Kind::Model,
        SourceKind::Image => Kind::Image,
        SourceKind::Audio => Kind::Audio,
        SourceKind::Font => Kind::Font,
        SourceKind::Shader => Kind::Shader,
        SourceKind::Script => Kind::Script,
        SourceKind::Material => Kind::Material,
        SourceKind::Construct => Kind::Construct,
        SourceKind::Level => Kind::Level,
        SourceKind::Input => Kind::Input,
        SourceKind::World => Kind::Voxels,
    }
}

fn stocked(Row { source, entry, .. }: &Row) -> Stocked {
    let outputs = entry.outputs.iter().filter_map(|(output, _)| {
        Some((output.name.clone(), *Kind::ALL.iter().find(|&&kind| output.is(kind))?))
    });
    let read = entry.inputs.iter().skip(1).filter(|(_, print)| print.content.is_some());
    let inputs =
        read.filter_map(|(path, _)| Some(AssetName::new(path.strip_prefix("assets").ok()?.to_str()?)));
    Stocked {
        name: source.name.clone(),
        path: source.path.clone(),
        kind: Some(kind_of(source.kind)),
        outputs: outputs.collect(),
        inputs: inputs.collect(),
    }
}

/// Links are not followed; the folders behind one are known by their files.
fn add_folders(folder: &Path, prefix: &str, ledger: &Ledger, found: &mut BTreeSet<AssetName>) {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    for entry in entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir())) {
        let own = entry.file_name().to_string_lossy().into_owned();
        let name = AssetName::new(&format!("{prefix}{own}"));
        if !is_litter(&own) && !ledger.rows.contains_key(&name) && !ledger.others.contains(&name) {
            add_folders(&entry.path(), &format!("{name}/"), ledger, found);
            found.insert(name);
        }
    }
}

impl Inventory {
    pub(super) fn of(cooker: &Cooker, ledger: &Ledger, verdict: &Verdict) -> Self {
        let others = ledger.others.iter().map(|name| Stocked {
            name: name.clone(),
            path: cooker.assets.join(name.as_str()),
            kind: None,
            outputs: Vec::new(),
            inputs: Vec::new(),
        });
        let mut files = Vec::from_iter(ledger.rows.values().map(stocked).chain(others));
        files.sort_by(|a, b| a.name.cmp(&b.name));

        let mut folders = BTreeSet::new();
        add_folders(&cooker.assets, "", ledger, &mut folders);
        for name in files.iter().map(|file| file.name.as_str()) {
            folders.extend(name.match_indices('/').map(|(slash, _)| AssetName::new(&name[..slash])));
        }
        let own = ledger.rows.values().flat_map(|row| &row.entry.problems);
        let problems = cooker.game.warnings.iter().chain(own).chain(verdict.problems.values().flatten());
        Self { files, folders: folders.into_iter().collect(), problems: distinct(problems) }
    }
}

pub(super) type Subscriber = Box<dyn Fn(Inventory) + Send>;

#[derive(Default)]
pub(super) struct Subscribers {
    all: Vec<Subscriber>,
    pub due: Option<Instant>,
}

impl Subscribers {
    pub fn add(&mut self, subscriber: Subscriber) {
        self.all.push(subscriber);
        self.due = Some(Instant::now());
    }

    pub fn note_change(&mut self) {
        if !self.all.is_empty() {
            self.due.get_or_insert_with(|| Instant::now() + GATHERING);
        }
    }

    pub fn tell(&mut self, take_stock: impl Fn() -> Inventory) {
        if self.due.take_if(|due| *due <= Instant::now()).is_some() {
            self.all.iter().for_each(|subscriber| subscriber(take_stock()));
        }
    }
}
