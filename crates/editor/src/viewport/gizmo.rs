//! The handles that move, turn and scale: where they are on the screen, which one the pointer is on, and their looks.

use std::f32::consts::TAU;

use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, vec2};
use glam::{Quat, Vec3};

use super::{Projector, Tool};
use crate::theme;

/// An axis's length on the screen, in points.
pub const SIZE: f32 = 88.0;
/// How near the pointer must come.
const REACH: f32 = 8.0;
const SEGMENTS: usize = 64;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Grip {
    /// Moves or scales along it, or turns about it.
    Axis(usize),
    /// Moves in the plane that faces along this axis.
    Plane(usize),
    /// Slides over surfaces, turns about the line of sight, or scales evenly.
    Whole,
}

#[derive(Clone, Copy)]
pub struct Gizmo {
    pub tool: Tool,
    pub origin: Vec3,
    pub rotation: Quat,
}

/// A grip as it lies on the screen.
enum Figure {
    Arm([Pos2; 2]),
    Patch([Pos2; 4]),
    Arcs(Vec<Vec<Pos2>>),
    Knob(Pos2),
}

fn distance_to_line(point: Pos2, line: &[Pos2]) -> f32 {
    let to_piece = |ends: &[Pos2]| {
        let along = ends[1] - ends[0];
        let share = ((point - ends[0]).dot(along) / along.length_sq().max(1e-6)).clamp(0.0, 1.0);
        point.distance(ends[0] + along * share)
    };
    line.windows(2).map(to_piece).fold(f32::INFINITY, f32::min)
}

impl Figure {
    fn distance(&self, point: Pos2) -> f32 {
        match self {
            Self::Arm(ends) => distance_to_line(point, ends),
            Self::Arcs(arcs) => {
                arcs.iter().map(|arc| distance_to_line(point, arc)).fold(f32::INFINITY, f32::min)
            }
            Self::Knob(middle) => (point.distance(*middle) - 10.0).max(0.0) * 4.0,
            Self::Patch(corners) => {
                let side =
                    |at: usize| (corners[(at + 1) % 4] - corners[at]).rot90().dot(point - corners[at]) > 0.0;
                if (1..4).all(|at| side(at) == side(0)) { 3.0 } else { f32::INFINITY }
            }
        }
    }
}

impl Gizmo {
    pub fn axis(&self, axis: usize) -> Vec3 {
        self.rotation * Vec3::AXES[axis]
    }

    fn ring(&self, normal: Vec3, radius: f32, projector: &Projector) -> Figure {
        let ((across, up), sight) = (normal.any_orthonormal_pair(), projector.towards(self.origin));
        let mut arcs = vec![Vec::new()];
        for step in 0..=SEGMENTS {
            let (sin, cos) = (TAU * step as f32 / SEGMENTS as f32).sin_cos();
            let way = across * cos + up * sin;
            // The far half would only be in the way.
            match projector.project(self.origin + way * radius).filter(|_| way.dot(sight) < 0.12) {
                Some(point) => arcs.last_mut().into_iter().for_each(|arc| arc.push(point)),
                None => arcs.push(Vec::new()),
            }
        }
        Figure::Arcs(arcs.into_iter().filter(|arc| arc.len() > 1).collect())
    }

