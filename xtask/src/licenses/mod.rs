//! The licence notices for all that our programs link, on any system.
//!
//! The player's are committed and compiled into `maquette`, which must hand them out with no checkout at hand.

mod crates;
mod terms;

use std::{collections::BTreeMap, fs, path::Path};

use crates::{Crate, Graph};

use crate::{Result, failed, files_under, workspace};

pub const PLAYER_FILE: &str = "crates/cli/maquette-licenses.txt";

/// C libraries that a crate carries with their notice only at the end of a header.
const IN_HEADERS: &[(&str, &str)] = &[("meshopt", "vendor/src/meshoptimizer.h")];

const INTRODUCTION: &str = "\
This program is made with Maquette. It contains the works below, or those of them that its system needs. Each is
named above its licence. Where a work offers a choice, this is the licence that is used. The source code of each
work that has a version number is published on https://crates.io under that name and version, and is used unchanged.
";

/// Writes the player's notices, or with `only_check` fails if that would change them.
pub fn update(only_check: bool) -> Result {
    let (path, text) = (
        workspace().join(PLAYER_FILE),
        notices(&Graph::of_workspace()?, &["maquette-player", "mimalloc", "maquette-capi"])?,
    );
    if !only_check {
        return fs::write(&path, text).map_err(failed(&path));
    }
    let is_current = read(&path).is_ok_and(|old| old == text.trim());
    is_current.then_some(()).ok_or(format!("{PLAYER_FILE} is stale; run `cargo xtask licenses`"))
}

pub fn of_tools() -> Result<String> {
    notices(&Graph::of_workspace()?, &["maquette-cli"])
}

/// The same on every system.
fn read(path: &Path) -> Result<String> {
    let bytes = fs::read(path).map_err(failed(path))?;
    let text = String::from_utf8_lossy(&bytes);
    Ok(text
        .trim_start_matches('\u{feff}')
        .lines()
        .map(str::trim_end)
        .collect::<Vec<_>>()
        .join("\n")
        .trim()
        .into())
}

fn notices(graph: &Graph, roots: &[&str]) -> Result<String> {
    let mut texts = vec![
        ("Maquette".to_string(), read(&workspace().join("LICENSE-MIT"))?),
        (
            "Rust's standard library, copyright The Rust Project Contributors".into(),
            standard_text("MIT", graph)?,
        ),
    ];
    for one in graph.linked_by(roots) {
        texts.extend(texts_of(one, graph).map_err(|cause| format!("{}: {cause}", one.label()))?);
    }
    // Works that have the same words share them, in the order in which they first come.
    let (mut groups, mut places) = (Vec::<(Vec<String>, String)>::new(), BTreeMap::new());
    for (work, text) in texts {
        let place = *places.entry(text.split_whitespace().collect::<String>()).or_insert(groups.len());
        groups.extend((place == groups.len()).then_some((Vec::new(), text)));
        groups[place].0.push(work);
    }
    let rule = "=".repeat(100);
    let section =
        |(works, text): &(Vec<String>, String)| format!("\n{rule}\n{}\n{rule}\n\n{text}\n", works.join("\n"));
    Ok(groups.iter().map(section).fold(INTRODUCTION.into(), |all, one| all + &one))
}

/// Each licence that the crate carries, for itself and for the libraries, data and fonts inside it, with its heading.
fn texts_of(one: &Crate, graph: &Graph) -> Result<Vec<(String, String)>> {
    let chosen = terms::choose(&one.license)?;
    let (mut texts, mut has_own) = (Vec::new(), false);
    for path in files_under(&one.folder, &["tests", "examples", "benches", "docs", "images"])? {
        let (name, is_own) =
            (path.file_name().unwrap_or_default().to_string_lossy(), path.parent() == Some(&one.folder));
        let is_beside_font =
            name.ends_with(".txt") && path.parent().is_some_and(|folder| folder.ends_with("fonts"));
        if !(terms::is_notice(&name) || is_beside_font)
            || is_own && terms::is_declined(&name, &one.license, &chosen)
        {
            continue;
        }
        let text = read(&path)?;
        // Only ever one side of a choice, as beside zstd's BSD licence; `choose` refuses a crate that has no other.
        if !text.starts_with("GNU GENERAL PUBLIC LICENSE") {
            let inside = path.strip_prefix(&one.folder).unwrap_or(&path).to_string_lossy().replace('\\', "/");
            texts.push((if is_own { one.label() } else { format!("{}: {inside}", one.label()) }, text));
            has_own |= is_own;
        }
    }
    for (_, header) in IN_HEADERS.iter().filter(|(name, _)| *name == one.name) {
        let source = read(&one.folder.join(header))?;
        let notice = source.rfind("/**").map(|at| &source[at..]).filter(|last| last.contains("Copyright"));
        texts.push((
            format!("{}: {header}", one.label()),
            notice.ok_or(format!("{header} has no notice"))?.into(),
        ));
    }
    let has_inner = !texts.is_empty();
    for license in chosen.iter().filter(|_| !has_own) {
        match standard_text(license, graph) {
            Ok(text) => texts.push((format!("{}, copyright {}", one.label(), one.authors()), text)),
            Err(_) if has_inner => {}
            Err(cause) => return Err(cause),
        }
    }
    Ok(texts)
}

/// For a work that names its licence and does not carry it: ours or another crate's, without its holder.
fn standard_text(license: &str, graph: &Graph) -> Result<String> {
    let path = match license {
        "Apache-2.0" => return read(&workspace().join("LICENSE-APACHE")),
        "MIT" => workspace().join("LICENSE-MIT"),
        _ => {
            let others = graph.all().filter(|other| other.license == license);
            let mut files = others.flat_map(|other| {
                ["LICENSE", "LICENSE.md", "LICENSE.txt"].map(|name| other.folder.join(name))
            });
            files.find(|path| path.is_file()).ok_or(format!("no crate has the text of {license}"))?
        }
    };
    let text = read(&path)?;
    Ok(text
        .lines()
        .filter(|line| !line.starts_with("Copyright "))
        .collect::<Vec<_>>()
        .join("\n")
        .trim()
        .into())
}
