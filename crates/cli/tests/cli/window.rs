//! A real window, on an X server of the test's own.

#![cfg(target_os = "linux")]

mod sound;
mod walking;

use std::{
    fs,
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use crate::{
    game::{Game, LEVEL, maquette},
    playing::read_png,
};

/// A program that is ended when the test is.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = (self.0.kill(), self.0.wait());
    }
}

struct Desktop {
    display: String,
    /// Holds the screen's pixels in a file.
    folder: tempfile::TempDir,
    _server: Running,
}

/// The time limit is only there so that a failure ends.
fn wait_for<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(outcome) = attempt() {
            return outcome;
        }
        assert!(start.elapsed() < Duration::from_secs(120), "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

impl Desktop {
    fn start() -> Self {
        let (folder, mut command) = (tempfile::tempdir().unwrap(), Command::new("Xvfb"));
        command
            .args("-displayfd 1 -nolisten tcp -noreset -screen 0 400x300x24 -fbdir".split(' '))
            .arg(folder.path());
        let mut server =
            command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb is installed");
        let mut number = String::new();
        BufReader::new(server.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        Self { display: format!(":{}", number.trim()), folder, _server: Running(server) }
    }

    fn xdotool(&self, line: &str) -> Option<String> {
        let output =
            Command::new("xdotool").args(line.split(' ')).env("DISPLAY", &self.display).output().unwrap();
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().into())
    }

    /// Starts `maquette run`, and returns it with its window's id.
    fn play(&self, game: &Game, flags: &[&str], scale: &str) -> (Running, String) {
        let mut command = maquette();
        command.arg("run").args(flags).current_dir(game.root()).env_remove("WAYLAND_DISPLAY");
        let player = Running(
            command.env("DISPLAY", &self.display).env("WINIT_X11_SCALE_FACTOR", scale).spawn().unwrap(),
        );
        (player, wait_for("the window", || self.xdotool("search --onlyvisible --name .")))
    }

    /// The RGB bytes at the screen's top left, where a window opens when nothing manages it.
    fn pixels(&self, width: u32, height: u32) -> Vec<u8> {
        let dump = fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
        let field = |index: usize| u32::from_be_bytes(dump[index * 4..][..4].try_into().unwrap()) as usize;
        let (start, stride) = (field(0) + 12 * field(19), field(12));
        let rows = dump[start..].chunks(stride).take(height as usize);
        rows.flat_map(|row| row.chunks(4).take(width as usize))
            .flat_map(|bgr| [bgr[2], bgr[1], bgr[0]])
            .collect()
    }

    fn shows(&self, (width, height, rgb): &(u32, u32, Vec<u8>)) -> bool {
        self.pixels(*width, *height).iter().zip(rgb).all(|(a, b)| a.abs_diff(*b) <= 1)
    }
}

fn headless(game: &Game, flags: &str) -> (u32, u32, Vec<u8>) {
    game.report(&format!("--ticks 0 --screenshot a.png {flags}"));
    read_png(&game.root().join("a.png"))
}

#[test]
fn a_window_shows_the_headless_picture_at_each_size_and_after_being_hidden() {
    let (game, desktop) = (Game::new(), Desktop::start());
    game.write("maquette.toml", "name = 'Box'\nwindow = { size = [80, 60] }");
    game.write(LEVEL, "[nodes]\neye = { position = [1, 1, -3], camera = {} }\nbox.mesh = 'builtin:cube'");
    let [first, wide, tiny] =
        ["160x120", "300x90", "1x1"].map(|size| headless(&game, &format!("--size {size}")));

    let (mut player, window) = desktop.play(&game, &[], "2");
    assert_eq!(desktop.xdotool(&format!("getwindowname {window}")).unwrap(), "Box");
    wait_for("the first picture, at the screen's scale", || desktop.shows(&first).then_some(()));
    for picture in [&wide, &tiny, &first] {
        desktop.xdotool(&format!("windowsize {window} {} {}", picture.0, picture.1)).unwrap();
        wait_for("the resized picture", || desktop.shows(picture).then_some(()));
    }
    desktop.xdotool(&format!("windowunmap {window}")).unwrap();
    wait_for("the window to go", || (!desktop.shows(&first)).then_some(()));
    desktop.xdotool(&format!("windowmap {window}")).unwrap();
    wait_for("the picture to come back", || desktop.shows(&first).then_some(()));
    assert!(player.0.try_wait().unwrap().is_none());
}

#[test]
fn the_mouse_orbits_a_lone_model_and_escape_closes_it() {
    let (game, desktop) = (Game::new(), Desktop::start());
    game.write("wedge.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
    let framed = headless(&game, "assets/wedge.obj --size 120x90");

    let (mut player, window) = desktop.play(&game, &["assets/wedge.obj", "--size", "120x90"], "1");
    wait_for("the framed model", || desktop.shows(&framed).then_some(()));
    desktop.xdotool("mousemove 10 40 sleep 0.2 mousedown 1 mousemove 110 40 mouseup 1").unwrap();
    wait_for("the view to turn", || (!desktop.shows(&framed)).then_some(()));
    desktop.xdotool(&format!("windowfocus {window} sleep 0.2 key Escape")).unwrap();
    assert!(wait_for("the window to close", || player.0.try_wait().unwrap()).success());
}
