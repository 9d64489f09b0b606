//! Where a `.vox` file's scene graph puts its models.

use glam::I64Vec3;
use maquette_format::{Problem, ProblemKind, Result};

use super::file::{Dictionary, File, Model, Node, damaged};

const MOST_DEPTH: usize = 512;
/// A node can have several parents, so a small file can stand for any number of them.
const MOST_NODES: usize = 1 << 20;

/// A turn or a mirroring that keeps the axes, and then a move. Z is up.
#[derive(Clone, Copy)]
pub struct Placement {
    rows: [I64Vec3; 3],
    offset: I64Vec3,
}

impl Placement {
    const NONE: Self = Self { rows: I64Vec3::AXES, offset: I64Vec3::ZERO };

    fn of(frame: &Dictionary) -> Option<Self> {
        let mut placement = Self::NONE;
        if let Some(text) = frame.get("_t") {
            let numbers: Option<Vec<i32>> =
                text.split_whitespace().take(4).map(|it| it.parse().ok()).collect();
            placement.offset = <[i32; 3]>::try_from(numbers?).ok()?.map(i64::from).into();
        }
        if let Some(text) = frame.get("_r") {
            let bits = usize::from(text.trim().parse::<u8>().ok()?);
            let (first, second) = (bits & 3, bits >> 2 & 3);
            (first != second && first.max(second) < 3).then_some(())?;
            let columns = [first, second, 3 - first - second];
            placement.rows =
                [0, 1, 2].map(|row| I64Vec3::AXES[columns[row]] * [1, -1][bits >> (4 + row) & 1]);
        }
        Some(placement)
    }

    fn turn(&self, vector: I64Vec3) -> I64Vec3 {
        self.rows.map(|row| row.dot(vector)).into()
    }

    fn then_inner(&self, inner: &Self) -> Self {
        let [x, y, z] = inner.rows;
        let rows = self.rows.map(|row| x * row.x + y * row.y + z * row.z);
        Self { rows, offset: self.turn(inner.offset) + self.offset }
    }

    /// The block that a voxel fills, with Y up. It is the voxel's middle that is turned.
    pub fn block(&self, voxel: I64Vec3) -> I64Vec3 {
        let cell = (self.turn(voxel * 2 + 1) >> 1_i32) + self.offset;
        I64Vec3::new(cell.x, cell.z, -1 - cell.y)
    }
}

/// Each visible model, in the file's order.
pub fn placements<'a>(file: &'a File) -> Result<Vec<(&'a Model<'a>, Placement)>> {
    if file.nodes.is_empty() {
        return Ok(Vec::from_iter(file.models.first().map(|model| (model, Placement::NONE))));
    }
    let (mut placed, mut waiting, mut met) = (Vec::new(), vec![(0, Placement::NONE, 0)], 1);
    while let Some((id, placement, depth)) = waiting.pop() {
        let before = waiting.len();
        match file.nodes.get(&id).ok_or_else(|| damaged(&format!("its scene lacks node {id}")))? {
            Node::Transform { layer, .. } if file.hidden_layers.contains(layer) => {}
            Node::Hidden | Node::Shape(None) => {}
            Node::Transform { child, frame, .. } => {
                let own =
                    Placement::of(frame).ok_or_else(|| damaged(&format!("node {id} has a bad transform")))?;
                waiting.push((*child, placement.then_inner(&own), depth + 1));
            }
            Node::Group(children) => {
                let children = children.iter().rev().take(MOST_NODES);
                waiting.extend(children.map(|child| (i32::from_le_bytes(*child), placement, depth + 1)));
            }
            Node::Shape(Some(number)) => {
                let model = usize::try_from(*number).ok().and_then(|at| file.models.get(at));
                let model = model.ok_or_else(|| damaged(&format!("it lacks model {number}")))?;
                let centred = Placement { offset: -(model.size / 2).as_i64vec3(), ..Placement::NONE };
                placed.push((model, placement.then_inner(&centred)));
            }
        }
        met += waiting.len() - before;
        if depth > MOST_DEPTH || met > MOST_NODES {
            let cause = if depth > MOST_DEPTH {
                format!("its groups nest more than {MOST_DEPTH} deep, or one holds itself")
            } else {
                format!("its scene has more than {MOST_NODES} nodes")
            };
            return Err(Problem::new(ProblemKind::Limit, cause, "merge some of its objects"));
        }
    }
    Ok(placed)
}
