//! A `<sampler>`: keys, each of which says how the span after it is crossed.
//!
//! Every smooth span is a Bézier curve in the plane of time and value. Its handles bend time as well, so the
//! curve is first solved for the time and only then evaluated.

use std::sync::Arc;

use glam::{Mat4, Vec2};
use maquette_core::Transform;
use maquette_format::Result;

use super::{
    Reader,
    arrays::Table,
    transform::affine,
    xml::{Element, Query},
};

#[derive(Clone, Copy, PartialEq)]
enum Span {
    Step,
    Linear,
    Bezier,
    Hermite,
    /// Through its keys, with slopes from their neighbours.
    Cardinal,
}

/// At a jump, which of the two values is meant.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Before,
    After,
}

pub struct Sampler {
    pub times: Arc<[f32]>,
    pub width: usize,
    values: Arc<[f32]>,
    spans: Vec<Span>,
    /// Coming in and going out. For each number of a value: a time and a value, or in old files the value alone.
    tangents: Option<[Table; 2]>,
}

impl<'a> Reader<'a> {
    /// `None` if it has no keys.
    pub(super) fn sampler(&mut self, element: Element<'a>) -> Result<Option<Sampler>> {
        let file = self.file;
        let times = self.arrays.table(self.arrays.input(element, "INPUT")?)?.values;
        let values = self.arrays.table(self.arrays.input(element, "OUTPUT")?)?.values;
        file.spend(element, times.len())?;
        if times.is_empty() {
            return Ok(None);
        }
        if values.is_empty() || !values.len().is_multiple_of(times.len()) {
            return Err(
                file.damaged(element, format!("it has {} numbers for {} keys", values.len(), times.len()))
            );
        }
        if !times.is_sorted() {
            return Err(file.damaged(element, "its keys are not in order of time"));
        }
        let width = values.len() / times.len();

        let mut tangent = |semantic| -> Result<Option<Table>> {
            let table = element.input(semantic).map(|input| self.arrays.table(input)).transpose()?;
            let per_key = table.map(|table| Table { width: table.values.len() / times.len(), ..table });
            Ok(per_key.filter(|table| table.width == width || table.width == 2 * width))
        };
        let tangents = tangent("IN_TANGENT")?.zip(tangent("OUT_TANGENT")?).map(<[_; 2]>::from);
        let names = element.input("INTERPOLATION").map(|input| self.arrays.names(input)).transpose()?;
        let names = names.map(|(names, _)| names).unwrap_or_default();
        // Some exporters name an interpolation for each number of a value, and some one for the whole curve.
        let per_key = (names.len() / times.len()).max(1);
        let span =
            |key: usize| match names.get(key * per_key).or(names.last()).map_or("LINEAR", String::as_str) {
                "STEP" | "CONSTANT" => Span::Step,
                "LINEAR" => Span::Linear,
                "BEZIER" if tangents.is_some() => Span::Bezier,
                "HERMITE" if tangents.is_some() => Span::Hermite,
                "BEZIER" | "HERMITE" | "CARDINAL" => Span::Cardinal,
                other => {
                    file.unsupported(
                        element,
                        format!("{other} interpolation"),
                        "bake the animation, or use Bézier keys",
                    );
                    Span::Cardinal
                }
            };
        let spans = (0..times.len()).map(span).collect();

        let is_infinity = |it: &Element| it.tag().ends_with("_infinity");
        let stated = element.parent().into_iter().flat_map(|animation| animation.all("source")).take(8);
        let stated =
            stated.flat_map(|source| source.all("technique")).flat_map(Query::elements).filter(is_infinity);
        let behaviors =
            ["pre_behavior", "post_behavior"].into_iter().filter_map(|key| element.attribute(key));
        for behavior in behaviors.map(Into::into).chain(stated.map(Query::words)) {
            if !matches!(&*behavior, "CONSTANT" | "UNDEFINED") {
                file.unsupported(element, format!("{behavior} beyond a curve's keys"), "bake the animation");
            }
        }
        Ok(Some(Sampler { times, width, values, spans, tangents }))
    }
}

impl Sampler {
    /// Fills `out`, which is no longer than a value. Matrices are blended by position, rotation and scale.
    pub fn sample(&self, time: f32, side: Side, is_matrix: bool, out: &mut [f32]) {
        let next = self.times.partition_point(|&key| key < time || (key == time && side == Side::After));
        let value = |key: usize| &self.values[key * self.width..][..self.width];
        let key = next.saturating_sub(1);
        if next == 0 || next == self.times.len() || self.spans[key] == Span::Step || time == self.times[key] {
            return out.copy_from_slice(&value(key)[..out.len()]);
        }
        if time == self.times[next] {
            return out.copy_from_slice(&value(next)[..out.len()]);
        }
        let fraction = (time - self.times[key]) / (self.times[next] - self.times[key]);
        if is_matrix && out.len() == 16 {
            let [from, to] = [key, next].map(|key| Transform::from_affine(&affine(value(key))));
            let blended = Mat4::from_scale_rotation_translation(
                from.scale.lerp(to.scale, fraction),
                from.rotation.slerp(to.rotation, fraction).normalize(),
                from.position.lerp(to.position, fraction),
            );
            return blended.transpose().write_cols_to_slice(out);
        }
        for (number, out) in out.iter_mut().enumerate() {
            *out = match self.spans[key] {
                Span::Linear => value(key)[number] + (value(next)[number] - value(key)[number]) * fraction,
                span => value_at(self.control_points(span, key, number), time),
            };
        }
    }

    fn control_points(&self, span: Span, key: usize, number: usize) -> [Vec2; 4] {
        let point = |key: usize| Vec2::new(self.times[key], self.values[key * self.width + number]);
        let third = (self.times[key + 1] - self.times[key]) / 3.0;
        // `way` is 1 for the handle that leaves a key, and −1 for the one that arrives.
        let handle = |key: usize, way: f32| {
            let Some(tangents) = self.tangents.as_ref().filter(|_| span != Span::Cardinal) else {
                let chord = point((key + 1).min(self.times.len() - 1)) - point(key.saturating_sub(1));
                return point(key) + chord * (way * third / chord.x);
            };
            let table = &tangents[usize::from(way > 0.0)];
            let row = &table.values[key * table.width..];
            match (span, table.width == self.width) {
                (Span::Bezier, false) => Vec2::from_slice(&row[2 * number..]),
                (Span::Bezier, true) => Vec2::new(self.times[key] + way * third, row[number]),
                (_, false) => point(key) + Vec2::from_slice(&row[2 * number..]) * (way / 3.0),
                (_, true) => point(key) + Vec2::new(third, row[number] / 3.0) * way,
            }
        };
        [point(key), handle(key, 1.0), handle(key + 1, -1.0), point(key + 1)]
    }
}

/// With its handles held within the span, a curve's time never runs backwards, so halving finds the one answer.
fn value_at(points: [Vec2; 4], time: f32) -> f32 {
    let [a, b, c, d] = points.map(|point| point.with_x(point.x.clamp(points[0].x, points[3].x)).as_dvec2());
    let at = |t: f64| a + ((b - a) * 3.0 + ((a - 2.0 * b + c) * 3.0 + (d - a + 3.0 * (b - c)) * t) * t) * t;
    let (mut t, mut step) = (0.5, 0.25);
    for _ in 0..24 {
        t += if at(t).x < f64::from(time) { step } else { -step };
        step /= 2.0;
    }
    at(t).y as f32
}
