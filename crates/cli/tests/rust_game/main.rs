//! A game written in Rust is cooked, run and packed with the same tools as any other.
//!
//! The test needs such a game's executable beside `maquette`, so it is its own: with `PLAY` set it is `examples/rust`,
//! or a game with a bug. That is why it has no harness, which would take the flags.

#[path = "../../../../examples/rust/src/main.rs"]
#[allow(unused_attributes)]
mod example;

use std::{
    env,
    fs::{self, File},
    path::Path,
    process::{Command, ExitCode, Output},
    time::{Duration, Instant},
};

use maquette::Engine;
use serde_json::Value;

const PLAY: &str = "MAQUETTE_TEST_PLAY";

fn main() -> ExitCode {
    match env::var(PLAY).as_deref() {
        Ok("example") => return example::main(),
        Ok(bug) => return maquette::play(|_| Ok(|engine: &mut Engine| misbehave(bug, engine))),
        // What cargo-nextest asks first.
        _ if env::args().any(|word| word == "--ignored") => {}
        _ if env::args().any(|word| word == "--list") => println!("rust_game: test"),
        _ => {
            let folder = tempfile::tempdir().unwrap();
            let game = folder.path().join("my gäme");
            is_cooked_run_and_packed(&game);
            follows_the_cooker(&game);
            a_crash_leaves_a_log_and_a_replay(&game);
            println!("test rust_game ... ok");
        }
    }
    ExitCode::SUCCESS
}

fn misbehave(bug: &str, engine: &mut Engine) -> maquette::Result<()> {
    fn sink(depth: u64) -> u64 {
        if depth == u64::MAX {
            0
        } else {
            sink(std::hint::black_box([depth + 1; 64])[0]) + std::hint::black_box(depth)
        }
    }
    match (bug, engine.ticks()) {
        ("panic", 5) => panic!("the moon is made of cheese"),
        ("stack", 5) => _ = std::hint::black_box(sink(0)),
        ("wait", 1) => File::create("started").map(drop).unwrap(),
        ("wait", _) if engine.scene().find("comet").is_some() => engine.quit(),
        ("wait", _) => std::thread::sleep(Duration::from_millis(5)),
        _ => {}
    }
    Ok(())
}

/// The words of `line` hold no spaces.
fn tool(line: &str, game: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_maquette"));
    command.args(line.split(' ')).current_dir(game);
    command
}

fn playing(program: &Path, what: &str, flags: &str, folder: &Path) -> Command {
    let mut command = Command::new(program);
    command.args("--headless --size 64x36 --data data".split(' ').chain(flags.split_whitespace()));
    command.env(PLAY, what).env_remove("CARGO_MANIFEST_DIR").current_dir(folder);
    command
}

fn succeed(command: &mut Command) {
    let Output { status, stderr, .. } = command.output().unwrap();
    let said = String::from_utf8_lossy(&stderr);
    assert!(status.success() && !said.contains("warning"), "{command:?}\n{said}");
}

fn fail(command: &mut Command) -> String {
    let ran = command.output().unwrap();
    assert!(!ran.status.success(), "{command:?}");
    String::from_utf8(ran.stderr).unwrap()
}

fn is_cooked_run_and_packed(game: &Path) {
    let (own, example) = (env::current_exe().unwrap(), maquette_testing::workspace().join("examples/rust"));
    maquette_testing::copy_game(&example, game);
    assert!(fail(&mut playing(&own, "example", "--ticks 1", game)).contains("run `maquette cook`"));

    let look = |program: &Path, flags: &str, folder: &Path| {
        succeed(&mut playing(
            program,
            "example",
            &format!("{flags} --screenshot a.png --report a.json"),
            folder,
        ));
        let report: Value = serde_json::from_slice(&fs::read(folder.join("a.json")).unwrap()).unwrap();
        assert_eq!((&report["ticks"], &report["nodes"]), (&30.into(), &(4 + 5).into()));
        (report["state_hash"].clone(), fs::read(folder.join("a.png")).unwrap())
    };
    succeed(&mut tool("cook", game));
    let loose = look(&own, "--ticks 30 --record ../../run.replay", &game.join("src"));

    succeed(tool("pack --out ../dist --player", game).arg(&own));
    let (elsewhere, packed) = (game.parent().unwrap(), game.with_file_name("dist").join("Orbits"));
    assert!(look(&packed, "--replay run.replay", elsewhere) == loose);

    fs::create_dir(game.join("red")).unwrap();
    fs::write(game.join("red/moon.material.toml"), "params.base_color = [1, 0, 0, 1]").unwrap();
    succeed(&mut tool("pack red --patch-of ../dist --out ../dist/mods/red.bundle", game));
    assert!(look(&packed, "--ticks 30", elsewhere).1 != loose.1);
}

fn follows_the_cooker(game: &Path) {
    let mut running = playing(&env::current_exe().unwrap(), "wait", "--ticks 24000", game);
    let mut running = running.args(["--report", "end.json"]).spawn().unwrap();
    let start = Instant::now();
    while !game.join("started").exists() && start.elapsed() < Duration::from_secs(120) {
        std::thread::sleep(Duration::from_millis(10));
    }
    let level = game.join("assets/main.level.toml");
    fs::write(&level, fs::read_to_string(&level).unwrap() + "\n[nodes.comet]\n").unwrap();
    succeed(&mut tool("cook", game));
    assert!(running.wait().unwrap().success());
    let report: Value = serde_json::from_slice(&fs::read(game.join("end.json")).unwrap()).unwrap();
    assert_eq!(report["nodes"], 4 + 1);
}

fn a_crash_leaves_a_log_and_a_replay(game: &Path) {
    let own = env::current_exe().unwrap();
    let full_stack = if cfg!(windows) { "0xc00000fd" } else { "SIG" };
    for (bug, cause) in [("panic", "the moon is made of cheese"), ("stack", full_stack)] {
        let said = fail(&mut playing(&own, bug, "--ticks 9 --record crash.replay", game));
        let named = |label| said.lines().find_map(|line| line.strip_prefix(label)).expect(&said);
        let (log, replay) = (named("  log: "), named("  replay: "));
        assert!(Path::new(log).parent().unwrap().ends_with("data/crash_logs"), "{said}");
        let log = fs::read_to_string(log).unwrap();
        assert!([cause, replay, env!("CARGO_PKG_VERSION")].iter().all(|fact| log.contains(fact)), "{log}");
        assert!(fail(playing(&own, bug, "--replay", game).arg(replay)).contains("has crashed"));
        succeed(playing(&own, bug, "--ticks 4 --replay", game).arg(replay));
    }
}
