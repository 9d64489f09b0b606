//! What a run leaves behind: the screenshot, the picks and the report.

use std::path::Path;

use glam::Vec3;
use maquette_format::{Problem, Result};
use maquette_runtime::{Engine, Pick};
use serde_json::{Value, json};

use crate::Flags;

/// Draws the last frame once, for all that the flags ask of it.
pub fn write_last_frame(engine: &mut Engine, flags: &Flags) -> Result<()> {
    let size = engine.size();
    for pixel in &flags.picks {
        if !pixel.cmplt(size).all() {
            let cause =
                format!("--pick {},{} lies outside the picture of {}x{}", pixel.x, pixel.y, size.x, size.y);
            Problem::invalid(cause, "count pixels from 0, or change --size").warning().print();
        }
        engine.request_pick(pixel.x, pixel.y);
    }
    match &flags.screenshot {
        Some(path) => engine.screenshot()?.save(path)?,
        None => engine.draw_everything()?,
    }
    engine.wait_for_gpu()?;
    let mut picks = engine.take_picks();
    // The game may have asked for some of its own.
    picks.drain(..picks.len().saturating_sub(flags.picks.len()));
    let picks: Vec<_> = picks.iter().map(|pick| describe(engine, pick)).collect();
    match &flags.report {
        Some(path) => write_report(engine, picks, path),
        None => {
            use std::io::Write;
            // A closed pipe means that the reader has seen enough.
            picks.iter().for_each(|pick| _ = writeln!(std::io::stdout(), "{pick}"));
            Ok(())
        }
    }
}

/// With the digits that an `f32` has, and not those that widening it would add.
fn numbers(vector: Vec3) -> [f64; 3] {
    vector.to_array().map(|number| number.to_string().parse().unwrap_or_default())
}

fn describe(engine: &mut Engine, pick: &Pick) -> Value {
    let scene = engine.scene();
    let name = |node| scene.desc(node).map(|desc| desc.name.as_str());
    json!({
        "node": pick.hit.and_then(|hit| scene.id(hit.node).or_else(|| name(hit.node))),
        "part": pick.hit.filter(|hit| hit.part != hit.node).and_then(|hit| scene.id(hit.part).or_else(|| name(hit.part))),
        "position": pick.hit.map(|hit| numbers(hit.position)),
        "normal": pick.hit.map(|hit| numbers(hit.normal)),
        "block": pick.hit.and_then(|hit| hit.block).map(|block| block.to_array()),
        "face": pick.hit.and_then(|hit| hit.face).map(|face| face.to_array()),
    })
}

fn write_report(engine: &mut Engine, picks: Vec<Value>, path: &Path) -> Result<()> {
    let (stats, mut loaded) = (engine.stats(), engine.scene().assets().loaded());
    ["mesh", "image"].into_iter().for_each(|kind| _ = loaded.entry(kind).or_default());
    let report = json!({
        "ticks": engine.ticks(),
        "state_hash": engine.state_hash(),
        "nodes": engine.scene().node_count(),
        "visible": stats.visible,
        "draw_calls": stats.draw_calls,
        "triangles": stats.triangles,
        "loaded": loaded,
        "picks": picks,
    });
    let written = path
        .parent()
        .into_iter()
        .try_for_each(std::fs::create_dir_all)
        .and_then(|()| std::fs::write(path, format!("{report:#}\n")));
    written.map_err(|error| Problem::io("write", path, &error))
}
