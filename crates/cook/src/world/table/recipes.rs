//! Reads `textures.toml`, which says how each of the engine's textures is painted.

use std::{collections::BTreeMap, sync::LazyLock};

use toml_edit::Document;

use super::{paint::color, rows::wild_part};

pub struct Recipes {
    by_name: BTreeMap<String, String>,
    /// Patterns of names, each with a colour.
    tints: Vec<(String, [f32; 4])>,
}

impl Recipes {
    pub fn built_in() -> &'static Self {
        static RECIPES: LazyLock<Recipes> = LazyLock::new(|| Recipes::parse(include_str!("textures.toml")));
        &RECIPES
    }

    fn parse(text: &str) -> Self {
        let document = Document::parse(text).expect("the engine's recipes are TOML");
        let texts = |table: &toml_edit::Item| -> Vec<(String, String)> {
            let entries = table.as_table_like().into_iter().flat_map(|table| table.iter());
            let entries = entries.map(|(key, item)| (key, item.as_str().unwrap_or_default()));
            entries
                .flat_map(|(key, text)| key.split(' ').map(move |name| (name.into(), text.into())))
                .collect()
        };
        let mut by_name = BTreeMap::new();
        for (name, recipe) in texts(&document["textures"]) {
            let Some((family, _)) = name.split_once('{').and_then(|(_, rest)| rest.split_once('}')) else {
                by_name.insert(name, recipe);
                continue;
            };
            for (member, colors) in texts(&document["families"][family]) {
                let named = |text: &str| text.replace(&format!("{{{family}}}"), &member);
                let fill = |text: String, (at, color): (u32, &str)| text.replace(&format!("${at}"), color);
                by_name.insert(named(&name), (1..).zip(colors.split(' ')).fold(named(&recipe), fill));
            }
        }
        let tints = texts(&document["tints"]).into_iter();
        Self { by_name, tints: tints.filter_map(|(name, hex)| Some((name, color(&hex)?.into()))).collect() }
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.by_name.get(name).map(String::as_str)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.by_name.keys().map(String::as_str)
    }

    /// What a resource pack's texture is multiplied by. Packs leave grass, leaves and water grey for the game to colour.
    pub fn tint(&self, name: &str) -> [f32; 4] {
        let found = self.tints.iter().rfind(|(pattern, _)| wild_part(pattern, name).is_some());
        found.map_or([1.0; 4], |(_, tint)| *tint)
    }
}
