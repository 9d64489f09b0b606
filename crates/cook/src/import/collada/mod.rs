//! Collada 1.4 and 1.5.
//!
//! The visual scene is walked once, and each geometry, material and controller is read when a node first uses it.
//! Skins wait until every joint is placed, and channels until everything that they can drive is known.

mod animation;
mod arrays;
mod controller;
mod curve;
mod extra;
mod fields;
mod fit;
mod geometry;
mod material;
mod nodes;
mod optics;
mod texture;
mod transform;
mod xml;

use std::collections::HashMap;

use glam::Quat;
use maquette_format::{Problem, Result};
use roxmltree::NodeId;

use self::xml::{Element, File, Query};
use crate::{Job, model::source::Scene};

/// What has been made of the file so far. The maps hold what each element became, so that it is read once.
struct Reader<'a> {
    file: &'a File<'a>,
    scene: Scene,
    arrays: arrays::Arrays<'a>,
    meshes: HashMap<NodeId, controller::Content<'a>>,
    materials: HashMap<(NodeId, texture::UvSets<'a>), usize>,
    images: HashMap<NodeId, usize>,
    animatables: fields::Animatables<'a>,
}

pub fn read(bytes: &[u8], job: &Job) -> Result<Scene> {
    let text = xml::decode(bytes)?;
    let document = xml::parse(&text)?;
    let file = &File::new(&document, job);
    let root = document.root_element();
    if root.tag() != "COLLADA" {
        let cause = format!("it is XML of the kind <{}>, not Collada", root.tag());
        return Err(Problem::invalid(cause, "export it as Collada (.dae) 1.4 or 1.5"));
    }
    if let Some(version) =
        root.attribute("version").filter(|it| !it.starts_with("1.4") && !it.starts_with("1.5"))
    {
        file.unsupported(root, format!("Collada {version}"), "export it as Collada 1.4 or 1.5");
    }

    let mut reader = Reader {
        file,
        scene: Scene::default(),
        arrays: arrays::Arrays::new(file),
        meshes: HashMap::new(),
        materials: HashMap::new(),
        images: HashMap::new(),
        animatables: fields::Animatables::default(),
    };
    let shown = visual_scene(file, root);
    // A scene's own units and axes come before the file's.
    let stated = |tag| shown.into_iter().chain([root]).find_map(|owner| owner.path(["asset", tag]));
    if let Some(unit) = stated("unit") {
        reader.scene.metres_per_unit = file.attribute(unit, "meter")?.unwrap_or(1.0);
    }
    reader.scene.axes = stated("up_axis").map_or(Quat::IDENTITY, axes_of);
    reader.place_nodes(shown, root)?;
    reader.scene.clips = reader.clips(root)?;

    for (library, what) in
        [("library_physics_models", "physics"), ("library_kinematics_models", "kinematics")]
    {
        if let Some(model) = root.child(library).and_then(|library| library.elements().next()) {
            file.unsupported(model, format!("Collada {what}"), "set that up in the level instead");
        }
    }
    Ok(reader.scene)
}

fn axes_of(up_axis: Element) -> Quat {
    match up_axis.words().to_ascii_uppercase().as_str() {
        "Z_UP" => Scene::Z_UP,
        "X_UP" => Scene::X_UP,
        _ => Quat::IDENTITY,
    }
}

impl<'a> Reader<'a> {
    /// A node or a geometry may state units and axes of its own, which are not followed.
    fn warn_of_own_space(&self, owner: Element<'a>) -> Result<()> {
        let (file, kind) = (self.file, owner.tag());
        if let Some(unit) = owner.path(["asset", "unit"])
            && file.attribute(unit, "meter")?.is_some_and(|metres: f32| metres != self.scene.metres_per_unit)
        {
            file.unsupported(
                unit,
                format!("a {kind} with a unit of its own"),
                "export everything in one unit",
            );
        }
        if let Some(axis) = owner.path(["asset", "up_axis"]).filter(|axis| axes_of(*axis) != self.scene.axes)
        {
            file.unsupported(
                axis,
                format!("a {kind} with an up axis of its own"),
                "export everything with one",
            );
        }
        Ok(())
    }
}

/// The scene that the file says to show, or else its first.
fn visual_scene<'a>(file: &File<'a>, root: Element<'a>) -> Option<Element<'a>> {
    let mut all = root.grandchildren("library_visual_scenes", "visual_scene");
    let shown = root
        .path(["scene", "instance_visual_scene"])
        .and_then(|it| file.follow(it, "url", &["visual_scene"]));
    let shown = shown.or_else(|| all.clone().next());
    if let Some(other) = all.find(|scene| Some(*scene) != shown) {
        file.unsupported(other, "a second visual scene", "export each scene to a file of its own");
    }
    shown
}
