//! Authored text, however an editor saved it.

use std::str::Utf8Error;

use maquette_format::{Problem, Result};

/// How a file holds its text.
#[derive(Clone, Copy)]
pub enum Encoding {
    Utf8,
    Utf16 { is_big_endian: bool },
}

impl Encoding {
    /// By the byte-order mark, or else by where the zero of a first ASCII letter is.
    pub fn of(bytes: &[u8]) -> Self {
        match bytes {
            [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => Self::Utf16 { is_big_endian: false },
            [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => Self::Utf16 { is_big_endian: true },
            _ => Self::Utf8,
        }
    }

    /// Keeps the byte-order mark and the line endings, so that [`encode`](Self::encode) gives the same bytes back.
    pub fn decode(self, bytes: &[u8]) -> Result<String> {
        let Self::Utf16 { is_big_endian } = self else {
            let unreadable =
                |error: Utf8Error| not_text(&String::from_utf8_lossy(&bytes[..error.valid_up_to()]));
            return str::from_utf8(bytes).map(String::from).map_err(unreadable);
        };
        let unit = if is_big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
        let ((pairs, odd), mut text) = (bytes.as_chunks(), String::new());
        for decoded in char::decode_utf16(pairs.iter().map(|pair| unit(*pair))) {
            text.push(decoded.map_err(|_| not_text(&text))?);
        }
        if odd.is_empty() { Ok(text) } else { Err(not_text(&text)) }
    }

    pub fn encode(self, text: &str) -> Vec<u8> {
        match self {
            Self::Utf8 => text.into(),
            Self::Utf16 { is_big_endian: true } => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            Self::Utf16 { is_big_endian: false } => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        }
    }
}

/// Reads UTF-8 or UTF-16, with or without a byte-order mark, and ends every line with `\n` alone.
pub(crate) fn decode_text(bytes: &[u8]) -> Result<String> {
    let text = Encoding::of(bytes).decode(bytes)?;
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}

fn not_text(readable: &str) -> Problem {
    Problem::invalid("this character is in neither UTF-8 nor UTF-16", "save the file as UTF-8")
        .at_offset(readable, readable.len())
}
