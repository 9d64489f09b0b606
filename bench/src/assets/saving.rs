//! The time from saving a file to the first finished frame that shows it, through the code of `maquette run`.

use std::{
    fs,
    time::{Duration, Instant},
};

use maquette::{Camera, Engine, Image, NodeDesc, Problem, Result, glam::Vec3};
use maquette_cli::live::Live;
use maquette_cook::{Drafts, Project};
use maquette_format::ImageEncoding;

use super::{
    ROUNDS,
    generate::{picture, write},
    median, milliseconds,
};

const SIZE: (u32, u32) = (320, 180);
const TEXTURE_SIDE: u32 = 2048;
const PATIENCE: Duration = Duration::from_secs(120);

/// Medians, in milliseconds.
pub struct Latencies {
    pub texture: f64,
    pub compressed_texture: f64,
    pub shader: f64,
    pub material: f64,
}

/// The texture, the shader and the material each decide one channel of the colour, which each round flips.
fn texture(round: usize) -> Vec<u8> {
    picture(TEXTURE_SIDE, [round as u8 % 2 * 200, 90, 60], round as u64)
}

/// No two are the same, even across runs, or the driver would find them in its cache.
fn shader(round: usize) -> Vec<u8> {
    let green = (round % 2) as f32 + fastrand::f32() * 0.01;
    let text = format!(
        "struct Streams {{ position: vec3f, uv: vec2f }}\nstruct Params {{ blue: f32 }}\nvar picture: texture_2d<f32>;\n\
         fn surface(in: Streams, params: Params) -> Surface {{\n    var out = default_surface();\n    out.unlit = true;\n    \
         out.base_color = vec4f(textureSample(picture, picture_sampler, in.uv).r, {green:.9}, params.blue, 1.0);\n    return out;\n}}\n"
    );
    text.into()
}

fn material(round: usize) -> Vec<u8> {
    format!("shader = 'saved.wgsl'\ntextures.picture = 'saved.png'\nparams.blue = {}\n", round % 2).into()
}

type Content = fn(usize) -> Vec<u8>;
const FILES: [(&str, Content); 3] =
    [("saved.png", texture), ("saved.wgsl", shader), ("saved.material.toml", material)];

pub fn measure(project: &Project) -> Result<Latencies> {
    let assets = project.assets_folder();
    FILES.iter().try_for_each(|(name, content)| write(&assets.join(name), content(0)))?;
    let (watch, _) = project.watch(Drafts::Wanted, &|_| {})?;
    let mut engine = Engine::new();
    let live = Live::mount(watch, &mut engine);
    engine.set_size(SIZE.0, SIZE.1);
    let scene = engine.scene();
    scene.set_environment(scene.environment().clone().tonemap(maquette::Tonemap::None))?;
    scene.spawn(NodeDesc::new().camera(Camera::default()).position(Vec3::Z * -1.5))?;
    scene.spawn(NodeDesc::new().mesh("builtin:cube").material("saved.material.toml"))?;
    let image = scene.assets().load::<Image>("saved.png")?;
    engine.screenshot()?;

    let wait = |engine: &mut Engine| {
        let late = || Problem::invalid("a saved file never showed", "see the problems above");
        live.reload(engine, PATIENCE).ok_or_else(late)
    };
    let mut times: [Vec<f64>; 4] = Default::default();
    for round in 1..=ROUNDS {
        for (channel, (name, content)) in FILES.iter().enumerate() {
            let (path, temporary) = (assets.join(name), assets.join("saving.tmp"));
            write(&temporary, content(round))?;
            // As long as a person takes at least, so that this save does not overlap the last.
            std::thread::sleep(Duration::from_millis(500));
            let saved = Instant::now();
            fs::rename(&temporary, &path).map_err(|error| Problem::io("write", &path, &error))?;
            loop {
                wait(&mut engine)?;
                let pixel = engine.screenshot()?.pixel(SIZE.0 / 2, SIZE.1 / 2).unwrap_or_default();
                if (pixel[channel] > 128) == (round % 2 == 1) {
                    break;
                }
            }
            times[channel].push(milliseconds(saved));
            if channel == 0 {
                while image.get().encoding != ImageEncoding::Bc7 {
                    wait(&mut engine)?;
                }
                engine.screenshot()?;
                times[3].push(milliseconds(saved));
            }
        }
    }
    engine.scene().take_problems().into_iter().try_for_each(Err)?;
    let [texture, shader, material, compressed_texture] = times.map(median);
    Ok(Latencies { texture, compressed_texture, shader, material })
}
