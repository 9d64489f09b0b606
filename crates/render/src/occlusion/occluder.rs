//! What of a mesh may hide other things: its largest triangles, and how they join.

use foldhash::HashMap;
use glam::{DMat4, DVec4, Vec3, Vec4Swizzles};
use maquette_format::{Cull, Mesh};

use super::cover::Cover;

const MOST_TRIANGLES: usize = 512;
/// A mesh with more has only tiny ones, and to go through them would hold up a frame.
const MOST_TO_CHOOSE_FROM: usize = 65_536;
const NONE: u16 = u16::MAX;

struct Triangle {
    corners: [u16; 3],
    /// Across the edge from each corner to the next.
    neighbours: [u16; 3],
}

#[derive(Default)]
pub struct Occluder {
    points: Vec<Vec3>,
    triangles: Vec<Triangle>,
}

/// Room for [`Occluder::draw`] to work in.
#[derive(Default)]
pub struct Scratch {
    points: Vec<DVec4>,
    /// By triangle: whether it shows its front, if it is drawn; and the first triangle of its patch.
    states: Vec<(Option<bool>, u16)>,
    waiting: Vec<u16>,
}

impl Occluder {
    /// Of one level of detail, where 0 is the full mesh.
    pub fn new(mesh: &Mesh, lod: usize) -> Self {
        let coarse = lod.checked_sub(1).map(|lod| mesh.lods[lod].indices.as_chunks::<3>().0);
        let count = coarse.map_or(mesh.triangle_count(), <[_]>::len);
        if count > MOST_TO_CHOOSE_FROM {
            return Self::default();
        }
        let positions = mesh.positions();
        let corners = |triangle: usize| {
            let vertices =
                coarse.map_or_else(|| mesh.triangle(triangle), |all| all[triangle].map(|at| at as usize));
            vertices.map(|vertex| positions[vertex])
        };
        let area = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a).length();
        let mut largest: Vec<_> = (0..count).map(|triangle| (area(corners(triangle)), triangle)).collect();
        largest.retain(|(area, _)| area.is_normal());
        if largest.len() > MOST_TRIANGLES {
            largest.select_nth_unstable_by(MOST_TRIANGLES, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
            largest.truncate(MOST_TRIANGLES);
        }
        Self::join(largest.iter().map(|&(_, triangle)| corners(triangle)))
    }

    /// By position, since vertices are split wherever a normal or a texture coordinate changes.
    fn join(triangles: impl Iterator<Item = [Vec3; 3]>) -> Self {
        let (mut points, mut numbers) = (Vec::new(), HashMap::default());
        let mut number = |point: Vec3| {
            // Adding zero makes one of its two signs.
            *numbers.entry((point + 0.0).to_array().map(f32::to_bits)).or_insert_with(|| {
                points.push(point);
                points.len() as u16 - 1
            })
        };
        let all: Vec<[u16; 3]> = triangles.map(|corners| corners.map(&mut number)).collect();
        let edges = |[a, b, c]: [u16; 3]| [(a, b), (b, c), (c, a)];
        let owners: HashMap<_, _> = (0..)
            .zip(&all)
            .flat_map(|(triangle, &corners)| edges(corners).map(|edge| (edge, triangle)))
            .collect();
        let triangles = all.iter().map(|&corners| Triangle {
            corners,
            neighbours: edges(corners).map(|(from, to)| owners.get(&(to, from)).copied().unwrap_or(NONE)),
        });
        Self { triangles: triangles.collect(), points }
    }

    /// Draws each patch of joined triangles that show the same side. Returns how many triangles it looked at.
    pub fn draw(
        &self,
        projection: &DMat4,
        (cull, mirrored): (Cull, bool),
        cover: &mut Cover,
        Scratch { points, states, waiting }: &mut Scratch,
    ) -> usize {
        points.clear();
        points.extend(self.points.iter().map(|point| projection * point.as_dvec3().extend(1.0)));
        let corners = |triangle: &Triangle| triangle.corners.map(|corner| points[usize::from(corner)]);
        states.clear();
        states.extend(self.triangles.iter().map(|triangle| {
            let [a, b, c] = corners(triangle).map(Vec4Swizzles::xyw);
            let turn = a.dot(b.cross(c));
            let is_front = (turn > 0.0) != mirrored;
            let is_culled = cull == if is_front { Cull::Front } else { Cull::Back };
            ((turn.is_normal() && !is_culled).then_some(is_front), NONE)
        }));

        for first in 0..self.triangles.len() as u16 {
            let (side @ Some(_), NONE) = states[usize::from(first)] else { continue };
            states[usize::from(first)].1 = first;
            waiting.push(first);
            while let Some(next) = waiting.pop() {
                let triangle = &self.triangles[usize::from(next)];
                let is_outline = triangle.neighbours.map(|neighbour| {
                    let Some(state) = states.get_mut(usize::from(neighbour)) else { return true };
                    if *state == (side, NONE) {
                        state.1 = first;
                        waiting.push(neighbour);
                    }
                    state.1 != first
                });
                cover.add(corners(triangle), is_outline);
            }
            cover.end_patch();
        }
        self.triangles.len()
    }
}

