//! Writes a merge as git does: where the two outcomes differ, both stand between markers.

use std::collections::BTreeMap;

use maquette_format::Result;

use super::{Conflict, Merge};
use crate::text::{ends_line, lines};

/// Pieces with more pairs of lines than this are marked whole.
const MOST_PAIRS: usize = 1 << 22;

impl Merge<'_> {
    /// The text and its conflicts, where `ours` is the host or the other side.
    pub(super) fn marked(mut self, ours: usize) -> Result<(String, Vec<Conflict>)> {
        let mut versions: BTreeMap<_, [Option<_>; 2]> = BTreeMap::new();
        for (column, side) in [ours, 1 - ours].into_iter().enumerate() {
            let mark = self.merged.log.len();
            self.decide(&vec![side; self.clashes.len()])?;
            for (place, _) in &self.merged.log[mark..] {
                versions.entry(*place).or_default()[column] = Some(self.merged.piece(*place).text.clone());
            }
            self.merged.roll_back(mark);
            self.merged.settle(drop)?;
        }
        let mut marked = Marked { newline: self.merged.newline, ..Marked::default() };
        for (place, piece) in self.merged.pieces() {
            let version = |column: usize| versions.get(&place).and_then(|both| both[column].as_ref());
            marked.compare([0, 1].map(|column| piece.layout.written(version(column).unwrap_or(&piece.text))));
        }
        marked.close();
        Ok((marked.text, self.clashes.iter().map(|clash| clash.conflict(ours)).collect()))
    }
}

/// A text without its markers and all that is between them.
pub(super) fn undisputed(text: &str) -> String {
    let mut is_inside = false;
    let is_shared = |line: &&str| {
        let was_inside = is_inside;
        is_inside = if was_inside { !line.starts_with(">>>>>>>") } else { line.starts_with("<<<<<<<") };
        !was_inside && !is_inside
    };
    lines(text).filter(is_shared).collect()
}

#[derive(Default)]
struct Marked {
    text: String,
    newline: &'static str,
    /// The lines of each side since the last that they shared.
    open: [String; 2],
}

impl Marked {
    fn share(&mut self, text: &str) {
        if !text.is_empty() {
            self.close();
            self.text += text;
        }
    }

    fn close(&mut self) {
        let [ours, theirs] = std::mem::take(&mut self.open);
        if ours == theirs {
            self.text += &ours;
            return;
        }
        for part in ["", "<<<<<<< ours", &ours, "=======", &theirs, ">>>>>>> theirs"] {
            self.text += part;
            if !self.text.is_empty() && !ends_line(&self.text) {
                self.text += self.newline;
            }
        }
    }

    /// By the longest run of lines that both have, in order.
    fn compare(&mut self, texts: [&str; 2]) {
        if texts[0] == texts[1] {
            return self.share(texts[0]);
        }
        let [ours, theirs] = texts.map(|text| lines(text).collect::<Vec<_>>());
        let (width, mut at) = (theirs.len() + 1, [0, 0]);
        if (ours.len() + 1) * width <= MOST_PAIRS {
            let mut common = vec![0_u32; (ours.len() + 1) * width];
            for (row, column) in
                (0..ours.len()).rev().flat_map(|row| (0..theirs.len()).rev().map(move |column| (row, column)))
            {
                let cell = row * width + column;
                let is_shared = ours[row] == theirs[column];
                common[cell] = if is_shared {
                    common[cell + width + 1] + 1
                } else {
                    common[cell + width].max(common[cell + 1])
                };
            }
            while let (Some(&our_line), Some(&their_line)) = (ours.get(at[0]), theirs.get(at[1])) {
                let cell = at[0] * width + at[1];
                if our_line == their_line {
                    self.share(our_line);
                    at = at.map(|at| at + 1);
                } else {
                    let side = usize::from(common[cell + width] < common[cell + 1]);
                    self.open[side] += [our_line, their_line][side];
                    at[side] += 1;
                }
            }
        }
        self.open[0].extend(ours[at[0]..].iter().copied());
        self.open[1].extend(theirs[at[1]..].iter().copied());
    }
}
