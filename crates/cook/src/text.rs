//! Authored text, however an editor saved it.

use maquette_format::{Problem, Result};

/// Reads UTF-8 or UTF-16, with or without a byte-order mark, and ends every line with `\n` alone.
pub(crate) fn decode_text(bytes: &[u8]) -> Result<String> {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let (pairs, odd) = bytes.as_chunks();
        let mut text = String::new();
        for decoded in char::decode_utf16(pairs.iter().map(|pair| unit(*pair))) {
            text.push(decoded.map_err(|_| not_text(&text))?);
        }
        if odd.is_empty() { Ok(text) } else { Err(not_text(&text)) }
    };
    let text = match bytes {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => utf16(u16::from_le_bytes)?,
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => utf16(u16::from_be_bytes)?,
        _ => str::from_utf8(bytes)
            .map_err(|error| not_text(&String::from_utf8_lossy(&bytes[..error.valid_up_to()])))?
            .into(),
    };
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}

fn not_text(readable: &str) -> Problem {
    Problem::invalid("this character is in neither UTF-8 nor UTF-16", "save the file as UTF-8")
        .at_offset(readable, readable.len())
}
