//! Which lights shine on a camera's view, and everything that group 3 holds for them.

mod atlas;
mod cascades;
mod clusters;
mod lamps;
mod sky;

use std::sync::Arc;

use bytemuck::Zeroable;
use glam::{Mat4, UVec2, UVec3, UVec4, Vec4};
use maquette_core::{Frustum, color::luminance};
use maquette_format::{Environment, Light, LightKind, Problem, ProblemKind, Quality, Result, Sky};
use maquette_frame::{FrameData, PlacedLight, View};
use wgpu::{BindingResource, TextureView};

use crate::{
    Gpu,
    layouts::DEPTH,
    recorder::Recorder,
    resources::{GpuTable, PerAsset, Texel},
    uniforms::{Features, MAX_SUNS, SceneUniform},
};

/// A picture of the casters as a light sees them.
pub struct ShadowView {
    pub clip_from_relative: Mat4,
    /// In world space.
    pub casters: Frustum,
    /// Where the light is, with a `w` of 1; or the way towards a sun, with 0.
    pub source: Vec4,
    /// How far a lamp reaches.
    pub range: Option<f32>,
    /// How far filtering and bias may carry a shadow's edge, in metres.
    pub blur: f32,
    pub place: ShadowPlace,
    /// The pixels that may be read: left, top, width and height.
    pub area: UVec4,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ShadowPlace {
    Cascade(usize),
    Atlas,
}

/// What all the parts of the lighting are planned for.
pub struct Camera<'a> {
    pub view: &'a View,
    pub aspect: f32,
    pub size: UVec2,
    pub environment: &'a Environment,
}

pub struct Lights {
    pub shadow_views: Vec<ShadowView>,
    /// The size of the cascades with their number, and the side of the atlas, where they are in use.
    cascade_size: Option<UVec3>,
    atlas_side: Option<u32>,
    /// What the level's lamps need, those that are hidden, gone or yet to come too.
    lamp_features: Features,
    lamps: lamps::Lamps,
    clusters: clusters::Clusters,
    faces: Vec<atlas::Face>,
    /// The slices' spans, the lamps, their shadow faces and the clusters' masks, in that order.
    texels: Vec<Texel>,
    table: GpuTable,
    skies: PerAsset<Sky, TextureView>,
    blank_sky: TextureView,
    compare: wgpu::Sampler,
    group: Option<([TextureView; 4], wgpu::BindGroup)>,
}

fn over_budget(what: &str, fix: &str) -> Problem {
    Problem::new(ProblemKind::Limit, format!("{what}, so the least important go without"), fix).warning()
}

impl Camera<'_> {
    /// How to lift a budget that the environment sets in `field`, and a preset may lower.
    fn raise(&self, field: &str) -> String {
        let preset = if self.environment.quality == Quality::High { "" } else { "`quality` and " };
        format!("raise {preset}`{field}` in the environment")
    }
}

