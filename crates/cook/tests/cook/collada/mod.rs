//! Collada files, written here piece by piece.

mod animation;
mod damage;
mod geometry;
mod looks;

use std::{fs, sync::Arc};

use glam::{Affine3A, Vec3};
use maquette_animation::{Animator, BoundClip, Measurements, Pose, Rig, measure};
use maquette_cook::{Outcome, cook_lone_file};
use maquette_format::{AssetName, Clip, Cooked, Mesh, Model, ModelNode, Result, decode};

/// With `libraries` before a visual scene that holds `nodes`.
fn document(libraries: &str, nodes: &str) -> String {
    format!(
        r##"<?xml version="1.0" encoding="utf-8"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
{libraries}
<library_visual_scenes><visual_scene id="stage">{nodes}</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#stage"/></scene>
</COLLADA>"##
    )
}

fn floats(id: &str, stride: usize, numbers: &str) -> String {
    let count = numbers.split_whitespace().count();
    format!(
        r##"<source id="{id}"><float_array id="{id}-a" count="{count}">{numbers}</float_array>
<technique_common><accessor source="#{id}-a" count="{}" stride="{stride}"/></technique_common></source>"##,
        count / stride
    )
}

fn names(id: &str, names: &str) -> String {
    format!(r#"<source id="{id}"><Name_array>{names}</Name_array></source>"#)
}

fn input(semantic: &str, source: &str, offset: usize) -> String {
    format!(r##"<input semantic="{semantic}" source="#{source}" offset="{offset}"/>"##)
}

/// A library with one geometry. In `body`, `VERTEX` stands for the input of its vertices.
fn geometry(id: &str, points: &str, body: &str) -> String {
    let (source, position) =
        (floats(&format!("{id}-p"), 3, points), input("POSITION", &format!("{id}-p"), 0));
    let body = body.replace("VERTEX", &input("VERTEX", &format!("{id}-v"), 0));
    format!(
        r#"<library_geometries><geometry id="{id}"><mesh>{source}
<vertices id="{id}-v">{position}</vertices>{body}</mesh></geometry></library_geometries>"#
    )
}

const CORNERS: &str = "0 0 0  1 0 0  0 1 0";
const SHOW: &str = r##"<instance_geometry url="#shape"/>"##;

/// The geometry `shape`, whose material's symbol is `skin`.
fn triangle() -> String {
    geometry("shape", CORNERS, r#"<triangles count="1" material="skin">VERTEX<p>0 1 2</p></triangles>"#)
}

/// A library with one channel. `tangents` are those coming in and going out, if there are any.
fn channel(target: &str, times: &str, values: &str, spans: &str, tangents: &[&str]) -> String {
    let id: String = target.chars().filter(|c| c.is_alphanumeric()).collect();
    let mut sources = names(&format!("{id}-s"), spans);
    let mut inputs = input("INTERPOLATION", &format!("{id}-s"), 0);
    for (semantic, numbers) in
        ["INPUT", "OUTPUT", "IN_TANGENT", "OUT_TANGENT"].iter().zip([times, values].iter().chain(tangents))
    {
        sources += &floats(&format!("{id}-{semantic}"), 1, numbers);
        inputs += &input(semantic, &format!("{id}-{semantic}"), 0);
    }
    format!(
        r##"<library_animations><animation id="{id}">{sources}<sampler id="{id}-sampler">{inputs}</sampler>
<channel source="#{id}-sampler" target="{target}"/></animation></library_animations>"##
    )
}

/// The controller `rig`: the joint `arm` moves the second point, and half of the third. The first has no joint.
fn skin(source: &str) -> String {
    let sources = names("j", "arm")
        + &floats("m", 16, "1 0 0 -1  0 1 0 0  0 0 1 0  0 0 0 1")
        + &floats("w", 1, "1 0.5");
    let (joint, matrices, weight) =
        (input("JOINT", "j", 0), input("INV_BIND_MATRIX", "m", 0), input("WEIGHT", "w", 1));
    format!(
        r##"<library_controllers><controller id="rig"><skin source="#{source}">
<bind_shape_matrix>2 0 0 0  0 2 0 0  0 0 2 0  0 0 0 1</bind_shape_matrix>{sources}<joints>{joint}{matrices}</joints>
<vertex_weights count="3">{joint}{weight}<vcount>0 1 2</vcount><v>0 0  0 1 -1 1</v></vertex_weights>
</skin></controller></library_controllers>"##
    )
}

/// The controller `blend`, whose one target, at half weight, has the second point at x = 3.
fn morph(method: &str) -> String {
    let sources = names("t", "wide") + &floats("weights", 1, "0.5");
    let inputs = input("MORPH_TARGET", "t", 0) + &input("MORPH_WEIGHT", "weights", 0);
    geometry("wide", "0 0 0  3 0 0  0 1 0", "")
        + &format!(
            r##"<library_controllers><controller id="blend"><morph source="#shape" method="{method}">{sources}
<targets>{inputs}</targets></morph></controller></library_controllers>"##
        )
}

struct Import {
    name: AssetName,
    cooked: Outcome,
    model: Model,
}

impl Import {
    fn of_bytes(bytes: &[u8]) -> Result<Self> {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("made.dae"), bytes).unwrap();
        let (name, cooked) = cook_lone_file(&folder.path().join("made.dae"))?;
        Ok(Self { model: decode(&name, cooked.bytes(&name)?)?, name, cooked })
    }

    /// Of a file that gives no warning.
    #[track_caller]
    fn new(libraries: &str, nodes: &str) -> Self {
        let import = Self::of_bytes(document(libraries, nodes).as_bytes()).unwrap();
        assert_eq!(import.cooked.problems, []);
        import
    }

    fn asset<T: Cooked>(&self, name: &AssetName) -> T {
        decode(name, self.cooked.bytes(name).unwrap()).unwrap()
    }

    fn mesh(&self) -> Mesh {
        self.asset(&self.model.meshes[0])
    }

    fn clip(&self) -> Clip {
        self.asset(&self.model.clips[0])
    }

    fn node(&self, name: &str) -> &ModelNode {
        self.model.nodes.iter().find(|node| node.name == name).unwrap()
    }

    fn measure(&self, pose: Option<(usize, f32)>) -> Measurements {
        measure(|name| self.cooked.bytes(name), &self.name, pose).unwrap()
    }

    /// The first node's place at any time of the first clip.
    fn motion(&self) -> impl Fn(f32) -> Affine3A {
        let rig = Rig::new(&self.asset(self.model.skeleton.as_ref().unwrap()));
        let clip = Arc::new(BoundClip::new(Arc::new(self.clip()), &rig));
        move |time| {
            let (mut animator, mut pose) = (Animator::new(), Pose::new(&rig));
            animator.play(&clip, 0.0).set_looping(false).seek(time);
            animator.evaluate(&rig, &mut pose);
            pose.in_model()[0]
        }
    }

    #[track_caller]
    fn assert_bounds(&self, pose: Option<(usize, f32)>, min: [f32; 3], max: [f32; 3]) {
        let found = self.measure(pose).bounds;
        let is_near = |found: Vec3, expected: [f32; 3]| found.abs_diff_eq(expected.into(), 1e-4);
        assert!(is_near(found.min.into(), min) && is_near(found.max.into(), max), "{found:?}");
    }
}
