//! Opens a file in the user's own editor. No shell is involved, so no name can be taken for a command.

use std::{
    ffi::OsString,
    path::Path,
    process::{Command, Stdio},
};

use maquette_format::{Problem, ProblemKind, Result};

/// These need a terminal, and would take over the one that started Maquette or hang without.
const IN_TERMINAL: [&str; 9] = ["vi", "vim", "nvim", "nano", "pico", "micro", "hx", "kak", "ed"];

/// Splits at spaces outside quotes.
fn words(line: &str) -> Vec<String> {
    let (mut words, mut quote) = (vec![String::new()], None);
    for letter in line.chars() {
        match (quote, letter) {
            (None, '"' | '\'') => quote = Some(letter),
            (Some(open), _) if open == letter => quote = None,
            (None, ' ' | '\t') => words.push(String::new()),
            _ => words.last_mut().into_iter().for_each(|word| word.push(letter)),
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

/// The program and its arguments. `editor` is as `VISUAL` has it, and `file` is absolute.
fn command_line(editor: &str, file: &Path, line: u32) -> Vec<OsString> {
    let words = if Path::new(editor).is_file() { vec![editor.into()] } else { words(editor) };
    let program = words
        .first()
        .and_then(|it| Path::new(it).file_stem())
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let (file, mut placed) = (OsString::from(file), OsString::from(file));
    placed.push(format!(":{line}"));
    let arguments = match &*program {
        _ if program.is_empty() || IN_TERMINAL.contains(&&*program) => {
            let opener = if cfg!(windows) {
                "explorer"
            } else if cfg!(target_os = "macos") {
                "open"
            } else {
                "xdg-open"
            };
            return vec![opener.into(), file];
        }
        "code" | "code-insiders" | "codium" | "cursor" => vec!["--goto".into(), placed],
        "subl" | "sublime_text" | "zed" | "zeditor" => vec![placed],
        "kate" | "idea" | "rustrover" | "clion" => vec!["--line".into(), line.to_string().into(), file],
        "gvim" | "mvim" | "emacs" | "emacsclient" | "gedit" | "geany" => {
            vec![format!("+{line}").into(), file]
        }
        "notepad++" => vec![format!("-n{line}").into(), file],
        _ => vec![file],
    };
    words.into_iter().map(OsString::from).chain(arguments).collect()
}

/// In the editor that `VISUAL` or `EDITOR` names, or else in whatever the desktop opens such a file with.
pub fn open(file: &Path, line: u32) -> Result<()> {
    let editor = ["VISUAL", "EDITOR"]
        .into_iter()
        .find_map(|name| std::env::var(name).ok().filter(|it| !it.is_empty()));
    let words = command_line(&editor.unwrap_or_default(), file, line);
    let started = Command::new(&words[0])
        .args(&words[1..])
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn();
    let mut child = started.map_err(|error| {
        let cause = format!("cannot start {} to open it: {error}", words[0].display());
        Problem::new(ProblemKind::Io, cause, "set VISUAL to your editor's command, such as `code`")
            .in_file(file.display())
    })?;
    std::thread::spawn(move || child.wait());
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_one_argument_whatever_its_name_holds() {
        let file = "/game/a b; $(rm) 'c'.luau";
        let line_of = |editor| command_line(editor, Path::new(file), 7);
        assert_eq!(
            line_of("'/my apps/Code' --wait"),
            ["/my apps/Code", "--wait", "--goto", &format!("{file}:7")]
        );
        assert_eq!(line_of("gvim"), ["gvim", "+7", file]);
        assert_eq!(line_of("unheard-of"), ["unheard-of", file]);
        assert_eq!(line_of("vim -n"), line_of(""), "an editor for terminals is passed over");
        assert_eq!(line_of("")[1..], [file]);
    }
}
