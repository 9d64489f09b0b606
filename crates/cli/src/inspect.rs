//! `maquette inspect`: what the engine makes of a file, read back from its cooked bytes.

use std::path::PathBuf;

use glam::IVec3;
use maquette_animation::{Measurements, measure};
use maquette_cook::{Outcome, cook_lone_file};
use maquette_format::{
    AssetName, Cooked, Header, Image, Kind, LightKind, Material, Mesh, Model, ModelNode, Problem,
    ProblemKind, Result, Skeleton, Sky, decode,
};
use serde_json::json;

use crate::{cook::print_line, inspect_world};

/// Nodes deeper than this are indented no further.
const DEEPEST_INDENT: usize = 24;

#[derive(clap::Args)]
pub struct Args {
    /// A model, an image, a Minecraft save, a .vox file, a bundle or a packed game
    file: PathBuf,
    /// Print what it finds as one JSON object
    #[arg(long)]
    json: bool,
    /// Pose the model with this clip, counted from 0
    #[arg(long, value_name = "INDEX")]
    clip: Option<usize>,
    /// The time in that clip, from its start
    #[arg(long, value_name = "SECONDS", requires = "clip", allow_negative_numbers = true, value_parser = finite)]
    time: Option<f32>,
    /// Of a world: say what is at this block; repeatable
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = block)]
    #[arg(conflicts_with_all = ["clip", "bundles"])]
    block: Vec<IVec3>,
    #[command(flatten)]
    bundles: crate::bundles::Args,
}

fn finite(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|number: &f32| number.is_finite()).ok_or("give a number of seconds")
}

fn block(text: &str) -> Result<IVec3, &'static str> {
    let numbers: Option<Vec<i32>> = text.split(',').map(|number| number.trim().parse().ok()).collect();
    let numbers = numbers.and_then(|numbers| <[i32; 3]>::try_from(numbers).ok());
    numbers.map(IVec3::from).ok_or("give three whole numbers, as in --block=10,64,-3")
}

pub fn run(args: Args) -> Result<()> {
    inspect(&args).inspect_err(|problem| {
        if args.json {
            _ = print_line(&json!({ "error": problem.to_string() }).to_string());
        }
    })
}

fn inspect(args: &Args) -> Result<()> {
    if args.bundles.is_meant_for(&args.file) {
        return args.bundles.run(&args.file, args.json);
    }
    let (name, cooked) = cook_lone_file(&args.file)?;
    cooked.problems.iter().for_each(Problem::print);
    let kind = Header::read(cooked.bytes(&name)?)?.kind;
    let lacks = |parts, flag| {
        let cause = format!("a file of the kind {kind:?} has no {parts}");
        Err(Problem::new(ProblemKind::NotFound, cause, format!("leave out {flag}")).in_file(&name))
    };
    let text = if args.clip.is_some() && kind != Kind::Model.as_str() {
        return lacks("clips", "--clip");
    } else if kind == Kind::Voxels.as_str() {
        inspect_world::describe(&cooked, &name, &args.block, args.json)?
    } else if !args.block.is_empty() {
        return lacks("blocks", "--block");
    } else if kind == Kind::Image.as_str() {
        describe_image(&cooked, &name, args.json)?
    } else {
        let pose = args.clip.map(|clip| (clip, args.time.unwrap_or(0.0)));
        let found = measure(|asset| cooked.bytes(asset), &name, pose)?;
        if args.json { as_json(&found).to_string() } else { describe_model(&cooked, &name, &found, pose)? }
    };
    print_line(&text)
}

pub(crate) fn read<T: Cooked>(cooked: &Outcome, name: &AssetName) -> Result<T> {
    decode(name, cooked.bytes(name)?)
}

/// By way of text, so that 0.1 is not written as 0.10000000149011612.
fn short(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(number.into())
}

fn as_json(found: &Measurements) -> serde_json::Value {
    let clips = found.clips.iter().map(|clip| {
        let keys = clip.keys.map(|keys| keys.map(short));
        json!({ "name": clip.name, "duration": short(clip.duration), "start": short(clip.start), "keys": keys })
    });
    let [min, max] = [found.bounds.min, found.bounds.max].map(|corner| corner.to_array().map(short));
    json!({
        "triangles": found.triangles,
        "area": found.area,
        "bounds": (!found.bounds.is_empty()).then(|| json!({ "min": min, "max": max })),
        "centroid": found.centroid.map(|centroid| centroid.to_array()),
        "clips": clips.collect::<Vec<_>>(),
    })
}

fn describe_image(cooked: &Outcome, name: &AssetName, as_json: bool) -> Result<String> {
    let image: Image = read(cooked, name)?;
    let is_sky = cooked.bytes(&name.with_part(Sky::PART.0, Sky::PART.1)).is_ok();
    if as_json {
        let Image { width, height, color_space, .. } = image;
        let facts = json!({ "width": width, "height": height, "color_space": color_space, "sky": is_sky });
        return Ok(facts.to_string());
    }
    Ok(printable(&format!("{name}: {}{}", image_facts(&image), if is_sky { "; also a sky" } else { "" })))
}

fn image_facts(image: &Image) -> String {
    format!("{}×{}, {}, {} levels", image.width, image.height, image.color_space.as_str(), image.mips.len())
}

/// Names come from users' files, and control characters in them must not reach a terminal.
pub(crate) fn printable(line: &str) -> String {
    line.replace(char::is_control, "\u{fffd}")
}

/// To four significant digits, with no zeros at the end.
fn rounded(number: impl Into<f64>) -> f64 {
    let number = number.into();
    format!("{number:.3e}").parse().unwrap_or(number) + 0.0
}

