//! FBX, written here as ASCII. The corpus has binary files from each tool.

use glam::Quat;
use maquette_format::{Channel, LightKind, Value};

use super::*;

const SECOND: i64 = 46_186_158_000;

/// Objects have small numbers as ids; the root is 0.
#[derive(Clone, Default)]
pub struct Fbx {
    creator: &'static str,
    settings: String,
    objects: String,
    connections: String,
}

/// From `Name type values` entries between semicolons; a name that starts with `+` is the artist's own.
fn properties(list: &str) -> String {
    let entries = list.split("; ").filter_map(|entry| {
        let (name, rest) = entry.trim().split_once(' ')?;
        let (kind, values) = rest.split_once(' ')?;
        let (flags, name) = name.strip_prefix('+').map_or(("A", name), |name| ("A+U", name));
        Some(format!("P: \"{}\", \"{kind}\", \"\", \"{flags}\",{values}\n", name.replace('~', " ")))
    });
    format!("Properties70: {{\n{}}}\n", entries.collect::<String>())
}

fn array(name: &str, values: &str) -> String {
    format!("{name}: *{} {{\na: {values}\n}}\n", values.split(',').count())
}

impl Fbx {
    /// In centimetres with Y up: the node 1, `thing`, shows the triangle 2, which has sides of 300 along X and Y.
    fn triangle(node_properties: &str, layers: &str) -> Self {
        let shape =
            array("Vertices", "0,0,0,300,0,0,0,300,0") + &array("PolygonVertexIndex", "0,1,-3") + layers;
        Self::default()
            .node(1, "thing", "Mesh", 0, node_properties)
            .object(2, "Geometry", "", "Mesh", &shape)
            .link(2, 1, "")
    }

    fn object(mut self, id: u32, kind: &str, name: &str, class: &str, body: &str) -> Self {
        self.objects += &format!("{kind}: {id}, \"{kind}::{name}\", \"{class}\" {{\n{body}}}\n");
        self
    }

    fn link(mut self, child: u32, parent: u32, property: &str) -> Self {
        self.connections += &match property {
            "" => format!("C: \"OO\",{child},{parent}\n"),
            _ => format!("C: \"OP\",{child},{parent}, \"{property}\"\n"),
        };
        self
    }

    fn node(self, id: u32, name: &str, class: &str, parent: u32, list: &str) -> Self {
        self.object(id, "Model", name, class, &properties(&format!("InheritType enum 1; {list}")))
            .link(id, parent, "")
    }

    fn with_attribute(self, id: u32, name: &str, class: &str, list: &str) -> Self {
        self.node(id, name, class, 0, "").object(id + 1, "NodeAttribute", "", class, &properties(list)).link(
            id + 1,
            id,
            "",
        )
    }

    /// Adds a linear curve to the take `Act`, which runs from 1 s to 2 s.
    fn animate(mut self, object: u32, property: &str, component: &str, values: &str) -> Self {
        if !self.objects.contains("AnimationStack") {
            let span = properties(&format!("LocalStart KTime {SECOND}; LocalStop KTime {}", 2 * SECOND));
            self = self
                .object(90, "AnimationStack", "Act", "", &span)
                .object(91, "AnimationLayer", "", "", "")
                .link(91, 90, "");
        }
        let keys = [
            ("KeyTime", &*format!("{SECOND},{}", 2 * SECOND)),
            ("KeyValueFloat", values),
            ("KeyAttrFlags", "4"),
            ("KeyAttrDataFloat", "0,0,0,0"),
            ("KeyAttrRefCount", "2"),
        ]
        .map(|(name, values)| array(name, values));
        let id = 100 + self.objects.len() as u32;
        self.object(id, "AnimationCurveNode", "", "", &properties(&format!("d|{component} Number 0")))
            .object(id + 1, "AnimationCurve", "", "", &keys.concat())
            .link(id, 91, "")
            .link(id, object, property)
            .link(id + 1, id, &format!("d|{component}"))
    }

    pub fn text(&self) -> String {
        let Self { creator, settings, objects, connections } = self;
        let settings = properties(if settings.is_empty() { "UnitScaleFactor double 1" } else { settings });
        format!(
            "; FBX 7.4.0 project file\nFBXHeaderExtension: {{\nFBXVersion: 7400\nCreator: \"{creator}\"\n}}\n\
             GlobalSettings: {{\n{settings}}}\nObjects: {{\n{objects}}}\nConnections: {{\n{connections}}}\n"
        )
    }

