//! The paths and the names of assets in glTF, Collada, OBJ and MTL. They are found in the bytes, since old
//! exporters write in any encoding.

use std::{ops::Range, path::Path};

use maquette_format::AssetName;
use memchr::memmem;

use super::{
    Edit,
    moves::{Moves, relative},
};
use crate::model::find::percent_decode;

fn trimmed(bytes: &[u8], span: Range<usize>) -> Range<usize> {
    let start = span.end - bytes[span.clone()].trim_ascii_start().len();
    start..start + bytes[span].trim_ascii().len()
}

/// The paths in a line of an OBJ or an MTL. One may hold spaces, and comes after any options.
fn paths_in_line(bytes: &[u8], line: Range<usize>) -> Vec<Range<usize>> {
    let starts_with = |word: &&str| {
        bytes[line.clone()].get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word.as_bytes()))
    };
    if !["mtllib", "map_", "bump", "norm", "disp", "refl"].iter().any(starts_with) {
        return Vec::new();
    }
    let pieces = bytes[line.clone()].split(u8::is_ascii_whitespace).scan(line.start, |at, word| {
        let start = std::mem::replace(at, *at + word.len() + 1);
        Some((start..start + word.len(), String::from_utf8_lossy(word).to_lowercase()))
    });
    let words: Vec<_> = pieces.filter(|(span, _)| !span.is_empty()).skip(1).collect();
    if words.iter().all(|(_, word)| word.ends_with(".mtl")) {
        return words.into_iter().map(|(span, _)| span).collect();
    }
    let mut rest = &words[..];
    while let [(_, option), _, after @ ..] = rest
        && option.starts_with('-')
    {
        let numbers = after.iter().take(2).take_while(|(_, word)| word.parse::<f32>().is_ok());
        rest = &after[numbers.count()..];
    }
    Vec::from_iter(rest.first().map(|(first, _)| first.start..line.end))
}

/// The JSON of a `.glb`, after twelve bytes of header and eight of its own.
pub(super) fn json_of_glb(bytes: &[u8]) -> Option<&[u8]> {
    let (header, rest) = bytes.split_first_chunk::<20>()?;
    let length = u32::from_le_bytes(*header[12..].first_chunk()?) as usize;
    rest.get(..length).filter(|_| header.starts_with(b"glTF") && header.ends_with(b"JSON"))
}

/// `glb` with `json` in place of its own, which is `old_length` long.
pub(super) fn glb_with(glb: &[u8], old_length: usize, mut json: Vec<u8>) -> Vec<u8> {
    json.resize(json.trim_ascii_end().len().next_multiple_of(4), b' ');
    let rest = &glb[20 + old_length..];
    let [whole, own] = [20 + json.len() + rest.len(), json.len()].map(|length| (length as u32).to_le_bytes());
    [&glb[..8], &whole, &own, b"JSON", &json, rest].concat()
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Syntax {
    Json,
    /// The JSON inside a `.glb`. An artist's binary file is changed only where it would lose a file.
    Packed,
    Xml,
    Lines,
}

impl Syntax {
    pub fn of(extension: &str) -> Option<Self> {
        match extension {
            "gltf" => Some(Self::Json),
            "dae" => Some(Self::Xml),
            "obj" | "mtl" => Some(Self::Lines),
            _ => None,
        }
    }

    /// Each stretch that holds a path.
    fn places(self, bytes: &[u8]) -> Vec<Range<usize>> {
        let until = |end: u8, from: usize| Some(from..from + memchr::memchr(end, &bytes[from..])?);
        let after = |marker: &'static str| memmem::find_iter(bytes, marker).map(move |at| at + marker.len());
        match self {
            Self::Json | Self::Packed => {
                after("\"uri\"").filter_map(|at| until(b'"', until(b'"', at)?.end + 1)).collect()
            }
            Self::Xml => {
                // In a surface, it holds an image's id.
                let is_path = |at: &usize| {
                    let outer = memchr::memrchr_iter(b'<', &bytes[..*at]).nth(1);
                    !outer.is_some_and(|outer| bytes[outer..].starts_with(b"<surface"))
                };
                let starts = after("<init_from>").filter(is_path).chain(after("<ref>"));
                starts.filter_map(|at| Some(trimmed(bytes, until(b'<', at)?))).collect()
            }
            Self::Lines => {
                let starts = [0].into_iter().chain(after("\n"));
                let lines = starts.map(|at| trimmed(bytes, until(b'\n', at).unwrap_or(at..bytes.len())));
                lines.flat_map(|line| paths_in_line(bytes, line)).collect()
            }
        }
    }

    /// Mends the custom properties that name one of the game's TOML files, or another model's material.
    fn custom_edits(self, bytes: &[u8], moves: &Moves) -> Vec<Edit> {
        const LONGEST: usize = 1024;
        let ends: &[u8] = match self {
            Self::Json | Self::Packed => b"\"",
            Self::Xml => b"<>\"=\n",
            Self::Lines => return Vec::new(),
        };
        let edit = |at: usize| {
            let start = at - bytes[..at].iter().rev().take(LONGEST).position(|byte| ends.contains(byte))?;
            let end = at + bytes[at..].iter().take(LONGEST).position(|byte| ends.contains(byte))?;
            let span = trimmed(bytes, start..end);
            let text = str::from_utf8(&bytes[span.clone()]).ok()?;
            let typed = match self {
                Self::Json | Self::Packed => serde_json::from_str(&format!("\"{text}\"")).ok()?,
                _ => text.replace("&amp;", "&"),
            };
            let typed = AssetName::new(&typed);
            let file = typed.split().0;
            let new = format!("{}{}", moves.changed(&file.into())?, &typed.as_str()[file.len()..]);
            let written = match self {
                Self::Json | Self::Packed => {
                    let quoted = serde_json::Value::from(new).to_string();
                    quoted[1..quoted.len() - 1].into()
                }
                _ => new.replace('&', "&amp;").replace('<', "&lt;"),
            };
            Some((span, String::into_bytes(written)))
        };
        let marks =
            [".toml", ".TOML", "#material"].into_iter().flat_map(|mark| memmem::find_iter(bytes, mark));
        marks.filter_map(edit).collect()
    }

    fn read(self, written: &[u8]) -> Option<String> {
        let text = str::from_utf8(written).ok().filter(|text| text.len() < 4096)?;
        let uri = match self {
            Self::Json | Self::Packed => serde_json::from_str(&format!("\"{text}\"")).ok()?,
            Self::Xml => text.trim_start_matches("file://").replace("&amp;", "&"),
            Self::Lines => return Some(text.into()),
        };
        String::from_utf8(percent_decode(&uri)).ok()
    }

    fn write(self, path: &str) -> Vec<u8> {
        let is_kept =
            |byte: u8| self == Self::Lines || byte.is_ascii_alphanumeric() || b"-._~/".contains(&byte);
        path.bytes()
            .flat_map(|byte| if is_kept(byte) { vec![byte] } else { format!("%{byte:02X}").into() })
            .collect()
    }

    /// Mends each path that led to a file and would no longer, and each name of an asset that moves.
    pub fn edits(self, bytes: &[u8], file: &AssetName, moves: &Moves, assets: &Path) -> Vec<Edit> {
        let edit = |span: Range<usize>| {
            let target =
                moves.lost_by(file, &[self.read(&bytes[span.clone()])?], assets, self != Self::Packed)?;
            Some((span, self.write(&relative(moves.both(file).1, &target))))
        };
        self.places(bytes).into_iter().filter_map(edit).chain(self.custom_edits(bytes, moves)).collect()
    }
}
