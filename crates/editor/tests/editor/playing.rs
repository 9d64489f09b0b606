//! Play, pause, step and stop; packing; and what is remembered.

use egui::{Key, Modifiers};
use glam::Vec3;
use maquette_editor::{Message, Panel, Request};
use maquette_format::ProblemKind;

use crate::desk::{Desk, LEVEL};

const GAME: &str = r#"[nodes]
eye = { position = [0, 1, -6], camera = {} }
mover = { mesh = "builtin:cube", script = "mover.luau" }
doomed = { mesh = "builtin:sphere" }
"#;
const MOVER: &str = r#"local Mover = { step = 1 }
function Mover:start()
    print("step", self.step)
    scene.find("doomed"):destroy()
    scene.spawn({ mesh = "builtin:cube" })
end
function Mover:update()
    self.node.position += vector.create(0, self.step, 0)
    if input.pressed("mouse:left") then error("clicked") end
end
return Mover
"#;

fn game() -> Desk {
    Desk::new(&[(LEVEL, GAME), ("assets/mover.luau", MOVER)])
}

/// The tick, and the mover's height.
fn progress(desk: &mut Desk) -> (u64, f32) {
    let engine = &mut desk.studio().play.as_mut().unwrap().engine;
    let (ticks, scene) = (engine.ticks(), engine.scene());
    (ticks, scene.world_position(scene.find("mover").unwrap()).unwrap().y)
}

#[test]
fn it_plays_unsaved_edits_and_stop_restores_the_level() {
    let mut desk = game();
    desk.level().set(&["nodes", "mover", "props", "step"], 2).unwrap();
    desk.settle();
    let (text, hash) = (desk.level().text(), desk.studio().stage.engine.state_hash());
    desk.click("Play");
    desk.wait_until(|desk| progress(desk).0 >= 3);
    desk.click("Pause");
    let (ticks, height) = progress(&mut desk);
    assert_eq!(height, 2.0 * ticks as f32);
    desk.ui.run_steps(10);
    desk.press(Modifiers::NONE, Key::F7);
    assert_eq!(progress(&mut desk), (ticks + 1, height + 2.0));

    let middle = desk.editor().viewport().projector().rect.center();
    desk.click_at(middle);
    desk.click("Step");
    let messages = Vec::from_iter(desk.studio().log.lines().iter().map(|line| line.message.clone()));
    assert!(messages.contains(&Message::Printed {
        text: "step\t2".into(),
        file: "mover.luau".into(),
        line: 3
    }));
    let is_the_error = |message: &Message| matches!(message, Message::Problem(it) if it.file() == Some("mover.luau") && it.position() == Some((9, 0)));
    assert!(messages.iter().any(is_the_error), "{messages:?}");

    desk.click("Stop");
    assert!(desk.studio().play.is_none());
    assert_eq!((desk.level().text(), desk.studio().stage.engine.state_hash()), (text, hash));
    assert_eq!(desk.read(LEVEL), GAME);
}

#[test]
fn edits_reach_a_playing_game_and_its_keys_are_not_commands() {
    let mut desk = game();
    desk.select(&["eye"]);
    desk.press(Modifiers::NONE, Key::F5);
    desk.wait_until(|desk| progress(desk).0 > 0);
    desk.press(Modifiers::NONE, Key::Delete);
    assert!(desk.level().has_node("eye"));

    desk.level().set(&["nodes", "eye", "position"], [7, 0, 0]).unwrap();
    desk.wait_until(|desk| {
        let scene = desk.studio().shown_engine().scene();
        scene.world_position(scene.find("eye").unwrap()) == Some(Vec3::X * 7.0)
    });
    let (ticks, height) = progress(&mut desk);
    assert_eq!(height, ticks as f32, "the game went on from where it was");

    desk.studio().shown_engine().input().set_mouse_captured(true);
    desk.settle();
    assert!(desk.editor().viewport().has_mouse());
    desk.press(Modifiers::NONE, Key::Escape);
    assert!(!desk.editor().viewport().has_mouse());
    desk.studio().shown_engine().quit();
    desk.wait_until(|desk| desk.studio().play.is_none());
}

#[test]
fn a_level_that_the_game_would_refuse_says_why() {
    let mut desk = Desk::new(&[(LEVEL, "[nodes.tree]\nmodel = 'tree.glb'")]);
    desk.click("Play");
    let Message::Problem(problem) = desk.studio().log.lines().back().unwrap().message.clone() else {
        panic!()
    };
    assert!(desk.studio().play.is_none() && problem.kind() == ProblemKind::NotFound);
    assert!(problem.to_string().contains("tree.glb"), "{problem}");
}

#[test]
fn pack_saves_first_and_writes_a_game() {
    let mut desk = game();
    desk.level().set(&["nodes", "mover", "name"], "Packed").unwrap();
    desk.menu("File", "Pack…");
    desk.click("Save and pack");
    let is_done = |message: &Message| matches!(message, Message::Note(text) if text.starts_with("Packed"));
    desk.wait_until(|desk| desk.studio().log.lines().iter().any(|line| is_done(&line.message)));

    let mut files = desk.path("dist").read_dir().unwrap().map(|file| file.unwrap().path());
    let mut engine = maquette_runtime::Engine::new();
    engine
        .scene()
        .assets()
        .mount(files.find(|file| file.extension().is_some_and(|it| it == "bundle")).unwrap())
        .unwrap();
    engine.scene().load_level("main.level.toml").unwrap();
    assert!(engine.scene().find("Packed").is_some());
}

#[test]
fn the_layout_and_the_tools_are_remembered_and_a_damaged_file_is_not_fatal() {
    let mut desk = game();
    let rect = |desk: &mut Desk| desk.editor().viewport().projector().rect;
    let usual = rect(&mut desk);
    let divider = usual.left_center() - egui::vec2(1.5, 0.0);
    desk.drag(divider, divider + egui::vec2(100.0, 0.0));
    desk.ask(Request::Show(Panel::Statistics));
    desk.click("Snap (hold Ctrl)");
    let changed = rect(&mut desk);
    assert!((changed.left() - usual.left() - 100.0).abs() < 3.0, "{changed}");

    let mut desk = desk.reopen();
    assert_eq!((rect(&mut desk), desk.editor().viewport().options.snaps), (changed, true));
    for damaged in ["{", r#"{"layout": {"beside": [9, [{"tabs": {"panels": [], "front": 3}}, 1]]}}"#] {
        desk.write("../editor.json", damaged);
        desk = desk.reopen();
        assert_eq!(rect(&mut desk), usual);
    }
}

#[test]
fn a_lost_device_keeps_the_work() {
    let mut desk = game();
    desk.level().set(&["nodes", "mover", "name"], "Kept").unwrap();
    let gpu = desk.studio().painter.gpu.clone();
    gpu.device.destroy();
    desk.settle();
    let problem = desk.editor().abandon(gpu.wait().unwrap_err());
    assert!(problem.kind() == ProblemKind::Device && problem.fix().contains("edits are kept"), "{problem}");

    let mut desk = desk.reopen();
    desk.click("Recover");
    assert_eq!(desk.level().label("mover"), "Kept");
}
