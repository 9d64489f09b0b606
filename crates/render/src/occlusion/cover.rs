//! A small depth buffer that never overstates: a cell has a depth only if a surface fills all of it, and then that
//! surface's farthest depth there.
//!
//! A patch of joined triangles fills the cells that it touches, less those that its outline touches. So a gap of any
//! width stays open, and no crack appears between the triangles of one wall.

use std::ops::Range;

use glam::{DMat3, DVec2, DVec3, DVec4, Mat4, UVec2, Vec2, Vec3A, Vec4, Vec4Swizzles};
use maquette_core::Bounds;

const COLUMNS: usize = 256;
const ROWS: usize = 144;
pub const CELLS: usize = COLUMNS * ROWS;
const SIZE: Vec2 = Vec2::new(COLUMNS as f32, ROWS as f32);
/// Depth is reversed, so this is behind everything.
const OPEN: f32 = f32::MIN;
const UNTOUCHED: f32 = f32::MAX;
/// The share of its depth by which a box must lie behind, so that rounding hides no decal.
const CLEARANCE: f32 = 1e-3;

#[derive(Default)]
pub struct Cover {
    /// Like clip space, but x and y come out in cells.
    cells_from_relative: Mat4,
    eye: Vec3A,
    /// A pixel of the picture, in cells.
    pixel: Vec2,
    depths: Vec<f32>,
    patch: Vec<f32>,
    /// By row: the columns of `patch` that may have been touched.
    touched: Vec<Range<usize>>,
    touched_rows: Range<usize>,
    /// Cells written since it was cleared.
    pub work: usize,
}

fn widen(range: &mut Range<usize>, other: &Range<usize>) {
    let is_empty = range.start >= range.end;
    *range = if is_empty { other.clone() } else { range.start.min(other.start)..range.end.max(other.end) };
}

/// The cells from `low` to `high`, of `count`.
fn cells_between(low: f64, high: f64, count: usize) -> Range<usize> {
    (low as usize).min(count)..((high + 1.0) as usize).min(count)
}

impl Cover {
    pub fn clear(&mut self, clip_from_relative: Mat4, eye: Vec3A, picture: UVec2) {
        let half = SIZE / 2.0;
        self.cells_from_relative = Mat4::from_translation(half.extend(0.0))
            * Mat4::from_scale(half.extend(1.0))
            * clip_from_relative;
        (self.eye, self.pixel, self.work) = (eye, SIZE / picture.as_vec2(), 0);
        self.depths.clear();
        self.depths.resize(CELLS, OPEN);
        self.patch.resize(CELLS, UNTOUCHED);
        self.touched.resize(ROWS, 0..0);
    }

    /// To the space that triangles are given in, from that of an object with these rows as its matrix.
    pub fn projection(&self, world_from_object: [Vec4; 3]) -> glam::DMat4 {
        let [x, y, z] = world_from_object;
        let mut relative_from_object = Mat4::from_cols(x, y, z, Vec4::W).transpose();
        relative_from_object.w_axis -= self.eye.extend(0.0);
        self.cells_from_relative.as_dmat4() * relative_from_object.as_dmat4()
    }

    /// Adds a triangle to the patch. `is_outline` says of the edge from each corner whether the patch ends there.
    pub fn add(&mut self, corners: [DVec4; 3], is_outline: [bool; 3]) {
        // What the near plane leaves has up to four corners, and the cut is outline too.
        let (mut points, mut outline, mut count) = ([DVec3::ZERO; 4], [true; 4], 0);
        for index in 0..3 {
            let (from, to) = (corners[index], corners[(index + 1) % 3]);
            let (room, next_room) = (from.w - from.z, to.w - to.z);
            if room >= 0.0 {
                (points[count], outline[count]) = (from.xyz() / from.w, is_outline[index]);
                count += 1;
            }
            if (room >= 0.0) != (next_room >= 0.0) {
                let cut = from.lerp(to, room / (room - next_room));
                (points[count], outline[count]) = (cut.xyz() / cut.w, room >= 0.0 || is_outline[index]);
                count += 1;
            }
        }
        let points = &points[..count];
        let [a, b, c] = corners;
        let plane = DMat3::from_cols(a.xyw(), b.xyw(), c.xyw()).transpose().try_inverse();
        let plane = plane.map_or(DVec3::NAN, |inverse| inverse * DVec3::new(a.z, b.z, c.z));
        let farthest = points.iter().fold(f64::MAX, |least, point| least.min(point.z)) as f32;
        let at_origin =
            plane.z + (plane.x + plane.y) * 0.5 - (plane.x.abs() + plane.y.abs()) * (0.5 + self.margin());

        self.scan(points, |cells, [column, row]| {
            let (first, step) = ((at_origin + plane.x * column + plane.y * row) as f32, plane.x as f32);
            for (along, cell) in (0u16..).zip(cells) {
                *cell = cell.min((first + step * f32::from(along)).max(farthest));
            }
        });
        for index in (0..count).filter(|&index| outline[index]) {
            self.scan(&[points[index], points[(index + 1) % count]], |cells, _| cells.fill(OPEN));
        }
    }

