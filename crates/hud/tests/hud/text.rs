//! Shaping, wrapping and rasterising, with fonts whose glyphs are rectangles.

use std::sync::Arc;

use fastrand::Rng;
use glam::Vec2;
use maquette_format::{Font, NodeDesc, Text, builtin, limits};
use maquette_testing::fonts::FontFile;
use maquette_text::{Bitmap, Face, Shaped, Style};

use crate::desk::{Desk, boxes, text};

fn open(file: Vec<u8>) -> Face {
    Face::open(Arc::new(Font::new(file))).unwrap()
}

fn built_in(name: &str) -> Face {
    Face::open(Arc::new(builtin::font(&name.into()).unwrap())).unwrap()
}

fn ids(words: &str, face: &Face) -> Vec<u32> {
    Shaped::new(words, vec![face.clone()]).wrap(f32::INFINITY).glyphs.iter().map(|glyph| glyph.id).collect()
}

fn area(bitmap: &Bitmap) -> f32 {
    bitmap.coverage.iter().map(|&part| f32::from(part) / 255.0).sum::<f32>() * bitmap.magnify.powi(2)
}

#[test]
fn a_width_is_the_sum_of_advances_and_kerning_in_both_kinds_of_font() {
    for file in [boxes().ttf(), boxes().otf()] {
        let width = |words| (Shaped::new(words, vec![open(file.clone())]).width() * 1000.0).round();
        let words = ["", "abc", "a b", "fe", "ef", "a\tb", "a\nabcd\r\nab", "a\u{200d}b"];
        assert_eq!(words.map(width), [0.0, 1500.0, 1250.0, 1000.0, 800.0, 2000.0, 2000.0, 1000.0]);
    }
}

#[test]
fn lines_break_between_words_and_inside_only_those_that_cannot_fit() {
    let mut desk = Desk::new();
    for (words, width, size) in [
        ("aa bb cc", 70.0, [70.0, 20.0]),
        ("aa bb cc", 69.0, [45.0, 40.0]),
        ("aa bb cc", 45.0, [45.0, 40.0]),
        ("aa bb cc", 44.0, [20.0, 60.0]),
        ("aa\u{a0}bb cc", 60.0, [45.0, 40.0]),
        ("c aa\u{a0}bb", 50.0, [45.0, 40.0]),
        ("aa-bb", 40.0, [30.0, 40.0]),
        ("aaaaaaa", 30.0, [30.0, 60.0]),
        ("abc", 0.0, [10.0, 60.0]),
        ("a\n\nb\n", 100.0, [10.0, 80.0]),
    ] {
        assert_eq!(desk.measure(&text(words), width), Vec2::from(size), "{words:?} in {width}");
    }
    assert_eq!(desk.measure(&text("aa bb cc").wrap(false), 10.0), Vec2::new(70.0, 20.0));
    assert_eq!(desk.measure(&text("a\nb").line_height(1.5), None), Vec2::new(10.0, 60.0));
    assert!(desk.hud.measure(&mut desk.scene, &text("a"), Some(f32::NAN)).is_err());
    assert!(desk.hud.measure(&mut desk.scene, &text("a").size(f32::NAN), None).is_err());
}

#[test]
fn wrapping_agrees_with_filling_lines_word_by_word() {
    let (mut random, face) = (Rng::with_seed(3), open(boxes().ttf()));
    for _ in 0..200 {
        let words = Vec::from_iter((0..random.usize(1..20)).map(|_| "a".repeat(random.usize(1..7))));
        let (room, mut expected) = (random.u32(12..40) as f32 / 4.0, Vec::<f32>::new());
        for width in words.iter().map(|word| word.len() as f32 / 2.0) {
            match expected.last_mut().filter(|line| **line + 0.25 + width <= room) {
                Some(line) => *line += 0.25 + width,
                None => expected.push(width),
            }
        }
        let lines = Shaped::new(&words.join(" "), vec![face.clone()]).wrap(room).lines;
        assert_eq!(Vec::from_iter(lines.iter().map(|line| (line.width * 100.0).round() / 100.0)), expected);
    }
}

