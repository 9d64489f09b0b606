//! Minecraft's NBT, read in place.
//!
//! A list or a compound is only the bytes that it spans, so a file takes no memory beyond its own, whatever counts it
//! claims. [`root`] walks all of it once, within a limit of depth; after that nothing can fail.

use std::borrow::Cow;

/// The game's own limit.
pub const MOST_DEPTH: usize = 512;

const CUT_SHORT: &str = "its NBT is cut short";
const COMPOUND: u8 = 10;

#[derive(Clone, Copy)]
pub enum Tag<'a> {
    Whole(i64),
    Bytes(&'a [u8]),
    Text(&'a [u8]),
    List(List<'a>),
    Compound(Compound<'a>),
    Ints(&'a [[u8; 4]]),
    Longs(&'a [[u8; 8]]),
    /// No importer needs its value.
    Float,
}

#[derive(Clone, Copy, Default)]
pub struct List<'a> {
    kind: u8,
    count: usize,
    bytes: &'a [u8],
}

#[derive(Clone, Copy)]
pub struct Compound<'a>(&'a [u8]);

pub fn root(bytes: &[u8]) -> Result<Compound<'_>, &'static str> {
    let mut reader = Reader(bytes);
    if reader.array()? != [COMPOUND] {
        return Err("it is not NBT");
    }
    reader.text()?;
    reader.compound(0)
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, count: usize) -> Result<&'a [u8], &'static str> {
        self.0.split_off(..count).ok_or(CUT_SHORT)
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N], &'static str> {
        self.take(N)?.try_into().map_err(|_| CUT_SHORT)
    }

    fn text(&mut self) -> Result<&'a [u8], &'static str> {
        let length = u16::from_be_bytes(self.array()?);
        self.take(length.into())
    }

    fn count(&mut self) -> Result<usize, &'static str> {
        i32::from_be_bytes(self.array()?).try_into().map_err(|_| "its NBT has a negative count")
    }

    fn counted(&mut self, width: usize) -> Result<&'a [u8], &'static str> {
        let count = self.count()?;
        self.take(count.checked_mul(width).ok_or(CUT_SHORT)?)
    }

    fn since(&self, start: &'a [u8]) -> &'a [u8] {
        &start[..start.len() - self.0.len()]
    }

    fn field(&mut self, depth: usize) -> Result<Option<(&'a [u8], Tag<'a>)>, &'static str> {
        match self.array()? {
            [0] => Ok(None),
            [kind] => Ok(Some((self.text()?, self.value(kind, depth)?))),
        }
    }

    fn compound(&mut self, depth: usize) -> Result<Compound<'a>, &'static str> {
        let start = self.0;
        while self.field(depth + 1)?.is_some() {}
        Ok(Compound(self.since(start)))
    }

    fn value(&mut self, kind: u8, depth: usize) -> Result<Tag<'a>, &'static str> {
        if depth > MOST_DEPTH {
            return Err("its NBT nests more than 512 deep");
        }
        Ok(match kind {
            1 => Tag::Whole(i8::from_be_bytes(self.array()?).into()),
            2 => Tag::Whole(i16::from_be_bytes(self.array()?).into()),
            3 => Tag::Whole(i32::from_be_bytes(self.array()?).into()),
            4 => Tag::Whole(i64::from_be_bytes(self.array()?)),
            5 => self.take(4).map(|_| Tag::Float)?,
            6 => self.take(8).map(|_| Tag::Float)?,
            7 => Tag::Bytes(self.counted(1)?),
            8 => Tag::Text(self.text()?),
            9 => {
                let ([kind], count, start) = (self.array()?, self.count()?, self.0);
                // Every element takes at least a byte, so a false count ends with the data.
                for _ in 0..count {
                    self.value(kind, depth + 1)?;
                }
                Tag::List(List { kind, count, bytes: self.since(start) })
            }
            COMPOUND => Tag::Compound(self.compound(depth)?),
            11 => Tag::Ints(self.counted(4)?.as_chunks().0),
            12 => Tag::Longs(self.counted(8)?.as_chunks().0),
            _ => return Err("its NBT has a tag of no known type"),
        })
    }
}

impl<'a> List<'a> {
    pub fn count(self) -> usize {
        self.count
    }

    pub fn iter(self) -> impl Iterator<Item = Tag<'a>> {
        let mut reader = Reader(self.bytes);
        (0..self.count).map_while(move |_| reader.value(self.kind, 0).ok())
    }
}

impl<'a> Compound<'a> {
    pub fn bytes(self) -> &'a [u8] {
        self.0
    }

    pub fn fields(self) -> impl Iterator<Item = (&'a [u8], Tag<'a>)> {
        let mut reader = Reader(self.0);
        std::iter::from_fn(move || reader.field(0).ok().flatten())
    }

    /// Several fields in one walk.
    pub fn pick<const N: usize>(self, names: [&str; N]) -> [Option<Tag<'a>>; N] {
        let mut found = [None; N];
        for (name, tag) in self.fields() {
            if let Some(at) = names.iter().position(|wanted| wanted.as_bytes() == name) {
                found[at] = Some(tag);
            }
        }
        found
    }

    pub fn get(self, name: &str) -> Option<Tag<'a>> {
        self.pick([name])[0]
    }
}

impl<'a> Tag<'a> {
    pub fn int(self) -> Option<i32> {
        if let Self::Whole(number) = self { number.try_into().ok() } else { None }
    }

    pub fn text(self) -> Option<Cow<'a, str>> {
        if let Self::Text(bytes) = self { Some(decode_text(bytes)) } else { None }
    }

    pub fn list(self) -> Option<List<'a>> {
        if let Self::List(list) = self { Some(list) } else { None }
    }

    pub fn compound(self) -> Option<Compound<'a>> {
        if let Self::Compound(compound) = self { Some(compound) } else { None }
    }
}

/// Java's modified UTF-8 encodes each UTF-16 unit on its own.
pub fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.into();
    }
    let units = bytes.chunk_by(|_, next| next & 0xc0 == 0x80).map(|unit| {
        let low = |byte: u8, bits: u32| u16::from(byte) & ((1 << bits) - 1);
        match *unit {
            [only @ ..0x80] => only.into(),
            [first @ 0xc0..0xe0, last] => low(first, 5) << 6 | low(last, 6),
            [first @ 0xe0..0xf0, middle, last] => low(first, 4) << 12 | low(middle, 6) << 6 | low(last, 6),
            _ => char::REPLACEMENT_CHARACTER as u16,
        }
    });
    String::from_utf16_lossy(&Vec::from_iter(units)).into()
}
