//! A bundle's assets lie in the order in which levels load them. So while they are asked for in that order, another
//! thread fetches the next ones from the disk and checks them. That changes only how long a read takes.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    },
    thread,
};

use crate::{Bundle, Entry};

/// When reading enters a stretch of this many bytes, a thread checks it and the next.
const STRETCH: u64 = 4 << 20;
/// Reads in order, after which more are expected.
const STREAK: usize = 8;
/// The entries that a read may skip and still be in order, since some are loaded already.
const GAP: usize = 16;

/// Threads that read at once may spoil the guesses, and nothing else.
pub struct Ahead {
    /// The entry after the last that was read.
    next: AtomicUsize,
    streak: AtomicUsize,
    /// By stretch.
    entered: Box<[AtomicBool]>,
    /// By entry: whether it is known to match its checksum.
    sound: Box<[AtomicBool]>,
}

impl Ahead {
    pub fn new(entries: usize, bytes: u64) -> Self {
        let flags = |count| (0..count).map(|_| false.into()).collect();
        let (entered, sound) = (flags(bytes.div_ceil(STRETCH) as usize), flags(entries));
        Self { next: 0.into(), streak: 0.into(), entered, sound }
    }

    pub fn next(&self) -> usize {
        self.next.load(Relaxed)
    }

    pub fn is_sound(&self, index: usize) -> bool {
        self.sound[index].load(Relaxed)
    }

    /// Returns whether it is time to check more.
    fn note_read(&self, index: usize, stretch: u64) -> bool {
        let is_in_order = index.wrapping_sub(self.next()) <= GAP;
        let streak = if is_in_order { self.streak.load(Relaxed) + 1 } else { 0 };
        self.next.store(index + 1, Relaxed);
        self.streak.store(streak, Relaxed);
        let is_new = |entered: &AtomicBool| !entered.load(Relaxed) && !entered.swap(true, Relaxed);
        streak >= STREAK && self.entered.get(stretch as usize).is_some_and(is_new)
    }
}

impl Bundle {
    /// Tells that this entry is about to be read.
    pub fn expect_more_after(self: &Arc<Self>, entry: &Entry) {
        let (index, stretch) = (entry.index, entry.offset() / STRETCH);
        if self.ahead.note_read(index, stretch) {
            let bundle = self.clone();
            // Without the thread, each read checks for itself.
            _ = thread::Builder::new().spawn(move || bundle.check(index + 1, (stretch + 2) * STRETCH));
        }
    }

    /// Damage is left for a read to meet, so that it is told of only if it matters.
    fn check(&self, first: usize, end: u64) {
        // Duplicates lie further back, so the bytes are counted as well.
        let mut bytes = 0;
        for (sound, record) in self.ahead.sound[first..].iter().zip(self.records_from(first)) {
            if record.offset >= end || bytes > 2 * STRETCH {
                break;
            }
            bytes += u64::from(record.stored);
            let matches = |bytes| crc32fast::hash(bytes) == record.checksum;
            if !sound.load(Relaxed) && self.bytes_of(&record).is_some_and(matches) {
                sound.store(true, Relaxed);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use maquette_format::AssetName;

    use super::*;
    use crate::{Blob, Role, Writer};

    #[test]
    fn reads_in_order_are_checked_ahead_and_damage_still_waits_for_its_own_read() {
        const COUNT: usize = 200;
        const DAMAGED: usize = 150;
        let (name, bytes) = (|at: usize| AssetName::new(&format!("{at}")), |at: usize| vec![at as u8; 100]);
        let out = std::io::Cursor::new(Vec::new());
        let mut writer = Writer::new(out, Role::Game, [0; 16], [0; 16]).unwrap();
        (0..COUNT).for_each(|at| writer.add(&name(at), "image", &Blob::new(bytes(at))).unwrap().unwrap());
        let mut file = writer.finish().unwrap().into_inner();
        file[size_of::<crate::layout::Header>() + 100 * DAMAGED] ^= 1;
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("a.bundle"), file).unwrap();

        let bundle = Arc::new(Bundle::open(&folder.path().join("a.bundle")).unwrap());
        let read = |at: usize| {
            let entry = bundle.find(&name(at)).unwrap().unwrap();
            bundle.expect_more_after(&entry);
            while Arc::strong_count(&bundle) > 1 {
                thread::yield_now();
            }
            entry.read().map(|read| assert_eq!(*read, bytes(at)))
        };
        let checked = || (0..COUNT).filter(|&at| bundle.ahead.is_sound(at)).count();
        (0..40).for_each(|step| read(step * 47 % 140).unwrap());
        assert_eq!(checked(), 0);
        (0..DAMAGED).for_each(|at| read(at).unwrap());
        assert_eq!((checked(), bundle.damage()), (COUNT - (STREAK + 1) - 1, None));
        assert!(read(DAMAGED).unwrap_err().cause().contains("checksum"));
    }
}
