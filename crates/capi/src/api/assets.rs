//! Assets
//!
//! Properties name an asset by its path from assets/, or by the name that it was made with. It stays in memory while
//! a node uses it or it has a handle. It has one handle at most: loading or making it again gives the same. `asset`
//! is always optional; without it, the asset stays until the engine is destroyed.

use std::{ffi::c_char, path::Path};

use maquette::{
    AssetKind, Audio, Clip, Construct, Font, Image, Level, Material, Mesh, Model, Problem, ProblemKind,
    Script, Shader, Sky,
};
use maquette_assets::BundleMount;
use maquette_bundle::{GAME_BUNDLE, Stack};
use maquette_format::{Stream, limits};
use maquette_voxel::Voxels;

use crate::{
    boundary::{Outcome, refuse},
    engines::{Object, with, with_engine},
    handles::Kind,
    maq_asset, maq_engine,
    maq_result::{self, *},
    pointers::{Out, array, optional_text, text},
    session::Session,
    values::{Options, from_json, merge, unknown_word},
};

/// Reads cooked assets from a game's folder after `maquette cook`, its .maquette/cooked folder, a folder that
/// `maquette pack` wrote, or one bundle. The last mount wins, for assets that are not loaded yet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maq_mount(engine: maq_engine, path: *const c_char) -> maq_result {
    with_engine(engine, |session| {
        let (path, scene) = (Path::new(unsafe { text("path", path) }?), session.engine.scene());
        if path.join(GAME_BUNDLE).is_file() {
            let Stack { bundles, warnings } = Stack::of_installed(path)?;
            bundles.into_iter().for_each(|bundle| scene.assets().push_mount(BundleMount(bundle)));
            warnings.into_iter().for_each(|warning| scene.report(warning));
            return Ok(());
        }
        let cooked = path.join(".maquette").join("cooked");
        if !cooked.is_dir() && path.join("maquette.toml").is_file() {
            let problem = Problem::new(
                ProblemKind::NotFound,
                "the game has not been cooked",
                "run `maquette cook` in it",
            );
            return Err(problem.in_file(path.display()).into());
        }
        Ok(scene.assets().mount(if cooked.is_dir() { &cooked } else { path })?)
    })
}

/// Replaces every node and the environment with a level's; if it fails, they stay. `name` is optional: without it,
/// it is the game's `start`. The level's scripts start at the next tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maq_load_level(engine: maq_engine, name: *const c_char) -> maq_result {
    with_engine(engine, |session| {
        let level = match unsafe { optional_text("name", name) }? {
            Some(name) => name.into(),
            None => session.game()?.start,
        };
        session.engine.scene().load_level(level)?;
        session.engine.frame_anew();
        Ok(())
    })
}

fn load<T: AssetKind>(session: &mut Session, name: &str) -> Outcome<maq_asset> {
    let assets = session.engine.scene().assets();
    let (asset, preload) = (assets.load::<T>(name)?, assets.preload::<T>(name));
    session.keep(asset, Some(preload))
}

type Load = fn(&mut Session, &str) -> Outcome<maq_asset>;

const KINDS: [(&str, Load); 13] = [
    ("mesh", load::<Mesh>),
    ("image", load::<Image>),
    ("material", load::<Material>),
    ("shader", load::<Shader>),
    ("model", load::<Model>),
    ("clip", load::<Clip>),
    ("construct", load::<Construct>),
    ("level", load::<Level>),
    ("voxels", load::<Voxels>),
    ("sky", load::<Sky>),
    ("audio", load::<Audio>),
    ("font", load::<Font>),
    ("script", load::<Script>),
];

/// Reads an asset ahead of its use, and starts to read all that it names on other threads. `kind` is "mesh", "image",
/// "material", "shader", "model", "clip", "construct", "level", "voxels", "sky", "audio", "font" or "script".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maq_load_asset(
    engine: maq_engine,
    kind: *const c_char,
    name: *const c_char,
    asset: *mut maq_asset,
) -> maq_result {
    let asset = unsafe { Out::optional("asset", asset) };
    with_engine(engine, |session| {
        let (asset, kind, name) = unsafe { (asset?, text("kind", kind)?, text("name", name)?) };
        let Some((_, load)) = KINDS.iter().find(|known| known.0 == kind) else {
            return unknown_word("kind", kind, &KINDS.map(|known| known.0));
        };
        load(session, name).map(|handle| asset.put(handle))
    })
}

fn add<T: AssetKind>(session: &mut Session, name: &str, made: T) -> Outcome<maq_asset> {
    let asset = session.engine.scene().assets().add(name, made)?;
    session.keep(asset, None)
}

