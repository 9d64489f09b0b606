//! Image files, their mipmaps and their compression.

use std::{fs, io::Cursor};

use fastrand::Rng;
use image::{DynamicImage, ImageFormat, Rgba, RgbaImage};
use maquette_cook::{
    Compression, ImportSettings, cook_lone_file,
    image::{decode_rgba8, from_bytes, from_pixels},
};
use maquette_core::color::{linear_to_srgb, srgb_to_linear};
use maquette_format::{ColorSpace, Cooked, Filter, Image, ImageEncoding, ProblemKind, decode};

const FORMATS: [ImageFormat; 5] =
    [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Tga, ImageFormat::Bmp, ImageFormat::WebP];

/// Smooth, with many colours, and with sharp edges every 24 pixels.
fn picture(width: u32, height: u32) -> RgbaImage {
    RgbaImage::from_fn(width, height, |x, y| {
        Rgba([x as u8, y as u8, if (x + y) / 24 % 2 == 0 { 40 } else { 200 }, 255])
    })
}

fn saved(pixels: &RgbaImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    DynamicImage::from(pixels.clone()).to_rgb8().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn without_compression() -> ImportSettings {
    let mut settings = ImportSettings::default();
    settings.compression = Compression::None;
    settings
}

fn uncompressed(pixels: RgbaImage, color_space: ColorSpace) -> Image {
    from_pixels(pixels, color_space, &without_compression())
}

fn root_mean_square(a: &[u8], b: &[u8]) -> f64 {
    assert_eq!(a.len(), b.len());
    (a.iter().zip(b).map(|(a, b)| f64::from(a.abs_diff(*b)).powi(2)).sum::<f64>() / a.len() as f64).sqrt()
}

#[test]
fn every_format_is_known_by_its_content_whatever_its_name() {
    let pixels = picture(19, 11);
    for format in FORMATS {
        let found = decode_rgba8(&saved(&pixels, format), "misnamed.png").unwrap();
        let allowed = if format == ImageFormat::Jpeg { 12.0 } else { 0.0 };
        assert!(root_mean_square(&found, &pixels) <= allowed, "{format:?}");
    }
}

#[test]
fn a_word_in_the_files_name_makes_it_data() {
    let folder = tempfile::tempdir().unwrap();
    for (file, expected) in [("wall_normal.png", ColorSpace::Linear), ("abnormal.png", ColorSpace::Srgb)] {
        fs::write(folder.path().join(file), saved(&picture(2, 2), ImageFormat::Png)).unwrap();
        let (name, cooked) = cook_lone_file(&folder.path().join(file)).unwrap();
        assert_eq!(decode::<Image>(&name, cooked.bytes(&name).unwrap()).unwrap().color_space, expected);
    }
}

#[test]
fn mipmaps_average_light_and_leave_out_what_is_transparent() {
    let last = |pixels: [[u8; 4]; 2], color_space| {
        uncompressed(RgbaImage::from_raw(2, 1, pixels.concat()).unwrap(), color_space).mips[1].to_vec()
    };
    assert_eq!(last([[0, 0, 0, 255], [255; 4]], ColorSpace::Srgb), [188, 188, 188, 255]);
    assert_eq!(last([[0, 0, 0, 255], [254, 254, 254, 255]], ColorSpace::Linear), [127, 127, 127, 255]);
    assert_eq!(last([[255, 0, 0, 0], [0, 200, 0, 254]], ColorSpace::Srgb), [0, 200, 0, 127]);
    assert_eq!(last([[200, 0, 0, 0], [0, 200, 0, 254]], ColorSpace::Linear), [100, 100, 0, 127]);
    assert_eq!(last([[9, 90, 200, 0]; 2], ColorSpace::Srgb), [9, 90, 200, 0]);
    for byte in 0..=255 {
        assert_eq!(last([[byte; 4]; 2], ColorSpace::Srgb), [byte; 4]);
    }
}

#[test]
fn at_any_size_the_last_mipmap_is_the_mean_of_all_pixels() {
    let mut rng = Rng::with_seed(1);
    for (width, height) in [(1, 1), (3, 1), (1, 7), (5, 5), (13, 6), (31, 47)] {
        let pixels = RgbaImage::from_fn(width, height, |x, y| {
            // The last row and column stand out, since those are what a careless filter drops.
            Rgba([if x + 1 == width || y + 1 == height { 255 } else { rng.u8(..99) }, 0, 0, 255])
        });
        let light: f32 = pixels.pixels().map(|pixel| srgb_to_linear(f32::from(pixel[0]) / 255.0)).sum();
        let expected = linear_to_srgb(light / (width * height) as f32) * 255.0;
        let image = uncompressed(pixels, ColorSpace::Srgb);
        image.validate().unwrap();
        let [red, ..] = image.mips.last().unwrap()[..].try_into().unwrap_or([0_u8; 4]);
        assert!((f32::from(red) - expected).abs() <= 0.51, "{width}×{height}: {red}, not {expected}");
    }
}

#[test]
fn another_decoder_reads_each_compressed_level_back_closely() {
    let mut pixels = picture(200, 132);
    pixels
        .enumerate_pixels_mut()
        .filter(|(x, ..)| *x > 100)
        .for_each(|(_, y, pixel)| pixel[3] = 255 - y as u8);
    let (image, plain) = (
        from_pixels(pixels.clone(), ColorSpace::Srgb, &ImportSettings::default()),
        uncompressed(pixels, ColorSpace::Srgb),
    );
    image.validate().unwrap();
    assert_eq!(image.encoding, ImageEncoding::Bc7);
    for (level, blocks) in image.mips.iter().enumerate() {
        let (width, height) = image.mip_size(level);
        let decoded = RgbaImage::from_fn(width, height, |x, y| {
            let mut block = [0; 64];
            bcdec_rs::bc7(&blocks[(y / 4 * width.div_ceil(4) + x / 4) as usize * 16..], &mut block, 16);
            Rgba(block.as_chunks().0[(y % 4 * 4 + x % 4) as usize])
        });
        // In the smallest levels one block spans the whole picture's colours.
        let (error, allowed) =
            (root_mean_square(&decoded, &plain.mips[level]), [1.5, 2.5, 5.0].get(level).unwrap_or(&25.0));
        assert!(error < *allowed, "level {level}: {error}");
    }
}

#[test]
fn what_compression_would_harm_stays_exact() {
    let encoding = |pixels, filter| {
        let mut settings = ImportSettings::default();
        settings.filter = filter;
        from_pixels(pixels, ColorSpace::Srgb, &settings).encoding
    };
    let palette =
        RgbaImage::from_fn(256, 256, |x, y| Rgba([(x / 30 * 30) as u8, (y / 30 * 30) as u8, 7, 255]));
    let grey = RgbaImage::from_fn(256, 256, |x, _| Rgba([x as u8, x as u8, x as u8, 255]));
    assert_eq!(encoding(picture(256, 256), Some(Filter::Nearest)), ImageEncoding::Rgba8);
    assert_eq!(encoding(picture(254, 256), None), ImageEncoding::Rgba8);
    assert_eq!(encoding(picture(64, 64), None), ImageEncoding::Rgba8);
    assert_eq!(encoding(palette, None), ImageEncoding::Rgba8);
    assert_eq!(encoding(grey, None), ImageEncoding::Bc7);
}

#[test]
fn false_sizes_and_other_formats_are_refused_by_name() {
    let tga = |side: u16| {
        [
            &[0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0][..],
            &side.to_le_bytes(),
            &side.to_le_bytes(),
            &[24, 0, 1, 2, 3],
        ]
        .concat()
    };
    for (bytes, kind, words) in [
        (tga(60000), ProblemKind::Limit, "60000×60000"),
        (tga(16000), ProblemKind::Invalid, "cannot hold"),
        (b"GIF89a....".to_vec(), ProblemKind::Unsupported, "GIF"),
        (b"version https://git-lfs.github.com/spec/v1".to_vec(), ProblemKind::Invalid, "LFS"),
        (Vec::new(), ProblemKind::Invalid, "empty"),
    ] {
        let problem = decode_rgba8(&bytes, "wall.png").unwrap_err();
        assert_eq!((problem.kind(), problem.file()), (kind, Some("wall.png")), "{problem}");
        assert!(problem.cause().contains(words), "{problem}");
    }
}

#[test]
fn cut_files_are_refused_and_altered_ones_never_panic() {
    let (mut rng, settings) = (Rng::with_seed(2), without_compression());
    for format in FORMATS {
        let whole = saved(&picture(24, 16), format);
        for length in [whole.len() / 8, whole.len() / 2, whole.len() - 40] {
            assert!(decode_rgba8(&whole[..length], "cut").is_err(), "{format:?} cut to {length}");
        }
        for _ in 0..150 {
            let mut bytes = whole.clone();
            bytes[rng.usize(..whole.len())] = rng.u8(..);
            match from_bytes(&bytes, "altered", ColorSpace::Srgb, &settings) {
                Ok(image) => image.validate().unwrap(),
                Err(problem) => assert_eq!(problem.file(), Some("altered")),
            }
        }
    }
}
