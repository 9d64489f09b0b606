//! Opens a large level in the real editor, without a window, and times its frames.
//!
//! A frame's interface is all of the editor's own work but the viewport's picture: following the document, laying
//! out the panels, tessellating, and recording the interface's draws.

use std::{
    fmt::Write,
    fs,
    sync::mpsc::{self, Receiver},
    time::{Duration, Instant},
};

use egui::{Event, Modifiers, PointerButton, Pos2, RawInput, Rect, vec2};
use maquette::{Backend, Problem, Result, glam::UVec2};
use maquette_cook::Project;
use maquette_editor::{Editor, Request, Setup};
use maquette_render::{Gpu, Target};
use serde_json::{Value, json};

use crate::Device;

const SIZE: UVec2 = UVec2::new(1600, 950);
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
const GROUP: usize = 50;

/// Opens a generated level in the editor, works on it, leaves it alone, and prints a line of JSON.
#[derive(clap::Parser)]
#[command(name = "editor", bin_name = "maquette-bench editor")]
pub struct Options {
    #[arg(long, value_name = "N", default_value_t = 50_000, value_parser = clap::value_parser!(u32).range(100..))]
    nodes: u32,
    /// Measured frames of each kind of work
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u32).range(1..))]
    frames: u32,
    #[arg(long, default_value = "noop")]
    backend: Device,
}

/// Groups of props on a square of ground. Each has a name, a place, a turn and a colour, and some are lamps.
fn level(nodes: usize) -> String {
    let mut text = String::from("[nodes.eye]\nposition = [0, 6, -12]\nrotation = [25, 0, 0]\ncamera = {}\n");
    let (mut random, side) = (fastrand::Rng::with_seed(1), ((nodes / GROUP) as f32).sqrt().ceil() as usize);
    for index in 0..nodes - 1 {
        let (group, mut number) = (index / GROUP, |most: f32| (random.f32() * most * 100.0).round() / 100.0);
        _ = write!(text, "\n[nodes.n{index}]\nname = \"Prop {index}\"\n");
        if index % GROUP == 0 {
            let [x, z] = [group % side, group / side].map(|place| (place as i64 - side as i64 / 2) * 20);
            _ = writeln!(text, "position = [{x}, 0, {z}]");
            continue;
        }
        let (x, z, turn, parent) = (number(20.0), number(20.0), number(360.0), group * GROUP);
        _ = writeln!(text, "parent = \"n{parent}\"\nposition = [{x}, 0.5, {z}]\nrotation = [0, {turn}, 0]");
        _ = match index % 250 {
            1 => writeln!(text, "light = {{ kind = \"point\", intensity = 20, range = 8 }}"),
            _ => writeln!(
                text,
                "mesh = \"builtin:cube\"\nparams = {{ base_color = [{}, 0.4, 0.3, 1] }}",
                number(1.0)
            ),
        };
    }
    text
}

struct Desk {
    editor: Editor,
    ctx: egui::Context,
    target: Target,
    started: Instant,
    /// When frames have been asked for.
    wanted: Receiver<Instant>,
}

impl Desk {
    /// Returns the interface's milliseconds.
    fn frame(&mut self, events: Vec<Event>) -> Result<f64> {
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(SIZE.x as f32, SIZE.y as f32)));
        let input = RawInput {
            screen_rect,
            events,
            time: Some(self.started.elapsed().as_secs_f64()),
            ..RawInput::default()
        };
        let (started, pictures) = (Instant::now(), self.editor.studio.cost.pictures);
        let mut output = self.ctx.run_ui(input, |ui| self.editor.show(ui));
        let studio = &mut self.editor.studio;
        studio.painter.paint(
            &self.ctx,
            (std::mem::take(&mut output.shapes), &mut output.textures_delta),
            Some(&self.target),
        )?;
        let scene = if studio.cost.pictures > pictures { studio.cost.scene } else { Duration::ZERO };
        let spent = started.elapsed().saturating_sub(scene);
        studio.painter.gpu.wait().map(|()| spent.as_secs_f64() * 1e3)
    }

    fn measure(&mut self, frames: u32, events: impl Fn(f32) -> Vec<Event>) -> Result<Value> {
        let mut times = (0..frames)
            .map(|frame| self.frame(events(frame as f32 / frames as f32)))
            .collect::<Result<Vec<_>>>()?;
        times.sort_by(f64::total_cmp);
        let rank = |percent: usize| (times[(times.len() * percent).div_ceil(100) - 1] * 1e3).round() / 1e3;
        Ok(json!({ "median": rank(50), "p99": rank(99) }))
    }

    /// Runs the frames that are asked for, as the window does. Returns how many there were.
    fn leave_alone(&mut self, time: Duration) -> Result<u32> {
        let (end, mut frames, mut due) = (Instant::now() + time, 0, Vec::<Instant>::new());
        while Instant::now() < end {
            due.extend(
                self.wanted.recv_timeout(Duration::from_millis(5)).into_iter().chain(self.wanted.try_iter()),
            );
            if due.extract_if(.., |when| *when <= Instant::now()).count() > 0 {
                frames += self.frame(Vec::new()).map(|_| 1)?;
            }
        }
        Ok(frames)
    }
}

