//! The inspector, the asset browser, the console, the statistics and the settings.

mod browser;
mod console;
mod inspector;
mod instances;
mod settings;
mod table;

use std::{path::Path, sync::Arc};

use egui_kittest::kittest::{NodeT, Queryable};
use maquette_editor::{Panel, Request};
use maquette_format::{NodeDesc, Value};
use maquette_runtime::Picture;

use crate::desk::Desk;

/// A triangle called `Blade` with the slot `Steel`, which the clip `Rise` lifts by 4 m in 2 s.
const MODEL: &str = r#"{
    "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "name": "Blade", "mesh": 0, "translation": [1, 0, 0] }],
    "meshes": [{ "name": "Edge", "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0 }] }],
    "materials": [{ "name": "Steel", "doubleSided": true, "pbrMetallicRoughness": { "roughnessFactor": 0.25, "metallicFactor": 0 } }],
    "animations": [{ "name": "Rise", "channels": [{ "sampler": 0, "target": { "node": 0, "path": "translation" } }],
        "samplers": [{ "input": 1, "output": 2 }] }],
    "accessors": [
        { "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0] },
        { "bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 2, "type": "SCALAR", "min": [0], "max": [2] },
        { "bufferView": 0, "byteOffset": 44, "componentType": 5126, "count": 2, "type": "VEC3" }],
    "bufferViews": [{ "buffer": 0, "byteLength": 68 }], "buffers": [{ "uri": "data/sword.bin", "byteLength": 68 }]
}"#;
const MODEL_DATA: [f32; 17] = [0., 0., 0., 1., 0., 0., 0., 1., 0., 0., 2., 1., 0., 0., 1., 4., 0.];

/// Writes `sword.gltf` and its buffer.
fn write_model(folder: &Path) {
    std::fs::create_dir_all(folder.join("data")).unwrap();
    std::fs::write(folder.join("data/sword.bin"), bytemuck::cast_slice(&MODEL_DATA)).unwrap();
    std::fs::write(folder.join("sword.gltf"), MODEL).unwrap();
}

fn write_image(path: &Path, [r, g, b]: [u8; 3]) {
    Picture::from_rgba(8, 8, [r, g, b, 255].repeat(64)).save(path).unwrap();
}

#[derive(Debug)]
struct Dropped(std::path::PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

impl Desk {
    /// So that no row of the inspector has to be scrolled to.
    fn tall(mut self) -> Self {
        self.ui.set_size([1500.0, 2000.0].into());
        self.settle();
        self
    }

    fn show(&mut self, panel: Panel) {
        self.ask(Request::Show(panel));
    }

    /// What a number field shows; nothing where the selected nodes differ.
    #[track_caller]
    fn number(&self, label: &str) -> Option<f32> {
        self.ui.get_by_label(label).accesskit_node().numeric_value().map(|number| number as f32)
    }

    fn written(&mut self, path: &str) -> Option<Value> {
        self.level().get(&Vec::from_iter(path.split('.'))).cloned()
    }

    /// The node as the viewport has it.
    #[track_caller]
    fn shown(&mut self, path: &str) -> NodeDesc {
        let scene = self.studio().stage.scene();
        scene.desc(scene.find(path).unwrap()).unwrap().clone()
    }

    fn is_cooked(&mut self, name: &str) -> bool {
        self.studio()
            .cooking
            .inventory
            .files
            .iter()
            .any(|file| file.name == name.into() && !file.outputs.is_empty())
    }

    fn add_model(&mut self) {
        write_model(&self.path("assets"));
        self.wait_until(|desk| desk.is_cooked("sword.gltf"));
    }

    fn drop_files(&mut self, paths: &[&Path]) {
        self.ui.input_mut().dropped_files =
            paths.iter().map(|path| Arc::new(Dropped(path.into())) as _).collect();
        self.settle();
    }
}