    fn figure(&self, grip: Grip, projector: &Projector) -> Option<Figure> {
        let (middle, length) =
            (projector.project(self.origin)?, SIZE * projector.metres_a_point(self.origin));
        let (sight, at) =
            (projector.towards(self.origin), |way: Vec3| projector.project(self.origin + way * length));
        match (self.tool, grip) {
            (Tool::Select, _) | (Tool::Rotate | Tool::Scale, Grip::Plane(_)) => None,
            (Tool::Rotate, Grip::Whole) => Some(Figure::Arcs(vec![circle(middle, SIZE * 1.18)])),
            (Tool::Rotate, Grip::Axis(axis)) => Some(self.ring(self.axis(axis), length, projector)),
            (_, Grip::Whole) => Some(Figure::Knob(middle)),
            (_, Grip::Axis(axis)) => {
                let way = Some(self.axis(axis)).filter(|way| way.dot(sight).abs() < 0.985)?;
                Some(Figure::Arm([at(way * 0.16)?, at(way)?]))
            }
            (_, Grip::Plane(normal)) => {
                let facing =
                    |axis| if self.axis(axis).dot(sight) > 1e-3 { -self.axis(axis) } else { self.axis(axis) };
                let (a, b) = (facing((normal + 1) % 3), facing((normal + 2) % 3));
                let corners =
                    [(0.26, 0.26), (0.48, 0.26), (0.48, 0.48), (0.26, 0.48)].map(|(u, v)| at(a * u + b * v));
                let [Some(a), Some(b), Some(c), Some(d)] = corners else { return None };
                (self.axis(normal).dot(sight).abs() > 0.2).then_some(Figure::Patch([a, b, c, d]))
            }
        }
    }

    fn figures(&self, projector: &Projector) -> impl Iterator<Item = (Grip, Figure)> {
        let grips = (0..3).map(Grip::Plane).chain((0..3).map(Grip::Axis)).chain([Grip::Whole]);
        grips.filter_map(|grip| Some((grip, self.figure(grip, projector)?)))
    }

    pub fn grip_at(&self, pointer: Pos2, projector: &Projector) -> Option<Grip> {
        let near = self.figures(projector).map(|(grip, figure)| (grip, figure.distance(pointer)));
        near.filter(|it| it.1 < REACH).min_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0)
    }

    /// While one grip `is_held`, the others are left out.
    pub fn paint(&self, painter: &Painter, projector: &Projector, lit: Option<Grip>, is_held: bool) {
        const SHADE: Color32 = Color32::from_black_alpha(70);
        for (grip, figure) in self.figures(projector).filter(|it| !is_held || Some(it.0) == lit) {
            let color = match grip {
                _ if Some(grip) == lit => Color32::from_rgb(0xff, 0xe0, 0x4d),
                Grip::Axis(axis) | Grip::Plane(axis) => theme::AXES[axis],
                Grip::Whole => Color32::from_gray(235),
            };
            let line = |points: Vec<Pos2>, width: f32| {
                painter.line(points.clone(), Stroke::new(width + 2.0, SHADE));
                painter.line(points, Stroke::new(width, color));
            };
            let block = |middle| {
                painter.rect(
                    Rect::from_center_size(middle, vec2(10.0, 10.0)),
                    1,
                    color,
                    Stroke::new(1.0, SHADE),
                    egui::StrokeKind::Outside,
                )
            };
            match figure {
                Figure::Arcs(arcs) => {
                    arcs.into_iter().for_each(|arc| line(arc, if grip == Grip::Whole { 1.5 } else { 2.5 }))
                }
                Figure::Patch(corners) => {
                    painter.add(Shape::convex_polygon(
                        corners.into(),
                        color.gamma_multiply(0.4),
                        Stroke::new(1.0, color),
                    ));
                }
                Figure::Knob(middle) if self.tool == Tool::Scale => _ = block(middle),
                Figure::Knob(middle) => line(circle(middle, 7.0), 2.0),
                Figure::Arm([from, to]) if self.tool == Tool::Scale => {
                    line(vec![from, to], 2.5);
                    block(to);
                }
                Figure::Arm([from, to]) => {
                    let way = (to - from).normalized();
                    let (neck, side) = (to - way * 9.0, way.rot90() * 5.5);
                    line(vec![from, neck], 2.5);
                    painter.add(Shape::convex_polygon(
                        vec![to + way * 6.0, neck - side, neck + side],
                        color,
                        Stroke::new(1.0, SHADE),
                    ));
                }
            }
        }
    }
}

fn circle(middle: Pos2, radius: f32) -> Vec<Pos2> {
    (0..=SEGMENTS)
        .map(|step| middle + egui::Vec2::angled(TAU * step as f32 / SEGMENTS as f32) * radius)
        .collect()
}
