//! Tells an image's format by its content, and decodes it once its size is known to be usable.

use std::io::Cursor;

use ::image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits};
use maquette_format::{Problem, ProblemKind, Result, limits};

/// What a one-bit PNG of one colour reaches. A file that claims more is cut or false.
const MOST_PIXELS_PER_BYTE: u64 = 8 * 1032;
/// Brighter than any sun, and low enough that sums of texels stay finite.
const BRIGHTEST: f32 = 1e12;
const USE_A_KNOWN_FORMAT: &str = "save it as PNG, JPEG, TGA, BMP, WebP or Radiance HDR";

/// High-range files give `ImageRgb32F`, and no other file does.
pub fn decode(bytes: &[u8], file_name: &str) -> Result<DynamicImage> {
    sniff(bytes, file_name)
        .and_then(|format| read(bytes, format))
        .map_err(|problem| problem.in_file(file_name))
}

fn read(bytes: &[u8], format: ImageFormat) -> Result<DynamicImage> {
    let label = format.extensions_str()[0].to_uppercase();
    let damaged = |cause: &str| {
        Problem::invalid(
            format!("the {label} image is cut short or damaged ({cause})"),
            "save or copy it again",
        )
    };
    let failed = |error: ImageError| match error {
        ImageError::Unsupported(what) => {
            Problem::new(ProblemKind::Unsupported, what.to_string(), "save it as an ordinary PNG")
        }
        other => damaged(other.to_string().trim()),
    };

    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut budget = Limits::no_limits();
    budget.max_alloc = Some(u64::from(limits::IMAGE_SIDE).pow(2) * 8);
    reader.limits(budget);
    let decoder = reader.into_decoder().map_err(failed)?;
    let (width, height) = decoder.dimensions();
    if width.min(height) == 0 || width.max(height) > limits::IMAGE_SIDE {
        let fix = format!("give it 1 to {} pixels a side", limits::IMAGE_SIDE);
        return Err(Problem::new(ProblemKind::Limit, format!("the image is {width}×{height}"), fix));
    }
    // Lossless WebP alone can truly hold any area of one colour in a few bytes.
    let most = if format == ImageFormat::WebP { u64::MAX } else { bytes.len() as u64 * MOST_PIXELS_PER_BYTE };
    if u64::from(width) * u64::from(height) > most {
        return Err(damaged(&format!("{} bytes cannot hold {width}×{height} pixels", bytes.len())));
    }
    if format == ImageFormat::Jpeg && jpeg_is_cut(bytes) {
        return Err(damaged("its end is missing"));
    }

    let mut image = DynamicImage::from_decoder(decoder).map_err(failed)?;
    if let DynamicImage::ImageRgb32F(light) = &mut image {
        light.iter_mut().for_each(|value| *value = if *value > 0.0 { value.min(BRIGHTEST) } else { 0.0 });
    }
    Ok(image)
}

fn sniff(bytes: &[u8], file_name: &str) -> Result<ImageFormat> {
    use ImageFormat::{Bmp, Hdr, Jpeg, Png, Tga, WebP};
    let unsupported = |what: &str| {
        let cause = format!("it is a {what} image, which Maquette does not read");
        Err(Problem::new(ProblemKind::Unsupported, cause, USE_A_KNOWN_FORMAT))
    };
    match ::image::guess_format(bytes) {
        Ok(format @ (Png | Jpeg | Bmp | WebP | Hdr)) => Ok(format),
        _ if bytes.starts_with(b"#?") => Ok(Hdr),
        _ if has_tga_header(bytes) => Ok(Tga),
        Ok(other) => unsupported(&format!("{other:?}").to_uppercase()),
        _ if bytes.starts_with(b"\xabKTX") => unsupported("KTX"),
        _ if bytes.starts_with(b"8BPS") => unsupported("Photoshop"),
        _ if bytes.starts_with(b"version https://git-lfs") => {
            Err(Problem::invalid("it is a Git LFS pointer, not the image itself", "run `git lfs pull`"))
        }
        _ if bytes.is_empty() => Err(Problem::invalid("the file is empty", "save or copy it again")),
        _ if file_name.to_ascii_lowercase().ends_with(".tga") => Ok(Tga),
        _ => Err(Problem::invalid("it is not an image in a known format", USE_A_KNOWN_FORMAT)),
    }
}

fn has_tga_header(bytes: &[u8]) -> bool {
    bytes.len() > 18
        && matches!((bytes[1], bytes[2]), (1, 1 | 9) | (0, 2 | 3 | 10 | 11))
        && matches!(bytes[16], 8 | 15 | 16 | 24 | 32)
}

/// The JPEG decoder fills what is missing with grey and says nothing.
fn jpeg_is_cut(bytes: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];
    // Step over the segments before the picture: a thumbnail in one of them has an end of its own.
    let mut at = 2;
    while let Some(&[0xff, marker, high, low]) = bytes.get(at..at + 4) {
        match marker {
            START_OF_SCAN => break,
            0xff => at += 1,
            _ => at += 2 + usize::from(u16::from_be_bytes([high, low])),
        }
    }
    !bytes.get(at..).unwrap_or_default().windows(2).rev().any(|pair| pair == END_OF_IMAGE)
}
