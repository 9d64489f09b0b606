//! `maquette.toml`: the game's settings, folders that lie elsewhere, and import settings by glob.

use maquette_format::{AssetName, Game, Problem, Result, Value, property::Property};
use toml_edit::TableLike;

use super::document::{Document, Reader, table};
use crate::{ImportSettings, findings::Findings, project::is_litter, source::is_error};

pub(crate) struct GameFile {
    pub document: Document,
    pub game: Game,
    /// The fields of `game` that it sets.
    pub fields: Value,
    pub rules: Vec<ImportRule>,
    /// `[sources]`: asset paths, each with a path on the disk as it is written.
    pub sources: Vec<(AssetName, String)>,
    pub warnings: Vec<Problem>,
}

/// One `[import."GLOB"]` table.
pub(crate) struct ImportRule {
    pub glob: String,
    /// What this table alone would give.
    pub settings: ImportSettings,
    /// The fields that it sets.
    pub fields: Value,
    /// Globs over the keys of asset names, of which one must match.
    patterns: [String; 2],
}

impl ImportRule {
    pub fn new(glob: &str, (settings, fields): (ImportSettings, Value)) -> Self {
        // As in .gitignore: a glob without a slash matches in any folder, and a folder stands for all in it.
        let anywhere = if glob.contains(['/', '\\']) { "" } else { "**/" };
        let pattern = format!("{anywhere}{}", AssetName::new(glob).key());
        Self { glob: glob.into(), settings, fields, patterns: [format!("{pattern}/**"), pattern] }
    }

    pub fn matches(&self, name: &AssetName) -> bool {
        // A file's name may itself hold brackets.
        self.patterns[1].trim_start_matches("**/") == name.key()
            || self.patterns.iter().any(|pattern| fast_glob::glob_match(pattern, name.key()))
    }
}

impl GameFile {
    pub const NAME: &str = "maquette.toml";

    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let document = Document::parse(bytes).map_err(|problem| problem.in_file(Self::NAME))?;
        let (root, mut findings) = (document.root(), Findings::default());
        let (game, fields) = Reader::new(&["version", "import", "sources"])
            .read_with_value(root, &[], &mut findings)
            .unwrap_or_default();
        let sources = root.get("sources").and_then(|item| table(item, &["sources"], &mut findings));
        let sources = sources.map_or(Vec::new(), |sources| read_sources(sources, &mut findings));
        let (reader, mut rules) = (Reader::new(&[]), Vec::new());
        let tables = root.get("import").and_then(|item| table(item, &["import"], &mut findings));
        for (glob, item) in tables.iter().flat_map(|tables| tables.iter()) {
            let path = ["import", glob];
            let Some(fields) = item.as_table_like() else {
                let fix = "put it under a heading such as [import.\"models/*.fbx\"], or [import.\"*\"] for every file";
                findings.error(&path, || Problem::invalid(format!("`{glob}` applies to no glob"), fix));
                continue;
            };
            rules.extend(
                reader.read_with_value(fields, &path, &mut findings).map(|read| ImportRule::new(glob, read)),
            );
        }
        let warnings = findings.into_problems(Self::NAME, Some(&document));
        match warnings.iter().find(|problem| is_error(problem)) {
            Some(error) => Err(error.clone()),
            None => Ok(Self { document, game, fields, rules, sources, warnings }),
        }
    }

    /// Every rule that matches, field by field, with later ones winning.
    pub fn settings_for(&self, name: &AssetName) -> Result<ImportSettings> {
        let mut settings = ImportSettings::default();
        for rule in self.rules.iter().filter(|rule| rule.matches(name)) {
            settings
                .read(&rule.fields, &mut Vec::new())
                .map_err(|misfit| Problem::from(misfit).in_file(Self::NAME))?;
        }
        Ok(settings)
    }
}

fn read_sources(table: &dyn TableLike, findings: &mut Findings) -> Vec<(AssetName, String)> {
    let mut sources: Vec<(AssetName, String)> = Vec::new();
    for (key, item) in table.iter() {
        let (name, example) =
            (AssetName::new(key), r#"write something like "worlds/castle" = "~/.minecraft/saves/Castle""#);
        let holds = |outer: &AssetName, inner: &AssetName| {
            format!("{}/", inner.key()).starts_with(&format!("{}/", outer.key()))
        };
        let is_unfit = |step: &str| step.is_empty() || is_litter(step) || step.contains([':', '#']);
        let overlapped = sources.iter().find(|(other, _)| holds(other, &name) || holds(&name, other));
        let (cause, fix) = match (item.as_str().filter(|path| !path.is_empty()), overlapped) {
            _ if name.as_str().split('/').any(is_unfit) => {
                (format!("{key:?} is no path from assets/"), example)
            }
            (None, _) => (format!("{key:?} needs the path of a folder, in quotes"), example),
            (_, Some((other, _))) => (format!("{key:?} overlaps {other:?}"), "give each a name of its own"),
            (Some(path), None) => {
                sources.push((name, path.into()));
                continue;
            }
        };
        findings.error(&["sources", key], || Problem::invalid(cause, fix));
    }
    sources
}
