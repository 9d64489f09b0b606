//! Writes Minecraft's NBT.

#[derive(Clone)]
pub enum Nbt {
    Byte(i8),
    Int(i32),
    Double(f64),
    Bytes(Vec<u8>),
    Text(String),
    List(Vec<Nbt>),
    Compound(Vec<(String, Nbt)>),
    Ints(Vec<i32>),
    Longs(Vec<u64>),
}

pub fn compound<'a>(fields: impl IntoIterator<Item = (&'a str, Nbt)>) -> Nbt {
    Nbt::Compound(fields.into_iter().map(|(name, value)| (name.into(), value)).collect())
}

impl From<&str> for Nbt {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

/// In Java's modified UTF-8.
fn write_text(text: &str, out: &mut Vec<u8>) {
    let mut bytes = Vec::new();
    for unit in text.encode_utf16() {
        let tail = |shift: u32| 0x80 | (unit >> shift & 0x3f) as u8;
        match unit {
            1..0x80 => bytes.push(unit as u8),
            0 | 0x80..0x800 => bytes.extend([0xc0 | (unit >> 6) as u8, tail(0)]),
            _ => bytes.extend([0xe0 | (unit >> 12) as u8, tail(6), tail(0)]),
        }
    }
    out.extend((bytes.len() as u16).to_be_bytes());
    out.extend(bytes);
}

impl Nbt {
    /// As the root of a file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = vec![self.kind(), 0, 0];
        self.write(&mut bytes);
        bytes
    }

    /// The value at a path such as `sections/0/Y`.
    pub fn at(&mut self, path: &str) -> &mut Self {
        path.split('/').fold(self, |outer, step| match outer {
            Self::List(items) => &mut items[step.parse::<usize>().expect(step)],
            Self::Compound(fields) => &mut fields.iter_mut().find(|field| field.0 == step).expect(step).1,
            _ => panic!("{step} is inside no list or compound"),
        })
    }

    fn kind(&self) -> u8 {
        match self {
            Self::Byte(_) => 1,
            Self::Int(_) => 3,
            Self::Double(_) => 6,
            Self::Bytes(_) => 7,
            Self::Text(_) => 8,
            Self::List(_) => 9,
            Self::Compound(_) => 10,
            Self::Ints(_) => 11,
            Self::Longs(_) => 12,
        }
    }

    fn write(&self, out: &mut Vec<u8>) {
        let count = |count: usize| (count as u32).to_be_bytes().into_iter();
        match self {
            Self::Byte(number) => out.extend(number.to_be_bytes()),
            Self::Int(number) => out.extend(number.to_be_bytes()),
            Self::Double(number) => out.extend(number.to_be_bytes()),
            Self::Bytes(bytes) => out.extend(count(bytes.len()).chain(bytes.iter().copied())),
            Self::Text(text) => write_text(text, out),
            Self::Ints(all) => out.extend(count(all.len()).chain(all.iter().flat_map(|it| it.to_be_bytes()))),
            Self::Longs(all) => {
                out.extend(count(all.len()).chain(all.iter().flat_map(|it| it.to_be_bytes())))
            }
            Self::List(items) => {
                out.push(items.first().map_or(0, Self::kind));
                out.extend(count(items.len()));
                items.iter().for_each(|item| item.write(out));
            }
            Self::Compound(fields) => {
                for (name, value) in fields {
                    out.push(value.kind());
                    write_text(name, out);
                    value.write(out);
                }
                out.push(0);
            }
        }
    }
}
