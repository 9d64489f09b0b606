//! Each kind of misuse has its code and its message, and changes nothing.

use std::{
    ptr::{null, null_mut},
    thread,
};

use crate::calls::*;

#[test]
fn null_and_misaligned_pointers_and_bad_text_are_named() {
    let stage = Stage::new();
    let (node, latin) = (stage.spawn("{}"), c"caf\xe9".as_ptr());
    unsafe {
        fails(maq_create_engine(null(), null_mut()), MAQ_ERROR_POINTER, "`engine` is a null pointer");
        fails(maq_set_number(node, null(), 1.0), MAQ_ERROR_POINTER, "`path`");
        fails(maq_set_floats(node, c"position".as_ptr(), null(), 3), MAQ_ERROR_POINTER, "`values`");
        fails(maq_get_floats(node, c"position".as_ptr(), null_mut(), 3), MAQ_ERROR_POINTER, "`values`");
        fails(maq_get_children(stage.0, null_mut(), 1, &mut 0), MAQ_ERROR_POINTER, "`nodes`");
        fails(maq_read_pixels(stage.0, null_mut(), null_mut(), null_mut()), MAQ_ERROR_POINTER, "`rgba`");
        fails(maq_look_at(node, [0.0_f32; 4].as_ptr().byte_add(1)), MAQ_ERROR_POINTER, "not aligned");
        fails(
            maq_set_text(node, c"name".as_ptr(), latin),
            MAQ_ERROR_UTF8,
            "`value` is not UTF-8 from byte 3",
        );
        fails(maq_mount(stage.0, latin), MAQ_ERROR_UTF8, "`path`");
        fails(maq_load_level(stage.0, latin), MAQ_ERROR_UTF8, "`name`");
        fails(maq_spawn(stage.0, latin, null_mut()), MAQ_ERROR_UTF8, "`properties`");
    }
}

