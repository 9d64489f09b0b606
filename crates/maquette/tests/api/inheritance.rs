//! Parameters and render state under random edits, against a plain recursive walk.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use maquette::{
    Asset, Blend, Cull, Handle, Image, Material, Mesh, Node, NodeDesc, Param, Scene, Texture,
    glam::{Vec3, vec3},
};

use crate::canvas::{assert_cell, at, canvas, image, paint, square};

const NAMES: [&str; 4] = ["red", "green", "blue", "pattern"];
const MOST_NODES: u32 = 24;

/// A node as the test believes it to be. Each shows a square in the cell that is its key.
struct Twin {
    handle: Handle<Node>,
    parent: Option<u32>,
    desc: NodeDesc,
}

struct Forest {
    twins: BTreeMap<u32, Twin>,
    mesh: Asset<Mesh>,
    /// The first sets nothing, and the second some of everything. Their shaders order `Params` differently.
    materials: [Asset<Material>; 2],
    images: [Asset<Image>; 2],
}

impl Forest {
    fn new(scene: &mut Scene) -> Self {
        let images = [image(scene, "white", &[[255; 3]]), image(scene, "cyan", &[[0, 255, 255]])];
        let source = |fields: &str| {
            format!(
                "struct Streams {{ uv: vec2f }} struct Params {{ {fields} }} var pattern: texture_2d<f32>;
                const default_red = 0.5; const default_green = 0.5; const default_blue = 0.5;
                fn surface(in: Streams, p: Params) -> Surface {{
                    return flat(vec3f(p.red, p.green, p.blue) * textureSample(pattern, pattern_sampler, in.uv).rgb);
                }}"
            )
        };
        let full = Material::new().param("green", 0.125).texture("pattern", &images[1]).cull(Cull::None);
        let materials = [
            paint(scene, "plain", Material::new(), &source("red: f32, green: f32, blue: f32")),
            paint(
                scene,
                "full",
                full.cast_shadows(false),
                &source("blue: f32, pad: vec4f, green: f32, red: f32"),
            ),
        ];
        Self {
            twins: BTreeMap::new(),
            mesh: scene.assets().add("square", square()).unwrap(),
            materials,
            images,
        }
    }

    fn nearest<T>(&self, cell: u32, get: &impl Fn(&NodeDesc) -> Option<T>) -> Option<(T, Handle<Node>)> {
        let twin = &self.twins[&cell];
        get(&twin.desc).map(|found| (found, twin.handle)).or_else(|| self.nearest(twin.parent?, get))
    }

    fn state<T>(&self, cell: u32, get: impl Fn(&NodeDesc) -> Option<T>) -> Option<T> {
        self.nearest(cell, &get).map(|found| found.0)
    }

    fn is_under(&self, cell: u32, top: u32) -> bool {
        cell == top || self.twins[&cell].parent.is_some_and(|parent| self.is_under(parent, top))
    }

    fn is_shown(&self, cell: u32) -> bool {
        self.state(cell, |desc| (!desc.visible).then_some(())).is_none()
    }

    fn material(&self, cell: u32) -> Option<&Asset<Material>> {
        let name = self.state(cell, |desc| desc.material.clone())?;
        self.materials.iter().find(|material| material.name() == name.as_str())
    }

    fn param(&self, cell: u32, name: &str) -> Option<Param> {
        let material = self.material(cell)?.get();
        let own =
            material.params.get(name).cloned().or(material.textures.get(name).cloned().map(Param::from));
        self.state(cell, |desc| desc.params.get(name).cloned()).or(own)
    }

    fn number(&self, cell: u32, name: &str) -> f32 {
        self.param(cell, name).map_or(0.5, |param| param.numbers()[0])
    }

    fn image(&self, cell: u32) -> Option<String> {
        Some(self.param(cell, "pattern")?.texture()?.image.as_str().into())
    }

    fn cull(&self, cell: u32) -> Cull {
        let of_material = self.material(cell).and_then(|material| material.get().cull);
        self.state(cell, |desc| desc.cull).or(of_material).unwrap_or(Cull::Back)
    }

