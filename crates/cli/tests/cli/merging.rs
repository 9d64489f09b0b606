//! `maquette merge`, alone and under git.

use std::fs;

use crate::{
    game::{Game, LEVEL, Ran, maquette},
    starting::{git, try_git},
};

/// A file, a text in it, and what takes that text's place.
type Change<'a> = [&'a str; 3];

fn read(game: &Game, name: &str) -> String {
    fs::read_to_string(game.path(name)).unwrap()
}

fn committed_game() -> Game {
    let game = Game::without_files();
    game.run(&["new", ".", "--template", "empty"]);
    game.write("old paint.material.toml", "params = { metallic = 0, roughness = 1 }\n");
    game.write("controls.input.toml", "[actions]\njump = ['key:space']\n");
    git(game.root(), "add .");
    git(game.root(), "commit -m first");
    game
}

/// Makes each side's changes on a branch of its own, and merges the two.
fn merge_branches(game: &Game, ours: &[Change], theirs: &[Change]) -> Ran {
    for (step, changes) in [("checkout -b theirs", theirs), ("checkout -", ours)] {
        git(game.root(), step);
        changes
            .iter()
            .for_each(|[name, old, new]| _ = game.write(name, read(game, name).replacen(old, new, 1)));
        git(game.root(), "commit -am more");
    }
    try_git(game.root(), "merge --no-edit theirs")
}

#[test]
fn git_merges_changes_to_one_line_of_each_kind_of_file() {
    let game = committed_game();
    let ours = [
        [LEVEL, "intensity = 3", "intensity = 4"],
        ["old paint.material.toml", "metallic = 0", "metallic = 0.5"],
        ["controls.input.toml", "key:space", "key:j"],
        ["maquette.toml", "name = \"", "name = \"Our "],
    ];
    let theirs = [
        [LEVEL, "shadows = true", "shadows = false"],
        ["old paint.material.toml", "roughness = 1", "roughness = 0.2"],
        ["controls.input.toml", "']\n", "']\nfire = ['key:f']  # new\n"],
        ["maquette.toml", "\"main.level.toml\"", "'main.level.toml'  # for now"],
    ];
    let both = |([name, a, new_a], [_, b, new_b]): (Change, Change)| {
        read(&game, name).replacen(a, new_a, 1).replacen(b, new_b, 1)
    };
    let expected = Vec::from_iter(ours.into_iter().zip(theirs).map(both));
    let merged = merge_branches(&game, &ours, &theirs);
    assert_eq!(merged.code, 0, "{}{}", merged.stdout, merged.stderr);
    assert_eq!(expected, ours.map(|[name, ..]| read(&game, name)));
    game.assert_clean();
}

#[test]
fn git_stops_at_a_child_of_a_deleted_node_which_it_would_have_merged_by_line() {
    let game = committed_game();
    let first = read(&game, LEVEL);
    let deleted = &first[first.find("\n[nodes.box]").unwrap()..];
    let merged =
        merge_branches(&game, &[[LEVEL, deleted, ""]], &[[LEVEL, "camera =", "parent = 'box'\ncamera ="]]);
    let told = "error: assets/main.level.toml: conflict in node \"box\"";
    assert!(merged.code == 1 && merged.stderr.contains(told), "{}", merged.stderr);
    assert_eq!(git(game.root(), "status --short"), "UU assets/main.level.toml\n");
    assert!(read(&game, LEVEL).contains(deleted) && read(&game, LEVEL).contains("parent = 'box'"));
    assert!(game.run(&["check"]).stderr.contains("finish the merge"));
}

#[test]
fn a_fresh_clone_is_told_what_to_run() {
    let (origin, clone) = (committed_game(), Game::without_files());
    git(origin.root(), "bundle create all.pack HEAD");
    fs::rename(origin.root().join("all.pack"), clone.root().join("all.pack")).unwrap();
    git(clone.root(), "clone all.pack game");
    let root = clone.root().join("game");
    let advice = |line: &str| {
        let mut command = maquette();
        command.args(line.split(' ')).current_dir(&root).env("GIT_CONFIG_GLOBAL", root.join("none"));
        let ran = Ran::from(command.output().unwrap());
        assert_eq!((ran.code, ran.problems()), (0, Vec::new()));
        Some(ran.stderr.split_once("git config merge.maquette.driver ")?.1.lines().next()?.to_owned())
    };
    let driver = git(origin.root(), "config merge.maquette.driver");
    for line in ["check", "cook", "run --headless --ticks 0"] {
        assert_eq!(advice(line), Some(format!("{:?}", driver.trim())), "{line}");
    }
    git(&root, "config merge.maquette.driver any");
    assert_eq!(advice("check"), None);
}

#[test]
fn the_status_tells_a_clean_merge_from_a_conflict_and_from_bad_input() {
    let game = Game::without_files();
    let merge = |ours: &str, theirs: &str| {
        game.write("1", "a = 1\nb = 1\n").write("2", ours).write("3", theirs);
        let ran = game.run(&["merge", "assets/1", "assets/2", "assets/3"]);
        (ran.code, read(&game, "2"), ran.problems().join("\n") + &ran.stdout)
    };
    let ours = "a = 2\nb = 1\n";
    assert_eq!(merge(ours, "a = 1\nb = 2\n"), (0, "a = 2\nb = 2\n".into(), String::new()));
    let (code, text, told) = merge(ours, "a = 3\nb = 2\n");
    assert_eq!((code, &*text), (1, "<<<<<<< ours\na = 2\n=======\na = 3\n>>>>>>> theirs\nb = 2\n"));
    assert!(told.starts_with("error: assets/2: conflict in `a` (ours: 2; theirs: 3)"), "{told}");
    let (code, text, told) = merge(ours, "a = 1\nb =\n");
    assert!(code == 1 && text == ours && told.starts_with("error: assets/3:2:"), "{told}");
    assert_eq!(game.run(&["merge", "assets/1", "assets/2", "missing"]).code, 1);
    assert_eq!(game.run(&["merge", "assets/1", "assets/2"]).code, 2);
}
