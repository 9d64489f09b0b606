//! Every function, in a seeded random order, with good and bad arguments. A model of which handles are alive says
//! which calls must be refused for their handle, and which must not.

use std::{
    collections::{BTreeMap, BTreeSet},
    ffi::{CStr, CString, c_char},
    ptr::{null, null_mut},
};

use fastrand::Rng;

use crate::{calls::*, game::Game};

#[derive(Clone, Copy, PartialEq, Debug)]
enum Kind {
    Engine,
    Node,
    Asset,
}

const ENGINE: &[Kind] = &[Kind::Engine];
const NODE: &[Kind] = &[Kind::Node];
const PLACE: &[Kind] = &[Kind::Engine, Kind::Node];
const ANY: &[Kind] = &[Kind::Engine, Kind::Node, Kind::Asset];

const PATHS: &[&CStr] = &[
    c"",
    c"name",
    c"position",
    c"rotation",
    c"scale",
    c"visible",
    c"mesh",
    c"model",
    c"material",
    c"light",
    c"camera",
    c"light.intensity",
    c"light.shadows",
    c"camera.fov",
    c"params.base_color",
    c"params.roughness",
    c"custom.a",
    c"body",
    c"body.velocity",
    c"collider",
    c"collider.size",
    c"character",
    c"animation.speed",
    c"text.value",
    c"euler",
    c"bounds",
    c"world_position",
    c"world_matrix",
    c"environment.exposure",
    c"paused",
    c"time_scale",
    c"state_hash",
    c"progress",
    c"..",
    c"light.kind.x",
];
const NAMES: &[&CStr] = &[
    c"a",
    c"b",
    c"",
    c"builtin:cube",
    c"mill.gltf",
    c"main.level.toml",
    c"Turn",
    c"stone",
    c"key:w",
    c"mouse:position",
    c"a/Hub",
];
const KINDS: &[&CStr] = &[c"material", c"script", c"shader", c"mesh", c"model", c"level"];
const NODES: &[&CStr] = &[
    c"{}",
    cr#"{"name": "a", "model": "mill.gltf"}"#,
    cr#"{"mesh": "builtin:cube", "collider": {}, "body": {}}"#,
    cr#"{"character": {}, "camera": {}}"#,
    cr#"{"voxels": "yard"}"#,
    cr#"{"script": "a"}"#,
    cr#"{"light": {"kind": 7}}"#,
];
const JSON: &[&CStr] =
    &[c"{}", c"{}", c"null", c"true", c"2", c"[1, 2, 3]", c"\"a\"", c"{\"fade\": 1}", c"{", c"return {}"];
const NUMBERS: &[f32] =
    &[0.0, 0.0, 1.0, 1.0, 1.0, -1.0, 0.5, 0.5, 3.0, 3.0, 60.0, 1e30, 1e-30, f32::NAN, f32::INFINITY];

struct Live {
    kind: Kind,
    /// What it goes with: a node's parent, or an asset's engine.
    above: maq_handle,
}

struct Player {
    rng: Rng,
    live: BTreeMap<maq_handle, Live>,
    dead: Vec<maq_handle>,
    /// The one that draws and is never destroyed, since opening a GPU is slow.
    main: maq_engine,
    game: CString,
    picture: CString,
    /// Of the call that is being made.
    has_bad_handle: bool,
    has_bad_pointer: bool,
}

impl Player {
    fn pick<T: Copy>(&mut self, among: &[T]) -> T {
        among[self.rng.usize(..among.len())]
    }

    fn engine_of(&self, handle: maq_handle) -> Option<maq_engine> {
        self.upwards(handle).last()
    }

    fn upwards(&self, handle: maq_handle) -> impl Iterator<Item = maq_handle> {
        std::iter::successors(Some(handle), |at| Some(self.live.get(at)?.above))
            .filter(|at| self.live.contains_key(at))
    }

    /// Mostly a good one, and else one that is stale, null, made up, or of any kind.
    fn handle(&mut self, kinds: &[Kind]) -> maq_handle {
        let choice = self.rng.u8(..12);
        let fits = |(_, live): &(_, &Live)| choice == 0 || kinds.contains(&live.kind);
        let among = match choice {
            1 => self.dead.clone(),
            2 => vec![0, 1, u64::MAX, self.rng.u64(..) >> 32],
            _ => self.live.iter().filter(fits).map(|(&handle, _)| handle).collect(),
        };
        let handle = self.rng.choice(among).unwrap_or(0);
        self.has_bad_handle |= self.live.get(&handle).is_none_or(|live| !kinds.contains(&live.kind));
        handle
    }

