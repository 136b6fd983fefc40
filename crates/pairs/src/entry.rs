//! How a key and its state are stored, in batches, tables and spill files alike.
//!
//! An entry is made of words of eight bytes, which are hashed, compared and copied faster than
//! bytes. The first holds the key's length. The key follows, padded with zeros, and then the state.

use std::cmp::Ordering;
use std::hash::{BuildHasher, Hasher};
use std::hint::cold_path;
use std::sync::LazyLock;

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u64x4};
use fields::Field;
use foldhash::quality::RandomState;

pub(crate) type Word = [u8; 8];

/// One for all tables, so that a key is hashed once. No output depends on it.
pub(crate) static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::default);

#[derive(Clone, Copy)]
pub(crate) struct Entry<'a> {
    /// The length and the key. Two keys are equal when their heads are.
    pub(crate) head: &'a [Word],
    /// The entry and whatever follows it.
    onward: &'a [Word],
}

impl<'a> Entry<'a> {
    /// The entry at the start of `words`.
    #[inline(always)]
    pub(crate) fn first(words: &'a [Word]) -> Self {
        Self { head: &words[..head_size(words[0])], onward: words }
    }

    /// The entries that fill the `words` of a table, each after its offset, if a state has `width` words.
    #[inline(always)]
    pub(crate) fn all(words: &'a [Word], width: usize) -> impl Iterator<Item = (usize, Self)> {
        let mut offset = 0;
        std::iter::from_fn(move || {
            let entry = (offset < words.len()).then(|| (offset, Self::first(&words[offset..])))?;
            offset += entry.1.size_in_table(width);
            Some(entry)
        })
    }

    #[inline(always)]
    pub(crate) fn key(self) -> Field<'a> {
        Field::at(self.onward[1..].as_flattened(), 0..key_len(self.head[0]))
    }

    #[inline(always)]
    pub(crate) fn state(self, width: usize) -> &'a [Word] {
        &self.onward[self.head.len()..][..width]
    }

    /// The head and the state.
    #[inline(always)]
    pub(crate) fn words(self, width: usize) -> &'a [Word] {
        &self.onward[..self.head.len() + width]
    }

    /// How many words it takes in a table. One more is spent where that makes a cache line or half
    /// of one: phone numbers with four sums then miss the cache once, and not twice.
    #[inline(always)]
    pub(crate) fn size_in_table(self, width: usize) -> usize {
        let size = self.head.len() + width;
        size + usize::from(size % 4 == 3)
    }

    /// Always hashes six words, which is most keys whole, and repeats the last to fill up: a loop
    /// over single words would end unpredictably.
    #[inline(always)]
    pub(crate) fn hash(self, hasher: &RandomState) -> u64 {
        let (mut hasher, last) = (hasher.build_hasher(), self.head.len() - 1);
        let word = |at: usize| u128::from(u64::from_le_bytes(self.head[at.min(last)]));
        let mut write = |at: usize| hasher.write_u128(word(at) << 64 | word(at + 1));
        for at in [1, 3, 5] {
            write(at);
        }
        if last > 6 {
            hasher.write(self.head[7..].as_flattened());
        }
        hasher.finish()
    }

    /// Whether the entry at `offset` of `words` has this key. It reads `N` words of each at once, so
    /// that no branch depends on the key, unless that is longer.
    #[inline(always)]
    pub(crate) fn is_at<S: Simd, const N: usize>(
        self,
        simd: S,
        words: &[Word],
        offset: u32,
    ) -> bool {
        let offset = offset as usize;
        let (Some(ours), Some(theirs), true) =
            (self.onward.get(..N), words.get(offset..offset + N), self.head.len() <= N)
        else {
            cold_path();
            return words[offset..].starts_with(self.head);
        };
        let mut same = 0;
        for at in (0..N).step_by(4) {
            let load = |words: &[Word]| -> u64x4<S> {
                u8x32::from_slice(simd, words[at..at + 4].as_flattened()).bitcast()
            };
            same |= load(ours).simd_eq(load(theirs)).to_bitmask() << at;
        }
        same.trailing_ones() as usize >= self.head.len()
    }

    /// The first 16 bytes of the key, as a number that sorts as they do.
    #[inline(always)]
    pub(crate) fn prefix(self) -> u128 {
        let word = |at| u128::from(self.head.get(at).map_or(0, |&word| u64::from_be_bytes(word)));
        word(1) << 64 | word(2)
    }

    /// The byte order of two keys.
    #[inline(always)]
    pub(crate) fn order(self, other: Entry<'_>) -> Ordering {
        for (&ours, &theirs) in self.head[1..].iter().zip(&other.head[1..]) {
            if ours != theirs {
                return u64::from_be_bytes(ours).cmp(&u64::from_be_bytes(theirs));
            }
        }
        key_len(self.head[0]).cmp(&key_len(other.head[0]))
    }
}

#[inline(always)]
fn key_len(first: Word) -> usize {
    u64::from_le_bytes(first) as usize
}

/// The number of words before the state of the entry that begins with `first`.
#[inline(always)]
pub(crate) fn head_size(first: Word) -> usize {
    // Unlike `div_ceil`, this does not allow for a length near 2^64.
    (key_len(first) + 15) / 8
}
