//! A node's stack of `<translate>`, `<rotate>`, `<scale>`, `<matrix>`, `<lookat>` and `<skew>`.

use glam::{Affine3A, Mat3, Mat4, Quat, Vec3};
use maquette_core::{Transform, rotation_towards};
use maquette_format::Result;

use super::{
    fields::{Field, Output},
    xml::{Element, File, Query},
};
use crate::model::source::{Placement, Target};

pub fn stack<'a>(file: &File<'a>, node: Element<'a>) -> Result<Vec<Field<'a>>> {
    let steps = node.elements().filter_map(|step| {
        let numbers = match step.tag() {
            "translate" | "scale" => 3,
            "rotate" => 4,
            "skew" => 7,
            "lookat" => 9,
            "matrix" => 16,
            _ => return None,
        };
        Some(Field::read(file, step, numbers))
    });
    let mut steps = steps.collect::<Result<Vec<_>>>()?;
    if is_backwards(&steps) && file.tool().starts_with("Blender") {
        steps.swap(0, 4);
    }
    Ok(steps)
}

/// Blender's "Decomposed" export has the scale where the location belongs. It means what its "Matrix" export says.
fn is_backwards(stack: &[Field]) -> bool {
    let written = ["scale", "rotationZ", "rotationY", "rotationX", "location"];
    stack.iter().map(|step| step.element.attribute("sid")).eq(written.map(Some))
}

/// How many steps must go to a parent of their own, because they stretch a turn that a channel may drive.
pub fn stretching_steps(stack: &[Field]) -> Option<usize> {
    let is_stretch = |step: &Field| {
        step.tag == "scale"
            && !Vec3::from_slice(&step.numbers)
                .abs_diff_eq(Vec3::splat(step.numbers[0]), 1e-4 * step.numbers[0].abs())
    };
    let may_turn = |step: &Field| {
        matches!(step.tag, "rotate" | "matrix" | "lookat") && step.element.has_attribute("sid")
    };
    let count = stack.iter().position(is_stretch)? + 1;
    stack[count..].iter().any(may_turn).then_some(count)
}

pub fn outputs() -> Vec<Output> {
    vec![
        Output::new(Target::Position, 3, &["translate", "matrix", "lookat"], |stack| {
            parts(stack).position.extend(0.0)
        }),
        Output::new(Target::Rotation, 4, &["rotate", "matrix", "lookat"], |stack| {
            parts(stack).rotation.into()
        }),
        Output::new(Target::Scale, 3, &["scale", "matrix"], |stack| parts(stack).scale.extend(0.0)),
    ]
}

fn parts(stack: &[Field]) -> Transform {
    match placement(stack) {
        Placement::Parts(parts) => parts,
        Placement::Matrix(matrix) => Transform::from_affine(&matrix),
    }
}

/// Stays in parts for as long as it can, since a matrix forgets which axis is mirrored and, once flat, its rotation.
pub fn placement(stack: &[Field]) -> Placement {
    let matrix = |placement| match placement {
        Placement::Parts(parts) => parts.to_affine(),
        Placement::Matrix(matrix) => matrix,
    };
    stack.iter().map(step).fold(Placement::Parts(Transform::IDENTITY), |outer, inner| match (outer, inner) {
        (Placement::Parts(outer), Placement::Parts(inner))
            if inner.rotation == Quat::IDENTITY || outer.scale == Vec3::splat(outer.scale.x) =>
        {
            Placement::Parts(Transform {
                position: outer.position + outer.rotation * (outer.scale * inner.position),
                rotation: outer.rotation * inner.rotation,
                scale: outer.scale * inner.scale,
            })
        }
        _ => Placement::Matrix(matrix(outer) * matrix(inner)),
    })
}

/// From sixteen numbers, row by row.
pub fn affine(rows: &[f32]) -> Affine3A {
    Affine3A::from_mat4(Mat4::from_cols_slice(rows).transpose())
}

fn step(field: &Field) -> Placement {
    let vector = |at: usize| Vec3::from_slice(&field.numbers[at..]);
    let mut parts = Transform::IDENTITY;
    match field.tag {
        "translate" => parts.position = vector(0),
        "scale" => parts.scale = vector(0),
        "rotate" => {
            let turn = |axis| Quat::from_axis_angle(axis, (field.numbers[3] % 720.0).to_radians());
            parts.rotation = vector(0).try_normalize().map_or(Quat::IDENTITY, turn);
        }
        // What looks at something points its −Z there.
        "lookat" => {
            (parts.position, parts.rotation) = (vector(0), rotation_towards(vector(0) - vector(3), vector(6)))
        }
        "skew" => return Placement::Matrix(skew(field.numbers[0].to_radians(), vector(1), vector(4))),
        _ => return Placement::Matrix(affine(&field.numbers)),
    }
    Placement::Parts(parts)
}

/// RenderMan's skew: points slide along `along`, by as much as turns `turned` through `angle` towards it.
fn skew(angle: f32, turned: Vec3, along: Vec3) -> Affine3A {
    let along = along.normalize_or_zero();
    let across = (turned - along * turned.dot(along)).normalize_or_zero();
    let before = turned.dot(along).atan2(turned.dot(across));
    let slide = along * ((before + angle).tan() - before.tan());
    Affine3A::from_mat3(
        Mat3::IDENTITY + Mat3::from_cols(slide * across.x, slide * across.y, slide * across.z),
    )
}
