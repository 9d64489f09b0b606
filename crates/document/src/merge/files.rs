//! Merges three files, as git asks of a merge driver.

use std::path::Path;

use maquette_format::{Problem, Result};

use super::{Conflict, HOST, Merge, OTHER, markers::undisputed};
use crate::{
    disk::{self, Form},
    text::{Sheet, newline_of, with_newlines},
};

struct Version {
    bytes: Vec<u8>,
    form: Form,
    text: String,
    sheet: Sheet,
}

impl Version {
    fn read(path: &Path, parse: impl Fn(&str) -> Result<Sheet>) -> Result<Self> {
        let bytes = disk::read_existing(path)?;
        let (form, text) = Form::decode(&bytes)?;
        Ok(Self { sheet: parse(&text)?, bytes, form, text })
    }

    fn reorders(&self, base: &Sheet) -> bool {
        let kept = base.ids().filter(|id| self.sheet.node(id).is_some());
        !kept.eq(self.sheet.ids().filter(|id| base.node(id).is_some()))
    }
}

/// Where branches have two common ancestors, git hands over a merge of those, with its conflicts still marked. What
/// they disagree on then counts as new on both sides.
fn parse_ancestor(text: &str) -> Result<Sheet> {
    Sheet::parse(text).or_else(|problem| Sheet::parse(&undisputed(text)).map_err(|_| problem))
}

/// Writes the outcome into `ours`, with markers around the conflicts that it gives. If one of the files does not parse,
/// nothing is written. `name` stands for the files in messages.
pub fn merge_files([base, ours, theirs]: [&Path; 3], name: Option<&str>) -> Result<Vec<Conflict>> {
    let read = |path: &Path, role: &str, parse: fn(&str) -> Result<Sheet>| {
        let name = name.map_or_else(|| path.display().to_string(), String::from);
        let named =
            |problem: Problem| problem.within(format_args!("not merged, because of {role}")).in_file(name);
        Version::read(path, parse).map_err(named)
    };
    let base = read(base, "the common ancestor", parse_ancestor)?;
    let (our, their) = (read(ours, "our side", Sheet::parse)?, read(theirs, "their side", Sheet::parse)?);

    let (bytes, conflicts) = if our.bytes == base.bytes {
        (their.bytes, Vec::new())
    } else {
        // The host's order of nodes is the one that is kept.
        let (text, conflicts) = if their.reorders(&base.sheet) && !our.reorders(&base.sheet) {
            let host = Sheet::parse(&with_newlines(&their.text, newline_of(&our.text)))?;
            Merge::onto(&base.sheet, &host, &our.sheet)?.marked(OTHER)?
        } else {
            Merge::onto(&base.sheet, &our.sheet, &their.sheet)?.marked(HOST)?
        };
        (our.form.encode(&text), conflicts)
    };
    if bytes != our.bytes {
        disk::replace(ours, &bytes, || Ok(()))?;
    }
    Ok(conflicts)
}
