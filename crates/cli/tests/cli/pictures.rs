//! Runs a game without a window, and reads what it drew.

use std::{fs, io::Cursor};

use serde_json::Value;

use crate::game::{Game, Ran};

pub struct Shot {
    pub report: Value,
    pub problems: Vec<String>,
    pub width: usize,
    pub pixels: Vec<[u8; 3]>,
}

/// `flags` come after those for a picture of `size`, such as `64x36`.
pub fn shoot(game: &Game, size: &str, flags: &[&str]) -> Shot {
    let usual = ["run", "--headless", "--size", size, "--screenshot", "shot.png", "--report", "report.json"];
    Shot::left_by(game, &game.run(&[&usual, flags].concat()))
}

impl Shot {
    /// From the `shot.png` and the `report.json` of a run.
    pub fn left_by(game: &Game, ran: &Ran) -> Self {
        assert_eq!(ran.code, 0, "{}", ran.stderr);
        let read = |name| fs::read(game.root().join(name)).unwrap();
        let mut reader = png::Decoder::new(Cursor::new(read("shot.png"))).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let width = reader.next_frame(&mut bytes).unwrap().width as usize;
        let report = serde_json::from_slice(&read("report.json")).unwrap();
        Self { report, problems: ran.problems(), width, pixels: bytes.as_chunks().0.to_vec() }
    }

    pub fn at(&self, x: usize, y: usize) -> [u8; 3] {
        self.pixels[y * self.width + x]
    }

    /// The node under each `--pick`.
    pub fn picked(&self) -> Vec<&str> {
        let picks = self.report["picks"].as_array().unwrap();
        picks.iter().map(|pick| pick["node"].as_str().unwrap_or("")).collect()
    }
}