/// Makes an asset from text: a "material" from the fields of a *.material.toml as JSON, a "shader" from WGSL, or a
/// "script" from Luau. Like the next two, it replaces one of the same name, for all that use it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maq_make_asset(
    engine: maq_engine,
    kind: *const c_char,
    name: *const c_char,
    source: *const c_char,
    asset: *mut maq_asset,
) -> maq_result {
    let asset = unsafe { Out::optional("asset", asset) };
    with_engine(engine, |session| {
        let (asset, kind, name) = unsafe { (asset?, text("kind", kind)?, text("name", name)?) };
        let source = unsafe { text("source", source) }?.trim_start_matches('\u{feff}');
        let made = match kind {
            "material" => add(session, name, merge(Material::new(), &from_json("source", source)?)?),
            "script" => add(session, name, Script::new(source)),
            "shader" => {
                let shader = session.engine.scene().assets().add_shader(name, source)?;
                session.keep(shader, None)
            }
            _ => unknown_word("kind", kind, &["material", "shader", "script"]),
        };
        made.map(|handle| asset.put(handle))
    })
}

/// Each stream's name and width.
fn read_layout(layout: &str) -> Outcome<Vec<(&str, usize)>> {
    let mut streams: Vec<(&str, usize)> = Vec::new();
    let fix = "write something like \"position:3 normal:3 uv:2\", with 1 to 4 floats for each name";
    for word in layout.split([' ', ',']).filter(|word| !word.is_empty()).take(limits::MESH_STREAMS + 1) {
        let stream = word.split_once(':').and_then(|(name, width)| Some((name, width.parse().ok()?)));
        match stream {
            Some((name, width @ 1..=4))
                if !name.is_empty() && streams.iter().all(|known| known.0 != name) =>
            {
                streams.push((name, width));
            }
            _ => return refuse(MAQ_ERROR_VALUE, format!("`layout` cannot have {word:?} there"), fix),
        }
    }
    if streams.is_empty() { refuse(MAQ_ERROR_VALUE, "`layout` is empty", fix) } else { Ok(streams) }
}

/// Makes a mesh from interleaved vertices. `layout` gives each stream's name and floats, such as
/// "position:3 normal:3 uv:2"; only `position` is needed. Triangles are counter-clockwise from the front. With no
/// indices, the vertices are drawn in order. Option: lines (true for lines in place of triangles).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maq_make_mesh(
    engine: maq_engine,
    name: *const c_char,
    layout: *const c_char,
    floats: *const f32,
    float_count: usize,
    indices: *const u32,
    index_count: usize,
    options: *const c_char,
    asset: *mut maq_asset,
) -> maq_result {
    let asset = unsafe { Out::optional("asset", asset) };
    with_engine(engine, |session| {
        let (asset, name, layout) =
            unsafe { (asset?, text("name", name)?, read_layout(text("layout", layout)?)?) };
        let stride: usize = layout.iter().map(|stream| stream.1).sum();
        let floats =
            unsafe { array("floats", floats, float_count, limits::MESH_VERTICES.saturating_mul(stride)) }?;
        let indices = unsafe { array("indices", indices, index_count, limits::MESH_INDICES) }?;
        let is_lines = unsafe { Options::read(options, &["lines"]) }?.get("lines")?.unwrap_or(false);
        if !float_count.is_multiple_of(stride) {
            let cause = format!("{float_count} floats do not make whole vertices of {stride}");
            return refuse(MAQ_ERROR_VALUE, cause, "check `layout`, and count floats and not vertices");
        }

        let (mut mesh, mut start) = (if is_lines { Mesh::lines() } else { Mesh::triangles() }, 0);
        for (stream, width) in layout {
            let values = floats.chunks_exact(stride).flat_map(|vertex| &vertex[start..start + width]);
            mesh.streams.push(Stream::new(stream, width as u32, values.copied().collect()));
            start += width;
        }
        if !indices.is_empty() {
            mesh = mesh.indices(indices.iter().copied());
        }
        add(session, name, mesh).map(|handle| asset.put(handle))
    })
}

/// Makes an image, without mipmaps, from RGBA bytes row by row from the top. `byte_count` is 4 * width * height.
/// Option: color_space ("srgb", or "linear" for data).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maq_make_image(
    engine: maq_engine,
    name: *const c_char,
    width: u32,
    height: u32,
    rgba: *const u8,
    byte_count: usize,
    options: *const c_char,
    asset: *mut maq_asset,
) -> maq_result {
    let asset = unsafe { Out::optional("asset", asset) };
    with_engine(engine, |session| {
        let (asset, name) = unsafe { (asset?, text("name", name)?) };
        let space =
            unsafe { Options::read(options, &["color_space"]) }?.get("color_space")?.unwrap_or_default();
        if byte_count as u128 != 4 * u128::from(width) * u128::from(height) {
            let cause = format!("{byte_count} bytes do not make {width}x{height} pixels");
            return refuse(MAQ_ERROR_VALUE, cause, "give four bytes a pixel, with no gap between rows");
        }
        let rgba = unsafe { array("rgba", rgba, byte_count, 4 * limits::IMAGE_SIDE.pow(2) as usize) }?;
        add(session, name, Image::rgba8(width, height, space, rgba.into())).map(|handle| asset.put(handle))
    })
}

/// Ends a handle. The asset is freed once no node uses it.
#[unsafe(no_mangle)]
pub extern "C" fn maq_release_asset(asset: maq_asset) -> maq_result {
    with(asset, &[Kind::Asset], |session, object| {
        if let Object::Asset(asset) = object {
            session.release(asset);
        }
        Ok(())
    })
}
