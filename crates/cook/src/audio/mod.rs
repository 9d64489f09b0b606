//! Sound files: decoded a packet at a time, mixed down to stereo at most, and packed as they come.

mod downmix;
mod encode;
mod piped;

use std::io::Cursor;

use maquette_format::{Audio, Problem, ProblemKind, Result, limits};
use symphonia::core::{
    codecs::audio::{AudioDecoderOptions, well_known::CODEC_ID_OPUS},
    errors::Error,
    formats::{TrackType, probe::Hint},
    io::MediaSourceStream,
};

use self::{downmix::Downmix, encode::Encoder};
use crate::{Compression, Job, panics::without_panic};

/// The extensions of the files that [`cook`] takes. What a file holds decides how it is read.
pub const EXTENSIONS: &[&str] = &["wav", "ogg", "oga", "flac", "mp3"];

const EXPORT_AGAIN: &str = "export it again as WAV, Ogg Vorbis, FLAC or MP3";

pub fn cook(job: &Job) -> Result<()> {
    let audio = import(job.read(job.path)?, job.settings.compression, &mut |warning| job.warn(warning))?;
    job.emit(&job.name, &audio)
}

fn unreadable(error: Error) -> Problem {
    match error {
        Error::Unsupported(what) => Problem::new(
            ProblemKind::Unsupported,
            format!("it is no sound that Maquette reads ({what})"),
            EXPORT_AGAIN,
        ),
        Error::IoError(_) => Problem::invalid("it ends before its sound begins", EXPORT_AGAIN),
        other => Problem::invalid(format!("it is damaged ({other})"), EXPORT_AGAIN),
    }
}

fn too_long(rate: u32) -> Problem {
    let minutes = limits::AUDIO_FRAMES / rate.max(1) as usize / 60;
    let cause = format!("it is longer than {minutes} minutes, which is the limit at its sample rate");
    Problem::new(ProblemKind::Limit, cause, "split it")
}

/// What can be read of a damaged file is kept, with a warning.
pub fn import(bytes: Vec<u8>, compression: Compression, warn: &mut dyn FnMut(Problem)) -> Result<Audio> {
    // Symphonia panics at some absurd headers, which is the file's fault and no bug to report.
    without_panic(|| Ok(decode(bytes, compression, warn)))
        .unwrap_or_else(|_| Err(Problem::invalid("it is damaged past reading", EXPORT_AGAIN)))
}

fn decode(mut bytes: Vec<u8>, compression: Compression, warn: &mut dyn FnMut(Problem)) -> Result<Audio> {
    piped::fill_in_sizes(&mut bytes);
    let open = || {
        let source = MediaSourceStream::new(Box::new(Cursor::new(&bytes)), Default::default());
        symphonia::default::get_probe().probe(&Hint::new(), source, Default::default(), Default::default())
    };
    let mut file = open().map_err(unreadable)?;
    let track = file.default_track(TrackType::Audio);
    let (track, codec) = track
        .and_then(|track| Some((track, track.codec_params.as_ref()?.audio()?)))
        .ok_or(Error::Unsupported("it has no audio track"))
        .map_err(unreadable)?;
    if codec.codec == CODEC_ID_OPUS {
        return Err(unreadable(Error::Unsupported("it is Opus")));
    }
    let (track_id, promised) = (track.id, track.num_frames);
    let rate = codec.sample_rate.unwrap_or(1);
    let mut options = AudioDecoderOptions::default();
    options.verify = true;
    let mut decoder =
        symphonia::default::get_codecs().make_audio_decoder(codec, &options).map_err(unreadable)?;

    // Decoding so much takes long, and a header can be wrong, so the packets are counted first.
    if promised.is_some_and(|frames| frames > limits::AUDIO_FRAMES as u64) {
        let mut again = open().map_err(unreadable)?;
        let packets = std::iter::from_fn(|| again.next_packet().ok()?).filter(|it| it.track_id == track_id);
        if packets.fold(0, |frames, it| it.dur.get().saturating_add(frames)) > limits::AUDIO_FRAMES as u64 {
            return Err(too_long(rate));
        }
    }

    let (mut output, mut samples, mut fault) = (None, Vec::new(), None);
    loop {
        let packet = match file.next_packet() {
            Ok(Some(packet)) if packet.track_id == track_id => packet,
            Ok(Some(_)) => continue,
            Ok(None) => break,
            Err(error) => break fault = fault.or(Some(error)),
        };
        let decoded = match decoder.decode(&packet) {
            Ok(decoded) => decoded,
            Err(error) => {
                fault = fault.or(Some(error));
                continue;
            }
        };
        let (spec, downmix, encoder) = output.get_or_insert_with(|| {
            let downmix = Downmix::of(decoded.spec().channels());
            let encoder = Encoder::new(decoded.spec().rate(), downmix.channels(), compression);
            (decoded.spec().clone(), downmix, encoder)
        });
        if spec != decoded.spec() || spec.channels().count() == 0 {
            return Err(Problem::invalid("its sample rate or its channels change on the way", EXPORT_AGAIN));
        }
        if encoder.frames() + decoded.frames() > limits::AUDIO_FRAMES {
            return Err(too_long(spec.rate()));
        }
        decoded.copy_to_vec_interleaved::<f32>(&mut samples);
        samples.chunks_exact(spec.channels().count()).for_each(|frame| encoder.push(downmix.apply(frame)));
    }

    let Some((_, _, encoder)) = output else {
        return Err(fault.map_or_else(|| Problem::invalid("it holds no samples", EXPORT_AGAIN), unreadable));
    };
    if encoder.is_clipped() {
        warn(Problem::invalid(
            "it goes far past full scale, and is clipped",
            "lower its volume and export it again",
        ));
    }
    let audio = encoder.finish();
    // An MP3 without a count of its own gets an estimate, which may be a little long.
    let is_short = promised.is_some_and(|promised| promised / 10 * 9 > u64::from(audio.frames));
    let seconds = audio.duration();
    let cause = match fault {
        Some(Error::ResetRequired) => {
            format!("it chains several recordings, and only the first {seconds:.2} s are kept")
        }
        _ if is_short || fault.is_some() => {
            format!("it is cut short or damaged, and {seconds:.2} s of it could be read")
        }
        _ if decoder.finalize().verify_ok == Some(false) => "its samples do not match its checksum".into(),
        _ => return Ok(audio),
    };
    warn(Problem::invalid(cause, EXPORT_AGAIN));
    Ok(audio)
}
