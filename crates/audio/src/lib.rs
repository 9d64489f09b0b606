//! Internal to Maquette: Kira behind the engine's words.
//!
//! Each voice's place in its recording is counted in ticks, so what game code reads never depends on a device.
//! An output, if there is one, is told once a tick how loud the loudest voices are. The others go on unheard,
//! and take up their place in the recording when they come within earshot.

mod buses;
mod calls;
mod device;
mod hearing;
mod nodes;
mod output;
mod recent;
mod stream;
mod voice;

use std::collections::BTreeMap;

pub use calls::{Mixer, Voice};
pub use device::describe_device;
use maquette_scene::Scene;

use crate::{
    buses::Buses,
    hearing::Listener,
    nodes::Nodes,
    output::Route,
    recent::Recent,
    voice::{Place, VoiceState},
};

/// The seconds from one report to the output to the next: a tick.
const STEP: f64 = 1.0 / 60.0;
/// Voices that are mixed at once.
const MOST_HEARD: usize = 128;

/// Every voice and bus of a game.
#[derive(Default)]
pub struct Sounds {
    voices: BTreeMap<Voice, VoiceState>,
    voices_made: u64,
    nodes: Nodes,
    buses: Buses,
    recent: Recent,
    route: Route,
    /// Each voice's loudness and its gains, kept for its room.
    ranking: Vec<(f32, Voice, [f32; 2])>,
}

impl Sounds {
    /// Lets the first sound open the default device.
    pub fn use_device(&mut self) {
        self.route.use_device();
    }

    /// Tells the device what to play from now on. `pace` is the game's seconds in a real one, and 0 in a pause.
    pub fn flush(&mut self, scene: &mut Scene, pace: f64) {
        if self.route.is_device() {
            self.follow_nodes(scene);
            self.report(scene, pace);
        }
    }

    /// Plays the tick that has ended.
    pub fn advance(&mut self, scene: &mut Scene, pace: f64) {
        self.follow_nodes(scene);
        if self.route.is_buffer() {
            self.report(scene, pace);
        }
        self.route.advance();
        self.buses.advance();
        for (voice, state) in self.voices.extract_if(.., |_, state| !state.advance(pace)) {
            self.nodes.note_end(voice, &state, scene);
        }
    }

    /// Stops the voices that calls have put somewhere in the level, and lets go of recordings that are not playing.
    pub fn leave_level(&mut self) {
        self.voices.retain(|_, state| !matches!(state.place, Place::Point));
        self.recent = Recent::default();
    }

    fn report(&mut self, scene: &Scene, pace: f64) {
        self.ranking.clear();
        let listener = if self.voices.is_empty() { Listener::default() } else { self.nodes.listener(scene) };
        for (&voice, state) in &mut self.voices {
            state.follow(scene);
            let spread = listener.gains(&state.sound, state.position());
            let loudness = spread[0].max(spread[1]) * state.loudness(pace) * self.buses.loudness(state.bus);
            self.ranking.push((loudness, voice, spread));
        }
        if self.ranking.len() > MOST_HEARD {
            self.ranking.select_nth_unstable_by(MOST_HEARD, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
            self.ranking[MOST_HEARD..].iter_mut().for_each(|entry| entry.0 = 0.0);
        }
        let mut output = self.route.output(&self.buses, self.ranking.iter().any(|entry| entry.0 > 0.0));
        for &(loudness, voice, spread) in &self.ranking {
            let state = self.voices.get_mut(&voice).expect("just listed");
            match &mut output {
                Some(output) if loudness > 0.0 => state.sound_through(output, spread, pace),
                _ => state.fall_silent(),
            }
        }
    }
}
