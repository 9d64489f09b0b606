//! Paints the engine's block textures, layer by layer. Every pattern wraps around, so tiles meet without a seam.
//!
//! Chance comes from a hash of the texture's name, and only `+ − × ÷` and square roots are used, so every machine
//! paints the same bytes.

use glam::{IVec2, Vec2, Vec4};
use image::RgbaImage;

use super::recipes::Recipes;

pub const SIDE: i32 = 16;

/// `rrggbb` or `rrggbbaa`, in sRGB.
pub fn color(hex: &str) -> Option<Vec4> {
    let number = u32::from_str_radix(hex, 16).ok()?;
    let bytes = match hex.len() {
        6 => number << 8 | 0xff,
        8 => number,
        _ => return None,
    };
    Some(Vec4::from(bytes.to_be_bytes().map(f32::from)) / 255.0)
}

pub fn seed_of(name: &str) -> u32 {
    xxhash_rust::xxh32::xxh32(name.as_bytes(), 0)
}

/// `name` is one of the [`Recipes`].
pub fn paint(name: &str) -> RgbaImage {
    let mut canvas = Canvas { pixels: [Vec4::ZERO; (SIDE * SIDE) as usize], seed: 0 };
    canvas.follow(name);
    let bytes = canvas.pixels.map(|pixel| (pixel * 255.0 + 0.5).to_array().map(|value| value as u8));
    RgbaImage::from_fn(SIDE as u32, SIDE as u32, |x, y| bytes[(y * SIDE as u32 + x) as usize].into())
}

/// Lighter or darker by whole steps, as in pixel art. Shadows turn a little blue, and highlights yellow.
fn shade(color: Vec4, steps: f32) -> Vec4 {
    color * (Vec4::ONE + Vec4::new(0.066, 0.06, 0.048, 0.0) * steps.round())
}

/// The words of one layer, after its pattern.
struct Arguments {
    colors: Vec<Vec4>,
    numbers: Vec<i32>,
}

struct Canvas {
    pixels: [Vec4; (SIDE * SIDE) as usize],
    seed: u32,
}

impl Canvas {
    fn follow(&mut self, name: &str) {
        let recipe = Recipes::built_in().get(name).expect("recipes use only other recipes");
        for (depth, layer) in (0..).zip(recipe.split(", ")) {
            let (pattern, words) = layer.split_once(' ').unwrap_or((layer, ""));
            if pattern == "use" {
                self.follow(words);
                continue;
            }
            self.seed = seed_of(name).wrapping_add(depth);
            let colors = words.split(' ').filter_map(color).collect();
            let numbers = words.split(' ').filter(|word| word.len() < 6).filter_map(|word| word.parse().ok());
            self.layer(pattern, &Arguments { colors, numbers: numbers.collect() });
        }
    }

    /// From −1 to 1.
    fn chance(&self, a: i32, b: i32) -> f32 {
        let hash = xxhash_rust::xxh32::xxh32(&[a.to_le_bytes(), b.to_le_bytes()].concat(), self.seed);
        f32::from(hash as u16) / 32767.5 - 1.0
    }

    fn place(&self, number: i32) -> IVec2 {
        ((Vec2::new(self.chance(number, -1), self.chance(number, -2)) + 1.0) * 7.999).as_ivec2()
    }

    /// Smooth, from −1 to 1, with features of `size` pixels, which divides the side.
    fn noise(&self, at: IVec2, size: [i32; 2]) -> f32 {
        let size = IVec2::from(size);
        let (cell, within) = (at / size, (at % size).as_vec2() / size.as_vec2());
        let corner = |x, y| {
            let wrapped = (cell + IVec2::new(x, y)) % (SIDE / size);
            self.chance(wrapped.x + 100 * size.x, wrapped.y + 100 * size.y)
        };
        let row = |y| corner(0, y) + (corner(1, y) - corner(0, y)) * within.x;
        row(0) + (row(1) - row(0)) * within.y
    }

    fn speckle(&self, at: IVec2) -> f32 {
        self.chance(at.x, at.y)
    }

    /// Of `across` × `across` scattered points: the nearest, the way from it, and how much further the next one is.
    fn cell(&self, at: IVec2, across: i32) -> (i32, Vec2, f32) {
        let (spacing, side) = (SIDE as f32 / across as f32, SIDE as f32);
        let mut ways: Vec<(i32, Vec2)> = (0..across * across)
            .map(|number| {
                let row = number / across;
                let grid = Vec2::new((number % across) as f32 + 0.5 * (row % 2) as f32, row as f32);
                let jitter = Vec2::new(self.chance(number, -3), self.chance(number, -4)) * 0.32;
                let way = at.as_vec2() - (grid + jitter) * spacing;
                (number, way - (way / side).round() * side)
            })
            .collect();
        ways.sort_by(|a, b| a.1.length_squared().total_cmp(&b.1.length_squared()));
        (ways[0].0, ways[0].1, ways[1].1.length() - ways[0].1.length())
    }

