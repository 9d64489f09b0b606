//! Makes artists' names unique while changing as few of them as possible.

use std::collections::{HashMap, HashSet};

use maquette_format::AssetName;

/// The first to have a name keeps it; later ones become `name_2`, `name_3` and so on. Empty names become `unnamed`
/// and their index.
pub fn unique<'a>(names: impl IntoIterator<Item = &'a str>, unnamed: &str) -> Vec<String> {
    unique_by(names, unnamed, str::to_owned)
}

/// The same for parts of a file, whose names are compared as asset names and where `@` starts an index.
pub fn unique_parts<'a>(names: impl IntoIterator<Item = &'a str>, unnamed: &str) -> Vec<String> {
    let names = names.into_iter().map(|name| name.trim_start_matches('@'));
    unique_by(names, unnamed, |name| AssetName::new("a").with_part("mesh", name).key().to_owned())
}

fn unique_by<'a>(
    names: impl IntoIterator<Item = &'a str>,
    unnamed: &str,
    key: impl Fn(&str) -> String,
) -> Vec<String> {
    let mut taken = HashSet::new();
    let claims: Vec<_> =
        names.into_iter().map(|name| (name, !name.is_empty() && taken.insert(key(name)))).collect();
    let mut last_suffixes = HashMap::new();
    let settle = |(index, (name, is_first)): (usize, (&str, bool))| {
        let base = if name.is_empty() { format!("{unnamed}{index}") } else { name.to_owned() };
        if is_first || taken.insert(key(&base)) {
            return base;
        }
        let suffix = last_suffixes.entry(key(&base)).or_insert(1);
        loop {
            *suffix += 1;
            let candidate = format!("{base}_{suffix}");
            if taken.insert(key(&candidate)) {
                return candidate;
            }
        }
    };
    claims.into_iter().enumerate().map(settle).collect()
}
