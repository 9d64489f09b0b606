//! Checks a whole bundle before any of it is used.

use std::collections::HashSet;

use maquette_format::{AssetName, Result};

use crate::{
    Bundle, Entry,
    layout::{Header, Record, limits},
    reader::damaged,
};

/// Names never become paths. This keeps out those that no file under `assets/` could have all the same.
pub(crate) fn is_allowed(name: &AssetName) -> bool {
    let fits = |text: &str| (1..=limits::NAME_BYTES).contains(&text.len());
    fits(name.key())
        && fits(name.as_str())
        && !name.is_builtin()
        && name.key().split('/').next() != Some("..")
}

impl Bundle {
    /// Checks every name, place and checksum. Entries must follow one another without overlapping, so this reads
    /// each byte once, whatever the index claims.
    pub fn verify(&self) -> Result<()> {
        let (mut data_end, mut text_end, mut seen) = (size_of::<Header>() as u64, 0, HashSet::new());
        for entry in self.entries() {
            let entry = entry?;
            let Record { offset, stored, size, checksum, method, text_at, .. } = entry.record;
            if text_at as usize != text_end {
                return Err(self.refuse(damaged("its names overlap")));
            }
            text_end += entry.record.text_length();
            self.verify_name(&entry)?;
            if !entry.is_removal() && seen.insert((offset, stored, size, checksum, method)) {
                if offset != data_end {
                    return Err(entry.damaged("does not start where the entry before it ends"));
                }
                data_end += entry.stored()?.len() as u64;
            }
        }
        if data_end != self.data().len() as u64 {
            return Err(self.refuse(damaged("it holds bytes that belong to no entry")));
        }
        Ok(())
    }

    fn verify_name(&self, entry: &Entry) -> Result<()> {
        let name = entry.name();
        let is_tidy = name.as_str().as_bytes() == entry.spelling() && name.key().as_bytes() == entry.key();
        if !is_tidy || !is_allowed(&name) {
            let shown = &name.as_str()[..name.as_str().floor_char_boundary(100)];
            return Err(self.refuse(damaged(format!("no asset can be called {shown:?}"))));
        }
        match self.search(&name)? {
            Some(found) if found.record.text_at == entry.record.text_at => Ok(()),
            _ => Err(entry.damaged("is listed twice, or out of order")),
        }
    }
}
