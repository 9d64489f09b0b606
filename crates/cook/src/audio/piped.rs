//! A program that writes a WAV file into a pipe cannot go back to fill in its sizes.

/// In their place ffmpeg writes 2³² − 1; SoX, arecord and GStreamer about 2³¹; others, as if there were no samples.
const LEAST_STAND_IN: usize = 0x7fff_0000;

/// Gives such a file the sizes that it has. Any other, and one that is really cut short, stays as it is.
pub fn fill_in_sizes(bytes: &mut [u8]) -> Option<()> {
    let size_at = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    if !(bytes.starts_with(b"RIFF") && bytes.get(8..12)? == b"WAVE") {
        return None;
    }
    let mut chunk = 12;
    while bytes.get(chunk..)?.first_chunk()? != b"data" {
        chunk = size_at(chunk + 4)?.checked_next_multiple_of(2)?.checked_add(chunk + 8)?;
    }
    let (whole, said) = (size_at(4)?, size_at(chunk + 4)?);
    let rest = bytes.len() - (chunk + 8);
    // Other chunks may follow samples that are really empty, but then the size of the whole counts them.
    let is_unknown = |size: usize| size >= LEAST_STAND_IN && size > rest;
    if is_unknown(said) || said == 0 && (whole <= chunk || is_unknown(whole)) {
        for at in [4, chunk + 4] {
            let size = u32::try_from(bytes.len() - (at + 4)).ok()?;
            bytes[at..at + 4].copy_from_slice(&size.to_le_bytes());
        }
    }
    Some(())
}
