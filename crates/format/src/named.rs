//! Small tables that keep their order.

use std::{fmt, marker::PhantomData};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// Values by name, in the order in which they were first set.
///
/// ```
/// # use maquette::{glam::*, *};
/// let mut scores = Named::new();
/// scores.insert("red", 2);
/// scores.insert("blue", 1);
/// assert_eq!(scores.insert("red", 3), Some(2));
/// assert_eq!(scores.iter().collect::<Vec<_>>(), [("red", &3), ("blue", &1)]);
/// ```
#[derive(Clone)]
pub struct Named<T>(Option<Box<Entries<T>>>);

/// Boxed, because a node has seven tables and most of them are empty.
#[derive(Clone)]
struct Entries<T>(Vec<(String, T)>);

impl<T: PartialEq> PartialEq for Named<T> {
    fn eq(&self, other: &Self) -> bool {
        self.entries() == other.entries()
    }
}

impl<T: fmt::Debug> fmt::Debug for Named<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

impl<T> Default for Named<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Named<T> {
    /// An empty table.
    pub const fn new() -> Self {
        Self(None)
    }

    fn entries(&self) -> &[(String, T)] {
        self.0.as_ref().map_or(&[], |entries| &entries.0)
    }

    /// The value of that name.
    pub fn get(&self, name: &str) -> Option<&T> {
        self.entries().iter().find(|entry| entry.0 == name).map(|entry| &entry.1)
    }

    /// The value of that name, to change it.
    pub fn get_mut(&mut self, name: &str) -> Option<&mut T> {
        self.0.as_mut()?.0.iter_mut().find(|entry| entry.0 == name).map(|entry| &mut entry.1)
    }

    /// Sets a value and returns the one that it replaces.
    pub fn insert(&mut self, name: &str, value: T) -> Option<T> {
        match self.get_mut(name) {
            Some(old) => Some(std::mem::replace(old, value)),
            None => {
                self.0.get_or_insert_with(|| Box::new(Entries(Vec::new()))).0.push((name.to_owned(), value));
                None
            }
        }
    }

    /// Takes a value out, and keeps the order of the rest.
    pub fn remove(&mut self, name: &str) -> Option<T> {
        let at = self.entries().iter().position(|entry| entry.0 == name)?;
        Some(self.0.as_mut()?.0.remove(at).1)
    }

    /// The names and values, in order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&str, &T)> + ExactSizeIterator + Clone {
        self.entries().iter().map(|(name, value)| (name.as_str(), value))
    }

    /// The names, in order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entries().iter().map(|entry| entry.0.as_str())
    }

    /// How many values it has.
    pub fn len(&self) -> usize {
        self.entries().len()
    }

    /// Whether it has no value.
    pub fn is_empty(&self) -> bool {
        self.entries().is_empty()
    }
}

/// Where a name repeats, the first value is the one that is found.
impl<T, S: Into<String>> FromIterator<(S, T)> for Named<T> {
    fn from_iter<I: IntoIterator<Item = (S, T)>>(entries: I) -> Self {
        let entries = Vec::from_iter(entries.into_iter().map(|(name, value)| (name.into(), value)));
        Self((!entries.is_empty()).then(|| Box::new(Entries(entries))))
    }
}

impl<T: Serialize> Serialize for Named<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Named<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Table<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> de::Visitor<'de> for Table<T> {
            type Value = Named<T>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a table")
            }

            fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<Named<T>, A::Error> {
                std::iter::from_fn(|| map.next_entry::<String, T>().transpose()).collect()
            }
        }
        deserializer.deserialize_map(Table(PhantomData))
    }
}
