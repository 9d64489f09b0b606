//! Nodes, and properties by name.

use std::ptr::{null, null_mut};

use maquette_format::{
    Environment, NodeDesc,
    property::{Property, Type},
};
use serde_json::json;

use crate::calls::*;

/// The path of each field in the table, at any depth.
fn paths(kind: &Type, prefix: &str) -> Vec<String> {
    match kind {
        Type::Optional(inner) => paths(inner, prefix),
        Type::Component { fields, .. } => Vec::from_iter(fields().iter().flat_map(|field| {
            let path = format!("{prefix}{}", field.name);
            paths(&field.kind, &format!("{path}.")).into_iter().chain([path])
        })),
        _ => Vec::new(),
    }
}

#[test]
fn every_property_in_the_table_can_be_read_and_written_back() {
    let stage = Stage::new();
    let parts = ["camera", "light", "collider", "body", "character", "text", "panel", "particles", "slider"];
    let node = stage.spawn(&serde_json::Value::from_iter(parts.map(|part| (part, true))).to_string());
    for (object, paths) in
        [(node, paths(&NodeDesc::kind(), "")), (stage.0, paths(&Environment::kind(), "environment."))]
    {
        assert!(paths.len() > 30);
        for path in paths {
            let value = get(object, &path);
            if !value.is_null() {
                ok(set(object, &path, &value.to_string()));
                assert_eq!(get(object, &path), value, "{path}");
            }
        }
    }
}

#[test]
fn every_property_that_the_header_names_exists() {
    let (stage, header) = (Stage::new(), crate::header::header());
    let objects = [stage.spawn("{}"), stage.0, stage.make("material", "plain", "{}")];
    let listing = header.split("// a node  ").nth(1).unwrap().split("\n\n").next().unwrap();
    let lists = Vec::from_iter(listing.split("\n// an "));
    assert_eq!(lists.len(), objects.len());
    for (object, list) in objects.into_iter().zip(lists) {
        list.split('"').skip(1).step_by(2).for_each(|path| _ = get(object, path.trim_end_matches(".NAME")));
    }
}

