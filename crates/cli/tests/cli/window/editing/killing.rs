//! The editor's process is killed in the middle of a drag.

use super::*;

#[test]
fn an_editor_that_is_killed_in_a_drag_offers_the_drag_back() {
    let (game, desktop) = (Game::new(), Desktop::sized(SCREEN.x as u32, SCREEN.y as u32));
    let level = format!("{YARD}\n[nodes.arch]\nmodel = \"Arch.obj\"\n");
    game.write(LEVEL, &level).write("welcome.luau", WELCOME);
    game.write("Arch.obj", ARCH).write("green.mtl", "newmtl green\nKd 0 1 0\n");
    let read = || fs::read_to_string(game.path(LEVEL)).unwrap();
    let mut session = Session::start(&desktop, &game);

    let [min, max] = wait_for("the model", || session.find(VIEWPORT, is_green));
    let (middle, shift) = ((min + max) / 2, IVec2::new(-90, 0));
    let [from, to] =
        [IVec2::ZERO, shift].map(|by| middle - IVec2::X * 70 + by).map(|at| format!("{} {}", at.x, at.y));
    session.act(&format!(
        "mousemove {} {} click 1 mousemove {from} mousedown 1 mousemove {to}",
        middle.x, middle.y
    ));
    session.wait_for_model_at(middle + shift);
    // The button is still down, and no event wakes the editor.
    wait_for("the journal", || {
        let journals = game.root().join(".maquette/journal").read_dir().ok()?.flatten();
        let mut edits =
            journals.filter_map(|folder| fs::read_to_string(folder.path().join("edits.json")).ok());
        edits.find(|edits| edits.contains("position"))
    });
    session.editor.0.kill().unwrap();
    session.editor.0.wait().unwrap();
    desktop.xdotool("mouseup 1").unwrap();
    assert_eq!(read(), level);

    let session = Session::start(&desktop, &game);
    session.act("key Return");
    session.wait_for_title("• main.level.toml");
    session.wait_for_model_at(middle + shift);
    session.act("key ctrl+s");
    let saved = wait_for("the save", || Some(read()).filter(|text| *text != level));
    assert!(
        saved.starts_with(&level) && Document::parse(&saved).unwrap().transform("arch").position.x > 1.0,
        "{saved}"
    );
}
