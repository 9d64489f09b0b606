//! Writes glTF files.

use base64::Engine;
use maquette_format::Result;
use serde_json::{Value, json};

use super::{Made, cook_text};

pub const TRIANGLE: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [3.0, 0.0, 0.0], [0.0, 3.0, 0.0]];

#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub bytes: Vec<u8>,
}

pub fn base64(bytes: &[u8]) -> String {
    base64::engine::general_purpose::STANDARD.encode(bytes)
}

impl Gltf {
    /// One node, `thing`, with one mesh of these positions and no indices.
    pub fn new(positions: &[[f32; 3]]) -> Self {
        let json = json!({
            "asset": { "version": "2.0" },
            "nodes": [{ "name": "thing", "mesh": 0 }],
            "meshes": [{ "name": "shape", "primitives": [{}] }],
        });
        Self { json, bytes: Vec::new() }.attribute("POSITION", positions)
    }

    pub fn triangle() -> Self {
        Self::new(&TRIANGLE)
    }

    /// Sets the value at a path such as `nodes/0/scale`, making what is missing on the way.
    pub fn set(mut self, path: &str, value: impl Into<Value>) -> Self {
        let step = |parent: &'_ mut Value, step: &str| {
            if let Ok(index) = step.parse::<usize>() {
                let mut items = parent.as_array().cloned().unwrap_or_default();
                items.resize(items.len().max(index + 1), json!({}));
                *parent = items.into();
            }
        };
        let mut place = &mut self.json;
        for name in path.split('/') {
            step(place, name);
            place = match name.parse::<usize>() {
                Ok(index) => &mut place[index],
                Err(_) => &mut place[name],
            };
        }
        *place = value.into();
        self
    }

    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let mut items = self.json[list].as_array().cloned().unwrap_or_default();
        items.push(item);
        self.json[list] = items.into();
        self.json[list].as_array().unwrap().len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() });
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    pub fn accessor<T: bytemuck::Pod, const N: usize>(
        &mut self,
        component_type: u32,
        values: &[[T; N]],
    ) -> usize {
        let kind = match N {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{N}"),
        };
        let view = self.view(bytemuck::cast_slice(values.as_flattened()));
        self.push("accessors", json!({ "bufferView": view, "componentType": component_type, "type": kind, "count": values.len() }))
    }

    /// Sets `path` to a new accessor of floats.
    pub fn floats<const N: usize>(mut self, path: &str, values: &[[f32; N]]) -> Self {
        let accessor = self.accessor(5126, values);
        self.set(path, accessor)
    }

    pub fn attribute<const N: usize>(self, name: &str, values: &[[f32; N]]) -> Self {
        self.floats(&format!("meshes/0/primitives/0/attributes/{name}"), values)
    }

    pub fn indices(mut self, indices: &[u32]) -> Self {
        let accessor = self.accessor(5125, indices.as_chunks::<1>().0);
        self.set("meshes/0/primitives/0/indices", accessor)
    }

    /// Gives the mesh a material, where texture `i` is the image `i`.
    pub fn material(mut self, material: Value, images: &[&[u8]]) -> Self {
        for image in images {
            let view = self.view(image);
            let source = self.push("images", json!({ "bufferView": view }));
            self.push("textures", json!({ "source": source }));
        }
        self.set("materials/0", material).set("meshes/0/primitives/0/material", 0)
    }

    /// Adds a channel to the first clip that runs from one value to another in a second.
    pub fn animate<const N: usize>(self, pointer: &str, from: [f32; N], to: [f32; N]) -> Self {
        let index = self.json["animations"][0]["channels"].as_array().map_or(0, Vec::len);
        let target = match pointer.strip_prefix("/nodes/").and_then(|rest| rest.split_once('/')) {
            Some((node, path)) if !path.contains('/') => {
                json!({ "node": node.parse::<u32>().unwrap(), "path": path })
            }
            _ => {
                json!({ "path": "pointer", "extensions": { "KHR_animation_pointer": { "pointer": pointer } } })
            }
        };
        self.set(&format!("animations/0/channels/{index}"), json!({ "sampler": index, "target": target }))
            .floats(&format!("animations/0/samplers/{index}/input"), &[[0.0], [1.0]])
            .floats(&format!("animations/0/samplers/{index}/output"), &[from, to])
    }

    /// As a `.gltf` with its buffer in a data URI.
    pub fn text(&self) -> String {
        let uri = format!("data:application/octet-stream;base64,{}", base64(&self.bytes));
        format!("{:#}", self.clone().set("buffers/0/uri", uri).json)
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut text =
            self.clone().set("buffers/0/byteLength", self.bytes.len()).json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let header =
            [*b"glTF", word(2), word(28 + text.len() + self.bytes.len()), word(text.len()), *b"JSON"];
        [header.as_flattened(), &text, &word(self.bytes.len()), b"BIN\0", &self.bytes].concat()
    }

    pub fn try_cook(&self) -> Result<Made> {
        cook_text("made.glb", self.glb())
    }

    /// Of a file that must cook without a word.
    #[track_caller]
    pub fn cook(&self) -> Made {
        self.try_cook().unwrap().says(&[])
    }
}

/// A square of `side × side` cells from the origin to (1, 1), lifted along Z by `height`.
pub fn grid(side: u32, height: impl Fn(f32, f32) -> f32) -> (Vec<[f32; 3]>, Vec<u32>) {
    let places =
        (0..=side).flat_map(|y| (0..=side).map(move |x| [x, y].map(|step| step as f32 / side as f32)));
    let cells = (0..side).flat_map(|y| (0..side).map(move |x| y * (side + 1) + x));
    let indices = cells.flat_map(|at| [at, at + 1, at + side + 2, at, at + side + 2, at + side + 1]);
    (places.map(|[x, y]| [x, y, height(x, y)]).collect(), indices.collect())
}

/// A skinned, morphed, textured and animated triangle beside a camera and a light.
pub fn a_bit_of_everything() -> Gltf {
    let identity = glam::Mat4::IDENTITY.to_cols_array();
    let material = json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } }, "normalTexture": { "index": 0 } });
    Gltf::triangle()
        .indices(&[0, 1, 2])
        .attribute("TEXCOORD_0", &[[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]])
        .attribute("JOINTS_0", &[[0.0, 1.0, 0.0, 0.0]; 3])
        .attribute("WEIGHTS_0", &[[0.5, 0.5, 0.0, 0.0]; 3])
        .floats("meshes/0/primitives/0/targets/0/POSITION", &TRIANGLE)
        .material(material, &[&super::png([9, 9, 9, 255])])
        .set("nodes/0/skin", 0)
        .set("nodes/1", json!({ "name": "arm", "children": [2], "scale": [1, 2, 3], "camera": 0, "extras": { "glow": 1 } }))
        .set("nodes/2", json!({ "name": "hand", "matrix": identity, "extensions": { "KHR_lights_punctual": { "light": 0 } } }))
        .set("scenes/0/nodes", json!([0, 1]))
        .set("cameras/0/perspective", json!({ "yfov": 1, "znear": 0.1 }))
        .set("extensions/KHR_lights_punctual/lights/0/type", "spot")
        .set("skins/0/joints", json!([1, 2]))
        .floats("skins/0/inverseBindMatrices", &[identity; 2])
        .animate("/nodes/1/rotation", [0.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 0.0])
        .animate("/nodes/0/weights", [0.0], [1.0])
}
