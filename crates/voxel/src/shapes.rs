//! The faces and boxes of each shape.
//!
//! Shapes are written facing south (+Z), in sixteenths of a block, and are then turned by their properties.

use glam::{Vec2, Vec3};

use crate::{BlockKind, BlockState, Cuboid, Face, Shape};

/// A parallelogram in a cell, which is seen from the side of `right × up`.
#[derive(Clone, Copy)]
pub(crate) struct Plane {
    pub origin: Vec3,
    pub right: Vec3,
    pub up: Vec3,
    /// At `origin`, and at the opposite corner.
    pub uv: [Vec2; 2],
    pub tile: u16,
    /// The side of the cell that it lies in and faces.
    pub side: Option<Face>,
    /// Whether the same shape in the next cell covers it.
    pub meets_twin: bool,
}

/// One variant of a block.
#[derive(Default)]
pub(crate) struct Model {
    pub planes: Vec<Plane>,
    /// What a ray hits.
    pub outline: Vec<Cuboid>,
    /// What a sphere hits, if the block is solid.
    pub collision: Vec<Cuboid>,
}

/// A kind of block with the properties of one state.
pub(crate) struct Subject<'a> {
    pub kind: &'a BlockKind,
    pub state: &'a BlockState,
}

/// Sixteenths by which a liquid's open surface lies below the top of its cell.
pub(crate) const SURFACE_DROP: u8 = 2;
/// Of an old door's variant: two bits of facing, then these.
pub(crate) const DOOR_OPEN: usize = 4;
pub(crate) const DOOR_HINGE: usize = 8;

