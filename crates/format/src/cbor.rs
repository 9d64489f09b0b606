//! Walks CBOR without building anything, to learn what an asset would cost or names before it is decoded.

use crate::{Problem, ProblemKind, Result, limits};

/// Lists and maps inside one another. Values stop at a quarter of this.
const DEEPEST: usize = 256;

#[derive(PartialEq, Debug)]
pub enum Item<'a> {
    Whole(u64),
    Text(&'a [u8]),
    /// Starts a list, a map or a tag, which holds this many items or else lasts until `Close`.
    Open(Option<u64>),
    Close,
    Other,
}

/// The items of these bytes, as far as they are well formed.
pub struct Items<'a>(pub &'a [u8]);

impl<'a> Iterator for Items<'a> {
    type Item = Item<'a>;

    #[inline]
    fn next(&mut self) -> Option<Item<'a>> {
        let head = *self.0.split_off_first()?;
        let number = match head & 31 {
            small @ ..24 => u64::from(small),
            size @ 24..28 => {
                let bytes = self.0.split_off(..1 << (size - 24))?;
                bytes.iter().fold(0, |number, &byte| number << 8 | u64::from(byte))
            }
            31 => return Some(if head == 0xff { Item::Close } else { Item::Open(None) }),
            _ => return None,
        };
        Some(match head >> 5 {
            0 => Item::Whole(number),
            2 => self.0.split_off(..number.try_into().ok()?).map(|_| Item::Other)?,
            3 => Item::Text(self.0.split_off(..number.try_into().ok()?)?),
            4 => Item::Open(Some(number)),
            5 => Item::Open(Some(number.saturating_mul(2))),
            6 => Item::Open(Some(1)),
            _ => Item::Other,
        })
    }
}

/// One byte of CBOR can decode to a node of hundreds, so a small mod could otherwise claim all memory.
pub(crate) fn check_counts(bytes: &[u8]) -> Result<()> {
    if bytes.len() <= limits::LIST_ITEMS {
        return Ok(());
    }
    let refuse = |cause: String| Err(Problem::new(ProblemKind::Limit, cause, "split it"));
    // For each open list or map: its items so far, and how many it has.
    let mut open: Vec<(u64, Option<u64>)> = Vec::new();
    for (total, item) in Items(bytes).enumerate() {
        if item == Item::Close {
            open.pop();
        } else if let Some((count, _)) = open.last_mut() {
            *count += 1;
            if *count > limits::LIST_ITEMS as u64 {
                return refuse(format!("one of its lists has more than {} items", limits::LIST_ITEMS));
            }
        }
        if let Item::Open(length) = item {
            open.push((0, length));
        }
        while open.pop_if(|(count, length)| Some(*count) == *length).is_some() {}
        if open.len() > DEEPEST {
            return refuse("its values nest too deeply".into());
        }
        if total >= limits::ASSET_ITEMS {
            return refuse(format!("it has more than {} values", limits::ASSET_ITEMS));
        }
    }
    Ok(())
}