    #[track_caller]
    fn cook(&self) -> Made {
        cook_text("made.fbx", self.text()).unwrap().says(&[])
    }
}

fn axes(up: u32, front: u32, front_sign: i32, unit: f32) -> String {
    format!(
        "UpAxis int {up}; UpAxisSign int 1; FrontAxis int {front}; FrontAxisSign int {front_sign}; CoordAxis int 0; CoordAxisSign int 1; UnitScaleFactor double {unit}"
    )
}

#[test]
fn units_and_axes_go_into_the_vertices() {
    let file = Fbx::triangle("Lcl~Translation Vector 0,0,100", "");
    for (settings, centre, normal) in
        [(axes(1, 2, 1, 1.0), [1.0, 1.0, 1.0], Vec3::Z), (axes(2, 1, -1, 2.54), [2.54, 2.54, -2.54], Vec3::Y)]
    {
        let made = Fbx { settings, ..file.clone() }.cook();
        assert_vec(made.centre(None), centre);
        assert_vec(areas(&made.mesh(0))[0].normalize(), normal);
        assert!(made.world("thing").matrix3.abs_diff_eq(glam::Mat3A::IDENTITY, 1e-6));
    }
    let left_handed = Fbx { settings: axes(1, 2, -1, 1.0), ..file }.cook();
    assert_vec(left_handed.centre(None), [1.0, 1.0, -1.0]);
}

#[test]
fn blenders_turn_and_scale_of_100_leave_only_the_artists_own() {
    let converted =
        |scale: u32| format!("Lcl~Rotation Vector -90,0,0; Lcl~Scaling Vector {scale},{scale},{scale}");
    let file = Fbx::triangle(&converted(200), "").node(3, "empty", "Null", 0, &converted(100)).node(
        4,
        "socket",
        "Null",
        3,
        "Lcl~Translation Vector 0,0,2",
    );
    let made = Fbx { creator: "Blender (stable FBX IO) - 4.2.0 - 5.12.3", ..file }.cook();
    assert_vec(made.centre(None), [200.0, 0.0, -200.0]);
    assert_near(made.world("thing").to_cols_array(), Affine3A::from_scale(Vec3::splat(2.0)).to_cols_array());
    assert_near(
        made.world("socket").to_cols_array(),
        Affine3A::from_translation(Vec3::Y * 2.0).to_cols_array(),
    );
}

#[test]
fn a_node_turns_about_its_pivot_and_geometry_moves_alone() {
    let pivots =
        "RotationPivot Vector 300,0,0; ScalingPivot Vector 300,0,0; GeometricTranslation Vector 0,0,500";
    let made = Fbx::triangle(pivots, "")
        .node(3, "child", "Null", 1, "")
        .animate(1, "Lcl Rotation", "Z", "0,270")
        .cook();
    assert_vec(made.world("thing").translation, [3.0, 0.0, 0.0]);
    assert_vec(made.world("child").translation, [0.0; 3]);
    for time in [0.0, 0.3, 0.9] {
        let turn = Quat::from_rotation_z(270f32.to_radians() * time);
        assert_vec(made.centre(Some((0, time))), Vec3::X * 3.0 + turn * Vec3::new(-2.0, 1.0, 5.0));
    }
    assert_eq!(
        (made.clip(0).name.as_deref(), made.clip(0).start, made.clip(0).duration),
        (Some("Act"), 1.0, 1.0)
    );
}

#[test]
fn sets_have_their_usual_names_and_the_artists() {
    let layer = |kind: &str, index: u32, name: &str, list: &str, values: &str| {
        let header = format!(
            "Name: \"{name}\"\nMappingInformationType: \"ByPolygonVertex\"\nReferenceInformationType: \"Direct\""
        );
        format!("LayerElement{kind}: {index} {{\n{header}\n{}}}\n", array(list, values))
    };
    let layers = [
        layer("UV", 0, "map1", "UV", "0,0,1,0,0,1"),
        layer("UV", 1, "Light Map", "UV", "0.5,0.25,0,0,0,0"),
        layer("Color", 0, "Wetness", "Colors", "0.5,0,0,1,0,0,0,1,0,0,0,1"),
    ];
    let mesh = Fbx::triangle("", &layers.concat()).cook().mesh(0);
    for (names, expected) in
        [(["uv1", "light_map"], [0.5, 0.75, 0.0, 1.0]), (["color", "wetness"], [0.5, 0.0, 0.0, 1.0])]
    {
        assert_eq!(names.map(|name| at(&mesh, name, [0.0; 3]).to_array()), [expected; 2]);
    }
}

