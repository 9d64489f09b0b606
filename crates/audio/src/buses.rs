//! Named groups of voices, each with a volume. A bus is made when it is first named.

use maquette_format::{Problem, ProblemKind, Result};

use crate::{STEP, voice::Glide};

pub const MASTER: usize = 0;
const MOST_BUSES: usize = 64;

pub struct Buses(Vec<(String, Glide)>);

impl Default for Buses {
    fn default() -> Self {
        Self(vec![("master".into(), Glide::at(1.0))])
    }
}

impl Buses {
    pub fn find(&self, name: &str) -> Option<usize> {
        self.0.iter().position(|bus| bus.0 == name)
    }

    pub fn find_or_add(&mut self, name: &str) -> Result<usize> {
        if let Some(bus) = self.find(name) {
            return Ok(bus);
        }
        if self.0.len() == MOST_BUSES {
            let cause =
                format!("{name:?} would be one more than the {MOST_BUSES} buses that a game can have");
            return Err(Problem::new(
                ProblemKind::Limit,
                cause,
                "use a bus for each kind of sound, not for each sound",
            ));
        }
        self.0.push((name.into(), Glide::at(1.0)));
        Ok(self.0.len() - 1)
    }

    pub fn volume(&mut self, bus: usize) -> &mut Glide {
        &mut self.0[bus].1
    }

    /// Each bus's volume now, and a tick from now.
    pub fn levels(&self) -> impl Iterator<Item = [f32; 2]> {
        self.0.iter().map(|(_, volume)| [volume.now, volume.after(STEP).now])
    }

    /// The most that the bus and the master let through in this tick.
    pub fn loudness(&self, bus: usize) -> f32 {
        let of = |bus: usize| self.0[bus].1.now.max(self.0[bus].1.after(STEP).now);
        if bus == MASTER { of(MASTER) } else { of(bus) * of(MASTER) }
    }

    pub fn advance(&mut self) {
        self.0.iter_mut().for_each(|(_, volume)| *volume = volume.after(STEP));
    }
}
