//! A set of small integers that is walked and cleared in time proportional to its members.

/// Two levels of bits: a set bit in `summary` marks a word that may have members.
#[derive(Default, Clone, Debug)]
pub struct BitSet {
    words: Vec<u64>,
    summary: Vec<u64>,
}

fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        (word != 0).then(|| {
            let bit = word.trailing_zeros() as usize;
            word &= word - 1;
            bit
        })
    })
}

impl BitSet {
    #[inline]
    pub fn insert(&mut self, member: usize) {
        self.insert_word(member / 64, 1 << (member % 64));
    }

    /// Adds the members `64 × word + b` for each bit `b` of `bits`.
    #[inline]
    pub fn insert_word(&mut self, word: usize, bits: u64) {
        match self.words.get_mut(word) {
            Some(held) if *held != 0 => *held |= bits,
            _ => self.begin_word(word, bits),
        }
    }

    #[inline(never)]
    fn begin_word(&mut self, word: usize, bits: u64) {
        if word >= self.words.len() {
            self.words.resize(word + 1, 0);
            self.summary.resize(word / 64 + 1, 0);
        }
        self.summary[word / 64] |= 1 << (word % 64);
        self.words[word] = bits;
    }

    /// Returns whether it was a member.
    #[inline]
    pub fn remove(&mut self, member: usize) -> bool {
        let present = self.contains(member);
        if present {
            self.words[member / 64] &= !(1 << (member % 64));
        }
        present
    }

    #[inline]
    pub fn contains(&self, member: usize) -> bool {
        self.word(member / 64) >> (member % 64) & 1 != 0
    }

    /// The members from `64 × word` on, as bits.
    #[inline]
    pub fn word(&self, word: usize) -> u64 {
        self.words.get(word).copied().unwrap_or(0)
    }

    /// Each word that may have members: its first possible member, and the offsets of those that it has.
    #[inline]
    pub fn by_words(&self) -> impl Iterator<Item = (usize, impl Iterator<Item = usize>)> {
        self.used_words().map(|word| (word * 64, ones(self.words[word])))
    }

    fn used_words(&self) -> impl Iterator<Item = usize> {
        self.summary.iter().enumerate().flat_map(|(at, &bits)| ones(bits).map(move |bit| at * 64 + bit))
    }

    /// The members in rising order.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.used_words().flat_map(|word| ones(self.words[word]).map(move |bit| word * 64 + bit))
    }

    /// Runs of members as half-open ranges, joined across gaps of up to `gap`.
    pub fn runs(&self, gap: usize) -> impl Iterator<Item = std::ops::Range<usize>> {
        let mut members = self.iter().peekable();
        std::iter::from_fn(move || {
            let start = members.next()?;
            let mut end = start + 1;
            while let Some(next) = members.next_if(|&next| next <= end + gap) {
                end = next + 1;
            }
            Some(start..end)
        })
    }

    pub fn len(&self) -> usize {
        self.used_words().map(|word| self.words[word].count_ones() as usize).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.used_words().all(|word| self.words[word] == 0)
    }

    pub fn clear(&mut self) {
        for (at, bits) in self.summary.iter_mut().enumerate() {
            ones(std::mem::take(bits)).for_each(|bit| self.words[at * 64 + bit] = 0);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn agrees_with_a_tree_set() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut bits, mut tree) = (BitSet::default(), BTreeSet::new());
        for step in 0..3000 {
            let member = random.usize(..if step % 2 == 0 { 100 } else { 20_000 });
            match random.u32(..300) {
                0 => (bits.clear(), tree.clear()).0,
                1..100 => assert_eq!(bits.remove(member), tree.remove(&member)),
                _ => (bits.insert(member), tree.insert(member)).0,
            }
            assert!(bits.iter().eq(tree.iter().copied()));
            assert!(bits.runs(0).flatten().eq(tree.iter().copied()));
            assert_eq!((bits.len(), bits.is_empty()), (tree.len(), tree.is_empty()));
        }
    }
}
