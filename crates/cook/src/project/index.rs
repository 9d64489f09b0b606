//! The cache's index: what each source was cooked from, and into what.
//!
//! It is only ever a claim to be checked. Inputs and outputs both have fingerprints, so an index that is stale,
//! as after a killed cook, costs time and nothing else.

use std::{collections::BTreeMap, path::PathBuf};

use maquette_format::{AssetName, Header, Kind, Mesh, Problem, decode};
use serde::{Deserialize, Serialize};

use super::fingerprint::{Digest, Fingerprint};
use crate::check::{Summary, Verdict};

/// Changes whenever the cooker's code does.
const COOKER_VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "+", env!("MAQUETTE_COOKER_HASH"));

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Index {
    /// By the source's name as the disk spells it. A source that failed has none.
    pub entries: BTreeMap<String, Entry>,
    /// What the checks between assets found, and a digest of all that they depend on.
    pub verdict: Option<(Digest, Verdict)>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Entry {
    pub settings: Digest,
    /// By their paths from the game's folder.
    pub inputs: Vec<(PathBuf, Fingerprint)>,
    pub outputs: Vec<(Summary, Fingerprint)>,
    pub warnings: Vec<Problem>,
}

/// What the checks need of a cooked asset without loading it.
pub(super) fn summarise(name: &AssetName, bytes: &[u8]) -> Summary {
    let kind = Header::read(bytes).map(|header| header.kind).unwrap_or_default();
    let mesh = (kind == Kind::Mesh.as_str()).then(|| decode::<Mesh>(name, bytes).ok()).flatten();
    let streams = mesh.into_iter().flat_map(|mesh| mesh.streams).map(|stream| stream.name).collect();
    Summary { name: name.clone(), kind, streams }
}

fn seal(body: &[u8]) -> blake3::Hash {
    blake3::Hasher::new().update(COOKER_VERSION.as_bytes()).update(body).finalize()
}

impl Index {
    /// Empty if the bytes are damaged or come from another cooker.
    pub fn decode(bytes: &[u8]) -> Self {
        let sealed =
            bytes.split_first_chunk::<{ blake3::OUT_LEN }>().filter(|(hash, body)| seal(body) == **hash);
        sealed.and_then(|(_, body)| minicbor_serde::from_slice(body).ok()).unwrap_or_default()
    }

    /// An input whose path is not Unicode cannot be stored, and then every cook starts afresh.
    pub fn encode(&self) -> Vec<u8> {
        let body = minicbor_serde::to_vec(self).unwrap_or_default();
        [seal(&body).as_bytes(), &body[..]].concat()
    }
}