fn button(pos: Pos2, button: PointerButton, pressed: bool) -> Vec<Event> {
    vec![Event::PointerMoved(pos), Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE }]
}

pub fn run(&Options { nodes, frames, backend }: &Options) -> Result<()> {
    let folder = tempfile::tempdir().map_err(|error| Problem::io("make", &std::env::temp_dir(), &error))?;
    let (root, text) = (folder.path(), level(nodes as usize));
    let written = fs::create_dir(root.join("assets"))
        .and_then(|()| fs::write(root.join("maquette.toml"), ""))
        .and_then(|()| fs::write(root.join("assets/main.level.toml"), &text));
    written.map_err(|error| Problem::io("write", root, &error))?;

    let (started, ctx, (asker, wanted)) = (Instant::now(), egui::Context::default(), mpsc::channel());
    ctx.set_request_repaint_callback(move |asked| {
        _ = Instant::now().checked_add(asked.delay).map(|when| asker.send(when))
    });
    let gpu = Gpu::open(
        Gpu::instance(if backend == Device::Noop { Backend::Noop } else { Backend::Vulkan }),
        None,
    )?;
    let player = || Err(Problem::invalid("this editor packs nothing", ""));
    let setup = Setup { project: Project::find(root)?, preferences: None, player, data_folder: None };
    let mut editor = Editor::new(setup, &ctx, gpu, FORMAT)?;
    let target = editor.studio.stage.engine.renderer()?.new_target(SIZE, FORMAT)?;
    let mut desk = Desk { editor, ctx, target, started, wanted };
    while desk.editor.studio.cost.pictures == 0 {
        desk.frame(Vec::new())?;
    }
    let (open_ms, visible) = (started.elapsed().as_millis() as u64, desk.editor.studio.cost.stats.visible);
    assert_eq!(
        desk.editor.studio.stage.scene().node_count(),
        nodes as usize,
        "the whole level is in the first picture"
    );
    while !desk.editor.studio.cooking.is_ready() {
        desk.leave_alone(Duration::from_millis(50))?;
    }

    desk.editor.studio.selection.set([format!("n{}", nodes / 2 / GROUP as u32 * GROUP as u32 + 2)]);
    desk.editor.studio.ask(Request::Focus);
    desk.leave_alone(Duration::from_secs(1))?;
    let across = |share: f32| egui::pos2(SIZE.x as f32 * share, SIZE.y as f32 * 0.4);
    let pointing = desk.measure(frames, |share| vec![Event::PointerMoved(across(share))])?;

    let middle = desk.editor.viewport().projector().rect.center();
    let mut drag = |held, by| {
        desk.frame(vec![Event::PointerMoved(middle)])?;
        desk.frame(button(middle, held, true))?;
        let times = desk.measure(frames, |share| vec![Event::PointerMoved(middle + by * share)])?;
        desk.frame(button(middle + by, held, false)).map(|_| times)
    };
    let orbiting = drag(PointerButton::Middle, vec2(300.0, 0.0))?;
    let dragging = drag(PointerButton::Primary, vec2(200.0, 100.0))?;
    assert_eq!(desk.editor.studio.files.undo_label(), Some("Move"), "the drag moved the node");

    desk.leave_alone(Duration::from_secs(2))?;
    let idle_frames = desk.leave_alone(Duration::from_secs(3))?;
    let figures = json!({
        "scene": "editor", "backend": crate::word(backend), "nodes": nodes, "level_bytes": text.len(), "visible": visible,
        "open_ms": open_ms, "interface_ms": { "pointing": pointing, "orbiting": orbiting, "dragging": dragging },
        "frames_in_3_idle_seconds": idle_frames, "peak_rss_mb": crate::meter::peak_rss_mb().round(),
    });
    println!("{figures}");
    Ok(())
}
