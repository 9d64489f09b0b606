//! The File menu, files that change on disk, and edits that outlive the editor.

use std::{fs, process::Command};

use egui::{Key, Modifiers};
use maquette_editor::Request;

use crate::desk::{Desk, LEVEL};

const HALL: &str =
    "# The hall.\n[nodes.door]\nposition = [0, 0, 0]   # ajar\nodd = true\n\n[nodes.rug]\nscale = 1\n";
const RED: &str = "assets/red.material.toml";

impl Desk {
    /// Whether the console's log has these words.
    pub fn told(&mut self, words: &str) -> bool {
        self.studio().log.lines().iter().any(|line| format!("{:?}", line.message).contains(words))
    }

    fn scale_rug(&mut self, scale: i32) {
        self.level().set(&["nodes", "rug", "scale"], scale).unwrap();
        self.settle();
    }

    fn save(&mut self) {
        self.press(Modifiers::COMMAND, Key::S);
    }
}

fn scaled(scale: i32) -> String {
    HALL.replace("scale = 1", &format!("scale = {scale}"))
}

#[test]
fn saving_writes_only_what_has_changed_and_undo_runs_across_files() {
    let level = format!("{HALL}model = 'gone.glb'\nscript = 'broken.luau'\nprops = {{ speed = 4_5 }}");
    let mut desk = Desk::new(&[(LEVEL, &level), (RED, "# Red.\n"), ("assets/broken.luau", "return {")]);
    let written = || fs::metadata(desk.path(LEVEL)).unwrap().modified().unwrap();
    let at_first = written();
    desk.save();
    assert_eq!(fs::metadata(desk.path(LEVEL)).unwrap().modified().unwrap(), at_first);

    desk.scale_rug(2);
    desk.studio().files.other("red.material.toml").unwrap().set(&["cull"], "none").unwrap();
    desk.scale_rug(3);
    assert!(desk.studio().files.title().starts_with("• main.level.toml"));
    let states = [(3, true), (2, true), (2, false), (1, false)];
    for (scale, has_cull) in states {
        desk.save();
        assert_eq!(desk.read(LEVEL), level.replace("scale = 1", &format!("scale = {scale}")));
        assert_eq!(desk.read(RED).contains("cull"), has_cull);
        desk.press(Modifiers::COMMAND, Key::Z);
    }
    assert!(desk.studio().files.title().starts_with("main.level.toml"));
}

#[test]
fn levels_are_made_opened_and_saved_under_other_names() {
    let mut desk = Desk::new(&[(LEVEL, HALL)]);
    desk.scale_rug(2);
    desk.menu("File", "New level");
    for (typed, refusal) in [("MAIN", "already"), ("../out", "would leave"), ("a:b", "cannot be the name")] {
        desk.enter(typed);
        assert!(desk.says(refusal), "{typed}");
    }
    desk.enter("caves/first");
    assert!(desk.has("Node Camera") && desk.path("assets/caves/first.level.toml").exists());
    desk.press(Modifiers::COMMAND, Key::Z);
    desk.save();
    assert_eq!(desk.read(LEVEL), HALL, "a level that is out of sight is not saved");

    desk.press(Modifiers::COMMAND, Key::O);
    desk.type_text("mai");
    desk.press(Modifiers::NONE, Key::Enter);
    assert_eq!(desk.level().text(), scaled(2), "nor are its edits undone");
    desk.menu("File", "Save as…");
    desk.type_text("copy");
    desk.click("Save");
    assert_eq!([desk.read(LEVEL), desk.read("assets/copy.level.toml")], [HALL.into(), scaled(2)]);
    assert_eq!(desk.level().name(), "copy.level.toml");
    assert!(!desk.reopen().has("Recover"));
}

