//! Runs this program and the peer in turn, and prints their ratios as a table.

use std::{
    env, fs,
    io::BufReader,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use maquette::{Problem, Result};
use serde_json::Value;

const SCENES: [&str; 6] = ["empty", "cubes", "movers", "crowd", "lights", "shadows"];
/// Pictures match if they differ by less than this share of what a blank one would.
const MATCH: f64 = 0.2;

/// Runs this program and the peer in turn, and prints their ratios as a table.
#[derive(clap::Parser)]
#[command(name = "maquette-bench versus")]
pub struct Options {
    /// Some of the six scenes [default: all]
    #[arg(value_parser = SCENES)]
    scenes: Vec<String>,
    /// The peer's run.sh
    #[arg(long, value_name = "PATH")]
    peer: PathBuf,
    /// Khronos's Fox.glb
    #[arg(long, value_name = "PATH")]
    fox: PathBuf,
    /// Where both engines' last frames go
    #[arg(long, value_name = "FOLDER")]
    pictures: PathBuf,
    /// Runs of each engine for each figure
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    pairs: u32,
}

/// Our figures and the peer's, from runs that followed one another.
struct Pairs(Vec<[Value; 2]>);

fn sorted(numbers: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut numbers = Vec::from_iter(numbers);
    numbers.sort_by(f64::total_cmp);
    numbers
}

/// With two digits that count, or more before the point.
fn short(number: f64) -> String {
    format!("{number:.*}", (1.0 - number.log10().floor()).clamp(0.0, 4.0) as usize)
}

impl Pairs {
    /// Three cells: both medians, and the median and range of the peer's figure over ours.
    fn cells(&self, figure: &str) -> String {
        let of = |run: &Value| run[figure].as_f64().unwrap_or(f64::NAN);
        let [ours, peers] = [0, 1].map(|side| sorted(self.0.iter().map(|pair| of(&pair[side]))));
        let ratios = sorted(self.0.iter().map(|[ours, peers]| of(peers) / of(ours)));
        let (middle, last) = (ratios.len() / 2, ratios.len() - 1);
        let [ours, peers, ratio, least, most] =
            [ours[middle], peers[middle], ratios[middle], ratios[0], ratios[last]].map(short);
        format!("{ours} | {peers} | {ratio} ({least}–{most})")
    }
}

fn figures(command: &mut Command) -> Result<Value> {
    let program = PathBuf::from(command.get_program());
    let output =
        command.stderr(Stdio::piped()).output().map_err(|error| Problem::io("run", &program, &error))?;
    let last_line = output.stdout.trim_ascii().rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    serde_json::from_slice(last_line).map_err(|_| {
        let cause = format!("{command:?} gave no figures:\n{}", String::from_utf8_lossy(&output.stderr));
        Problem::invalid(cause, "run it by itself")
    })
}

impl Options {
    /// `tuning` is the peer's. Maquette has one set of settings.
    fn measure(&self, scene: &str, backend: &str, tuning: &str) -> Result<Pairs> {
        let program =
            env::current_exe().map_err(|error| Problem::io("run", "maquette-bench".as_ref(), &error))?;
        let (mut ours, mut peer) = (Command::new(program), Command::new("sh"));
        ours.args([scene, "--backend", backend, "--fox"]).arg(&self.fox);
        peer.args([&self.peer, &self.fox]).args([backend, tuning, scene]).env_remove("SCREENSHOTS");
        if backend == "vulkan" {
            ours.arg("--screenshot").arg(self.pictures.join(format!("{scene}.png")));
            peer.env("SCREENSHOTS", &self.pictures);
        }
        (0..self.pairs)
            .map(|_| Ok([figures(&mut ours)?, figures(&mut peer)?]))
            .collect::<Result<_>>()
            .map(Pairs)
    }
}

/// The colours of a PNG at a quarter of its width and height.
fn shrunk(path: &Path) -> Result<Vec<[f64; 3]>> {
    let damaged = |error: png::DecodingError| Problem::invalid(error.to_string(), "").in_file(path.display());
    let file = fs::File::open(path).map_err(|error| Problem::io("read", path, &error))?;
    let mut reader = png::Decoder::new(BufReader::new(file)).read_info().map_err(damaged)?;
    let mut bytes = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let frame = reader.next_frame(&mut bytes).map_err(damaged)?;
    let (width, across) = (frame.width as usize, frame.width.div_ceil(4) as usize);
    let mut colors = vec![[0.0; 3]; across * frame.height.div_ceil(4) as usize];
    for (at, pixel) in bytes.chunks(frame.color_type.samples()).enumerate() {
        let sums = &mut colors[at / width / 4 * across + at % width / 4];
        sums.iter_mut().zip(pixel).for_each(|(sum, &byte)| *sum += f64::from(byte) / 16.0);
    }
    Ok(colors)
}

/// How far our picture is from the peer's, as a share of how far a blank one of the peer's background is.
fn difference(ours: &[[f64; 3]], peers: &[[f64; 3]]) -> f64 {
    let background =
        [0, 1, 2].map(|channel| sorted(peers.iter().map(|color| color[channel]))[peers.len() / 2]);
    let apart = |a: &[f64; 3], b: &[f64; 3]| a.iter().zip(b).map(|(a, b)| (a - b).abs()).sum::<f64>();
    let found: f64 = ours.iter().zip(peers).map(|(ours, peers)| apart(ours, peers)).sum();
    found / peers.iter().map(|color| apart(color, &background)).sum::<f64>()
}

pub fn run(options: &Options) -> Result<()> {
    fs::create_dir_all(&options.pictures).map_err(|error| Problem::io("write", &options.pictures, &error))?;
    let (mut others, mut unlike) = (Vec::new(), Vec::new());
    println!("| scene | engine CPU | Bevy | times faster | whole frame | Bevy | times faster | picture |");
    println!("|{}", " --- |".repeat(8));
    let is_wanted = |scene: &&str| options.scenes.is_empty() || options.scenes.iter().any(|it| it == scene);
    for scene in SCENES.into_iter().filter(is_wanted) {
        let (cpu, whole) =
            (options.measure(scene, "noop", "cpu")?, options.measure(scene, "vulkan", "frame")?);
        let picture = |ending| shrunk(&options.pictures.join(format!("{scene}{ending}.png")));
        let apart = difference(&picture("")?, &picture("-frame")?);
        let (cpu, frame) = (cpu.cells("engine_cpu_ms"), whole.cells("frame_ms_median"));
        println!("| `{scene}` | {cpu} | {frame} | {apart:.2} |");
        unlike.extend((apart >= MATCH || apart.is_nan()).then_some(scene));
        match scene {
            "empty" => others.push(format!("| start-up of `empty`, ms | {} |", whole.cells("startup_ms"))),
            "cubes" => {
                let memory = options.measure(scene, "noop", "default")?.cells("peak_rss_mb");
                others.push(format!("| memory of `cubes`, MiB | {memory} |"));
            }
            _ => {}
        }
    }
    println!("\n| | Maquette | Bevy | times less |\n|{}\n{}", " --- |".repeat(4), others.join("\n"));
    if unlike.is_empty() {
        return Ok(());
    }
    let fix = format!("compare them in {}", options.pictures.display());
    Err(Problem::invalid(format!("the pictures of {} do not match the peer's", unlike.join(", ")), fix))
}
