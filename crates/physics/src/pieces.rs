//! Where a moving sphere or capsule first touches a box, a triangle or another capsule, in `f64`.
//!
//! The distance between two convex things is a convex function of time when one moves in a line. Newton's method
//! from the start therefore never steps past the first contact, at any speed. A piece counts only if the capsule
//! would sink into it by more than [`GRAZE`]. One that is level with the floor under the capsule never is, which is
//! why seams catch nothing.

use glam::{DMat3, DVec3};

/// Above the rounding of an `f64` at 33 million, and far below anything that can be seen.
pub const GRAZE: f64 = 1e-7;
const CONVERGED: f64 = GRAZE / 64.0;
/// Each at least halves the way that is left.
const MOST_ITERATIONS: usize = 96;

/// All within `radius` of the line from `center − half` to `center + half`.
#[derive(Clone, Copy, Debug)]
pub struct Capsule {
    pub center: DVec3,
    pub half: DVec3,
    pub radius: f64,
}

impl Capsule {
    pub fn sphere(center: DVec3, radius: f64) -> Self {
        Self { center, half: DVec3::ZERO, radius }
    }

    pub fn at(self, center: DVec3) -> Self {
        Self { center, ..self }
    }

    /// Half the size of the box around it, along the columns of `axes`.
    pub fn reach(&self, axes: &DMat3) -> DVec3 {
        (axes.transpose() * self.half).abs() + self.radius
    }

