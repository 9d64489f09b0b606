//! Sharing, preloading, reloading and freeing assets.

use std::{
    borrow::Cow,
    collections::HashMap,
    sync::{Arc, Mutex},
    thread::{self, ThreadId},
};

use maquette::{
    Backend, Camera, ColorSpace, Engine, Image, Level, Material, Model, NodeDesc, Result, glam::Vec3,
};
use maquette_assets::Mount;
use maquette_format::{
    AssetName, Cooked, Kind, LevelNode, MaterialSlot, ModelNode, ModelPart, builtin, encode,
};

use crate::allocations;

/// Cooked bytes that a test can change, and who has read which.
#[derive(Clone, Default)]
struct Disk {
    files: Arc<Mutex<HashMap<AssetName, Vec<u8>>>>,
    reads: Arc<Mutex<Vec<(AssetName, ThreadId)>>>,
}

impl Mount for Disk {
    fn read(&self, name: &AssetName) -> Result<Option<Cow<'_, [u8]>>> {
        let bytes = self.files.lock().unwrap().get(name).cloned();
        self.reads.lock().unwrap().push((name.clone(), thread::current().id()));
        Ok(bytes.map(Cow::Owned))
    }
}

impl Disk {
    /// A level with a camera and a model, whose material has an image: five assets.
    fn with_game() -> Self {
        let disk = Self::default();
        disk.write_game(0);
        disk
    }

    fn write<T: Cooked>(&self, name: &str, asset: &T) -> AssetName {
        self.files.lock().unwrap().insert(name.into(), encode(&name.into(), asset));
        name.into()
    }

    /// Writes every asset differently for each `edition`, and returns their names.
    fn write_game(&self, edition: u16) -> [AssetName; 5] {
        let (shift, mut mesh) = (f32::from(edition) / 1e4, builtin::mesh(&"builtin:cube".into()).unwrap());
        mesh.streams[0].data[0] += shift;
        let (mut model, mut level) = (Model::default(), Level::default());
        model.meshes = vec!["m.glb#mesh/a".into()];
        model.slots =
            vec![MaterialSlot { name: "a".into(), material: "m.material.toml".into(), replacement: None }];
        model.nodes = vec![ModelNode {
            name: format!("{edition:04}"),
            parts: vec![ModelPart::default()],
            ..ModelNode::default()
        }];
        let node = |id: &str, properties| LevelNode { id: id.into(), parent: None, properties };
        level.nodes = vec![
            node("eye", NodeDesc::new().camera(Camera::default())),
            node("thing", NodeDesc::new().model("m.glb").position(Vec3::Z * (3.0 + shift))),
        ];
        [
            self.write("a.png", &square(8, edition as u8)),
            self.write(
                "m.material.toml",
                &Material::new().texture("base_color_texture", "a.png").param("metallic", shift),
            ),
            self.write("m.glb#mesh/a", &mesh),
            self.write("m.glb", &model),
            self.write("main.level.toml", &level),
        ]
    }

    fn engine(&self) -> Engine {
        let mut engine = Engine::with_backend(Backend::Noop);
        engine.set_size(8, 8);
        engine.scene().assets().push_mount(self.clone());
        engine
    }

    fn take_reads(&self) -> Vec<(AssetName, ThreadId)> {
        std::mem::take(&mut self.reads.lock().unwrap())
    }
}

fn square(side: u32, byte: u8) -> Image {
    Image::rgba8(side, side, ColorSpace::Srgb, vec![byte; (side * side * 4) as usize])
}

