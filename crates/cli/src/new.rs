//! `maquette new`.

use std::{
    collections::BTreeMap,
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use clap::ValueEnum;
use maquette_format::{Problem, Result};

/// Each file under `templates/`, by its path from there.
const TEMPLATES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/templates.rs"));

const IGNORED: &str = "/.maquette/\n/dist/\n.DS_Store\nThumbs.db\n*.blend1\n";

const EDITOR_SETTINGS: &str = r#"{
    "luau-lsp.platform.type": "standard",
    "luau-lsp.sourcemap.enabled": false,
    "luau-lsp.types.definitionFiles": { "@maquette": "maquette.d.luau" },
    "luau-lsp.ignoreGlobs": ["maquette.d.luau"]
}
"#;

const EDITOR_EXTENSIONS: &str = "{ \"recommendations\": [\"johnnymorganz.luau-lsp\"] }\n";

#[derive(clap::Args)]
pub struct Args {
    /// A new or empty folder; its name becomes the game's
    dir: PathBuf,
    /// What the game starts as
    #[arg(long, value_name = "NAME", default_value = "first-person")]
    template: Template,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Template {
    /// Walk, jump and throw balls at crates
    FirstPerson,
    /// An animated character collects coins
    ThirdPerson,
    /// Dig and build in a world of blocks
    Voxel,
    /// A camera, a sun, the ground and a box
    Empty,
}

pub fn run(Args { dir, template }: Args) -> Result<()> {
    check_empty(&dir)?;
    let whole = std::path::absolute(&dir).map_err(|error| Problem::io("make", &dir, &error))?;
    // Innermost first.
    let missing: Vec<_> = whole.ancestors().take_while(|folder| !folder.exists()).collect();
    let mut written = Vec::new();
    write_game(&dir, template, &mut written).inspect_err(|_| {
        written.iter().rev().for_each(|path| _ = fs::remove_file(path).or_else(|_| fs::remove_dir(path)));
        missing.iter().for_each(|folder| _ = fs::remove_dir(folder));
    })?;
    start_repository(&dir);
    maquette_document::git::set_up(&dir).unwrap_or_else(|problem| problem.warning().print());

    let shown = dir.to_string_lossy().replace(char::is_control, "\u{fffd}");
    let word = for_shell(&shown);
    crate::say(&format!(
        "made a game in {shown}\n  play it:  maquette run {word}\n  edit it:  maquette edit {word}"
    ));
    Ok(())
}

/// The path as one word that can be pasted into this system's shells.
fn for_shell(path: &str) -> String {
    let path = if path.starts_with('-') { format!("./{path}") } else { path.into() };
    if path.chars().all(|letter| letter.is_alphanumeric() || "-_./".contains(letter)) {
        path
    } else if cfg!(windows) {
        format!("\"{path}\"")
    } else {
        format!("'{}'", path.replace('\'', r"'\''"))
    }
}

fn check_empty(dir: &Path) -> Result<()> {
    let cause = match fs::read_dir(dir).map(|mut entries| entries.next()) {
        Ok(None) => return Ok(()),
        Ok(Some(_)) => "this folder is not empty, so nothing was written",
        Err(_) if dir.symlink_metadata().is_ok() && !dir.is_dir() => "this is a file, so nothing was written",
        // As in `missing/..`, which would be there, and full, once its folders had been made.
        Err(_) if dir.components().any(|step| step.as_os_str() == "..") && !resolves(dir) => {
            "this path goes back out of a folder that does not exist"
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        Err(error) => return Err(Problem::io("make", dir, &error)),
    };
    Err(Problem::invalid(cause, "name a new or an empty folder").in_file(dir.display()))
}

/// Whether all of the path up to its last `..` exists.
fn resolves(path: &Path) -> bool {
    path.ancestors().find(|start| start.ends_with("..")).is_none_or(Path::exists)
}

/// Notes each file and folder that it makes inside `dir` in `written`.
fn write_game(dir: &Path, template: Template, written: &mut Vec<PathBuf>) -> Result<()> {
    let real = fs::create_dir_all(dir).and_then(|()| dir.canonicalize());
    let real = real.map_err(|error| Problem::io("make", dir, &error))?;
    for (name, bytes) in files(template, &real.file_name().unwrap_or("game".as_ref()).to_string_lossy()) {
        let path = dir.join(name);
        let folders: Vec<_> = path.ancestors().skip(1).take_while(|folder| !folder.exists()).collect();
        written.extend(folders.into_iter().rev().map(PathBuf::from));
        let made = path
            .parent()
            .into_iter()
            .try_for_each(fs::create_dir_all)
            .and_then(|()| fs::File::create_new(&path));
        let filled = made.inspect(|_| written.push(path.clone())).and_then(|mut file| file.write_all(&bytes));
        filled.map_err(|error| Problem::io("write", &path, &error))?;
    }
    Ok(())
}

fn files(template: Template, game: &str) -> BTreeMap<&'static str, Vec<u8>> {
    let mut files = BTreeMap::from([
        (".gitignore", IGNORED.into()),
        (".vscode/extensions.json", EDITOR_EXTENSIONS.into()),
        (".vscode/settings.json", EDITOR_SETTINGS.into()),
        ("maquette.d.luau", maquette_script::type_definitions().into_bytes()),
    ]);
    let own = template.to_possible_value().unwrap_or_else(|| unreachable!("none is skipped"));
    for layer in (template != Template::Empty).then_some("common").into_iter().chain([own.get_name()]) {
        let inside = |path: &'static str| path.strip_prefix(layer)?.strip_prefix('/');
        files.extend(TEMPLATES.iter().filter_map(|&(path, bytes)| Some((inside(path)?, bytes.into()))));
    }
    files.entry("maquette.toml").and_modify(|settings| *settings = named(settings, game).into());
    files
}

fn named(settings: &[u8], game: &str) -> String {
    // Without control characters, a JSON string is a TOML string.
    let name = serde_json::Value::from(game.replace(char::is_control, " "));
    let line = |line: &str| {
        if line.starts_with("name =") { format!("name = {name}\n") } else { format!("{line}\n") }
    };
    String::from_utf8_lossy(settings).lines().map(line).collect()
}

/// Unless the game lies in one already. It needs none, so a machine without git is no error.
fn start_repository(dir: &Path) {
    let git = |arguments: &[&str]| {
        let mut git = Command::new("git");
        git.args(arguments)
            .current_dir(dir)
            .stdin(Stdio::null())
            .output()
            .is_ok_and(|ran| ran.status.success())
    };
    if !git(&["rev-parse", "--git-dir"]) {
        git(&["init"]);
    }
}