#[test]
fn unknown_properties_and_wrong_values_are_refused() {
    let stage = Stage::new();
    let (node, asset) = (stage.spawn(r#"{"light": {}}"#), stage.make("material", "a", "{}"));
    let before = get(stage.0, "state_hash");
    let (deep_path, deep_json) = (format!("custom{}", ".a".repeat(100_000)), "[".repeat(100_000));
    for (object, path, json, code, words) in [
        (node, "light.intensty", "1", MAQ_ERROR_PROPERTY, "did you mean `intensity`"),
        (node, "", r#"{"name": "a", "postion": [1, 2, 3]}"#, MAQ_ERROR_PROPERTY, "did you mean `position`"),
        (node, "forward", "[0, 0, 1]", MAQ_ERROR_PROPERTY, "can only be read"),
        (node, "position", "\"up\"", MAQ_ERROR_VALUE, "`position`: expected three numbers"),
        (node, "position", "[1e39, 0, 0]", MAQ_ERROR_VALUE, "not a finite number"),
        (node, "params.a", "[1, 2, 3, 4, 5]", MAQ_ERROR_VALUE, "`params.a`"),
        (node, "light.intensity", "-1", MAQ_ERROR_VALUE, "out of range"),
        (node, "light.kind", "\"snu\"", MAQ_ERROR_VALUE, "did you mean \"sun\""),
        (node, "mesh", "\"builtin:cub\"", MAQ_ERROR_NOT_FOUND, "did you mean builtin:cube"),
        (node, "name", "{name: 1}", MAQ_ERROR_VALUE, "line 1 column 2"),
        (node, &deep_path, "1", MAQ_ERROR_LIMIT, "steps"),
        (node, "custom.a", &deep_json, MAQ_ERROR_VALUE, "too deeply"),
        (stage.0, "sise", "[1, 1]", MAQ_ERROR_PROPERTY, "did you mean `size`"),
        (stage.0, "size", "[0, 1]", MAQ_ERROR_VALUE, "from 1 to 16384"),
        (stage.0, "environment.blom", "1", MAQ_ERROR_PROPERTY, "did you mean `bloom`"),
        (stage.0, "seed", "0.5", MAQ_ERROR_VALUE, "whole number"),
        (stage.0, "ticks", "1", MAQ_ERROR_PROPERTY, "can only be read"),
        (asset, "name", "\"b\"", MAQ_ERROR_PROPERTY, "can only be read"),
    ] {
        fails(set(object, path, json), code, words);
    }
    unsafe {
        fails(maq_set_number(node, c"custom.a".as_ptr(), f64::NAN), MAQ_ERROR_VALUE, "not a finite number");
        fails(maq_set_number(node, c"name".as_ptr(), 1.0), MAQ_ERROR_VALUE, "expected text");
        fails(maq_get_number(node, c"position".as_ptr(), &mut 0.0), MAQ_ERROR_VALUE, "found a list of 3");
        fails(maq_get_number(node, c"light.range".as_ptr(), &mut 0.0), MAQ_ERROR_NOT_FOUND, "is unset");
        fails(maq_get_number(node, c"ligth.range".as_ptr(), &mut 0.0), MAQ_ERROR_PROPERTY, "`light`");
        fails(
            maq_get_number(stage.0, c"environment.fog.densty".as_ptr(), &mut 0.0),
            MAQ_ERROR_PROPERTY,
            "`density`",
        );
        fails(maq_get_text(node, c"visible".as_ptr(), &mut null()), MAQ_ERROR_VALUE, "expected text");
        fails(
            maq_get_floats(node, c"rotation".as_ptr(), [0.0; 3].as_mut_ptr(), 3),
            MAQ_ERROR_VALUE,
            "a list of 4",
        );
        fails(maq_spawn(node, c"[]".as_ptr(), null_mut()), MAQ_ERROR_VALUE, "expected an object");
        fails(
            maq_open_window(stage.0, c"{\"titel\": 1}".as_ptr()),
            MAQ_ERROR_PROPERTY,
            "did you mean `title`",
        );
        fails(maq_send_input(stage.0, c"key:w".as_ptr(), f32::INFINITY, 0.0), MAQ_ERROR_VALUE, "finite");
        let zero = [0.0; 3];
        fails(
            maq_raycast(stage.0, zero.as_ptr(), zero.as_ptr(), 1.0, null(), &mut null()),
            MAQ_ERROR_VALUE,
            "direction",
        );
    }
    assert_eq!(get(stage.0, "state_hash"), before);
}

#[test]
fn counts_are_checked_before_anything_is_read() {
    let (stage, few) = (Stage::new(), [0.0; 9]);
    let mesh = |layout: &str, floats, indices: &[u32], count| unsafe {
        let (name, layout) = (c"a".as_ptr(), c(layout));
        maq_make_mesh(
            stage.0,
            name,
            layout.as_ptr(),
            few.as_ptr(),
            floats,
            indices.as_ptr(),
            count,
            null(),
            null_mut(),
        )
    };
    fails(mesh("position:3", usize::MAX, &[], 0), MAQ_ERROR_LIMIT, "`floats`");
    fails(mesh("position:3", 9, &[], usize::MAX / 4 + 1), MAQ_ERROR_LIMIT, "`indices`");
    fails(mesh("position:3", 8, &[], 0), MAQ_ERROR_VALUE, "whole vertices");
    fails(mesh("position:3", 9, &[0, 1, 3], 3), MAQ_ERROR_VALUE, "index 3");
    fails(mesh("uv:3", 9, &[], 0), MAQ_ERROR_VALUE, "no `position`");
    for layout in ["", "position", "position:0", "position:5", ":3", "position:3 position:3"] {
        fails(mesh(layout, 9, &[], 0), MAQ_ERROR_VALUE, "`layout`");
    }
    let image = |width, height, count| unsafe {
        maq_make_image(stage.0, c"a".as_ptr(), width, height, few.as_ptr().cast(), count, null(), null_mut())
    };
    fails(image(1 << 31, 1 << 31, 0), MAQ_ERROR_VALUE, "0 bytes do not make");
    fails(image(1 << 15, 1 << 14, 1 << 31), MAQ_ERROR_LIMIT, "`rgba`");
    fails(image(0, 0, 0), MAQ_ERROR_LIMIT, "1 to 16384");
    fails(
        unsafe { maq_set_floats(stage.0, c"size".as_ptr(), few.as_ptr(), usize::MAX) },
        MAQ_ERROR_LIMIT,
        "`values`",
    );
}

#[test]
fn a_handle_works_only_as_what_it_is_in_its_own_engine_while_that_lives() {
    let (first, other) = (Stage::new(), Stage::new());
    let (engine, node, asset) = (first.0, first.spawn("{}"), first.make("material", "a", "{}"));
    fails(maq_tick(0), MAQ_ERROR_HANDLE, "expected an engine, found the null handle");
    fails(maq_tick(node), MAQ_ERROR_HANDLE, "expected an engine, found the handle of a node");
    fails(
        maq_set_parent(node, asset),
        MAQ_ERROR_HANDLE,
        "expected an engine or a node, found the handle of an asset",
    );
    fails(maq_despawn(node & 0xffff_ffff), MAQ_ERROR_HANDLE, "64 bits");
    fails(maq_set_parent(node, other.spawn("{}")), MAQ_ERROR_HANDLE, "different engines");

    drop(first);
    // One of these takes the first one's place, and fills the same slots.
    let later = [(); 4].map(|()| Stage::new());
    later.iter().for_each(|stage| _ = (stage.spawn("{}"), stage.make("material", "a", "{}")));
    fails(maq_destroy_engine(engine), MAQ_ERROR_HANDLE, "has been destroyed");
    fails(maq_release_asset(asset), MAQ_ERROR_HANDLE, "its engine destroyed");
    let mut parent = 7;
    fails(unsafe { maq_get_parent(node, &raw mut parent) }, MAQ_ERROR_HANDLE, "its engine destroyed");
    assert_eq!(parent, 0);
}

#[test]
fn another_thread_is_refused_and_has_its_own_engines_and_errors() {
    let stage = Stage::new();
    let (engine, node) = (stage.0, stage.spawn("{}"));
    fails(maq_tick(0), MAQ_ERROR_HANDLE, "null handle");
    let other = thread::spawn(move || {
        assert_eq!(read(maq_last_error()), "");
        let own = Stage::new();
        ok(maq_tick(own.0));
        for result in [maq_tick(engine), maq_despawn(node), maq_destroy_engine(engine)] {
            fails(result, MAQ_ERROR_THREAD, "the thread that made the engine");
        }
    });
    other.join().unwrap();
    assert!(read(maq_last_error()).contains("null handle"));
    assert_eq!((get(engine, "ticks"), get(engine, "nodes")), (0.into(), 1.into()));
}

#[test]
fn a_panic_stops_at_the_boundary_and_locks_only_its_engine() {
    let (stage, other) = (Stage::new(), Stage::new());
    let node = stage.spawn("{}");
    fails(with_engine(stage.0, |_| panic!("out of {}", "cheese")), MAQ_ERROR_BUG, "out of cheese");
    fails(maq_despawn(node), MAQ_ERROR_BUG, "destroy it");
    ok(maq_tick(other.0));
    ok(maq_destroy_engine(stage.0));
}

#[test]
fn a_call_from_inside_a_call_is_refused() {
    let stage = Stage::new();
    ok(with_engine(stage.0, |_| {
        fails(maq_tick(stage.0), MAQ_ERROR_THREAD, "in the middle of another call");
        fails(maq_destroy_engine(stage.0), MAQ_ERROR_THREAD, "in the middle of another call");
        Ok(())
    }));
}

#[test]
fn a_long_message_is_cut_between_letters() {
    let stage = Stage::new();
    for lead in ["", "a", "aa"] {
        let path = c(lead.to_owned() + &"獅".repeat(5000));
        fails(unsafe { maq_find(stage.0, path.as_ptr(), &mut 0) }, MAQ_ERROR_NOT_FOUND, "獅");
    }
}
