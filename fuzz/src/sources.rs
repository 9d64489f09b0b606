//! The cooker's readers.

use std::path::Path;

use maquette::{Result, Severity};
use maquette_cook::{Compression, ImportSettings, Job, SourceKind, cook_regions};
use maquette_format::{AssetName, decode};
use maquette_testing::saves::{Layout, Save, region_file};
use maquette_voxel::Region;

use crate::{Target, fixture, read, scratch, write};

pub const COLLADA: Target = Target {
    seeds: || vec![read(fixture("game/assets/flag.dae")), read("examples/demo/assets/models/flight.dae")],
    feed: |bytes| cook("a.dae", bytes),
};

pub const GLTF: Target = Target {
    seeds: || {
        vec![read(fixture("game/assets/arm.gltf")), read("templates/third-person/assets/models/coin.glb")]
    },
    feed: |bytes| cook("a.gltf", bytes),
};

/// The same text is the model and its material library.
pub const OBJ: Target = Target {
    seeds: || vec![["game/assets/tile.obj", "game/assets/tile.mtl"].map(fixture).map(read).concat()],
    feed: |bytes| {
        write("tile.mtl", bytes);
        cook("a.obj", bytes)
    },
};

pub const LEVELS: Target = Target {
    seeds: || {
        let levels = ["examples/demo", "examples/hud", "templates/third-person", "tests/compat/0.1/game"];
        levels.map(|game| read(format!("{game}/assets/main.level.toml"))).into()
    },
    feed: |bytes| cook("a.level.toml", bytes),
};

pub const VOX: Target = Target {
    seeds: || vec![read(fixture("game/assets/steps.vox"))],
    feed: |bytes| cook_world(&write("a.vox", bytes)),
};

/// A compression byte and one chunk, which is read in its place and as a whole region file.
pub const REGIONS: Target = Target {
    seeds: || {
        let chunk = |layout| {
            let blocks =
                if layout <= Layout::Numeric { ["1", "53:2"] } else { ["stone", "oak_stairs[half=top]"] };
            let mut save = Save { signs: vec![([1, 2, 3], ["a", "b", "", ""])], ..Save::default() };
            save.fill([0, 0, 0], [3, 1, 3], blocks[0]).set([1, 2, 3], blocks[1]);
            save.chunk([0, 0], layout).to_bytes()
        };
        let layouts = [Layout::McRegion, Layout::Numeric, Layout::Straddling, Layout::Padded, Layout::Modern];
        let whole = region_file([([0, 0], maquette_testing::saves::zlib(&chunk(Layout::Modern)))]);
        layouts
            .map(|layout| [vec![3], chunk(layout)].concat())
            .into_iter()
            .chain([[vec![0], whole].concat()])
            .collect()
    },
    feed: |bytes| {
        let file = match bytes {
            [] => return Ok(()),
            [0, file @ ..] => file.into(),
            [method, payload @ ..] => region_file([([0, 0], (*method, payload.into()))]),
        };
        write("world/region/r.0.0.mca", &file);
        cook_world(&scratch().join("world"))
    },
};

fn with_job<T>(path: &Path, run: impl FnOnce(Job) -> T) -> T {
    let mut settings = ImportSettings::default();
    settings.compression = Compression::None;
    let name = AssetName::new(&path.file_name().unwrap().to_string_lossy());
    run(Job::new(name, path, scratch(), None, &settings))
}

fn cook(name: &str, bytes: &[u8]) -> Result<()> {
    let kind = SourceKind::of(&name.into()).unwrap();
    let problems = with_job(&write(name, bytes), |job| kind.run(&job))?;
    problems.into_iter().find(|problem| problem.severity() == Severity::Error).map_or(Ok(()), Err)
}

/// A skipped chunk counts as a refusal.
fn cook_world(path: &Path) -> Result<()> {
    let outcome = with_job(path, |job| cook_regions(&job).map(|()| job.finish()))?;
    for (name, bytes) in &outcome.assets {
        decode::<Region>(name, bytes).expect("the engine reads what the cooker writes");
    }
    outcome.problems.into_iter().next().map_or(Ok(()), Err)
}
