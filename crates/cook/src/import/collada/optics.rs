//! Cameras and lights.

use std::f32::consts::PI;

use glam::{Vec3, Vec4};
use maquette_format::{Camera, Light, LightKind, Result};

use super::{
    Reader,
    fields::{Field, Output, color, scalar},
    xml::{Element, Query},
};
use crate::model::source::Target;

/// Collada's lights need not fade with distance. Each becomes the real light that is as bright this many metres away.
const MATCHED_AT: f32 = 5.0;
/// For a camera that gives only its horizontal extent.
const USUAL_ASPECT: f32 = 16.0 / 9.0;

fn property(
    path: &'static str,
    width: usize,
    follows: &'static [&'static str],
    value: impl Fn(&[Field]) -> Vec4 + 'static,
) -> Output {
    Output::new(move |node| Target::Property(node, path.into()), width, follows, value)
}

impl<'a> Reader<'a> {
    fn fields_in(&self, elements: impl Iterator<Item = Element<'a>>) -> Result<Vec<Field<'a>>> {
        elements.map(|element| Field::read(self.file, element, 0)).collect()
    }

    /// The camera, and its index among the things that channels can drive.
    pub(super) fn camera(&mut self, element: Element<'a>) -> Result<Option<(Camera, usize)>> {
        let Some(lens) = element.path(["optics", "technique_common"]).and_then(|it| it.elements().next())
        else {
            self.file.unsupported(
                element,
                format!("the lens of the camera {:?}", element.title()),
                "use an ordinary one",
            );
            return Ok(None);
        };
        let (fields, is_flat) = (self.fields_in(lens.elements())?, lens.tag() == "orthographic");
        let made = move |fields: &[Field]| camera(is_flat, fields);
        let outputs = vec![
            property("camera.fov", 1, &["xfov", "yfov"], move |fields| Vec4::splat(made(fields).fov)),
            property("camera.height", 1, &["xmag", "ymag"], move |fields| Vec4::splat(made(fields).height)),
            property("camera.near", 1, &["znear"], move |fields| Vec4::splat(made(fields).near)),
            property("camera.far", 1, &["zfar"], move |fields| Vec4::splat(made(fields).far)),
        ];
        Ok(Some((made(&fields), self.animatables.add(fields, outputs))))
    }

    /// The light, and its index among the things that channels can drive.
    pub(super) fn light(&mut self, element: Element<'a>) -> Result<Option<(Light, usize)>> {
        let shape = element.child("technique_common").and_then(|it| it.elements().next()).unwrap_or(element);
        let kind = match shape.tag() {
            "point" => LightKind::Point,
            "spot" => LightKind::Spot,
            "directional" => LightKind::Sun,
            other => {
                let (kind, fix) = match other {
                    "ambient" => (other, "set `ambient` in the level's environment"),
                    _ => ("unknown", "use a point, spot or directional light"),
                };
                self.file.unsupported(element, format!("the {kind} light {:?}", element.title()), fix);
                return Ok(None);
            }
        };
        // Maya and 3ds Max keep a multiplier and the cone's soft edge beside the common values.
        let is_known = |it: &Element| matches!(it.tag(), "intensity" | "multiplier" | "penumbra_angle");
        let extras = element.grandchildren("extra", "technique").chain(element.all("technique"));
        let fields =
            self.fields_in(shape.elements().chain(extras.flat_map(|it| it.descendants().filter(is_known))))?;

        let (tool, metres) = (self.file.tool(), self.scene.metres_per_unit);
        let version = tool.strip_prefix("Blender ").and_then(|rest| rest.get(..3)?.parse::<f32>().ok());
        let is_in_watts = version.is_some_and(|version| version >= 2.8);
        let made = move |fields: &[Field]| light(kind, fields, metres, is_in_watts);
        let outputs = vec![
            property("light.color", 3, &["color"], move |fields| made(fields).color.extend(0.0)),
            property("light.intensity", 1, &["color", "intensity"], move |fields| {
                Vec4::splat(made(fields).intensity)
            }),
            property("light.inner_angle", 1, &[], move |fields| Vec4::splat(made(fields).inner_angle)),
            property("light.outer_angle", 1, &["falloff_angle"], move |fields| {
                Vec4::splat(made(fields).outer_angle)
            }),
        ];
        Ok(Some((made(&fields), self.animatables.add(fields, outputs))))
    }
}

fn camera(is_flat: bool, fields: &[Field]) -> Camera {
    let aspect = scalar(fields, "aspect_ratio").filter(|aspect| *aspect > 0.0).unwrap_or(USUAL_ASPECT);
    let mut camera = if is_flat {
        let half = scalar(fields, "ymag").or_else(|| Some(scalar(fields, "xmag")? / aspect));
        Camera::orthographic(2.0 * half.unwrap_or(1.0))
    } else {
        let upright = |across: f32| 2.0 * ((across / 2.0).to_radians().tan() / aspect).atan().to_degrees();
        let fov = scalar(fields, "yfov").or_else(|| scalar(fields, "xfov").map(upright));
        fov.map_or_else(Camera::default, Camera::perspective)
    };
    camera.near = scalar(fields, "znear").unwrap_or(camera.near);
    camera.far = scalar(fields, "zfar").unwrap_or(camera.far);
    camera
}

fn light(kind: LightKind, fields: &[Field], metres_per_unit: f32, is_in_watts: bool) -> Light {
    let number = |tag, unset| scalar(fields, tag).unwrap_or(unset);
    let tint = color(fields, "color").map_or(Vec3::ONE, Vec4::truncate).max(Vec3::ZERO);
    let peak = tint.max_element().max(1.0);
    let distance = MATCHED_AT / metres_per_unit;
    let fading = number("constant_attenuation", 1.0)
        + distance * (number("linear_attenuation", 0.0) + distance * number("quadratic_attenuation", 0.0));
    // A colour of 1 shows a white matte surface as white, which takes π lux.
    let per_color = match (kind, is_in_watts) {
        (LightKind::Sun, true) => 1.0,
        (LightKind::Sun, false) => PI,
        (_, true) => 1.0 / (4.0 * PI),
        (_, false) => PI * MATCHED_AT * MATCHED_AT / if fading > 0.0 { fading } else { 1.0 },
    };
    let strength = peak * per_color * number("intensity", number("multiplier", 1.0));
    let light = Light::default().kind(kind).color(tint / peak).intensity(strength);
    if kind != LightKind::Spot {
        return light;
    }
    let (edge, soft) = (number("falloff_angle", 180.0) / 2.0, number("penumbra_angle", 0.0));
    let outer = (edge + soft.max(0.0)).clamp(0.0, 90.0);
    // The light falls as a power of the cosine: it counts as full for as long as that is above nine tenths.
    let full = 0.9_f32.powf(number("falloff_exponent", 0.0).max(1e-3).recip()).acos().to_degrees();
    light.outer_angle(outer).inner_angle((edge + soft.min(0.0)).min(full).min(0.9 * outer).max(0.0))
}
