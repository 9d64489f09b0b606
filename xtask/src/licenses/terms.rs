//! Which of a crate's licences we take, and which of its files belong to the others.

use crate::Result;

/// Those under which a game may be sold without its source, the preferred first, each with a word that names its file.
const ACCEPTED: &[(&str, &str)] = &[
    ("MIT", "mit"),
    ("Apache-2.0", "apache"),
    ("BSD-3-Clause", "bsd"),
    ("BSD-2-Clause", "bsd"),
    ("ISC", "isc"),
    ("Zlib", "zlib"),
    ("BSL-1.0", "boost"),
    ("BlueOak-1.0.0", "blueoak"),
    ("Unlicense", "unlicense"),
    ("CC0-1.0", "cc0"),
    ("0BSD", "0bsd"),
    ("Unicode-3.0", "unicode"),
    ("MPL-2.0", "mpl"),
    ("OFL-1.1", "ofl"),
    ("Ubuntu-font-1.0", "ufl"),
];

/// One licence for each part of an expression such as `(MIT OR Apache-2.0) AND Unicode-3.0`.
pub fn choose(expression: &str) -> Result<Vec<&'static str>> {
    let choose_one = |part: &str| {
        let offered: Vec<_> = part
            .split(" OR ")
            .flat_map(|or| or.split('/'))
            .map(|one| one.trim_matches([' ', '(', ')']))
            .collect();
        let chosen = ACCEPTED.iter().map(|accepted| accepted.0).find(|license| offered.contains(license));
        chosen.ok_or(format!("its licence {expression:?} is not among those that games can ship under"))
    };
    expression.split(" AND ").map(choose_one).collect()
}

pub fn is_notice(file_name: &str) -> bool {
    let name = file_name.to_lowercase();
    let is_code = [".rs", ".toml", ".html", ".py", ".c", ".h"].iter().any(|end| name.ends_with(end));
    !is_code
        && ["license", "licence", "copying", "copyright", "notice"].iter().any(|word| name.contains(word))
}

/// Whether the file is named after a licence that is offered and not chosen.
pub fn is_declined(file_name: &str, expression: &str, chosen: &[&str]) -> bool {
    let name = file_name.to_lowercase();
    let mut named = ACCEPTED
        .iter()
        .filter(|(license, word)| name.contains(word) && expression.contains(license))
        .peekable();
    named.peek().is_some() && named.all(|(license, _)| !chosen.contains(license))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_part_needs_a_licence_that_games_can_ship_under() {
        assert_eq!(choose("(Apache-2.0 OR MIT) AND Unicode-3.0"), Ok(vec!["MIT", "Unicode-3.0"]));
        assert_eq!(choose("Apache-2.0 / GPL-2.0-only"), Ok(vec!["Apache-2.0"]));
        assert!(["GPL-3.0", "MIT AND LGPL-2.1", "MIT-like", ""].iter().all(|terms| choose(terms).is_err()));
    }

    #[test]
    fn only_the_other_side_of_a_choice_is_left_out() {
        let declined = |name| is_declined(name, "MIT OR Apache-2.0", &["MIT"]);
        assert_eq!(
            ["LICENSE-APACHE", "LICENSE-MIT", "LICENSE-ISC", "NOTICE"].map(declined),
            [true, false, false, false]
        );
    }
}
