//! Follows `docs/tutorial.md`: each file that it shows is written, and each command is run.

use std::{fs, path::Path, process::Command};

use crate::game::{DATA_VARIABLE, Ran, maquette};

/// Each table of `tables` takes the place of the one with its heading, or else goes at the end.
fn edit(level: &str, tables: &str) -> String {
    let split = |text: &str| Vec::from_iter(text.split("\n[").map(String::from));
    let mut all = split(level);
    for table in split(&format!("\n{tables}")).into_iter().skip(1) {
        match all.iter_mut().find(|old| old.lines().next() == table.lines().next()) {
            Some(old) => *old = table,
            None => all.push(table),
        }
    }
    all.join("\n[")
}

/// What would open a window plays for a second without one.
fn obey(line: &str, folder: &Path) -> Ran {
    let (program, arguments) = line.split_once(' ').unwrap_or((line, ""));
    let mut command = if program == "maquette" { maquette() } else { Command::new(folder.join(program)) };
    command
        .args(arguments.split_whitespace())
        .current_dir(folder)
        .env(DATA_VARIABLE, env!("CARGO_TARGET_TMPDIR"));
    if program != "maquette" || arguments == "run" {
        command.args(["--headless", "--ticks", "60", "--size", "64x36", "--pick", "32,23"]);
    }
    let ran = Ran::from(command.output().unwrap());
    assert_eq!((ran.code, ran.problems()), (0, Vec::new()), "{line}\n{}", ran.stderr);
    ran
}

#[test]
fn the_tutorial_makes_a_game_that_is_tested_and_packed() {
    let page = fs::read_to_string(maquette_testing::workspace().join("docs/tutorial.md")).unwrap();
    let (place, mut last) = (tempfile::tempdir().unwrap(), None);
    // The script that makes the page's picture keeps the game.
    let mut folder = std::env::var_os("MAQUETTE_TUTORIAL_FOLDER").map_or(place.path().to_owned(), Into::into);
    for (language, code) in page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
    {
        if language == "sh" {
            for line in code.lines() {
                match line.strip_prefix("cd ") {
                    Some(inner) => folder.push(inner),
                    None => last = Some(obey(line, &folder)),
                }
            }
            continue;
        }
        let (comment, rest) = code.split_once('\n').unwrap();
        let path = folder.join(comment.rsplit(' ').next().unwrap());
        let text = if comment.starts_with("# in ") {
            edit(&fs::read_to_string(&path).unwrap(), rest)
        } else {
            code.into()
        };
        fs::write(path, text).unwrap();
        // The reader's game is running, so no step may leave it broken.
        obey("maquette check", &folder);
    }
    let pick: serde_json::Value = serde_json::from_str(&last.unwrap().stdout).unwrap();
    assert_eq!(pick["node"], "ball");
}
