//! `maquette inspect` on a world: its cooked regions are loaded as the engine loads them, and counted block by block.

use std::collections::{BTreeMap, HashMap};

use glam::{I64Vec3, IVec3};
use maquette_cook::Outcome;
use maquette_format::{AssetName, Result};
use maquette_voxel::{
    BlockBox, BlockId, BlockState, CHUNK_CELLS, Face, MarkerKind, Region, Voxels, World, WorldFormat,
    cell_position,
};
use serde_json::{Value, json};

use crate::inspect::{printable, read};

const TORCHES: [&str; 3] = ["50", "minecraft:torch", "minecraft:wall_torch"];

/// Which cells of a chunk are not air: a bit for each x, in rows by `z + 16·y`.
type Filled = [u16; 256];

#[derive(Default)]
struct Census {
    /// By id, name or colour index, with the name of its kind in the table.
    histogram: BTreeMap<String, (u64, String)>,
    position_sum: I64Vec3,
    /// Sides of blocks that touch air, with every block taken for a cube.
    air_faces: u64,
    exposed_blocks: u64,
}

impl Census {
    fn of(world: &World) -> Self {
        let (mut census, mut counts) = (Self::default(), vec![(0, BlockId::AIR); world.state_count()]);
        let mut filled = HashMap::new();
        for (chunk, brick) in world.bricks() {
            let (mut rows, mut sum, mut count): (Filled, _, _) = ([0; 256], IVec3::ZERO, 0);
            for (cell, id) in
                (0..CHUNK_CELLS).map(|cell| (cell, brick.get(cell))).filter(|it| it.1 != BlockId::AIR)
            {
                rows[cell >> 4] |= 1 << (cell & 15);
                counts[id.index()] = (counts[id.index()].0 + 1, id);
                (sum, count) = (sum + cell_position(cell), count + 1);
            }
            let corner = BlockBox::at(chunk).blocks().min.as_i64vec3();
            census.position_sum = census.position_sum.wrapping_add(sum.as_i64vec3() + corner * count as i64);
            filled.insert(chunk, rows);
        }
        for (count, id) in counts.into_iter().filter(|(count, _)| *count > 0) {
            let kind = world.kind(id).map_or(String::new(), |kind| kind.name.clone());
            census.histogram.entry(world.state(id).label()).or_insert((0, kind)).0 += count;
        }
        for (chunk, rows) in &filled {
            census.add_faces(
                rows,
                Face::ALL.map(|face| filled.get(&(chunk + face.normal())).unwrap_or(&[0; 256])),
            );
        }
        census
    }

    fn add_faces(&mut self, rows: &Filled, [west, east, down, up, north, south]: [&Filled; 6]) {
        for (at, &row) in rows.iter().enumerate() {
            let (z, y) = (at & 15, at >> 4);
            let open = [
                row << 1 | west[at] >> 15,
                row >> 1 | east[at] << 15,
                if y > 0 { rows[at - 16] } else { down[at + 240] },
                if y < 15 { rows[at + 16] } else { up[at - 240] },
                if z > 0 { rows[at - 1] } else { north[at + 15] },
                if z < 15 { rows[at + 1] } else { south[at - 15] },
            ]
            .map(|beside| row & !beside);
            self.air_faces += open.iter().map(|side| u64::from(side.count_ones())).sum::<u64>();
            self.exposed_blocks += u64::from(open.iter().fold(0, |any, side| any | side).count_ones());
        }
    }

    fn blocks(&self) -> u64 {
        self.histogram.values().map(|(count, _)| count).sum()
    }

    fn torches(&self, format: WorldFormat) -> u64 {
        let names = TORCHES.iter().filter(|_| format != WorldFormat::Vox);
        names.filter_map(|name| self.histogram.get(*name)).map(|(count, _)| count).sum()
    }
}

