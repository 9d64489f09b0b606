//! Keeps the pipelines of users' shaders. One that fails is reported, and the placeholder is drawn.

use std::{
    sync::atomic::{AtomicUsize, Ordering},
    sync::{Arc, LazyLock, OnceLock},
    thread,
};

use foldhash::HashMap;
use maquette_format::{Problem, ProblemKind, Shader, builtin, shader_form};
use maquette_frame::Problems;

use super::{
    build::{self, Built},
    request::{Bound, Request, Use},
};
use crate::{Gpu, layouts::Layouts, resources::PerAsset};

/// As much as a main thread has, since the driver's compiler recurses.
const STACK_BYTES: usize = 8 << 20;

static PLACEHOLDER: LazyLock<Arc<Shader>> = LazyLock::new(|| {
    let name = builtin::PLACEHOLDER.into();
    let source = builtin::shader_source(&name).expect("the placeholder is built in");
    Arc::new(
        shader_form::compile(&name, source, &mut |_| Ok(String::new())).expect("built-in shaders compile"),
    )
});

type Variants = HashMap<(Use, Bound), Arc<OnceLock<Built>>>;

#[derive(Default)]
pub struct Pipelines {
    by_shader: PerAsset<Shader, Variants>,
    /// How many have been built so far.
    pub built: usize,
}

impl Pipelines {
    /// If the shader is broken, a surface gets the placeholder's, and a post-process effect nothing.
    pub fn get(
        &mut self,
        gpu: &Gpu,
        layouts: &Layouts,
        Request { shader, shader_name, key }: Request,
        problems: &mut Problems,
    ) -> Option<wgpu::RenderPipeline> {
        let mut of = |shader| {
            self.slot(shader, &key).0.get_or_init(|| build::checked(gpu, layouts, shader, &key)).clone()
        };
        let own = of(shader).inspect_err(|cause| report(shader_name, cause, problems));
        own.ok().or_else(|| matches!(key.0, Use::Mesh(_)).then(|| of(&PLACEHOLDER).ok()).flatten())
    }

    /// Builds those that are missing on all cores, so that [`get`](Self::get) finds them.
    pub fn build_together<'a>(
        &mut self,
        gpu: &Gpu,
        layouts: &Layouts,
        requests: impl IntoIterator<Item = Request<'a>>,
    ) {
        let missing = Vec::from_iter(requests.into_iter().filter_map(|request| {
            let (slot, is_new) = self.slot(request.shader, &request.key);
            is_new.then(|| (slot.clone(), request))
        }));
        if missing.is_empty() {
            return;
        }
        let next = AtomicUsize::new(0);
        let work = || {
            while let Some((slot, request)) = missing.get(next.fetch_add(1, Ordering::Relaxed)) {
                slot.get_or_init(|| build::checked(gpu, layouts, request.shader, &request.key));
            }
        };
        // Not the shared pool, where a frame would wait behind all the assets that are being preloaded.
        thread::scope(|scope| {
            for _ in 1..thread::available_parallelism().map_or(1, usize::from).min(missing.len()) {
                _ = thread::Builder::new()
                    .name("pipelines".into())
                    .stack_size(STACK_BYTES)
                    .spawn_scoped(scope, work);
            }
            work();
        });
    }

    /// Also says whether it is new, and so still to be filled.
    fn slot(&mut self, shader: &Arc<Shader>, key: &(Use, Bound)) -> (&Arc<OnceLock<Built>>, bool) {
        let before = self.built;
        let slot = self.by_shader.entry(shader, Variants::default).entry(key.clone()).or_insert_with(|| {
            self.built += 1;
            Arc::default()
        });
        (slot, self.built > before)
    }

    pub fn sweep(&mut self) {
        self.by_shader.take_dead().for_each(drop);
    }
}

fn report(shader: &str, cause: &str, problems: &mut Problems) {
    problems.report_once(shader, || {
        let fix = "simplify the shader, and give none of its own functions the name of one of WGSL's";
        Problem::new(ProblemKind::Shader, format!("the GPU cannot run it: {cause}"), fix).in_file(shader)
    });
}
