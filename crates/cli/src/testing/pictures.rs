//! Compares a play test's picture with the one that was accepted.

use std::{
    fs,
    io::Cursor,
    path::{Path, PathBuf},
};

use maquette::{Engine, Picture};
use maquette_format::{Problem, ProblemKind, Result};
use maquette_script::Shot;

/// By how much of 255 a channel may differ, as it does between drivers, before its pixel counts as different.
const NOISE: u8 = 12;

/// Its size and its pixels, whatever tool last saved it.
fn read(path: &Path) -> Result<([u32; 2], Vec<[u8; 3]>)> {
    let bytes = fs::read(path).map_err(|error| match error.kind() {
        std::io::ErrorKind::NotFound => {
            Problem::new(ProblemKind::NotFound, "there is no such picture yet", "")
        }
        _ => Problem::io("read", path, &error),
    })?;
    let damaged =
        |error: png::DecodingError| Problem::invalid(format!("it is not a whole PNG file ({error})"), "");
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().map_err(damaged)?;
    let length = reader.output_buffer_size().filter(|&length| length <= 1 << 30);
    let mut samples = vec![0; length.ok_or_else(|| damaged(png::DecodingError::LimitsExceeded))?];
    let frame = reader.next_frame(&mut samples).map_err(damaged)?;
    let pixel = |parts: &[u8]| parts.first_chunk().copied().unwrap_or([parts[0]; 3]);
    Ok(([frame.width, frame.height], samples.chunks_exact(frame.color_type.samples()).map(pixel).collect()))
}

/// Fails if more than `tolerance` of the pixels differ, and writes those in red over a dim copy.
fn check(found: &Picture, expected: &Path, tolerance: f32, difference: &Path) -> Result<()> {
    let ([width, height], expected) = read(expected)?;
    if [width, height] != [found.width(), found.height()] {
        let cause = format!("it is {width}x{height}, and the test's is {}x{}", found.width(), found.height());
        return Err(Problem::invalid(cause, ""));
    }
    let (mut marked, mut differing) = (Vec::new(), 0);
    for (found, expected) in found.rgba().chunks_exact(4).zip(&expected) {
        let differs = expected.iter().zip(found).any(|(a, b)| a.abs_diff(*b) > NOISE);
        differing += usize::from(differs);
        let dim = (expected.iter().map(|&part| u32::from(part)).sum::<u32>() / 9) as u8;
        marked.extend(if differs { [255, 0, 0, 255] } else { [dim, dim, dim, 255] });
    }
    if differing as f32 <= tolerance * expected.len() as f32 {
        return Ok(());
    }
    Picture::from_rgba(width, height, marked).save(difference)?;
    let cause = format!(
        "{differing} of its {} pixels differ; they are red in {}",
        expected.len(),
        difference.display()
    );
    Err(Problem::invalid(cause, ""))
}

/// The paths are of the accepted picture, and of what a failure leaves: the picture found, and the difference.
pub fn compare(
    engine: &mut Engine,
    shot: &Shot,
    [expected, actual, difference]: &[PathBuf; 3],
    updates: bool,
) -> Result<()> {
    let usual = engine.size();
    engine.set_size(shot.size.x, shot.size.y);
    let found = engine.screenshot();
    engine.set_size(usual.x, usual.y);
    let found = found?;
    let checked = check(&found, expected, shot.tolerance, difference);
    if checked.is_ok() || updates {
        // What an earlier failure left would mislead.
        [actual, difference].into_iter().for_each(|path| _ = fs::remove_file(path));
    }
    match checked {
        Ok(()) => Ok(()),
        Err(_) if updates => {
            found.save(expected).map(|()| crate::say(&format!("wrote {}", expected.display())))
        }
        Err(problem) => {
            found.save(actual)?;
            let fix = format!("look at {}; if it is right, run `maquette test --update`", actual.display());
            Err(Problem::new(problem.kind(), problem.cause(), fix).in_file(expected.display()))
        }
    }
}
