//! A 3D game engine for jam and indie teams.
//!
//! An [`Engine`] has a [`Scene`] of nodes. A [`NodeDesc`] goes in and a [`Handle`] comes out. Space is in metres
//! and right-handed, with +Y up, +Z forward and −X to the right; cameras and lights face +Z too.
//!
//! ```
//! use maquette::{Camera, Engine, NodeDesc, glam::Vec3};
//!
//! let mut engine = Engine::new();
//! engine.set_size(160, 90);
//! let scene = engine.scene();
//! scene.spawn(NodeDesc::new().camera(Camera::default()).position(Vec3::new(1.0, 1.0, -2.0)).looking_at(Vec3::ZERO))?;
//! let cube = scene.spawn(NodeDesc::new().mesh("builtin:cube").param("base_color", [1.0, 0.1, 0.1, 1.0]))?;
//!
//! let [red, green, _] = engine.screenshot()?.pixel(80, 45).unwrap();
//! assert!(red > green);
//! assert_eq!(engine.pick(80, 45)?.unwrap().node, cube);
//! # Ok::<(), maquette::Problem>(())
//! ```
//!
//! [`run`] shows the same scene in a window. Artists' files are cooked by `maquette cook` and then read through
//! [`Assets::mount`]; [`play`] does all of that for a game's folder.
//!
//! The examples on other pages leave out `use maquette::{glam::*, *}`, and the making of `engine` and its `scene`.
//!
//! # What stays supported
//!
//! A program that keeps to these docs works with every later version. Structs and enums marked `#[non_exhaustive]`
//! may grow. Items that the docs do not show are internal and may change, as are the traits of other crates than the
//! standard library that these types happen to implement. An [`Engine`] stays on the thread that made it.

pub use glam;
pub use maquette_assets::{Asset, AssetKind, Assets, Preload};
pub use maquette_audio::{Mixer, Voice};
pub use maquette_core::{Bounds, Handle, Ray};
pub use maquette_format::{
    Align, Anchor, Bar, Button, Fill, Flow, Font, HudImage, Label, Layout, Panel, Slider, Text,
};
pub use maquette_format::{
    Animation, Antialias, Blend, Camera, Character, CharacterShape, Clip, ColorSpace, Construct, Cull,
    DebugView, Environment, Falloff, Filter, Fog, Game, Image, Level, Light, LightKind, Material, Mesh,
    Model, Named, NodeDesc, Override, Param, Problem, ProblemKind, Projection, Quality, Ref, Result,
    Severity, Shader, Shadows, Sky, Ssao, Texture, Tonemap, Value, VoxelWorld, Window, Wrap,
};
pub use maquette_format::{
    Audio, EmitterShape, Gradient, ParticleFacing, ParticleSpace, Particles, Ramp, Sound,
};
pub use maquette_format::{Axis, Body, BodyKind, Collider, ColliderShape, Follow};
pub use maquette_format::{Behavior, Props, Script};
pub use maquette_physics::{Contact, Moved, Physics, PhysicsEvent, PhysicsEventKind, Query};
pub use maquette_render::{Backend, Stats};
pub use maquette_runtime::{Engine, Input, Pick, Picture, TICK};
pub use maquette_runtime::{Hud, HudEvent, HudEventKind, Rect};
pub use maquette_scene::Ease;
pub use maquette_scene::{AnimationEvent, Animator, Block, Hit, Node, Scene};
pub use maquette_voxel::line as block_line;

/// Has the engine run its nodes' Luau scripts at the end of each [tick](Engine::tick). [`run`] calls it. A program that
/// calls neither links no Luau.
///
/// ```
/// use maquette::{Engine, NodeDesc, Script};
///
/// let mut engine = Engine::new();
/// maquette::use_scripts(&mut engine);
/// let source = "return { update = function(self) self.node.position += vector.create(0, self.speed, 0) end }";
/// let rise = engine.scene().assets().add("rise.luau", Script::new(source))?;
/// let node = engine.scene().spawn(NodeDesc::new().script(&rise).prop("speed", 2))?;
/// engine.tick();
/// assert_eq!(engine.scene().world_position(node).unwrap().y, 2.0);
/// # Ok::<(), maquette::Problem>(())
/// ```
pub fn use_scripts(engine: &mut Engine) {
    maquette_script::Scripts::of(engine);
}

/// Shows the engine's scene in a window with the game's name and settings, and calls `update` once a tick, until
/// the window is closed, the game [quits](Engine::quit) or `update` fails. Problems that do not stop the game
/// are written to standard error. A program can call it once, from its main thread. On macOS, Quit ends the program
/// without a return, once the settings and the recording are written.
///
/// The run gets a new [seed](Engine::seed) and the real [clock](Engine::clock), and is
/// [recorded](Engine::record) in the game's [data folder](Engine::use_data_folder_of). If the engine is
/// [replaying](Engine::replay), the window closes when that ends.
///
/// ```no_run
/// use maquette::{Engine, Game, NodeDesc, glam::Quat};
///
/// let mut engine = Engine::new();
/// let cube = engine.scene().spawn(NodeDesc::new().mesh("builtin:cube"))?;
/// maquette::run(&mut engine, &Game::default().name("Spin"), |engine| {
///     let angle = engine.time() as f32;
///     engine.scene().set_rotation(cube, Quat::from_rotation_y(angle))
/// })?;
/// # Ok::<(), maquette::Problem>(())
/// ```
pub fn run(
    engine: &mut Engine,
    game: &Game,
    mut update: impl FnMut(&mut Engine) -> Result<()>,
) -> Result<()> {
    use_scripts(engine);
    let outcome = maquette_window::run(engine, game, &Default::default(), &mut update);
    outcome.and(engine.finish_recording())
}

/// The whole `main` of a game that has a `maquette.toml`: it takes the flags of `maquette run`, loads the `start`
/// level, calls `start`, and then calls what that returns once a tick. A crash writes a log.
///
/// Until it is packed, the program plays what `maquette cook` wrote in the game's folder, and reloads what
/// `maquette cook --watch` changes. `maquette pack --player` ships it, with patches and mods as for any game.
///
/// ```no_run
/// use maquette::{Engine, NodeDesc, glam::Quat};
///
/// fn main() -> std::process::ExitCode {
///     maquette::play(|engine| {
///         let cube = engine.scene().spawn(NodeDesc::new().mesh("builtin:cube"))?;
///         Ok(move |engine: &mut Engine| {
///             let angle = engine.time() as f32;
///             engine.scene().set_rotation(cube, Quat::from_rotation_y(angle))
///         })
///     })
/// }
/// ```
pub fn play<Update: FnMut(&mut Engine) -> Result<()>>(
    start: impl FnOnce(&mut Engine) -> Result<Update>,
) -> std::process::ExitCode {
    maquette_player::main_with(start)
}

/// Compiles the manual's game.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust.md")]
struct GamesInRust;
