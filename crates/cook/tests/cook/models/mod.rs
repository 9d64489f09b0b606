//! glTF, FBX and OBJ files, and the back end that all formats share. The files are written by the tests.

mod bad_input;
mod fbx;
mod gltf_file;
mod materials;
mod meshes;
mod motion;
mod obj;
mod scenes;
mod textures;

use std::{fs, io::Cursor, path::PathBuf};

use glam::{Affine3A, Vec3, Vec4};
use image::{ImageFormat, Rgba, RgbaImage};
use maquette_animation::{Measurements, measure};
use maquette_cook::{Compression, ImportSettings, Job, Outcome, model};
use maquette_format::{
    AssetName, Clip, Cooked, Image, Material, Mesh, Model, ModelNode, Problem, Result, decode,
};

/// A folder of source files, and the way that they are cooked. Its parent is outside what may be read.
struct Folder {
    parent: tempfile::TempDir,
    settings: ImportSettings,
    is_game: bool,
}

impl Folder {
    fn new() -> Self {
        let mut settings = ImportSettings::default();
        settings.compression = Compression::None;
        Self { parent: tempfile::tempdir().unwrap(), settings, is_game: false }
    }

    fn game() -> Self {
        Self { is_game: true, ..Self::new() }
    }

    fn root(&self) -> PathBuf {
        self.parent.path().canonicalize().unwrap().join("assets")
    }

    fn with(self, name: &str, bytes: impl AsRef<[u8]>) -> Self {
        let path = self.root().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
        self
    }

    /// Calls the back end directly, so that a panic is not turned into an error.
    fn cook(&self, name: &str) -> Result<Made> {
        let (root, name) = (self.root(), AssetName::new(name));
        let path = root.join(name.as_str());
        let job = Job::new(name.clone(), &path, &root, self.is_game.then_some(&*root), &self.settings);
        model::cook(&job)?;
        let outcome = job.finish();
        Ok(Made { model: decode(&name, outcome.bytes(&name)?)?, name, outcome })
    }
}

/// A model, read back from its cooked bytes.
struct Made {
    name: AssetName,
    model: Model,
    outcome: Outcome,
}

impl Made {
    fn part<T: Cooked>(&self, name: &AssetName) -> T {
        decode(name, self.outcome.bytes(name).unwrap()).unwrap()
    }

    fn mesh(&self, index: usize) -> Mesh {
        self.part(&self.model.meshes[index])
    }

    fn clip(&self, index: usize) -> Clip {
        self.part(&self.model.clips[index])
    }

    fn material(&self, slot: usize) -> Material {
        self.part(&self.model.slots[slot].material)
    }

    /// The image behind one texture of the first material.
    fn image(&self, texture: &str) -> Image {
        self.part(self.material(0).textures.get(texture).unwrap().image.name())
    }

    fn node(&self, name: &str) -> &ModelNode {
        self.model.nodes.iter().find(|node| node.name == name).unwrap_or_else(|| panic!("no node {name}"))
    }

    fn world(&self, name: &str) -> Affine3A {
        let ancestors = std::iter::successors(Some(self.node(name)), |node| {
            Some(&self.model.nodes[node.parent? as usize])
        });
        ancestors.fold(Affine3A::IDENTITY, |below, node| node.transform.to_affine() * below)
    }

    fn shape(&self, pose: Option<(usize, f32)>) -> Measurements {
        measure(|name| self.outcome.bytes(name), &self.name, pose).unwrap()
    }

    /// The centroid of its triangles.
    fn centre(&self, pose: Option<(usize, f32)>) -> Vec3 {
        self.shape(pose).centroid.unwrap().as_vec3()
    }

    /// Its warnings and notes must be these and no others, each told by some of its words.
    #[track_caller]
    fn says(self, expected: &[&str]) -> Self {
        let problems = &self.outcome.problems;
        let is_said = |words: &&str| problems.iter().any(|problem| problem.to_string().contains(words));
        assert!(problems.len() == expected.len() && expected.iter().all(is_said), "{problems:#?}");
        self
    }
}

fn cook_text(name: &str, text: impl AsRef<[u8]>) -> Result<Made> {
    Folder::new().with(name, text).cook(name)
}

/// The file must fail with `words` in its cause, its own name and a fix.
#[track_caller]
fn refused(cooked: Result<Made>, words: &str) -> Problem {
    let problem = cooked.err().unwrap_or_else(|| panic!("it cooked, and should have said {words:?}"));
    assert!(
        problem.cause().contains(words) && problem.file().is_some() && !problem.fix().is_empty(),
        "expected {words:?} in {problem}"
    );
    problem
}

#[track_caller]
fn assert_near(found: impl AsRef<[f32]>, expected: impl AsRef<[f32]>) {
    let (found, expected) = (found.as_ref(), expected.as_ref());
    let is_near = |(a, b): (&f32, &f32)| (a - b).abs() <= 2e-4 * b.abs().max(1.0);
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(is_near),
        "{found:?}, not {expected:?}"
    );
}

#[track_caller]
fn assert_vec(found: impl Into<Vec3>, expected: impl Into<Vec3>) {
    assert_near(found.into().to_array(), expected.into().to_array());
}

/// A stream's value at the first vertex that has this position.
#[track_caller]
fn at(mesh: &Mesh, stream: &str, position: [f32; 3]) -> Vec4 {
    let vertex = mesh.positions().iter().position(|other| other.abs_diff_eq(position.into(), 1e-5));
    mesh.find(stream).unwrap_or_else(|| panic!("no stream {stream}")).get(vertex.expect("no vertex is there"))
}

/// Each triangle's normal, as long as its area.
fn areas(mesh: &Mesh) -> Vec<Vec3> {
    let corners = (0..mesh.triangle_count())
        .map(|triangle| mesh.triangle(triangle).map(|vertex| mesh.positions()[vertex]));
    corners.map(|[a, b, c]| (b - a).cross(c - a) / 2.0).collect()
}

fn picture(format: ImageFormat, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    RgbaImage::from_fn(8, 8, |x, y| Rgba(pixel(x, y))).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn png(color: [u8; 4]) -> Vec<u8> {
    picture(ImageFormat::Png, |_, _| color)
}

fn first_pixel(image: &Image) -> [u8; 4] {
    *image.mips[0].first_chunk().unwrap()
}