#[test]
fn each_letter_comes_from_the_first_font_that_has_it_with_its_marks() {
    let wide =
        FontFile::default().glyphs("aж漢", 900, [0, 0, 900, 700]).glyphs("\u{20d7}", 0, [-500, 750, 0, 800]);
    let faces = vec![open(boxes().ttf()), open(wide.otf())];
    let lines = Shaped::new("aжa\u{20d7}漢\u{10ffff}", faces).wrap(f32::INFINITY);
    let found = Vec::from_iter(lines.glyphs.iter().map(|glyph| (glyph.face, glyph.id == 0)));
    assert_eq!(found, [(0, false), (1, false), (1, false), (1, false), (1, false), (0, true)]);
    assert!((lines.width() - (0.5 + 3.0 * 0.9 + 0.6)).abs() < 1e-5);
}

#[test]
fn the_built_in_fonts_have_latin_greek_and_cyrillic() {
    let letters = ('!'..='~').chain('À'..='ž').chain('Α'..='Ρ').chain('α'..='ω').chain('Ѐ'..='џ');
    let letters = String::from_iter(letters);
    for name in builtin::names(maquette_format::Kind::Font) {
        let face = built_in(name);
        assert!(!ids(&letters, &face).contains(&0), "{name}");
        assert_eq!(face.damaged_glyphs().count(), 0);
    }
}

#[test]
fn marks_join_their_letter_and_are_never_left_at_the_start_of_a_line() {
    let face = built_in(builtin::SANS);
    assert_eq!(ids("e\u{301}", &face), ids("é", &face));
    let width = |words| Shaped::new(words, vec![face.clone()]).width();
    assert_eq!(width("x\u{302}\u{323}"), width("x"));
    assert!(width("AV") < width("A") + width("V") - 0.02);
    let lines = Shaped::new(&"x\u{302}".repeat(3), vec![face.clone()]).wrap(0.0);
    assert_eq!(Vec::from_iter(lines.lines.iter().map(|line| line.glyphs.len())), [2; 3]);
}

#[test]
fn scripts_that_are_read_from_the_right_are_turned_round_and_joined() {
    let face = built_in(builtin::SANS);
    let one_by_one = |words: &str| Vec::from_iter(words.chars().flat_map(|it| ids(&it.to_string(), &face)));
    assert_eq!(ids("a אבג b", &face), one_by_one("a גבא b"));
    assert_eq!(ids("אב 12 (ג)", &face), one_by_one("(ג) 12 בא"));
    // Unicode has letters of their own for the final, medial and initial forms.
    assert_eq!(ids("ببب", &face), one_by_one("\u{fe90}\u{fe92}\u{fe91}"));
    let lines = Shaped::new("אב גד", vec![face.clone()]).wrap(1.5);
    assert_eq!(Vec::from_iter(lines.glyphs.iter().map(|glyph| glyph.id)), one_by_one("באדג"));
    assert!(lines.lines.len() == 2 && lines.lines.iter().all(|line| line.is_right_to_left));
}

#[test]
fn a_glyph_covers_its_area_and_an_outline_adds_a_band_with_round_corners() {
    for face in [open(boxes().ttf()), open(boxes().otf())] {
        let letter = ids("a", &face)[0];
        for (em, shift, outline) in
            [(10.0, 0.0, 0.0), (33.3, 0.25, 0.0), (5000.0, 0.0, 0.0), (50.0, 0.5, 3.0), (400.0, 0.0, 60.0)]
        {
            let bitmap = face.rasterize(letter, Style { em, shift, outline });
            let expected =
                0.3 * 0.7 * em * em + 2.0 * em * outline + std::f32::consts::PI * outline * outline;
            assert!((area(&bitmap) / expected - 1.0).abs() < 0.015, "{} is not {expected}", area(&bitmap));
            assert!(bitmap.size.max_element() <= 512);
        }
        let style = Style { em: 100.0, shift: 0.0, outline: 0.0 };
        assert!(face.rasterize(ids(" ", &face)[0], style).coverage.is_empty());
        // The font's own glyph for missing letters is blank.
        assert!((area(&face.rasterize(0, style)) - (44.0 * 72.0 - 32.0 * 60.0)).abs() < 2.0);
    }
}

