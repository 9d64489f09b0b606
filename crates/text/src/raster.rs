//! From a glyph's outline to how much of each pixel it covers.

use ab_glyph_rasterizer::{Point, Rasterizer, point};
use glam::{IVec2, UVec2, Vec2};
use harfrust::font::glyph::outline::{PathElement, PathSink};

use crate::{Face, face::MISSING_ADVANCE};

/// Past these a glyph is drawn smaller, to be magnified. They bound the time and memory that one can take.
const LONGEST_SIDE: f32 = 480.0;
const WIDEST_OUTLINE: f32 = 12.0;

/// In pixels.
#[derive(Clone, Copy)]
pub struct Style {
    pub em: f32,
    /// How far right of a pixel's corner the origin lies.
    pub shift: f32,
    /// How far the shape is grown on all sides.
    pub outline: f32,
}

#[derive(Default)]
pub struct Bitmap {
    pub size: UVec2,
    /// Its top left, in texels from the corner of the origin's pixel.
    pub corner: IVec2,
    /// Pixels to a texel: 1, unless the glyph is very large.
    pub magnify: f32,
    /// Row by row from the top. The outermost texels are empty.
    pub coverage: Vec<u8>,
}

fn hollow_box() -> Vec<PathElement> {
    let mut path = Vec::new();
    let (left, right, top, stroke) = (0.08, MISSING_ADVANCE - 0.08, 0.72, 0.06);
    // The inner one runs the other way round, which makes it a hole.
    for [x0, x1, y0, y1] in [[left, right, 0.0, top], [right - stroke, left + stroke, stroke, top - stroke]] {
        path.move_to(x0, y0);
        [(x1, y0), (x1, y1), (x0, y1)].into_iter().for_each(|(x, y)| path.line_to(x, y));
    }
    path
}

/// An element's control points and then its end, with Y down, and how many those are.
fn points(element: &PathElement) -> ([Vec2; 3], usize) {
    let (points, count) = match *element {
        PathElement::MoveTo { x, y } | PathElement::LineTo { x, y } => ([(x, y); 3], 1),
        PathElement::QuadTo { cx0, cy0, x, y } => ([(cx0, cy0), (x, y), (x, y)], 2),
        PathElement::CurveTo { cx0, cy0, cx1, cy1, x, y } => ([(cx0, cy0), (cx1, cy1), (x, y)], 3),
        PathElement::Close => ([(0.0, 0.0); 3], 0),
    };
    (points.map(|(x, y)| Vec2::new(x, -y)), count)
}

fn fill(path: &[PathElement], size: UVec2, place: impl Fn(Vec2) -> Point) -> Vec<f32> {
    let mut rasterizer = Rasterizer::new(size.x as usize, size.y as usize);
    let (mut start, mut pen) = (point(0.0, 0.0), point(0.0, 0.0));
    for element in path {
        let (points, count) = points(element);
        let [first, second, end] = points.map(&place);
        match count {
            _ if matches!(element, PathElement::MoveTo { .. }) => {
                rasterizer.draw_line(pen, std::mem::replace(&mut start, end))
            }
            1 => rasterizer.draw_line(pen, end),
            2 => rasterizer.draw_quad(pen, first, end),
            3 => rasterizer.draw_cubic(pen, first, second, end),
            _ => continue,
        }
        pen = end;
    }
    rasterizer.draw_line(pen, start);
    let mut coverage = vec![0.0; size.element_product() as usize];
    // Sums of areas leave a trace in empty pixels, which an outline would grow around.
    rasterizer.for_each_pixel(|at, part| coverage[at] = if part < 2e-3 { 0.0 } else { part.min(1.0) });
    coverage
}

/// Stamps a disc on each pixel of the shape's edge, larger by the part of that pixel which is covered.
fn grow(coverage: &[f32], size: UVec2, radius: f32) -> Vec<f32> {
    let (width, reach) = (size.x as usize, radius.ceil() as usize);
    let side = 2 * reach + 1;
    let from_centre = |at: usize| Vec2::new((at % side) as f32, (at / side) as f32) - reach as f32;
    let disc = Vec::from_iter((0..side * side).map(|at| radius - from_centre(at).length()));
    let mut grown = coverage.to_vec();
    for y in reach..size.y as usize - reach {
        for at in y * width + reach..(y + 1) * width - reach {
            let (own, around) = (coverage[at], [at - 1, at + 1, at - width, at + width]);
            if own == 0.0 || around.iter().all(|&beside| coverage[beside] >= own) {
                continue;
            }
            for (row, disc) in disc.chunks(side).enumerate() {
                let pixels = &mut grown[at + row * width - reach * width - reach..][..side];
                pixels.iter_mut().zip(disc).for_each(|(pixel, inside)| *pixel = pixel.max(inside + own));
            }
        }
    }
    grown
}

impl Face {
    pub fn rasterize(&self, glyph: u32, style: Style) -> Bitmap {
        let path = self.outline(glyph).unwrap_or_else(hollow_box);
        let all = || path.iter().map(points).flat_map(|(points, count)| points.into_iter().take(count));
        let (Some(low), Some(high)) = (all().reduce(Vec2::min), all().reduce(Vec2::max)) else {
            return Bitmap::default();
        };
        let longest = (high - low).max_element() * style.em;
        let magnify = (longest / LONGEST_SIDE).max(style.outline / WIDEST_OUTLINE).max(1.0);
        let (em, outline) = (style.em / magnify, style.outline / magnify);
        let (shift, margin) = (Vec2::new(style.shift / magnify, 0.0), outline.ceil() + 1.0);
        let corner = (low * em + shift).floor() - margin;
        let size = ((high * em + shift).ceil() + margin - corner).as_uvec2();

        let mut coverage = fill(&path, size, |ems| {
            let texels = ems * em + shift - corner;
            point(texels.x, texels.y)
        });
        if outline > 0.0 {
            coverage = grow(&coverage, size, outline);
        }
        let coverage = coverage.into_iter().map(|part| (part * 255.0).round() as u8).collect();
        Bitmap { size, corner: corner.as_ivec2(), magnify, coverage }
    }
}