#[test]
fn a_preload_reads_all_that_a_level_needs_elsewhere_and_changes_nothing_else() {
    let disk = Disk::with_game();
    let (mut engine, mut plain) = (disk.engine(), disk.engine());
    let stalled = disk.files.lock().unwrap();
    let preload = engine.scene().assets().preload::<Level>("main.level.toml");
    assert_eq!((preload.progress(), preload.is_done()), (0.0, false));
    drop(stalled);
    preload.wait();
    let reads = disk.take_reads();
    assert!(
        reads.len() == 5 && reads.iter().all(|(_, reader)| *reader != thread::current().id()),
        "{reads:?}"
    );
    assert!(preload.progress() == 1.0 && engine.scene().assets().loaded().is_empty());

    engine.scene().load_level("main.level.toml").unwrap();
    assert_eq!(disk.take_reads(), []);
    plain.scene().load_level("main.level.toml").unwrap();
    assert_eq!(engine.state_hash(), plain.state_hash());
    assert_eq!(engine.scene().assets().loaded(), plain.scene().assets().loaded());
}

#[test]
fn a_preload_holds_its_assets_until_it_is_dropped_and_never_gives_a_stale_one() {
    let disk = Disk::with_game();
    let mut engine = disk.engine();
    let assets = engine.scene().assets();
    let preloads = ["m.material.toml", "missing"].map(|name| assets.preload::<Material>(name));
    preloads.iter().for_each(|preload| preload.wait());
    let material = Arc::downgrade(&assets.load::<Material>("m.material.toml").unwrap().get());
    assert!(material.strong_count() == 1 && assets.load::<Material>("missing").is_err());

    assets.reload(&disk.write("a.png", &square(2, 0))).unwrap();
    assert_eq!(assets.load::<Image>("a.png").unwrap().get().width(), 2);
    drop(preloads);
    // The worker that read the last asset may not have let go yet.
    assert!((0..1_000_000).any(|_| (thread::yield_now(), material.strong_count() == 0).1));
}

#[test]
fn reloading_keeps_the_last_good_version_and_announces_what_was_missing() {
    let disk = Disk::default();
    let mut engine = disk.engine();
    let assets = engine.scene().assets();
    let _material = assets.add("m", Material::new().texture("pattern", "late.png")).unwrap();
    assets.reload(&disk.write("unused.png", &square(1, 0))).unwrap();
    assert_eq!((assets.pop_replaced(), disk.take_reads().len()), (None, 1));

    let name = disk.write("late.png", &square(1, 0));
    assets.reload(&name).unwrap();
    assert_eq!((assets.pop_replaced(), assets.loaded()["image"]), (Some((Kind::Image, 0)), 1));
    let image = assets.load::<Image>("late.png").unwrap();
    assets.reload(&disk.write("late.png", &square(2, 0))).unwrap();
    assert_eq!((assets.pop_replaced(), image.get().width()), (Some((Kind::Image, image.id())), 2));

    disk.files.lock().unwrap().get_mut(&name).unwrap().truncate(20);
    assert_eq!(assets.reload(&name).unwrap_err().file(), Some("late.png"));
    assert_eq!((assets.pop_replaced(), image.get().width()), (None, 2));
}

#[test]
fn a_thousand_reloads_leave_memory_flat_and_what_is_unused_leaves_the_gpu() {
    let disk = Disk::with_game();
    let mut engine = disk.engine();
    engine.scene().load_level("main.level.toml").unwrap();
    disk.take_reads();
    let mut reload = |editions: std::ops::Range<u16>| {
        for edition in editions {
            disk.write_game(edition).iter().for_each(|name| engine.scene().assets().reload(name).unwrap());
            engine.draw().and_then(|()| engine.wait_for_gpu()).unwrap();
            assert_eq!(disk.take_reads().len(), 5);
        }
        let stats = engine.stats();
        (allocations::live_bytes(), [stats.visible, stats.meshes, stats.images, stats.pipelines])
    };
    let (before, after) = (reload(1..200), reload(200..1200));
    assert!(after.1 == before.1 && after.1[..3] == [1, 1, 1], "{before:?} {after:?}");
    // One leaked pointer a reload would be more.
    assert!(after.0 - before.0 < 8000, "{before:?} {after:?}");

    engine.scene().clear();
    engine.draw().unwrap();
    let (stats, loaded) = (engine.stats(), engine.scene().assets().loaded());
    assert!([stats.meshes, stats.images] == [0, 0] && !loaded.contains_key("image"), "{stats:?} {loaded:?}");
}
