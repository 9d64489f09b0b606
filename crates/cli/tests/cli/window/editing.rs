//! A designer's session in `maquette edit`, with the mouse and the keyboard.

mod killing;

use std::{fs, process::Command};

use glam::IVec2;
use maquette_document::Document;
use maquette_testing::desktop::{Desktop, Running, wait_for};

use crate::game::{Game, LEVEL, maquette};

const SCREEN: IVec2 = IVec2::new(900, 600);
/// Places in the default layout.
const VIEWPORT: [IVec2; 2] = [IVec2::new(160, 170), IVec2::new(680, 410)];
const BROWSER: [IVec2; 2] = [IVec2::new(0, 450), IVec2::new(680, 575)];
const ADD_MENU: &str = "mousemove 105 16 click 1";
const POINT_LIGHT: &str = "mousemove 140 170 click 1";

/// Straight down on a blue floor, with +X to the left.
const YARD: &str = r#"# The yard.
[environment]
background = [0, 0, 0]
ambient = [1, 1, 1]
tonemap = "none"
bloom = 0
ssao = false

[nodes.eye]
position = [0, 10, 0]
rotation = [90, 0, 0]
camera = { fov = 60 }

[nodes.floor]
mesh = "builtin:plane"
scale = 50
params = { base_color = [0, 0, 1, 1] }
script = "welcome.luau"
"#;
const WELCOME: &str = r#"return { start = function(self)
    if scene.find("Arch") then self.node:set_param("base_color", color.create(1, 0, 1, 1)) end
end }"#;
const ARCH: &str = "mtllib green.mtl\nusemtl green\nv -1 0 -1\nv -1 0 1\nv 1 0 1\nv 1 0 -1\nf 1 2 3 4\n";

struct Session<'a> {
    desktop: &'a Desktop,
    editor: Running,
    window: String,
}

impl<'a> Session<'a> {
    fn start(desktop: &'a Desktop, game: &Game) -> Self {
        let mut command = maquette();
        command.arg("edit").current_dir(game.root()).env("XDG_CONFIG_HOME", game.root().join("config"));
        command.env("DISPLAY", &desktop.display).env("WINIT_X11_SCALE_FACTOR", "1");
        let editor = Running(command.env_remove("WAYLAND_DISPLAY").spawn().unwrap());
        let window = wait_for("the window", || desktop.xdotool("search --onlyvisible --name main.level"));
        desktop.xdotool(&format!("windowfocus --sync {window}")).unwrap();
        Self { desktop, editor, window }
    }

    /// The editor is held still meanwhile, so it gets all of the events in one frame, as on a slow machine.
    fn act(&self, line: &str) {
        let signal = |name| Command::new("sh").args(["-c", &format!("kill -{name} {}", self.editor.0.id())]).status();
        signal("STOP").unwrap();
        self.desktop.xdotool(line).unwrap();
        signal("CONT").unwrap();
    }

    fn drag(&self, from: IVec2, to: IVec2) {
        self.act(&format!("mousemove {} {} mousedown 1 mousemove {} {} mouseup 1", from.x, from.y, to.x, to.y));
    }

    /// The corners of the box around those pixels of an area that pass the test.
    fn find(&self, [min, max]: [IVec2; 2], test: impl Fn([u8; 3]) -> bool) -> Option<[IVec2; 2]> {
        let pixels = self.desktop.pixels(SCREEN.x as u32, SCREEN.y as u32);
        let places = (min.y..max.y).flat_map(|y| (min.x..max.x).map(move |x| IVec2::new(x, y)));
        let found = places.filter(|at| test(pixels.as_chunks().0[(at.y * SCREEN.x + at.x) as usize]));
        found.map(|at| [at; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
    }

    fn wait_for_model_at(&self, place: IVec2) {
        let is_there = |[min, max]: &[IVec2; 2]| ((min + max) / 2 - place).abs().max_element() <= 3;
        wait_for("the model, where it was put", || self.find(VIEWPORT, is_green).filter(is_there));
    }

    fn wait_for_title(&self, title: &str) {
        let now = || self.desktop.xdotool(&format!("getwindowname {}", self.window));
        wait_for(title, || now().filter(|now| now.starts_with(title)));
    }
}

fn is_green([red, green, blue]: [u8; 3]) -> bool {
    green > 150 && red < 80 && blue < 80
}

#[test]
fn a_designer_drags_in_a_model_moves_it_adds_a_light_undoes_saves_reopens_and_plays() {
    let (game, desktop) = (Game::new(), Desktop::sized(SCREEN.x as u32, SCREEN.y as u32));
    game.write(LEVEL, YARD).write("welcome.luau", WELCOME);
    game.write("Arch.obj", ARCH).write("green.mtl", "newmtl green\nKd 0 1 0\n");
    let read = || fs::read_to_string(game.path(LEVEL)).unwrap();
    let mut session = Session::start(&desktop, &game);

    let [min, max] = wait_for("the model's thumbnail", || session.find(BROWSER, is_green));
    let (dropped, shift) = (IVec2::new(480, 300), IVec2::new(-90, 0));
    session.drag((min + max) / 2, dropped);
    session.wait_for_model_at(dropped);
    session.wait_for_title("• main.level.toml");
    // By the X arrow, so that what the hand strays from it is ignored.
    let arrow = dropped - IVec2::X * 70;
    session.drag(arrow, arrow + shift + IVec2::Y * 25);
    session.wait_for_model_at(dropped + shift);
    assert_eq!(read(), YARD);

    session.act(&format!("{ADD_MENU} {POINT_LIGHT} key ctrl+s"));
    wait_for("the light to be saved", || read().contains("kind = \"point\"").then_some(()));
    session.act("key ctrl+z key ctrl+s key ctrl+q");
    assert!(wait_for("the editor to close", || session.editor.0.try_wait().unwrap()).success());

    let (text, level) = (read(), Document::parse(&read()).unwrap());
    assert!(text.starts_with(YARD) && level.node_count() == 3, "{text}");
    let id = level.ids().last().unwrap();
    assert_eq!(level.get(&["nodes", id, "model"]), Some(&"Arch.obj".into()));
    assert_eq!(level.transform(id).position.y, 0.0);

    let session = Session::start(&desktop, &game);
    session.wait_for_model_at(dropped + shift);
    wait_for("the first cook", || session.find(BROWSER, is_green));
    let is_welcomed = |[red, green, blue]: [u8; 3]| red > 200 && green < 80 && blue > 200;
    session.act("key F5");
    wait_for("the script to find the model", || session.find(VIEWPORT, is_welcomed));
    session.act("key F8");
    wait_for("the level to come back", || session.find(VIEWPORT, is_welcomed).is_none().then_some(()));
    session.wait_for_title("main.level.toml");
    assert_eq!(read(), text);
}
