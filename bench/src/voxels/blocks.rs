//! What a world costs to load and to keep, its meshing beside `binary-greedy-meshing`, and lookups beside `HashMap`.

use std::{
    collections::{BTreeSet, HashMap},
    hash::BuildHasher,
    hint::black_box,
    path::PathBuf,
    time::Instant,
};

use binary_greedy_meshing as peer;
use maquette::{
    Camera, Engine, Environment, NodeDesc, Problem, Quality, Result,
    glam::{IVec3, Vec3},
};
use maquette_voxel::{BlockBox, BlockId, Brick, ChunkMesh, Mesher, World, cell_index, chunk_of};
use serde_json::{Value, json};

const RUNS: usize = 3;
const LOOKUPS: usize = 1 << 22;

/// Times loading, meshing and lookups in a voxel world, and prints a line of JSON.
#[derive(clap::Parser)]
#[command(name = "blocks", bin_name = "maquette-bench blocks")]
pub struct Options {
    /// A Minecraft save or a .vox file
    #[arg(long, value_name = "PATH")]
    world: PathBuf,
    /// Draw with `quality = "low"`
    #[arg(long)]
    low_quality: bool,
}

fn milliseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e3
}

fn fastest(mut work: impl FnMut()) -> f64 {
    (0..RUNS).map(|_| milliseconds(&mut work)).fold(f64::INFINITY, f64::min)
}

fn rounded(number: f64) -> f64 {
    (number * 100.0).round() / 100.0
}

/// Milliseconds, and quads made.
fn own_meshing(world: &World) -> (f64, usize) {
    let (mut mesher, mut mesh, mut quads) = (Mesher::default(), ChunkMesh::default(), 0);
    // In the order that the peer gets them in.
    let chunks = BTreeSet::from_iter(world.bricks().map(|(chunk, _)| chunk.to_array()));
    let ms = milliseconds(|| {
        for &chunk in &chunks {
            mesher.mesh_into(world, chunk.into(), &mut mesh);
            quads += mesh.quads.len();
        }
    });
    (ms, quads)
}

/// Only its `fast_mesh` is timed. The padded blocks and the two masks that it needs are made beforehand.
fn peer_meshing<const SIDE: usize>(world: &World) -> (f64, usize) {
    let ids = world.bricks().flat_map(|(_, brick)| brick.palette()).filter(|&&id| id != BlockId::AIR);
    let clear: BTreeSet<u16> =
        ids.filter(|&&id| !world.hides_neighbours(id)).map(|id| id.index() as u16).collect();
    let side = IVec3::splat(SIDE as i32);
    let covering = world.bricks().flat_map(|(chunk, _)| {
        let BlockBox { min, max } = BlockBox::at(chunk).blocks();
        BlockBox { min: min.div_euclid(side), max: max.div_euclid(side) }.iter().map(|chunk| chunk.to_array())
    });
    let (mut mesher, mut ms, mut quads) = (peer::Mesher::<SIDE>::new(), 0.0, 0);
    for corner in BTreeSet::from_iter(covering).into_iter().map(|chunk| IVec3::from(chunk) * side) {
        // Its order has z changing fastest, then x.
        let padded = BlockBox { min: IVec3::NEG_ONE, max: side }.iter();
        let blocks: Vec<u16> =
            padded.map(|at| world.block(corner + IVec3::new(at.z, at.y, at.x)).index() as u16).collect();
        let masks = [peer::compute_opaque_mask::<SIDE>, peer::compute_transparent_mask::<SIDE>]
            .map(|mask| mask(&blocks, &clear));
        ms += milliseconds(|| {
            mesher.clear();
            mesher.fast_mesh(&blocks, &masks[0], &masks[1]);
        });
        quads += mesher.quads.iter().map(Vec::len).sum::<usize>();
    }
    (ms, quads)
}

/// They take turns, so that a busy moment does not fall on one of them alone.
fn meshing(world: &World) -> Value {
    let runs =
        [(); RUNS].map(|()| [own_meshing(world), peer_meshing::<16>(world), peer_meshing::<62>(world)]);
    let best = |mesher: usize| {
        let ms = runs.iter().map(|run| run[mesher].0).fold(f64::INFINITY, f64::min);
        json!({ "ms": rounded(ms), "quads": runs[0][mesher].1 })
    };
    json!({ "maquette": best(0), "binary_greedy_meshing_16": best(1), "binary_greedy_meshing_62": best(2) })
}

