//! A GPU that is lost, or too small for the scene.

use maquette::{
    Backend, Camera, ColorSpace, Engine, Image, Mesh, NodeDesc, Problem, ProblemKind, Texture, glam::Vec3,
};
use maquette_render::Gpu;

use crate::{heap, play::Sandbox};

const BUFFER_BYTES: usize = 1 << 20;
const SIDE: u32 = 8192;

fn small_device() -> Engine {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    let limits = wgpu::Limits { max_storage_buffer_binding_size: BUFFER_BYTES as u64, ..Default::default() };
    assert_eq!(limits.max_texture_dimension_2d, SIDE);
    descriptor.backends = wgpu::Backends::NOOP;
    descriptor.backend_options.noop =
        wgpu::NoopBackendOptions { enable: true, limits: Some(limits), ..Default::default() };
    let mut engine = Engine::new();
    engine.gpu_or(|_| Gpu::open(wgpu::Instance::new(descriptor), None)).unwrap();
    engine.scene().spawn(NodeDesc::new().camera(Camera::default()).position(Vec3::Z * -5.0)).unwrap();
    engine
}

fn limits_met(engine: &mut Engine) -> Vec<String> {
    engine.draw().unwrap();
    let problems = engine.scene().take_problems();
    assert!(problems.iter().all(|problem| problem.kind() == ProblemKind::Limit), "{problems:?}");
    problems.iter().filter_map(Problem::file).map(Into::into).collect()
}

#[test]
fn meshes_are_spread_over_buffers_and_one_too_large_for_any_is_named() {
    let _alone = heap::alone();
    let mut engine = small_device();
    for (name, triangles) in [("a", 10_000), ("b", 10_000), ("c", 10_000), ("huge", 40_000)] {
        let corners = [[0.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 0.0, 0.0]].repeat(triangles);
        let mesh = engine.scene().assets().add(name, Mesh::triangles().stream("position", corners)).unwrap();
        engine.scene().spawn(NodeDesc::new().mesh(&mesh)).unwrap();
    }
    assert_eq!((limits_met(&mut engine), engine.stats().visible), (vec!["huge".into()], 3));
}

#[test]
fn an_image_too_wide_loses_its_largest_mipmap_or_is_named() {
    let _alone = heap::alone();
    let mut engine = small_device();
    let bare = Image::rgba8(2 * SIDE, 1, ColorSpace::Srgb, vec![255; 8 * SIDE as usize]);
    let mut image = bare.clone();
    image.mips.extend((0..=SIDE.ilog2()).map(|level| vec![255; 4 * (SIDE >> level) as usize].into()));
    for (name, image) in [("whole", image), ("bare", bare)] {
        let image = engine.scene().assets().add(name, image).unwrap();
        engine
            .scene()
            .spawn(NodeDesc::new().mesh("builtin:cube").param("base_color_texture", Texture::new(&image)))
            .unwrap();
    }
    assert_eq!((limits_met(&mut engine), engine.stats().visible), (vec!["bare".into()], 2));
}

#[test]
fn a_lost_device_fails_each_frame_with_its_reason() {
    let _alone = heap::alone();
    let game = Sandbox::template("voxel");
    for (backend, frames_before) in [(Backend::Auto, 0), (Backend::Auto, 2), (Backend::Noop, 2)] {
        let mut engine = game.engine();
        let gpu = engine.gpu_or(|_| Gpu::open(Gpu::instance(backend), None)).unwrap();
        engine.set_size(16, 16);
        let mut frame = || {
            engine.tick();
            engine.request_pick(1, 1);
            let drawn = engine.draw();
            engine.take_picks();
            drawn.and(engine.wait_for_gpu()).and(engine.screenshot())
        };
        (0..frames_before).for_each(|_| _ = frame().unwrap());
        gpu.device.destroy();
        assert_eq!(frame().err().map(|problem| problem.kind()), Some(ProblemKind::Device));
        let problem = frame().err().unwrap();
        assert!(
            problem.cause().contains("stopped responding") && problem.fix().contains("start again"),
            "{problem}"
        );
    }
}