impl Lights {
    pub fn new(gpu: &Gpu) -> Self {
        let linear = wgpu::FilterMode::Linear;
        let compare = Some(wgpu::CompareFunction::GreaterEqual);
        Self {
            shadow_views: Vec::new(),
            cascade_size: None,
            atlas_side: None,
            lamp_features: Features::default(),
            lamps: Default::default(),
            clusters: Default::default(),
            faces: Vec::new(),
            texels: Vec::new(),
            table: GpuTable::new("lights"),
            skies: PerAsset::default(),
            blank_sky: sky::upload(gpu, None),
            compare: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: linear,
                min_filter: linear,
                compare,
                ..Default::default()
            }),
            group: None,
        }
    }

    pub fn foresee(&mut self, lights: &[Light]) {
        self.lamp_features = lights.iter().fold(Features::default(), lamps::with_needs_of);
    }

    /// Chooses the lights and shadow views for a camera, and fills in what shaders need to know of them.
    /// Features follow the scene and not the view, so that turning round compiles nothing.
    pub fn plan(&mut self, data: &mut FrameData, camera: &Camera) -> SceneUniform {
        let (mut scene, environment) = (SceneUniform::zeroed(), camera.environment);
        self.shadow_views.clear();
        sky::describe(data.sky.as_deref(), environment, &mut scene);
        let casts = self.plan_suns(data, camera, &mut scene);

        let kinds = self.lamps.gather(data, camera, self.lamp_features);
        self.atlas_side = atlas::plan(&mut self.lamps, data, camera, &mut self.faces, &mut self.shadow_views);
        let first_mask = lamps::texel_of(self.lamps.list.len()) + atlas::FACE_TEXELS * self.faces.len();
        self.clusters.build(self.lamps.spheres(), camera, first_mask, &mut scene);
        let features = kinds
            .with(Features::SUNS, scene.sun_count > 0)
            .with(Features::MORE_SUNS, scene.sun_count > 1)
            .with(Features::SUN_SHADOWS, casts)
            .with(Features::SKY_LIGHT, environment.ambient.is_none())
            .with(Features::SKY_IMAGE, data.sky.is_some());
        scene.features = features.0;
        scene
    }

    /// The brightest few suns shine, and the first of them may cast shadows. Returns whether it does.
    fn plan_suns(&mut self, data: &mut FrameData, camera: &Camera, scene: &mut SceneUniform) -> bool {
        let rank = |sun: &PlacedLight| (sun.light.shadows, luminance(sun.light.color) * sun.light.intensity);
        let (mut best, mut count, mut casters) = ([None; MAX_SUNS + 1], 0, 0);
        for sun in data.lights.iter().filter(|placed| placed.light.kind == LightKind::Sun) {
            let at = best
                .iter()
                .position(|other| other.is_none_or(|other| rank(sun) > rank(other)))
                .unwrap_or(MAX_SUNS);
            best[at..].rotate_right(1);
            best[at] = Some(sun);
            (count, casters) = (count + 1, casters + usize::from(sun.light.shadows));
        }
        if count > MAX_SUNS || casters > 1 {
            let what = format!("at most {MAX_SUNS} suns shine and one casts shadows");
            data.problems.report_once("suns", || over_budget(&what, "use fewer suns"));
        }
        for (index, sun) in best[..MAX_SUNS].iter().flatten().enumerate() {
            scene.sun_directions[index] = (-sun.direction).extend(0.0);
            scene.sun_colors[index] = lamps::strength(&sun.light).extend(0.0);
            scene.sun_count += 1;
        }
        let caster = best[0].filter(|sun| sun.light.shadows).map(|sun| sun.direction);
        self.cascade_size = caster.and_then(|direction| {
            cascades::plan(direction, &data.exact_bounds(), camera, scene, &mut self.shadow_views)
        });
        caster.is_some()
    }

    /// The layer of the sun's shadow map, or the atlas, that a shadow view is drawn into.
    pub fn shadow_target(&self, frame: &mut Recorder, place: ShadowPlace) -> TextureView {
        match place {
            ShadowPlace::Cascade(layer) => self.cascade_views(frame).1[layer].clone(),
            ShadowPlace::Atlas => {
                frame.target("shadow atlas", UVec2::splat(self.atlas_side.unwrap_or(1)), DEPTH).view
            }
        }
    }

    fn cascade_views<'a>(&self, frame: &'a mut Recorder) -> (&'a TextureView, &'a [TextureView]) {
        frame.caches.targets.layered(frame.gpu, "cascades", self.cascade_size.unwrap_or(UVec3::ONE), DEPTH)
    }

    /// Sends what was planned, and makes it the recorder's group 3.
    pub fn bind(&mut self, frame: &mut Recorder, sky: Option<&Arc<Sky>>) -> Result<()> {
        self.texels.clear();
        self.texels.extend_from_slice(&self.clusters.spans);
        self.texels.extend_from_slice(bytemuck::cast_slice(&self.lamps.rows));
        self.texels.extend_from_slice(bytemuck::cast_slice(&self.faces));
        self.texels.extend_from_slice(bytemuck::cast_slice(&self.clusters.masks));
        let table = self.table.fill(frame, &self.texels)?.clone();
        self.skies.take_dead().for_each(drop);
        let sky = sky
            .map_or(&self.blank_sky, |sky| self.skies.entry(sky, || sky::upload(frame.gpu, Some(sky))))
            .clone();
        let views =
            [table, self.cascade_views(frame).0.clone(), self.shadow_target(frame, ShadowPlace::Atlas), sky];

        self.group.take_if(|(bound, _)| *bound != views);
        let (_, group) = self.group.get_or_insert_with(|| {
            let [table, cascades, atlas, sky] = views.each_ref().map(BindingResource::TextureView);
            let [compare, smooth] = [&self.compare, &frame.caches.sampler].map(BindingResource::Sampler);
            let group = frame.gpu.bind(&frame.layouts.lights, [table, cascades, atlas, compare, sky, smooth]);
            (views, group)
        });
        frame.lights_group = Some(group.clone());
        Ok(())
    }
}
