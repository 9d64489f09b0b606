//! Makes a world's block table from the engine's rows, the game's own, and their textures.

mod atlas;
mod pack;
mod paint;
mod recipes;
mod rows;

use std::collections::{BTreeMap, BTreeSet};

use atlas::Textures;
use glam::Vec3;
use maquette_format::{AssetName, Problem, Result};
use maquette_voxel::{BlockKind, BlockState, BlockTable, NumericId, Tiles, WorldFormat};
pub(crate) use pack::is_resource_pack;
pub use rows::{BlockRow, IdRow};
use rows::{Rows, full_name, short_name};

use crate::{Job, authored::Document, findings::Findings};

/// How the name of a game's block table ends.
pub(crate) const TABLE_ENDING: &str = ".blocks.toml";
/// All white.
pub(super) const BLANK_TEXTURE: &str = "blank";
/// For a block with no texture of its own, which tints it by its name.
const PLAIN_TEXTURE: &str = "plain";
/// The one id that later came to mean something else.
const BETA_ID: (u16, &str) = (95, "locked_chest");

pub(super) struct Builder<'a> {
    /// The game's.
    own: Rows,
    textures: Textures<'a>,
}

impl<'a> Builder<'a> {
    /// Fails with all the problems of the game's table.
    pub fn open(job: &'a Job<'a>) -> Result<Self, Vec<Problem>> {
        let setting = |name: &'static str| {
            move |problem: Problem| {
                vec![problem.within(format!("`{name}` of {:?}", job.name)).in_file(&job.name)]
            }
        };
        let textures = Textures::open(job).map_err(setting("resource_pack"))?;
        let mut builder = Self { own: Rows::default(), textures };
        let Some(name) = job.settings.blocks.as_deref().map(AssetName::new) else { return Ok(builder) };
        let bytes = job.locate(&name).and_then(|path| job.read(&path)).map_err(setting("blocks"))?;
        let document = Document::parse(&bytes).map_err(|problem| vec![problem.in_file(&name)])?;
        let mut findings = Findings::default();
        builder.own = Rows::read(&document, Some(Rows::built_in()), &mut findings);
        builder.own.check_textures(&builder.textures, &mut findings);
        let has_errors = findings.has_errors();
        let problems = findings.into_problems(&name, Some(&document));
        if has_errors {
            return Err(problems);
        }
        problems.into_iter().for_each(|problem| job.warn(problem));
        Ok(builder)
    }

    /// The table has each block that the world holds, and each that a row or an id names in full, for game code to
    /// build with. Also returns the blocks of the world that nothing describes.
    pub fn build<'s>(
        &mut self,
        format: WorldFormat,
        states: impl Iterator<Item = &'s BlockState>,
        colors: Vec<BlockRow>,
    ) -> Result<(BlockTable, BTreeSet<String>)> {
        let layers = [Rows::built_in(), &self.own];
        let of_beta = (format == WorldFormat::McRegion)
            .then(|| (BETA_ID.0, IdRow { names: vec![BETA_ID.1.into()], ..IdRow::default() }));
        let ids = layers[0].ids.iter().chain(&of_beta).chain(&layers[1].ids);
        let ids: BTreeMap<u16, &IdRow> = ids.map(|(id, row)| (*id, row)).collect();
        let ids = ids.into_iter().map(|(id, row)| NumericId {
            id,
            names: row.names.iter().map(|name| full_name(name)).collect(),
            properties: row.properties.clone(),
        });
        let mut table = BlockTable { ids: ids.collect(), ..BlockTable::default() };

        let held: BTreeSet<String> = states.map(|state| table.translate(state).label()).collect();
        let named = layers.iter().flat_map(|rows| rows.whole_names()).map(full_name);
        let named = named.chain(table.ids.iter().flat_map(|id| id.names.iter().cloned()));
        let mut bases: BTreeMap<String, Option<BlockRow>> =
            named.chain(held.iter().cloned()).map(|name| (name, None)).collect();
        bases.extend((1..).zip(colors).map(|(index, row): (u32, _)| (format!("color:{index}"), Some(row))));
        bases.remove(&BlockState::Air.label());

        let mut unknown = BTreeSet::new();
        for (name, base) in bases {
            let mut is_known = base.is_some();
            let mut row = base.unwrap_or_default();
            layers.iter().for_each(|rows| is_known |= rows.apply(short_name(&name), &mut row));
            let tiles = tiles_of(short_name(&name), &row, &mut self.textures)?;
            if !is_known && tiles.is_none() && held.contains(&name) {
                unknown.insert(name.strip_prefix("id:").map_or(name.clone(), |id| format!("id {id}")));
            }
            if tiles.is_none() && row.color == Vec3::ONE {
                row.color = color_of(&name);
            }
            let plain = self.textures.tile(PLAIN_TEXTURE)?;
            let tiles = tiles.unwrap_or(Tiles { top: plain, side: plain, bottom: plain, front: plain });
            table.kinds.push(kind_of(name, row, tiles));
        }
        (table.atlas, table.tile_size) = self.textures.atlas();
        Ok((table, unknown))
    }
}

/// Nothing if the block has no texture at all.
fn tiles_of(name: &str, row: &BlockRow, textures: &mut Textures) -> Result<Option<Tiles>> {
    // These look the same as the block that they are made from.
    let name = name.trim_start_matches("waxed_").trim_start_matches("infested_");
    let first = |names: &[String]| names.iter().find(|name| textures.has(name)).cloned();
    let bases = row.texture.iter().map(|it| it.trim_start_matches("waxed_")).chain([name]);
    let base = bases.into_iter().find(|base| textures.has_any_side(base)).unwrap_or(name);
    let of = |own: &[String], endings: &[&str]| {
        first(own).or_else(|| first(&Vec::from_iter(endings.iter().map(|ending| format!("{base}{ending}")))))
    };
    let top = of(&row.top, &["_top"]);
    let Some(side) = of(&row.side, &["_side", ""]).or(top.clone()) else { return Ok(None) };
    let top = top.unwrap_or(side.clone());
    let bottom = of(&row.bottom, &["_bottom"]).unwrap_or(top.clone());
    let front = of(&row.front, &["_front"]).unwrap_or(side.clone());
    let [top, side, bottom, front] = [top, side, bottom, front].map(|name| textures.tile(&name));
    Ok(Some(Tiles { top: top?, side: side?, bottom: bottom?, front: front? }))
}

/// A muted colour, so that different unknown blocks can be told apart.
fn color_of(name: &str) -> Vec3 {
    let [red, green, blue, _] = paint::seed_of(name).to_le_bytes();
    Vec3::from([red, green, blue].map(|byte| 0.3 + f32::from(byte) / 255.0 * 0.45))
}

fn kind_of(name: String, row: BlockRow, tiles: Tiles) -> BlockKind {
    BlockKind {
        name,
        shape: row.shape,
        boxes: row.boxes,
        tiles,
        color: row.color.extend(row.alpha).into(),
        roughness: row.roughness,
        opacity: row.opacity,
        joins: row.joins,
        light: row.light as u8,
        light_color: row.light_color,
        merge_lights: row.merge_lights,
        glow: row.glow,
        solid: row.solid,
        collision: row.collision,
        properties: row.properties,
    }
}
