//! Draws one benchmark scene without a window and prints its figures as a line of JSON.
//!
//! `docs/performance.md` describes the scenes and the method.

mod assets;
mod cooking;
mod editor;
mod limits;
mod meter;
mod play_test;
mod scenes;
mod scripts;
mod versus;
mod voxels;

use std::{path::PathBuf, process::ExitCode, time::Instant};

use clap::{Parser, ValueEnum};
use maquette::{Backend, Engine, Problem, ProblemKind, Result};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Device {
    /// Draw for real
    Vulkan,
    /// Record and submit commands, and draw nothing
    Noop,
}

/// Draws one benchmark scene without a window and prints its figures as a line of JSON.
#[derive(Parser)]
#[command(
    after_help = "These measure other things, and each has its own --help: assets, blocks, cooking, editor, limits, play-test, scripts, versus."
)]
struct Options {
    scene: scenes::Name,
    #[arg(long, default_value = "vulkan")]
    backend: Device,
    /// Frames before measuring [default: 5, or 60 on noop]
    #[arg(long, value_name = "N")]
    warmup: Option<usize>,
    /// Measured frames [default: 30, or 600 on noop]
    #[arg(long, value_name = "N")]
    frames: Option<usize>,
    /// Khronos's Fox.glb, for `crowd`
    #[arg(long, value_name = "PATH", required_if_eq("scene", "crowd"))]
    fox: Option<PathBuf>,
    /// A Minecraft save or a .vox file, for `voxels` and `voxels-reference`
    #[arg(long, value_name = "PATH", required_if_eq_any([("scene", "voxels"), ("scene", "voxels-reference")]))]
    world: Option<PathBuf>,
    /// Draw every chunk of that world, seen or not
    #[arg(long, requires = "world")]
    no_culling: bool,
    /// Add this many still cubes far below the view
    #[arg(long, value_name = "N", default_value_t = 0)]
    unseen: usize,
    /// Save the last frame as a PNG
    #[arg(long, value_name = "PATH")]
    screenshot: Option<PathBuf>,
    /// Draw the overlay of times per pass, and print them too
    #[arg(long)]
    overlay: bool,
}

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let launched = Instant::now();
    let words = std::env::args_os().skip(1);
    let outcome = match std::env::args_os().nth(1).unwrap_or_default().to_str() {
        Some("assets") => assets::run(&Parser::parse_from(words)),
        Some("blocks") => voxels::blocks::run(&Parser::parse_from(words)),
        Some("cooking") => cooking::run(&Parser::parse_from(words)),
        Some("editor") => editor::run(&Parser::parse_from(words)),
        Some("limits") => limits::run(&Parser::parse_from(words)),
        Some("play-test") => play_test::run(&Parser::parse_from(words)),
        Some("scripts") => scripts::run(&Parser::parse_from(words)),
        Some("versus") => versus::run(&Parser::parse_from(words)),
        _ => run(&Options::parse(), launched),
    };
    outcome.map_or_else(|problem| (problem.print(), ExitCode::FAILURE).1, |()| ExitCode::SUCCESS)
}

fn word(value: impl ValueEnum) -> String {
    value.to_possible_value().map(|value| value.get_name().into()).unwrap_or_default()
}

fn run(options: &Options, launched: Instant) -> Result<()> {
    let is_noop = options.backend == Device::Noop;
    if is_noop && options.screenshot.is_some() {
        return Err(Problem::new(
            ProblemKind::Unsupported,
            "the noop backend draws nothing",
            "use --backend vulkan for a screenshot",
        ));
    }
    let mut engine = Engine::with_backend(if is_noop { Backend::Noop } else { Backend::Vulkan });
    let adapter = meter::as_driver(|| engine.open_gpu())?;

    let mut update = scenes::build(options, &mut engine)?;
    let mut frame = |engine: &mut Engine| {
        let time = engine.time();
        update(engine.scene(), time)?;
        engine.draw()?;
        engine.wait_for_gpu()
    };
    frame(&mut engine)?;
    let (startup_ms, startup_cpu_ms) = (launched.elapsed().as_secs_f64() * 1e3, meter::process_cpu_ms());
    if engine.stats().waiting_chunks > 0 {
        engine.draw_everything().and_then(|()| engine.wait_for_gpu())?;
    }
    // A scene that is drawn with a placeholder or with lights left out is not the benchmark's.
    engine.scene().take_problems().into_iter().try_for_each(Err)?;

    let mut timed_frame = |engine: &mut Engine| {
        let start = Instant::now();
        engine.tick();
        frame(engine).map(|()| start.elapsed().as_secs_f64() * 1e3)
    };
    (0..options.warmup.unwrap_or(if is_noop { 60 } else { 5 }))
        .try_for_each(|_| timed_frame(&mut engine).map(drop))?;
    let frames = options.frames.unwrap_or(if is_noop { 600 } else { 30 });
    let (driver_before, process_before) = (meter::driver_cpu_ms(), meter::process_cpu_ms());
    let mut frame_ms = (0..frames).map(|_| timed_frame(&mut engine)).collect::<Result<Vec<_>>>()?;
    let process_cpu_ms = (meter::process_cpu_ms() - process_before) / frames.max(1) as f64;
    let driver_cpu_ms = (meter::driver_cpu_ms() - driver_before) / frames.max(1) as f64;
    let (peak_rss_mb, visible) = (meter::peak_rss_mb(), engine.stats().visible);
    frame_ms.sort_by(f64::total_cmp);

    for pass in engine.pass_times() {
        eprintln!("{:14} cpu {:7.3} ms   gpu {:8.3} ms", pass.name, pass.cpu_ms, pass.gpu_ms.unwrap_or(0.0));
    }
    if options.overlay {
        eprintln!("{:?}", engine.stats());
    }
    if let Some(path) = &options.screenshot {
        engine.screenshot()?.save(path)?;
    }
    let rank = |percent: usize| {
        frame_ms.get((frames * percent).div_ceil(100).saturating_sub(1)).copied().unwrap_or(0.0)
    };
    println!(
        "{{\"engine\":\"maquette\",\"scene\":\"{}\",\"backend\":\"{}\",\"adapter\":{},\"frames\":{frames},\"visible\":{visible},\
         \"frame_ms_median\":{:.3},\"frame_ms_p99\":{:.3},\"engine_cpu_ms\":{:.3},\"process_cpu_ms\":{process_cpu_ms:.3},\
         \"peak_rss_mb\":{peak_rss_mb:.1},\"startup_ms\":{startup_ms:.0},\"startup_cpu_ms\":{startup_cpu_ms:.0}}}",
        word(options.scene),
        word(options.backend),
        serde_json::Value::from(adapter),
        rank(50),
        rank(99),
        process_cpu_ms - driver_cpu_ms,
    );
    Ok(())
}