#[test]
fn what_one_type_sets_the_others_get() {
    let stage = Stage::new();
    let node = stage.spawn("{}");
    let matrix: [f32; 16] = std::array::from_fn(|at| at as f32);
    unsafe {
        ok(maq_set_number(node, c"light.intensity".as_ptr(), 0.1));
        ok(maq_set_text(node, c"light.kind".as_ptr(), c"spot".as_ptr()));
        ok(maq_set_text(node, c"name".as_ptr(), c"Löwe 獅".as_ptr()));
        ok(maq_set_bool(node, c"visible".as_ptr(), 0));
        ok(maq_set_bool(node, c"light.shadows".as_ptr(), 256));
        ok(maq_set_number(node, c"scale".as_ptr(), 2.0));
        ok(maq_set_floats(node, c"params.frame".as_ptr(), matrix.as_ptr(), 16));
        ok(maq_set_floats(node, c"params.heat".as_ptr(), [0.5].as_ptr(), 1));
        ok(maq_set_number(node, c"custom.gold".as_ptr(), 2_147_483_648.0));
        assert_eq!(got(|value| maq_get_number(node, c"light.shadows".as_ptr(), value)), 1.0);
        assert_eq!(got(|value| maq_get_number(node, c"params.heat".as_ptr(), value)), 0.5);
        assert_eq!(read(got(|value| maq_get_text(node, c"name".as_ptr(), value))), "Löwe 獅");
    }
    assert_eq!(get(node, "light"), json!({"kind": "spot", "intensity": 0.1, "shadows": true}));
    assert_eq!((floats(node, "scale"), floats(node, "params.frame")), ([2.0; 3], matrix));
    assert_eq!([get(node, "visible"), get(node, "custom.gold")], [json!(false), json!(2_147_483_648_u32)]);

    let copy = stage.spawn(&get(node, "").to_string());
    ok(set(node, "", r#"{"light": null, "params": {"heat": null}, "name": "a\u0000b"}"#));
    assert_eq!(
        [get(node, "light"), get(node, "params.heat"), get(node, "scale")],
        [json!(null), json!(null), json!([2, 2, 2])]
    );
    assert_eq!(read(got(|value| unsafe { maq_get_text(node, c"name".as_ptr(), value) })), "a\u{fffd}b");
    assert_eq!([get(copy, "light.kind"), get(copy, "params.heat")], [json!("spot"), json!(0.5)]);
}

#[test]
fn world_properties_follow_the_hierarchy() {
    let stage = Stage::new();
    let parent = stage.spawn(r#"{"position": [1, 2, 3], "rotation": [0, 90, 0], "scale": 2}"#);
    let child = got(|node| unsafe { maq_spawn(parent, c"{\"mesh\": \"builtin:cube\"}".as_ptr(), node) });
    ok(set(child, "position", "[0, 0, 1]"));
    // A quarter turn about +Y takes +Z to +X, and +X to -Z.
    assert_near(floats(child, "world_position"), [3.0, 2.0, 3.0]);
    assert_near(floats(child, "forward"), [1.0, 0.0, 0.0]);
    assert_near(floats(child, "right"), [0.0, 0.0, 1.0]);
    assert_near(floats(child, "up"), [0.0, 1.0, 0.0]);
    assert_near(floats(child, "world_rotation"), [0.0, 0.5_f32.sqrt(), 0.0, 0.5_f32.sqrt()]);
    assert_near(
        floats(child, "world_matrix"),
        [0, 0, -2, 0, 0, 2, 0, 0, 2, 0, 0, 0, 3, 2, 3, 1].map(|it| it as f32),
    );
    assert_near(floats(parent, "bounds"), [2.0, 1.0, 2.0, 4.0, 3.0, 4.0]);

    ok(set(child, "world_position", "[1, 2, 1]"));
    assert_near(floats(child, "position"), [1.0, 0.0, 0.0]);
    ok(set(child, "euler", "[10, 20, 30]"));
    assert_near(floats(child, "euler"), [10.0, 20.0, 30.0]);
    ok(unsafe { maq_look_at(child, [1.0, 5.0, 5.0].as_ptr()) });
    assert_near(floats(child, "forward"), [0.0, 0.6, 0.8]);
}

#[test]
fn the_hierarchy_can_be_walked_and_changed() {
    let stage = Stage::new();
    let [a, b, top] = ["a", "b", "top"].map(|name| stage.spawn(&json!({"name": name}).to_string()));
    [a, b].into_iter().for_each(|node| ok(maq_set_parent(node, top)));
    let mut children = [0; 3];
    assert_eq!(got(|count| unsafe { maq_get_children(top, null_mut(), 0, count) }), 2);
    assert_eq!(got(|count| unsafe { maq_get_children(top, children.as_mut_ptr(), 1, count) }), 2);
    assert_eq!(children, [a, 0, 0]);
    assert_eq!(
        got(|count| unsafe { maq_get_children(stage.0, children.as_mut_ptr(), usize::MAX, count) }),
        1
    );
    assert_eq!(children, [top, 0, 0]);
    assert_eq!([b, top].map(|node| got(|parent| unsafe { maq_get_parent(node, parent) })), [top, stage.0]);
    assert_eq!([stage.find("top/b"), got(|node| unsafe { maq_find(top, c"b".as_ptr(), node) })], [b, b]);
    fails(unsafe { maq_find(a, c"b".as_ptr(), children.as_mut_ptr()) }, MAQ_ERROR_NOT_FOUND, "no node \"b\"");
    fails(maq_set_parent(top, a), MAQ_ERROR_VALUE, "its own ancestor");

    ok(maq_set_parent(b, stage.0));
    ok(maq_despawn(top));
    assert_eq!(get(stage.0, "nodes"), 1);
    fails(unsafe { maq_spawn(a, null(), null_mut()) }, MAQ_ERROR_HANDLE, "has been removed");
}

#[test]
fn what_one_function_lends_outlives_calls_to_others() {
    let (stage, other) = (Stage::new(), Stage::new());
    let node = stage.spawn(r#"{"name": "kept"}"#);
    let name = got(|value| unsafe { maq_get_text(node, c"name".as_ptr(), value) });
    got(|value| unsafe { maq_get_text(other.0, c"version".as_ptr(), value) });
    get(node, "");
    ok(maq_despawn(node));
    stage.run(1);
    assert_eq!(read(name), "kept");
}
