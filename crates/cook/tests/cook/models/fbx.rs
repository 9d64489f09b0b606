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

#[test]
fn what_is_not_supported_is_named() {
    let file = Fbx::triangle("Visibility Visibility 0", "LayerElementUserData: 0 {\n}\n").animate(
        1,
        "Visibility",
        "Visibility",
        "0,1",
    );
    cook_text("a.fbx", file.text()).unwrap().says(&[
        "user-data layers",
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
