//! Events that wait for a tick.
//!
//! A slow frame delivers many events at once. A tick takes them in order, and stops before one that would hide
//! something from the game: the release of what it has just pressed, or a move away from where it has just clicked.

use std::collections::{BTreeMap, VecDeque};

use glam::Vec2;

use super::{Event, controls::is_down};

/// A bit for each way in which a control can be down: at all, and in each of four directions.
type Ways = u8;

struct Waiting {
    event: Event,
    rises: Ways,
    falls: Ways,
}

#[derive(Default)]
pub struct Queue {
    waiting: VecDeque<Waiting>,
    /// What each control will be once the queue is empty.
    latest: BTreeMap<String, (Vec2, Ways)>,
}

impl Queue {
    pub fn push(&mut self, event: Event) {
        if !event.is_sound() {
            return;
        }
        let (mut rises, mut falls) = (0, 0);
        if let Event::Control(name, value) = &event {
            let (old, was) = self.latest.get(name).copied().unwrap_or_default();
            if old == *value {
                return;
            }
            let reaches = [value.length(), value.x, -value.x, value.y, -value.y].into_iter().enumerate();
            let is = reaches.map(|(way, reach)| u8::from(is_down(reach, was >> way & 1 != 0)) << way).sum();
            self.latest.insert(name.clone(), (*value, is));
            (rises, falls) = (is & !was, was & !is);
        }
        if rises | falls != 0 || !self.merge(&event) {
            self.waiting.push_back(Waiting { event, rises, falls });
        }
    }

    /// Folds an event into the last of its kind, so that a fast mouse or stick gives one a tick.
    fn merge(&mut self, event: &Event) -> bool {
        for earlier in self.waiting.iter_mut().rev().take_while(|earlier| earlier.rises | earlier.falls == 0)
        {
            let merged = match (&earlier.event, event) {
                (Event::Control(old, _), Event::Control(new, _)) if old == new => event.clone(),
                (Event::Pointer(_), Event::Pointer(_)) => event.clone(),
                (Event::Motion(old), Event::Motion(new)) => Event::Motion(old + new),
                (Event::Wheel(old), Event::Wheel(new)) => Event::Wheel(old + new),
                _ => continue,
            };
            if merged.is_sound() {
                earlier.event = merged;
            }
            return true;
        }
        false
    }

    /// Lets go of every control whose name starts with `prefix`.
    pub fn release(&mut self, prefix: &str) {
        let names = Vec::from_iter(self.latest.keys().filter(|name| name.starts_with(prefix)).cloned());
        names.into_iter().for_each(|name| self.push(Event::Control(name, Vec2::ZERO)));
    }

    /// Hands over one tick's events.
    pub fn take(&mut self, mut give: impl FnMut(Event)) {
        let (mut risen, mut has_clicked) = (Vec::<(String, Ways)>::new(), false);
        while let Some(Waiting { event, rises, .. }) = self.waiting.pop_front_if(|next| match &next.event {
            Event::Control(name, _) => {
                !risen.iter().any(|(other, ways)| other == name && ways & next.falls != 0)
            }
            Event::Pointer(_) => !has_clicked,
            _ => true,
        }) {
            has_clicked |= event.is_click();
            if let (Event::Control(name, _), 1..) = (&event, rises) {
                risen.push((name.clone(), rises));
            }
            give(event);
        }
    }

    /// Drops what waits.
    pub fn discard(&mut self) {
        self.waiting.clear();
    }

    /// Starts afresh, by letting go of the controls that something else has left down.
    pub fn restart<'a>(&mut self, down: impl Iterator<Item = &'a str>) {
        let release =
            |name: &str| Waiting { event: Event::Control(name.into(), Vec2::ZERO), rises: 0, falls: !0 };
        *self = Self { waiting: down.map(release).collect(), ..Self::default() };
    }
}
