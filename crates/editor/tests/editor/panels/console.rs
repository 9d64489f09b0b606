//! The console and the frame statistics.

use egui::Role;
use egui_kittest::kittest::{NodeT, Queryable};
use maquette_editor::{Panel, Request};

use crate::desk::{Desk, LEVEL};

fn rows(desk: &Desk) -> Vec<String> {
    desk.ui.query_all_by_role(Role::Row).filter_map(|row| row.accesskit_node().label()).collect()
}

#[track_caller]
fn click_row(desk: &mut Desk, words: &str) {
    let row = rows(desk).into_iter().find(|row| row.contains(words)).unwrap();
    desk.click(&row);
}

#[test]
fn repeats_are_folded_and_an_error_leads_to_its_line_and_its_node() {
    let script = "local S = {}\r\nlocal function fail()\r\n  error('no luck') -- here\r\nend\r\nfunction S:start()\r\n\
        for _ = 1, 3 do print('tick') print('tock') end\r\nfail()\r\nend\r\nreturn S";
    let mut desk = Desk::new(&[
        (LEVEL, "[nodes.eye]\ncamera = {}\n[nodes.a]\nscript = \"my s.luau\"\n"),
        ("assets/my s.luau", script),
    ])
    .tall();
    desk.ask(Request::Play);
    desk.wait_until(|desk| desk.studio().play.as_ref().is_some_and(|play| play.engine.ticks() > 0));
    desk.ask(Request::Stop);
    desk.show(Panel::Console);
    let all = rows(&desk);
    assert_eq!(all[..2], ["tick (my s.luau:6) ×3", "tock (my s.luau:6) ×3"]);
    assert!(all.len() == 3 && all[2].contains("no luck (my s.luau:3)"), "{all:?}");

    click_row(&mut desk, "no luck");
    desk.wait_until(|desk| desk.has("Line 3:   error('no luck') -- here"));
    assert_eq!(desk.selected(), ["a"]);
    desk.click("at my s.luau:7");
    desk.wait_until(|desk| desk.has("Line 7: fail()"));
    desk.click("Close the details");

    desk.click("Show errors");
    assert_eq!(rows(&desk), all[..2]);
    desk.fill("Search the console", "TOCK");
    assert_eq!(rows(&desk), all[1..2]);
    desk.click("Clear the log");
    assert!(rows(&desk).is_empty());
}

#[test]
fn problems_stand_until_they_are_mended() {
    let level = format!("{}[nodes.a]\nmodel = \"gone.glb\"\n", "# padding\n".repeat(500));
    let mut desk = Desk::new(&[(LEVEL, &level), ("assets/s.luau", "local x = = 1")]);
    desk.show(Panel::Console);
    desk.click("Problems");
    desk.wait_until(|desk| rows(desk).len() == 2);
    click_row(&mut desk, "gone.glb");
    desk.wait_until(|desk| desk.has("Line 502: model = \"gone.glb\""));
    assert_eq!(desk.selected(), ["a"]);

    desk.click("Remove Model");
    assert!(
        rows(&desk).len() == 1 && rows(&desk)[0].contains("s.luau:1"),
        "an unsaved mending counts: {:?}",
        rows(&desk)
    );
    desk.write("assets/s.luau", "local x = 1");
    desk.wait_until(|desk| rows(desk).is_empty());
}

#[test]
fn statistics_count_what_is_drawn_and_keep_no_one_awake() {
    let mut desk = Desk::new(&[(
        LEVEL,
        "[nodes.eye]\nposition = [0, 0, -5]\ncamera = {}\n[nodes.a]\nmesh = \"builtin:cube\"\n",
    )]);
    desk.show(Panel::Statistics);
    assert!(desk.has("Nodes: 2") && desk.has("Visible: 1") && desk.has("Mesh: 1"));
    desk.click("Time each pass");
    desk.wait_until(|desk| desk.says("Lighting: "));
    desk.click("Time each pass");
    assert!(!desk.says("Lighting: "));
    desk.ui.remove_cursor();
    desk.ui.run();
}

#[test]
fn the_rows_follow_the_log_whatever_comes_between_two_frames() {
    let mut desk = Desk::new(&[(LEVEL, "")]).tall();
    desk.show(Panel::Console);
    let (mut random, mut said) = (fastrand::Rng::with_seed(5), Vec::new());
    for _ in 0..60 {
        for _ in 0..random.usize(..6) {
            if random.u8(..20) == 0 {
                desk.studio().log.clear();
                said.clear();
            } else {
                said.push(random.u8(..4));
                desk.studio().log.note(said[said.len() - 1].to_string());
            }
        }
        desk.ui.step();
        let lasts = said.iter().enumerate().filter(|(at, word)| !said[at + 1..].contains(word));
        let row = |(_, word)| format!("{word} () ×{}", said.iter().filter(|it| *it == word).count());
        assert_eq!(rows(&desk), Vec::from_iter(lasts.map(row)));
    }
}
