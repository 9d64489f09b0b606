//! Times `maquette cook` beside `assimp export` on a folder of models.
//!
//! Each tool gets one process and one thread for each model, and writes its own binary format. Both triangulate,
//! weld, make missing normals and tangents, and order triangles for the vertex cache. Assimp makes no levels of
//! detail and decodes no image, so only the models without images are like for like; the others are given too.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::Instant,
};

use maquette::{Model, Problem, ProblemKind, Result};
use maquette_cook::{cook_lone_file, model::EXTENSIONS};
use maquette_format::decode;
use serde_json::{Value, json};

const ASSIMP_STEPS: [&str; 6] = ["-fassbin", "-tri", "-jiv", "-gn", "-cts", "-icl"];
const PLAIN_SETTINGS: &str = "[import.\"*\"]\nlods = false\ncompression = \"none\"\n";

/// Times `maquette cook`, which must lie beside this program, and `assimp export`, and prints a line of JSON.
#[derive(clap::Parser)]
#[command(name = "cooking", bin_name = "maquette-bench cooking")]
pub struct Options {
    /// A folder with models in it, at any depth
    #[arg(long, value_name = "PATH")]
    models: PathBuf,
    /// Runs of each tool on each model, of which the fastest counts
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
}

/// Milliseconds for one model.
struct Timing {
    has_images: bool,
    assimp: f64,
    plain: f64,
    with_defaults: f64,
}

fn list_models(folder: &Path, found: &mut Vec<PathBuf>) -> Result<()> {
    for entry in folder.read_dir().map_err(|error| Problem::io("read", folder, &error))?.flatten() {
        let path = entry.path();
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            list_models(&path, found)?;
        } else if EXTENSIONS.contains(&extension.as_str()) {
            found.push(path);
        }
    }
    Ok(())
}

/// The fastest of `runs`, each with `output` removed first; nothing if the tool fails.
fn time(command: &mut Command, output: &Path, runs: u32) -> Result<Option<f64>> {
    command.env("RAYON_NUM_THREADS", "1").stdout(Stdio::null()).stderr(Stdio::null());
    let mut fastest = f64::INFINITY;
    for _ in 0..runs {
        let _ = fs::remove_dir_all(output).or_else(|_| fs::remove_file(output));
        let started = Instant::now();
        let status = command.status().map_err(|error| {
            let fix = "build the whole workspace, and install assimp (Debian's assimp-utils)";
            Problem::new(ProblemKind::Io, format!("cannot run {:?}: {error}", command.get_program()), fix)
        })?;
        fastest = fastest.min(started.elapsed().as_secs_f64() * 1e3);
        if !status.success() || !output.exists() {
            return Ok(None);
        }
    }
    Ok(Some(fastest))
}

/// Copies the model and the files that it reads into a game of its own, where both tools find them.
fn measure(model: &Path, maquette: &Path, runs: u32) -> Result<Option<Timing>> {
    let Ok((name, cooked)) = cook_lone_file(model) else { return Ok(None) };
    let has_images = !decode::<Model>(&name, cooked.bytes(&name)?)?.images.is_empty();
    let failed = |error| Problem::io("copy", model, &error);
    let (game, model) = (tempfile::tempdir().map_err(failed)?, model.canonicalize().map_err(failed)?);
    let assets = game.path().join("assets");
    for input in cooked.inputs.iter().filter(|input| input.is_file()) {
        let Some(inside) = model.parent().and_then(|folder| input.strip_prefix(folder).ok()) else {
            continue;
        };
        let copy = assets.join(inside);
        fs::create_dir_all(copy.parent().unwrap_or(&assets))
            .and_then(|()| fs::copy(input, &copy))
            .map_err(failed)?;
    }
    let cook = |settings: &str| {
        fs::write(game.path().join("maquette.toml"), settings).map_err(failed)?;
        time(Command::new(maquette).arg("cook").arg(game.path()), &game.path().join(".maquette"), runs)
    };
    let (source, exported) = (assets.join(name.as_str()), game.path().join("exported.assbin"));
    let assimp = time(
        Command::new("assimp").arg("export").args([&source, &exported]).args(ASSIMP_STEPS),
        &exported,
        runs,
    )?;
    let times = assimp.zip(cook(PLAIN_SETTINGS)?).zip(cook("")?);
    Ok(times.map(|((assimp, plain), with_defaults)| Timing { has_images, assimp, plain, with_defaults }))
}

fn summarise(timings: &[&Timing]) -> Value {
    let total = |of: fn(&Timing) -> f64| timings.iter().map(|timing| of(timing)).sum::<f64>();
    let rounded = |number: f64| (number * 100.0).round() / 100.0;
    let mut ratios: Vec<f64> = timings.iter().map(|timing| timing.assimp / timing.plain).collect();
    ratios.sort_by(f64::total_cmp);
    let (assimp, plain) = (total(|timing| timing.assimp), total(|timing| timing.plain));
    json!({
        "files": timings.len(),
        "assimp_ms": assimp.round(),
        "maquette_ms": plain.round(),
        "maquette_with_lods_and_compression_ms": total(|timing| timing.with_defaults).round(),
        "speedup": rounded(assimp / plain),
        "median_speedup": ratios.get(ratios.len() / 2).copied().map(rounded),
    })
}

pub fn run(options: &Options) -> Result<()> {
    let own = env::current_exe().map_err(|error| Problem::io("find", Path::new("maquette-bench"), &error))?;
    let maquette = own.with_file_name(format!("maquette{}", env::consts::EXE_SUFFIX));
    let (mut models, mut timings, mut left_out) = (Vec::new(), Vec::new(), Vec::new());
    list_models(&options.models, &mut models)?;
    models.sort();
    for model in &models {
        let name = model.strip_prefix(&options.models).unwrap_or(model).display().to_string();
        match measure(model, &maquette, options.runs)? {
            Some(timing @ Timing { assimp, plain, with_defaults, .. }) => {
                eprintln!(
                    "assimp {assimp:8.1} ms   maquette {plain:8.1} ms, {with_defaults:8.1} by default   {name}"
                );
                timings.push(timing);
            }
            None => left_out.push(name),
        }
    }
    let (with, without): (Vec<_>, Vec<_>) = timings.iter().partition(|timing| timing.has_images);
    let figures = json!({
        "scene": "cooking",
        "without_images": summarise(&without),
        "with_images": summarise(&with),
        "refused_by_either": left_out,
    });
    println!("{figures}");
    Ok(())
}
