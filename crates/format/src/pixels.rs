//! An image's bytes. They are most of a game and only pass through to the GPU, so those of a mapped bundle stay
//! where they are: the system can drop them from memory, and loading copies nothing.

use std::{
    cell::RefCell,
    fmt,
    ops::{Deref, Range},
    sync::Arc,
};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Memory that outlives a read.
pub type Lender = Arc<dyn AsRef<[u8]> + Send + Sync>;

thread_local! {
    /// Serde has no way to hand a value down to a field.
    static LENDER: RefCell<Option<Lender>> = const { RefCell::new(None) };
}

/// Pixels that `decode` reads out of the lender's memory are not copied.
pub fn borrowing_from<T>(lender: Option<Lender>, decode: impl FnOnce() -> T) -> T {
    LENDER.set(lender);
    let decoded = decode();
    LENDER.set(None);
    decoded
}

#[derive(Clone)]
pub enum Pixels {
    Own(Vec<u8>),
    Lent(Lender, Range<usize>),
}

impl Pixels {
    fn lent(bytes: &[u8], lender: &Lender) -> Option<Self> {
        let whole: &[u8] = (**lender).as_ref();
        let start = whole.element_offset(bytes.first()?)?;
        Some(Self::Lent(lender.clone(), start..start + bytes.len()))
    }
}

impl Deref for Pixels {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Own(bytes) => bytes,
            Self::Lent(lender, range) => &(**lender).as_ref()[range.clone()],
        }
    }
}

impl From<Vec<u8>> for Pixels {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Own(bytes)
    }
}

impl PartialEq for Pixels {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl fmt::Debug for Pixels {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "[{} bytes]", self.len())
    }
}

impl Serialize for Pixels {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self)
    }
}

impl<'de> Deserialize<'de> for Pixels {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bytes = <&[u8]>::deserialize(deserializer)?;
        let lent = LENDER.with_borrow(|lender| Self::lent(bytes, lender.as_ref()?));
        Ok(lent.unwrap_or_else(|| Self::Own(bytes.into())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{ColorSpace, Image, decode, encode};

    #[test]
    fn only_pixels_inside_the_lender_are_borrowed() {
        let (name, image) = ("a".into(), Image::rgba8(1, 2, ColorSpace::Srgb, (1..=8).collect()));
        let file = Arc::new(encode(&name, &image));
        let copy = file.to_vec();
        for (bytes, is_lent) in [(&*file, true), (&copy, false)] {
            let read: Image = borrowing_from(Some(file.clone()), || decode(&name, bytes)).unwrap();
            assert_eq!((&read, matches!(read.mips[0], Pixels::Lent(..))), (&image, is_lent));
        }
        assert_eq!(Arc::strong_count(&file), 1);
    }
}
