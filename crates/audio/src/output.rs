//! Kira's mixer with a track for each bus, and where its samples go: nowhere, to a buffer or to a device.

use std::{
    convert::Infallible,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use kira::{
    AudioManager, AudioManagerSettings, Decibels, Tween,
    backend::{Backend, Renderer},
    track::{MainTrackBuilder, TrackBuilder, TrackHandle},
};
use maquette_format::Audio;

use crate::{
    MOST_HEARD, STEP,
    buses::{Buses, MASTER},
    device::Device,
    stream::{Channel, Controls, Stream},
};

pub const BUFFER_RATE: u32 = 48_000;
const FRAMES_IN_TICK: usize = 800;
const MOST_BUFFERED: usize = 600 * BUFFER_RATE as usize;
/// Streams outlast their voices by a fade, and by the device's delay.
const STREAMS_IN_BUS: usize = 4 * MOST_HEARD;
const TICKS_BETWEEN_TRIES: u32 = 180;

/// Hands Kira's renderer to whoever will run it.
struct Handover(Option<Renderer>);

impl Backend for Handover {
    type Settings = ();
    type Error = Infallible;

    fn setup((): (), _: usize) -> Result<(Self, u32), Infallible> {
        Ok((Self(None), BUFFER_RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        self.0 = Some(renderer);
        Ok(())
    }
}

pub struct Output {
    serial: u64,
    manager: AudioManager<Handover>,
    /// For the buses after the master.
    tracks: Vec<TrackHandle>,
    /// By bus: what each was last told.
    volumes: Vec<f32>,
    /// Whether it takes up voices as if it had played them all along, as a capture does in its first tick.
    pub is_cutting_in: bool,
}

/// Kira takes a thousandth and less for silence.
fn decibels(volume: f32) -> Decibels {
    Decibels((20.0 * volume.log10()).max(Decibels::SILENCE.0))
}

impl Output {
    fn new(buses: &Buses, is_cutting_in: bool) -> (Self, Renderer) {
        static MADE: AtomicU64 = AtomicU64::new(0);
        let volume = buses.levels().nth(MASTER).map_or(1.0, |[now, _]| now);
        let main_track_builder =
            MainTrackBuilder::new().volume(decibels(volume)).sound_capacity(STREAMS_IN_BUS);
        let settings =
            AudioManagerSettings { main_track_builder, internal_buffer_size: 100, ..Default::default() };
        let Ok(mut manager) = AudioManager::<Handover>::new(settings);
        let renderer = manager.backend_mut().0.take().expect("Kira starts its backend at once");
        (
            Self {
                serial: MADE.fetch_add(1, Ordering::Relaxed),
                manager,
                tracks: Vec::new(),
                volumes: vec![volume],
                is_cutting_in,
            },
            renderer,
        )
    }

    /// Differs between outputs, so that a voice can tell when its stream was left on an old one.
    pub fn serial(&self) -> u64 {
        self.serial
    }

    fn follow_buses(&mut self, buses: &Buses) {
        let tween = Tween { duration: Duration::from_secs_f64(STEP), ..Default::default() };
        for (bus, [now, next]) in buses.levels().enumerate() {
            if bus == self.volumes.len() {
                let track = TrackBuilder::new().volume(decibels(now)).sound_capacity(STREAMS_IN_BUS);
                self.tracks
                    .push(self.manager.add_sub_track(track).expect("Kira has room for twice as many buses"));
                self.volumes.push(now);
            }
            match bus {
                _ if std::mem::replace(&mut self.volumes[bus], next) == next => {}
                MASTER => self.manager.main_track().set_volume(decibels(next), tween),
                _ => self.tracks[bus - 1].set_volume(decibels(next), tween),
            }
        }
    }

    /// Nothing if the bus has no room just now.
    pub fn play(
        &mut self,
        bus: usize,
        from: (Arc<Audio>, usize),
        gains: [f32; 2],
        controls: Controls,
    ) -> Option<Channel> {
        let (stream, channel) = Stream::new(from, (self.serial, bus), gains, controls);
        let played =
            if bus == MASTER { self.manager.play(stream) } else { self.tracks[bus - 1].play(stream) };
        played.ok().map(|()| channel)
    }
}

#[derive(Default)]
pub enum Route {
    #[default]
    Nowhere,
    Buffer {
        mixer: Option<Box<(Output, Renderer)>>,
        frames: Vec<[f32; 2]>,
    },
    Device {
        open: Option<Box<(Output, Device)>>,
        ticks_to_wait: u32,
    },
}

impl Route {
    pub fn use_device(&mut self) {
        if matches!(self, Self::Nowhere) {
            *self = Self::Device { open: None, ticks_to_wait: 0 };
        }
    }

    pub fn use_buffer(&mut self) {
        match self {
            Self::Buffer { frames, .. } => frames.clear(),
            _ => *self = Self::Buffer { mixer: None, frames: Vec::new() },
        }
    }

    pub fn is_device(&self) -> bool {
        matches!(self, Self::Device { .. })
    }

    pub fn is_buffer(&self) -> bool {
        matches!(self, Self::Buffer { .. })
    }

    pub fn take_buffer(&mut self) -> Vec<[f32; 2]> {
        if let Self::Buffer { frames, .. } = self { std::mem::take(frames) } else { Vec::new() }
    }

    /// The output, with its buses up to date. A device is opened only for something to hear; one that is missing
    /// or has gone is looked for again every few seconds.
    pub fn output(&mut self, buses: &Buses, is_needed: bool) -> Option<&mut Output> {
        let output = match self {
            Self::Nowhere => return None,
            Self::Buffer { mixer, .. } => {
                &mut mixer.get_or_insert_with(|| Box::new(Output::new(buses, true))).0
            }
            Self::Device { open, ticks_to_wait } => {
                open.take_if(|open| open.1.is_gone());
                if open.is_none() && is_needed && *ticks_to_wait == 0 {
                    let (output, renderer) = Output::new(buses, false);
                    *open = Device::open(renderer).map(|device| Box::new((output, device)));
                    *ticks_to_wait = TICKS_BETWEEN_TRIES;
                }
                &mut open.as_mut()?.0
            }
        };
        output.follow_buses(buses);
        Some(output)
    }

    pub fn advance(&mut self) {
        match self {
            Self::Buffer { mixer: Some(mixer), frames } => {
                let mut tick = [[0.0; 2]; FRAMES_IN_TICK];
                mixer.0.is_cutting_in = false;
                mixer.1.on_start_processing();
                mixer.1.process(tick.as_flattened_mut(), 2);
                frames.extend(tick.iter().take(MOST_BUFFERED - frames.len()));
            }
            Self::Device { ticks_to_wait, .. } => *ticks_to_wait = ticks_to_wait.saturating_sub(1),
            _ => {}
        }
    }
}
