//! How a file holds its text, so that it is written back the same way.

use maquette_cook::{Encoding, MAX_TOML_BYTES};
use maquette_format::Result;

use crate::text::{Sheet, ends_line, newline_of};

#[derive(Clone, Copy)]
pub(crate) struct Form {
    encoding: Encoding,
    byte_order_marks: usize,
    /// The ending that the last line was given to be like the others, and that is not written.
    added: &'static str,
}

impl Form {
    /// The text has no byte-order mark, and every line of it is ended.
    pub fn decode(bytes: &[u8]) -> Result<(Self, String)> {
        if bytes.len() > MAX_TOML_BYTES {
            maquette_cook::check_toml(bytes)?;
        }
        let encoding = Encoding::of(bytes);
        let mut text = encoding.decode(bytes)?;
        let start = text.len() - text.trim_start_matches('\u{feff}').len();
        let byte_order_marks = text.drain(..start).count();
        let added = if text.is_empty() || ends_line(&text) { "" } else { newline_of(&text) };
        Ok((Self { encoding, byte_order_marks, added }, text + added))
    }

    /// A fault at the very end is put on the file's own last line.
    pub fn parse(&self, text: &str) -> Result<Sheet> {
        Sheet::parse(text)
            .map_err(|fault| maquette_cook::check_toml(self.trim(text).as_bytes()).err().unwrap_or(fault))
    }

    pub fn trim<'a>(&self, text: &'a str) -> &'a str {
        text.strip_suffix(self.added).unwrap_or(text)
    }

    pub fn encode(&self, text: &str) -> Vec<u8> {
        self.encoding.encode(&("\u{feff}".repeat(self.byte_order_marks) + self.trim(text)))
    }
}