#[test]
fn a_font_that_is_cut_or_altered_is_refused_or_drawn_without_a_panic() {
    let mut random = Rng::with_seed(8);
    let real = builtin::font(&builtin::SANS.into()).unwrap().data.0;
    for (file, rounds) in [(boxes().ttf(), 3000), (boxes().otf(), 3000), (real, 60)] {
        for length in (0..file.len()).step_by(file.len().div_ceil(400)) {
            assert!(Face::open(Arc::new(Font::new(file[..length].into()))).is_err());
        }
        let mut opened = 0;
        for _ in 0..rounds {
            let mut altered = file.clone();
            for _ in 0..random.usize(1..4 + file.len() / 200) {
                altered[random.usize(..file.len())] = [0, 0x7f, 0x80, 0xff, random.u8(..)][random.usize(..5)];
            }
            let Ok(face) = Face::open(Arc::new(Font::new(altered))) else { continue };
            opened += 1;
            for glyph in Shaped::new("abef x\u{302} ببب", vec![face.clone()]).wrap(2.0).glyphs {
                let bitmap = face.rasterize(glyph.id, Style { em: 6.0, shift: 0.5, outline: 1.0 });
                assert!(glyph.position.is_finite() && bitmap.size.max_element() <= 512);
            }
        }
        assert!(opened > rounds / 4, "only {opened} reached the shaper");
    }
}

#[test]
fn a_font_that_is_missing_or_damaged_is_reported_once_and_used_when_it_is_mended() {
    let mut desk = Desk::new();
    let node = desk.add(None, NodeDesc::new().text(Text::new("abc").font("late.ttf").size(20.0)));
    let width = |desk: &mut Desk| desk.rect(node).unwrap()[2].round();
    let fallback = desk.measure(&Text::new("abc").size(20.0), None).x.round();
    assert_eq!((width(&mut desk), width(&mut desk)), (fallback, fallback));
    assert!(matches!(&desk.problems()[..], [problem] if problem.contains("late.ttf")));

    let _held = desk.scene.assets().add("late.ttf", Font::new(boxes().ttf()[..40].into())).unwrap();
    assert_eq!(width(&mut desk), fallback);
    assert!(
        matches!(&desk.problems()[..], [problem] if problem.contains("late.ttf") && problem.contains("cut short"))
    );

    for advance in [700, 300] {
        let file = FontFile::default().glyphs("abc", advance, [0, 0, 100, 100]).ttf();
        desk.scene.assets().add("late.ttf", Font::new(file)).unwrap();
        assert_eq!(width(&mut desk), 3.0 * 20.0 * advance as f32 / 1000.0);
    }
}

#[test]
fn a_node_keeps_its_font_loaded_and_no_longer() {
    let mut desk = Desk::new();
    let font = desk.scene.assets().add("mine", Font::new(boxes().otf())).unwrap();
    let node = desk.add(None, NodeDesc::new().text(Text::new("ab").font(&font).size(20.0)));
    drop(font);
    desk.assert_rect(node, [0.0, 0.0, 20.0, 25.0]);
    desk.scene.despawn(node).unwrap();
    assert_eq!(desk.rect(node), None);
    assert!(desk.scene.assets().load::<Font>("mine").is_err());
}

#[test]
fn a_text_past_the_limit_is_cut_with_a_warning() {
    let mut desk = Desk::new();
    let size = desk.measure(&text(&"aaa\n".repeat(limits::TEXT_BYTES)), None);
    assert_eq!(size, Vec2::new(30.0, 20.0 * (limits::TEXT_BYTES / 4 + 1) as f32));
    assert!(matches!(&desk.problems()[..], [problem] if problem.contains("65536 bytes")));
}
