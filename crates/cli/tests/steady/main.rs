//! What must stay put while a game runs: the heap, the pipelines and the GPU's objects. It has an allocator of its own.

mod devices;
mod heap;
mod pipelines;
mod play;

use std::{cell::Cell, collections::BTreeMap, rc::Rc};

use maquette::Engine;
use maquette_format::AssetName;
use play::Sandbox;

const TEMPLATES: [&str; 3] = ["first-person", "third-person", "voxel"];

/// The functions of the engine that allocate in a few ticks and frames.
#[cfg(target_os = "linux")]
fn allocating(engine: &mut Engine) -> Vec<String> {
    let frame = |engine: &mut Engine| {
        engine.input().send_mouse_motion(glam::Vec2::X);
        engine.tick();
        engine.running_hash();
        engine.between_ticks(0.5, Engine::draw).unwrap();
    };
    engine.input().send("key:w", true);
    // Lists grow to their sizes meanwhile.
    (0..600).for_each(|_| frame(engine));
    heap::allocating_in_engine(|| (0..4).for_each(|_| frame(engine)))
}

#[test]
#[cfg(target_os = "linux")]
fn a_steady_frame_allocates_nothing_in_engine_code() {
    let _alone = heap::alone();
    let mut engine = Engine::new();
    assert!(!heap::allocating_in_engine(|| _ = engine.state_hash()).is_empty(), "nothing is ever caught");

    // The demo's scripts edit lights and texts in every tick, and an edit copies its node.
    let mut found = allocating(&mut Sandbox::demo().engine_without_scripts());
    for game in TEMPLATES.map(Sandbox::template) {
        found.extend(allocating(&mut game.engine()));
    }
    assert!(found.is_empty(), "{}", found.join("\n\n"));
}

/// Plays the demo, throws things about, saves, and leaves for the title screen.
const ROUND: &str = r#"
test.case("a round", function()
    open_book()
    for _ = 1, 20 do
        local crate = scene.spawn({ construct = "parts/crate.construct.toml", position = vector.create(-3, 4, 12) })
        local fire = scene.spawn({ parent = crate, construct = "parts/flame.construct.toml" })
        test.ticks(5)
        fire:destroy()
        crate:destroy()
    end
    catch_on_table()
    test.press("pad:start")
    test.click(scene.find("game/save_and_leave"))
    test.ticks(2)
    test.equal(phase(), "title")
end)
"#;

fn holdings(engine: &mut Engine) -> BTreeMap<&'static str, usize> {
    let (stats, gpu) = (engine.stats(), engine.renderer().unwrap().gpu().clone());
    gpu.wait().unwrap();
    let report = gpu.instance.generate_report().unwrap().hub;
    let mut counts = engine.scene().assets().loaded();
    counts.extend([
        ("nodes", engine.scene().node_count()),
        ("meshes on the GPU", stats.meshes as usize),
        ("voxel bytes", stats.voxel_bytes as usize),
        ("buffers", report.buffers.num_kept_from_user),
        ("textures", report.textures.num_kept_from_user),
        ("views", report.texture_views.num_kept_from_user),
        ("bind groups", report.bind_groups.num_kept_from_user),
        ("pipelines", report.render_pipelines.num_kept_from_user),
    ]);
    counts
}

/// `MAQUETTE_SOAK_TICKS=100000` makes it long.
#[test]
fn a_soak_of_the_demo_with_spawning_reloading_and_level_changes_leaves_everything_flat() {
    let _alone = heap::alone();
    let ticks = std::env::var("MAQUETTE_SOAK_TICKS").map_or(7000, |ticks| ticks.parse().unwrap());
    let game = Sandbox::demo();
    let story = game.tests().remove(0).1;
    let source = [story.split_once("test.case").unwrap().0, ROUND].concat();

    let (names, next) = (game.cooked_names(), Rc::new(Cell::new(0)));
    let (mut engine, turn) = (game.engine(), next.clone());
    let mut test = play::test(&mut engine, move |engine| {
        let name: Option<&AssetName> = names.get(turn.replace(turn.get() + 1));
        name.into_iter().for_each(|name| engine.scene().assets().reload(name).unwrap());
    });
    test.open(&mut engine, &source).unwrap();

    let mut rounds = Vec::with_capacity(1000);
    while engine.ticks() < ticks {
        next.set(0);
        test.run_case(&mut engine, 0).unwrap();
        let counts = holdings(&mut engine);
        println!("tick {}: {} bytes, {counts:?}", engine.ticks(), heap::live_bytes());
        rounds.push((heap::live_bytes(), counts));
    }
    // Luau collects its garbage when it likes, so the least of each half is compared.
    let (early, late) = rounds[1..].split_at(rounds.len() / 2);
    let least = |rounds: &[(usize, _)]| rounds.iter().map(|round| round.0).min().unwrap();
    assert!(least(late) < least(early) + (1 << 19), "from {} bytes to {}", least(early), least(late));
    for (name, count) in &late.last().unwrap().1 {
        assert!(early.iter().any(|round| round.1[name] >= *count), "{name} have grown to {count}");
    }
}
