//! Damage is refused by name. The places of fields here are those that docs/formats.md gives.

use fastrand::Rng;
use maquette_format::{Problem, ProblemKind, Result};

use crate::make::{bundle, noise, open};

const HEADER: usize = 72;
const RECORD: usize = 32;

/// Raw, compressed, a duplicate and a removal.
fn sample() -> Vec<u8> {
    let (raw, smooth) = (noise(1, 40), [7; 100_000]);
    bundle(&[("Raw.png", Some(&raw)), ("smooth", Some(&smooth)), ("twin", Some(&raw)), ("gone", None)])
}

/// Uses a bundle in every way, also after it has failed to verify.
fn exercise(bytes: &[u8]) -> Result<()> {
    let bundle = open(bytes)?;
    let verified = bundle.verify();
    let mut read = Ok(());
    for entry in bundle.entries().flatten().filter(|entry| !entry.is_removal()) {
        let _ = (bundle.find(&entry.name()), entry.kind());
        read = read.and(entry.read().map(|bytes| assert_eq!(bytes.len() as u64, entry.size())));
    }
    verified.and(read)
}

fn refusal(bytes: &[u8]) -> Problem {
    let problem = exercise(bytes).unwrap_err();
    assert!(problem.file().unwrap().ends_with("test.bundle") && !problem.fix().is_empty(), "{problem}");
    problem
}

fn index_at(bytes: &[u8]) -> usize {
    u64::from_le_bytes(bytes[24..32].try_into().unwrap()) as usize
}

/// Changes bytes and mends the index's checksum, as the maker of a hostile mod could.
fn forged(mut bytes: Vec<u8>, at: usize, new: &[u8]) -> Vec<u8> {
    bytes[at..][..new.len()].copy_from_slice(new);
    let covered = [&bytes[16..HEADER], bytes.get(index_at(&bytes)..).unwrap_or(&[])].concat();
    bytes[12..16].copy_from_slice(&crc32fast::hash(&covered).to_le_bytes());
    bytes
}

#[test]
fn every_cut_and_every_altered_byte_is_refused_by_name() {
    let (whole, mut random) = (sample(), Rng::with_seed(1));
    exercise(&whole).unwrap();
    for at in 0..whole.len() {
        assert!(refusal(&whole[..at]).cause().contains("cut short"));
        let mut altered = whole.clone();
        altered[at] ^= 1 << random.u8(..8);
        refusal(&altered);
    }
    assert!(refusal(&[&whole[..], b"\n"].concat()).cause().contains("too long"));
    assert!(refusal(b"<html>Not found</html>").cause().contains("not a bundle"));
}

#[test]
fn a_damaged_entry_fails_alone_when_it_is_read_and_is_remembered() {
    let mut bytes = sample();
    bytes[HEADER] ^= 1;
    let bundle = open(&bytes).unwrap();
    let read = |name: &str| bundle.find(&name.into()).unwrap().unwrap().read();
    assert!(read("smooth").is_ok() && bundle.damage().is_none());
    let problem = read("raw.png").unwrap_err();
    assert!(problem.cause().contains("Raw.png") && bundle.damage() == Some(&problem));
}

#[test]
fn a_newer_format_is_told_from_damage() {
    let problem = refusal(&forged(sample(), 8, &[2]));
    assert!(problem.kind() == ProblemKind::Unsupported && problem.cause().contains("format 2"), "{problem}");
}

#[test]
fn false_sizes_places_and_names_are_refused() {
    let index = index_at(&sample());
    let (second, slots, texts) = (index + RECORD, index + 4 * RECORD, index + 4 * (RECORD + 8));
    let cases: [(usize, &[u8], &str); 12] = [
        (32, &u32::MAX.to_le_bytes(), "the limit is"),
        (32, &1000_u32.to_le_bytes(), "too short for its entries"),
        (36, &[3], "neither"),
        (index, &u64::MAX.to_le_bytes(), "does not start where"),
        (index + 8, &[u32::MAX >> 1; 2].map(u32::to_le_bytes).concat(), "impossible"),
        (second + 12, &u32::MAX.to_le_bytes(), "the limit is"),
        (second + 12, &(2_u32 << 30).to_le_bytes(), "does not unpack"),
        (second + 12, &99_999_u32.to_le_bytes(), "does not unpack"),
        (second + 20, &[0], "names overlap"),
        (second + 30, &[9], "no known way"),
        (slots + 4, &[200], "points outside"),
        (texts, b"../.png../.png", "no asset can be called"),
    ];
    for (at, new, cause) in cases {
        let problem = refusal(&forged(sample(), at, new));
        assert!(problem.cause().contains(cause), "{cause}: {problem}");
    }
    assert!(refusal(&bundle(&[("a", Some(b"1")), ("A", Some(b"2"))])).cause().contains("twice"));
}

#[test]
fn no_forged_index_panics() {
    let (whole, mut random, mut refused) = (sample(), Rng::with_seed(2), 0);
    let index = index_at(&whole);
    for _ in 0..2000 {
        let mut bytes = whole.clone();
        for _ in 0..random.usize(1..4) {
            let at =
                if random.u8(..8) == 0 { random.usize(16..40) } else { random.usize(index..whole.len()) };
            bytes = forged(bytes, at, &[[0, 1, 255, random.u8(..)][random.usize(..4)]]);
        }
        refused += usize::from(exercise(&bytes).is_err());
    }
    assert!(refused > 1000, "{refused}");
}