pub fn describe(cooked: &Outcome, name: &AssetName, probes: &[IVec3], as_json: bool) -> Result<String> {
    let voxels: Voxels = read(cooked, name)?;
    let regions = voxels.regions.iter().map(|region| read::<Region>(cooked, &region.asset));
    let mut world = World::new(voxels.table.clone())?;
    world.load_regions(&regions.collect::<Result<Vec<_>>>()?)?;
    let (census, probes) = (Census::of(&world), probes.iter().map(|&at| (at, world.state(world.block(at)))));
    let probes: Vec<_> = probes.collect();
    Ok(if as_json {
        in_json(&voxels, &census, &probes).to_string()
    } else {
        in_words(name, &voxels, &census, &probes)
    })
}

fn in_json(voxels: &Voxels, census: &Census, probes: &[(IVec3, &BlockState)]) -> Value {
    let block = |state: &BlockState| match *state {
        BlockState::Air if voxels.format != WorldFormat::AnvilNamed => json!(0),
        BlockState::Numeric { id, .. } => json!(id),
        BlockState::Color(index) => json!(index),
        _ => json!(state.label()),
    };
    let markers = |kind| voxels.markers.iter().filter(move |marker| marker.kind == kind);
    json!({
        "format": voxels.format,
        "chunks": (voxels.format != WorldFormat::Vox).then_some(voxels.columns),
        "blocks": census.blocks(),
        "bounds": voxels.bounds(),
        "position_sum": census.position_sum,
        "histogram": BTreeMap::from_iter(census.histogram.iter().map(|(label, (count, _))| (label, count))),
        "torches": census.torches(voxels.format),
        "air_faces": census.air_faces,
        "exposed_blocks": census.exposed_blocks,
        "origin": voxels.origin,
        "spawn": markers(MarkerKind::Spawn).next().map(|marker| marker.block),
        "signs": Vec::from_iter(markers(MarkerKind::Sign).map(|it| json!({ "block": it.block, "lines": it.lines }))),
        "probes": Vec::from_iter(probes.iter().map(|(at, it)| json!({ "x": at.x, "y": at.y, "z": at.z, "block": block(it) }))),
        "states": Vec::from_iter(probes.iter().map(|(_, state)| state)),
    })
}

fn in_words(name: &AssetName, voxels: &Voxels, census: &Census, probes: &[(IVec3, &BlockState)]) -> String {
    let mut lines = vec![format!("{name}: {}", voxels.format.as_str())];
    if voxels.format != WorldFormat::Vox {
        lines.push(format!("  {} chunks in {} regions", voxels.columns, voxels.regions.len()));
    }
    lines.push(format!("  {} blocks, {} torches", census.blocks(), census.torches(voxels.format)));
    lines.extend(voxels.bounds().map(|BlockBox { min, max }| format!("  from {min} to {max}")));
    lines.push(format!("  block {} lies at its node", voxels.origin));

    let mut kinds = Vec::from_iter(&census.histogram);
    kinds.sort_by_key(|(_, (count, _))| std::cmp::Reverse(count));
    let kinds = kinds.into_iter().map(|(label, (count, kind))| match kind.strip_prefix("minecraft:") {
        Some(short) if kind != label => format!("{count:>10}  {label} ({short})"),
        _ => format!("{count:>10}  {label}"),
    });
    let markers = voxels.markers.iter().map(|marker| match marker.kind {
        MarkerKind::Spawn => format!("{} spawn", marker.block),
        _ => format!("{} {}", marker.block, marker.lines.join(" / ")),
    });
    let probes = probes.iter().map(|(at, state)| match state {
        BlockState::Numeric { .. } => format!("{at} {state} ({})", voxels.table.translate(state)),
        _ => format!("{at} {state}"),
    });
    let sections: [(_, Vec<String>); 3] =
        [("kinds of block", kinds.collect()), ("markers", markers.collect()), ("probes", probes.collect())];
    for (title, entries) in sections.into_iter().filter(|(_, entries)| !entries.is_empty()) {
        lines.extend([String::new(), format!("{title} ({})", entries.len())]);
        lines.extend(entries.iter().map(|entry| format!("  {entry}")));
    }
    lines.iter().map(|line| printable(line)).collect::<Vec<_>>().join("\n")
}