    fn pixel(&mut self, at: IVec2) -> &mut Vec4 {
        let at = at.rem_euclid(IVec2::splat(SIDE));
        &mut self.pixels[(at.y * SIDE + at.x) as usize]
    }

    /// Gives each pixel what `paint` makes of its place and its colour so far.
    fn each(&mut self, paint: impl Fn(&Self, IVec2, Vec4) -> Vec4) {
        for at in (0..SIDE * SIDE).map(|index| IVec2::new(index % SIDE, index / SIDE)) {
            let old = *self.pixel(at);
            *self.pixel(at) = paint(self, at, old);
        }
    }

    /// Paints where `covers` holds, with a little grain.
    fn cover(&mut self, color: Vec4, covers: impl Fn(&Self, IVec2) -> bool) {
        self.each(|it, at, old| if covers(it, at) { shade(color, it.speckle(at) * 0.9) } else { old });
    }

    fn layer(&mut self, pattern: &str, Arguments { colors, numbers }: &Arguments) {
        match (pattern, &colors[..], &numbers[..]) {
            ("fill", &[color], []) => self.each(|_, _, _| color),
            ("grain", &[color], &[amount]) => self.each(|it, at, _| {
                shade(
                    color,
                    (it.noise(at, [4, 4]) + it.noise(at, [2, 2]) + it.speckle(at)) * amount as f32 * 0.33,
                )
            }),
            ("rock", &[color], []) => self.each(|it, at, _| {
                shade(color, it.noise(at, [4, 2]) * 1.5 + it.noise(at, [4, 1]) * 0.8 + it.speckle(at) * 0.4)
            }),
            ("cloth", &[color], []) => self.each(|it, at, _| {
                shade(color, ((at.x + at.y * 2) % 4 / 2) as f32 * 0.8 - 0.6 + it.noise(at, [2, 2]) * 0.5)
            }),
            ("waves", &[color], &[amount]) => self.each(|it, at, _| {
                let swell = it.noise(at, [8, 4]) + it.noise(at, [4, 2]) * 0.7;
                shade(color, (0.9 - swell.abs() * 2.2) * amount as f32)
            }),
            ("cobbles", &[color, mortar], &[across]) => self.each(|it, at, _| match it.cell(at, across) {
                (.., gap) if gap < 0.75 => shade(mortar, it.speckle(at)),
                (stone, way, _) => shade(
                    color,
                    it.chance(stone, -5) * 1.6 - (way.x + way.y * 1.4) * 0.42 + it.speckle(at) * 0.4,
                ),
            }),
            ("bricks", &[color, mortar], &[width, height]) => self.each(|it, at, _| {
                let (row, y) = (at.y / height, at.y % height);
                let along = (at.x + row % 2 * width / 2) % SIDE;
                if y == height - 1 || along % width == width - 1 {
                    return shade(mortar, it.speckle(at) * 0.7);
                }
                let edge =
                    f32::from(y == 0 || along % width == 0) - f32::from(y == height - 2 && height > 3) * 0.8;
                shade(color, it.chance(along / width, row + 50) * 1.1 + edge + it.noise(at, [2, 1]) * 0.8)
            }),
            ("planks", &[color], []) => self.each(|it, at, _| {
                let (board, y) = (at.y / 4, at.y % 4);
                let is_joint = at.x == (board * 7 + 3) % SIDE;
                let gap = if y == 3 { -3.6 } else { f32::from(is_joint) * -2.6 + f32::from(y == 0) * 0.5 };
                shade(color, gap + it.chance(board, 50) * 0.7 + it.noise(at, [8, 1]) * 1.1)
            }),
            ("bark", &[color], &[amount]) => self.each(|it, at, _| {
                shade(color, (it.noise(at, [1, 8]) + it.noise(at, [2, 4]) * 0.5) * amount as f32)
            }),
            ("rings", &[color, bark], []) => self.each(|it, at, _| {
                let way = (at.as_vec2() - 7.5).abs();
                let ring = (way.max_element() + way.length()) * 0.45;
                let wood = shade(color, f32::from(ring as i32 % 2 == 0) * 2.0 - 1.4 + it.speckle(at) * 0.4);
                if way.max_element() > 7.0 { shade(bark, it.speckle(at) * 2.0) } else { wood }
            }),
            ("leaves", &[color], []) => self.each(|it, at, _| match it.cell(at, 5) {
                (.., gap) if gap < 0.5 && it.speckle(at) > -0.1 => Vec4::ZERO,
                (leaf, way, _) => shade(color, it.chance(leaf, -5) * 2.2 - (way.x + way.y * 1.5) * 0.9),
            }),
            _ => self.detail(pattern, colors, numbers),
        }
    }

