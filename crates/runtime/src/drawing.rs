//! From the scene to a picture, and from a pixel of it back to a node.

use glam::{UVec2, Vec3};
use maquette_format::{Problem, ProblemKind, Result, Severity};
use maquette_render::{Backend, DISPLAY, Gpu, HDR, PassTime, Renderer, Stats, Target};

use crate::{Engine, Pick, Picture, daylight, orbit::Orbit};

pub struct Drawing {
    pub size: UVec2,
    backend: Backend,
    pub renderer: Option<Renderer>,
    /// Where frames go without a window.
    target: Option<Target>,
    stats: Stats,
    always_orbits: bool,
    /// Answers that arrived while another was being waited for.
    pub picks: Vec<Pick>,
    pub requests: Vec<UVec2>,
}

impl Drawing {
    pub fn new(backend: Backend, size: UVec2) -> Self {
        let (picks, requests) = Default::default();
        Self {
            size,
            backend,
            renderer: None,
            target: None,
            stats: Stats::default(),
            always_orbits: false,
            picks,
            requests,
        }
    }

    pub fn renderer(&mut self) -> Result<&mut Renderer> {
        let renderer = match self.renderer.take() {
            Some(renderer) => renderer,
            None => Renderer::new(Gpu::open(Gpu::instance(self.backend), None)?)?,
        };
        Ok(self.renderer.insert(renderer))
    }

    fn own_target(&mut self) -> Result<Target> {
        let size = self.size;
        let target = match self.target.take().filter(|target| target.size == size) {
            Some(target) => target,
            None => self.renderer()?.new_target(size, DISPLAY)?,
        };
        Ok(self.target.insert(target).clone())
    }
}

impl Engine {
    /// The picture's width and height in pixels.
    pub fn size(&self) -> UVec2 {
        self.drawing.size
    }

    /// Sets the size of the pictures that are drawn without a window.
    pub fn set_size(&mut self, width: u32, height: u32) {
        self.drawing.size = UVec2::new(width, height);
    }

    /// Opens the GPU now and not for the first picture, and returns its name.
    pub fn open_gpu(&mut self) -> Result<String> {
        Ok(self.drawing.renderer()?.gpu().name())
    }

    /// Has frames checked and not drawn, which needs no driver, unless the GPU is open already.
    #[doc(hidden)]
    pub fn draw_nowhere(&mut self) {
        self.drawing.backend = Backend::Noop;
    }

    /// Draws a frame without a window, and does not wait for the GPU to finish it. A large voxel world fills in
    /// over its first few frames, from the camera outwards.
    pub fn draw(&mut self) -> Result<()> {
        let target = self.drawing.own_target()?;
        self.draw_to(&target)
    }

    /// Blocks until the GPU has finished every frame.
    pub fn wait_for_gpu(&mut self) -> Result<()> {
        self.drawing.renderer.as_ref().map_or(Ok(()), |renderer| renderer.gpu().wait())
    }

    /// Draws a frame with nothing left for later ones.
    #[doc(hidden)]
    pub fn draw_everything(&mut self) -> Result<()> {
        self.scene.frame_data().wants_everything = true;
        self.draw()
    }

    /// Draws a frame, with everything in it, and returns it.
    pub fn screenshot(&mut self) -> Result<Picture> {
        self.draw_everything()?;
        let target = self.drawing.own_target()?;
        Ok(Picture {
            width: target.size.x,
            height: target.size.y,
            rgba: self.drawing.renderer()?.read(&target)?,
        })
    }

    /// What the last frame took.
    pub fn stats(&self) -> Stats {
        self.drawing.stats
    }

    /// Shows the scene from the framing camera, even if it has one of its own.
    #[doc(hidden)]
    pub fn always_orbit(&mut self) {
        self.drawing.always_orbits = true;
    }

    /// Has the framing camera take in the whole scene again, at the next frame.
    #[doc(hidden)]
    pub fn frame_anew(&mut self) {
        self.orbit = None;
    }

    /// Draws a frame in linear light, without rounding it to bytes.
    #[doc(hidden)]
    pub fn linear_screenshot(&mut self) -> Result<Vec<Vec3>> {
        let size = self.drawing.size;
        let target = self.drawing.renderer()?.new_target(size, HDR)?;
        self.scene.frame_data().wants_everything = true;
        self.draw_to(&target)?;
        let pixels: Vec<[half::f16; 4]> =
            bytemuck::pod_collect_to_vec(&self.drawing.renderer()?.read(&target)?);
        Ok(pixels.into_iter().map(|[r, g, b, _]| Vec3::from([r, g, b].map(f32::from))).collect())
    }

    #[doc(hidden)]
    pub fn pass_times(&self) -> &[PassTime] {
        self.drawing.renderer.as_ref().map_or(&[], Renderer::pass_times)
    }

    #[doc(hidden)]
    pub fn renderer(&mut self) -> Result<&mut Renderer> {
        self.drawing.renderer()
    }

    /// The GPU; `open` opens it if that has not happened yet.
    #[doc(hidden)]
    pub fn gpu_or(&mut self, open: impl FnOnce(Backend) -> Result<Gpu>) -> Result<Gpu> {
        if self.drawing.renderer.is_none() {
            self.drawing.renderer = Some(Renderer::new(open(self.drawing.backend)?)?);
        }
        Ok(self.drawing.renderer()?.gpu().clone())
    }

    /// Runs `draw` with the scene `share` of the way from the last tick to this one, and then puts the scene back.
    #[doc(hidden)]
    pub fn between_ticks<T>(&mut self, share: f32, draw: impl FnOnce(&mut Self) -> T) -> T {
        self.end_tick();
        (self.lag, self.is_blended) = ((1.0 - share) * self.delta(), true);
        self.scene.blend(share);
        let drawn = draw(self);
        self.scene.unblend();
        (self.lag, self.is_blended) = (0.0, false);
        drawn
    }

    #[doc(hidden)]
    pub fn draw_to(&mut self, target: &Target) -> Result<()> {
        self.end_tick();
        let (time, stamp) = (self.time() as f32 - self.lag, self.scene.update_count() + 1);
        self.scene.prepare_frame();
        self.scene.note_phase(self.ticks() > 0, self.is_paused());
        self.scene.show_particles(self.lag);
        let data = self.scene.frame_data();
        data.time = time;
        let own_view = data.main_view.take_if(|_| !self.drawing.always_orbits);
        let framing_view = own_view.is_none().then(|| {
            if self.orbit.is_none() && !self.drawing.always_orbits {
                let note = Problem::new(
                    ProblemKind::NotFound,
                    "the scene has no camera, so one frames it",
                    "give a node `camera = {}` to choose the view",
                );
                data.problems.report(note.with_severity(Severity::Note));
            }
            data.catch_up(|_| self.orbit.is_none());
            // An empty scene is framed anew each time, until there is something to frame.
            let orbit = self.orbit.take().unwrap_or_else(|| Orbit::framing(&data.bvh.bounds(), target.size));
            let view = orbit.view();
            self.orbit = Some(orbit).filter(|_| !data.bvh.bounds().is_empty());
            view
        });
        daylight::add_sun(data, framing_view.is_some());

        let requests = std::mem::take(&mut self.drawing.requests);
        let renderer = self.drawing.renderer()?;
        let view = own_view.as_ref().or(framing_view.as_ref()).expect("one of the two exists");
        self.hud.paint(&mut self.scene, view, target.size);
        let data = self.scene.frame_data();
        self.drawing.stats = renderer.render(data, view, (&requests, stamp), target)?;
        // Handed back so that its list of effects is used again.
        data.main_view = own_view;
        Ok(())
    }
}
