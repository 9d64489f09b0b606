//! Cooks, packs, loads and edits a generated game, and prints the times as a line of JSON.

mod generate;
mod saving;

use std::{
    fs,
    path::Path,
    thread,
    time::{Duration, Instant},
};

use generate::{GROUP, Generated};
use maquette::{Assets, Material, Model, Problem, Result};
use maquette_cook::{Project, Report, pack_bundle, pack_changes};
use maquette_format::AssetName;

/// Of each measurement that is repeated; the median counts.
const ROUNDS: usize = 5;

/// Cooks, packs, loads and edits a generated game, and prints the times as a line of JSON.
#[derive(clap::Parser)]
#[command(name = "maquette-bench assets")]
pub struct Options {
    /// Source files in the game
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(10..))]
    count: u32,
}

fn milliseconds(since: Instant) -> f64 {
    since.elapsed().as_secs_f64() * 1e3
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// The time of a cook, which must cook exactly `expected` files and find no problem.
fn timed_cook(project: &Project, expected: usize) -> Result<f64> {
    let start = Instant::now();
    let Report { cooked, problems, .. } = project.cook()?;
    let time = milliseconds(start);
    problems.into_iter().try_for_each(Err)?;
    let wrong = || Problem::invalid(format!("{cooked} files were cooked, and not {expected}"), "");
    (cooked == expected).then_some(time).ok_or_else(wrong)
}

/// The time to mount `place` and load every asset on one thread, in the level's order, and how many they are.
fn timed_load(place: &Path, game: &Generated) -> Result<(f64, usize)> {
    let (start, mut assets) = (Instant::now(), Assets::default());
    assets.mount(place)?;
    let load = |(model, material): &(String, String)| {
        Ok((assets.load::<Model>(&**model)?, assets.load::<Material>(&**material)?))
    };
    let _held = game.placed.iter().map(load).collect::<Result<Vec<_>>>()?;
    Ok((milliseconds(start), assets.loaded().values().sum()))
}

/// Repaints one image in a hundred, and returns the cooked size of those and the size of the patch.
fn patch(project: &Project, groups: usize, release: &Path, out: &Path) -> Result<(u64, u64)> {
    let mut random = fastrand::Rng::with_seed(2);
    let names: Vec<_> = (0..groups).step_by(20).map(|group| generate::image_name(group, 0)).collect();
    for name in &names {
        generate::write(&project.assets_folder().join(name), generate::small_picture(&mut random))?;
    }
    let patch = pack_changes(project.root(), release, None, out, &Project::cook)?;
    let cooked =
        names.iter().map(|name| project.cooked_folder().join(AssetName::new(name).cooked_file_name()));
    Ok((cooked.filter_map(|path| Some(fs::metadata(path).ok()?.len())).sum(), patch.bytes))
}

pub fn run(options: &Options) -> Result<()> {
    let folder = tempfile::tempdir().map_err(|error| Problem::io("write", &std::env::temp_dir(), &error))?;
    let (root, groups) = (folder.path().join("game"), options.count as usize / GROUP);
    let game = generate::game(&root, groups)?;
    let project = Project::find(&root)?;
    // Files younger than two seconds are always read, since a disk's clock may be that coarse.
    thread::sleep(Duration::from_millis(2100));
    let cold = timed_cook(&project, groups * GROUP + 1)?;
    let idle = median((0..ROUNDS).map(|_| timed_cook(&project, 0)).collect::<Result<_>>()?);

    let release = folder.path().join("release");
    let bundle = release.join("game.bundle");
    generate::write(&bundle, "")?;
    let bundle_bytes = pack_bundle(&project, &bundle, &Project::cook)?.bytes;
    let (mut loose, mut bundled, mut loaded) = (Vec::new(), Vec::new(), 0);
    for _ in 0..ROUNDS {
        for (place, times) in [(&project.cooked_folder(), &mut loose), (&bundle, &mut bundled)] {
            let time;
            (time, loaded) = timed_load(place, &game)?;
            times.push(time);
        }
    }
    let (loose, bundled) = (median(loose), median(bundled));
    let (changed_bytes, patch_bytes) =
        patch(&project, groups, &release, &folder.path().join("patch.bundle"))?;
    let saved = saving::measure(&project)?;
    println!(
        "{{\"engine\":\"maquette\",\"scene\":\"assets\",\"sources\":{},\"median_source_bytes\":{},\"cooked_assets\":{loaded},\
         \"cold_cook_ms\":{cold:.0},\"noop_cook_ms\":{idle:.1},\"texture_to_screen_ms\":{:.0},\"compressed_texture_to_screen_ms\":{:.0},\
         \"shader_to_screen_ms\":{:.0},\"material_to_screen_ms\":{:.0},\"load_loose_ms\":{loose:.1},\"load_bundle_ms\":{bundled:.1},\
         \"loose_over_bundle\":{:.2},\"bundle_bytes\":{bundle_bytes},\"changed_cooked_bytes\":{changed_bytes},\"patch_bytes\":{patch_bytes}}}",
        groups * GROUP,
        game.median_bytes,
        saved.texture,
        saved.compressed_texture,
        saved.shader,
        saved.material,
        loose / bundled,
    );
    Ok(())
}