#[cfg(test)]
mod tests {
    use glam::{Affine3A, Quat, UVec2, Vec2, Vec3A};
    use maquette_core::{Bounds, Lens};
    use maquette_frame::rows_of;

    use super::*;

    /// A crumpled sheet with holes, each of whose triangles has its own vertices.
    fn rag(random: &mut fastrand::Rng) -> Mesh {
        let (side, depth) = (random.usize(1..6), random.f32());
        let heights: Vec<f32> = (0..36).map(|_| random.f32() * depth).collect();
        let point = |x: usize, y: usize| {
            (Vec2::new(x as f32, y as f32) / side as f32 - 0.5).extend(heights[y * 6 + x])
        };
        let cells = (0..side * side).map(|cell| (cell % side, cell / side));
        let triangles = cells
            .flat_map(|(x, y)| [[(x, y), (x + 1, y), (x, y + 1)], [(x + 1, y), (x + 1, y + 1), (x, y + 1)]]);
        let kept: Vec<_> = triangles.filter(|_| random.u32(..12) > 0).flatten().collect();
        Mesh::triangles().stream("position", kept.into_iter().map(|(x, y)| point(x, y)))
    }

    /// Whether a drawn side of a triangle lies between two points.
    fn blocks([a, b, c]: [Vec3; 3], cull: Cull, from: Vec3, to: Vec3) -> bool {
        let volume =
            |p: Vec3, q: Vec3, r: Vec3, s: Vec3| (q - p).as_dvec3().cross((r - p).into()).dot((s - p).into());
        let (before, after) = (volume(a, b, c, from), volume(a, b, c, to));
        let is_drawn = cull != if before > 0.0 { Cull::Front } else { Cull::Back };
        let turns = [(a, b), (b, c), (c, a)].map(|(p, q)| volume(from, to, p, q));
        is_drawn
            && before * after < 0.0
            && (turns.iter().all(|&it| it >= 0.0) || turns.iter().all(|&it| it <= 0.0))
    }

    #[test]
    fn whatever_is_hidden_has_a_triangle_before_it() {
        let (mut random, mut cover, mut scratch) =
            (fastrand::Rng::with_seed(12), Cover::default(), Scratch::default());
        let mut spread = {
            let mut random = random.fork();
            move |size: f32| Vec3::from_array([(); 3].map(|()| (random.f32() - 0.5) * size))
        };
        let (mut blocked, mut hidden) = (0, 0);
        for round in 0..60 {
            let lenses = [
                Lens::Perspective { fov: 1.2, near: 2.0 },
                Lens::Orthographic { height: 9.0, near: 2.0, far: 40.0 },
            ];
            let (lens, cull) = (lenses[round % 2], [Cull::None, Cull::Back, Cull::Front][round % 3]);
            cover.clear(lens.clip_from_view(1.5), Vec3A::ZERO, UVec2::new(1200, 800));
            let mut triangles = Vec::new();
            for _ in 0..3 {
                let (mesh, turn) = (rag(&mut random), Quat::from_scaled_axis(spread(6.0)));
                let place = Affine3A::from_scale_rotation_translation(
                    spread(30.0),
                    turn,
                    spread(6.0) + Vec3::Z * 5.0,
                );
                let mirrored = place.matrix3.determinant() < 0.0;
                let projection = cover.projection(rows_of(&place));
                Occluder::new(&mesh, 0).draw(&projection, (cull, mirrored), &mut cover, &mut scratch);
                let placed = mesh
                    .positions()
                    .as_chunks()
                    .0
                    .iter()
                    .map(|it| it.map(|point| place.transform_point3(point)));
                triangles.extend(placed.map(|[a, b, c]| if mirrored { [a, c, b] } else { [a, b, c] }));
            }
            for _ in 0..2000 {
                let (ndc, size) = (spread(1.8).truncate(), spread(0.2 * random.f32()).abs());
                let low = lens.view_point(1.5, ndc, 3.0 + 12.0 * random.f32());
                let is_blocked = |point: Vec3| {
                    let ndc = lens.clip_from_view(1.5).project_point3(point).truncate();
                    let near = lens.view_point(1.5, ndc, lens.near());
                    triangles.iter().any(|&triangle| blocks(triangle, cull, near, point))
                };
                let bounds = Bounds::new(low, low + size);
                if cover.hides(&bounds) {
                    let within = low + size * (spread(1.0) + 0.5);
                    assert!(
                        bounds.corners().into_iter().chain([within]).all(is_blocked),
                        "round {round}: {bounds:?}"
                    );
                    hidden += 1;
                }
                blocked += usize::from(is_blocked(low));
            }
        }
        assert!(hidden * 10 > blocked * 7, "{hidden} of {blocked}");
    }
}
