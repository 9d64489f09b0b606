//! glTF's binary side: the GLB container, buffers, buffer views and accessors.
//!
//! Every count is checked against the bytes that back it, or against an allowance, before memory is taken for it.

use std::{
    borrow::Cow,
    cell::{Cell, OnceCell},
    sync::Arc,
};

use base64::{Engine, engine};
use maquette_format::{Problem, ProblemKind, Result};

use super::{compression, get, json};
use crate::model::{
    damaged,
    find::{Finder, percent_decode},
};

/// Compression and sparse accessors let a file declare more numbers than it has bytes, up to this many a byte.
const NUMBERS_PER_BYTE: usize = 256;
const NUMBERS_IN_ANY_FILE: usize = 1 << 24;
const MOST_NUMBERS: usize = 1 << 30;

/// The JSON of a `.gltf` or `.glb` file, and its binary chunk if it has one.
pub fn split_container(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    if !bytes.starts_with(b"glTF") {
        return Ok((bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes), None));
    }
    let cut =
        |needed: usize| damaged(format!("it is cut short: it needs {needed} bytes and has {}", bytes.len()));
    let word = |at: usize| {
        let word = bytes.get(at..).and_then(|rest| rest.first_chunk()).ok_or_else(|| cut(at + 4))?;
        Ok::<_, Problem>(u32::from_le_bytes(*word) as usize)
    };
    if word(4)? != 2 {
        return Err(super::wrong_version(&word(4)?.to_string()));
    }
    let (length, mut at, mut text, mut binary) = (word(8)?, 12, None, None);
    if length > bytes.len() {
        return Err(cut(length));
    }
    while at + 8 <= length {
        let end = at + 8 + word(at)?;
        let chunk = bytes.get(at + 8..end).ok_or_else(|| cut(end))?;
        match &bytes[at + 4..at + 8] {
            b"JSON" => text = text.or(Some(chunk)),
            b"BIN\0" => binary = binary.or(Some(chunk)),
            _ => {}
        }
        at = end;
    }
    let text = text.ok_or_else(|| damaged("it has no JSON chunk"))?;
    // Some exporters pad with zeros, not spaces.
    Ok((&text[..text.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)], binary))
}

/// The bytes of a `data:` URI, or `None` if the URI names a file.
pub fn inline_bytes(uri: &str) -> Option<Result<Vec<u8>>> {
    const BASE64: engine::GeneralPurpose = engine::GeneralPurpose::new(
        &base64::alphabet::STANDARD,
        engine::GeneralPurposeConfig::new().with_decode_padding_mode(engine::DecodePaddingMode::Indifferent),
    );
    let (header, text) = uri.strip_prefix("data:")?.split_once(',').unwrap_or(("base64", "?"));
    let mut bytes = if text.contains('%') { percent_decode(text) } else { text.into() };
    if !header.ends_with("base64") {
        return Some(Ok(bytes));
    }
    bytes.retain(|byte| !byte.is_ascii_whitespace());
    Some(BASE64.decode(bytes).map_err(|_| damaged("a data URI is not valid base64")))
}

/// The type of an accessor's numbers.
#[derive(Clone, Copy)]
enum Number {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Number {
    fn new(code: u32) -> Result<Self> {
        Ok(match code {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            _ => return Err(damaged(format!("{code} is no component type"))),
        })
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    #[inline]
    fn read(self, bytes: &[u8]) -> f64 {
        match self {
            Self::I8 => (bytes[0] as i8).into(),
            Self::U8 => bytes[0].into(),
            Self::I16 => i16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::U32 => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
            Self::F32 => f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
        }
    }
}

impl json::Accessor {
    pub fn width(&self) -> Result<usize> {
        Ok(match self.kind.as_str() {
            "SCALAR" => 1,
            "VEC2" => 2,
            "VEC3" => 3,
            "VEC4" | "MAT2" => 4,
            "MAT3" => 9,
            "MAT4" => 16,
            other => return Err(damaged(format!("{other:?} is no accessor type"))),
        })
    }