    /// In cells: how far the GPU's rounding may move an edge.
    fn margin(&self) -> f64 {
        0.25 + f64::from(self.pixel.max_element()) / 16.0
    }

    /// Gives `paint` each row of the patch's cells that a convex polygon touches, with its first cell's place.
    fn scan(&mut self, points: &[DVec3], mut paint: impl FnMut(&mut [f32], [f64; 2])) {
        let margin = self.margin();
        let (low, high) = points.iter().fold((DVec2::MAX, DVec2::MIN), |(low, high), point| {
            (low.min(point.truncate()), high.max(point.truncate()))
        });
        if cells_between(low.x - margin, high.x + margin, COLUMNS).is_empty() {
            return;
        }
        for row in cells_between(low.y - margin, high.y + margin, ROWS) {
            let (bottom, top) = (row as f64 - margin, row as f64 + 1.0 + margin);
            let (mut left, mut right) = (f64::MAX, f64::MIN);
            for (from, to) in points.iter().zip(points.iter().cycle().skip(1)) {
                if from.y.max(to.y) >= bottom && from.y.min(to.y) <= top {
                    let slope = (to.x - from.x) / (to.y - from.y);
                    for end in [from, to] {
                        let rise = end.y.clamp(bottom, top) - end.y;
                        let x = if rise == 0.0 { end.x } else { end.x + rise * slope };
                        (left, right) = (left.min(x), right.max(x));
                    }
                }
            }
            let columns = cells_between(left - margin, right + margin, COLUMNS);
            if !columns.is_empty() {
                widen(&mut self.touched[row], &columns);
                widen(&mut self.touched_rows, &(row..row + 1));
                self.work += columns.len();
                let place = [columns.start as f64, row as f64];
                paint(&mut self.patch[row * COLUMNS..][columns], place);
            }
        }
    }

    /// Lets the patch hide things, and begins another.
    pub fn end_patch(&mut self) {
        for row in std::mem::take(&mut self.touched_rows) {
            let columns = std::mem::take(&mut self.touched[row]);
            let depths = &mut self.depths[row * COLUMNS..][columns.clone()];
            for (depth, cell) in depths.iter_mut().zip(&mut self.patch[row * COLUMNS..][columns]) {
                *depth = if *cell > *depth && *cell != UNTOUCHED { *cell } else { *depth };
                *cell = UNTOUCHED;
            }
        }
    }

    /// Whether no point of a box in world space can be seen.
    pub fn hides(&self, bounds: &Bounds) -> bool {
        let (matrix, size) = (&self.cells_from_relative, bounds.size());
        let corner = *matrix * (bounds.min - self.eye).extend(1.0);
        let (along_x, along_y, along_z) =
            (matrix.x_axis * size.x, matrix.y_axis * size.y, matrix.z_axis * size.z);
        // Each holds one coordinate of four corners.
        let face = Mat4::from_cols(corner, corner + along_x, corner + along_y, corner + along_x + along_y)
            .transpose();
        let (w, other_w) = (face.w_axis, face.w_axis + along_z.wwww());
        if !w.min(other_w).cmpgt(Vec4::ZERO).all() {
            return false;
        }
        let (scale, other_scale) = (w.recip(), other_w.recip());
        let span = |face: Vec4, offset: Vec4| {
            let (one, other) = (face * scale, (face + offset) * other_scale);
            (one.min(other).min_element(), one.max(other).max_element())
        };
        let (_, nearest) = span(face.z_axis, along_z.zzzz());
        let depth = nearest + nearest.abs() * CLEARANCE;
        // A line may light a pixel whose middle lies outside its box.
        let cells = |(low, high): (f32, f32), pixel: f32, count| {
            cells_between((low - pixel).into(), (high + pixel).into(), count)
        };
        let columns = cells(span(face.x_axis, along_z.xxxx()), self.pixel.x, COLUMNS);
        let mut rows = cells(span(face.y_axis, along_z.yyyy()), self.pixel.y, ROWS);
        depth.is_finite()
            && rows.all(|row| {
                self.depths[row * COLUMNS..][columns.clone()]
                    .iter()
                    .fold(true, |all, &cell| all & (cell > depth))
            })
    }
}
