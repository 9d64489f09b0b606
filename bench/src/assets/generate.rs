//! Writes a game of any size, the same each time.

use std::{fmt::Write, fs, path::Path};

use maquette::{Problem, Result};

/// Five images, three models and two materials.
pub const GROUP: usize = 10;
const GROUPS_IN_A_FOLDER: usize = 100;
/// Places every model and material, and so needs every asset.
pub const WHOLE_LEVEL: &str = "all.level.toml";

pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    let folder = path.parent().into_iter().try_for_each(fs::create_dir_all);
    folder.and_then(|()| fs::write(path, bytes)).map_err(|error| Problem::io("write", path, &error))
}

/// A PNG of `color`, with shading and grain as a photograph has.
pub fn picture(side: u32, color: [u8; 3], seed: u64) -> Vec<u8> {
    let (mut random, mut pixels, mut file) = (fastrand::Rng::with_seed(seed), Vec::new(), Vec::new());
    for (x, y) in (0..side).flat_map(|y| (0..side).map(move |x| (x, y))) {
        let shade = ((x as f32 * 0.05).sin() * (y as f32 * 0.03).cos() * 16.0 + 16.0) as u8;
        pixels.extend(color.map(|channel| channel.saturating_add(shade + random.u8(..16))));
    }
    let mut encoder = png::Encoder::new(&mut file, side, side);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(&pixels));
    written.expect("writing to memory cannot fail");
    file
}

/// An OBJ file of a rough square with `side` vertices along each edge.
fn terrain(side: usize, random: &mut fastrand::Rng) -> String {
    let mut text = String::new();
    for (x, z) in (0..side).flat_map(|z| (0..side).map(move |x| (x, z))) {
        _ = writeln!(
            text,
            "v {x}.0 {:.4} {z}.0\nvt {:.4} {:.4}",
            random.f32(),
            x as f32 / 9.0,
            z as f32 / 9.0
        );
    }
    for at in (1..=side * (side - 1)).filter(|at| at % side != 0) {
        let [a, b, c, d] = [at, at + side, at + side + 1, at + 1];
        _ = writeln!(text, "f {a}/{a} {b}/{b} {c}/{c} {d}/{d}");
    }
    text
}

fn stem(group: usize) -> String {
    format!("area{}/thing{group}", group / GROUPS_IN_A_FOLDER)
}

pub fn image_name(group: usize, index: usize) -> String {
    format!("{}-{index}.png", stem(group))
}

pub fn small_picture(random: &mut fastrand::Rng) -> Vec<u8> {
    picture(random.u32(36..=60), [0; 3].map(|_| random.u8(..200)), random.u64(..))
}

pub struct Generated {
    /// Each model with its material, in the order in which the level places them.
    pub placed: Vec<(String, String)>,
    pub median_bytes: usize,
}

pub fn game(root: &Path, groups: usize) -> Result<Generated> {
    let (mut random, mut sizes, mut placed) = (fastrand::Rng::with_seed(1), Vec::new(), Vec::new());
    let mut add = |name: &str, bytes: &[u8]| {
        sizes.push(bytes.len());
        write(&root.join("assets").join(name), bytes)
    };
    for group in 0..groups {
        let images: Vec<_> = (0..5).map(|index| image_name(group, index)).collect();
        images.iter().try_for_each(|name| add(name, &small_picture(&mut random)))?;
        let material = |index: usize| format!("{}-{}.material.toml", stem(group), index % 2);
        for (index, images) in images.chunks(3).enumerate() {
            let uses = ["base_color", "emissive", "occlusion"].iter().zip(images);
            let lines: String = uses.map(|(name, image)| format!("{name}_texture = {image:?}\n")).collect();
            add(&material(index), format!("[textures]\n{lines}").as_bytes())?;
        }
        for index in 0..3 {
            let model = format!("{}-{index}.obj", stem(group));
            add(&model, terrain(random.usize(7..=11), &mut random).as_bytes())?;
            placed.push((model, material(index)));
        }
    }
    let nodes = placed.iter().enumerate();
    let level: String = nodes
        .map(|(id, (model, material))| {
            format!("nodes.n{id} = {{ model = {model:?}, material = {material:?} }}\n")
        })
        .collect();
    write(&root.join("assets").join(WHOLE_LEVEL), level)?;
    write(&root.join("maquette.toml"), format!("start = {WHOLE_LEVEL:?}\n"))?;
    sizes.sort_unstable();
    Ok(Generated { placed, median_bytes: sizes[sizes.len() / 2] })
}
