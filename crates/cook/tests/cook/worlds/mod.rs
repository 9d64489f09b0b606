//! Worlds that the tests write, against the blocks that went into them.

mod damage;
mod saves;
mod table;
mod vox;

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use maquette_cook::cook_lone_file;
use maquette_format::{Problem, Result, decode};
use maquette_testing::saves::{Save, write_old};
use maquette_voxel::{BlockId, BlockKind, BlockState, CHUNK_CELLS, Region, Voxels, World, cell_position};

type Blocks = BTreeMap<[i32; 3], BlockState>;

/// A game, whose world is `assets/world`.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.settings("");
        folder
    }

    fn settings(&self, lines: &str) -> &Self {
        fs::write(self.0.path().join("maquette.toml"), format!("[import.'*']\n{lines}")).unwrap();
        self
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("assets").join(name)
    }

    fn save(&self) -> PathBuf {
        self.path("world")
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        write_old(&self.path(name), bytes.as_ref());
        self
    }

    fn cook(&self) -> Result<Cooked> {
        Cooked::of(&self.save())
    }
}

struct Cooked {
    voxels: Voxels,
    world: World,
    warnings: Vec<Problem>,
}

impl Cooked {
    fn of(path: &Path) -> Result<Self> {
        let (name, outcome) = cook_lone_file(path)?;
        let voxels: Voxels = decode(&name, outcome.bytes(&name).unwrap()).unwrap();
        let region = |name| decode::<Region>(name, outcome.bytes(name).unwrap()).unwrap();
        let mut world = World::new(voxels.table.clone()).unwrap();
        world.load_regions(voxels.regions.iter().map(|it| region(&it.asset))).unwrap();
        Ok(Self { voxels, world, warnings: outcome.problems })
    }

    fn blocks(&self) -> Blocks {
        let cells = self.world.bricks().flat_map(|(chunk, brick)| {
            (0..CHUNK_CELLS).map(move |cell| (chunk * 16 + cell_position(cell), brick.get(cell)))
        });
        let blocks = cells.filter(|(_, id)| *id != BlockId::AIR);
        blocks.map(|(at, id)| (at.to_array(), self.world.state(id).clone())).collect()
    }

    fn kind_at(&self, at: [i32; 3]) -> &BlockKind {
        self.world.kind(self.world.block(at.into())).unwrap()
    }

    /// Asserts that it has just these blocks, and no warning.
    #[track_caller]
    fn assert_is(&self, blocks: &Blocks) {
        assert_eq!(self.warnings, []);
        assert_same(&self.blocks(), blocks);
    }
}

fn blocks_of(save: &Save) -> Blocks {
    let all = save.columns.values().flatten().map(|(at, block)| (*at, block.parse().unwrap()));
    all.filter(|(_, state)| *state != BlockState::Air).collect()
}

#[track_caller]
fn assert_same(found: &Blocks, wanted: &Blocks) {
    let differs = found.keys().chain(wanted.keys()).find(|at| found.get(*at) != wanted.get(*at));
    assert_eq!(differs.map(|at| (at, found.get(at), wanted.get(at))), None, "place, found, wanted");
}

#[track_caller]
fn assert_says(problem: &Problem, words: &[&str]) {
    let text = problem.to_string();
    assert!(
        words.iter().all(|word| text.contains(word)) && !problem.fix().is_empty(),
        "{words:?} not in: {text}"
    );
}

#[track_caller]
fn assert_refused(cooked: Result<Cooked>, words: &[&str]) {
    assert_says(&cooked.err().expect("it is refused"), words);
}

/// Cuts the bytes short, or changes a few of them to what counts and tags are made of.
fn spoil(bytes: &[u8], random: &mut fastrand::Rng) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    if random.u8(..4) == 0 {
        bytes.truncate(random.usize(..bytes.len()));
        return bytes;
    }
    for _ in 0..random.u8(1..4) {
        // Next to a byte that is not zero, since most of a sparse world's bytes are.
        let from = random.usize(..bytes.len());
        let at = bytes[from..].iter().position(|byte| *byte != 0).map_or(from, |offset| from + offset);
        let value = [0, 0x7f, 0x80, 0xff, random.u8(..13), random.u8(..)][random.usize(..6)];
        bytes[at.saturating_sub(random.usize(..4))] = value;
    }
    bytes
}
