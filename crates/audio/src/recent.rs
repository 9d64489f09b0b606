//! Keeps the recordings that were played last loaded, so that a footstep is not read anew for each step.

use std::collections::VecDeque;

use maquette_assets::Asset;
use maquette_format::Audio;

const MOST_BYTES: usize = 32 << 20;
const MOST_RECORDINGS: usize = 256;

/// Each with its size, the latest last.
#[derive(Default)]
pub struct Recent(VecDeque<(Asset<Audio>, usize)>);

impl Recent {
    pub fn keep(&mut self, audio: &Asset<Audio>) {
        self.0.retain(|kept| kept.0 != *audio);
        self.0.push_back((audio.clone(), audio.get().data.len()));
        while self.0.len() > MOST_RECORDINGS || self.0.iter().map(|kept| kept.1).sum::<usize>() > MOST_BYTES {
            self.0.pop_front();
        }
    }
}
