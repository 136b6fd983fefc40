//! The keys of a block's rows. A table is faster for seeing many at once.

use std::hint::cold_path;

use fearless_simd::{Level, Simd, dispatch};
use fields::{Field, Texts};

use crate::entry::{Entry, HASHER, head_size};
use crate::key;

/// The keys of a block's rows.
#[derive(Debug, Default)]
pub struct KeyBatch {
    /// Entries without a state: `size` bytes of them, and then room.
    bytes: Vec<u8>,
    size: usize,
    /// The word at which each begins.
    starts: Vec<u32>,
    /// The most words that the length and the key of an entry take.
    longest_head: usize,
}

/// A column of parts of keys.
#[derive(Clone, Copy)]
pub struct KeyParts<'a> {
    /// The parts.
    pub texts: Texts<'a>,
    /// Whether they are [escaped](key::push_part) already, and known to be UTF-8.
    pub is_escaped: bool,
}

/// The most bytes of a part that the quick way takes.
const SHORT: usize = 64;
/// The most keys that it writes at once.
const GROUP: usize = 32;

impl KeyBatch {
    /// Adds a key of `parts` for each of `rows`, and gives how many of those are not UTF-8.
    pub fn push_rows(&mut self, parts: &[KeyParts<'_>], mut rows: &[u32]) -> u64 {
        let (mut key, mut not_utf8) = (Vec::new(), 0);
        loop {
            let count = dispatch!(Level::new(), simd => self.push_plain(simd, parts, rows));
            rows = &rows[count..];
            if count == GROUP {
                continue;
            }
            let Some(&row) = rows.split_off_first() else { return not_utf8 };
            key.clear();
            for (position, KeyParts { texts, is_escaped }) in parts.iter().enumerate() {
                key.extend((position > 0).then_some(key::SEPARATOR));
                match is_escaped {
                    true => texts.get(row).append_to(&mut key),
                    false => key::push_part(&mut key, texts.get(row).bytes()),
                }
            }
            not_utf8 += u64::from(simdutf8::basic::from_utf8(&key).is_err());
            self.push(key[..].into());
        }
    }

    /// Adds keys for as long as their parts are short, and can be copied as they are. Gives their number.
    #[inline(always)]
    fn push_plain<S: Simd>(&mut self, simd: S, parts: &[KeyParts<'_>], rows: &[u32]) -> usize {
        let (rows, mut starts) = (&rows[..rows.len().min(GROUP)], [0; GROUP]);
        self.reserve(rows.len() * (16 + parts.len() * SHORT));
        let bytes = &mut self.bytes[..];
        let (mut size, mut longest_head, mut count) = (self.size, self.longest_head, 0);
        'rows: while count < rows.len() {
            let mut end = size + 8;
            for part in parts {
                let Some((window, len)) = part.texts.window::<SHORT>(rows[count]) else {
                    break 'rows;
                };
                if len >= SHORT || !part.is_escaped && !key::is_plain(simd, window, len) {
                    break 'rows;
                }
                let room: &mut [u8; SHORT] =
                    bytes[end..].first_chunk_mut().expect("it was reserved");
                *room = *window;
                room[len] = key::SEPARATOR;
                end += len + 1;
            }
            starts[count] = (size / 8) as u32;
            let head = finish(bytes, size, end - 1);
            (size, longest_head, count) = (size + 8 * head, longest_head.max(head), count + 1);
        }
        (self.size, self.longest_head) = (size, longest_head);
        self.starts.extend_from_slice(&starts[..count]);
        count
    }

    /// Adds a whole key.
    #[inline(always)]
    pub fn push(&mut self, key: Field<'_>) {
        self.reserve(8 + key.len() + 32);
        let start = self.size + 8;
        match key.window::<32>() {
            Some(window) => self.bytes[start..start + 32].copy_from_slice(window),
            None => self.bytes[start..start + key.len()].copy_from_slice(key.bytes()),
        }
        self.starts.push((self.size / 8) as u32);
        let head = finish(&mut self.bytes, self.size, start + key.len());
        (self.size, self.longest_head) = (self.size + 8 * head, self.longest_head.max(head));
    }

    #[inline(always)]
    fn reserve(&mut self, more: usize) {
        if self.bytes.len() < self.size + more {
            cold_path();
            self.bytes.resize(self.size + more + 4096, 0);
        }
    }

    /// Forgets all keys.
    pub fn clear(&mut self) {
        (self.size, self.longest_head) = (0, 0);
        self.starts.clear();
    }

    /// The number of keys.
    pub fn len(&self) -> usize {
        self.starts.len()
    }

    /// Whether there is no key.
    pub fn is_empty(&self) -> bool {
        self.starts.is_empty()
    }

    pub(crate) fn size(&self) -> usize {
        self.size
    }

    pub(crate) fn longest_head(&self) -> usize {
        self.longest_head
    }

    #[inline(always)]
    pub(crate) fn entry(&self, row: u32) -> Entry<'_> {
        self.entries()(row)
    }