    /// Blending and depth are left alone unless `with_blending`, since each mix of them is a pipeline to build.
    fn edit(&mut self, scene: &mut Scene, rng: &mut Rng, with_blending: bool) {
        let (cell, cells) = (rng.u32(..MOST_NODES), Vec::from_iter(self.twins.keys().copied()));
        let other = rng.choice(cells.iter().copied()).filter(|_| rng.u8(..6) > 0);
        let offset = Vec3::X * (cell as f32 - other.unwrap_or(0) as f32);
        let above = other.map(|other| self.twins[&other].handle);
        let Some(handle) = self.twins.get(&cell).map(|twin| twin.handle) else {
            let mut desc = NodeDesc::new().mesh(&self.mesh).position(offset);
            desc.material = other.is_none().then(|| (&self.materials[0]).into());
            let spawned = match above {
                Some(above) => scene.spawn_child(above, desc.clone()),
                None => scene.spawn(desc.clone()),
            };
            self.twins.insert(cell, Twin { handle: spawned.unwrap(), parent: other, desc });
            return;
        };
        let (name, is_set) = (NAMES[rng.usize(..NAMES.len())], rng.u8(..3) > 0);
        match rng.u8(..24) {
            0 => {
                scene.despawn(handle).unwrap();
                let doomed = Vec::from_iter(cells.into_iter().filter(|&below| self.is_under(below, cell)));
                self.twins.retain(|cell, _| !doomed.contains(cell));
            }
            1..6 if other.is_some_and(|other| self.is_under(other, cell)) => {
                assert!(scene.set_parent(handle, above).is_err());
            }
            1..6 => {
                scene.set_parent(handle, above).unwrap();
                scene.set_position(handle, offset).unwrap();
                let twin = self.twins.get_mut(&cell).unwrap();
                (twin.parent, twin.desc.position) = (other, offset);
            }
            6..16 if is_set => {
                let texture = Texture::new(&self.images[rng.usize(..2)]);
                let value: Param = if name == "pattern" { texture.into() } else { rng.f32().into() };
                scene.set_param(handle, name, value.clone()).unwrap();
                self.twins.get_mut(&cell).unwrap().desc.params.insert(name, value);
            }
            6..16 => {
                scene.clear_param(handle, name).unwrap();
                self.twins.get_mut(&cell).unwrap().desc.params.remove(name);
            }
            _ => {
                let desc = &mut self.twins.get_mut(&cell).unwrap().desc;
                let truth = is_set.then(|| rng.bool());
                match rng.u8(..if with_blending { 7 } else { 3 }) {
                    0 => desc.visible = is_set,
                    1 => desc.material = is_set.then(|| (&self.materials[rng.usize(..2)]).into()),
                    2 => desc.cull = rng.choice(Cull::ALL).copied().filter(|_| is_set),
                    3 => desc.blend = rng.choice(Blend::ALL).copied().filter(|_| is_set),
                    4 => desc.depth_test = truth,
                    5 => desc.depth_write = truth,
                    _ => desc.cast_shadows = truth,
                }
                scene.edit(handle, |own| *own = desc.clone()).unwrap();
            }
        }
    }

    fn assert_frame_data_agrees(&self, scene: &mut Scene) {
        let instances = instances(scene);
        assert_eq!(instances.len(), self.twins.len());
        for (&cell, twin) in &self.twins {
            for name in NAMES {
                let expected = self.nearest(cell, &|desc: &NodeDesc| desc.params.get(name).cloned());
                assert_eq!(scene.param(twin.handle, name), expected);
            }
            let instance = instances.iter().find(|found| found.1 == twin.handle).unwrap().0;
            let data = scene.frame_data();
            assert_eq!(data.bvh.get(instance).is_some(), self.is_shown(cell));

            let batch = data.batches[data.keys[instance as usize].batch() as usize].as_ref().unwrap();
            assert_eq!(&*batch.names[1], self.material(cell).map_or("builtin:standard", Asset::name));
            let blend = self.state(cell, |desc| desc.blend).unwrap_or(Blend::Opaque);
            let is_solid = matches!(blend, Blend::Opaque | Blend::Mask);
            let casts = self.material(cell).and_then(|material| material.get().cast_shadows);
            let state = batch.state;
            assert_eq!((state.blend, state.cull), (blend, self.cull(cell)));
            assert_eq!(state.depth_test, self.state(cell, |desc| desc.depth_test).unwrap_or(true));
            assert_eq!(state.depth_write, self.state(cell, |desc| desc.depth_write).unwrap_or(is_solid));
            assert_eq!(
                state.cast_shadows,
                self.state(cell, |desc| desc.cast_shadows).or(casts).unwrap_or(is_solid)
            );

            if self.material(cell).is_some() {
                let row = &data.params[data.instances[instance as usize].params as usize..];
                for (at, param) in batch.shader.param_offsets().filter(|(_, param)| param.name != "pad") {
                    assert_eq!(row[at / 4][at % 4], self.number(cell, &param.name), "{}", param.name);
                }
                assert_eq!(batch.textures[0].is_some(), self.image(cell).is_some());
            }
        }
    }

