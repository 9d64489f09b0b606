//! Draws one camera's picture: plans its lights and draws, sends them, and runs the passes in order.

use std::sync::Arc;

use foldhash::HashSet;
use glam::{UVec2, Vec3};
use maquette_format::{Antialias, Environment, Result, Tonemap};
use maquette_frame::{Aids, FrameData, Phase, View};

use crate::{
    Gpu,
    draw_list::{Detail, DrawLists, Draws},
    layouts::{DISPLAY, HDR},
    lights::{Camera, Lights},
    occlusion::Occlusion,
    passes::{self, bloom, debug, gbuffer::GBuffer, pick::Picker, ssao},
    recorder::Recorder,
    resources::{Batches, Tables, Target},
    settings,
    uniforms::{Features, SceneUniform, ViewUniform},
};

/// All that drawing a camera needs. Cameras take turns with it.
pub struct CameraRenderer {
    pub batches: Batches,
    pub tables: Tables,
    /// Held for a frame, so that they stay cached.
    pub post_textures: Vec<Arc<wgpu::BindGroup>>,
    pub lights: Lights,
    lists: DrawLists,
    occlusion: Occlusion,
    views: Vec<ViewUniform>,
    shadow_draws: Vec<Draws>,
    /// The kinds of picture that have pipelines of their own.
    tailored: HashSet<Variant>,
}

/// The features, whether there is a sky, the occlusion's step, and the format that is first drawn to.
type Variant = (Features, bool, u32, wgpu::TextureFormat);

/// The targets of the passes that finish a picture: two in turn, and the output for the last.
struct Chain<'a> {
    passes_left: usize,
    output: &'a Target,
    size: UVec2,
    format: wgpu::TextureFormat,
}

impl Chain<'_> {
    fn next(&mut self, frame: &mut Recorder) -> Target {
        self.passes_left -= 1;
        match self.passes_left {
            0 => self.output.clone(),
            left => frame.target(["even picture", "odd picture"][left % 2], self.size, self.format),
        }
    }
}