    /// [`entry`](Self::entry) for a loop, which can keep this in registers.
    #[inline(always)]
    pub(crate) fn entries<'a>(&'a self) -> impl Fn(u32) -> Entry<'a> {
        let (words, starts) = (self.bytes.as_chunks().0, &self.starts[..]);
        move |row| Entry::first(&words[starts[row as usize] as usize..])
    }

    /// Gives `hashes` the hash of each key, unless it has them already.
    pub(crate) fn hash_once(&self, hashes: &mut Vec<u64>) {
        if hashes.is_empty() {
            let (hasher, words) = (HASHER.clone(), self.bytes.as_chunks().0);
            hashes.extend(
                self.starts.iter().map(|&at| Entry::first(&words[at as usize..]).hash(&hasher)),
            );
        }
    }
}

/// Makes an entry at `start` of the key that was written up to `end`, and gives its number of words.
#[inline(always)]
fn finish(bytes: &mut [u8], start: usize, end: usize) -> usize {
    let entry = &mut bytes[start..end + 8];
    let length = ((end - start - 8) as u64).to_le_bytes();
    *entry.last_chunk_mut().expect("it has two words") = [0; 8];
    *entry.first_chunk_mut().expect("it has two words") = length;
    head_size(length)
}

#[cfg(test)]
mod tests {
    use fields::TextBuffer;
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn parts_come_back_as_they_went_in(
            keys in vec([r"(?-u) ?[tn]{0,70}([\\, \t\r\nt\xff]|\xe4\xb8\xad){0,2}"; 2].map(|it| prop::string::bytes_regex(it).unwrap()), 1..80),
            may_be_padded: bool,
        ) {
            let rows = Vec::from_iter(0..keys.len() as u32);
            let mut columns = <[TextBuffer; 2]>::default();
            for (at, column) in columns.iter_mut().enumerate() {
                column.fill(&rows, |row, out| out.extend(&keys[row as usize][at]));
            }
            let parts = columns.each_ref().map(|it| KeyParts { texts: Texts { may_be_padded, ..it.texts() }, is_escaped: false });
            let mut batch = KeyBatch::default();
            let not_utf8 = batch.push_rows(&parts, &rows);
            prop_assert_eq!(not_utf8, keys.iter().filter(|key| str::from_utf8(&key.join(&b',')).is_err()).count() as u64);
            for (row, parts) in rows.into_iter().zip(&keys) {
                let key = batch.entry(row).key().bytes();
                prop_assert!(!key.iter().any(|byte| b"\t\r\n".contains(byte)));
                prop_assert_eq!(key::count_parts(batch.entry(row).key()), parts.len());
                let expected = parts.each_ref().map(|it| if may_be_padded { it.trim_ascii() } else { it });
                prop_assert_eq!(Vec::from_iter(key::parts(key)), expected);
            }
        }
    }
}