    fn color(&self, cell: u32) -> Vec3 {
        let is_drawn =
            self.twins.contains_key(&cell) && self.is_shown(cell) && self.cull(cell) != Cull::Front;
        // With no light, the standard material is black too.
        if !is_drawn || self.material(cell).is_none() {
            return Vec3::ZERO;
        }
        let texel = if self.image(cell).as_deref() == Some("cyan") { vec3(0.0, 1.0, 1.0) } else { Vec3::ONE };
        Vec3::from([0, 1, 2].map(|channel| self.number(cell, NAMES[channel]))) * texel
    }
}

/// Brings the frame data up to date, and lists its instances with their nodes.
fn instances(scene: &mut Scene) -> Vec<(u32, Handle<Node>)> {
    scene.update();
    let count = scene.frame_data().keys.len() as u32;
    let node =
        |instance| scene.hit(instance, u64::MAX, Vec3::ZERO, Vec3::Y, 0.0).map(|hit| (instance, hit.node));
    (0..count).filter_map(node).collect()
}

#[test]
fn the_frame_data_follows_random_edits() {
    for seed in 0..30 {
        println!("seed {seed}");
        let (mut scene, mut rng) = (Scene::default(), Rng::with_seed(seed));
        let mut forest = Forest::new(&mut scene);
        for _ in 0..100 {
            (0..rng.u8(1..8)).for_each(|_| forest.edit(&mut scene, &mut rng, true));
            forest.assert_frame_data_agrees(&mut scene);
        }
        scene.clear();
        assert_eq!(scene.frame_data().batches.iter().flatten().count(), 0, "a batch outlived its nodes");
        assert_eq!(scene.take_problems(), []);
    }
}

#[test]
fn the_picture_follows_random_edits() {
    let ((mut stage, _), mut rng) = (canvas(MOST_NODES, 1), Rng::with_seed(7));
    let (mut forest, mut colored) = (Forest::new(stage.scene()), 0);
    for _ in 0..80 {
        (0..rng.u8(1..12)).for_each(|_| forest.edit(stage.scene(), &mut rng, false));
        let frame = stage.render();
        (0..MOST_NODES).for_each(|cell| assert_cell(&frame, cell, 0, forest.color(cell)));
        colored += frame.pixels.iter().filter(|pixel| **pixel != Vec3::ZERO).count();
    }
    assert!(colored > 400, "only {colored} squares were drawn in all");
}

#[test]
fn an_edit_writes_only_the_rows_of_its_subtree() {
    let mut scene = Scene::default();
    let root = scene.spawn(NodeDesc::new().param("roughness", 0.5)).unwrap();
    let groups = [(); 100].map(|()| {
        let group = scene.spawn_child(root, NodeDesc::new()).unwrap();
        for leaf in 0..20 {
            let desc = at(leaf, 0).mesh("builtin:cube").param("metallic", leaf as f32 / 20.0);
            scene.spawn_child(group, desc).unwrap();
        }
        group
    });
    let (group, other) = (groups[40], groups[70]);
    type Edit<'a> = &'a dyn Fn(&mut Scene) -> maquette::Result<()>;
    let edits: [Edit; 5] = [
        &|scene| scene.set_param(group, "roughness", 0.1),
        &|scene| scene.set_parent(group, other),
        &|scene| scene.clear_param(group, "roughness"),
        &|scene| scene.set(group, "cull", "none"),
        &|scene| scene.set(group, "visible", false),
    ];
    for edit in edits {
        scene.update();
        let data = scene.frame_data();
        data.instances.stale_pages.clear();
        data.params.stale_pages.clear();
        edit(&mut scene).unwrap();

        let own = Vec::from_iter(
            instances(&mut scene).into_iter().filter(|found| scene.parent(found.1) == Some(group)),
        );
        let data = scene.frame_data();
        let page = data.instances.pages(0..1).len();
        let pages = BTreeSet::from_iter(own.iter().map(|found| found.0 as usize / page));
        assert_eq!(BTreeSet::from_iter(data.instances.stale_pages.iter()), pages);
        let (written, all) =
            (data.params.stale_pages.iter().count(), data.params.len() / data.params.pages(0..1).len());
        assert!(written * 50 < all, "{written} of {all} pages of parameters");
    }
}
