//! Making, copying, moving and deleting files and folders.

use std::{
    fs,
    io::{self, Write},
};

use maquette_cook::{Project, move_asset};
use maquette_format::{AssetName, Kind, Problem, Result};

use super::listing::holder_of;
use crate::{
    Studio, form,
    naming::{check_name, check_path},
};

/// What can be made: its kind, its name in a menu, its ending, and what it holds at first.
pub const NEW_FILES: [(Kind, &str, &str, &str); 4] = [
    (Kind::Script, "Script", ".luau", include_str!("new.luau")),
    (Kind::Material, "Material", ".material.toml", "shader = \"builtin:standard\"\n"),
    (Kind::Shader, "Shader", ".wgsl", include_str!("new.wgsl")),
    (Kind::Input, "Input map", ".input.toml", "[actions]\n"),
];

fn create(project: &Project, name: &AssetName, text: Option<&str>) -> Result<()> {
    let path = project.assets_folder().join(name.as_str());
    let write = || {
        path.parent().into_iter().try_for_each(fs::create_dir_all)?;
        text.map_or_else(
            || fs::create_dir(&path),
            |text| fs::File::create_new(&path)?.write_all(text.as_bytes()),
        )
    };
    write().map_err(|error| Problem::io("make", &path, &error))
}

/// Makes a file of one of the kinds in [`NEW_FILES`], under a free name that is as near to `stem` as can be.
pub fn new_file(project: &Project, folder: &str, stem: &str, kind: Kind) -> Result<AssetName> {
    let (_, _, ending, text) = NEW_FILES.into_iter().find(|new| new.0 == kind).unwrap_or(NEW_FILES[0]);
    let stem = String::from_iter(
        stem.chars().take(60).map(|letter| if letter.is_alphanumeric() { letter } else { '_' }),
    );
    let name = project.free_name(folder, &format!("{}{ending}", if stem.is_empty() { "new" } else { &stem }));
    create(project, &name, Some(text)).map(|()| name)
}

/// Moves a file or a folder, and rewrites what names it, on the disk and in the open documents.
pub fn move_to(studio: &mut Studio, from: &AssetName, to: &str) -> Result<()> {
    if to == from.as_str() {
        return Ok(());
    }
    check_path(to)?;
    let to = &AssetName::new(to);
    let [old, new] = [from, to].map(|name| studio.project.assets_folder().join(name.as_str()));
    // The command line would move it into that folder.
    if from != to && new.is_dir() {
        return Err(Problem::invalid(format!("there is a folder {to:?} already"), "pick another name"));
    }
    studio.files.sync();
    let moved = move_asset(&old, &new)?;
    studio.files.follow_move(&moved);
    let (count, files): (usize, _) = (moved.rewritten.iter().map(|it| it.1).sum(), moved.rewritten.len());
    let counted = |count, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let rewritten = match files {
        0 => String::new(),
        _ => format!(", and rewrote {} in {}", counted(count, "reference"), counted(files, "file")),
    };
    studio.log.note(format!("Moved {from} to {to}{rewritten}"));
    moved.warnings.into_iter().for_each(|warning| studio.log.report(warning));
    if studio.selection.asset().is_some_and(|selected| selected == from) {
        studio.selection.set_asset(to.clone());
    }
    Ok(())
}

/// Makes a file of this kind, or else a folder, under exactly the name that the user has typed.
pub fn make(project: &Project, folder: &AssetName, typed: &str, kind: Option<Kind>) -> Result<AssetName> {
    let new = NEW_FILES.into_iter().find(|new| Some(new.0) == kind);
    let ending = new.map_or("", |new| new.2);
    let stem = typed.strip_suffix(ending).unwrap_or(typed);
    check_name(stem)?;
    let name = project.free_name(folder.as_str(), &format!("{stem}{ending}"));
    if form::file_name(&name) != format!("{stem}{ending}") {
        return Err(Problem::invalid("something here has that name already", "pick another"));
    }
    create(project, &name, new.map(|new| new.3)).map(|()| name)
}

/// Copies a file as it is saved, under a free name beside it.
pub fn duplicate(project: &Project, name: &AssetName) -> Result<AssetName> {
    let copy = project.free_name(holder_of(name), form::file_name(name));
    let [from, to] = [name, &copy].map(|name| project.assets_folder().join(name.as_str()));
    let write = || io::copy(&mut fs::File::open(&from)?, &mut fs::File::create_new(&to)?);
    write().map(|_| copy).map_err(|error| Problem::io("copy", &from, &error))
}

/// Moves a file or a folder to `.maquette/trash/N/`, where it keeps its path.
pub fn delete(studio: &mut Studio, name: &AssetName) -> Result<()> {
    let is_inside = |file: AssetName| file == *name || file.key().starts_with(&format!("{}/", name.key()));
    if let Some(open) = studio.files.documents().find(|it| it.is_dirty() && is_inside(it.name().into())) {
        return Err(Problem::invalid(
            format!("{} has unsaved edits", open.name()),
            "save or undo them first",
        ));
    }
    let trash = studio.project.cooked_folder().with_file_name("trash");
    let number = (1..).find(|number| !trash.join(format!("{number}/{name}")).exists()).unwrap_or(0);
    let (from, to) =
        (studio.project.assets_folder().join(name.as_str()), trash.join(format!("{number}/{name}")));
    let folders = to.parent().into_iter().try_for_each(fs::create_dir_all);
    let moved = folders.and_then(|()| maquette_format::files::rename(&from, &to));
    moved.map_err(|error| Problem::io("delete", &from, &error))?;
    studio.log.note(format!("Moved {name} to .maquette/trash/{number}"));
    if studio.selection.asset().cloned().is_some_and(is_inside) {
        studio.selection.set_asset(None);
    }
    Ok(())
}