    fn ends(&self) -> [DVec3; 2] {
        [self.center - self.half, self.center + self.half]
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Piece {
    /// Between two corners in the space of `axes` and `origin`.
    Box {
        axes: DMat3,
        origin: DVec3,
        corners: [DVec3; 2],
    },
    Triangle([DVec3; 3]),
    Capsule(Capsule),
}

/// How a capsule lies to a piece.
#[derive(Clone, Copy, Debug)]
pub struct Gap {
    /// Between their surfaces; negative where they overlap.
    pub distance: f64,
    /// From the piece to the capsule. It is zero if the capsule's line is in the piece.
    pub normal: DVec3,
    /// The nearest on the piece.
    pub point: DVec3,
}

impl Piece {
    pub fn gap(&self, capsule: &Capsule) -> Gap {
        let (line, mut thickness) = (capsule.ends(), 0.0);
        let (point, away) = match self {
            Self::Box { axes, origin, corners } => {
                let (point, away) =
                    nearest_on_box(*corners, line.map(|end| axes.transpose() * (end - origin)));
                (origin + axes * point, axes * away)
            }
            Self::Triangle(corners) => nearest_on_triangle(*corners, line),
            Self::Capsule(other) => {
                thickness = other.radius;
                nearest_on_line(other.ends(), line)
            }
        };
        let length = away.length();
        let normal = if length > CONVERGED { away / length } else { DVec3::ZERO };
        Gap { distance: length - thickness - capsule.radius, normal, point: point + normal * thickness }
    }

    /// The fraction of `motion` that comes before the first touch. A piece that the capsule overlaps already stops
    /// only motion further in.
    pub fn meet(&self, capsule: &Capsule, motion: DVec3) -> Option<(f64, Gap)> {
        let (mut time, mut gap, mut first) = (0.0, self.gap(capsule), None);
        if gap.distance < -GRAZE {
            let normal = if gap.normal == DVec3::ZERO { -motion.normalize() } else { gap.normal };
            return (motion.dot(normal) < -1e-9 * motion.length()).then_some((0.0, Gap { normal, ..gap }));
        }
        for _ in 0..MOST_ITERATIONS {
            if gap.distance <= CONVERGED {
                first = first.or(Some((time, gap)));
            }
            let (closing, to_sink) = (-motion.dot(gap.normal), gap.distance + GRAZE);
            if time > 0.0 && to_sink <= CONVERGED {
                break;
            }
            if closing <= 0.0 || closing * (1.0 - time) < to_sink.max(CONVERGED) {
                return None;
            }
            time += if first.is_some() { to_sink.max(CONVERGED) } else { gap.distance } / closing;
            gap = self.gap(&capsule.at(capsule.center + motion * time));
        }
        // Rounding alone can use up the iterations, and only when the two are as good as touching.
        first.or(Some((time, gap)))
    }
}

// Each of these gives the nearest point of a thing to a line, and the way from there to the line.

fn nearest_on_box([min, max]: [DVec3; 2], [start, end]: [DVec3; 2]) -> (DVec3, DVec3) {
    let along = end - start;
    let at = |part: f64| {
        let point = start + along * part;
        (point.clamp(min, max), point - point.clamp(min, max))
    };
    // The slope of the squared distance never falls, and is linear between the planes of the box.
    let slope = |part: f64| at(part).1.dot(along);
    let (mut low, mut high) = (0.0, 1.0);
    if slope(low) >= 0.0 {
        return at(low);
    } else if slope(high) <= 0.0 {
        return at(high);
    }
    for part in [(min - start) / along, (max - start) / along].into_iter().flat_map(|parts| parts.to_array())
    {
        if low < part && part < high {
            *(if slope(part) < 0.0 { &mut low } else { &mut high }) = part;
        }
    }
    at(low + (high - low) * slope(low) / (slope(low) - slope(high)))
}

fn nearest_on_line([a, b]: [DVec3; 2], [start, end]: [DVec3; 2]) -> (DVec3, DVec3) {
    let (edge, along, offset) = (b - a, end - start, start - a);
    let part_of = |line: DVec3, to: DVec3| match line.length_squared() {
        0.0 => 0.0,
        squared => (to.dot(line) / squared).clamp(0.0, 1.0),
    };
    let across = edge.cross(along);
    let is_parallel = across.length_squared() <= 1e-24 * edge.length_squared() * along.length_squared();
    let guess = if is_parallel { 0.0 } else { offset.cross(along).dot(across) / across.length_squared() };
    let on_line = start + along * part_of(along, edge * guess.clamp(0.0, 1.0) - offset);
    let point = a + edge * part_of(edge, on_line - a);
    (point, on_line - point)
}

fn nearest_on_triangle([a, b, c]: [DVec3; 3], line: [DVec3; 2]) -> (DVec3, DVec3) {
    let (edges, normal) = ([[a, b], [b, c], [c, a]], (b - a).cross(c - a).normalize_or_zero());
    let is_over =
        |point: DVec3| edges.iter().all(|&[from, to]| (to - from).cross(point - from).dot(normal) >= 0.0);
    let heights = line.map(|end| (end - a).dot(normal));
    let nearest = match heights {
        [first, second] if first * second < 0.0 => (line[0].lerp(line[1], first / (first - second)), 0.0),
        [first, second] if first.abs() <= second.abs() => (line[0], first),
        [_, second] => (line[1], second),
    };
    let on_face = |(point, height): (DVec3, f64)| (point - normal * height, normal * height);
    if normal != DVec3::ZERO && is_over(nearest.0) {
        return on_face(nearest);
    }
    // The line's nearest point to the plane is not over the face, so no point of the face beats the rim.
    let on_edges = edges.map(|edge| nearest_on_line(edge, line)).into_iter();
    on_edges.min_by(|a, b| a.1.length_squared().total_cmp(&b.1.length_squared())).expect("there are three")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The least of a convex function between 0 and 1.
    fn least(function: impl Fn(f64) -> f64) -> f64 {
        let (mut low, mut high) = (0.0, 1.0);
        for _ in 0..45 {
            let third = (high - low) / 3.0;
            if function(low + third) < function(high - third) { high -= third } else { low += third }
        }
        function(low)
    }

    #[test]
    fn gaps_and_first_touches_agree_with_searching() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut point = || DVec3::new(random.f64(), random.f64(), random.f64()) * 4.0 - 2.0;
        let mut touches = 0;
        for round in 0..150 {
            let ([a, b, c], half) = ([point(), point(), point()], point() * [0.0, 0.5][round % 2]);
            let capsule = Capsule { center: point() * 2.0, half, radius: 0.3 };
            let on_line = |part: f64| capsule.center + half * (part * 2.0 - 1.0);
            let (piece, expected) = match round % 3 {
                0 => {
                    let corners = [a.min(b), a.max(b)];
                    let distance = least(|s| on_line(s).distance(on_line(s).clamp(corners[0], corners[1])));
                    (Piece::Box { axes: DMat3::IDENTITY, origin: DVec3::ZERO, corners }, distance)
                }
                1 => {
                    let on_face = |u: f64, v: f64| a + (b - a) * u + (c - a) * v * (1.0 - u);
                    (
                        Piece::Triangle([a, b, c]),
                        least(|s| least(|u| least(|v| on_line(s).distance(on_face(u, v))))),
                    )
                }
                _ => {
                    let distance = least(|s| least(|t| on_line(s).distance(a + b * (t * 2.0 - 1.0))));
                    (Piece::Capsule(Capsule { center: a, half: b, radius: 0.2 }), distance - 0.2)
                }
            };
            let gap = piece.gap(&capsule).distance;
            assert!(
                (gap - (expected - 0.3)).abs() < 1e-6,
                "{piece:?} {capsule:?}: {gap}, not {expected} − 0.3"
            );

            let motion = (a - capsule.center + point() * 0.3) * 3.0;
            let gap_at = |time: f64| piece.gap(&capsule.at(capsule.center + motion * time)).distance;
            match piece.meet(&capsule, motion) {
                _ if gap < 0.0 => {}
                Some((time, _)) => {
                    touches += 1;
                    assert!(gap_at(time).abs() < 1e-7 && least(|part| gap_at(part * time)) > -1e-7);
                }
                None => assert!(least(gap_at) > -1e-6),
            }
        }
        assert!(touches > 50, "{touches}");
    }
}
