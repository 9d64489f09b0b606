//! A cooked asset is one CBOR map with named fields, among them `kind`, `version` and `asset`, its name.
//!
//! Unknown fields are skipped and missing ones take defaults, which never change within a version. Decoding
//! validates, so the rest of the engine can index by what an asset holds.

use std::fmt;

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{
    AssetName, Problem, ProblemKind, Result,
    cbor::{self, Item, Items},
};

macro_rules! kinds {
    ($($kind:ident = $name:literal,)*) => {
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
        pub enum Kind {
            $($kind,)*
        }

        impl Kind {
            pub const ALL: &[Kind] = &[$(Self::$kind,)*];

            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$kind => $name,)*
                }
            }
        }
    };
}

kinds! {
    Mesh = "mesh",
    Image = "image",
    Sky = "sky",
    Shader = "shader",
    Skeleton = "skeleton",
    Clip = "clip",
    Font = "font",
    Audio = "audio",
    Material = "material",
    Model = "model",
    Construct = "construct",
    Voxels = "voxels",
    Region = "region",
    Script = "script",
    Level = "level",
    Game = "game",
    Input = "input",
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

/// A kind of asset.
pub trait Cooked: Serialize + DeserializeOwned + Send + Sync + 'static {
    #[doc(hidden)]
    const KIND: Kind;
    #[doc(hidden)]
    const VERSION: u32 = 1;

    /// Checks every size, index and number that the engine relies on.
    #[doc(hidden)]
    fn validate(&self) -> Result<()>;
}

/// The fields that every cooked asset has.
#[derive(Deserialize, Debug)]
pub struct Header {
    pub kind: String,
    pub version: u32,
    /// The asset's name; cooked files are named by a hash of it.
    #[serde(default, rename = "asset")]
    pub name: AssetName,
}

impl Header {
    pub fn read(bytes: &[u8]) -> Result<Self> {
        minicbor_serde::from_slice(bytes).map_err(damaged)
    }
}

/// The kind and version, if they come first as [`encode`] writes them, and the items after them.
fn leading_fields(bytes: &[u8]) -> Option<(&[u8], u64, Items<'_>)> {
    use Item::{Open, Text, Whole};
    let mut items = Items(bytes);
    let first = [items.next()?, items.next()?, items.next()?, items.next()?, items.next()?];
    let [Open(None), Text(b"kind"), Text(kind), Text(b"version"), Whole(version)] = first else {
        return None;
    };
    Some((kind, version, items))
}

/// Takes out the field `asset`, so that equal assets have equal bytes whatever they are called.
pub fn strip_name(bytes: &mut Vec<u8>) {
    let Some((.., mut items)) = leading_fields(bytes) else { return };
    let start = bytes.len() - items.0.len();
    if let (Some(Item::Text(b"asset")), Some(Item::Text(_))) = (items.next(), items.next()) {
        let end = bytes.len() - items.0.len();
        bytes.drain(start..end);
    }
}

fn damaged(cause: impl fmt::Display) -> Problem {
    Problem::invalid(
        format!("its cooked data is damaged ({cause})"),
        "delete the .maquette folder and cook again",
    )
}

pub fn encode<T: Cooked>(name: &AssetName, asset: &T) -> Vec<u8> {
    #[derive(Serialize)]
    struct Envelope<'a, T> {
        kind: &'static str,
        version: u32,
        asset: &'a AssetName,
        #[serde(flatten)]
        fields: &'a T,
    }
    let envelope = Envelope { kind: T::KIND.as_str(), version: T::VERSION, asset: name, fields: asset };
    minicbor_serde::to_vec(envelope).expect("every asset is a map, and writing to memory cannot fail")
}

fn check_header<T: Cooked>(bytes: &[u8]) -> Result<()> {
    // Reading the whole header means walking the whole asset.
    let is_usual =
        |(kind, version, _)| kind == T::KIND.as_str().as_bytes() && version == u64::from(T::VERSION);
    if leading_fields(bytes).is_some_and(is_usual) {
        return Ok(());
    }
    let header = Header::read(bytes)?;
    if header.kind != T::KIND.as_str() {
        let cause = format!("it is of the kind {:?}, where a {} is needed", header.kind, T::KIND);
        return Err(Problem::invalid(cause, format!("name a {} here", T::KIND)));
    }
    if header.version > T::VERSION {
        let cause = format!(
            "it has {} format {}, and this build reads up to {}",
            T::KIND,
            header.version,
            T::VERSION
        );
        return Err(Problem::new(
            ProblemKind::Unsupported,
            cause,
            "use a newer Maquette, or cook it with this one",
        ));
    }
    Ok(())
}

pub fn decode<T: Cooked>(name: &AssetName, bytes: &[u8]) -> Result<T> {
    let read = || -> Result<T> {
        cbor::check_counts(bytes)?;
        check_header::<T>(bytes)?;
        let asset: T = minicbor_serde::from_slice(bytes).map_err(damaged)?;
        asset.validate()?;
        Ok(asset)
    };
    read().map_err(|problem| problem.in_file(name))
}

/// Fails with `cause` unless `holds`. For what a cooker guarantees, so only damage breaks it.
pub(crate) fn ensure(holds: bool, cause: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(damaged(cause)) }
}
