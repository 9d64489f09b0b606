//! New nodes: those of the Add menu, and those that stand for an asset.

use egui::Ui;
use glam::Vec3;
use maquette_format::{AssetName, Kind, Value};

use crate::{
    DraggedAsset, Studio,
    theme::{self, Icon},
};

pub fn table<const N: usize>(fields: [(&str, Value); N]) -> Value {
    Value::Table(fields.into_iter().collect())
}

struct Preset {
    icon: Icon,
    name: &'static str,
    /// Metres above the surface. Nothing for a node that has no place in the world.
    lift: Option<f32>,
    fields: fn() -> Value,
}

const fn preset(icon: Icon, name: &'static str, lift: Option<f32>, fields: fn() -> Value) -> Preset {
    Preset { icon, name, lift, fields }
}

fn light(kind: &str, intensity: i32, pitch_and_yaw: [i32; 2]) -> Value {
    let mut fields = vec![("kind", kind.into()), ("intensity", intensity.into())];
    fields.push(if kind == "sun" { ("shadows", true.into()) } else { ("range", 10.into()) });
    let rotation =
        (pitch_and_yaw != [0; 2]).then(|| ("rotation", [pitch_and_yaw[0], pitch_and_yaw[1], 0].into()));
    Value::Table(
        rotation.into_iter().chain([("light", Value::Table(fields.into_iter().collect()))]).collect(),
    )
}

fn words(text: &str) -> Value {
    table([("value", text.into())])
}

const PRESETS: &[&[Preset]] = &[
    &[preset(Icon::CircleDot, "Empty", Some(0.0), || table([]))],
    &[
        preset(Icon::Box, "Cube", Some(0.5), || table([("mesh", "builtin:cube".into())])),
        preset(Icon::Circle, "Sphere", Some(0.5), || table([("mesh", "builtin:sphere".into())])),
        preset(Icon::Square, "Plane", Some(0.0), || table([("mesh", "builtin:plane".into())])),
    ],
    &[
        preset(Icon::Lightbulb, "Point light", Some(1.5), || light("point", 20, [0, 0])),
        preset(Icon::Spotlight, "Spot light", Some(3.0), || light("spot", 60, [90, 0])),
        preset(Icon::Sun, "Sun", Some(4.0), || light("sun", 3, [50, 30])),
        preset(Icon::Video, "Camera", Some(1.6), || table([("camera", table([]))])),
    ],
    &[
        preset(Icon::Sparkles, "Particles", Some(0.0), || table([("particles", table([]))])),
        preset(Icon::SquareDashed, "Trigger", Some(0.5), || {
            table([("collider", table([("shape", "box".into()), ("trigger", true.into())]))])
        }),
    ],
    &[
        preset(Icon::Type, "HUD text", None, || table([("text", words("Text"))])),
        preset(Icon::MousePointerClick, "HUD button", None, || {
            table([("button", table([])), ("text", words("Button"))])
        }),
    ],
];

/// The rows of a menu that adds a node: at the origin of `parent`, or else in the middle of the view.
pub fn menu(ui: &mut Ui, studio: &mut Studio, parent: Option<&str>) {
    ui.set_min_width(150.0);
    for (index, group) in PRESETS.iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        for preset in group.iter().filter(|preset| theme::button(ui, preset.icon, preset.name).clicked()) {
            let place = preset.lift.filter(|_| parent.is_none()).map(|lift| studio.spot + Vec3::Y * lift);
            add(studio, preset.name, parent, place, (preset.fields)());
        }
    }
}

/// Adds a node and selects it. Returns its id.
pub fn add(
    studio: &mut Studio,
    name: &str,
    parent: Option<&str>,
    place: Option<Vec3>,
    fields: Value,
) -> Option<String> {
    let Value::Table(fields) = fields else { return None };
    let place = place.map(to_millimetres).filter(|place| *place != Vec3::ZERO);
    let own = [("name", Value::from(name))].into_iter().chain(place.map(|place| ("position", place.into())));
    let fields = Value::Table(own.chain(fields.iter().map(|(key, value)| (key, value.clone()))).collect());
    let added =
        studio.files.level_mut().step(&format!("Add {name}"), |level| level.add_node(name, parent, &fields));
    let id = studio.log.check(added)?;
    studio.selection.set([&id]);
    Some(id)
}

pub fn to_millimetres(place: Vec3) -> Vec3 {
    (place.as_dvec3() * 1000.0).round().as_vec3() / 1000.0 + Vec3::ZERO
}

/// A file's name without its folders and its endings, or a part's own name.
pub fn stem_of(name: &AssetName) -> &str {
    let (file, part) = name.split();
    let last = file.rsplit(['/', ':']).next().unwrap_or(file);
    part.map_or_else(|| last.split('.').find(|stem| !stem.is_empty()).unwrap_or(last), |(_, part)| part)
}

/// Nothing unless it names a level or a construct.
pub fn stem_of_scene(name: &str) -> Option<(Icon, String)> {
    let name = AssetName::new(name);
    let endings = [(".level.toml", Icon::Map), (".construct.toml", Icon::Package)];
    endings.iter().find(|it| name.key().ends_with(it.0)).map(|it| (it.1, stem_of(&name).into()))
}

/// The properties of a node that shows or plays the asset, if it is of such a kind.
pub fn fields_for(DraggedAsset { name, kind }: &DraggedAsset) -> Option<Value> {
    let name = Value::from(name.as_str());
    Some(table([match kind {
        Kind::Model => ("model", name),
        Kind::Mesh => ("mesh", name),
        Kind::Construct => ("construct", name),
        Kind::Voxels => ("voxels", name),
        Kind::Audio => ("sound", table([("audio", name)])),
        _ => return None,
    }]))
}

/// Gives the asset to a node that is there: a material, a script or a base colour texture. Returns whether it is
/// of such a kind.
pub fn give(studio: &mut Studio, id: &str, DraggedAsset { name, kind }: &DraggedAsset) -> bool {
    let (level, name) = (studio.files.level_mut(), Value::from(name.as_str()));
    let given = match kind {
        Kind::Material => level.set(&["nodes", id, "material"], name),
        Kind::Image => level.set(&["nodes", id, "textures", "base_color_texture"], name),
        Kind::Script if level.get(&["nodes", id, "script"]).is_none() => {
            level.set(&["nodes", id, "script"], name)
        }
        Kind::Script => {
            let path = ["nodes", id, "scripts"];
            let others = level.get(&path).and_then(Value::as_list).unwrap_or_default();
            level.set(&path, Value::List([others, &[table([("path", name)])]].concat()))
        }
        _ => return false,
    };
    studio.log.check(given);
    studio.selection.set([id]);
    true
}
