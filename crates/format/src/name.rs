//! Asset names: paths under `assets/`, compared without regard to case, slash direction or Unicode form.

use std::{
    cmp::Ordering,
    fmt,
    hash::{self, BuildHasher},
    marker::PhantomData,
    sync::{Arc, LazyLock},
};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use unicode_normalization::UnicodeNormalization;

/// A file such as `models/hero.fbx`, a part such as `models/hero.fbx#clip/Run`, or `builtin:cube`.
#[derive(Clone, Default)]
pub struct AssetName(Arc<Spelt>);

/// Behind one thin pointer, because a node has room for six names.
#[derive(Default)]
struct Spelt {
    /// The spelling, and then the key if that differs.
    text: Box<str>,
    key_at: u32,
    /// Of the key, and different in each run.
    hash: u32,
}

impl AssetName {
    pub fn new(text: &str) -> Self {
        static HASHER: LazyLock<foldhash::fast::RandomState> = LazyLock::new(Default::default);
        // One pass with no early exit, which is vectorised.
        let untidy = text.starts_with(['/', '\\'])
            || std::iter::zip(text.as_bytes(), text.as_bytes().get(1..).unwrap_or_default()).fold(
                false,
                |untidy, (&before, &byte)| {
                    untidy | (byte == b'\\') | ((byte == b'/') & ((before == b'.') | (before == b'/')))
                },
            );
        let spelling: &str = if untidy { &tidy(text) } else { text };
        let (text, key_at): (Box<str>, _) = if spelling.is_empty() {
            return Self::default();
        } else if spelling
            .bytes()
            .fold(true, |plain, byte| plain & byte.is_ascii() & !byte.is_ascii_uppercase())
        {
            (spelling.into(), 0)
        } else {
            let key = match spelling.is_ascii() {
                true => spelling.to_ascii_lowercase(),
                false => spelling.nfd().flat_map(char::to_lowercase).nfc().collect(),
            };
            ([spelling, &key].concat().into(), u32::try_from(spelling.len()).unwrap_or(0))
        };
        Self(Arc::new(Spelt { hash: HASHER.hash_one(&text[key_at as usize..]) as u32, text, key_at }))
    }

    /// The name as it was written, with tidied slashes.
    pub fn as_str(&self) -> &str {
        let Spelt { text, key_at, .. } = &*self.0;
        if *key_at == 0 { text } else { &text[..*key_at as usize] }
    }

    /// The form in which names are compared.
    pub fn key(&self) -> &str {
        &self.0.text[self.0.key_at as usize..]
    }

    pub fn is_builtin(&self) -> bool {
        self.key().starts_with("builtin:")
    }

    /// The name of the part `kind/name` of this file.
    pub fn with_part(&self, kind: &str, name: &str) -> Self {
        Self::new(&format!("{}#{kind}/{name}", self.as_str()))
    }

    /// The file, and the part's kind and name if this names a part.
    pub fn split(&self) -> (&str, Option<(&str, &str)>) {
        split_part(self.as_str())
    }

    /// The name of the file that holds this asset in a cooked folder.
    pub fn cooked_file_name(&self) -> String {
        format!("{}.cbor", &blake3::hash(self.key().as_bytes()).to_hex()[..32])
    }
}

/// A file's own name may hold `#`, so only a known kind after it starts a part.
fn split_part(text: &str) -> (&str, Option<(&str, &str)>) {
    let part = text.match_indices('#').find_map(|(at, _)| {
        let (kind, name) = text[at + 1..].split_once(['/', '\\'])?;
        crate::Kind::ALL
            .iter()
            .any(|known| known.as_str().eq_ignore_ascii_case(kind))
            .then_some((at, (kind, name)))
    });
    part.map_or((text, None), |(at, part)| (&text[..at], Some(part)))
}

