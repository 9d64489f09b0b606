//! `maquette doctor`: tries each device that a game uses, as a game would.

use std::process::ExitCode;

use maquette::{Backend, Camera, Engine, NodeDesc};
use maquette_format::{Problem, ProblemKind, Result, Severity};
use maquette_render::Gpu;
use maquette_window::probe;
use serde_json::{Map, Value, json};

use crate::cook::print_line;

#[derive(clap::Args)]
pub struct Args {
    /// Prints one object, with null for what is missing and the reasons in "problems"
    #[arg(long)]
    json: bool,
}

pub fn run(Args { json }: Args) -> Result<ExitCode> {
    let system = format!("{} {}", std::env::consts::OS, std::env::consts::ARCH);
    let gpu = Gpu::open(Gpu::instance(Backend::Auto), None).map(|gpu| gpu.adapter.get_info());
    let no_sound = || {
        let fix = "choose an output in the system's settings; games play without one";
        Problem::new(ProblemKind::Device, "there is no sound device", fix)
    };
    // Without a GPU nothing works. Without any of the others, something does.
    let optional = |found: Result<Value>| found.map_err(Problem::warning);
    let findings = [
        ("version", Ok(env!("CARGO_PKG_VERSION").into())),
        ("system", Ok(system.into())),
        ("gpu", gpu.clone().map(|gpu| format!("{} ({:?})", gpu.name, gpu.device_type).into())),
        (
            "driver",
            gpu.clone()
                .map(|gpu| format!("{:?}: {} {}", gpu.backend, gpu.driver, gpu.driver_info).trim().into()),
        ),
        ("drawing", gpu.and_then(|_| draw()).map(|()| "works".into())),
        ("display", optional(probe::window_system().map(Into::into))),
        ("audio", optional(maquette_audio::describe_device().map(Into::into).ok_or_else(no_sound))),
        ("gamepads", optional(probe::gamepads().map(Into::into))),
        (
            "player",
            optional(
                crate::pack::own_player()
                    .map(|path| maquette_format::files::plain(&path.to_string_lossy()).into()),
            ),
        ),
    ];
    let mut problems: Vec<_> = findings.iter().filter_map(|(_, found)| found.as_ref().err()).collect();
    problems.dedup();

    if json {
        let field =
            |(name, found): &(&str, Result<Value>)| (name.to_string(), found.clone().unwrap_or_default());
        let mut object: Map<_, _> = findings.iter().map(field).collect();
        let reason = |problem: &&Problem| json!({ "cause": problem.cause(), "fix": problem.fix() });
        object.insert("problems".into(), problems.iter().map(reason).collect());
        print_line(&Value::Object(object).to_string())?;
    } else {
        findings
            .iter()
            .try_for_each(|(name, found)| print_line(&format!("{name:<10}{}", in_words(found))))?;
    }
    problems.iter().for_each(|problem| problem.print());
    let is_sound = problems.iter().all(|problem| problem.severity() < Severity::Error);
    Ok(if is_sound { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn in_words(found: &Result<Value>) -> String {
    let plain = |value: &Value| value.as_str().unwrap_or_default().replace(char::is_control, "\u{fffd}");
    match found {
        Ok(Value::Array(names)) if names.is_empty() => "none connected".into(),
        Ok(Value::Array(names)) => names.iter().map(plain).collect::<Vec<_>>().join(", "),
        Ok(text) => plain(text),
        Err(_) => "missing".into(),
    }
}

/// Draws a red cube through the whole renderer, and looks at it.
fn draw() -> Result<()> {
    let mut engine = Engine::new();
    engine.set_size(32, 32);
    let scene = engine.scene();
    scene.spawn(NodeDesc::new().camera(Camera::default()).position(glam::Vec3::NEG_Z * 2.0))?;
    scene.spawn(NodeDesc::new().mesh("builtin:cube").param("base_color", [1.0, 0.0, 0.0, 1.0]))?;
    match engine.screenshot()?.pixel(16, 16).unwrap_or_default() {
        [red, green, blue] if red > green.max(blue) => Ok(()),
        drawn => {
            let cause = format!("the driver drew a red cube as {drawn:?}");
            Err(Problem::new(ProblemKind::Device, cause, "update the driver, and please report this"))
        }
    }
}