#[test]
fn closing_asks_first() {
    let mut desk = Desk::new(&[(LEVEL, HALL), ("assets/b.level.toml", HALL)]);
    desk.scale_rug(2);
    desk.ask(Request::Open("b.level.toml".into()));
    desk.scale_rug(3);
    desk.click("Close b.level.toml");
    desk.click("Don't save");
    assert_eq!((desk.level().text(), desk.read("assets/b.level.toml")), (scaled(2), HALL.into()));

    desk.press(Modifiers::COMMAND, Key::Q);
    desk.click("Cancel");
    assert!(!desk.studio().files.may_close());
    desk.press(Modifiers::COMMAND, Key::Q);
    desk.click("Save");
    assert!(desk.studio().files.may_close() && desk.read(LEVEL) == scaled(2));

    let mut desk = desk.reopen();
    desk.scale_rug(4);
    desk.ask(Request::Quit);
    desk.click("Don't save");
    assert!(desk.studio().files.may_close() && desk.read(LEVEL) == scaled(2));
    assert!(!desk.reopen().has("Recover"));
}

#[test]
fn the_editor_stays_open_when_a_file_cannot_be_saved() {
    let mut desk = Desk::new(&[(LEVEL, HALL)]);
    let (path, writable) = (desk.path(LEVEL), fs::metadata(desk.path(LEVEL)).unwrap().permissions());
    let mut locked = writable.clone();
    locked.set_readonly(true);
    fs::set_permissions(&path, locked).unwrap();
    desk.scale_rug(2);
    desk.ask(Request::Quit);
    desk.click("Save");
    assert!(
        !desk.studio().files.may_close()
            && desk.has("main.level.toml was not saved")
            && desk.says("read-only")
    );

    fs::set_permissions(&path, writable).unwrap();
    desk.click("Try again");
    assert!(desk.read(LEVEL) == scaled(2) && !desk.has("Try again"));
}

#[test]
fn a_file_that_changes_on_disk_is_reloaded_or_merged() {
    let mut desk = Desk::new(&[(LEVEL, HALL)]);
    let with_cat = format!("{HALL}\n[nodes.cat]\n");
    desk.write(LEVEL, &with_cat);
    desk.wait_until(|desk| desk.has("Node cat"));
    assert!(!desk.studio().files.is_dirty());

    desk.scale_rug(2);
    desk.write(LEVEL, with_cat.replace("cat", "dog"));
    desk.wait_until(|desk| desk.has("Node dog"));
    assert_eq!(desk.level().text(), scaled(2) + "\n[nodes.dog]\n");

    // No frame runs between the change and the save, so nothing has told of it.
    desk.write(LEVEL, with_cat.replace("cat", "owl"));
    desk.studio().files.handle(&Request::Save);
    assert_eq!(desk.read(LEVEL), scaled(2) + "\n[nodes.owl]\n");
}

#[test]
fn conflicts_are_shown_and_nothing_is_saved_until_each_has_a_side() {
    let mut desk = Desk::new(&[(LEVEL, HALL)]);
    desk.scale_rug(2);
    desk.level().set(&["nodes", "door", "odd"], "mine").unwrap();
    let theirs = scaled(5).replace("odd = true", "odd = false");
    desk.write(LEVEL, &theirs);
    desk.wait_until(|desk| desk.has("Merge"));
    desk.click("Later");
    desk.save();
    desk.click("Later");
    assert_eq!(desk.read(LEVEL), theirs);

    desk.click("Choose…");
    desk.click("Mine: 2");
    desk.click("Merge");
    assert!(desk.has("Merge"), "one has no side yet");
    desk.click("The file's: false");
    desk.click("Merge");
    desk.save();
    assert_eq!(desk.read(LEVEL), scaled(2).replace("odd = true", "odd = false"));
    assert!(!desk.has("Choose…"));
}

#[test]
fn a_level_that_does_not_parse_is_shown_with_its_line_and_never_overwritten() {
    let broken = HALL.replace("odd = true", "<<<<<<< HEAD");
    let mut desk = Desk::new(&[(LEVEL, &broken)]);
    assert!(desk.says("main.level.toml:4") && desk.says("4  <<<<<<< HEAD"));
    desk.menu("Add", "Cube");
    desk.save();
    assert_eq!((desk.read(LEVEL), desk.level().node_count()), (broken.clone(), 0));
    desk.write(LEVEL, HALL);
    desk.wait_until(|desk| desk.has("Node rug"));

    desk.scale_rug(2);
    desk.write(LEVEL, &broken);
    desk.wait_until(|desk| desk.says("4  <<<<<<< HEAD"));
    desk.save();
    assert_eq!(desk.read(LEVEL), broken);
    desk.write(LEVEL, HALL.replace("odd = true\n", ""));
    desk.wait_until(|desk| !desk.says("4  <<<<<<< HEAD"));
    desk.save();
    assert_eq!(desk.read(LEVEL), scaled(2).replace("odd = true\n", ""));
}

