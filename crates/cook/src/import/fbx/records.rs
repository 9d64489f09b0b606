//! An FBX file as its bare tree of records, for what ufbx passes over. ufbx has accepted the file by then, so
//! damage gets no words here.

use std::io::Read;

/// Records inside one another. ufbx allows fewer.
const MOST_DEPTH: usize = 64;
pub const BINARY_START: &[u8] = b"Kaydara FBX Binary";

#[derive(Default)]
pub struct Record<'a> {
    pub name: &'a [u8],
    pub texts: Vec<&'a [u8]>,
    /// Left undecoded, since few are ever asked for.
    runs: Vec<Run<'a>>,
    pub children: Vec<Record<'a>>,
}

enum Run<'a> {
    /// Numbers between commas.
    Written(&'a [u8]),
    Packed {
        code: u8,
        count: usize,
        is_deflated: bool,
        bytes: &'a [u8],
    },
}

impl<'a> Record<'a> {
    /// The record that holds all others.
    pub fn root(file: &'a [u8]) -> Option<Self> {
        let children = if file.starts_with(BINARY_START) {
            let is_wide = number(file.get(23..27)?) >= 7500;
            Binary { file, field: if is_wide { 8 } else { 4 } }.records(27, file.len(), 0)?
        } else {
            Text(file).records(0)?
        };
        Some(Self { children, ..Self::default() })
    }

    pub fn all(&self, name: &str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.name == name.as_bytes())
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name == name.as_bytes())
    }

    /// The text of the child of this name, or an empty one.
    pub fn text_of(&self, name: &str) -> &'a [u8] {
        self.child(name).and_then(|child| child.texts.first().copied()).unwrap_or_default()
    }

    pub fn has_numbers(&self) -> bool {
        self.holder().runs.iter().any(|run| !matches!(run, Run::Packed { count: 0, .. }))
    }

    /// Its first `most` numbers, whatever their type.
    pub fn numbers(&self, most: usize) -> Option<Vec<f64>> {
        let mut numbers = Vec::new();
        for run in &self.holder().runs {
            let room = most - numbers.len();
            match *run {
                Run::Written(text) => {
                    let words = text.split(|&byte| byte == b',').map(<[u8]>::trim_ascii);
                    for word in words.filter(|word| !word.is_empty()).take(room) {
                        numbers.push(match word {
                            b"T" | b"Y" => 1.0,
                            b"F" | b"N" => 0.0,
                            _ => str::from_utf8(word).ok()?.parse().ok()?,
                        });
                    }
                }
                Run::Packed { code, count, is_deflated, bytes } => {
                    let (size, mut inflated) = (size_of_code(code)?, Vec::new());
                    let length = count.min(room) * size;
                    if is_deflated {
                        let decoder = flate2::read::ZlibDecoder::new(bytes);
                        decoder.take(length as u64).read_to_end(&mut inflated).ok()?;
                    }
                    let bytes = if is_deflated { &inflated[..] } else { bytes }.get(..length)?;
                    numbers.extend(bytes.chunks(size).map(|bytes| unpack(code, number(bytes))));
                }
            }
        }
        Some(numbers)
    }

    /// Since version 7, text has an array's numbers in a record inside it.
    fn holder(&self) -> &Self {
        self.child("a").unwrap_or(self)
    }
}

fn number(little_endian: &[u8]) -> u64 {
    little_endian.iter().rev().fold(0, |sum, &byte| sum << 8 | u64::from(byte))
}

fn size_of_code(code: u8) -> Option<usize> {
    match code {
        b'b' | b'c' => Some(1),
        b'y' => Some(2),
        b'i' | b'f' => Some(4),
        b'l' | b'd' => Some(8),
        _ => None,
    }
}

