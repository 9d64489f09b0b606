//! Builds, when a level starts, the pipelines that it does not use yet.

use maquette_frame::{Foreseen, FrameData, Problems};
use wgpu::TextureFormat;

use crate::{
    Gpu,
    camera::CameraRenderer,
    layouts::{DISPLAY, GBUFFER, HDR, Layouts},
    passes::{antialias, bloom, hud::HudPass, lighting, lines, pick, scale, ssao, tonemap},
    recorder::{Program, Recorder},
    surface::Request,
    uniforms::Features,
};

/// The engine's own and the level's are built side by side. `output` is the format of the picture.
pub fn build_all(
    frame: &mut Recorder,
    (camera, hud): (&mut CameraRenderer, &mut Option<HudPass>),
    data: &mut FrameData,
    output: TextureFormat,
) {
    let (gpu, layouts) = (frame.gpu, frame.layouts);
    std::thread::scope(|scope| {
        scope.spawn(|| build_spares(frame, hud, output));
        camera.batches.sync(gpu, layouts, data, true);
        build_foreseen(gpu, layouts, camera, std::mem::take(&mut data.foreseen), output);
    });
}

/// Those of every pass that a game can turn on.
fn build_spares(frame: &mut Recorder, hud: &mut Option<HudPass>, output: TextureFormat) {
    let (any, none, finishing) = (Features::ANY, Features::default(), [HDR, DISPLAY, output]);
    let spares: [(&[Program], _, &[_]); 6] = [
        (&[lighting::SURFACES, lighting::SKY, ssao::FULL, ssao::HALF], any, &[HDR]),
        (&[bloom::EXTRACT, bloom::SHRINK, bloom::SPREAD], none, &[HDR]),
        (&[tonemap::PROGRAM], any, &finishing),
        (&[antialias::PROGRAM], none, &finishing),
        (&[scale::PROGRAM, lines::PROGRAM], none, &[output]),
        (&[pick::PROGRAM], none, &[GBUFFER]),
    ];
    for (programs, features, formats) in spares {
        for program in programs {
            formats.iter().for_each(|&format| _ = frame.pipeline(program, features, format));
        }
    }
    hud.get_or_insert_with(|| HudPass::new(frame.gpu)).pipeline(frame, output);
}

/// What is made here is cached for as long as its assets stay loaded.
fn build_foreseen(
    gpu: &Gpu,
    layouts: &Layouts,
    camera: &mut CameraRenderer,
    foreseen: Foreseen,
    output: TextureFormat,
) {
    // They are told of if the game comes to use the asset.
    let (problems, batches) = (&mut Problems::default(), &mut camera.batches);
    batches.build_pipelines(gpu, layouts, &foreseen.batches);
    for batch in &foreseen.batches {
        batches.make(gpu, layouts, batch, problems);
    }
    let effects = foreseen
        .effects
        .iter()
        .flat_map(|effect| [HDR, output].map(|format| Request::for_post(effect, format)));
    batches.pipelines.build_together(gpu, layouts, effects.flatten());
    camera.lights.foresee(&foreseen.lights);
}
