//! What goes in comes out, alone and in a stack.

use std::fs;

use maquette_bundle::{Role, Stack};

use crate::make::{bundle, noise, open, read, versioned};

#[test]
fn every_name_finds_its_own_bytes_however_it_is_spelt() {
    let assets: Vec<_> =
        (0..3000).map(|at| (format!("Art/é{at}.png"), noise(at, at as usize % 50))).collect();
    let mut listed: Vec<_> = assets.iter().map(|(name, bytes)| (&**name, Some(&**bytes))).collect();
    // These two have the same CRC-32.
    listed.extend([("plumless", Some(&b"one"[..])), ("buckeroo", Some(b"two"))]);
    assert_eq!(crc32fast::hash(b"plumless"), crc32fast::hash(b"buckeroo"));
    let bundle = open(&bundle(&listed)).unwrap();
    bundle.verify().unwrap();

    for (entry, (name, bytes)) in bundle.entries().map(Result::unwrap).zip(&listed) {
        assert_eq!((entry.name().as_str(), entry.kind()), (*name, "image"));
        assert_eq!(read(&bundle, &name.to_uppercase().replace('/', "\\")).as_deref(), *bytes);
    }
    assert_eq!((bundle.entries().len(), read(&bundle, "art/é3000.png")), (3002, None));
    assert_eq!(read(&open(&crate::make::bundle(&[])).unwrap(), "a"), None);
}

#[test]
fn duplicates_are_stored_once_and_only_what_shrinks_is_compressed() {
    let (rough, smooth) = (noise(1, 200_000), noise(2, 1000).repeat(500));
    let bytes =
        bundle(&[("a", Some(&rough)), ("b", Some(&smooth)), ("c", Some(&rough)), ("d", Some(&smooth))]);
    assert!((201_000..202_000).contains(&bytes.len()), "{}", bytes.len());
    let bundle = open(&bytes).unwrap();
    bundle.verify().unwrap();
    assert!(
        ["a", "b", "c", "d"].map(|name| read(&bundle, name).unwrap())
            == [&rough[..], &smooth, &rough, &smooth]
    );
}

#[test]
fn patches_follow_their_base_and_mods_their_names() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("mods")).unwrap();
    let write = |file: &str, role, versions, also: &[_]| {
        let assets = [&[("last", Some(file.as_bytes()))], also].concat();
        fs::write(folder.path().join(file), versioned(role, versions, &assets)).unwrap();
    };
    write("game.bundle", Role::Game, [0, 1], &[("kept", Some(&b"1"[..])), ("gone", Some(b"2"))]);
    write("1.9.bundle", Role::Patch, [1, 2], &[("gone", None)]);
    write("1.10.bundle", Role::Patch, [2, 3], &[]);
    write("stale.bundle", Role::Patch, [7, 8], &[]);
    ["mods/B.bundle", "mods/a.BUNDLE"].into_iter().for_each(|file| write(file, Role::Mod, [9, 0], &[]));
    for litter in ["mods/._a.bundle", "mods/readme.txt"] {
        fs::write(folder.path().join(litter), "no bundle").unwrap();
    }

    let stack = Stack::of_installed(folder.path()).unwrap();
    let order: Vec<_> = stack.bundles.iter().map(|bundle| read(bundle, "last").unwrap()).collect();
    assert_eq!(order.join(&b' '), b"game.bundle 1.9.bundle 1.10.bundle mods/a.BUNDLE mods/B.bundle");
    assert!(stack.warnings.len() == 1 && stack.warnings[0].file().unwrap().ends_with("stale.bundle"));
    assert_eq!(stack.state(), [3; 16]);

    let winners = stack.entries().unwrap();
    let winners: Vec<_> =
        winners.iter().map(|entry| (entry.name().to_string(), entry.is_removal())).collect();
    assert_eq!(winners, [("kept".into(), false), ("gone".into(), true), ("last".into(), false)]);
    assert_eq!(&*stack.find(&"last".into()).unwrap().unwrap().read().unwrap(), b"mods/B.bundle");
}