fn unpack(code: u8, bits: u64) -> f64 {
    match code {
        b'd' => f64::from_bits(bits),
        b'f' => f32::from_bits(bits as u32).into(),
        b'l' => bits as i64 as f64,
        b'i' => (bits as i32).into(),
        b'y' => (bits as i16).into(),
        // Some writers store the letters T and F, or Y and N.
        _ => f64::from(!matches!(bits as u8, 0 | b'F' | b'N')),
    }
}

struct Binary<'a> {
    file: &'a [u8],
    /// Bytes in each of the three numbers that start a record.
    field: usize,
}

impl<'a> Binary<'a> {
    fn records(&self, mut at: usize, end: usize, depth: usize) -> Option<Vec<Record<'a>>> {
        let mut records = Vec::new();
        while at < end && depth < MOST_DEPTH {
            let mut rest = self.file.get(at..end)?;
            let mut field = || usize::try_from(number(rest.split_off(..self.field)?)).ok();
            let (Some(next @ 1..), Some(_), Some(value_bytes)) = (field(), field(), field()) else { break };
            let name_length = usize::from(*rest.split_off_first()?);
            let mut record = Record { name: rest.split_off(..name_length)?, ..Record::default() };
            Self::values(rest.split_off(..value_bytes)?, &mut record)?;
            let inside = end - rest.len();
            (inside..=end).contains(&next).then_some(())?;
            record.children = self.records(inside, next, depth + 1)?;
            records.push(record);
            at = next;
        }
        Some(records)
    }

    fn values(mut bytes: &'a [u8], record: &mut Record<'a>) -> Option<()> {
        let word = |bytes: &mut &[u8]| bytes.split_off(..4).map(|word| number(word) as usize);
        while let Some(&letter) = bytes.split_off_first() {
            let code = letter.to_ascii_lowercase();
            if matches!(letter, b'S' | b'R') {
                let length = word(&mut bytes)?;
                record.texts.push(bytes.split_off(..length)?);
                continue;
            }
            let (count, is_deflated, length) = match letter.is_ascii_lowercase() {
                true => (word(&mut bytes)?, word(&mut bytes)? == 1, word(&mut bytes)?),
                false => (1, false, size_of_code(code)?),
            };
            record.runs.push(Run::Packed { code, count, is_deflated, bytes: bytes.split_off(..length)? });
        }
        Some(())
    }
}

/// What is left of an ASCII file.
struct Text<'a>(&'a [u8]);

impl<'a> Text<'a> {
    fn take_until(&mut self, is_end: impl Fn(u8) -> bool) -> &'a [u8] {
        let taken;
        (taken, self.0) =
            self.0.split_at(self.0.iter().position(|&byte| is_end(byte)).unwrap_or(self.0.len()));
        taken
    }

    /// Reads up to and with the brace that ends them.
    fn records(&mut self, depth: usize) -> Option<Vec<Record<'a>>> {
        let mut records: Vec<Record> = Vec::new();
        loop {
            let bare = self.take_until(|byte| b":;\"{}".contains(&byte));
            let mark = self.0.split_off_first();
            // The word before a colon names the next record.
            let is_gap = |byte: &u8| byte.is_ascii_whitespace() || *byte == b',';
            let name = bare.rsplit(is_gap).next().filter(|_| mark == Some(&b':')).unwrap_or_default();
            let numbers = bare[..bare.len() - name.len()].trim_ascii();
            if let (Some(last), [first, ..]) = (records.last_mut(), numbers)
                && *first != b'*'
            {
                last.runs.push(Run::Written(numbers));
            }
            match mark {
                Some(b':') => records.push(Record { name, ..Record::default() }),
                Some(b';') => drop(self.take_until(|byte| byte == b'\n')),
                Some(b'"') => {
                    records.last_mut()?.texts.push(self.take_until(|byte| byte == b'"'));
                    self.0.split_off_first()?;
                }
                Some(b'{') if depth == MOST_DEPTH => return None,
                Some(b'{') => records.last_mut()?.children = self.records(depth + 1)?,
                _ => return Some(records),
            }
        }
    }
}