    /// Maps normalised integers to −1..1 or 0..1.
    pub fn normalise(&self, values: &mut [f32]) {
        let largest = match Number::new(self.component_type) {
            Ok(Number::I8) if self.normalized => 127.0,
            Ok(Number::U8) if self.normalized => 255.0,
            Ok(Number::I16) if self.normalized => 32767.0,
            Ok(Number::U16) if self.normalized => 65535.0,
            _ => return,
        };
        values.iter_mut().for_each(|value| *value = (*value / largest).max(-1.0));
    }
}

/// Reads each buffer, view and accessor when it is first needed.
pub struct Data<'a> {
    pub root: &'a json::Root,
    finder: Finder<'a>,
    binary: Option<&'a [u8]>,
    buffers: Vec<OnceCell<Cow<'a, [u8]>>>,
    unpacked_views: Vec<OnceCell<Vec<u8>>>,
    floats: Vec<OnceCell<Arc<[f32]>>>,
    bytes_read: Cell<usize>,
    numbers_made: Cell<usize>,
}

fn cached<T>(cell: &OnceCell<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => make().map(|value| cell.get_or_init(|| value)),
    }
}

fn slice(bytes: &[u8], offset: usize, length: usize) -> Result<&[u8]> {
    let range = bytes.get(offset..).and_then(|rest| rest.get(..length));
    range.ok_or_else(|| {
        damaged(format!("it needs {length} bytes from byte {offset}, and there are {} in all", bytes.len()))
    })
}

impl<'a> Data<'a> {
    pub fn new(root: &'a json::Root, binary: Option<&'a [u8]>, file_size: usize, finder: Finder<'a>) -> Self {
        Self {
            root,
            finder,
            binary,
            buffers: vec![OnceCell::new(); root.buffers.len()],
            unpacked_views: vec![OnceCell::new(); root.buffer_views.len()],
            floats: vec![OnceCell::new(); root.accessors.len()],
            bytes_read: file_size.into(),
            numbers_made: 0.into(),
        }
    }

    /// The numbers that may still be made.
    pub fn allowance(&self) -> usize {
        let total =
            self.bytes_read.get().saturating_mul(NUMBERS_PER_BYTE).saturating_add(NUMBERS_IN_ANY_FILE);
        total.min(MOST_NUMBERS).saturating_sub(self.numbers_made.get())
    }

    /// To be called before making `numbers` numbers.
    pub fn spend(&self, numbers: usize) -> Result<()> {
        if numbers > self.allowance() {
            let cause =
                format!("it declares more data than a file of {} bytes may unpack to", self.bytes_read.get());
            return Err(Problem::new(ProblemKind::Limit, cause, "export it again, or split it"));
        }
        self.numbers_made.set(self.numbers_made.get() + numbers);
        Ok(())
    }

    fn buffer(&self, index: usize) -> Result<&[u8]> {
        let buffer = get("buffer", &self.root.buffers, index)?;
        let load = || match (&buffer.uri, self.binary) {
            (Some(uri), _) => inline_bytes(uri).map(|bytes| bytes.map(Cow::from)).unwrap_or_else(|| {
                let bytes = self.finder.read_companion("buffer", uri)?;
                self.bytes_read.set(self.bytes_read.get() + bytes.len());
                crate::model::within_limit("bytes of buffers", self.bytes_read.get(), 4 * MOST_NUMBERS)?;
                Ok(bytes.into())
            }),
            (None, Some(binary)) if index == 0 => Ok(binary.into()),
            (None, _) => Err(damaged(format!("buffer {index} has no data"))),
        };
        cached(&self.buffers[index], load).map(|bytes| &**bytes)
    }

