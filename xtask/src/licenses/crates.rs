//! Which crates a program links, as Cargo tells it, and where their sources lie.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::PathBuf,
};

use crate::{Result, cargo, output};

const SYSTEMS: [&str; 5] = [
    "x86_64-unknown-linux-gnu",
    "aarch64-unknown-linux-gnu",
    "x86_64-pc-windows-msvc",
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
];

/// To Cargo this is only a tool of the build, but it holds the code of Luau.
const LUAU: (&str, &str) = ("maquette-luau", "luau0-src");

pub struct Crate {
    pub name: String,
    version: String,
    /// An SPDX expression.
    pub license: String,
    pub folder: PathBuf,
}

impl Crate {
    pub fn label(&self) -> String {
        format!("{} {}", self.name, self.version)
    }

    pub fn authors(&self) -> String {
        let manifest = fs::read_to_string(self.folder.join("Cargo.toml")).unwrap_or_default();
        let list = manifest.split_once("\nauthors = [").and_then(|(_, rest)| rest.split(']').next());
        let quoted = list.unwrap_or_default().split('"').skip(1).step_by(2);
        let names: Vec<_> = quoted.filter_map(|author| author.split(" <").next()).collect();
        if names.is_empty() { "its authors".into() } else { names.join(", ") }
    }
}

/// A name and a version.
type Id = (String, String);

#[derive(Default)]
pub struct Graph {
    /// Those that are not ours.
    crates: BTreeMap<Id, Crate>,
    needs: BTreeMap<Id, BTreeSet<Id>>,
}

impl Graph {
    pub fn of_workspace() -> Result<Self> {
        let metadata = output(&mut cargo("metadata --locked --format-version 1"))?;
        let manifests =
            metadata.split("\"manifest_path\":\"").skip(1).filter_map(|rest| rest.split('"').next());
        let folders: Vec<_> =
            manifests.map(|path| PathBuf::from(path.replace(r"\\", r"\")).with_file_name("")).collect();

        // The whole workspace, because a feature that only the tools ask for reaches the player too.
        let mut tree =
            cargo("tree --locked --prefix depth --format |{p}|{l} --edges normal,no-proc-macro --workspace");
        let linked = output(tree.args(SYSTEMS.map(|system| format!("--target={system}"))))?;
        let tools = output(
            cargo("tree --locked --prefix depth --format |{p}|{l} --edges build --depth 1 --package")
                .arg(LUAU.0),
        )?;
        let luau = tools.lines().filter(|line| line.contains(LUAU.0) || line.contains(LUAU.1));

        let (mut graph, mut above) = (Self::default(), Vec::<Id>::new());
        for line in linked.lines().chain(luau).filter(|line| !line.is_empty()) {
            let (depth, id, license) =
                parse(line).ok_or_else(|| format!("cannot read cargo tree's line {line:?}"))?;
            above.truncate(depth);
            graph.needs.entry(id.clone()).or_default();
            above
                .last()
                .into_iter()
                .for_each(|user| _ = graph.needs.entry(user.clone()).or_default().insert(id.clone()));
            above.push(id.clone());
            let (name, version) = id.clone();
            if let Some(folder) = folders.iter().find(|folder| folder.ends_with(format!("{name}-{version}")))
            {
                graph
                    .crates
                    .insert(id, Crate { name, version, license: license.into(), folder: folder.clone() });
            } else if depth > 0 && !name.starts_with("maquette") {
                return Err(format!("cannot find the source of {name} {version} among the registry's"));
            }
        }
        Ok(graph)
    }

    pub fn all(&self) -> impl Iterator<Item = &Crate> {
        self.crates.values()
    }

    /// In name order.
    pub fn linked_by(&self, roots: &[&str]) -> Vec<&Crate> {
        let mut waiting: Vec<_> =
            self.needs.keys().filter(|(name, _)| roots.contains(&name.as_str())).collect();
        let mut reached = BTreeSet::new();
        while let Some(next) = waiting.pop() {
            if reached.insert(next) {
                waiting.extend(&self.needs[next]);
            }
        }
        reached.into_iter().filter_map(|id| self.crates.get(id)).collect()
    }
}

/// As in `2|png v0.18.1|MIT OR Apache-2.0 (*)`. A crate of ours has its path after its version.
fn parse(line: &str) -> Option<(usize, Id, &str)> {
    let ((depth, _), (_, license)) = (line.split_once('|')?, line.rsplit_once('|')?);
    let mut words = line.split(['|', ' ']).skip(1);
    let id = (words.next()?.into(), words.next()?.strip_prefix('v')?.into());
    Some((depth.parse().ok()?, id, license.trim_end_matches(" (*)")))
}
