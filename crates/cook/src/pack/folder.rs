//! A packed game's folder. Packing again replaces the player, its licences and the game's bundle, and touches nothing else.

use std::{
    fs,
    io::{self, Write},
    path::Path,
};

use maquette_bundle::{Bundle, GAME_BUNDLE, MODS_FOLDER, Role, Stack};
use maquette_format::{AssetName, Game, Problem, Result, decode};

use super::{
    Packed,
    contents::Contents,
    player::{LICENSES, Player},
    unfinished::{Unfinished, is_unfinished},
    write_game,
};

/// Far below what file systems allow, so that the whole path fits on Windows too.
const LONGEST_NAME: usize = 100;

pub(super) struct Folder<'a> {
    path: &'a Path,
    /// The file name of the player that is there now, for whichever system, if its bundle can still tell.
    old_player: Option<String>,
}

impl<'a> Folder<'a> {
    /// Fails unless the folder is new, empty or a packed game.
    pub fn claim(path: &'a Path) -> Result<Self> {
        let is_empty = match fs::read_dir(path) {
            Ok(mut files) => files.all(|file| file.is_ok_and(|file| is_unfinished(&file.file_name()))),
            Err(error) if error.kind() == io::ErrorKind::NotFound => true,
            Err(_) if path.is_file() => false,
            Err(error) => return Err(Problem::io("write", path, &error)),
        };
        let old = Bundle::open(&path.join(GAME_BUNDLE));
        let is_packed = match &old {
            Ok(old) => old.role() == Role::Game,
            Err(_) => Bundle::is_one(&path.join(GAME_BUNDLE)),
        };
        if !is_empty && !is_packed {
            let cause = "it exists, and `maquette pack` did not make it";
            return Err(
                Problem::invalid(cause, "give --out a new or an empty folder").in_file(path.display())
            );
        }
        Ok(Self { path, old_player: old.ok().and_then(|old| player_of(&old, path)) })
    }

    pub fn fill(self, contents: &Contents, player: &Player) -> Result<Packed> {
        let name = executable_stem(&contents.game.name) + player.suffix();
        let executable = self.path.join(&name);
        let is_old_player = self.old_player.as_ref().is_some_and(|old| old.eq_ignore_ascii_case(&name));
        let is_replaceable = || executable.is_file() && (is_old_player || holds(&executable, &player.bytes));
        if executable.symlink_metadata().is_ok() && !is_replaceable() {
            let cause = "the player needs this name, and `maquette pack` does not know it for its own";
            return Err(Problem::invalid(cause, "move it away").in_file(executable.display()));
        }
        let (bundle, packed) = write_game(contents, &self.path.join(GAME_BUNDLE))?;
        let copy = write(&executable, &player.bytes)?;
        #[cfg(unix)]
        copy.file()
            .set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o755))
            .map_err(|error| copy.failed(&error))?;
        let licenses = write(&self.path.join(LICENSES), &player.licenses)?;
        [&bundle, &copy, &licenses].into_iter().try_for_each(Unfinished::sync)?;

        // Only names change from here. The bundle goes first, because it is what marks the folder as packed.
        bundle.finish()?;
        if let Some(old) = self.old_player.filter(|old| *old != name) {
            let _ = fs::remove_file(self.path.join(old));
        }
        copy.finish().and_then(|()| licenses.finish())?;
        warn_of_patches(self.path);
        Ok(Packed { executable: Some(name), ..packed })
    }
}

/// A game that is packed as it once was fits the patches of that time again.
fn warn_of_patches(folder: &Path) {
    let stack = Stack::of_release(folder, None).unwrap_or_default();
    for patch in stack.bundles.iter().filter(|bundle| bundle.role() == Role::Patch) {
        let cause = "this older patch fits what has just been packed, so the game will play with its changes";
        Problem::invalid(cause, "delete it, unless that is meant")
            .warning()
            .in_file(patch.path().display())
            .print();
    }
}

fn player_of(bundle: &Bundle, folder: &Path) -> Option<String> {
    let name = AssetName::new(Game::ASSET);
    let game: Game = decode(&name, &bundle.find(&name).ok()??.read().ok()?).ok()?;
    let names = ["", ".exe"].map(|suffix| executable_stem(&game.name) + suffix);
    let mut present = names.into_iter().filter(|name| folder.join(name).is_file());
    // Of two, one is the user's, and the next pack is not told which.
    present.next().filter(|_| present.next().is_none())
}

fn holds(path: &Path, bytes: &[u8]) -> bool {
    path.metadata().is_ok_and(|facts| facts.len() == bytes.len() as u64)
        && fs::read(path).is_ok_and(|own| own == bytes)
}

fn write(path: &Path, bytes: &[u8]) -> Result<Unfinished> {
    let file = Unfinished::create(path)?;
    file.file().write_all(bytes).map_err(|error| file.failed(&error))?;
    Ok(file)
}

/// The game's name, as far as every system and shell takes it for one plain file's.
fn executable_stem(game: &str) -> String {
    let is_plain = |c: char| match c {
        '-' | '_' | '.' | '+' => true,
        // Invisible, or turning the direction of the text.
        '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{feff}' => false,
        _ => c.is_alphanumeric() || !(c.is_ascii() || c.is_control() || c.is_whitespace()),
    };
    let game = game.replace('\'', "");
    let words: Vec<_> = game.split(|c| !is_plain(c)).filter(|word| !word.is_empty()).collect();
    let name = words.join(" ");
    let name = name.trim_start_matches(['.', '-', ' ']);
    let name = name[..name.floor_char_boundary(LONGEST_NAME)].trim_end_matches(['.', ' ']);

    let lower = name.to_lowercase();
    let stem = lower.split('.').next().unwrap_or_default().trim_end();
    let is_port = stem.chars().count() == 4
        && (stem.starts_with("com") || stem.starts_with("lpt"))
        && stem.ends_with(char::is_numeric);
    if name.is_empty() {
        "game".into()
    } else if is_port
        || ["con", "prn", "aux", "nul", MODS_FOLDER].contains(&stem)
        || lower.ends_with(".bundle")
        || lower == LICENSES
    {
        format!("{} game", name.replace('.', " "))
    } else {
        name.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_gives_one_plain_file() {
        let long = "é".repeat(300);
        for (game, file) in [
            ("My game", "My game"),
            ("Zoë's Quest: Part 2.5!", "Zoës Quest Part 2.5"),
            ("竜の城", "竜の城"),
            ("../../etc/passwd", "etc passwd"),
            ("--help $(rm x)\n\0", "help rm x"),
            ("a\u{202e}txt.", "a txt"),
            ("", "game"),
            ("..", "game"),
            ("Mods", "Mods game"),
            ("game.bundle", "game bundle game"),
            ("NUL.x", "NUL x game"),
            ("com1", "com1 game"),
            (&long, &long[..LONGEST_NAME]),
        ] {
            assert_eq!(executable_stem(game), file);
        }
    }
}
