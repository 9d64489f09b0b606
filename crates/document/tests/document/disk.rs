//! Saving, and files that change behind a document's back.

use std::fs;

use maquette_document::{Document, Side, Synced};

use crate::{
    author::{Authored, decode},
    edits::edit_some,
    for_seeds,
    game::{Game, LEVEL, TWO_NODES},
    pick, plain,
    three_way::{check, descendant},
};

const SCALE: [&str; 3] = ["nodes", "a", "scale"];

fn edited(game: &Game) -> Document {
    let mut document = game.open();
    document.set(&SCALE, 3).unwrap();
    document
}

fn files_in_assets(game: &Game) -> usize {
    game.path("").read_dir().unwrap().count()
}

#[test]
fn saving_keeps_the_encoding_and_without_an_edit_every_byte() {
    for_seeds(40, |rng| {
        let first = Authored::new(rng).bytes;
        let (game, mark) = (Game::with(&first), first.iter().take_while(|byte| **byte > 127).count());
        let (mut document, on_disk) = (game.open(), || fs::read(game.path(LEVEL)).unwrap());
        document.save().unwrap();
        assert_eq!(on_disk(), first);

        edit_some(rng, &mut document, 5);
        document.save().unwrap();
        assert!(
            !document.is_dirty() && document.sync() == Synced::Same && on_disk().starts_with(&first[..mark])
        );
        assert_eq!(plain::read(&decode(&on_disk())), plain::held(&document));

        while document.undo() {}
        document.save().unwrap();
        assert_eq!((on_disk(), files_in_assets(&game)), (first, 1));
    });
}

#[test]
fn a_changed_file_is_merged_with_the_unsaved_edits_and_never_saved_over() {
    for_seeds(80, |rng| {
        let base = Authored::new(rng).text();
        let (game, theirs) = (Game::with(&base), descendant(rng, &base, 10_000));
        let mut document = game.open();
        edit_some(rng, &mut document, 4);
        let (ours, side) = (document.text(), pick(rng, &[Side::Ours, Side::Theirs]));
        game.write(format!("{theirs}\n# Pulled.\n"));
        let pulled = game.read(LEVEL);
        assert!(document.save().is_err() && game.read(LEVEL) == pulled);

        let (mut mirror, revision) = (plain::held(&document)["nodes"].take(), document.revision());
        let conflicts =
            if let Synced::Conflicts(conflicts) = document.sync() { conflicts } else { Vec::new() };
        if !conflicts.is_empty() {
            assert!(document.text() == ours && document.save().is_err());
            let choices = Vec::from_iter(conflicts.iter().map(|conflict| (conflict.clone(), side)));
            assert!(matches!(document.resolve(&choices[1..]), Synced::Conflicts(_)));
            assert_eq!(document.resolve(&choices), Synced::Merged);
        }
        let merged = document.text();
        check([&base, &ours, &pulled], side, &merged, !conflicts.is_empty());
        assert_eq!(plain::held(&document), plain::read(&merged));
        for id in document.changes_since(revision).nodes {
            plain::set(
                &mut mirror,
                std::slice::from_ref(&id),
                serde_json::to_value(document.node(&id)).unwrap(),
            );
        }
        assert_eq!(mirror, plain::read(&merged)["nodes"]);

        // Editing goes on from there, and undo stops at the file as it was pulled.
        edit_some(rng, &mut document, 3);
        document.save().unwrap();
        while document.undo() {}
        assert_eq!(document.bytes(), pulled.as_bytes());
    });
}

#[test]
fn a_changed_file_is_reloaded_even_with_its_old_size_and_time() {
    let game = Game::with(TWO_NODES);
    let stamp = || {
        let file = fs::File::options().write(true).open(game.path(LEVEL)).unwrap();
        file.set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(1 << 30)).unwrap();
    };
    stamp();
    let mut document = game.open();
    let revision = document.revision();
    assert_eq!(document.sync(), Synced::Same);
    game.write(TWO_NODES.replace("= 2", "= 5"));
    stamp();
    assert!(document.save().is_err());
    assert_eq!((document.sync(), document.text()), (Synced::Reloaded, game.read(LEVEL)));
    assert!(document.changes_since(revision).nodes == ["b"] && !document.is_dirty() && !document.undo());
}

