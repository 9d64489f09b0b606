//! Ticks many scripted nodes that each move, beside the same work in Rust, and prints the times as a line of JSON.

use std::time::Instant;

use maquette::{Engine, NodeDesc, Problem, Result, Script, TICK, glam::Vec3};

const WARMUP: usize = 30;
const TICKS: usize = 300;
const SOURCE: &str = "local Mover = { speed = 1 }
function Mover:update(dt) self.node.position += vector.create(0, 0, self.speed * dt) end
return Mover";

/// Ticks many scripted nodes that each move, and prints the times as a line of JSON.
#[derive(clap::Parser)]
#[command(name = "maquette-bench scripts")]
pub struct Options {
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(1..))]
    count: u32,
}

/// The median and the slowest in a hundred of a tick's milliseconds. A run in a window `is_recorded`, and so hashed.
fn measure(count: u32, is_scripted: bool, is_recorded: bool) -> Result<[f64; 2]> {
    let folder = tempfile::tempdir().map_err(|error| Problem::io("write", &std::env::temp_dir(), &error))?;
    let mut engine = Engine::new();
    maquette::use_scripts(&mut engine);
    let script = engine.scene().assets().add("mover.luau", Script::new(SOURCE))?;
    let spawn = |index: u32| {
        let desc = NodeDesc::new().mesh("builtin:cube").position(Vec3::X * index as f32);
        engine.scene().spawn(if is_scripted { desc.script(&script).prop("speed", 2) } else { desc })
    };
    let nodes = (0..count).map(spawn).collect::<Result<Vec<_>>>()?;
    if is_recorded {
        engine.record(folder.path().join("run.replay"))?;
    }
    let tick = |_| {
        let start = Instant::now();
        engine.tick();
        let scene = engine.scene();
        for &node in nodes.iter().filter(|_| !is_scripted) {
            let position = scene.desc(node).map_or(Vec3::ZERO, |desc| desc.position);
            scene.set_position(node, position + Vec3::Z * 2.0 * TICK)?;
        }
        scene.update();
        Ok(start.elapsed().as_secs_f64() * 1e3)
    };
    let mut times = (0..WARMUP + TICKS).map(tick).collect::<Result<Vec<f64>>>()?.split_off(WARMUP);
    engine.scene().take_problems().into_iter().try_for_each(Err)?;
    let expected = 2.0 * TICK * (WARMUP + TICKS) as f32;
    if nodes
        .iter()
        .any(|&node| engine.scene().world_position(node).is_none_or(|at| (at.z - expected).abs() > 0.01))
    {
        return Err(Problem::invalid("a node did not move as far as it should have", ""));
    }
    times.sort_by(f64::total_cmp);
    Ok([times[TICKS / 2], times[TICKS * 99 / 100]])
}

pub fn run(&Options { count }: &Options) -> Result<()> {
    let [median, p99] = measure(count, true, false)?;
    let ([recorded, _], [rust, _]) = (measure(count, true, true)?, measure(count, false, false)?);
    println!(
        "{{\"engine\":\"maquette\",\"scene\":\"scripts\",\"nodes\":{count},\"tick_ms_median\":{median:.2},\
         \"tick_ms_p99\":{p99:.2},\"recorded_tick_ms_median\":{recorded:.2},\"rust_tick_ms_median\":{rust:.2}}}"
    );
    Ok(())
}