#[test]
fn a_corner_with_no_uv_does_not_stop_the_file() {
    let header = "MappingInformationType: \"ByPolygonVertex\"\nReferenceInformationType: \"IndexToDirect\"";
    let layer = format!(
        "LayerElementUV: 0 {{\n{header}\n{}{}}}\n",
        array("UV", "0.5,0.25"),
        array("UVIndex", "0,-1,0")
    );
    let mesh = cook_text("a.fbx", Fbx::triangle("", &layer).text()).unwrap().says(&["have no value"]).mesh(0);
    assert_eq!([[0.0; 3], [3.0, 0.0, 0.0]].map(|place| at(&mesh, "uv", place).x), [0.5, 0.0]);
}

fn user_layer(mapping: &str, indices: &str, arrays: &[(&str, &str)]) -> String {
    let arrays = arrays.iter().map(|(name, values)| {
        let values = array("UserData", values);
        format!("UserDataArray: {{\nUserDataType: \"Float\" ; a: comment {{\nUserDataName: \"{name}\"\n{values}}}\n")
    });
    let (reference, indices) = match indices {
        "" => ("Direct", String::new()),
        _ => ("IndexToDirect", array("UserDataIndex", indices)),
    };
    format!(
        "LayerElementUserData: 0 {{\nMappingInformationType: \"{mapping}\"\nReferenceInformationType: \"{reference}\"\n\
         {}{indices}}}\n",
        arrays.collect::<String>()
    )
}

/// The stream's values at the corners of [`Fbx::triangle`], whether or not it is mirrored.
fn at_corners(mesh: &Mesh, stream: &str) -> [f32; 3] {
    let reach = mesh.positions().iter().map(|position| position.x).sum();
    [[0.0; 3], [reach, 0.0, 0.0], [0.0, 3.0, 0.0]].map(|place| at(mesh, stream, place).x)
}

#[test]
fn user_data_layers_are_streams() {
    let layers = user_layer("ByVertice", "", &[("Heat", "0.5,\n1e1,-2"), ("wet", "T,F,T")])
        + &user_layer("ByPolygonVertex", "1,2,0", &[("sway", "7,8,9")])
        + &user_layer("ByPolygon", "", &[("room", "4")]);
    let mut file = Fbx::triangle("", &layers);
    for settings in
        ["", "UnitScaleFactor double 1; UpAxis int 1; FrontAxis int 2; CoordAxis int 0; CoordAxisSign int -1"]
    {
        file.settings = settings.into();
        let mesh = file.cook().mesh(0);
        let found = ["heat", "wet", "sway", "room"].map(|stream| at_corners(&mesh, stream));
        assert_eq!(found, [[0.5, 10.0, -2.0], [1.0, 0.0, 1.0], [8.0, 9.0, 7.0], [4.0; 3]], "{settings}");
    }
    let short = Fbx::triangle("", &user_layer("ByVertice", "0,1,5", &[("heat", "1,2,3")]));
    refused(cook_text("a.fbx", short.text()), "user data \"heat\": it needs 6 numbers");
}

