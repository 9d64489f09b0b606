//! Sound through ALSA, which is given devices of the test's own.

use std::{
    fs::{self, File},
    io::Read,
    process::Command,
    thread,
};

use super::{Desktop, Running, wait_for};
use crate::{
    game::{Game, LEVEL, Ran, maquette},
    media::tone,
};

/// A device that writes 48 kHz stereo floats to the file `heard`.
const TAP: &str = "pcm.!default { type plug slave { format FLOAT_LE rate 48000 channels 2
    pcm { type file file \"heard\" format raw slave.pcm { type null } } } }";

fn game_with(sound: &str) -> Game {
    let game = Game::new();
    game.write("a.flac", tone("flac"));
    game.write(
        LEVEL,
        format!("nodes.eye.camera = {{}}\nnodes.a = {{ position = [-2, 0, 0], sound = {sound} }}"),
    );
    game
}

fn run(game: &Game, desktop: &Desktop, devices: &str) -> Command {
    fs::write(game.root().join("alsa.conf"), devices).unwrap();
    let mut command = maquette();
    command.args(["run", "--size", "32x32"]).current_dir(game.root()).env_remove("WAYLAND_DISPLAY");
    command.env("DISPLAY", &desktop.display).env("ALSA_CONFIG_PATH", game.root().join("alsa.conf"));
    command
}

#[test]
fn a_window_plays_to_the_default_device() {
    let (game, desktop) = (game_with("{ audio = 'a.flac', looping = true }"), Desktop::start());
    // A pipe, so that the device waits for its reader as a real one waits for time.
    let pipe = game.root().join("heard");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let messages = game.root().join("messages");
    let _player =
        Running(run(&game, &desktop, TAP).stderr(File::create(&messages).unwrap()).spawn().unwrap());
    let listener = thread::spawn(move || {
        let (mut pipe, mut bytes) = (File::open(pipe).unwrap(), vec![0; 8 * 12000]);
        let mut loudness = || {
            pipe.read_exact(&mut bytes).unwrap();
            let samples = Vec::from_iter(bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)));
            [0, 1].map(|ear| {
                (samples[ear..].iter().step_by(2).map(|sample| sample * sample).sum::<f32>() / 12000.0).sqrt()
            })
        };
        while loudness() == [0.0; 2] {}
        loudness()
    });
    wait_for("a sound", || listener.is_finished().then_some(()));
    let mono = ((0.25_f32.powi(2) + 0.125_f32.powi(2)) / 2.0).sqrt();
    let [left, right] = listener.join().unwrap().map(|loudness| (loudness / mono).powi(2));
    assert!((left - 0.05).abs() < 0.01 && (right - 0.95).abs() < 0.02, "{left} and {right}");
    // The pipe has closed, as if the device were unplugged.
    assert!(!fs::read_to_string(messages).unwrap().contains("ALSA"));
}

#[test]
fn a_game_without_a_device_is_silent_and_one_with_nothing_to_hear_opens_none() {
    let desktop = Desktop::start();
    for (sound, devices, flags) in [
        ("'a.flac'", "", None),
        ("'a.flac'", TAP, Some("--headless")),
        ("{ audio = 'a.flac', playing = false }", TAP, None),
    ] {
        let game = game_with(sound);
        let ran =
            Ran::from(run(&game, &desktop, devices).args(["--ticks", "20"]).args(flags).output().unwrap());
        assert!(ran.code == 0 && ran.problems().is_empty() && !ran.stderr.contains("ALSA"), "{}", ran.stderr);
        assert!(!game.root().join("heard").exists());
    }
}

#[test]
fn a_mix_that_clips_stays_within_what_whole_samples_hold() {
    let (game, desktop) = (game_with("{ audio = 'a.flac', looping = true, volume = 16 }"), Desktop::start());
    let pipe = game.root().join("heard");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let _player = Running(run(&game, &desktop, TAP).spawn().unwrap());
    let listener = thread::spawn(move || {
        let (mut pipe, mut bytes) = (File::open(pipe).unwrap(), vec![0; 8 * 12000]);
        let peaks = std::iter::repeat_with(|| {
            pipe.read_exact(&mut bytes).unwrap();
            bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).fold(0.0, f32::max)
        });
        peaks.filter(|&peak| peak > 0.999).take(2).fold(0.0, f32::max)
    });
    wait_for("a loud sound", || listener.is_finished().then_some(()));
    assert!(listener.join().unwrap() * 8_388_608.0 <= 8_388_607.0);
}
