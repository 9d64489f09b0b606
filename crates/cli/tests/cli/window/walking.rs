//! Keys and the mouse at a real window, and the recording that it leaves.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::PathBuf,
    process::Stdio,
    sync::mpsc,
    time::Duration,
};

use serde_json::Value;

use super::*;

const WALKER: &str = r#"
local Walker = { turned = 0 }
function Walker:start() input.capture_mouse(); print("started") end
function Walker:update(dt)
    local move = input.axis("move")
    self.node:move(vector.create(-move.x * 3, -3, move.y * 3) * dt)
    if self.node.position.z > 3.5 and not self.is_up then self.is_up = true; print("up", self.node.position.y) end
    self.turned += input.mouse_motion().x
    if self.turned > 1000 and not self.has_turned then self.has_turned = true; print("turned") end
    if input.pressed("move") then print("pressed") end
    if input.released("move") then print("released") end
    if input.pressed("key:t") then self.taps = (self.taps or 0) + 1 end
    self.luck = { math.random(), os.time(), game.size() }
    if input.pressed("key:escape") then print("taps", self.taps); game.quit() end
end
return Walker
"#;

/// Five steps of 0.2 m, of which the last is a landing with a wall at its end.
fn stairs() -> Game {
    let block = |id: &str, [y, z]: [f32; 2], [height, depth]: [f32; 2]| {
        format!(
            "{id} = {{ position = [0, {y}, {z}], scale = [4, {height}, {depth}], mesh = 'builtin:cube', collider.shape = 'box' }}\n"
        )
    };
    let mut level = String::from(
        "[nodes]\neye = { camera = {}, follow = { target = 'hero', lag = 0.1, look = 'mouse:motion', look_speed = 0.1 } }
         crate = { position = [1.2, 2, 1], collider.shape = 'box', body.kind = 'dynamic' }
         hero = { position = [0, 0.91, 0], character = { shape = 'capsule', radius = 0.3 }, script = 'walker.luau' }\n",
    );
    level += &(block("floor", [-0.5, 0.0], [1.0, 20.0]) + &block("wall", [2.0, 5.0], [4.0, 1.0]));
    level.extend((1..=5).map(|step| {
        block(&format!("s{step}"), [step as f32 * 0.2 - 0.1, 4.0 + step as f32 * 0.4], [0.2, 7.0])
    }));
    let game = Game::new();
    game.write("maquette.toml", "name = 'Up the stairs!'").write(LEVEL, level).write("walker.luau", WALKER);
    game.write(
        "a.input.toml",
        "actions.move = { up = 'key:w', down = 'key:s', left = 'key:a', right = 'key:d' }",
    );
    game
}

struct Playing {
    player: Running,
    lines: mpsc::Receiver<String>,
}

impl Playing {
    fn start(desktop: &Desktop, game: &Game, flags: &str) -> Self {
        let mut command = maquette();
        command.arg("run").args(flags.split(' ')).current_dir(game.root()).stdout(Stdio::piped());
        command
            .env_remove("WAYLAND_DISPLAY")
            .env("DISPLAY", &desktop.display)
            .env("XDG_DATA_HOME", game.root());
        let (mut player, (sender, lines)) = (Running(command.spawn().unwrap()), mpsc::channel());
        let output = BufReader::new(player.0.stdout.take().unwrap());
        std::thread::spawn(move || {
            output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { player, lines }
    }

    #[track_caller]
    fn hear(&self, word: &str) -> String {
        let line = self.lines.recv_timeout(Duration::from_secs(120)).expect(word);
        line.strip_prefix(word).expect(&line).trim().into()
    }

    fn ends_well(mut self) -> bool {
        wait_for("the window to close", || self.player.0.try_wait().unwrap()).success()
    }
}

fn focus(desktop: &Desktop) {
    let window = wait_for("the window", || desktop.xdotool("search --onlyvisible --name stairs"));
    desktop.xdotool(&format!("mousemove 20 20 windowfocus --sync {window} sleep 0.3")).unwrap();
}

fn recording(game: &Game) -> PathBuf {
    game.root().join("maquette/up-the-stairs/recordings/run-000001.replay")
}

fn hash_in(game: &Game, report: &str) -> Value {
    serde_json::from_slice::<Value>(&fs::read(game.root().join(report)).unwrap()).unwrap()["state_hash"]
        .clone()
}

#[test]
fn keys_walk_a_character_up_stairs_and_the_recording_replays_to_the_same_hash() {
    let (game, desktop) = (stairs(), Desktop::start());
    let playing = Playing::start(&desktop, &game, "--size 64x48 --fps 7 --report live.json");
    playing.hear("started");
    focus(&desktop);
    desktop.xdotool("keydown w").unwrap();
    playing.hear("pressed");
    let height: f32 = playing.hear("up").parse().unwrap();
    assert!((height - (1.0 + 0.9)).abs() < 0.05, "{height}");

    // Farther than the screen is wide, which only a captured mouse can go.
    desktop.xdotool(&["mousemove_relative 100 0"; 12].join(" ")).unwrap();
    playing.hear("turned");
    assert!(desktop.xdotool("getmouselocation").unwrap().starts_with("x:63 "));

    let root = desktop.xdotool("search --maxdepth 0 --name ^$").unwrap();
    desktop.xdotool(&format!("mousemove 20 20 windowfocus {root}")).unwrap();
    playing.hear("released");
    desktop.xdotool("keyup w").unwrap();
    focus(&desktop);
    // Many in each frame.
    desktop.xdotool(&format!("key --delay 2 {} Escape", ["t"; 25].join(" "))).unwrap();
    assert_eq!(playing.hear("taps"), "25");
    assert!(playing.ends_well());

    let replay = format!("--replay {}", recording(&game).strip_prefix(game.root()).unwrap().display());
    let (ran, report) = game.report(&replay);
    assert_eq!(report["state_hash"], hash_in(&game, "live.json"));
    assert!(ran.stdout.ends_with("taps\t25\n") && !ran.stderr.contains("another build"));

    assert!(
        Playing::start(&desktop, &game, &format!("{replay} --size 40x30 --report shown.json")).ends_well()
    );
    assert_eq!(report["state_hash"], hash_in(&game, "shown.json"));
}

#[test]
fn a_window_that_is_killed_leaves_a_recording_that_plays() {
    let (game, desktop) = (stairs(), Desktop::start());
    let playing = Playing::start(&desktop, &game, "--size 32x24");
    playing.hear("started");
    focus(&desktop);
    desktop.xdotool("keydown w").unwrap();
    playing.hear("pressed");
    drop(playing);
    let ran = game.run(&["run", "--headless", "--replay", recording(&game).to_str().unwrap()]);
    assert!(ran.code == 0 && ran.stdout.starts_with("started\npressed\n"), "{}", ran.stderr);
}