impl Subject<'_> {
    pub fn is(&self, key: &str, value: &str) -> bool {
        self.state.property(key) == Some(value)
    }

    fn number(&self, key: &str) -> Option<u8> {
        self.state.property(key)?.parse().ok()
    }

    fn facing(&self) -> Option<Face> {
        Face::ALL.into_iter().find(|face| self.is("facing", face.as_str()))
    }

    /// Quarter turns from south.
    fn turns(&self) -> usize {
        let by_facing = Face::AROUND.iter().position(|&face| Some(face) == self.facing());
        by_facing
            .or(self.number("rotation").map(|sixteenths| (usize::from(sixteenths) + 2) / 4 % 4))
            .unwrap_or(0)
    }

    /// The height of a liquid that is running out, in sixteenths. A source and a fall have none.
    pub fn flow_height(&self) -> Option<u8> {
        let level = self.number("level").filter(|level| (1..8).contains(level))?;
        Some([12, 11, 9, 7, 5, 4, 2][usize::from(level) - 1])
    }

    pub fn is_cube(&self) -> bool {
        match self.kind.shape {
            Shape::Cube => !self.is("extended", "true"),
            Shape::Slab => self.is("type", "double"),
            _ => false,
        }
    }

    /// The tile of one side, and whether it lies on its side, as a fallen log's bark does.
    pub fn tile(&self, face: Face) -> (u16, bool) {
        let tiles = self.kind.tiles;
        let axis = if self.kind.shape == Shape::Cube { self.state.property("axis") } else { None };
        match (axis, face) {
            (Some("x"), Face::West | Face::East) | (Some("z"), Face::North | Face::South) => {
                (tiles.top, false)
            }
            (Some("x"), _) => (tiles.side, true),
            (Some("z"), _) => (tiles.side, face.axis() == 0),
            _ if face == self.facing().unwrap_or(Face::South) && tiles.front != tiles.side => {
                (tiles.front, false)
            }
            (_, Face::Up) => (tiles.top, false),
            (_, Face::Down) => (tiles.bottom, false),
            _ => (tiles.side, false),
        }
    }

    /// The tile of a block that is one half of something two blocks high.
    fn half_tile(&self) -> u16 {
        match self.state.property("half") {
            Some("upper") => self.kind.tiles.top,
            Some("lower") => self.kind.tiles.bottom,
            _ => self.kind.tiles.side,
        }
    }

    /// Where its light comes from.
    pub fn light_position(&self) -> Vec3 {
        if self.kind.shape == Shape::Torch {
            self.place_torch(Vec3::new(8.0, 12.0, 8.0) / 16.0)
        } else {
            Vec3::splat(0.5)
        }
    }

    /// On a wall, a torch leans out from it.
    fn place_torch(&self, point: Vec3) -> Vec3 {
        if self.facing().is_none_or(|face| face.axis() == 1) {
            return point;
        }
        turn_point(point + Vec3::new(0.0, 3.0 / 16.0, point.y * 0.4 - 7.0 / 16.0), self.turns())
    }

    /// `variant` is, for a shape that links up, a bit for each of [`Face::AROUND`]; for a liquid, whether there is
    /// more above; and for a door that has no `hinge`, its facing, [`DOOR_OPEN`] and [`DOOR_HINGE`].
    pub fn model(&self, variant: usize) -> Model {
        let mut model = match self.kind.shape {
            _ if self.is_cube() => self.of_boxes(vec![Cuboid::FULL]),
            Shape::Cube => self.of_boxes(self.mounted(&[Cuboid([0, 0, 0, 16, 16, 12])])),
            Shape::Liquid => {
                let height = if variant == 0 { self.flow_height().unwrap_or(16 - SURFACE_DROP) } else { 16 };
                self.of_boxes(vec![Cuboid([0, 0, 0, 16, height, 16])])
            }
            Shape::Slab => self.of_boxes(vec![flip(Cuboid([0, 0, 0, 16, 8, 16]), self.is("type", "top"))]),
            Shape::Stairs => self.stairs(),
            Shape::Fence => {
                let rails = [[7, 12, 10, 9, 15, 16], [7, 6, 10, 9, 9, 16]];
                let collision = linked([6, 0, 6, 10, 24, 10], &[[6, 0, 10, 10, 24, 16]], variant);
                Model { collision, ..self.of_boxes(linked([6, 0, 6, 10, 16, 10], &rails, variant)) }
            }
            Shape::Wall => {
                let collision = linked([4, 0, 4, 12, 24, 12], &[[5, 0, 12, 11, 24, 16]], variant);
                let boxes = linked([4, 0, 4, 12, 16, 12], &[[5, 0, 12, 11, 14, 16]], variant);
                Model { collision, ..self.of_boxes(boxes) }
            }
            Shape::Pane => self.of_boxes(linked([7, 0, 7, 9, 16, 9], &[[7, 0, 9, 9, 16, 16]], variant)),
            Shape::Gate => self.gate(),
            Shape::Door => self.door(variant),
            Shape::Trapdoor if self.is("open", "true") => self.of_boxes(self.turned(&[[0, 0, 0, 16, 16, 3]])),
            Shape::Trapdoor => {
                self.of_boxes(vec![flip(Cuboid([0, 0, 0, 16, 3, 16]), self.is("half", "top"))])
            }
            Shape::Ladder => self.ladder(),
            Shape::Torch => self.torch(),
            Shape::Cross => self.cross(),
            Shape::Flat => self.flat(),
            Shape::Layer => {
                let height = self.number("layers").unwrap_or(1).clamp(1, 8) * 2;
                // Feet sink in by one layer.
                let collision =
                    (height > 2).then_some(Cuboid([0, 0, 0, 16, height - 2, 16])).into_iter().collect();
                Model { collision, ..self.of_boxes(vec![Cuboid([0, 0, 0, 16, height, 16])]) }
            }
            Shape::Portal => {
                self.of_boxes(vec![turn(Cuboid([0, 0, 6, 16, 16, 10]), self.is("axis", "z").into())])
            }
            Shape::Boxes => self.of_boxes(self.mounted(&self.kind.boxes)),
            _ => Model { collision: vec![Cuboid::FULL], ..Model::default() },
        };
        if !self.kind.solid {
            model.collision.clear();
        } else if !self.kind.collision.is_empty() {
            model.collision = self.kind.collision.iter().map(|&it| turn(it, self.turns())).collect();
        }
        model
    }

    fn turned(&self, boxes: &[[u8; 6]]) -> Vec<Cuboid> {
        boxes.iter().map(|&it| turn(Cuboid(it), self.turns())).collect()
    }

    /// Turned, after being tipped over if the block faces up or down, or is fixed to a floor or a ceiling.
    fn mounted(&self, boxes: &[Cuboid]) -> Vec<Cuboid> {
        let down = self.is("face", "ceiling") || self.facing() == Some(Face::Down);
        let tipped = down || self.is("face", "floor") || self.facing() == Some(Face::Up);
        let tip = |it @ Cuboid([x, y, z, far_x, far_y, far_z]): Cuboid| {
            if tipped { flip(Cuboid([x, z, y, far_x, far_z, far_y]), down) } else { it }
        };
        boxes.iter().map(|&it| turn(tip(it), self.turns())).collect()
    }

    fn of_boxes(&self, boxes: Vec<Cuboid>) -> Model {
        let mut planes = Vec::new();
        for (&cuboid, face) in boxes.iter().flat_map(|it| Face::ALL.map(|face| (it, face))) {
            let (axis, own) = (face.axis(), cuboid.0);
            let (outer, inner) = if face.is_positive() { (axis + 3, axis) } else { (axis, axis + 3) };
            let is_covered_at = |level: u8| {
                boxes.iter().any(|Cuboid(other)| {
                    let spans =
                        |across: usize| other[across] <= own[across] && other[across + 3] >= own[across + 3];
                    other[inner] == level && spans((axis + 1) % 3) && spans((axis + 2) % 3)
                })
            };
            if !is_covered_at(own[outer]) {
                let mut plane = box_face(cuboid, face, self.tile(face).0);
                let links_up = matches!(self.kind.shape, Shape::Fence | Shape::Wall | Shape::Pane);
                plane.meets_twin =
                    plane.side.is_some() && if links_up { axis != 1 } else { is_covered_at(16 - own[outer]) };
                planes.push(plane);
            }
        }
        Model { planes, outline: boxes.clone(), collision: boxes }
    }

    fn stairs(&self) -> Model {
        let steps: &[[u8; 6]] = match self.state.property("shape") {
            Some("outer_left") => &[[8, 8, 8, 16, 16, 16]],
            Some("outer_right") => &[[0, 8, 8, 8, 16, 16]],
            Some("inner_left") => &[[0, 8, 8, 16, 16, 16], [8, 8, 0, 16, 16, 8]],
            Some("inner_right") => &[[0, 8, 8, 16, 16, 16], [0, 8, 0, 8, 16, 8]],
            _ => &[[0, 8, 8, 16, 16, 16]],
        };
        let boxes = self.turned(&[&[[0, 0, 0, 16, 8, 16]], steps].concat());
        self.of_boxes(boxes.into_iter().map(|it| flip(it, self.is("half", "top"))).collect())
    }

    fn gate(&self) -> Model {
        let posts = [[0, 5, 7, 2, 16, 9], [14, 5, 7, 16, 16, 9]];
        let (bars, collision): (&[_], &[_]) = if self.is("open", "true") {
            (
                &[[0, 6, 9, 2, 9, 15], [0, 12, 9, 2, 15, 15], [14, 6, 9, 16, 9, 15], [14, 12, 9, 16, 15, 15]],
                &[],
            )
        } else {
            (&[[2, 6, 7, 14, 9, 9], [2, 12, 7, 14, 15, 9], [6, 9, 7, 10, 12, 9]], &[[0, 0, 6, 16, 24, 10]])
        };
        Model { collision: self.turned(collision), ..self.of_boxes(self.turned(&[&posts, bars].concat())) }
    }

    fn door(&self, variant: usize) -> Model {
        let (turns, open, right) = match self.state.property("hinge") {
            Some(hinge) => (self.turns(), self.is("open", "true"), hinge == "right"),
            // Old data counts from east.
            None => ((variant + 3) % 4, variant & DOOR_OPEN != 0, variant & DOOR_HINGE != 0),
        };
        let swing = if !open {
            0
        } else if right {
            3
        } else {
            1
        };
        let mut model = self.of_boxes(vec![turn(Cuboid([0, 0, 0, 16, 16, 3]), turns + swing)]);
        for plane in &mut model.planes {
            (plane.tile, plane.meets_twin) = (self.half_tile(), false);
        }
        model
    }

    /// A ladder hangs on the wall behind it, and a vine on each side that its properties name.
    fn ladder(&self) -> Model {
        let mut walls: Vec<Face> =
            Face::ALL.into_iter().filter(|face| self.is(face.as_str(), "true")).collect();
        if walls.is_empty() {
            walls.push(self.facing().unwrap_or(Face::South).opposite());
        }
        let layer = |wall: Face, depth: u8| {
            let mut cuboid = Cuboid::FULL;
            if wall.is_positive() {
                cuboid.0[wall.axis()] = 16 - depth
            } else {
                cuboid.0[wall.axis() + 3] = depth
            }
            cuboid
        };
        let planes =
            walls.iter().map(|&wall| box_face(layer(wall, 1), wall.opposite(), self.kind.tiles.side));
        let boxes: Vec<Cuboid> = walls.iter().map(|&wall| layer(wall, 3)).collect();
        Model { planes: planes.flat_map(both_sides).collect(), outline: boxes.clone(), collision: boxes }
    }

    fn torch(&self) -> Model {
        let stick = Cuboid([7, 0, 7, 9, 10, 9]);
        let planes = Face::ALL.map(|face| {
            let mut plane = box_face(stick, face, self.kind.tiles.side);
            if face.axis() == 1 {
                let row = if face == Face::Up { 6.0 } else { 14.0 };
                plane.uv = [Vec2::new(7.0, row + 2.0) / 16.0, Vec2::new(9.0, row) / 16.0];
            }
            Plane { side: None, ..plane.moved(|point| self.place_torch(point)) }
        });
        let is_on_wall = self.facing().is_some_and(|face| face.axis() != 1);
        let boxes = self.turned(&[if is_on_wall { [6, 3, 0, 10, 13, 6] } else { [6, 0, 6, 10, 10, 10] }]);
        Model { planes: planes.into(), outline: boxes.clone(), collision: boxes }
    }

    fn cross(&self) -> Model {
        let diagonal = Plane {
            origin: Vec3::new(0.125, 0.0, 0.125),
            right: Vec3::new(0.75, 0.0, 0.75),
            side: None,
            ..box_face(Cuboid::FULL, Face::South, self.half_tile())
        };
        let planes =
            [diagonal, diagonal.moved(|point| turn_point(point, 1))].into_iter().flat_map(both_sides);
        let boxes = vec![Cuboid([2, 0, 2, 14, 14, 14])];
        Model { planes: planes.collect(), outline: boxes.clone(), collision: boxes }
    }

    /// A rail's `shape` turns it, bends it or tilts it.
    fn flat(&self) -> Model {
        let shape = self.state.property("shape").unwrap_or("");
        let among = |names: [&str; 4]| names.iter().position(|name| *name == shape);
        let curve = among(["south_east", "south_west", "north_west", "north_east"]);
        let slope = among(["ascending_south", "ascending_west", "ascending_north", "ascending_east"]);
        let turns = curve.or(slope).unwrap_or(usize::from(shape == "east_west"));
        let tile = if curve.is_some() { self.kind.tiles.front } else { self.kind.tiles.top };
        let floor = Cuboid([0, 0, 0, 16, 1, 16]);
        let plane = box_face(floor, Face::Up, tile)
            .moved(|point| turn_point(point + Vec3::Y * slope.map_or(-0.03, |_| point.z - 0.03), turns));
        let boxes = vec![if slope.is_some() { Cuboid([0, 0, 0, 16, 8, 16]) } else { floor }];
        Model { planes: both_sides(plane).into(), outline: boxes.clone(), collision: boxes }
    }
}

