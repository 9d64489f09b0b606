//! Sound files come out as the sines that went in. `sounds/make.sh` makes the files.

use std::f64::consts::TAU;

use maquette_cook::{Compression, audio::import};
use maquette_format::{Audio, AudioEncoding, AudioReader, Cooked, Problem, ProblemKind, Result};

const FLAC: &[u8] = include_bytes!("sounds/tone.flac");
const OGG: &[u8] = include_bytes!("sounds/tone.ogg");
const MP3: &[u8] = include_bytes!("sounds/tone.mp3");

fn cook_as(bytes: &[u8], compression: Compression) -> Result<(Audio, Vec<Problem>)> {
    let mut warnings = Vec::new();
    let audio = import(bytes.into(), compression, &mut |warning| warnings.push(warning))?;
    audio.validate().map(|()| (audio, warnings))
}

fn cook(bytes: &[u8]) -> Audio {
    let (audio, warnings) = cook_as(bytes, Compression::Auto).unwrap();
    assert_eq!(warnings, []);
    audio
}

fn frames_from(audio: &Audio, start: usize) -> Vec<[f32; 2]> {
    let mut reader = AudioReader::at(audio, start);
    std::iter::from_fn(|| reader.read(audio)).collect()
}

fn tone(rate: u32) -> impl Fn(usize, usize) -> f64 {
    move |frame, channel| {
        [0.5, 0.25][channel] * (TAU * [440.0, 660.0][channel] * frame as f64 / f64::from(rate)).sin()
    }
}

/// The ratio of signal to error in decibels.
fn fidelity(audio: &Audio, expected: impl Fn(usize, usize) -> f64) -> f64 {
    let (mut signal, mut error) = (0.0, 0.0);
    for (at, frame) in frames_from(audio, 0).iter().enumerate() {
        for (channel, &sample) in frame.iter().enumerate().take(audio.channels as usize) {
            signal += expected(at, channel).powi(2);
            error += (expected(at, channel) - f64::from(sample)).powi(2);
        }
    }
    10.0 * (signal / error).log10()
}

/// Of whole numbers of `bits` bits, or of floats for 32.
fn wav(rate: u32, channels: u16, bits: u16, frames: usize, sample: impl Fn(usize, usize) -> f64) -> Vec<u8> {
    let samples = (0..frames * usize::from(channels))
        .map(|at| sample(at / usize::from(channels), at % usize::from(channels)));
    let data = Vec::from_iter(samples.flat_map(|sample| {
        let whole =
            (sample * f64::from(1 << (bits.min(24) - 1))).round() as i32 + if bits == 8 { 128 } else { 0 };
        let bytes = if bits == 32 { (sample as f32).to_le_bytes() } else { whole.to_le_bytes() };
        bytes.into_iter().take(usize::from(bits / 8))
    }));
    let (size, stride) = (data.len() as u32, channels * bits / 8);
    let pair = |a: u16, b: u16| (u32::from(a) | u32::from(b) << 16).to_le_bytes();
    let format = [
        pair(if bits == 32 { 3 } else { 1 }, channels),
        rate.to_le_bytes(),
        (rate * u32::from(stride)).to_le_bytes(),
        pair(stride, bits),
    ];
    let start = [*b"RIFF", (36 + size).to_le_bytes(), *b"WAVE", *b"fmt ", 16_u32.to_le_bytes()];
    [start.as_flattened(), format.as_flattened(), b"data", &size.to_le_bytes(), &data].concat()
}

#[test]
fn every_format_gives_the_same_tone_to_the_sample() {
    let wavs = [8, 16, 24, 32].map(|bits| wav(22050, 2, bits, 5512, tone(22050)));
    // Each bit is worth 6 dB. A lossy file that was a single sample late would be at 17 dB.
    let files = [
        (&wavs[0][..], 40.0),
        (&wavs[1], 85.0),
        (&wavs[2], 85.0),
        (&wavs[3], 85.0),
        (FLAC, 85.0),
        (OGG, 24.0),
        (MP3, 24.0),
    ];
    for (index, (bytes, least)) in files.into_iter().enumerate() {
        let audio = cook(bytes);
        assert_eq!((audio.rate, audio.channels, audio.frames), (22050, 2, 5512), "{index}");
        assert!(fidelity(&audio, tone(22050)) > least, "{index}: {} dB", fidelity(&audio, tone(22050)));
    }
}

#[test]
fn a_long_recording_takes_a_fifth_of_the_room_and_another_decoder_reads_the_same() {
    for channels in [1, 2] {
        let bytes = wav(44100, channels, 16, 44_107, tone(44100));
        let audio = cook(&bytes);
        assert_eq!((audio.encoding, audio.frames), (AudioEncoding::Qoa, 44_107));
        assert!(audio.data.len() < bytes.len() * 21 / 100);
        assert!(fidelity(&audio, tone(44100)) > 60.0, "{} dB", fidelity(&audio, tone(44100)));

        let file = [&b"qoaf"[..], &audio.frames.to_be_bytes(), &audio.data].concat();
        let (theirs, ours) = (qoaudio::decode_all(&file[..]).unwrap().samples, frames_from(&audio, 0));
        assert!(
            ours.iter()
                .flat_map(|frame| &frame[..channels.into()])
                .map(|sample| (sample * 32768.0) as i16)
                .eq(theirs)
        );
        for start in [1, 19, 20, 5119, 5120, 5121, 44_106, 44_107] {
            assert!(frames_from(&audio, start) == ours[start..], "from {start}");
        }
        assert!(fidelity(&cook_as(&bytes, Compression::None).unwrap().0, tone(44100)) > 85.0);
    }
}

