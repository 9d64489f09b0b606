//! `maquette inspect` on a bundle or a packed game: its mounts, and which of them supplies each asset.

use std::path::{Path, PathBuf};

use maquette_bundle::{Bundle, Entry, GAME_BUNDLE, Stack};
use maquette_format::{AssetName, Problem, ProblemKind, Result, nearest_name};
use serde_json::json;

use crate::{
    cook::{counted, print_line},
    inspect::printable,
};

#[derive(clap::Args)]
#[group(id = "bundles")]
pub struct Args {
    /// Of a bundle or a packed game: show only this asset and its parts
    #[arg(long, value_name = "NAME", conflicts_with = "clip")]
    asset: Option<String>,
    /// Of a bundle or a packed game: mount this on top; repeatable
    #[arg(long = "mod", value_name = "F.bundle", conflicts_with = "clip")]
    mods: Vec<PathBuf>,
}

/// An asset's winning entry, and the mounts whose own it hides, from the lowest up.
struct Row<'a> {
    name: AssetName,
    entry: Entry<'a>,
    hides: Vec<&'a Bundle>,
}

impl Args {
    pub fn is_meant_for(&self, path: &Path) -> bool {
        let is_named_so = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("bundle"));
        let has_flags = self.asset.is_some() || !self.mods.is_empty();
        has_flags || is_named_so || Bundle::is_one(path) || path.join(GAME_BUNDLE).exists()
    }

    pub fn run(&self, path: &Path, as_json: bool) -> Result<()> {
        let mut stack =
            if path.is_dir() { Stack::of_installed(path)? } else { Stack::of_release(path, None)? };
        stack.bundles[0].verify()?;
        stack.push_mods(&self.mods)?;
        stack.warnings.iter().for_each(Problem::print);

        let mut rows = Vec::new();
        for entry in self.chosen(stack.entries()?).map_err(|problem| problem.in_file(path.display()))? {
            let (name, mut hides) = (entry.name(), Vec::new());
            for below in stack.bundles.iter().take_while(|below| !std::ptr::eq(&***below, entry.bundle())) {
                hides.extend(below.find(&name)?.filter(|old| !old.is_removal()).map(|_| &**below));
            }
            rows.push(Row { name, entry, hides });
        }
        let label = |bundle: &Bundle| {
            let inside = bundle.path().strip_prefix(path).ok().filter(|_| path.is_dir());
            inside.unwrap_or(bundle.path()).display().to_string()
        };
        print_line(&if as_json { in_json(&stack, &rows, &label) } else { in_words(&stack, &rows, &label) })
    }

    fn chosen<'a>(&self, entries: Vec<Entry<'a>>) -> Result<Vec<Entry<'a>>> {
        let Some(wanted) = self.asset.as_deref().map(AssetName::new) else { return Ok(entries) };
        let is_wanted = |name: AssetName| name == wanted || AssetName::new(name.split().0) == wanted;
        let chosen: Vec<_> = entries.iter().copied().filter(|entry| is_wanted(entry.name())).collect();
        if !chosen.is_empty() {
            return Ok(chosen);
        }
        let names: Vec<_> = entries.iter().map(Entry::name).collect();
        let fix = nearest_name(wanted.as_str(), names.iter().map(AssetName::as_str))
            .map_or("leave out --asset to list them all".into(), |nearest| {
                format!("did you mean {nearest:?}?")
            });
        Err(Problem::new(ProblemKind::NotFound, format!("no mount has the asset {wanted:?}"), fix))
    }
}

fn in_json(stack: &Stack, rows: &[Row], label: &dyn Fn(&Bundle) -> String) -> String {
    let mounts = stack.bundles.iter().map(|bundle| {
        json!({
            "file": label(bundle),
            "role": bundle.role().as_str(),
            "version": bundle.version(),
            "bytes": bundle.file_size(),
            "entries": bundle.entries().len(),
        })
    });
    let hidden = |row: &Row| row.hides.iter().map(|bundle| label(bundle)).collect::<Vec<_>>();
    let (removals, assets): (Vec<_>, Vec<_>) = rows.iter().partition(|row| row.entry.is_removal());
    let assets = assets.into_iter().map(|row| {
        json!({
            "name": row.name.as_str(),
            "kind": row.entry.kind(),
            "mount": label(row.entry.bundle()),
            "hides": hidden(row),
            "bytes": row.entry.size(),
            "stored": row.entry.stored_size(),
            "offset": row.entry.offset(),
        })
    });
    let removed = removals.into_iter().map(
        |row| json!({ "name": row.name.as_str(), "mount": label(row.entry.bundle()), "hides": hidden(row) }),
    );
    json!({ "mounts": Vec::from_iter(mounts), "assets": Vec::from_iter(assets), "removed": Vec::from_iter(removed) })
        .to_string()
}

fn in_words(stack: &Stack, rows: &[Row], label: &dyn Fn(&Bundle) -> String) -> String {
    let mut lines = vec![format!("mounts ({}); the last wins", stack.bundles.len())];
    lines.extend(stack.bundles.iter().map(|bundle| {
        let (role, size) = (bundle.role().as_str(), in_units(bundle.file_size()));
        format!("  {}: a {role}, {} in {size}", label(bundle), counted(bundle.entries().len(), "asset"))
    }));
    for (title, removals) in [("assets", false), ("removed", true)] {
        let rows: Vec<_> = rows.iter().filter(|row| row.entry.is_removal() == removals).collect();
        if !rows.is_empty() {
            lines.extend([String::new(), format!("{title} ({})", rows.len())]);
        }
        lines.extend(rows.into_iter().map(|Row { name, entry, hides }| {
            let (size, stored, mount) =
                (in_units(entry.size()), in_units(entry.stored_size()), label(entry.bundle()));
            let facts = match entry.kind() {
                _ if removals => format!("by {mount}"),
                kind if entry.stored_size() < entry.size() => {
                    format!("{kind}, {size} in {stored}, from {mount}")
                }
                kind => format!("{kind}, {size}, from {mount}"),
            };
            let hidden: Vec<_> = hides.iter().map(|bundle| label(bundle)).collect();
            format!(
                "  {name}: {facts}{}{}",
                if hidden.is_empty() { "" } else { ", over " },
                hidden.join(", ")
            )
        }));
    }
    lines.iter().map(|line| printable(line)).collect::<Vec<_>>().join("\n")
}

pub fn in_units(bytes: u64) -> String {
    match [(1e9, "GB"), (1e6, "MB"), (1e3, "kB")].into_iter().find(|unit| bytes as f64 >= unit.0) {
        Some((size, unit)) => format!("{:.1} {unit}", bytes as f64 / size),
        None => format!("{bytes} B"),
    }
}
