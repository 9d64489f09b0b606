//! Where nodes are, and writing that in as few digits as keep them there.

use glam::{Affine3A, DMat3, DVec3, EulerRot, Quat, Vec3};
use maquette_core::{Transform, largest_scale};
use maquette_format::{
    Result, Value,
    property::{self, Property},
};

use crate::Document;

pub(crate) const FIELDS: [&str; 3] = ["position", "rotation", "scale"];

/// How far a written position may be from the true one, in metres.
const METRES: f32 = 5e-5;
const DEGREES: f64 = 5e-4;
/// The same for a scale, as a share of it.
const SHARE: f64 = 1e-5;
/// What a few operations on `f32`s may be off by, as a share of the largest number in them.
const NOISE: f32 = 3e-7;

impl Document {
    /// In its parent's space.
    pub fn transform(&self, id: &str) -> Transform {
        fn fit<T: Property + Default>(value: &Value) -> Option<T> {
            property::parse(value, &mut Vec::new()).ok()
        }
        let [position, rotation, scale] = FIELDS.map(|field| self.get(&["nodes", id, field]));
        Transform {
            position: position.and_then(fit).unwrap_or_default(),
            rotation: rotation.and_then(fit).unwrap_or_default(),
            scale: scale.and_then(|scale| fit(&property::widen(scale))).unwrap_or(Vec3::ONE),
        }
    }

    /// By the file alone, which does not know where a model's joints are.
    pub fn world(&self, id: &str) -> Affine3A {
        let own = self.transform(id).to_affine();
        self.ancestors(id).fold(own, |below, above| self.transform(above).to_affine() * below)
    }

    /// Writes the numbers that have changed.
    pub fn set_transform(&mut self, id: &str, new: Transform) -> Result<()> {
        self.write_transform(id, new, METRES)
    }

    /// Puts a node at `world`, where its parent is at `frame`.
    pub(crate) fn place(&mut self, id: &str, world: Affine3A, frame: Affine3A) -> Result<()> {
        // A matrix does not say which of its axes are mirrored.
        let signs = self.transform(id).scale.signum();
        let mut local = Transform::from_affine(&(frame.inverse() * world * Affine3A::from_scale(signs)));
        local.scale *= signs;
        if !local.is_finite() {
            // Nothing can keep its place below a parent that is flat.
            return Ok(());
        }
        let metres = METRES + NOISE * world.translation.abs().max_element();
        self.write_transform(id, local, metres / largest_scale(&frame).max(1.0))
    }

    fn write_transform(&mut self, id: &str, new: Transform, metres: f32) -> Result<()> {
        let old = self.transform(id);
        let [_, old_rotation, old_scale] = FIELDS.map(|field| self.get(&["nodes", id, field]));
        let tidied = |old: Vec3, new: Vec3, within: &dyn Fn(f64) -> f64| {
            let parts = [0, 1, 2].map(|axis| (f64::from(old[axis]), f64::from(new[axis])));
            let is_near = |(old, new): (f64, f64)| (old - new).abs() <= within(new);
            let tidy =
                |part: (f64, f64)| if is_near(part) { part.0 } else { shortest(part.1, within(part.1)) };
            (!parts.into_iter().all(is_near)).then(|| parts.map(tidy))
        };
        let position =
            tidied(old.position, new.position, &|part| f64::from(metres) + f64::from(NOISE) * part.abs());
        let scale = tidied(old.scale, new.scale, &|part| SHARE * part.abs()).map(|[x, y, z]| {
            let is_one_number = x == y && y == z && old_scale.is_none_or(|scale| scale.as_list().is_none());
            if is_one_number { x.into() } else { Value::from([x, y, z]) }
        });
        let is_turned = [new.rotation, -new.rotation].iter().all(|new| !new.abs_diff_eq(old.rotation, 2e-6));
        let rotation = is_turned.then(|| written_rotation(new.rotation, old_rotation));
        let values = [position.map(Value::from), rotation, scale];
        self.step("Transform", |document| {
            let mut changed =
                FIELDS.into_iter().zip(values).filter_map(|(field, value)| Some((field, value?)));
            changed.try_for_each(|(field, value)| document.set(&["nodes", id, field], value))
        })
    }
}

/// The number with the fewest decimals that is `within` this much of `exact`.
fn shortest(exact: f64, within: f64) -> f64 {
    let mut rounded = (0..16).map(|decimals| 10_f64.powi(decimals)).map(|unit| (exact * unit).round() / unit);
    rounded.find(|rounded| (rounded - exact).abs() <= within).unwrap_or(exact)
}

/// A quaternion if the file has one, and otherwise the degrees that are nearest to those that it has.
fn written_rotation(rotation: Quat, old: Option<&Value>) -> Value {
    let old: Vec<f64> =
        old.and_then(Value::as_list).unwrap_or(&[]).iter().filter_map(Value::as_number).collect();
    let rotation = rotation.as_dquat().normalize();
    if old.len() == 4 {
        return rotation.to_array().map(|part| shortest(part, 1e-6)).into();
    }
    let old = DVec3::from_array(old.try_into().unwrap_or_default());
    let axes = DMat3::from_quat(rotation);
    let (y, x, z) = if axes.z_axis.x.hypot(axes.z_axis.z) < 4e-6 {
        // Facing straight up or down, Y and Z turn about the same axis.
        ((-axes.x_axis.z).atan2(axes.x_axis.x), -axes.z_axis.y.signum() * std::f64::consts::FRAC_PI_2, 0.0)
    } else {
        rotation.to_euler(EulerRot::YXZ)
    };
    let one = DVec3::new(x, y, z).map(f64::to_degrees);
    let other = DVec3::new(180.0 - one.x, one.y + 180.0, one.z + 180.0);
    let [one, other] = [one, other].map(|degrees| degrees - ((degrees - old) / 360.0).round() * 360.0);
    let nearest = if other.distance(old) + 1.0 < one.distance(old) { other } else { one };
    let tidy = |axis: usize| {
        let is_kept = (nearest[axis] - old[axis]).abs() <= DEGREES;
        if is_kept { old[axis] } else { shortest(nearest[axis], DEGREES) }
    };
    [0, 1, 2].map(tidy).into()
}
