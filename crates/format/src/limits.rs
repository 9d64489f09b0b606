//! Limits of size and depth, set well above real use. Past one, the input is refused by name.

/// Nodes on the way from a root to its deepest descendant.
pub const NODE_DEPTH: usize = 4096;
/// Nodes in one scene, level or model.
pub const NODES: usize = 2_000_000;
/// Constructs inside one another.
pub const CONSTRUCT_DEPTH: usize = 32;
/// Lists and tables inside one another in a [`Value`](crate::Value).
pub const VALUE_DEPTH: usize = 32;
/// Items in one list of a cooked asset. Vertices, pixels and keys are bytes, and count as one item together.
pub const LIST_ITEMS: usize = NODES;
/// Numbers, texts, lists and maps in one cooked asset.
pub const ASSET_ITEMS: usize = 1 << 26;
pub const MESH_VERTICES: usize = 1 << 24;
pub const MESH_INDICES: usize = 3 << 24;
pub const MESH_STREAMS: usize = 64;
pub const MORPH_TARGETS: usize = 1024;
/// Sets of four joints and weights that move one vertex.
pub const INFLUENCE_SETS: usize = 2;
/// Pixels along one side of an image.
pub const IMAGE_SIDE: u32 = 16384;
/// Fields in a shader's `Streams`.
pub const SHADER_STREAMS: usize = 32;
/// Streams that `surface` reads, other than `position` and `normal`, plus the fields of `Varyings`.
pub const SHADER_INTERPOLANTS: usize = 12;
pub const SHADER_TEXTURES: usize = 10;
/// Numbers in a shader's `Params`.
pub const SHADER_PARAM_FLOATS: usize = 1024;
/// Entries in one table of parameters, textures, material slots or custom properties.
pub const TABLE_ENTRIES: usize = 4096;
/// Bytes in a shader with all that it imports.
pub const SHADER_BYTES: usize = 1 << 20;
/// Files that one shader imports, directly or not.
pub const SHADER_IMPORTS: usize = 256;
/// Imports on the way from a shader to a file that it takes in.
pub const SHADER_IMPORT_DEPTH: usize = 32;
/// Top-level declarations in a shader with all that it imports.
pub const SHADER_DECLARATIONS: usize = 2048;
/// Operators and `else`s in one chain, where each open bracket counts as four.
pub const SHADER_NESTING: usize = 256;
/// Bytes in a font file.
pub const FONT_BYTES: usize = 64 << 20;
/// Bytes of one text that are shown.
pub const TEXT_BYTES: usize = 1 << 16;
/// Fonts that one text tries.
pub const TEXT_FONTS: usize = 16;
/// Samples a second in a recording.
pub const AUDIO_RATES: std::ops::RangeInclusive<u32> = 1000..=384_000;
/// Samples in each channel of a recording: 93 minutes at 48 kHz.
pub const AUDIO_FRAMES: usize = 1 << 28;
/// Keys in a ramp or a gradient.
pub const RAMP_KEYS: usize = 64;
/// Particles of one emitter. Past it, the oldest make room.
pub const EMITTER_PARTICLES: usize = 1 << 20;
/// Particles that all emitters together have room for.
pub const PARTICLES: usize = 1 << 22;

pub const SCRIPT_BYTES: usize = 4 << 20;
/// Calls, returns and turns of loops, before a script must return or wait. The engine's functions count as several.
pub const SCRIPT_STEPS: i64 = 20_000_000;
/// Bytes that all scripts hold together.
pub const SCRIPT_MEMORY: usize = 512 << 20;
/// Nodes in a scene to which a script may add more.
pub const SCRIPT_NODES: usize = 300_000;
/// Timers and coroutines that wait.
pub const SCRIPT_TASKS: usize = 200_000;
/// Values in one table that a script hands to the engine.
pub const SCRIPT_VALUES: usize = 1_000_000;
/// Ticks in one play test: an hour.
pub const TEST_TICKS: u64 = 216_000;