    pub fn view(&self, index: usize) -> Result<&[u8]> {
        let view = get("buffer view", &self.root.buffer_views, index)?;
        let within = |problem: Problem| problem.within(format!("buffer view {index}"));
        let Some(packed) = view.extensions.meshopt.as_ref().or(view.extensions.ratified_meshopt.as_ref())
        else {
            return slice(self.buffer(view.buffer)?, view.byte_offset, view.byte_length).map_err(within);
        };
        let unpack = || {
            let bytes = slice(self.buffer(packed.buffer)?, packed.byte_offset, packed.byte_length)?;
            self.spend(packed.count.saturating_mul(packed.byte_stride) / 4)?;
            compression::decode_meshopt(packed, bytes)
        };
        cached(&self.unpacked_views[index], unpack).map(Vec::as_slice).map_err(within)
    }

    /// `count` values of `width` numbers each.
    fn read_view<T>(
        &self,
        (view, offset): (usize, usize),
        (number, width, count): (Number, usize, usize),
        convert: impl Fn(f64) -> T,
    ) -> Result<Vec<T>> {
        let (bytes, size) = (self.view(view)?, number.size() * width);
        let stride = self.root.buffer_views[view].byte_stride.filter(|&stride| stride > 0).unwrap_or(size);
        if stride < size {
            return Err(damaged(format!("its values of {size} bytes are only {stride} bytes apart")));
        }
        let length = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        let bytes = slice(bytes, offset, length)?;
        self.spend(count * width)?;
        let mut values = Vec::with_capacity(count * width);
        for value in bytes.chunks(stride) {
            values.extend(value[..size].chunks_exact(number.size()).map(|bytes| convert(number.read(bytes))));
        }
        Ok(values)
    }

    fn read<T: Copy + Default>(
        &self,
        accessor: &json::Accessor,
        convert: impl Fn(f64) -> T + Copy,
    ) -> Result<Vec<T>> {
        let (number, width, count) =
            (Number::new(accessor.component_type)?, accessor.width()?, accessor.count);
        let mut values = match accessor.buffer_view {
            Some(view) => self.read_view((view, accessor.byte_offset), (number, width, count), convert)?,
            None => self.spend(count.saturating_mul(width)).map(|()| vec![T::default(); count * width])?,
        };
        if let Some(json::Sparse { count: changes, indices, values: new }) = &accessor.sparse {
            let index_shape = (Number::new(indices.component_type)?, 1, *changes);
            let indices =
                self.read_view((indices.buffer_view, indices.byte_offset), index_shape, |index| {
                    index as u32
                })?;
            let new =
                self.read_view((new.buffer_view, new.byte_offset), (number, width, *changes), convert)?;
            for (index, value) in indices.into_iter().zip(new.chunks(width)) {
                crate::model::check::exists("sparse value", index as usize, count)?;
                values[index as usize * width..][..width].copy_from_slice(value);
            }
        }
        Ok(values)
    }

    /// An accessor's numbers, and how many make one value.
    pub fn floats(&self, index: usize) -> Result<(Arc<[f32]>, usize)> {
        let accessor = get("accessor", &self.root.accessors, index)?;
        let read = || {
            let mut values = self.read(accessor, |value| value as f32)?;
            accessor.normalise(&mut values);
            Ok(values.into())
        };
        let values = cached(&self.floats[index], read)
            .map_err(|problem| problem.within(format!("accessor {index}")))?;
        Ok((values.clone(), accessor.width()?))
    }

    /// The values of an accessor that must have `N` numbers in each.
    pub fn values<const N: usize>(&self, index: usize) -> Result<Vec<[f32; N]>> {
        let (values, width) = self.floats(index)?;
        if width != N {
            return Err(damaged(format!(
                "accessor {index} has {width} numbers a value, where {N} are needed"
            )));
        }
        self.spend(values.len())?;
        Ok(values.as_chunks().0.to_vec())
    }

    pub fn indices(&self, index: usize) -> Result<Vec<u32>> {
        let accessor = get("accessor", &self.root.accessors, index)?;
        let convert = |value: f64| if value >= 0.0 { value as u32 } else { u32::MAX };
        self.read(accessor, convert).map_err(|problem| problem.within(format!("accessor {index}")))
    }
}