/// Rounded alike, to a ten-thousandth of `scale`, so that noise shows as zero.
fn triple(numbers: [f32; 3], scale: f32) -> [f64; 3] {
    numbers.map(|number| if number.abs() < scale * 1e-4 { 0.0 } else { rounded(number) })
}

fn part(name: &AssetName) -> &str {
    name.split().1.map_or(name.as_str(), |(_, part)| part)
}

fn describe_model(
    cooked: &Outcome,
    name: &AssetName,
    found: &Measurements,
    pose: Option<(usize, f32)>,
) -> Result<String> {
    let model: Model = read(cooked, name)?;
    let posed =
        pose.map_or(String::new(), |(clip, time)| format!(", {time} s into {}", part(&model.clips[clip])));
    let mut lines = vec![
        format!("{name}{posed}"),
        format!("  {} triangles, {} m²", found.triangles, rounded(found.area)),
    ];
    if !found.bounds.is_empty() {
        let (bounds, scale) = (found.bounds, found.bounds.size().length());
        let [size, min, max] = [bounds.size(), bounds.min, bounds.max].map(|it| triple(it.into(), scale));
        lines.push(format!("  {} × {} × {} m, from {min:?} to {max:?}", size[0], size[1], size[2]));
        lines.extend(found.centroid.map(|at| format!("  centroid {:?}", triple(at.as_vec3().into(), scale))));
    }
    let skeleton: Skeleton =
        model.skeleton.as_ref().map(|name| read(cooked, name)).transpose()?.unwrap_or_default();

    let clips = model.clips.iter().zip(&found.clips).enumerate();
    let clips =
        clips.map(|(index, (name, clip))| format!("@{index} {}: {} s", part(name), rounded(clip.duration)));
    let mut depths = Vec::new();
    let nodes = model.nodes.iter().map(|node| {
        depths.push(node.parent.map_or(0, |parent| depths[parent as usize] + 1));
        "  ".repeat(DEEPEST_INDENT.min(depths[depths.len() - 1])) + &describe_node(node, &model, &skeleton)
    });
    let meshes = model
        .meshes
        .iter()
        .map(|name| Ok(format!("{}: {}", part(name), describe_mesh(&read(cooked, name)?))));
    let slots = model.slots.iter().map(|slot| {
        let material: Material = read(cooked, &slot.material)?;
        let mut facts =
            vec![material.shader.as_ref().map_or("builtin:standard", |shader| shader.as_str()).to_owned()];
        facts.extend(material.blend.map(|blend| format!("blend {}", blend.as_str())));
        facts.extend(
            material.textures.iter().map(|(name, texture)| format!("{name} {}", part(texture.image.name()))),
        );
        facts.extend(slot.replacement.as_ref().map(|name| format!("replaced by {name}")));
        Ok(format!("{}: {}", slot.name, facts.join("; ")))
    });
    let images =
        model.images.iter().map(|name| Ok(format!("{}: {}", part(name), image_facts(&read(cooked, name)?))));
    let sections: [(_, Vec<String>); 5] = [
        ("clips", clips.collect()),
        ("nodes", nodes.collect()),
        ("meshes", meshes.collect::<Result<_>>()?),
        ("material slots", slots.collect::<Result<_>>()?),
        ("images", images.collect::<Result<_>>()?),
    ];
    for (title, entries) in sections.into_iter().filter(|(_, entries)| !entries.is_empty()) {
        lines.extend([String::new(), format!("{title} ({})", entries.len())]);
        lines.extend(entries.iter().map(|entry| format!("  {entry}")));
    }
    Ok(lines.iter().map(|line| printable(line)).collect::<Vec<_>>().join("\n"))
}

fn describe_node(node: &ModelNode, model: &Model, skeleton: &Skeleton) -> String {
    let parts = node.parts.iter().map(|it| {
        format!(
            "mesh {} in slot {}",
            part(&model.meshes[it.mesh as usize]),
            model.slots[it.slot as usize].name
        )
    });
    let mut facts: Vec<_> = parts.collect();
    let skin = node.skin.and_then(|skin| skeleton.skins.get(skin as usize));
    facts.extend(skin.map(|skin| format!("skinned to {} joints", skin.joints.len())));
    if !node.transform.scale.abs_diff_eq(glam::Vec3::ONE, 1e-3) {
        facts.push(format!("scale {:?}", node.transform.scale.to_array().map(rounded)));
    }
    facts.extend(node.camera.as_ref().map(|camera| format!("{} camera", camera.projection.as_str())));
    facts.extend(node.light.as_ref().map(|light| {
        let unit = if light.kind == LightKind::Sun { "lux" } else { "cd" };
        format!("{} light of {} {unit}", light.kind.as_str(), rounded(light.intensity))
    }));
    facts.extend(node.custom.iter().map(|(name, value)| format!("{name} = {}", json!(value))));
    if facts.is_empty() { node.name.clone() } else { format!("{}: {}", node.name, facts.join("; ")) }
}

fn describe_mesh(mesh: &Mesh) -> String {
    let shapes = match mesh.triangle_count() {
        0 => format!("{} lines", mesh.corner_count() / 2),
        triangles => format!("{triangles} triangles"),
    };
    let streams: Vec<_> =
        mesh.streams.iter().map(|stream| format!("{}:{}", stream.name, stream.width)).collect();
    let mut text = format!("{} vertices, {shapes}; streams {}", mesh.vertex_count(), streams.join(" "));
    if !mesh.morphs.is_empty() {
        let names: Vec<_> = mesh.morphs.iter().map(|target| target.name.as_str()).collect();
        text += &format!("; morphs {}", names.join(", "));
    }
    if !mesh.lods.is_empty() {
        text += &format!("; {} simpler levels", mesh.lods.len());
    }
    text
}
