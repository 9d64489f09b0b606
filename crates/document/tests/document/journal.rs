//! Unsaved edits after a crash. A document that is dropped leaves what a crash would.

use std::{fs, path::PathBuf, time::Duration};

use maquette_document::{Document, Recovery, Side, Synced};

use crate::{
    author::Authored,
    edits::edit_some,
    for_seeds,
    game::{Game, LEVEL, TWO_NODES},
    pick, plain,
    three_way::{check, descendant},
};

fn journals(game: &Game) -> Vec<PathBuf> {
    let entries = game.root().join(".maquette/journal").read_dir().into_iter().flatten();
    entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()).collect()
}

fn crashed_after_one_edit() -> (Game, String) {
    let game = Game::with(TWO_NODES);
    game.open().rename("a", "Ünsaved").unwrap();
    (game, TWO_NODES.replace("= 1\n", "= 1\nname = \"Ünsaved\"\n"))
}

#[test]
fn the_edits_come_back_after_any_undos_and_saves() {
    for_seeds(50, |rng| {
        let game = Game::with(Authored::new(rng).bytes);
        let mut document = game.open();
        for _ in 0..6 {
            match rng.u8(..6) {
                0 => _ = document.undo(),
                1 => document.save().unwrap(),
                2 => document.begin("A drag that the crash interrupts"),
                _ => edit_some(rng, &mut document, 2),
            }
        }
        let (last, saved) = (document.bytes(), fs::read(game.path(LEVEL)).unwrap());
        drop(document);
        let found = game.recoveries();
        assert_eq!(found.len(), usize::from(last != saved));
        for recovery in found {
            let mut document = recovery.open().unwrap();
            assert_eq!((recovery.name(), document.recover(&recovery, &[])), (LEVEL.into(), Ok(Vec::new())));
            // A new node may come back on the other side of a table of settings.
            let content = |bytes: &[u8]| {
                let text = crate::author::decode(bytes);
                let ids = Vec::from_iter(Document::parse(&text).unwrap().ids().map(String::from));
                (plain::read(&text), plain::notes(&text), ids)
            };
            assert_eq!(content(&document.bytes()), content(&last));
            assert!(document.undo() && document.bytes() == saved);
        }
    });
}

#[test]
fn they_are_merged_with_what_the_file_has_become() {
    for_seeds(50, |rng| {
        let base = Authored::new(rng).text();
        let (game, theirs) = (Game::with(&base), descendant(rng, &base, 10_000));
        let mut document = game.open();
        edit_some(rng, &mut document, 4);
        let (ours, side) = (document.text(), pick(rng, &[Side::Ours, Side::Theirs]));
        drop(document);
        game.write(&theirs);
        let Some(recovery) = game.recoveries().pop() else { return };
        let mut document = recovery.open().unwrap();
        let conflicts = document.recover(&recovery, &[]).unwrap();
        if !conflicts.is_empty() {
            assert!(!document.is_dirty());
            let choices = Vec::from_iter(conflicts.iter().map(|conflict| (conflict.clone(), side)));
            assert_eq!(document.recover(&recovery, &choices).unwrap(), []);
        }
        let text = document.text();
        check([&base, &ours, &theirs], side, &text, !conflicts.is_empty());

        // A second crash has them still.
        recovery.discard();
        drop(document);
        let again = game.recoveries().pop().map_or(theirs, |recovery| recovery.text().into());
        assert_eq!(again.trim_start_matches('\u{feff}').trim_end(), text.trim_end());
    });
}

#[test]
fn a_journal_that_is_cut_or_altered_anywhere_is_reported_and_kept() {
    let (game, edited) = crashed_after_one_edit();
    for file in journals(&game)[0].read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let whole = fs::read(&file).unwrap();
        let altered = |at: usize| [&whole[..at], &[whole[at] ^ 1], &whole[at + 1..]].concat();
        for damaged in (0..whole.len()).flat_map(|at| [whole[..at].to_vec(), altered(at)]) {
            fs::write(&file, &damaged).unwrap();
            let (found, problems) = Recovery::find(game.root());
            assert!(found.is_empty() && problems.len() == 1, "{}", String::from_utf8_lossy(&damaged));
        }
        fs::write(&file, whole).unwrap();
    }
    // A crash in the middle of the next write leaves only a draft.
    fs::write(journals(&game)[0].join("edits.new"), "{\"vers").unwrap();
    assert_eq!(game.recoveries()[0].text(), edited);
}

