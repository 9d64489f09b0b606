//! Packed games, patches and mods, and what their tests share.

mod folder;
mod mods;
mod players;
mod untrusted;

use std::{
    collections::BTreeMap,
    env::consts::EXE_SUFFIX,
    fs,
    io::Cursor,
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::Value;

use crate::game::{Game, LEVEL, Ran};

/// Two cubes that fill the picture's halves, and show `a.png` on the left and `b.png` on the right.
const STAGE: &str = r#"
environment = { background = [0, 0, 0], exposure = 1, tonemap = "none", antialias = "none", bloom = 0, ssao = false }
[nodes]
eye = { position = [0, 0, -1], camera = {} }
left = { position = [0.5, 0, 0], mesh = "builtin:cube", material = "a.material.toml" }
right = { position = [-0.5, 0, 0], mesh = "builtin:cube", material = "b.material.toml" }
"#;

fn showing(image: &str) -> String {
    format!("shader = 'builtin:unlit'\ntextures = {{ base_color_texture = '{image}' }}")
}

/// Looks like `[50, 100]`.
fn staged() -> Game {
    let game = Game::new();
    game.write("maquette.toml", "name = 'Two cubes'").write(LEVEL, STAGE);
    game.write("a.material.toml", showing("art/a.png")).write_image("art/a.png", 50);
    game.write("b.material.toml", showing("art/b.png")).write_image("art/b.png", 100);
    game
}

fn grey_png(side: u32, mut grey: impl FnMut() -> u8) -> Vec<u8> {
    let (mut bytes, pixels) = (Vec::new(), Vec::from_iter((0..side * side).map(|_| grey())));
    png::Encoder::new(&mut bytes, side, side).write_header().unwrap().write_image_data(&pixels).unwrap();
    bytes
}

/// Runs a command whose words hold no spaces, which must succeed.
fn done(game: &Game, command: &str) -> Ran {
    let ran = game.run(&command.split(' ').collect::<Vec<_>>());
    assert_eq!(ran.code, 0, "{command}\n{}", ran.stderr);
    ran
}

fn assert_refused(ran: &Ran, words: &[&str]) {
    assert!(ran.code == 1 && words.iter().all(|word| ran.stderr.contains(word)), "{words:?}\n{}", ran.stderr);
}

fn refused(game: &Game, command: &str, words: &[&str]) {
    assert_refused(&game.run(&command.split(' ').collect::<Vec<_>>()), words);
}

fn inspected(game: &Game, arguments: &str) -> Value {
    serde_json::from_str(&done(game, &format!("inspect --json {arguments}")).stdout).unwrap()
}

fn names<'a>(listing: &'a Value, list: &str) -> Vec<&'a str> {
    listing[list].as_array().unwrap().iter().map(|asset| asset["name"].as_str().unwrap()).collect()
}

fn player_in(folder: &Path) -> Command {
    Command::new(folder.join(format!("Two cubes{EXE_SUFFIX}")))
}

/// Plays without a window. There is a picture unless it failed.
fn play(command: &mut Command) -> (Ran, Vec<u8>) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("shot.png");
    command.args(["--headless", "--ticks", "3", "--size", "32x16", "--screenshot"]).arg(&path);
    (command.output().unwrap().into(), fs::read(path).unwrap_or_default())
}

/// The greys in the middle of the picture's halves.
fn looks((ran, picture): &(Ran, Vec<u8>)) -> [u8; 2] {
    assert_eq!(ran.code, 0, "{}", ran.stderr);
    let mut reader = png::Decoder::new(Cursor::new(picture)).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut pixels).unwrap();
    // To the nearest ten, because the renderer may round or dither.
    [8, 24].map(|x| (pixels[8 * frame.line_size + x * frame.color_type.samples()] + 5) / 10 * 10)
}

fn files_in(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| (path.file_name().unwrap().into(), fs::read(path).unwrap_or_default())).collect()
}

fn put(game: &Game, path: &str, bytes: impl AsRef<[u8]>) {
    let path = game.root().join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}
