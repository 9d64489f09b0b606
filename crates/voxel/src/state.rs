//! What a cell holds, in the words of the file that it came from.

use std::{fmt, str::FromStr};

use maquette_format::Problem;
use serde::{Deserialize, Serialize};

/// As text it is `53:2`, `minecraft:oak_stairs[facing=south,half=top]` or `color:17`. When it is read, a name
/// without a namespace is in `minecraft:`, and a number without data has data 0.
#[derive(Clone, PartialEq, Eq, Hash, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum BlockState {
    Air,
    /// From Minecraft before 1.13. `data` is below 16.
    Numeric {
        id: u16,
        data: u8,
    },
    /// The name has its namespace, and the properties are in name order.
    Named {
        name: String,
        properties: Vec<(String, String)>,
    },
    /// A `.vox` file's colour index.
    Color(u8),
}

impl BlockState {
    /// Longer than any name in a game or a mod, with all its properties.
    pub const MAX_TEXT: usize = 4096;

    pub fn numeric(id: u16, data: u8) -> Self {
        if id == 0 { Self::Air } else { Self::Numeric { id, data: data & 15 } }
    }

    /// Characters that the text form uses as separators become `_`.
    pub fn named<'a>(name: &str, properties: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let plain = |text: &str| text.trim().replace(['[', ']', ',', '='], "_");
        let name = if name.contains(':') { plain(name) } else { format!("minecraft:{}", plain(name)) };
        if matches!(&*name, "minecraft:air" | "minecraft:cave_air" | "minecraft:void_air") {
            return Self::Air;
        }
        let mut properties: Vec<_> =
            properties.into_iter().map(|(key, it)| (plain(key), plain(it))).collect();
        // Of two with one name, the later one stays.
        properties.reverse();
        properties.sort_by(|a, b| a.0.cmp(&b.0));
        properties.dedup_by(|a, b| a.0 == b.0);
        Self::Named { name, properties }
    }

    /// The id, name or colour index, without data or properties.
    pub fn label(&self) -> String {
        match self {
            Self::Air => "minecraft:air".into(),
            Self::Numeric { id, .. } => id.to_string(),
            Self::Named { name, .. } => name.clone(),
            Self::Color(index) => index.to_string(),
        }
    }

    pub fn property(&self, key: &str) -> Option<&str> {
        let Self::Named { properties, .. } = self else { return None };
        properties.iter().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }
}

/// The pairs of `facing=east,half=top`.
pub(crate) fn pairs(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.split(',').filter_map(|pair| pair.split_once('='))
}

impl FromStr for BlockState {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Self, Problem> {
        let text = text.trim();
        let (first, second) = text.split_once(':').unwrap_or((text, "0"));
        let read = match (first.parse::<u16>(), second.parse::<u8>()) {
            _ if text.is_empty() || text.len() > Self::MAX_TEXT => None,
            (Ok(id), Ok(data)) => (data < 16).then(|| Self::numeric(id, data)),
            (_, Ok(0)) if first == "color" => Some(Self::Air),
            (_, Ok(index)) if first == "color" => Some(Self::Color(index)),
            _ => match text.split_once('[') {
                Some((name, rest)) => rest
                    .strip_suffix(']')
                    .filter(|list| list.is_empty() || list.split(',').all(|pair| pair.contains('=')))
                    .map(|list| Self::named(name, pairs(list))),
                None => Some(Self::named(text, [])),
            },
        };
        read.ok_or_else(|| {
            let shown = &text[..text.floor_char_boundary(80)];
            let fix = "write a block as \"stone\", \"oak_stairs[facing=east]\", \"35:14\" or \"color:7\"";
            Problem::invalid(format!("{shown:?} is not the name of a block"), fix)
        })
    }
}

impl fmt::Display for BlockState {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Numeric { id, data } => write!(f, "{id}:{data}"),
            Self::Color(index) => write!(f, "color:{index}"),
            Self::Named { name, properties } if !properties.is_empty() => {
                let list: Vec<_> = properties.iter().map(|(key, value)| format!("{key}={value}")).collect();
                write!(f, "{name}[{}]", list.join(","))
            }
            _ => f.write_str(&self.label()),
        }
    }
}

impl TryFrom<String> for BlockState {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse().map_err(|problem: Problem| problem.cause().into())
    }
}

impl From<BlockState> for String {
    fn from(state: BlockState) -> Self {
        state.to_string()
    }
}
