//! Has engines read open documents in place of their cooked files, so that edits show before they are saved.

use std::time::Instant;

use foldhash::HashMap;
use maquette_document::{Document, Revision};
use maquette_format::{AssetName, Binding, Construct, Game, InputMap, Material, Value, encode};

use crate::Studio;

/// How many times as long as it took to serve a level passes before that is done again.
const REST: u32 = 4;

/// A document stands in from its first edit until it is closed, so that a save never shows the old file again.
#[derive(Default)]
pub struct Unsaved {
    served: HashMap<AssetName, Revision>,
    rests_until: Option<Instant>,
}

fn asset_of(document: &Document) -> AssetName {
    let name = document.name();
    if name == "maquette.toml" { Game::ASSET.into() } else { AssetName::new(&name) }
}

fn cooked(document: &Document, name: &AssetName) -> Option<Vec<u8>> {
    Some(match name.key().strip_suffix(".toml").and_then(|stem| stem.rsplit('.').next()) {
        Some("level") => encode(name, &document.level().0),
        Some("construct") => {
            let mut construct = Construct::default();
            construct.nodes = document.level().0.nodes;
            encode(name, &construct)
        }
        Some("material") => encode(name, &document.read::<Material>(&[]).0),
        Some("input") => {
            let Some(Value::Table(written)) = document.get(&["actions"]) else { return None };
            let actions =
                written.iter().filter_map(|(name, value)| Some((name, Binding::read_all(value).ok()?)));
            encode(name, &InputMap { actions: actions.collect() })
        }
        _ if name.as_str() == Game::ASSET => encode(name, &document.read::<Game>(&[]).0),
        _ => return None,
    })
}

impl Unsaved {
    /// Levels, and a construct that is in view, are served only for a game that plays or `is_starting`: the stage
    /// reads those documents itself.
    pub fn serve(&mut self, studio: &mut Studio, is_starting: bool) {
        let (started, mut open) = (Instant::now(), Vec::new());
        for document in studio.files.documents() {
            let name = asset_of(document);
            let is_level =
                name.key().ends_with(".level.toml") || std::ptr::eq(document, studio.files.level());
            let is_wanted =
                document.is_dirty() || self.served.contains_key(&name) || (is_level && is_starting);
            let is_behind = is_wanted && self.served.get(&name) != Some(&document.revision());
            let rest = self.rests_until.and_then(|until| until.checked_duration_since(started));
            if is_behind && (!is_level || is_starting || studio.play.is_some()) {
                if let Some(rest) = rest.filter(|_| is_level && !is_starting) {
                    studio.ctx.request_repaint_after(rest);
                } else {
                    studio.cooking.stand_in(&name, cooked(document, &name));
                    self.served.insert(name.clone(), document.revision());
                    self.rests_until = Some(Instant::now() + started.elapsed() * REST);
                }
            }
            open.push(name);
        }
        for (name, _) in self.served.extract_if(|name, _| !open.contains(name)) {
            studio.cooking.stand_in(&name, None);
        }
        if studio.cooking.has_news() {
            studio.ctx.request_repaint();
        }
    }
}
