//! The relative paths in artists' text formats: glTF, Collada, OBJ and MTL. They are found in the bytes, since
//! old exporters write in any encoding.

use std::ops::Range;

use maquette_format::AssetName;
use memchr::memmem;

use super::{
    Edit,
    moves::{Moves, relative, split_folder},
};
use crate::model::find::percent_decode;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Syntax {
    Json,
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

    /// For each place that may hold a path, the stretches that it may be, longest first.
    fn places(self, bytes: &[u8]) -> Vec<Vec<Range<usize>>> {
        let until = |end: u8, from: usize| Some(from..from + memchr::memchr(end, &bytes[from..])?);
        let after = |marker: &'static str| memmem::find_iter(bytes, marker).map(move |at| at + marker.len());
        let trimmed = |span: Range<usize>| {
            let start = span.end - bytes[span.clone()].trim_ascii_start().len();
            start..start + bytes[span].trim_ascii().len()
        };
        match self {
            Self::Json => {
                let strings = after("\"uri\"").filter_map(|at| until(b'"', until(b'"', at)?.end + 1));
                strings.map(|span| vec![span]).collect()
            }
            Self::Xml => {
                let texts = after("<init_from>").chain(after("<ref>")).filter_map(|at| until(b'<', at));
                texts.map(|span| vec![trimmed(span)]).collect()
            }
            // A path comes after any options, and may hold spaces.
            Self::Lines => {
                let starts = [0].into_iter().chain(after("\n"));
                let lines = starts.map(|at| trimmed(until(b'\n', at).unwrap_or(at..bytes.len())));
                let names_file = |line: &Range<usize>| {
                    let starts_with = |word: &&str| {
                        bytes[line.clone()]
                            .get(..word.len())
                            .is_some_and(|start| start.eq_ignore_ascii_case(word.as_bytes()))
                    };
                    ["mtllib", "map_", "bump", "norm", "disp", "refl"].iter().any(starts_with)
                };
                let tails = |line: Range<usize>| {
                    let gaps = line.clone().filter(|&at| bytes[at].is_ascii_whitespace());
                    gaps.map(|gap| trimmed(gap..line.end)).collect()
                };
                lines.filter(names_file).map(tails).collect()
            }
        }
    }

    fn read(self, written: &[u8]) -> Option<String> {
        let text = str::from_utf8(written).ok().filter(|text| text.len() < 4096)?;
        let uri = match self {
            Self::Json => serde_json::from_str(&format!("\"{text}\"")).ok()?,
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

    /// Mends each path that led to a file and would no longer.
    pub fn edits(self, bytes: &[u8], file: &AssetName, moves: &Moves) -> Vec<Edit> {
        let (old, new) = moves.both(file);
        let from = |file, path: &str| AssetName::new(&format!("{}{path}", split_folder(file).0));
        let edit = |readings: Vec<Range<usize>>| {
            let (span, path, target) = readings.into_iter().find_map(|span| {
                let path = self.read(&bytes[span.clone()])?;
                moves.after(&from(old, &path)).map(|target| (span, path, target))
            })?;
            (from(new, &path) != *target).then(|| (span, self.write(&relative(new, target))))
        };
        self.places(bytes).into_iter().filter_map(edit).collect()
    }
}
