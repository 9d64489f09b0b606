//! The cache's index: what each source was cooked from, and into what.
//!
//! It is a journal. A record is appended as each source is cooked and the last about a name wins, so a save costs
//! one record and a killed cook keeps what it had done. Each record is only a claim to be checked: inputs and
//! outputs both have fingerprints, so one that is stale or lost costs time and nothing else.

use std::{borrow::Cow, fs, path::Path};

use foldhash::{HashMap, HashSet};
use maquette_format::AssetName;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{entry::Entry, fingerprint::Digest};
use crate::check::Verdict;

/// Goes into each checksum, so that the records of another version are passed over as damaged.
const VERSION: u8 = 1;
/// How many vanished sources are remembered.
const MOST_VANISHED: usize = 1 << 17;

#[derive(Serialize, Deserialize)]
pub(super) enum Record<'a> {
    /// A source that cooked, by its name as the disk spells it.
    Source(Cow<'a, str>, Cow<'a, Entry>),
    /// A file that is gone, or has not been cooked since it moved, and its last content.
    Vanished(Cow<'a, str>, Digest),
    /// A digest of all that the checks between assets depend on, and what they found.
    Verdict(Digest, Cow<'a, Verdict>),
}

fn checksum(body: &[u8]) -> [u8; 8] {
    let hash = blake3::Hasher::new().update(&[VERSION]).update(body).finalize();
    std::array::from_fn(|at| hash.as_bytes()[at])
}

impl Record<'_> {
    /// Its length, its checksum and its CBOR. Empty if an input's path is not Unicode, so that is never fresh.
    pub fn encode(&self) -> Vec<u8> {
        let Ok(body) = minicbor_serde::to_vec(self) else { return Vec::new() };
        [&(body.len() as u32).to_le_bytes()[..], &checksum(&body), &body].concat()
    }

    fn decode(framed: &[u8]) -> Option<Record<'static>> {
        let (sum, body) = framed.split_first_chunk()?;
        (checksum(body) == *sum).then(|| minicbor_serde::from_slice(body).ok())?
    }
}

#[derive(Default)]
pub(super) struct Index {
    pub entries: HashMap<String, Entry>,
    /// Oldest first.
    pub vanished: Vec<(AssetName, Digest)>,
    pub verdict: Option<(Digest, Verdict)>,
    /// The size that the file may grow to before it is worth writing afresh.
    pub tidy_up_to: u64,
}

impl Index {
    pub fn read(path: &Path) -> Self {
        let bytes = path.is_file().then(|| fs::read(path).ok()).flatten().unwrap_or_default();
        let (mut frames, mut rest) = (Vec::new(), &bytes[..]);
        while let Some((frame, after)) = rest.split_first_chunk().and_then(|(length, after)| {
            after.split_at_checked((u32::from_le_bytes(*length) as usize).checked_add(8)?)
        }) {
            frames.push(frame);
            rest = after;
        }
        let records: Vec<_> = frames.par_iter().map(|frame| Record::decode(frame)).collect();
        let is_damaged = !rest.is_empty() || records.iter().any(Option::is_none);

        let (mut index, mut vanished, mut live_bytes) = (Self::default(), HashSet::default(), 0);
        index.entries.reserve(records.len());
        for (record, frame) in records.into_iter().zip(frames).rev() {
            match record {
                Some(Record::Source(name, _) | Record::Vanished(name, _))
                    if index.entries.contains_key(&*name) || vanished.contains(&*name) =>
                {
                    continue;
                }
                Some(Record::Source(name, entry)) => {
                    _ = index.entries.insert(name.into(), entry.into_owned())
                }
                Some(Record::Vanished(name, content)) if vanished.len() < MOST_VANISHED => {
                    index.vanished.push((AssetName::new(&name), content));
                    vanished.insert(name.into_owned());
                }
                Some(Record::Verdict(state, verdict)) if index.verdict.is_none() => {
                    index.verdict = Some((state, verdict.into_owned()));
                }
                _ => continue,
            }
            live_bytes += frame.len() as u64;
        }
        index.vanished.reverse();
        index.tidy_up_to = match live_bytes {
            _ if is_damaged => 0,
            0 => u64::MAX,
            _ => live_bytes * 3 / 2 + 4096,
        };
        index
    }
}
