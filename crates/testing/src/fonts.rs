//! Writes fonts whose glyphs are rectangles, so that a formula gives every width and pixel.

use std::collections::BTreeMap;

/// Has 1000 units to the em, and lines that reach from 200 below the baseline to 800 above.
#[derive(Clone, Default)]
pub struct FontFile {
    /// Each advance, and the rectangle's left, bottom, right and top. An empty rectangle draws nothing.
    glyphs: BTreeMap<char, (i32, [i32; 4])>,
    kerning: BTreeMap<(char, char), i32>,
}

fn shorts(numbers: impl IntoIterator<Item = i32>) -> Vec<u8> {
    numbers.into_iter().flat_map(|number| (number as u16).to_be_bytes()).collect()
}

fn longs(numbers: impl IntoIterator<Item = usize>) -> Vec<u8> {
    numbers.into_iter().flat_map(|number| (number as u32).to_be_bytes()).collect()
}

/// Where each item starts when they follow one another from `first`, and where the last ends.
fn offsets(items: &[Vec<u8>], first: usize) -> Vec<u8> {
    longs((0..=items.len()).map(|count| first + items[..count].iter().map(Vec::len).sum::<usize>()))
}

fn cff_index(items: &[Vec<u8>]) -> Vec<u8> {
    [shorts([items.len() as i32]), vec![4], offsets(items, 1), items.concat()].concat()
}

impl FontFile {
    /// Gives each of `letters` the same glyph.
    pub fn glyphs(mut self, letters: &str, advance: i32, rectangle: [i32; 4]) -> Self {
        self.glyphs.extend(letters.chars().map(|letter| (letter, (advance, rectangle))));
        self
    }

    pub fn kern(mut self, left: char, right: char, by: i32) -> Self {
        self.kerning.insert((left, right), by);
        self
    }

    /// The first, for missing letters, is blank.
    fn in_order(&self) -> impl Iterator<Item = (i32, [i32; 4])> {
        [(500, [0; 4])].into_iter().chain(self.glyphs.values().copied())
    }

    /// With TrueType outlines.
    pub fn ttf(&self) -> Vec<u8> {
        let outline = |(_, [left, bottom, right, top]): (i32, [i32; 4])| {
            let (head, on_curve) = (shorts([1, left, bottom, right, top, 3, 0]), vec![1; 4]);
            let steps = shorts([left, 0, right - left, 0, bottom, top - bottom, 0, bottom - top]);
            if left == right { Vec::new() } else { [head, on_curve, steps].concat() }
        };
        let outlines = Vec::from_iter(self.in_order().map(outline));
        self.assemble(&[0, 1, 0, 0], vec![("loca", offsets(&outlines, 0)), ("glyf", outlines.concat())])
    }

    /// With PostScript outlines.
    pub fn otf(&self) -> Vec<u8> {
        const SHORT: u8 = 28;
        let [line_to, end, char_strings, private, move_to] = [5, 14, 17, 18, 21];
        let call = |numbers: &[i32], operator: u8| {
            let operands = numbers.iter().flat_map(|&number| [vec![SHORT], shorts([number])].concat());
            Vec::from_iter(operands.chain([operator]))
        };
        let outline = |(_, [left, bottom, right, top]): (i32, [i32; 4])| {
            let sides = call(&[right - left, 0, 0, top - bottom, left - right, 0], line_to);
            if left == right {
                vec![end]
            } else {
                [call(&[left, bottom], move_to), sides, vec![end]].concat()
            }
        };
        let head = |length: i32| {
            let top = [call(&[length], char_strings), call(&[0, length], private)].concat();
            [vec![1, 0, 4, 4], cff_index(&[b"Boxes".into()]), cff_index(&[top]), shorts([0, 0])].concat()
        };
        let outlines = cff_index(&Vec::from_iter(self.in_order().map(outline)));
        self.assemble(b"OTTO", vec![("CFF ", [head(head(0).len() as i32), outlines].concat())])
    }

    fn assemble(&self, flavour: &[u8; 4], mut tables: Vec<(&str, Vec<u8>)>) -> Vec<u8> {
        let (letters, pairs) = (self.glyphs.len(), self.kerning.len() as i32);
        let id = |letter: char| self.glyphs.range(..=letter).count();
        let groups = self.glyphs.keys().flat_map(|&letter| [letter as usize, letter as usize, id(letter)]);
        let kerning =
            self.kerning.iter().flat_map(|(&(left, right), &by)| [id(left) as i32, id(right) as i32, by]);
        let head = [1, 0, 0, 0, 0, 0, 0x5f0f, 0x3cf5, 0, 1000].into_iter().chain([0; 15]).chain([1, 0]);
        tables.extend([
            ("head", shorts(head)),
            ("hhea", shorts([1, 0, 800, -200].into_iter().chain([0; 13]).chain([letters as i32 + 1]))),
            ("maxp", shorts([0, 0x5000, letters as i32 + 1])),
            ("hmtx", shorts(self.in_order().flat_map(|(advance, rectangle)| [advance, rectangle[0]]))),
            (
                "cmap",
                [shorts([0, 1, 3, 10, 0, 12, 12, 0]), longs([16 + 12 * letters, 0, letters]), longs(groups)]
                    .concat(),
            ),
            ("kern", shorts([0, 1, 0, 14 + 6 * pairs, 1, pairs, 0, 0, 0].into_iter().chain(kerning))),
        ]);
        tables.sort();
        let mut file = [flavour.to_vec(), shorts([tables.len() as i32, 0, 0, 0])].concat();
        let mut offset = 12 + 16 * tables.len();
        for (tag, table) in &tables {
            file.extend(tag.bytes().chain(longs([0, offset, table.len()])));
            offset += table.len();
        }
        file.extend(tables.into_iter().flat_map(|(_, table)| table));
        file
    }
}