    /// The patterns that leave some of what is below them.
    fn detail(&mut self, pattern: &str, colors: &[Vec4], numbers: &[i32]) {
        match (pattern, colors, numbers) {
            ("rect", &[color], &[x, y, width, height]) => {
                self.cover(color, |_, at| (x..x + width).contains(&at.x) && (y..y + height).contains(&at.y));
            }
            ("frame", &[color], &[width]) => {
                self.cover(color, |_, at| at.min_element() < width || at.max_element() >= SIDE - width);
            }
            ("disc", &[color], &[x, y, diameter]) => self.each(|it, at, old| {
                let way = at.as_vec2() + 0.5 - IVec2::new(x, y).as_vec2();
                let lit = shade(color, it.speckle(at) - (way.x + way.y) * 3.0 / diameter as f32);
                if way.length() * 2.0 <= diameter as f32 { lit } else { old }
            }),
            ("line", &[color], &[x, y, last_x, last_y]) => {
                let (start, way) = (IVec2::new(x, y), IVec2::new(last_x - x, last_y - y));
                let steps = way.abs().max_element().max(1);
                for step in 0..=steps {
                    let at = start + (way.as_vec2() * step as f32 / steps as f32).round().as_ivec2();
                    *self.pixel(at) = shade(color, self.speckle(at));
                }
            }
            ("patches", &[color], &[percent]) => self.cover(color, |it, at| {
                it.noise(at, [4, 4]) + it.speckle(at) * 0.3 > (50 - percent) as f32 / 60.0
            }),
            ("fringe", &[color], &[depth]) => {
                self.each(|it, at, old| match at.y - depth - (it.chance(at.x, 50) * 1.5).round() as i32 {
                    ..-1 => shade(color, it.speckle(at) * 1.2),
                    -1 => shade(color, -2.0),
                    0 => shade(old, -3.0),
                    _ => old,
                })
            }
            ("specks", &[color], &[count]) => {
                (0..count).for_each(|at| *self.pixel(self.place(at)) = shade(color, self.chance(at, 50)));
            }
            ("ore", &[color], []) => {
                for (vein, corner) in (0..).zip([[2, 2], [10, 1], [6, 6], [1, 10], [11, 8], [7, 12]]) {
                    let corner = IVec2::from(corner) + self.place(vein) / 8;
                    let width = 2 + i32::from(self.chance(vein, 50) > -0.2);
                    for x in 0..width {
                        *self.pixel(corner + IVec2::new(x, 0)) = shade(color, 3.0 - 2.0 * x as f32);
                        *self.pixel(corner + IVec2::new(x + vein % 2, 1)) = shade(color, -1.0 - x as f32);
                        let below = self.pixel(corner + IVec2::new(x + vein % 2, 2));
                        *below = shade(*below, -3.0);
                    }
                }
            }
            ("blades", &[color], &[count, height]) => {
                for blade in 0..count {
                    let root = 1.0 + 14.0 * (blade as f32 + 0.5) / count as f32;
                    let length = height as f32 * (0.75 + 0.25 * self.chance(blade, 50));
                    let lean = (root - 8.0) * 0.2 + self.chance(blade, 51) * 1.6;
                    for up in 0..(length as i32).min(SIDE) {
                        let part = up as f32 / length;
                        let at = IVec2::new(
                            ((root + lean * part * part) as i32).clamp(0, SIDE - 1),
                            SIDE - 1 - up,
                        );
                        *self.pixel(at) = shade(color, part * 4.0 - 2.5 + self.chance(blade, 52));
                    }
                }
            }
            ("books", spines @ [_, ..], &[top, height]) => self.each(|it, at, old| {
                let book = (at.x + 1) * 2 / 3;
                let spine = spines[((it.chance(book, top) + 1.0) * 50.0) as usize % spines.len()];
                match at.y - top - i32::from(it.chance(book, 50) > 0.2) {
                    _ if !(1..SIDE - 1).contains(&at.x) || at.y >= top + height => old,
                    ..0 => old,
                    row => shade(spine, f32::from(row == 1) * 4.0 - (at.x % 3 / 2) as f32 * 2.0),
                }
            }),
            ("cracks", [], []) => {
                self.each(|it, at, old| shade(old, f32::from(it.cell(at, 2).2 < 0.6) * -4.0))
            }
            ("columns", [], &[period]) => {
                self.each(|_, at, old| shade(old, f32::from(at.x % period == 0) * -3.0))
            }
            ("rows", [], &[period]) => {
                self.each(|_, at, old| shade(old, f32::from(at.y % period == period - 1) * -2.0));
            }
            ("bevel", [], &[inset]) => self.each(|_, at, old| {
                let (near, far) = (at.min_element() - inset, SIDE - 1 - inset - at.max_element());
                match (near, far) {
                    (0.., 0) => shade(old, -3.0),
                    (0, 0..) => shade(old, 2.0),
                    _ => old,
                }
            }),
            _ => unreachable!("no pattern {pattern} takes {} colours and {numbers:?}", colors.len()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_recipe_paints_something() {
        for name in Recipes::built_in().names() {
            assert!(paint(name).pixels().any(|pixel| pixel[3] > 0), "{name} is empty");
        }
    }
}