/// A record of a binary file: its name, its values and its children.
struct Record(&'static str, Vec<Vec<u8>>, Vec<Record>);

impl Record {
    fn write(&self, field: usize, out: &mut Vec<u8>) {
        let (Self(name, values, children), start) = (self, out.len());
        for number in [0, values.len(), values.concat().len()] {
            out.extend(&(number as u64).to_le_bytes()[..field]);
        }
        out.extend([&[name.len() as u8], name.as_bytes(), &values.concat()].concat());
        children.iter().for_each(|child| child.write(field, out));
        out.resize(out.len() + if children.is_empty() { 0 } else { 3 * field + 1 }, 0);
        let end = (out.len() as u64).to_le_bytes();
        out[start..][..field].copy_from_slice(&end[..field]);
    }
}

#[test]
fn user_data_is_read_from_binary_files_of_both_widths() {
    let text = |text: &str| [b"S", &(text.len() as u32).to_le_bytes()[..], text.as_bytes()].concat();
    let id = |id: u64| [b"L", &id.to_le_bytes()[..]].concat();
    let leaf = |name, value| Record(name, vec![value], vec![]);
    let deflated = |code: u8, count: u32, bytes: &[u8]| {
        let mut packed = Vec::new();
        std::io::copy(&mut flate2::read::ZlibEncoder::new(bytes, Default::default()), &mut packed).unwrap();
        [&[code], bytemuck::cast_slice(&[count, 1, packed.len() as u32]), &packed[..]].concat()
    };
    let geometry = |number, heat: [f32; 3]| {
        let heat = leaf("UserData", deflated(b'f', 3, bytemuck::cast_slice(&heat)));
        let layer = vec![
            leaf("MappingInformationType", text("ByVertice")),
            Record("UserDataArray", vec![], vec![leaf("UserDataName", text("heat")), heat]),
        ];
        let corners = [0.0f64, 0.0, 0.0, 300.0, 0.0, 0.0, 0.0, 300.0, 0.0];
        let parts = vec![
            leaf("Vertices", deflated(b'd', 9, bytemuck::cast_slice(&corners))),
            leaf("PolygonVertexIndex", deflated(b'i', 3, bytemuck::cast_slice(&[0, 1, -3]))),
            Record("LayerElementUserData", vec![], layer),
        ];
        Record("Geometry", vec![id(number), text("\0\x01Geometry"), text("Mesh")], parts)
    };
    for (version, field) in [(7400u32, 4), (7500, 8)] {
        let node = Record("Model", vec![id(1), text("thing\0\x01Model"), text("Mesh")], vec![]);
        let link = |child, parent| Record("C", vec![text("OO"), id(child), id(parent)], vec![]);
        let mut file = [&b"Kaydara FBX Binary  \0\x1a\0"[..], &version.to_le_bytes()].concat();
        // The first geometry is not placed, and must not lend its numbers to the second.
        Record("Objects", vec![], vec![geometry(9, [9.0; 3]), node, geometry(2, [1.0, 2.0, 3.0])])
            .write(field, &mut file);
        Record("Connections", vec![], vec![link(1, 0), link(2, 1)]).write(field, &mut file);
        file.resize(file.len() + 200, 0);
        let mesh = cook_text("a.fbx", file).unwrap().says(&[]).mesh(0);
        assert_eq!(at_corners(&mesh, "heat"), [1.0, 2.0, 3.0]);
    }
}

#[test]
fn a_quad_that_a_clip_makes_concave_is_split_through_that_corner() {
    for moved in 0..4 {
        let corner = [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y][moved];
        let shape =
            array("Vertices", "100,0,0,0,100,0,-100,0,0,0,-100,0") + &array("PolygonVertexIndex", "0,1,2,-4");
        let identity = "1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1";
        let cluster = [
            ("Indexes", &*moved.to_string()),
            ("Weights", "1"),
            ("Transform", identity),
            ("TransformLink", identity),
        ]
        .map(|(name, values)| array(name, values));
        // The bone takes its corner three quarters of the way to the opposite one.
        let path = format!("0,{}", -150.0 * corner.element_sum());
        let file = Fbx::default()
            .node(1, "thing", "Mesh", 0, "")
            .object(2, "Geometry", "", "Mesh", &shape)
            .link(2, 1, "")
            .node(3, "bone", "LimbNode", 0, "")
            .object(4, "Deformer", "", "Skin", "")
            .link(4, 2, "")
            .object(5, "Deformer", "", "Cluster", &cluster.concat())
            .link(5, 4, "")
            .link(3, 5, "")
            .animate(3, "Lcl Translation", ["X", "Y"][moved % 2], &path);
        let mesh = file.cook().mesh(0);
        let touches = |triangle| {
            mesh.triangle(triangle).iter().any(|&at| mesh.positions()[at].abs_diff_eq(corner, 1e-5))
        };
        assert!(touches(0) && touches(1), "corner {moved}");
    }
}

#[test]
fn what_is_not_supported_is_named() {
    let file = Fbx::triangle("Visibility Visibility 0", &user_layer("ByEdge", "", &[("wear", "1,2,3")]))
        .animate(1, "Visibility", "Visibility", "0,1");
    cook_text("a.fbx", file.text()).unwrap().says(&[
        "\"wear\" is mapped \"ByEdge\"",
        "hidden objects",
        "animation of Visibility",
    ]);
}

#[test]
fn user_properties_are_custom_and_can_be_animated() {
    let list = "+Glow double 2; +tint Color 1,0.5,0; +solid bool 1; +tag KString \"door\"; +UDP3DSMAX KString \"hp = 7&cr;&lf;boss\"; +currentUVSet KString \"map1\"";
    let made = Fbx::triangle(list, "").animate(1, "Glow", "Glow", "2,5").cook();
    let custom = &made.node("thing").custom;
    let expected: [(_, Value); 6] = [
        ("Glow", 2.into()),
        ("tint", [1.0, 0.5, 0.0].into()),
        ("solid", true.into()),
        ("tag", "door".into()),
        ("hp", 7.into()),
        ("boss", true.into()),
    ];
    assert!(
        custom.len() == 6 && expected.iter().all(|(name, value)| custom.get(name) == Some(value)),
        "{custom:?}"
    );
    let curve = &made.clip(0).curves[0];
    assert_eq!(
        (curve.channel, &*curve.name, &curve.times[..], &curve.values[..]),
        (Channel::Param, "glow", &[0.0, 1.0][..], &[2.0, 5.0][..])
    );
}

#[test]
fn cameras_and_lights_point_where_fbx_says() {
    let made = Fbx::default()
        .with_attribute(
            10,
            "eye",
            "Camera",
            "ApertureMode enum 2; FieldOfView FieldOfView 40; NearPlane double 25",
        )
        .with_attribute(
            20,
            "lamp",
            "Light",
            "LightType enum 2; Intensity Number 200; InnerAngle Number 30; OuterAngle Number 80",
        )
        .animate(11, "FieldOfView", "FieldOfView", "40,70")
        .animate(21, "Intensity", "Intensity", "200,0")
        .cook();
    assert_vec(made.world("eye").z_axis, Vec3::X);
    assert_vec(made.world("eye").y_axis, Vec3::Y);
    assert_vec(made.world("lamp").z_axis, Vec3::NEG_Y);
    let (camera, light) =
        (made.node("eye").camera.clone().unwrap(), made.node("lamp").light.clone().unwrap());
    assert_near([camera.fov, camera.near, light.inner_angle, light.outer_angle], [40.0, 0.25, 15.0, 40.0]);
    assert_eq!((light.kind, light.intensity), (LightKind::Spot, std::f32::consts::TAU));
    let values =
        |name: &str| made.clip(0).curves.into_iter().find(|curve| curve.name == name).unwrap().values.0;
    assert_near(
        [values("camera.fov"), values("light.intensity")].concat(),
        [40.0, 70.0, light.intensity, 0.0],
    );
}

fn with_blend_shapes(file: Fbx) -> Fbx {
    let shape = |offset: &str| array("Indexes", "0,1,2") + &array("Vertices", &[offset; 3].join(","));
    file.object(30, "Deformer", "face", "BlendShape", "")
        .object(31, "Deformer", "face.smile", "BlendShapeChannel", &array("FullWeights", "50,100"))
        .object(32, "Geometry", "half", "Shape", &shape("0,0,100"))
        .object(33, "Geometry", "full", "Shape", &shape("400,0,0"))
        .link(30, 2, "")
        .link(31, 30, "")
        .link(32, 31, "")
        .link(33, 31, "")
        .animate(31, "DeformPercent", "DeformPercent", "0,100")
}

#[test]
fn a_blend_shape_passes_through_its_in_between() {
    let made = with_blend_shapes(Fbx::triangle("", "")).cook();
    assert_eq!(
        made.mesh(0).morphs.iter().map(|target| &target.name).collect::<Vec<_>>(),
        ["smile 50%", "smile"]
    );
    for (time, centre) in
        [(0.25, [1.0, 1.0, 0.5]), (0.5, [1.0, 1.0, 1.0]), (0.75, [3.0, 1.0, 0.5]), (1.0, [5.0, 1.0, 0.0])]
    {
        assert_vec(made.centre(Some((0, time))), centre);
    }
}

fn with_hips(file: Fbx) -> Fbx {
    file.node(40, "mixamorig:Hips", "LimbNode", 0, "Lcl~Translation Vector 0,100,0")
        .object(41, "NodeAttribute", "", "LimbNode", "")
        .link(41, 40, "")
}

fn skinned(file: Fbx) -> Fbx {
    let moved = |y: i32| format!("1,0,0,0,0,1,0,0,0,0,1,0,0,{y},0,1");
    let cluster = [
        array("Indexes", "0,1,2"),
        array("Weights", "1,1,1"),
        array("Transform", &moved(-100)),
        array("TransformLink", &moved(100)),
    ];
    with_hips(file)
        .object(42, "Deformer", "", "Skin", "")
        .object(43, "Deformer", "", "Cluster", &cluster.concat())
        .link(42, 2, "")
        .link(43, 42, "")
        .link(40, 43, "")
}

#[test]
fn a_file_with_only_an_animation_fits_the_character_from_another() {
    let walk = |file: Fbx| file.animate(40, "Lcl Translation", "Z", "0,200").cook();
    let (alone, character) = (walk(with_hips(Fbx::default())), walk(skinned(Fbx::triangle("", ""))));
    assert_eq!(alone.clip(0), character.clip(0));
    assert_eq!(alone.node("mixamorig:Hips").transform, character.node("mixamorig:Hips").transform);
    assert!(alone.model.meshes.is_empty() && alone.model.skeleton.is_some());
    assert_vec(character.centre(Some((0, 0.5))) - character.centre(Some((0, 0.0))), Vec3::Z);
}

fn textured(file: Fbx, property: &str) -> Fbx {
    let content = format!(
        "RelativeFilename: \"C:\\art\\wood.png\"\nContent: , \"{}\"\n",
        gltf_file::base64(&png([7, 8, 9, 255]))
    );
    let phong = "DiffuseColor Color 0.5,0.25,0; SpecularColor Color 1,1,1; ShininessExponent Number 30; TransparentColor Color 1,1,1; TransparencyFactor Number 0.25";
    file.object(50, "Material", "wood", "", &format!("ShadingModel: \"phong\"\n{}", properties(phong)))
        .object(51, "Texture", "grain", "", "RelativeFilename: \"C:\\art\\wood.png\"\n")
        .object(52, "Video", "grain", "Clip", &content)
        .link(50, 1, "")
        .link(51, 50, property)
        .link(52, 51, "")
}

#[test]
fn phong_materials_and_embedded_textures() {
    let made = textured(Fbx::triangle("", ""), "DiffuseColor").cook();
    assert_eq!(made.model.slots[made.node("thing").parts[0].slot as usize].name, "wood");
    assert_eq!(first_pixel(&made.image("base_color_texture")), [7, 8, 9, 255]);
    let numbers = |made: &Made| {
        made.material(0).params.iter().flat_map(|(_, param)| param.numbers().to_vec()).collect::<Vec<_>>()
    };
    assert_near(numbers(&made), [1.0, 1.0, 1.0, 0.75, 0.5]);

    let text = textured(Fbx::triangle("", ""), "DisplacementColor").text();
    assert_near(
        numbers(&cook_text("a.fbx", text).unwrap().says(&["DisplacementColor map"])),
        [0.5, 0.25, 0.0, 0.75, 0.5],
    );
}

pub fn a_bit_of_everything() -> Fbx {
    let file = textured(
        skinned(with_blend_shapes(Fbx::triangle("+Glow double 2; RotationPivot Vector 3,0,0", ""))),
        "DiffuseColor",
    );
    file.with_attribute(10, "eye", "Camera", "FieldOfView FieldOfView 40").animate(
        40,
        "Lcl Rotation",
        "Y",
        "0,90",
    )
}

#[test]
fn bad_files_are_refused_with_their_cause() {
    let text = a_bit_of_everything().text();
    for (from, to, cause) in [
        ("0,1,-3", "0,9,-3", "out of range"),
        ("0,0,0,300", "0,nan,0,300", "not finite"),
        (
            "UnitScaleFactor\", \"double\", \"\", \"A\",1",
            "UnitScaleFactor\", \"double\", \"\", \"A\",0",
            "its unit is 0",
        ),
    ] {
        refused(cook_text("a.fbx", text.replace(from, to)), cause);
    }
    refused(cook_text("a.fbx", "<html>Not found</html>"), "not an FBX file");
    refused(cook_text("a.fbx", &text[..text.len() / 2]), "cut short");
}