impl Plane {
    fn moved(self, place: impl Fn(Vec3) -> Vec3) -> Self {
        let origin = place(self.origin);
        let [right, up] = [self.right, self.up].map(|edge| place(self.origin + edge) - origin);
        Self { origin, right, up, ..self }
    }
}

/// Thin things have a back of their own, so that one pipeline, which culls, draws them with everything else.
fn both_sides(front: Plane) -> [Plane; 2] {
    let [near, far] = front.uv;
    let uv = [near.with_x(far.x), far.with_x(near.x)];
    [front, Plane { origin: front.origin + front.right, right: -front.right, uv, ..front }]
}

/// The ways that a texture's right and up point on each side of a block.
pub(crate) fn texture_axes(face: Face) -> [Vec3; 2] {
    match face {
        Face::West => [Vec3::Z, Vec3::Y],
        Face::East => [Vec3::NEG_Z, Vec3::Y],
        Face::Down => [Vec3::X, Vec3::Z],
        Face::Up => [Vec3::X, Vec3::NEG_Z],
        Face::North => [Vec3::NEG_X, Vec3::Y],
        Face::South => [Vec3::X, Vec3::Y],
    }
}

/// It shows the part of the texture that a whole block would have there, so that shapes line up with cubes.
fn box_face(cuboid: Cuboid, face: Face, tile: u16) -> Plane {
    let (min, max) = (cuboid.min().as_vec3(), cuboid.max().as_vec3());
    let [rightward, upward] = texture_axes(face);
    let (right, up) = (rightward * (max - min), upward * (max - min));
    let origin = (min + max + face.normal().as_vec3() * (max - min) - right - up) / 2.0;
    let uv = [origin, origin + right + up]
        .map(|at| Vec2::new((at - 0.5).dot(rightward), (0.5 - at).dot(upward)) + 0.5);
    let is_outermost = origin[face.axis()] == f32::from(u8::from(face.is_positive()));
    Plane { origin, right, up, uv, tile, side: is_outermost.then_some(face), meets_twin: false }
}

fn turn(cuboid: Cuboid, turns: usize) -> Cuboid {
    (0..turns % 4).fold(cuboid, |Cuboid([x, y, z, far_x, far_y, far_z]), _| {
        Cuboid([16 - far_z, y, x, 16 - z, far_y, far_x])
    })
}

fn turn_point(point: Vec3, turns: usize) -> Vec3 {
    (0..turns).fold(point, |point, _| Vec3::new(1.0 - point.z, point.y, point.x))
}

fn flip(cuboid: Cuboid, upside_down: bool) -> Cuboid {
    let [x, y, z, far_x, far_y, far_z] = cuboid.0;
    if upside_down { Cuboid([x, 16 - far_y, z, far_x, 16 - y, far_z]) } else { cuboid }
}

/// A post, with the `arm` turned to each side whose bit is set.
fn linked(post: [u8; 6], arm: &[[u8; 6]], sides: usize) -> Vec<Cuboid> {
    let turns = (0..4).filter(|turns| sides >> turns & 1 == 1);
    let arms = turns.flat_map(|turns| arm.iter().map(move |&part| turn(Cuboid(part), turns)));
    [Cuboid(post)].into_iter().chain(arms).collect()
}
