//! Which nodes the words of a search find.

use maquette_document::Document;
use maquette_format::Value;

/// The fields whose text is searched, beside the node's name.
const ASSETS: [&str; 6] = ["mesh", "model", "construct", "voxels", "material", "script"];

pub struct Search(Vec<String>);

fn holds(text: &str, word: &str) -> bool {
    if text.is_ascii() {
        text.as_bytes().windows(word.len()).any(|window| window.eq_ignore_ascii_case(word.as_bytes()))
    } else {
        text.to_lowercase().contains(word)
    }
}

impl Search {
    /// Nothing if there are no words.
    pub fn of(text: &str) -> Option<Self> {
        Some(Self(text.split_whitespace().map(str::to_lowercase).collect())).filter(|it| !it.0.is_empty())
    }

    /// Each word is in the node's name or in one of its assets, or is its id, a tag or one of its properties.
    pub fn finds(&self, id: &str, level: &Document) -> bool {
        let (label, Some(node)) = (level.label(id), level.node(id)) else { return false };
        let tags = || {
            node.get("tags").and_then(Value::as_list).unwrap_or_default().iter().filter_map(Value::as_text)
        };
        self.0.iter().all(|word| {
            holds(label, word)
                || node.get(word).is_some()
                || ASSETS
                    .iter()
                    .filter_map(|field| node.get(field)?.as_text())
                    .any(|asset| holds(asset, word))
                || tags().chain([id]).any(|own| own.eq_ignore_ascii_case(word))
        })
    }
}