fn tidy(text: &str) -> String {
    let (file, part) = split_part(text);
    let mut steps: Vec<&str> = Vec::new();
    for step in file.split(['/', '\\']) {
        match step {
            "" | "." => {}
            ".." if steps.last().is_some_and(|last| *last != "..") => drop(steps.pop()),
            _ => steps.push(step),
        }
    }
    steps.join("/") + &part.map_or(String::new(), |(kind, name)| format!("#{kind}/{name}"))
}

impl PartialEq for AssetName {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || (self.0.hash == other.0.hash && self.key() == other.key())
    }
}

impl Eq for AssetName {}

impl PartialOrd for AssetName {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for AssetName {
    fn cmp(&self, other: &Self) -> Ordering {
        self.key().cmp(other.key())
    }
}

impl hash::Hash for AssetName {
    fn hash<H: hash::Hasher>(&self, state: &mut H) {
        state.write_u32(self.0.hash);
    }
}

impl Serialize for AssetName {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for AssetName {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Text;

        impl de::Visitor<'_> for Text {
            type Value = AssetName;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("an asset's name")
            }

            fn visit_str<E>(self, text: &str) -> Result<AssetName, E> {
                Ok(AssetName::new(text))
            }
        }
        deserializer.deserialize_str(Text)
    }
}

impl fmt::Display for AssetName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl fmt::Debug for AssetName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}

impl From<&str> for AssetName {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl From<String> for AssetName {
    fn from(text: String) -> Self {
        Self::new(&text)
    }
}

impl From<AssetName> for String {
    fn from(name: AssetName) -> Self {
        name.as_str().into()
    }
}

/// The name of an asset of kind `T`. It comes from a string, or from a reference to a loaded asset.
///
/// ```
/// # use maquette::{glam::*, *};
/// # let mut engine = Engine::new();
/// # let scene = engine.scene();
/// let cube = scene.assets().load::<Mesh>("builtin:cube")?;
/// assert_eq!(Ref::from(&cube), Ref::<Mesh>::from("builtin:cube"));
/// # Ok::<(), Problem>(())
/// ```
#[derive(Serialize, Deserialize)]
#[serde(transparent, bound = "")]
pub struct Ref<T> {
    name: AssetName,
    #[serde(skip)]
    kind: PhantomData<fn() -> T>,
}

impl<T> Ref<T> {
    #[doc(hidden)]
    pub fn name(&self) -> &AssetName {
        &self.name
    }

    /// The name, as it was written.
    pub fn as_str(&self) -> &str {
        self.name.as_str()
    }
}

impl<T> Clone for Ref<T> {
    fn clone(&self) -> Self {
        self.name.clone().into()
    }
}

impl<T> Default for Ref<T> {
    fn default() -> Self {
        AssetName::default().into()
    }
}

impl<T> PartialEq for Ref<T> {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl<T> fmt::Debug for Ref<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.name.fmt(f)
    }
}

#[doc(hidden)]
impl<T> From<AssetName> for Ref<T> {
    fn from(name: AssetName) -> Self {
        Self { name, kind: PhantomData }
    }
}

impl<T> From<&str> for Ref<T> {
    fn from(text: &str) -> Self {
        AssetName::new(text).into()
    }
}

impl<T> From<String> for Ref<T> {
    fn from(text: String) -> Self {
        AssetName::new(&text).into()
    }
}

impl<T> From<&Ref<T>> for Ref<T> {
    fn from(name: &Ref<T>) -> Self {
        name.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_slashes_and_unicode_form_do_not_matter() {
        let name = AssetName::new("models/caf\u{e9}.glb#clip/Run");
        for other in [r"Models\CAFÉ.glb#clip\run", "./models//x/../cafe\u{301}.glb#Clip/Run"] {
            assert_eq!(AssetName::new(other), name);
            assert_eq!(AssetName::new(other).cooked_file_name(), name.cooked_file_name());
        }
        assert_ne!(AssetName::new("models/cafe.glb#clip/Run"), name);
    }

    #[test]
    fn only_a_known_kind_starts_a_part() {
        assert_eq!(
            AssetName::new("take #2/a.glb#mesh/a#b").split(),
            ("take #2/a.glb", Some(("mesh", "a#b")))
        );
    }
}