    /// An engine that may be asked to draw, or a bad handle.
    fn drawing(&mut self) -> maq_engine {
        let handle = self.handle(ENGINE);
        if self.has_bad_handle { handle } else { self.main }
    }

    fn optional(&mut self, among: &[&'static CStr]) -> *const c_char {
        match self.rng.u8(..16) {
            0 => (self.has_bad_pointer = true, c"\xff".as_ptr()).1,
            1..5 => null(),
            _ => self.pick(among).as_ptr(),
        }
    }

    fn text(&mut self, among: &[&'static CStr]) -> *const c_char {
        let is_bad = self.rng.u8(..16) == 0;
        self.has_bad_pointer |= is_bad;
        if is_bad { self.pick(&[null(), c"\xff".as_ptr()]) } else { self.pick(among).as_ptr() }
    }

    fn out<T>(&mut self, place: &mut T) -> *mut T {
        let is_null = self.rng.u8(..16) == 0;
        self.has_bad_pointer |= is_null;
        if is_null { null_mut() } else { place }
    }

    fn remove(&mut self, is_gone: impl Fn(&Self, maq_handle) -> bool) {
        let gone = Vec::from_iter(self.live.keys().copied().filter(|&handle| is_gone(self, handle)));
        self.live.retain(|handle, _| !gone.contains(handle));
        self.dead.extend(gone);
    }

    fn end(&mut self, handle: maq_handle, result: maq_result) -> maq_result {
        self.remove(|model, other| result == MAQ_OK && model.upwards(other).any(|above| above == handle));
        result
    }

    fn add(
        &mut self,
        kind: Kind,
        above: maq_handle,
        make: impl FnOnce(&mut Self, *mut u64) -> maq_result,
    ) -> maq_result {
        let mut made = 7;
        let result = make(self, &raw mut made);
        assert_eq!(made != 0, result == MAQ_OK);
        if result == MAQ_OK {
            assert!(!self.dead.contains(&made), "a handle has come back to life");
            let known = self.live.insert(made, Live { kind, above });
            assert!(known.is_none_or(|known| known.kind == Kind::Asset && known.above == above));
        }
        result
    }

    /// For the functions that give a handle.
    unsafe fn make(&mut self, function: &str, floats: [f32; 9]) -> Option<maq_result> {
        let (kind, above) = match function {
            "maq_create_engine" => (Kind::Engine, 0),
            "maq_spawn" => (Kind::Node, self.handle(PLACE)),
            _ if function.starts_with("maq_make_") || function == "maq_load_asset" => {
                (Kind::Asset, self.handle(ENGINE))
            }
            _ => return None,
        };
        Some(self.add(kind, above, |p, made| unsafe {
            match function {
                "maq_create_engine" => maq_create_engine(p.optional(JSON), made),
                "maq_spawn" => maq_spawn(above, p.optional(NODES), made),
                "maq_load_asset" => maq_load_asset(above, p.text(KINDS), p.text(NAMES), made),
                "maq_make_asset" => maq_make_asset(above, p.text(KINDS), p.text(NAMES), p.text(JSON), made),
                "maq_make_image" => {
                    let (name, side, count) =
                        (p.text(NAMES), p.pick(&[2, 2, 0, u32::MAX]), p.pick(&[16, 16, usize::MAX]));
                    maq_make_image(
                        above,
                        name,
                        side,
                        side,
                        floats.as_ptr().cast(),
                        count,
                        p.optional(JSON),
                        made,
                    )
                }
                _ => {
                    let (name, layout, count) =
                        (p.text(NAMES), p.text(&[c"position:3"]), p.pick(&[9, 9, 9, 0, 4, usize::MAX]));
                    maq_make_mesh(
                        above,
                        name,
                        layout,
                        floats.as_ptr(),
                        count,
                        null(),
                        0,
                        p.optional(JSON),
                        made,
                    )
                }
            }
        }))
    }

    unsafe fn call(&mut self, function: &str) -> maq_result {
        let mut floats: [f32; 9] = std::array::from_fn(|_| self.pick(NUMBERS));
        let ([x, y, ..], cell) = (floats, self.pick(&[0, 1, -1, i32::MAX, i32::MIN]));
        if let Some(result) = unsafe { self.make(function, floats) } {
            return result;
        }
        let (p, vector, count) = (self, floats.as_mut_ptr(), cell.unsigned_abs().min(3) as usize);
        unsafe {
            match function {
                "maq_destroy_engine" | "maq_despawn" | "maq_release_asset" => {
                    let (kind, end): (_, extern "C" fn(_) -> _) = match function {
                        "maq_despawn" => (Kind::Node, maq_despawn),
                        "maq_release_asset" => (Kind::Asset, maq_release_asset),
                        _ => (Kind::Engine, maq_destroy_engine),
                    };
                    let handle = Some(p.handle(&[kind])).filter(|&handle| handle != p.main).unwrap_or(0);
                    p.has_bad_handle |= handle == 0;
                    p.end(handle, end(handle))
                }
                "maq_load_level" => {
                    let engine = p.handle(ENGINE);
                    let result = maq_load_level(engine, p.optional(NAMES));
                    let is_its_node =
                        |p: &Self, it| p.live[&it].kind == Kind::Node && p.engine_of(it) == Some(engine);
                    p.remove(|p, handle| result == MAQ_OK && is_its_node(p, handle));
                    result
                }
                "maq_set_parent" => {
                    let (node, parent) = (p.handle(NODE), p.handle(PLACE));
                    p.has_bad_handle |= p.engine_of(node) != p.engine_of(parent);
                    let result = maq_set_parent(node, parent);
                    assert_eq!(
                        result == MAQ_OK,
                        !p.has_bad_handle && p.upwards(parent).all(|above| above != node)
                    );
                    p.live
                        .get_mut(&node)
                        .filter(|_| result == MAQ_OK)
                        .into_iter()
                        .for_each(|live| live.above = parent);
                    result
                }
                "maq_get_parent" => {
                    let (node, mut parent) = (p.handle(NODE), 0);
                    let result = maq_get_parent(node, p.out(&mut parent));
                    assert_eq!(parent, if result == MAQ_OK { p.live[&node].above } else { 0 });
                    result
                }
                // No window may really open here.
                "maq_open_window" => {
                    maq_open_window(p.handle(ENGINE), p.pick(&[c"{", c"{\"size\": 0}"]).as_ptr())
                }
                "maq_attach_window" => maq_attach_window(
                    p.handle(ENGINE),
                    p.text(&[c"xlib", c"win32", c"a"]),
                    null_mut(),
                    0,
                    1,
                    1,
                    null(),
                ),
                "maq_close_window" => maq_close_window(p.handle(ENGINE)),
                "maq_mount" => maq_mount(p.handle(ENGINE), p.game.as_ptr()),
                "maq_find" => maq_find(p.handle(PLACE), p.text(NAMES), p.out(&mut 0)),
                "maq_get_children" => {
                    maq_get_children(p.handle(PLACE), [0; 3].as_mut_ptr(), count, p.out(&mut 0))
                }
                "maq_set_number" => maq_set_number(p.handle(ANY), p.text(PATHS), x.into()),
                "maq_set_bool" => maq_set_bool(p.handle(ANY), p.text(PATHS), cell),
                "maq_set_floats" => {
                    maq_set_floats(p.handle(ANY), p.text(PATHS), vector, p.pick(&[0, 1, 3, 3, 4, usize::MAX]))
                }
                "maq_set_text" => maq_set_text(p.handle(ANY), p.text(PATHS), p.text(NAMES)),
                "maq_set_json" => maq_set_json(p.handle(ANY), p.text(PATHS), p.text(JSON)),
                "maq_get_number" => maq_get_number(p.handle(ANY), p.text(PATHS), p.out(&mut 0.0)),
                "maq_get_floats" => maq_get_floats(p.handle(ANY), p.text(PATHS), vector, count),
                "maq_get_text" => maq_get_text(p.handle(ANY), p.text(PATHS), p.out(&mut null())),
                "maq_get_json" => maq_get_json(p.handle(ANY), p.text(PATHS), p.out(&mut null())),
                "maq_look_at" => maq_look_at(p.handle(NODE), vector),
                "maq_move" => maq_move(p.handle(NODE), vector, p.pick(&[null_mut(), &mut null()])),
                "maq_play" => maq_play(p.handle(NODE), p.optional(&[c"Turn", c"a"]), p.optional(JSON)),
                "maq_get_block" => maq_get_block(p.handle(NODE), cell, 0, cell, p.out(&mut null())),
                "maq_set_block" => {
                    maq_set_block(p.handle(NODE), cell, 0, 0, p.text(&[c"stone", c"air", c"["]))
                }
                "maq_pick" => maq_pick(p.drawing(), cell as u32, 0, p.out(&mut null())),
                "maq_camera_ray" => maq_camera_ray(p.handle(ENGINE), x, y, vector, vector),
                "maq_raycast" => {
                    let options = p.optional(&[c"{\"solid\": true}"]);
                    maq_raycast(p.handle(ENGINE), vector, vector.add(3), x, options, p.out(&mut null()))
                }
                "maq_send_input" => maq_send_input(p.handle(ENGINE), p.text(NAMES), x, y),
                "maq_get_input" => maq_get_input(p.handle(ENGINE), p.text(NAMES), p.out(&mut null())),
                "maq_begin_frame" => maq_begin_frame(p.handle(ENGINE), p.out(&mut 0)),
                "maq_tick" => maq_tick(p.handle(ENGINE)),
                "maq_poll_event" => maq_poll_event(p.handle(ENGINE), p.out(&mut null())),
                "maq_draw" => maq_draw(p.drawing()),
                "maq_read_pixels" => maq_read_pixels(p.drawing(), p.out(&mut null()), null_mut(), &mut 0),
                "maq_save_png" => maq_save_png(p.drawing(), p.picture.as_ptr()),
                _ => panic!("this test does not call {function}"),
            }
        }
    }
}

/// How often a function is called, beside the others.
fn weight(function: &str) -> usize {
    match function {
        "maq_version" | "maq_last_error" => 0,
        "maq_pick" | "maq_draw" | "maq_read_pixels" | "maq_save_png" => 1,
        "maq_create_engine" | "maq_destroy_engine" | "maq_load_level" => 2,
        "maq_spawn" | "maq_set_floats" => 100,
        _ => 40,
    }
}

#[test]
fn calls_in_any_order_with_any_handles_are_refused_exactly_when_they_should_be() {
    use maquette_testing::saves::{Layout, Save};
    let game = Game::windmill().write("assets/main.level.toml", "[nodes.a]\nmodel = 'mill.gltf'");
    Save::default()
        .fill([0, 0, 0], [2, 0, 2], "stone")
        .write(&game.root().join("assets/yard"), Layout::Modern);
    let (game, names, mut worked) = (game.cooked(), crate::header::function_names(), BTreeSet::new());
    let functions = Vec::from_iter(names.iter().flat_map(|name| vec![name.as_str(); weight(name)]));
    let seeds = std::env::var("MAQUETTE_SEEDS").map_or(2, |count| count.parse().unwrap());
    for seed in 0..seeds {
        let stage = Stage::new();
        let mut player = Player {
            rng: Rng::with_seed(seed),
            live: [(stage.0, Live { kind: Kind::Engine, above: 0 })].into(),
            dead: Vec::new(),
            main: stage.0,
            game: c(game.root().display()),
            picture: c(game.root().join("a.png").display()),
            has_bad_handle: false,
            has_bad_pointer: false,
        };
        for step in 0..10_000 {
            let function = player.pick(&functions);
            (player.has_bad_handle, player.has_bad_pointer) = (false, false);
            // So that a message which a failure did not write shows.
            unsafe { maq_create_engine(c"{\"old_message\": 1}".as_ptr(), &mut 0) };
            let (result, message) = (unsafe { player.call(function) }, read(maq_last_error()));
            let is_right = match result {
                MAQ_ERROR_HANDLE => player.has_bad_handle,
                MAQ_OK => !player.has_bad_handle && !player.has_bad_pointer,
                MAQ_ERROR_BUG | MAQ_ERROR_THREAD | MAQ_ERROR_DEVICE => false,
                _ => !player.has_bad_handle,
            };
            let has_message = !message.is_empty() && !message.contains("old_message");
            assert!(
                is_right && has_message == (result != MAQ_OK),
                "seed {seed}, step {step}: {function}: {result:?}: {message}"
            );
            worked.extend((result == MAQ_OK).then_some(function));
        }
        let engines = player.live.iter().filter(|(_, live)| live.kind == Kind::Engine);
        engines.for_each(|(&engine, _)| ok(maq_destroy_engine(engine)));
    }
    let never =
        Vec::from_iter(names.iter().filter(|name| weight(name) > 0 && !worked.contains(name.as_str())));
    assert_eq!(never, ["maq_attach_window", "maq_open_window"]);
}
