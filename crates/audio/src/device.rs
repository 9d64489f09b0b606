//! The default sound device, opened and held on a thread of its own, since opening one can take long.
//!
//! Kira's own backend is not used: it takes only devices that play floats, panics when a new default device fails
//! to start, and lets ALSA write to standard error.

use std::{
    sync::{
        Once,
        mpsc::{self, Sender},
    },
    thread::{self, JoinHandle},
};

use cpal::{
    ErrorKind, FromSample, SampleFormat, SizedSample, StreamConfig,
    traits::{DeviceTrait, HostTrait, StreamTrait},
};
use kira::backend::Renderer;

/// Frames mixed between looks at the game's commands, at most.
const CHUNK: usize = 512;
/// Kira clips at 1, which cpal wraps round to −1 when it makes a sample of 24 bits.
const LOUDEST: f32 = 1.0 - f32::EPSILON;

pub struct Device {
    thread: JoinHandle<Option<()>>,
    close: Sender<()>,
}

impl Device {
    pub fn open(renderer: Renderer) -> Option<Self> {
        let (close, closing) = mpsc::channel();
        let on_error = close.clone();
        let hold = move || {
            silence_alsa();
            let _stream = start(renderer, on_error)?;
            closing.recv().ok()
        };
        Some(Self { thread: thread::Builder::new().name("sound device".into()).spawn(hold).ok()?, close })
    }

    /// Whether it could not be opened, or has been unplugged since.
    pub fn is_gone(&self) -> bool {
        self.thread.is_finished()
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        _ = self.close.send(());
    }
}

/// The device that a game would play on and its format, if there is one.
pub fn describe_device() -> Option<String> {
    silence_alsa();
    let (host, device) = (cpal::default_host(), default_device()?);
    let (about, format) = (device.description().ok()?, device.default_output_config().ok()?);
    let (channels, rate) = (format.channels(), format.sample_rate());
    Some(format!("{} through {}, {channels} channels at {rate} Hz", about.name(), host.id().name()))
}

/// On Windows, cpal keeps a COM object that dies with the first thread to ask for a device, and the next to ask
/// crashes. So the first is one that never ends.
fn default_device() -> Option<cpal::Device> {
    static FIRST_ASKED: Once = Once::new();
    if cfg!(windows) {
        FIRST_ASKED.call_once(|| {
            let (asking, asked) = mpsc::channel::<()>();
            _ = thread::Builder::new().name("sound system".into()).spawn(move || {
                _ = cpal::default_host().default_output_device();
                drop(asking);
                loop {
                    thread::park();
                }
            });
            _ = asked.recv();
        });
    }
    cpal::default_host().default_output_device()
}

/// ALSA explains on standard error why each device that a machine lacks cannot be opened, and each write that fails.
/// This holds for the calling thread only, so a program that embeds the engine keeps its own messages.
fn silence_alsa() {
    #[cfg(target_os = "linux")]
    drop(alsa::Output::local_error_handler());
}

fn start(mut renderer: Renderer, close: Sender<()>) -> Option<cpal::Stream> {
    let device = default_device()?;
    let usual = device
        .default_output_config()
        .ok()
        .filter(|usual| usual.channels() > 0 && usual.sample_rate() > 0)?;
    renderer.on_change_sample_rate(usual.sample_rate());
    let build = match usual.sample_format() {
        SampleFormat::I8 => build::<i8>,
        SampleFormat::U8 => build::<u8>,
        SampleFormat::I16 => build::<i16>,
        SampleFormat::U16 => build::<u16>,
        SampleFormat::I24 => build::<cpal::I24>,
        SampleFormat::U24 => build::<cpal::U24>,
        SampleFormat::I32 => build::<i32>,
        SampleFormat::U32 => build::<u32>,
        SampleFormat::F64 => build::<f64>,
        _ => build::<f32>,
    };
    build(&device, usual.config(), renderer, close).filter(|stream| stream.play().is_ok())
}

fn build<T: SizedSample + FromSample<f32>>(
    device: &cpal::Device,
    config: StreamConfig,
    mut renderer: Renderer,
    close: Sender<()>,
) -> Option<cpal::Stream> {
    let channels = config.channels;
    let mut mixed = vec![0.0; CHUNK * usize::from(channels)];
    let mut is_first = true;
    let fill = move |samples: &mut [T], _: &cpal::OutputCallbackInfo| {
        if std::mem::take(&mut is_first) {
            silence_alsa();
        }
        for chunk in samples.chunks_mut(mixed.len()) {
            renderer.on_start_processing();
            renderer.process(&mut mixed[..chunk.len()], channels);
            chunk
                .iter_mut()
                .zip(&mixed)
                .for_each(|(sample, &mixed)| *sample = T::from_sample(mixed.min(LOUDEST)));
        }
    };
    let on_error = move |error: cpal::Error| {
        // Also forgets the messages that have piled up.
        silence_alsa();
        if !matches!(error.kind(), ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied) {
            _ = close.send(());
        }
    };
    device.build_output_stream(config, fill, on_error, None).ok()
}
