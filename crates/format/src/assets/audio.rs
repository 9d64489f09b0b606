//! A recording. It stays packed in memory, and each voice decodes twenty samples at a time as it plays.

use serde::{Deserialize, Serialize};

use crate::{
    Bulk, Cooked, Kind, Problem, ProblemKind, Result,
    cooked::ensure,
    limits,
    qoa::{self, BLOCK, FILTER_BYTES, Filter, SLICE},
};

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default, Serialize, Deserialize)]
pub enum AudioEncoding {
    /// Interleaved and little-endian.
    #[default]
    #[serde(rename = "pcm16")]
    Pcm16,
    /// The frames of a Quite OK Audio file, without its first eight bytes.
    #[serde(rename = "qoa")]
    Qoa,
}

/// A mono or stereo recording, cooked from a WAV, Ogg, FLAC or MP3 file or made by game code.
///
/// ```
/// # use maquette::{glam::*, *};
/// let tone = Audio::from_frames(48_000, (0..24_000).map(|frame| [(frame as f32 * 0.06).sin()]));
/// assert_eq!(tone.duration(), 0.5);
/// ```
#[derive(Clone, PartialEq, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Audio {
    #[doc(hidden)]
    pub rate: u32,
    #[doc(hidden)]
    pub channels: u32,
    /// Samples in each channel.
    #[doc(hidden)]
    pub frames: u32,
    #[doc(hidden)]
    pub encoding: AudioEncoding,
    #[doc(hidden)]
    pub data: Bulk<u8>,
}

impl Audio {
    /// From `rate` frames a second, each of one or two samples from −1 to 1. Others are clipped, and NaN is silence.
    pub fn from_frames<const N: usize>(rate: u32, frames: impl IntoIterator<Item = [f32; N]>) -> Self {
        let samples = frames.into_iter().flatten();
        let data: Vec<u8> = samples.flat_map(|sample| Self::quantize(sample).to_le_bytes()).collect();
        let frames = u32::try_from(data.len() / (2 * N).max(1)).unwrap_or(u32::MAX);
        Self { rate, channels: N as u32, frames, encoding: AudioEncoding::Pcm16, data: data.into() }
    }

    /// Its length in seconds.
    pub fn duration(&self) -> f64 {
        f64::from(self.frames) / f64::from(self.rate)
    }

    #[doc(hidden)]
    pub fn quantize(sample: f32) -> i16 {
        (sample * 32768.0).round() as i16
    }
}

impl Cooked for Audio {
    const KIND: Kind = Kind::Audio;

    fn validate(&self) -> Result<()> {
        let (frames, channels, rates) = (self.frames as usize, self.channels as usize, limits::AUDIO_RATES);
        if !rates.contains(&self.rate) {
            let fix = format!("resample it to between {} and {}", rates.start(), rates.end());
            return Err(Problem::new(
                ProblemKind::Limit,
                format!("it has {} samples a second", self.rate),
                fix,
            ));
        }
        if !(1..=2).contains(&channels) {
            return Err(Problem::invalid(format!("it has {channels} channels"), "use one or two"));
        }
        if frames == 0 {
            return Err(Problem::invalid("it holds no samples", "export it again, with some sound in it"));
        }
        super::at_most(limits::AUDIO_FRAMES, frames, "samples in each channel")?;
        let bytes = match self.encoding {
            AudioEncoding::Pcm16 => frames * channels * 2,
            AudioEncoding::Qoa => qoa::byte_count(frames, channels),
        };
        ensure(self.data.len() == bytes, "its samples are cut")
    }
}

/// A place in one valid [`Audio`], which every call must be given.
#[derive(Clone, Default)]
pub struct AudioReader {
    next: usize,
    filters: [Filter; 2],
    /// Each channel's samples around `next`, unless that starts a slice.
    slices: [[i16; SLICE]; 2],
}

impl AudioReader {
    /// Before the frame `frame`.
    pub fn at(audio: &Audio, frame: usize) -> Self {
        let mut reader = Self { next: frame / BLOCK * BLOCK, ..Self::default() };
        (0..frame % BLOCK).for_each(|_| _ = reader.read(audio));
        reader
    }

    /// The next left and right sample, which are equal in mono; nothing past the end.
    #[inline]
    pub fn read(&mut self, audio: &Audio) -> Option<[f32; 2]> {
        if self.next >= audio.frames as usize {
            return None;
        }
        let at = self.next % SLICE;
        if at == 0 {
            self.unpack(audio);
        }
        self.next += 1;
        Some([0, audio.channels as usize - 1].map(|channel| f32::from(self.slices[channel][at]) / 32768.0))
    }

    fn unpack(&mut self, audio: &Audio) {
        let channels = audio.channels as usize;
        if audio.encoding == AudioEncoding::Pcm16 {
            let samples = audio.data[self.next * channels * 2..].as_chunks().0;
            for (at, bytes) in samples.iter().take(SLICE * channels).enumerate() {
                self.slices[at % channels][at / channels] = i16::from_le_bytes(*bytes);
            }
            return;
        }
        let block = &audio.data[self.next / BLOCK * qoa::byte_count(BLOCK, channels) + qoa::HEADER_BYTES..];
        let (filters, slices) = block.split_at(channels * FILTER_BYTES);
        let slice = self.next % BLOCK / SLICE;
        for (channel, filter) in self.filters[..channels].iter_mut().enumerate() {
            if slice == 0 {
                *filter = Filter::from_bytes(&filters.as_chunks().0[channel]);
            }
            self.slices[channel] =
                filter.decode(u64::from_be_bytes(slices.as_chunks().0[slice * channels + channel]));
        }
    }
}
