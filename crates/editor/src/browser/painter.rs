//! Makes one thumbnail: an image by shrinking it, and anything else with an engine of its own.

use std::{
    borrow::Cow,
    fs,
    sync::{Arc, Mutex, PoisonError},
};

use glam::Vec3;
use maquette_assets::Mount;
use maquette_cook::Shelf;
use maquette_format::{
    AssetName, Blend, Environment, Kind, NodeDesc, Problem, ProblemKind, Result, Texture, builtin,
};
use maquette_render::Backend;
use maquette_runtime::Engine;

use super::thumbnails::{Order, SIDE};

/// A world or a model that takes more memory than this keeps its icon.
const MOST_BYTES: u64 = 256 << 20;
const BACKGROUND: Vec3 = Vec3::new(0.024, 0.026, 0.032);

pub struct Pixels {
    pub size: [u32; 2],
    pub rgba: Vec<u8>,
}

/// Each asset that went into a picture, with the version that it had.
pub type Inputs = Vec<(AssetName, Option<String>)>;

/// Notes what is read, so that a picture is made anew when any of that changes.
#[derive(Clone)]
struct NotingMount {
    shelf: Shelf,
    read: Arc<Mutex<(Inputs, u64)>>,
}

impl Mount for NotingMount {
    fn read(&self, name: &AssetName) -> Result<Option<Cow<'_, [u8]>>> {
        let mut read = self.read.lock().unwrap_or_else(PoisonError::into_inner);
        read.0.push((name.clone(), self.shelf.version(name)));
        read.1 += self.shelf.size(name).unwrap_or(0);
        if read.1 > MOST_BYTES {
            return Err(Problem::new(ProblemKind::Limit, "it is too large for a thumbnail", ""));
        }
        drop(read);
        Ok(self.shelf.read(name)?.map(Cow::Owned))
    }
}

pub struct Painter {
    mount: NotingMount,
    backend: Backend,
    /// Started when it is first needed.
    engine: Option<Engine>,
}

fn subject(name: &str, kind: Kind) -> Option<NodeDesc> {
    let node = NodeDesc::new();
    Some(match kind {
        Kind::Model => node.model(name),
        Kind::Mesh => node.mesh(name),
        Kind::Construct => node.construct(name),
        Kind::Voxels => node.voxels(name),
        Kind::Material => node.mesh("builtin:sphere").material(name),
        Kind::Image => {
            let flat = node.mesh("builtin:cube").material(builtin::UNLIT).blend(Blend::Alpha);
            flat.param("base_color_texture", Texture::new(name))
        }
        _ => return None,
    })
}

pub fn has_picture(kind: Kind) -> bool {
    subject("", kind).is_some()
}

impl Painter {
    pub fn new(shelf: Shelf, backend: Backend) -> Self {
        Self { mount: NotingMount { shelf, read: Arc::default() }, backend, engine: None }
    }

    pub fn paint(&mut self, order: &Order) -> (Option<Pixels>, Inputs) {
        let own = (order.name.clone(), self.mount.shelf.version(&order.name));
        let pixels = match order.file.as_ref().filter(|_| order.kind == Kind::Image) {
            Some(file) => fs::read(file).ok().and_then(|bytes| {
                let (width, height, rgba) =
                    maquette_cook::image::preview(&bytes, order.name.as_str(), SIDE).ok()?;
                Some(Pixels { size: [width, height], rgba })
            }),
            None => self.draw(order),
        };
        let (mut inputs, bytes) =
            std::mem::take(&mut *self.mount.read.lock().unwrap_or_else(PoisonError::into_inner));
        inputs.push(own);
        inputs.sort();
        inputs.dedup();
        (pixels.filter(|_| bytes <= MOST_BYTES), inputs)
    }

    fn draw(&mut self, order: &Order) -> Option<Pixels> {
        let engine = self.engine.get_or_insert_with(|| {
            let mut engine = Engine::with_backend(self.backend);
            engine.scene().assets().push_mount(self.mount.clone());
            engine.set_size(SIDE, SIDE);
            engine.always_orbit();
            engine
        });
        let picture = picture_of(engine, subject(order.name.as_str(), order.kind)?);
        // Nothing stays loaded, so the next picture reads all that it needs, in its present version. The renderer lets
        // go of its share when it next draws.
        engine.scene().clear();
        _ = engine.draw();
        // The cooker has told the user what is wrong with the asset.
        engine.scene().take_problems();
        picture
    }
}

fn picture_of(engine: &mut Engine, subject: NodeDesc) -> Option<Pixels> {
    let scene = engine.scene();
    let mut environment = Environment::new().background(BACKGROUND).bloom(0.0).ssao(None).render_scale(2.0);
    environment.shadows.size = 256;
    environment.shadows.cascades = 1;
    scene.set_environment(environment).ok()?;
    let node = scene.spawn(subject).ok()?;
    // Exporters disagree about the units of lights, and a file with any would get no daylight.
    for node in Vec::from_iter(scene.nodes()) {
        if scene.desc(node).is_some_and(|desc| desc.light.is_some()) {
            scene.edit(node, |desc| desc.light = None).ok()?;
        }
    }
    if scene.bounds(node).is_empty() {
        return None;
    }
    engine.frame_anew();
    let picture = engine.screenshot().ok()?;
    Some(Pixels { size: [picture.width(), picture.height()], rgba: picture.rgba().into() })
}
