//! The rows of a `*.blocks.toml`. The engine's own table is one such file.

use std::sync::LazyLock;

use glam::Vec3;
use maquette_format::{Problem, ProblemKind, Value, component, property::Property};
use maquette_voxel::{BlockKind, BlockState, Cuboid, Opacity, Shape};
use toml_edit::{Item, TableLike};

use super::atlas::Textures;
use crate::{
    authored::{Document, Reader, table, unknown_keys},
    findings::Findings,
};

/// Names and families in one file.
const MOST_NAMES: usize = 1 << 14;
/// With the four bits of `Add`.
const LAST_ID: u16 = 4095;

component! {
    /// How blocks look, shine and collide.
    pub struct BlockRow {
        /// Its form, which the block's properties turn.
        shape: Shape = Shape::Cube;
        /// For the shape `"boxes"`, facing south: the lowest x, y and z and then the highest, in sixteenths of a block.
        boxes: Vec<Cuboid> = Vec::new();
        /// Textures or image files, of which the first that exists is used; then the block's own name is tried.
        texture: Vec<String> = Vec::new();
        /// The same for its top, and for the upper half of a door or a tall plant.
        top: Vec<String> = Vec::new();
        /// The same for its four sides.
        side: Vec<String> = Vec::new();
        /// The same for its bottom, and for a lower half.
        bottom: Vec<String> = Vec::new();
        /// The same for the side that it faces, and for a rail's curve.
        front: Vec<String> = Vec::new();
        /// Multiplies the textures.
        color: Vec3 = Vec3::ONE, as Color, in 0.0..=16.0;
        /// Multiplies the textures' alpha.
        alpha: f32 = 1.0, in 0.0..=1.0;
        /// From a mirror to matte.
        roughness: f32 = 0.9, in 0.0..=1.0;
        /// Only an opaque cube hides the faces that touch it.
        opacity: Opacity = Opacity::Opaque;
        /// Whether two of these cubes have no face between them, as with glass.
        joins: bool = false;
        /// How many blocks its light reaches. Below 3, or with the property `lit=false`, it gives none.
        light: u32 = 0, in 0.0..=15.0;
        /// The colour of that light.
        light_color: Vec3 = Vec3::new(1.0, 0.62, 0.3), as Color, in 0.0..=16.0;
        /// Whether all of them in a cube of 16 blocks a side shine as one light, as lava does.
        merge_lights: bool = false;
        /// The light that its surface gives off, as a multiple of its colour.
        glow: f32 = 0.0, in 0.0..=1000.0;
        /// Whether it stops characters.
        solid: bool = true;
        /// Boxes that stop them in place of its shape. They may be 24 sixteenths high.
        collision: Vec<Cuboid> = Vec::new();
        /// Properties for blocks that do not have them, such as `"waterlogged=true,lit=false"`.
        properties: String = String::new();
    }
}

component! {
    /// What a block id from before Minecraft 1.13 stands for. The data value picks from each list, and wraps around.
    pub struct IdRow short names {
        /// Names of blocks.
        names: Vec<String> = Vec::new();
        /// Each like `"facing=east,half=top"`.
        properties: Vec<String> = Vec::new();
        /// An earlier id whose `properties` it has too.
        like: Option<u32> = None;
    }
}

struct Row {
    /// Names and families, with spaces between them.
    key: String,
    patterns: Vec<String>,
    /// What this row alone would give.
    alone: BlockRow,
    /// The fields that it sets.
    fields: Value,
}

#[derive(Default)]
pub struct Rows {
    blocks: Vec<Row>,
    pub ids: Vec<(u16, IdRow)>,
}

pub fn short_name(name: &str) -> &str {
    name.strip_prefix("minecraft:").unwrap_or(name)
}

pub fn full_name(name: &str) -> String {
    BlockState::named(name, []).label()
}

impl BlockRow {
    fn textures(&mut self) -> [(&'static str, &mut Vec<String>); 5] {
        let Self { texture, top, side, bottom, front, .. } = self;
        [("texture", texture), ("top", top), ("side", side), ("bottom", bottom), ("front", front)]
    }
}

impl Rows {
    pub fn built_in() -> &'static Self {
        static ROWS: LazyLock<Rows> = LazyLock::new(|| {
            let text = concat!(include_str!("blocks.toml"), include_str!("ids.toml"));
            let document = Document::parse(text.as_bytes()).expect("the engine's table is TOML");
            let mut findings = Findings::default();
            let rows = Rows::read(&document, None, &mut findings);
            debug_assert!(
                findings.is_empty(),
                "{:?}",
                findings.into_problems("blocks.toml", Some(&document))
            );
            rows
        });
        &ROWS
    }

    /// `like` may name an id of `below`.
    pub fn read(document: &Document, below: Option<&Self>, findings: &mut Findings) -> Self {
        let (root, mut rows) = (document.root(), Self::default());
        unknown_keys(root, &["version", "blocks", "ids"]).into_iter().for_each(|it| findings.misfit(&[], it));
        if let Some(blocks) = root.get("blocks").and_then(|item| table(item, &["blocks"], findings)) {
            rows.read_blocks(blocks, findings);
        }
        let ids = root.get("ids").and_then(|item| table(item, &["ids"], findings));
        ids.iter()
            .flat_map(|ids| ids.iter())
            .for_each(|(key, item)| rows.read_id(key, item, below, findings));
        rows
    }

