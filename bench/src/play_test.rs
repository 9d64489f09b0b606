//! Times a play test of one minute's walking among bodies, with every tick hashed into a recording.

use std::{fmt::Write, fs, path::Path, rc::Rc, time::Instant};

use maquette::{Engine, Problem, Result};
use maquette_cook::Project;
use maquette_script::{PlayTest, Rig, Shot};

const ROUNDS: usize = 5;

const YARD: &str = r#"
[nodes.floor]
position = [0, -0.5, 0]
scale = [30, 1, 30]
mesh = "builtin:cube"
collider = { shape = "mesh" }

[nodes.hero]
position = [0, 0.9, -10]
character = { shape = "capsule", radius = 0.4, height = 1.8 }
script = "hero.luau"

[nodes.eye]
camera = {}
follow = { target = "hero", offset = [0, 0.7, 0], pitch = 20, lag = 0.1, look = "look", turn_target = true }

[nodes.zone]
collider = { shape = "sphere", radius = 4, trigger = true }
"#;

const CONTROLS: &str = r#"
[actions]
move = "pad:left_stick"
look = "pad:right_stick"
"#;

const HERO: &str = r#"
local Hero = { rise = 0, walked = 0, contacts = 0 }
function Hero:on_contact() self.contacts += 1 end
function Hero:update(dt)
    local from = self.node.position
    self.rise -= 9.81 * dt
    local moved = self.node:move((self.node.forward * input.axis("move").y * 4 + vector.create(0, self.rise, 0)) * dt)
    if moved.ground then self.rise = 0 end
    self.walked += vector.magnitude(moved.position - from)
end
return Hero
"#;

/// Each second it heads for another body. `RESTLESS` also kicks every body, so that none ever sleeps.
const TEST: &str = r#"
test.case("a minute's walk", function()
    local hero, eye = scene.find("hero"), scene.find("eye")
    test.axis("move", 0, 1)
    for second = 1, 60 do
        local way = scene.find(`body{math.random(COUNT)}`).position - hero.position
        eye.follow.yaw = math.deg(math.atan2(way.x, way.z))
        for index = 1, if RESTLESS then COUNT else 0 do
            scene.find(`body{index}`):apply_impulse(vector.create(math.random() - 0.5, 1, math.random() - 0.5) * 20)
        end
        test.seconds(1)
    end
    assert(hero:get_script().walked > 100 and hero:get_script().contacts > 20, "it did not walk among the bodies")
end)
"#;

/// Times a play test of one minute's walking among bodies, and prints a line of JSON.
#[derive(clap::Parser)]
#[command(name = "maquette-bench play-test")]
pub struct Options {
    /// Dynamic boxes, spheres and capsules in the yard
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(30..=10_000))]
    bodies: u32,
}

/// The test takes no pictures and plays no recordings.
struct NoFiles;

impl Rig for NoFiles {
    fn compare(&self, _: &mut Engine, _: &Shot) -> Result<()> {
        Err(Problem::invalid("the benchmark keeps no pictures", ""))
    }

    fn replay(&self, _: &mut Engine, _: &str) -> Result<()> {
        Err(Problem::invalid("the benchmark keeps no recordings", ""))
    }
}

fn level(bodies: u32) -> String {
    let mut level = String::from(YARD);
    for (index, (x, z)) in [(-15, 0), (15, 0), (0, -15), (0, 15)].into_iter().enumerate() {
        let size = if x == 0 { [30, 60, 1] } else { [1, 60, 30] };
        _ = writeln!(
            level,
            "[nodes.wall{index}]\nposition = [{x}, 0, {z}]\ncollider = {{ size = {size:?} }}"
        );
    }
    for index in 0..bodies {
        let place = [index % 10, index / 100, index / 10 % 10].map(f64::from);
        let position = [place[0] * 1.7 - 8.0, place[1] * 2.2 + 1.0, place[2] * 1.7 - 8.0];
        let shape = ["box", "sphere", "capsule"][index as usize % 3];
        _ = writeln!(level, "[nodes.body{}]\nposition = {position:?}\nmesh = \"builtin:cube\"", index + 1);
        _ = writeln!(level, "collider = {{ shape = {shape:?} }}\nbody = {{ mass = 5 }}");
    }
    level
}

/// The wall and processor milliseconds from a new engine to the end of the test, and the hash that it ends with.
fn play(project: &Project, source: &str, recording: &Path) -> Result<([f64; 2], String)> {
    let (start, cpu_before, mut engine) = (Instant::now(), crate::meter::process_cpu_ms(), Engine::new());
    engine.scene().assets().mount(project.cooked_folder())?;
    engine.scene().load_level("main.level.toml")?;
    engine.record(recording)?;
    let mut test = PlayTest::new(&mut engine, "walk.luau", Rc::new(NoFiles));
    test.open(&mut engine, source)?;
    test.run_case(&mut engine, 0)?;
    engine.finish_recording()?;
    let hash = engine.state_hash();
    Ok(([start.elapsed().as_secs_f64() * 1e3, crate::meter::process_cpu_ms() - cpu_before], hash))
}

pub fn run(options: &Options) -> Result<()> {
    let folder = tempfile::tempdir().map_err(|error| Problem::io("write", &std::env::temp_dir(), &error))?;
    let (root, level) = (folder.path(), level(options.bodies));
    let files = [
        ("maquette.toml", ""),
        ("assets/main.level.toml", &level),
        ("assets/controls.input.toml", CONTROLS),
        ("assets/hero.luau", HERO),
    ];
    for (name, text) in files {
        let written = fs::create_dir_all(root.join("assets")).and_then(|()| fs::write(root.join(name), text));
        written.map_err(|error| Problem::io("write", &root.join(name), &error))?;
    }
    let project = Project::find(root)?;
    project.cook()?.problems.into_iter().try_for_each(Err)?;

    let mut line = format!("{{\"engine\":\"maquette\",\"scene\":\"play-test\",\"bodies\":{}", options.bodies);
    for (name, is_restless) in [("walking", false), ("restless", true)] {
        let source = format!("local COUNT, RESTLESS = {}, {is_restless}{TEST}", options.bodies);
        let mut rounds = (0..ROUNDS)
            .map(|_| play(&project, &source, &root.join("walk.replay")))
            .collect::<Result<Vec<_>>>()?;
        if rounds.iter().any(|(_, hash)| *hash != rounds[0].1) {
            return Err(Problem::invalid(
                "the same test ended with different hashes",
                "report this as a bug",
            ));
        }
        for (measure, unit) in ["ms", "cpu_ms"].into_iter().enumerate() {
            rounds.sort_by(|a, b| a.0[measure].total_cmp(&b.0[measure]));
            _ = write!(line, ",\"{name}_{unit}\":{:.0}", rounds[ROUNDS / 2].0[measure]);
        }
    }
    println!("{line}}}");
    Ok(())
}