#[test]
fn a_file_that_does_not_parse_is_never_overwritten() {
    let marked = TWO_NODES.replace("scale = 1", "<<<<<<< ours");
    for (broken, line) in [(marked.as_bytes(), 4), (b"# \xff\n", 1), (b"\nversion = 2\n", 2)] {
        let game = Game::with(TWO_NODES);
        let (mut document, mut other) =
            (edited(&game), Document::create(game.root(), &game.path("b.level.toml"), "").unwrap());
        game.write(broken);
        let Synced::Broken(problem) = document.sync() else { panic!("{broken:?}") };
        assert_eq!((problem.file(), problem.position().unwrap().0), (Some(LEVEL), line));
        assert_eq!(Document::open(game.root(), &game.path(LEVEL)).err(), Some(problem));
        assert!(document.save().is_err() && other.save_as(&game.path(LEVEL)).is_err());
        assert!(Document::create(game.root(), &game.path(LEVEL), "").is_err());
        assert_eq!((fs::read(game.path(LEVEL)).unwrap(), files_in_assets(&game)), (broken.into(), 2));

        game.write(TWO_NODES.replace("= 2", "= 5"));
        assert_eq!(document.sync(), Synced::Merged);
        document.save().unwrap();
        assert_eq!(game.read(LEVEL), TWO_NODES.replace("= 1", "= 3").replace("= 2", "= 5"));
    }
}

#[test]
fn a_deleted_file_comes_back_only_once_that_is_known() {
    let game = Game::with(TWO_NODES);
    let mut document = edited(&game);
    fs::remove_dir_all(game.path("")).unwrap();
    assert!(document.save().is_err());
    assert_eq!(document.sync(), Synced::Vanished);
    document.save().unwrap();
    assert_eq!(game.read(LEVEL), TWO_NODES.replace("= 1", "= 3"));

    // As git does it: the file goes, and another takes its place.
    fs::remove_file(game.path(LEVEL)).unwrap();
    assert_eq!(document.sync(), Synced::Vanished);
    game.write(TWO_NODES);
    assert!(document.save().is_err());
    assert_eq!(document.sync(), Synced::Reloaded);
}

#[test]
fn a_read_only_file_stays_and_the_edits_can_go_elsewhere() {
    let game = Game::with(TWO_NODES);
    let (mut document, mut permissions) = (edited(&game), game.path(LEVEL).metadata().unwrap().permissions());
    permissions.set_readonly(true);
    fs::set_permissions(game.path(LEVEL), permissions).unwrap();
    assert!(document.save().unwrap_err().cause().contains("read-only") && document.is_dirty());
    document.save_as(&game.path("new/copy.level.toml")).unwrap();
    assert_eq!(
        [game.read(LEVEL), game.read(&document.name())],
        [TWO_NODES, &TWO_NODES.replace("= 1", "= 3")]
    );
    drop(document);
    assert!(game.recoveries().is_empty());
}

#[cfg(unix)]
#[test]
fn saving_replaces_the_file_behind_a_link_at_once_and_keeps_its_permissions() {
    use std::{io::read_to_string, os::unix::fs::PermissionsExt};
    let game = Game::with(TWO_NODES);
    let real = game.root().join("real.toml");
    fs::rename(game.path(LEVEL), &real).unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    std::os::unix::fs::symlink("../real.toml", game.path(LEVEL)).unwrap();
    let reader = fs::File::open(&real).unwrap();
    edited(&game).save().unwrap();
    assert!(game.path(LEVEL).is_symlink() && fs::read_to_string(&real).unwrap().contains("= 3"));
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(read_to_string(reader).unwrap(), TWO_NODES);
}

#[test]
fn two_editors_of_one_file_both_get_their_edits_in() {
    let game = Game::with(TWO_NODES);
    let (mut first, mut second) = (edited(&game), game.open());
    second.set(&["nodes", "b", "scale"], 5).unwrap();
    first.save().unwrap();
    assert!(second.save().is_err() && second.sync() == Synced::Merged);
    second.save().unwrap();
    assert_eq!(first.sync(), Synced::Reloaded);
    assert_eq!(first.text(), TWO_NODES.replace("= 1", "= 3").replace("= 2", "= 5"));
}
