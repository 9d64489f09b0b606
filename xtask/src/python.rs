//! Lints and type-checks the repository's Python, with tools of its own in a virtual environment.

use std::{collections::BTreeMap, fs, path::PathBuf, process::Command};

use crate::{Result, failed, files_under, run, target_folder, workspace};

const TOOLS: &str = "ruff==0.17.8 mypy==2.5.0";

pub fn check() -> Result {
    let root = workspace();
    let mut files = files_under(&root, &["target"])?;
    files.retain(|path| {
        path.extension().is_some_and(|kind| kind == "py") && !path.starts_with(target_folder())
    });
    if files.is_empty() {
        return Ok(());
    }
    let (python, caches) = (install()?, target_folder().join("python-caches"));
    let tool = |arguments: &str| {
        let mut command = Command::new(&python);
        command.arg("-m").args(arguments.split(' ')).current_dir(&root);
        command.env("RUFF_CACHE_DIR", caches.join("ruff")).env("MYPY_CACHE_DIR", caches.join("mypy"));
        command
    };
    let files: Vec<_> = files.iter().filter_map(|path| path.strip_prefix(&root).ok()).collect();
    run(tool("ruff format --check").args(&files))?;
    run(tool("ruff check").args(&files))?;
    // A folder at a time, since each is a program of its own, whose modules may have the names of another's.
    let mut programs = BTreeMap::<_, Vec<_>>::new();
    files.iter().for_each(|path| programs.entry(path.parent()).or_default().push(path));
    programs.values().try_for_each(|files| run(tool("mypy --strict").args(files)))
}

/// Returns the environment's interpreter.
fn install() -> Result<PathBuf> {
    let folder = target_folder().join("python-tools");
    let (system, own) =
        if cfg!(windows) { ("python", "Scripts/python.exe") } else { ("python3", "bin/python") };
    let (python, installed) = (folder.join(own), folder.join("installed"));
    if !(python.exists() && fs::read_to_string(&installed).is_ok_and(|tools| tools == TOOLS)) {
        run(Command::new(system).args(["-m", "venv", "--clear"]).arg(&folder))?;
        let pip = "-m pip install --quiet --disable-pip-version-check";
        run(Command::new(&python).args(pip.split(' ')).args(TOOLS.split(' ')))?;
        fs::write(&installed, TOOLS).map_err(failed(&installed))?;
    }
    Ok(python)
}