    fn read_blocks(&mut self, blocks: &dyn TableLike, findings: &mut Findings) {
        let (reader, mut count) = (Reader::<BlockRow>::new(&[]), 0);
        for (key, item) in blocks.iter() {
            let path = ["blocks", key];
            let read =
                table(item, &path, findings).and_then(|it| reader.read_with_value(it, &path, findings));
            let Some((alone, fields)) = read else { continue };
            for (field, boxes, height) in
                [("boxes", &alone.boxes, 16), ("collision", &alone.collision, Cuboid::TALLEST)]
            {
                if boxes.len() > BlockKind::MAX_BOXES || !boxes.iter().all(|it| it.fits(height)) {
                    let most = BlockKind::MAX_BOXES;
                    let fix = format!(
                        "give up to {most} boxes, each from its lowest corner to at most [16, {height}, 16]"
                    );
                    findings.error(&["blocks", key, field], || {
                        Problem::invalid(format!("`{field}` does not fit in a block"), fix)
                    });
                }
            }
            let patterns: Vec<String> = key.split_whitespace().map(|name| short_name(name).into()).collect();
            count += patterns.len();
            if count > MOST_NAMES {
                let cause = format!("the table has more than {MOST_NAMES} names");
                return findings.error(&path, || {
                    Problem::new(ProblemKind::Limit, cause, "use families, such as \"*_slab\"")
                });
            }
            if let Some(bad) =
                patterns.iter().find(|it| it.matches('*').count() > 1 || it.parse::<u16>().is_ok())
            {
                let fix =
                    "write a name with at most one `*`; a number is \"id:300\", or gets a name under [ids]";
                findings.error(&path, || Problem::invalid(format!("{bad:?} names no block"), fix));
            }
            self.blocks.push(Row { key: key.into(), patterns, alone, fields });
        }
    }

    fn read_id(&mut self, key: &str, item: &Item, below: Option<&Self>, findings: &mut Findings) {
        let path = ["ids", key];
        let read = match item.as_str() {
            Some(name) => Some(IdRow { names: vec![name.into()], ..IdRow::default() }),
            None => table(item, &path, findings).and_then(|it| Reader::new(&[]).read(it, &path, findings)),
        };
        let Some(mut row) = read else { return };
        let earlier = self.ids.iter().chain(below.iter().flat_map(|below| &below.ids));
        let like = row.like.map(|like| earlier.into_iter().find(|(id, _)| u32::from(*id) == like));
        let (cause, fix) = match (key.parse().ok().filter(|id| (1..=LAST_ID).contains(id)), like) {
            (None, _) => (format!("{key:?} is no block id"), format!("use a number from 1 to {LAST_ID}")),
            (_, Some(None)) => ("`like` names no earlier id".into(), "name an id that the table has".into()),
            _ if !(1..=16).contains(&row.names.len()) => {
                (format!("id {key} needs 1 to 16 names"), "write something like names = [\"stone\"]".into())
            }
            (Some(id), like) => {
                row.properties
                    .extend(like.flatten().iter().flat_map(|(_, like)| like.properties.iter().cloned()));
                return self.ids.push((id, row));
            }
        };
        findings.error(&path, || Problem::invalid(cause, fix));
    }

    /// A list with a `*` in it may find nothing for some of its family, and so is not checked.
    pub fn check_textures(&mut self, textures: &Textures, findings: &mut Findings) {
        for Row { key, alone, .. } in &mut self.blocks {
            for (field, names) in alone.textures() {
                let is_there = |name: &String| match field {
                    "texture" => textures.has_any_side(name),
                    _ => textures.has(name),
                };
                if !names.is_empty() && !names.iter().any(|name| name.contains('*') || is_there(name)) {
                    findings.error(&["blocks", key, field], || textures.explain(&names[0]));
                }
            }
        }
    }

    pub fn whole_names(&self) -> impl Iterator<Item = &str> {
        self.blocks.iter().flat_map(|row| &row.patterns).map(String::as_str).filter(|it| !it.contains('*'))
    }

    /// Sets the fields of every row that matches, in order. Returns whether there was one.
    pub fn apply(&self, name: &str, block: &mut BlockRow) -> bool {
        let mut is_matched = false;
        for row in &self.blocks {
            let Some(wild) = row.patterns.iter().find_map(|pattern| wild_part(pattern, name)) else {
                continue;
            };
            is_matched = block.read(&row.fields, &mut Vec::new()).is_ok();
            let textures = block.textures().into_iter().flat_map(|(_, names)| names);
            textures.for_each(|texture| *texture = texture.replace('*', wild));
        }
        is_matched
    }
}

/// What the `*` of a pattern stands for in a name that it matches. Without one, that is the whole name.
pub fn wild_part<'a>(pattern: &str, name: &'a str) -> Option<&'a str> {
    match pattern.split_once('*') {
        Some((start, end)) => name.strip_prefix(start)?.strip_suffix(end),
        None => (pattern == name).then_some(name),
    }
}
