//! Arrays stored as one CBOR byte string, little-endian, in the layout that the GPU takes.

use std::{fmt, marker::PhantomData, ops};

use bytemuck::Pod;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

const _: () = assert!(cfg!(target_endian = "little"), "cooked arrays are little-endian");

#[derive(Clone, PartialEq)]
pub struct Bulk<T>(pub Vec<T>);

impl<T> Default for Bulk<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> ops::Deref for Bulk<T> {
    type Target = Vec<T>;

    fn deref(&self) -> &Vec<T> {
        &self.0
    }
}

impl<T> ops::DerefMut for Bulk<T> {
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.0
    }
}

impl<T> From<Vec<T>> for Bulk<T> {
    fn from(values: Vec<T>) -> Self {
        Self(values)
    }
}

impl<T> fmt::Debug for Bulk<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "[{} values]", self.0.len())
    }
}

impl<T: Pod> Serialize for Bulk<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(bytemuck::cast_slice(&self.0))
    }
}

impl<'de, T: Pod> Deserialize<'de> for Bulk<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Bytes<T>(PhantomData<T>);

        impl<T: Pod> de::Visitor<'_> for Bytes<T> {
            type Value = Bulk<T>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                write!(f, "a byte string whose length is a multiple of {}", size_of::<T>())
            }

            fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<Bulk<T>, E> {
                if !bytes.len().is_multiple_of(size_of::<T>()) {
                    return Err(E::invalid_length(bytes.len(), &self));
                }
                // Bytes are always aligned, which saves clearing the memory first.
                let aligned = bytemuck::try_cast_slice(bytes);
                Ok(Bulk(aligned.map_or_else(|_| bytemuck::pod_collect_to_vec(bytes), <[T]>::to_vec)))
            }
        }
        deserializer.deserialize_bytes(Bytes(PhantomData))
    }
}
