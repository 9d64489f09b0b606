//! Primitives, nodes and controllers.

use glam::Vec4;

use super::*;

fn shown(libraries: &str) -> Import {
    Import::new(libraries, &format!("<node>{SHOW}</node>"))
}

#[test]
fn every_primitive_covers_its_area_facing_front() {
    let points = "0 0 0  4 0 0  4 4 0  0 4 0   1 1 0  2 1 0  2 2 0  1 2 0";
    for (body, triangles, area) in [
        (r#"<triangles count="2">VERTEX<p>0 1 2 <!-- cut --> 0 2 3</p></triangles>"#, 2, 16.0),
        ("<polylist>VERTEX<vcount>4 3</vcount><p>0 1 2 3 4 5 6</p></polylist>", 3, 16.5),
        ("<polygons>VERTEX<p>1 4 3 0</p><p>4 5 6</p></polygons>", 3, 4.5),
        ("<polygons>VERTEX<ph><p>0 1 2 3</p><h>4 5 6 7</h></ph></polygons>", 8, 15.0),
        ("<tristrips>VERTEX<p>0 1 3 2</p><p>4 5 7 6</p></tristrips>", 4, 17.0),
        ("<trifans>VERTEX<p>0 1 2 3</p><p>4 5 6 7</p></trifans>", 4, 17.0),
    ] {
        let import = shown(&geometry("shape", points, body));
        let found = import.measure(None);
        assert_eq!((found.triangles, found.area), (triangles, area), "{body}");
        assert!(
            import.mesh().find("normal").unwrap().data.chunks(3).all(|normal| normal[2] > 0.999),
            "{body}"
        );
    }
    for (body, corners) in
        [("<lines>VERTEX<p>0 1 2 3</p></lines>", 4), ("<linestrips>VERTEX<p>0 1 2 3</p></linestrips>", 6)]
    {
        let mesh = shown(&geometry("shape", points, body)).mesh();
        assert_eq!((mesh.triangle_count(), mesh.corner_count()), (0, corners));
    }
}

#[test]
fn inputs_become_streams_by_their_own_indices_sets_and_accessors() {
    let heat = r##"<source id="heat"><float_array id="h">99  9 0,25  9 0,5</float_array><technique_common>
<accessor source="#h" offset="1" stride="2" count="2"><param type="float"/><param name="T" type="float"/></accessor>
</technique_common></source>"##;
    let sources = floats("st", 3, "0.5 0.25 7  1 1 7") + &floats("paint", 3, "1 0 0.5") + heat;
    let inputs = [
        ("TEXCOORD", "st", 2, 5),
        ("TEXCOORD", "st", 1, 1),
        ("COLOR", "paint", 3, 0),
        ("HEAT", "heat", 2, 0),
    ]
    .map(|(semantic, id, offset, set)| {
        input(semantic, id, offset).replace("/>", &format!(r#" set="{set}"/>"#))
    })
    .concat();
    let body = format!("{sources}<triangles>VERTEX{inputs}<p>0 0 1 0  1 0 1 -1  2 0 1 0</p></triangles>");
    let mesh = shown(&geometry("shape", CORNERS, &body)).mesh();
    let first = |name| mesh.find(name).unwrap().get(0);
    assert_eq!(first("uv"), Vec4::new(0.5, 0.75, 0.0, 1.0));
    assert_eq!(first("uv1"), Vec4::new(1.0, 0.0, 0.0, 1.0));
    assert_eq!(first("color"), Vec4::new(1.0, 0.0, 0.5, 1.0));
    assert_eq!(mesh.stream_data("heat"), Some((&[0.5; 3][..], 1)));
}

#[test]
fn a_stack_applies_its_last_step_first() {
    for (stack, min, max) in [
        (
            "<translate>5 0 0</translate><rotate>0 0 1 90</rotate><scale>2 3 1</scale>",
            [2., 0., 0.],
            [5., 2., 0.],
        ),
        (
            "<scale>2 3 1</scale><rotate>0 0 1 90</rotate><translate>5 0 0</translate>",
            [-2., 15., 0.],
            [0., 18., 0.],
        ),
        ("<matrix>0 0 1 7  0 1 0 8  -1 0 0 9  0 0 0 1</matrix>", [7., 8., 8.], [7., 9., 9.]),
        ("<lookat>3 0 0  9 0 0  0 1 0</lookat>", [3., 0., 0.], [3., 1., 1.]),
        ("<skew>45  0 1 0  0 0 1</skew>", [0., 0., 0.], [1., 1., 1.]),
        ("<rotate>0 0 0 30</rotate>", [0., 0., 0.], [1., 1., 0.]),
    ] {
        Import::new(&triangle(), &format!("<node>{stack}{SHOW}</node>")).assert_bounds(None, min, max);
    }
}

#[test]
fn units_and_axes_are_converted_and_leave_no_scale() {
    for (axis, min, max) in
        [("Z_UP", [0., 0., -0.01], [0.01, 0., 0.]), ("X_UP", [-0.01, 0., 0.], [0., 0.01, 0.])]
    {
        let import = shown(&format!(
            r#"<asset><unit meter="0.01"/><up_axis> {axis} </up_axis></asset>{}"#,
            triangle()
        ));
        import.assert_bounds(None, min, max);
        assert_eq!(import.model.nodes[0].transform.scale, Vec3::ONE);
    }
}

#[test]
fn instanced_nodes_are_copied_and_share_their_mesh() {
    let library = format!(
        r##"<library_nodes><node id="a leaf">{SHOW}</node><node id="pair"><instance_node url="#a%20leaf"/>
<node><translate>0 2 0</translate><instance_node url="#a leaf"/></node></node></library_nodes>"##
    );
    let nodes = r##"<node><instance_node url="#pair"/></node><node><translate>4 0 0</translate><instance_node url="#pair"/></node>"##;
    let import = Import::new(&(triangle() + &library), nodes);
    import.assert_bounds(None, [0.0; 3], [5.0, 3.0, 0.0]);
    assert_eq!((import.measure(None).triangles, import.model.meshes.len()), (4, 1));
}

#[test]
fn a_skin_follows_the_joint_under_its_own_skeleton_from_its_bind_shape() {
    let nodes = r##"<node id="decoy"><node sid="arm"><translate>50 0 0</translate></node></node>
<node id="bones"><node sid="arm" type="JOINT"><translate>1 0 4</translate></node></node>
<node><translate>9 9 9</translate><instance_controller url="#rig"><skeleton>#bones</skeleton></instance_controller></node>"##;
    let import = Import::new(&(triangle() + &skin("shape")), nodes);
    import.assert_bounds(None, [0.0; 3], [2.0, 2.0, 4.0]);
    assert!((import.measure(None).centroid.unwrap().z - (0.0 + 4.0 + 2.0) / 3.0).abs() < 1e-5);
}

#[test]
fn each_copy_of_a_rig_follows_its_own_joints() {
    let library = r##"<library_nodes><node id="hero"><node id="arm" sid="arm"><translate>1 0 0</translate></node>
<node><instance_controller url="#rig"><skeleton>#arm</skeleton></instance_controller></node></node></library_nodes>"##;
    let nodes = [-3, 5]
        .map(|z| format!(r##"<node><translate>0 0 {z}</translate><instance_node url="#hero"/></node>"##));
    Import::new(&(triangle() + &skin("shape") + library), &nodes.concat()).assert_bounds(
        None,
        [0.0, 0.0, -3.0],
        [2.0, 2.0, 5.0],
    );
}

#[test]
fn morphs_blend_by_their_method_and_come_before_the_skin() {
    let node = r##"<node><instance_controller url="#blend"/></node>"##;
    Import::new(&(triangle() + &morph("NORMALIZED")), node).assert_bounds(None, [0.0; 3], [2.0, 1.0, 0.0]);
    Import::new(&(triangle() + &morph("RELATIVE")), node).assert_bounds(None, [0.0; 3], [2.5, 1.5, 0.0]);

    let libraries = triangle()
        + &morph("NORMALIZED")
        + &skin("blend")
        + &channel("weights(0)", "0 1", "0 1", "LINEAR", &[]);
    let import = Import::new(
        &libraries,
        r##"<node sid="arm"><translate>1 0 0</translate></node><node><instance_controller url="#rig"/></node>"##,
    );
    import.assert_bounds(None, [0.0; 3], [4.0, 2.0, 0.0]);
    import.assert_bounds(Some((0, 0.25)), [0.0; 3], [3.0, 2.0, 0.0]);
    assert_eq!(import.mesh().morphs[0].name, "wide");
}

#[test]
fn other_encodings_and_a_file_without_a_scene_are_read() {
    let text = document(&triangle(), &format!(r#"<node name="café">{SHOW}</node>"#));
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1: Vec<u8> = text.chars().map(|c| c as u8).collect();
    let padded = format!("\u{feff}\r\n{}\0\0", text.replace("<COLLADA", "<!DOCTYPE COLLADA><COLLADA"));
    for bytes in [utf16, latin1, padded.into_bytes()] {
        assert_eq!(Import::of_bytes(&bytes).unwrap().node("café").parts.len(), 1);
    }
    let bare = Import::of_bytes(format!("<COLLADA>{}</COLLADA>", triangle()).as_bytes()).unwrap();
    assert_eq!(bare.measure(None).triangles, 1);
}

#[test]
fn units_and_axes_that_differ_within_the_file_are_named() {
    for (stated, words) in [
        ("<up_axis>Z_UP</up_axis>", Some("an up axis of its own")),
        (r#"<unit meter="2"/>"#, Some("a unit of its own")),
        (r#"<unit meter="1"/><up_axis>Y_UP</up_axis>"#, None),
    ] {
        let asset = format!("<asset>{stated}</asset>");
        let shape = triangle().replace("<mesh>", &format!("{asset}<mesh>"));
        let text = document(&shape, &format!("<node>{asset}{SHOW}</node>"));
        let problems = Import::of_bytes(text.as_bytes()).unwrap().cooked.problems;
        let mut said: Vec<_> = problems.iter().map(|problem| problem.cause().to_owned()).collect();
        said.sort();
        let expected =
            words.map(|words| ["geometry", "node"].map(|it| format!("a {it} with {words} is not supported")));
        assert_eq!(said, Vec::from_iter(expected.into_iter().flatten()));
    }
}