#[test]
fn a_level_that_is_not_on_disk_is_written_only_when_that_is_asked_for() {
    let mut desk = Desk::new(&[("maquette.toml", "start = 'levels/one.level.toml'")]);
    let file = "assets/levels/one.level.toml";
    desk.ask(Request::SaveAll);
    assert!(desk.has("levels/one.level.toml is not on disk") && !desk.path(file).exists());
    desk.menu("Add", "Cube");
    desk.save();
    let saved = desk.read(file);

    desk.wait_until(|desk| desk.studio().cooking.inventory.files.len() == 1);
    fs::remove_file(desk.path(file)).unwrap();
    desk.wait_until(|desk| desk.has("Write it"));
    desk.click("Write it");
    assert!(saved.contains("builtin:cube") && desk.read(file) == saved);
}

#[test]
fn unsaved_edits_are_offered_back_until_they_are_recovered_or_discarded() {
    let mut desk = Desk::new(&[(LEVEL, HALL), ("assets/b.level.toml", HALL), (RED, "")]);
    desk.ask(Request::Open("b.level.toml".into()));
    desk.scale_rug(2);
    desk.studio().files.other("red.material.toml").unwrap().set(&["cull"], "none").unwrap();
    let mut desk = desk.reopen();
    desk.click("Later");
    let mut desk = desk.reopen();
    desk.press(Modifiers::NONE, Key::Escape);
    desk.click("Show them…");
    desk.click("Recover");
    assert_eq!((desk.level().name(), desk.level().text()), ("b.level.toml".into(), scaled(2)));

    // It ends again before they are saved, and meanwhile someone changes the same value.
    desk.write("assets/b.level.toml", scaled(7) + "\n[nodes.cat]\n");
    let mut desk = desk.reopen();
    ["Recover", "All mine", "Merge"].into_iter().for_each(|label| desk.click(label));
    desk.ask(Request::SaveAll);
    assert_eq!(desk.read("assets/b.level.toml"), scaled(2) + "\n[nodes.cat]\n");
    assert_eq!(desk.read(RED), "cull = \"none\"\n");

    desk.scale_rug(3);
    let mut desk = desk.reopen();
    desk.click("Discard them");
    assert!(!desk.studio().files.is_dirty() && !desk.reopen().has("Recover"));
}

#[test]
fn edits_to_a_level_that_is_broken_or_gone_wait_for_it() {
    let mut desk = Desk::new(&[(LEVEL, HALL)]);
    desk.scale_rug(2);
    desk.write(LEVEL, "[nodes");
    let mut desk = desk.reopen();
    desk.click("Recover");
    assert!(desk.told("cannot be recovered yet") && desk.read(LEVEL) == "[nodes");

    fs::remove_file(desk.path(LEVEL)).unwrap();
    let mut desk = desk.reopen();
    desk.click("Recover");
    desk.save();
    assert_eq!(desk.read(LEVEL), scaled(2));
}

#[test]
fn a_fresh_clone_is_told_how_to_set_up_the_merge_driver() {
    let desk = Desk::new(&[(LEVEL, HALL), (".gitattributes", "*.level.toml merge=maquette\n")]);
    let root = desk.path("");
    let git =
        |line: &str| Command::new("git").current_dir(&root).args(line.split(' ')).output().unwrap().stdout;
    git("init");
    let mut desk = desk.reopen();
    assert!(desk.says("git config merge.maquette.driver"));
    desk.click("Set it up");
    assert!(git("config --local merge.maquette.driver").starts_with(b"maquette merge"));
    assert!(!desk.reopen().has("Set it up"));
}