#[test]
fn an_edit_reaches_the_disk_by_itself_even_after_the_folder_was_deleted() {
    let game = Game::with(TWO_NODES);
    let mut document = game.open();
    for name in ["first", "second"] {
        document.rename("a", name).unwrap();
        let has_it = |folder: &PathBuf| {
            fs::read_to_string(folder.join("edits.json")).is_ok_and(|edits| edits.contains(name))
        };
        let mut waits = (0..6000).inspect(|_| std::thread::sleep(Duration::from_millis(10)));
        assert!(waits.any(|_| journals(&game).iter().any(has_it)));
        fs::remove_dir_all(game.root().join(".maquette")).unwrap();
    }
    drop(document);
    assert!(game.recoveries()[0].text().contains("second"));
}

#[test]
fn a_journal_is_offered_only_when_its_editor_is_gone_and_to_one_editor() {
    let game = Game::with(TWO_NODES);
    let [mut first, mut second] = [game.open(), game.open()];
    for (document, name) in [(&mut first, "first"), (&mut second, "second")] {
        document.rename("a", name).and_then(|()| document.flush()).unwrap();
    }
    assert!(game.recoveries().is_empty());
    drop(first);
    let offered = game.recoveries();
    assert!(offered.len() == 1 && offered[0].text().contains("first") && game.recoveries().is_empty());
    drop((offered, second));
    assert_eq!(game.recoveries().len(), 2);
}

#[test]
fn nothing_is_left_after_saving_undoing_or_discarding() {
    let game = Game::with(TWO_NODES);
    let mut document = game.open();
    for end in 0..2 {
        document.rename("a", "new").and_then(|()| document.flush()).unwrap();
        assert_eq!(journals(&game).len(), 1);
        assert!(if end == 0 { document.undo() } else { document.save().is_ok() });
        assert!(journals(&game).is_empty());
    }
    document.rename("a", "newer").unwrap();
    document.discard();
    assert!(journals(&game).is_empty());

    let (game, edited) = crashed_after_one_edit();
    game.write(edited);
    assert!(game.recoveries().is_empty() && journals(&game).is_empty());
}

#[test]
fn the_edits_outlive_a_file_that_is_broken_or_gone() {
    let (game, edited) = crashed_after_one_edit();
    game.write("[nodes");
    assert!(game.recoveries()[0].open().is_err());
    fs::remove_file(game.path(LEVEL)).unwrap();
    let recovery = game.recoveries().remove(0);
    let mut document = recovery.open().unwrap();
    document.recover(&recovery, &[]).and_then(|_| document.save()).unwrap();
    assert_eq!(game.read(LEVEL), edited);
}

#[test]
fn the_journal_follows_a_move_and_a_merge() {
    let game = Game::with(TWO_NODES);
    let (mut document, moved) = (game.open(), game.path("moved.level.toml"));
    document.rename("a", "unsaved").unwrap();
    fs::remove_file(game.path(LEVEL))
        .and_then(|()| fs::write(&moved, TWO_NODES.replace("= 2", "= 5")))
        .unwrap();
    document.moved_to(&moved);
    assert_eq!(document.sync(), Synced::Merged);
    let text = document.text();
    drop(document);
    let found = Vec::from_iter(game.recoveries().iter().map(|it| (it.name(), it.text().to_owned())));
    assert_eq!(found, [("moved.level.toml".into(), text)]);
}

#[test]
fn a_journal_that_cannot_be_written_is_told_of_and_editing_goes_on() {
    let game = Game::with(TWO_NODES);
    fs::write(game.root().join(".maquette"), "").unwrap();
    let mut document = game.open();
    document.rename("a", "unsaved").unwrap();
    assert!(document.flush().is_err() && document.journal_problem().is_some());
    fs::remove_file(game.root().join(".maquette")).unwrap();
    assert!(document.flush().is_ok() && document.journal_problem().is_none());
}