impl CameraRenderer {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self {
            batches: Batches::new(gpu)?,
            tables: Tables::new(gpu),
            post_textures: Vec::new(),
            lists: DrawLists::new(gpu),
            lights: Lights::new(gpu),
            occlusion: Occlusion::default(),
            views: Vec::new(),
            shadow_draws: Vec::new(),
            tailored: HashSet::default(),
        })
    }

    /// Draws `view` to `output`, and looks under the pixels that `picking` gives.
    pub fn draw(
        &mut self,
        frame: &mut Recorder,
        data: &mut FrameData,
        (view, environment, aids): (&View, &Environment, &Aids),
        picking: Option<(&mut Picker, (&[UVec2], u64))>,
        output: &Target,
    ) -> Result<GBuffer> {
        let size = settings::scaled(output.size, environment.render_scale, frame.gpu.max_texture_side());
        let camera = Camera { view, aspect: output.size.x as f32 / output.size.y as f32, size, environment };

        let is_debug = debug::case(environment.debug).is_some();
        let post = if is_debug { &[][..] } else { &view.post };
        let antialias = environment.antialias == Antialias::Fxaa && !is_debug;
        let passes_left = 1 + post.len() + usize::from(antialias) + usize::from(size != output.size);
        let format = if post.is_empty() && output.format != HDR { DISPLAY } else { HDR };
        let mut chain = Chain { passes_left, output, size, format };

        let started = frame.caches.timer.start();
        let mut scene = self.lights.plan(data, &camera);
        self.describe_finish(&camera, &mut scene);
        let first_format = if passes_left == 1 { output.format } else { format };
        let variant =
            (Features(scene.features), environment.background.is_none(), scene.ssao_step, first_format);
        if data.phase != Phase::Playing && !is_debug {
            self.tailored.insert(variant);
        } else if !self.tailored.contains(&variant) {
            scene.features = variant.0.without(&[Features::TONEMAP_AT_ONCE]).with(Features::ANY, true).0;
        }
        frame.caches.timer.spent("bin lights", started);
        let ([deferred, forward], outlined) = self.plan_draws(frame, data, (&camera, aids), &scene)?;

        passes::shadow::record(frame, &self.lights, &self.lists, &self.shadow_draws, &self.batches);
        let gbuffer = passes::gbuffer::record(frame, size, &self.lists, deferred, &self.batches);
        if let Some((picker, picks)) = picking {
            picker.record(frame, view, picks, &gbuffer, output);
        }
        let occlusion = ssao::record(frame, &scene, &gbuffer);

        let features = Features(scene.features);
        let mut picture = chain.next(frame);
        if is_debug {
            debug::record(frame, features, &gbuffer, occlusion.as_ref(), &picture);
        } else if features.has(Features::TONEMAP_AT_ONCE) {
            passes::lighting::record(
                frame,
                features,
                environment.background,
                &gbuffer,
                occlusion.as_ref(),
                &picture,
            );
        } else {
            let (hdr, untoned) = (
                frame.target("light", size, HDR),
                features.without(&[Features::ACES, Features::NEUTRAL, Features::BLOOM]),
            );
            passes::lighting::record(
                frame,
                untoned,
                environment.background,
                &gbuffer,
                occlusion.as_ref(),
                &hdr,
            );
            passes::forward::record(frame, &gbuffer, &self.lists, forward, &self.batches, &hdr);
            let glow = features.has(Features::BLOOM).then(|| bloom::record(frame, &hdr));
            passes::tonemap::record(frame, features, &hdr, glow.as_ref(), &picture);
        }
        for effect in post {
            let from = std::mem::replace(&mut picture, chain.next(frame));
            self.post_textures.extend(passes::post::record(
                frame,
                effect,
                (&mut self.batches, &mut data.problems),
                &gbuffer,
                &from,
                &picture,
            ));
        }
        if antialias {
            let from = std::mem::replace(&mut picture, chain.next(frame));
            passes::antialias::record(frame, &from, &picture);
        }
        if size != output.size {
            passes::scale::record(frame, &picture, output);
        }
        passes::aids::record(frame, aids, (&self.lists, outlined, &self.batches), &gbuffer, output);
        Ok(gbuffer)
    }

    /// Adds to `scene` what is not about lights.
    fn describe_finish(&self, camera: &Camera, scene: &mut SceneUniform) {
        let environment = camera.environment;
        (scene.background, scene.exposure) =
            (environment.background.unwrap_or(Vec3::ZERO), environment.exposure);
        scene.bloom = environment.bloom / bloom::level_count(camera.size) as f32;
        scene.debug = debug::case(environment.debug).unwrap_or(0);
        if let Some(fog) = &environment.fog {
            (scene.fog_color, scene.fog_density, scene.fog_start) = (fog.color, fog.density, fog.start);
        }
        environment.ssao.iter().for_each(|settings| ssao::describe(settings, scene));
        let features = Features(scene.features)
            .with(Features::FOG, environment.fog.is_some())
            .with(Features::ACES, environment.tonemap == Tonemap::Aces)
            .with(Features::NEUTRAL, environment.tonemap == Tonemap::Neutral)
            .with(Features::BLOOM, environment.bloom > 0.0)
            .with(Features::TONEMAP_AT_ONCE, environment.bloom == 0.0 && !self.batches.any_forward());
        scene.features = features.0;
    }

    /// Culls for the camera and its shadow views, and sends all that the passes read. Returns the draws for the
    /// G-buffer and for the forward pass: of all that is seen, and of what is outlined.
    fn plan_draws(
        &mut self,
        frame: &mut Recorder,
        data: &mut FrameData,
        (camera, aids): (&Camera, &Aids),
        scene: &SceneUniform,
    ) -> Result<([Draws; 2], [Draws; 2])> {
        let started = frame.caches.timer.start();
        let detail = Detail::new(camera.view, camera.size.y, camera.environment.lod_error);
        self.lists.clear();
        self.batches.worlds.bind(frame, data, camera.view.world_from_view.translation)?;
        let is_covered = camera.view.culling
            && aids.culled_by.is_none()
            && self.occlusion.plan(data, &self.batches, camera, &detail);
        let cover = is_covered.then(|| self.occlusion.cover());
        let (seen, visible, hidden) = self.lists.for_camera(
            data,
            &self.batches,
            (camera.view, aids.culled_by.as_ref()),
            camera.aspect,
            (&detail, cover),
        );
        let outlined = self.lists.for_outline(
            data,
            &self.batches,
            (camera.view, &aids.outlined),
            camera.aspect,
            &detail,
        );
        frame.stats.visible = visible as u64;

        let own = ViewUniform::new(camera.view, camera.aspect, camera.size, data.time);
        self.views.clear();
        self.views.push(own);
        self.shadow_draws.clear();
        // What shows through a wall shows the shadows that fall on it.
        let mut blocks =
            data.placed_worlds.values().flat_map(|placed| &placed.style).flat_map(|style| style.states);
        let cover =
            cover.filter(|_| !self.batches.any_ignores_depth() && blocks.all(|state| state.depth_test));
        for shadow in &self.lights.shadow_views {
            self.views.push(own.projected_by(shadow.clip_from_relative));
            self.shadow_draws.push(self.lists.for_shadow(data, &self.batches, shadow, (&detail, cover)));
        }
        if is_covered {
            self.occlusion.judge(camera, hidden, visible);
        }
        frame.caches.timer.spent("cull", started);

        let started = frame.caches.timer.start();
        self.tables.bind_view(frame, data, &self.lists.seen_pages, &self.views, scene)?;
        self.lists.upload(frame, data, &mut self.batches)?;
        self.lights.bind(frame, data.sky.as_ref().map(|sky| &sky.0))?;
        frame.caches.timer.spent("upload", started);
        Ok((seen, outlined))
    }
}