#[test]
fn loud_noise_squares_and_high_sweeps_do_not_upset_the_filter() {
    let noise = Vec::from_iter(
        std::iter::repeat_with({
            let mut random = fastrand::Rng::with_seed(1);
            move || random.f64() - 0.5
        })
        .take(40_000),
    );
    let signals: [&dyn Fn(usize, usize) -> f64; 3] =
        [&|at, _| noise[at], &|at, _| if at / 50 % 2 == 0 { 0.4 } else { -0.4 }, &|at, _| {
            0.5 * (TAU * (at as f64).powi(2) / 200_000.0).sin()
        }];
    for signal in signals {
        // Three bits a sample with no prediction at all would give 18 dB at best.
        let fidelity = fidelity(&cook(&wav(44100, 1, 16, 40_000, signal)), signal);
        assert!(fidelity > 12.0, "{fidelity} dB");
    }
}

#[test]
fn six_speakers_are_mixed_down_without_the_subwoofer() {
    // One speaker in each frame: front left and right, middle, subwoofer, rear left and right.
    let audio = cook(&wav(48000, 6, 16, 6, |frame, channel| if frame == channel { 0.5 } else { 0.0 }));
    let half = 0.5_f32.sqrt();
    let shares = [[1.0, 0.0], [0.0, 1.0], [half, half], [0.0, 0.0], [half, 0.0], [0.0, half]];
    assert_eq!((audio.channels, audio.frames), (2, 6));
    for (found, share) in frames_from(&audio, 0).as_flattened().iter().zip(shares.as_flattened()) {
        assert!((found - 0.5 * share / (1.0 + 2.0 * half)).abs() < 1e-4);
    }
}

#[test]
fn what_cannot_be_played_is_refused_with_its_cause() {
    let refused = |bytes: &[u8]| cook_as(bytes, Compression::Auto).unwrap_err();
    assert!(refused(include_bytes!("sounds/opus.ogg")).cause().contains("Opus"));
    assert!(refused(&wav(8000, 1, 16, 0, tone(8000))).cause().contains("no samples"));
    assert_eq!(refused(&wav(500, 1, 16, 9, tone(500))).kind(), ProblemKind::Limit);
    for bytes in [&b""[..], b"RIFF", b"version https://git-lfs.github.com/spec/v1\n", &[0; 5000]] {
        assert!(refused(bytes).fix().contains("export it again"));
    }
    let (audio, warnings) =
        cook_as(&wav(8000, 1, 32, 3, |at, _| [f64::NAN, 9.0, -9.0][at]), Compression::Auto).unwrap();
    assert_eq!(frames_from(&audio, 0), [[0.0; 2], [32767.0 / 32768.0; 2], [-1.0; 2]]);
    assert!(warnings[0].cause().contains("clipped"));
}

#[test]
fn a_wav_that_came_through_a_pipe_is_read_to_its_end() {
    let whole = wav(22050, 2, 16, 5512, tone(22050));
    let with_sizes = |file: u32, data: u32, after: &[u8]| {
        let odd_chunk = b"JUNK\x03\0\0\0abc\0";
        let head = [&whole[..4], &file.to_le_bytes(), &whole[8..36], odd_chunk, b"data", &data.to_le_bytes()];
        [&head.concat(), after].concat()
    };
    // As ffmpeg, SoX and arecord write them, and programs that count no samples.
    let sizes =
        [(u32::MAX, u32::MAX), (0x7fff_f030, 0x7fff_f000), (0x8000_0030, 0x8000_0000), (0, 0), (48, 0)];
    for (file, data) in sizes {
        assert!(
            frames_from(&cook(&with_sizes(file, data, &whole[44..])), 0) == frames_from(&cook(&whole), 0)
        );
    }
    let only_a_note = with_sizes(48 + 12, 0, b"note\x04\0\0\0text");
    assert!(cook_as(&only_a_note, Compression::Auto).unwrap_err().cause().contains("no samples"));
}

#[test]
fn a_cut_file_is_never_taken_for_whole_and_no_damage_panics() {
    let mut random = fastrand::Rng::with_seed(2);
    for (index, bytes) in [&wav(22050, 2, 16, 5512, tone(22050))[..], FLAC, OGG, MP3].into_iter().enumerate()
    {
        for length in (0..bytes.len() * 3 / 4).step_by(bytes.len() / 40) {
            let cut = cook_as(&bytes[..length], Compression::Auto);
            assert!(
                cut.ok().is_none_or(|(_, warnings)| !warnings.is_empty()),
                "file {index} cut to {length}"
            );
        }
        for _ in 0..300 {
            let mut altered = bytes.to_vec();
            for reach in [64, 512, bytes.len()] {
                altered[random.usize(..reach)] ^= random.u8(..) * random.u8(..2);
            }
            if let Ok((audio, _)) = cook_as(&altered, Compression::Auto) {
                assert_eq!(frames_from(&audio, 0).len(), audio.frames as usize);
            }
        }
    }
}