/// Nanoseconds for one, and the sum of what was found.
fn time_lookups(places: &[IVec3], block: impl Fn(IVec3) -> BlockId) -> (f64, usize) {
    let mut sum = 0;
    let ms = fastest(|| sum = black_box(places).iter().map(|&at| block(at).index()).sum());
    (rounded(ms * 1e6 / places.len() as f64), sum)
}

fn time_map<Hasher: BuildHasher + Default>(world: &World, places: &[IVec3]) -> (f64, usize) {
    let map: HashMap<IVec3, Brick, Hasher> =
        world.bricks().map(|(chunk, brick)| (chunk, brick.clone())).collect();
    time_lookups(places, |at| map.get(&chunk_of(at)).map_or(BlockId::AIR, |brick| brick.get(cell_index(at))))
}

/// Of random cells of the world's box. The maps hold the same bricks.
fn lookups(world: &World, BlockBox { min, max }: BlockBox) -> Value {
    let mut random = fastrand::Rng::with_seed(1);
    let place = |_| IVec3::from([0, 1, 2].map(|axis| random.i32(min[axis]..=max[axis])));
    let places: Vec<IVec3> = (0..LOOKUPS).map(place).collect();
    let (own, sum) = time_lookups(&places, |at| world.block(at));
    let maps = [
        time_map::<std::hash::RandomState>(world, &places),
        time_map::<foldhash::fast::RandomState>(world, &places),
    ];
    assert!(maps.iter().all(|map| map.1 == sum), "the maps find other blocks");
    json!({ "maquette": own, "hash_map": maps[0].0, "hash_map_with_foldhash": maps[1].0 })
}

pub fn run(options: &Options) -> Result<()> {
    let mut engine = Engine::new();
    let (adapter, name) = (engine.open_gpu()?, super::mount(&options.world, engine.scene())?);

    let quality = if options.low_quality { Quality::Low } else { Quality::High };
    engine.scene().set_environment(Environment::default().quality(quality))?;

    let (start, scene) = (Instant::now(), engine.scene());
    let since_start = || start.elapsed().as_millis();
    let node = scene.spawn(NodeDesc::new().name("world").voxels(name))?;
    let load_ms = since_start();
    // Above the spawn point, with the environment that a level has by default.
    let bounds = scene.bounds(node);
    let spawn = scene.find("world/spawn").and_then(|spawn| scene.world_position(spawn));
    let eye = spawn.unwrap_or(bounds.center().into()).with_y(bounds.max.y);
    scene.spawn(NodeDesc::new().camera(Camera::default()).position(eye).euler(Vec3::X * 30.0))?;
    engine.draw()?;
    let submitted_ms = since_start();
    engine.wait_for_gpu()?;
    let (first_picture_ms, waiting, mut frames) = (since_start(), engine.stats().waiting_chunks, 1);
    while engine.stats().waiting_chunks > 0 {
        engine.draw().and_then(|()| engine.wait_for_gpu())?;
        frames += 1;
    }
    let (whole_ms, gpu_bytes) = (since_start(), engine.stats().voxel_bytes);
    engine.scene().take_problems().iter().for_each(Problem::print);

    let world = &engine.scene().shared_world(node).expect("the node has a world").blocks;
    let chunks =
        world.chunk_bounds().ok_or_else(|| Problem::invalid("the world is empty", "name one with blocks"))?;
    let figures = json!({
        "adapter": adapter,
        "chunks": world.bricks().len(),
        "chunks_in_first_picture": world.bricks().len() as u64 - waiting,
        "load_ms": load_ms,
        "first_frame_submitted_ms": submitted_ms,
        "first_picture_ms": first_picture_ms,
        "whole_picture_ms": whole_ms,
        "frames_to_whole_picture": frames,
        "gpu_geometry_mb": rounded(gpu_bytes as f64 / 1e6),
        "blocks_mb": rounded(world.block_bytes() as f64 / 1e6),
        "meshing": meshing(world),
        "lookup_ns": lookups(world, chunks.blocks()),
    });
    println!("{figures}");
    Ok(())
}
