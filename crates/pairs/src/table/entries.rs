//! The keys of a table, each with its state.
//!
//! While keys arrive in ascending order, as they do in Hadoop's reducers, they are only appended,
//! and need no sorting. The first key out of order has them all hashed.

use std::cmp::Ordering;
use std::hint::select_unpredictable;

use fearless_simd::{Level, Simd, dispatch};
use memmap2::MmapMut;

use super::memory::zeroed;
use super::slots::{BYTES_PER_KEY, Slots};
use super::sort::sort;
use crate::batch::KeyBatch;
use crate::entry::{Entry, HASHER, Word};
use crate::error::Error;

/// The capacity of the first slots.
const FIRST_KEYS: usize = 1 << 11;
/// How many rows are placed at once: few enough that their states stay in the cache to be updated.
pub(super) const GROUP: usize = 512;
pub(super) const MILESTONE: usize = 64;

/// Why a table takes no more rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Full {
    /// It has as many keys as it may hash.
    OfKeys,
    /// It has no room for a further state, or none for a state of that form.
    OfStates,
}

pub(super) struct Entries {
    /// The words in a state.
    pub(super) width: usize,
    /// The entries, in the order of their arrival; `used` words of them, and then zeros.
    arena: MmapMut,
    used: usize,
    pub(super) len: usize,
    /// Where the last entry begins.
    pub(super) last: usize,
    /// Where every [`MILESTONE`]th entry begins, so that a key among ascending ones can be found.
    pub(super) milestones: Vec<usize>,
    /// Without capacity while the keys ascend.
    slots: Slots,
    /// How many keys may be hashed.
    most_keys: usize,
}

impl Entries {
    /// Entries in at most `memory` bytes.
    pub(super) fn new(width: usize, memory: usize) -> Result<Self, Error> {
        // Offsets have 32 bits.
        let least = 4 * FIRST_KEYS * BYTES_PER_KEY;
        let memory = (memory as u64).clamp(least as u64, 16 << 30) as usize;
        let slot_memory = 1 << (memory / 3).ilog2();
        let (arena, slots) = (zeroed(memory - slot_memory)?, Slots::new(slot_memory)?);
        let (milestones, most_keys) = (Vec::new(), slots.limit());
        Ok(Self { width, arena, used: 0, len: 0, last: 0, milestones, slots, most_keys })
    }

    pub(super) fn limit_keys(&mut self, most_keys: usize) {
        self.most_keys = most_keys.min(self.slots.limit());
    }

    /// Makes sure that `key` fits, if it is the first: one key may be larger than the whole table.
    pub(super) fn admit_first(&mut self, key: Entry<'_>) -> Result<(), Error> {
        let size = key.size_in_table(self.width) * size_of::<Word>();
        if self.len == 0 && size > self.arena.len() {
            self.arena = zeroed(size)?;
        }
        Ok(())
    }

    /// Finds or adds the keys of at most [`GROUP`] rows, and appends to `states` where theirs begin.
    pub(super) fn place(
        &mut self,
        keys: &KeyBatch,
        mut rows: &[u32],
        hashes: &mut Vec<u64>,
        states: &mut Vec<u32>,
    ) -> Result<(), Full> {
        if self.slots.capacity() == 0 {
            rows = &rows[self.place_ascending(keys, rows, states)?..];
            if rows.is_empty() {
                return Ok(());
            } else if self.len >= self.most_keys {
                return Err(Full::OfKeys);
            }
        }
        let wanted = (self.len + GROUP).next_power_of_two().clamp(FIRST_KEYS, self.slots.limit());
        if wanted > self.slots.capacity() {
            self.slots.reset(wanted);
            dispatch!(Level::new(), simd => self.fill_slots(simd));
        }
        keys.hash_once(hashes);
        dispatch!(Level::new(), simd => self.place_hashed(simd, keys, rows, hashes, states))
    }

    /// Places rows up to the first that is out of order, and gives their number.
    fn place_ascending(
        &mut self,
        keys: &KeyBatch,
        rows: &[u32],
        states: &mut Vec<u32>,
    ) -> Result<usize, Full> {
        for (count, &row) in rows.iter().enumerate() {
            let key = keys.entry(row);
            let order = match self.len {
                0 => Ordering::Greater,
                _ => key.order(Entry::first(&self.words()[self.last..])),
            };
            match order {
                Ordering::Less => return Ok(count),
                Ordering::Equal => {}
                Ordering::Greater => self.append(key)?,
            }
            states.push((self.last + key.head.len()) as u32);
        }
        Ok(rows.len())
    }

    /// Asks for all the rows' entries before it reads the first, so that their cache misses overlap.
    #[inline(always)]
    fn place_hashed<S: Simd>(
        &mut self,
        simd: S,
        keys: &KeyBatch,
        rows: &[u32],
        hashes: &[u64],
        states: &mut Vec<u32>,
    ) -> Result<(), Full> {
        let (mut row_hashes, mut found) = ([0; GROUP], [0; GROUP]);
        let (row_hashes, found) = (&mut row_hashes[..rows.len()], &mut found[..rows.len()]);
        row_hashes.iter_mut().zip(rows).for_each(|(hash, &row)| *hash = hashes[row as usize]);
        let (words, longest) = (self.words(), keys.longest_head());
        self.slots.guess(simd, row_hashes, words, longest + self.width, found);
        // Most keys are short, and reading less of each touches fewer cache lines.
        match longest {
            ..=4 => confirm::<S, 4>(simd, keys, rows, words, found),
            _ => confirm::<S, 8>(simd, keys, rows, words, found),
        }
        for at in 0..rows.len() {
            if found[at] == 0 {
                match self.find_or_add(simd, keys.entry(rows[at]), row_hashes[at]) {
                    Ok(state) => found[at] = state as u32,
                    Err(full) => {
                        states.extend_from_slice(&found[..at]);
                        return Err(full);
                    }
                }
            }
        }
        states.extend_from_slice(found);
        Ok(())
    }

    /// Gives the word at which the state of `key` begins.
    #[inline(always)]
    fn find_or_add<S: Simd>(&mut self, simd: S, key: Entry<'_>, hash: u64) -> Result<usize, Full> {
        let words = self.words();
        if let Some(offset) = self.slots.find(simd, hash, |at| words[at..].starts_with(key.head)) {
            return Ok(offset + key.head.len());
        } else if self.len >= self.most_keys {
            return Err(Full::OfKeys);
        }
        self.append(key)?;
        self.slots.insert(simd, hash, self.last);
        Ok(self.last + key.head.len())
    }

    #[inline(always)]
    fn append(&mut self, key: Entry<'_>) -> Result<(), Full> {
        let end = self.used + key.size_in_table(self.width);
        let room = self.arena.as_chunks_mut().0.get_mut(self.used..end).ok_or(Full::OfStates)?;
        room[..key.head.len()].copy_from_slice(key.head);
        (self.last, self.used) = (self.used, end);
        if self.len.is_multiple_of(MILESTONE) {
            self.milestones.push(self.last);
        }
        self.len += 1;
        Ok(())
    }

    #[inline(always)]
    fn fill_slots<S: Simd>(&mut self, simd: S) {
        let mut entries = Entry::all(&self.arena.as_chunks().0[..self.used], self.width);
        let (hasher, mut group) = (&*HASHER, Vec::with_capacity(GROUP));
        for _ in 0..self.len.div_ceil(GROUP) {
            for (offset, entry) in entries.by_ref().take(GROUP) {
                let hash = entry.hash(hasher);
                self.slots.prefetch(hash);
                group.push((hash, offset));
            }
            for (hash, offset) in group.drain(..) {
                self.slots.insert(simd, hash, offset);
            }
        }
    }

    #[inline(always)]
    pub(super) fn words(&self) -> &[Word] {
        &self.arena.as_chunks().0[..self.used]
    }

    #[inline(always)]
    pub(super) fn words_mut(&mut self) -> &mut [Word] {
        &mut self.arena.as_chunks_mut().0[..self.used]
    }

    /// Sorts the keys in the memory of the slots. Nothing can be placed afterwards.
    pub(super) fn sort(&mut self) {
        if self.slots.capacity() > 0 {
            let order = &mut bytemuck::cast_slice_mut(&mut self.slots.memory)[..self.len];
            sort(&self.arena.as_chunks().0[..self.used], self.width, order);
        }
    }

    /// The order that [`sort`](Self::sort) found, or `None` if the entries lie in order.
    pub(super) fn order(&self) -> Option<&[u128]> {
        (self.slots.capacity() > 0).then(|| &bytemuck::cast_slice(&self.slots.memory)[..self.len])
    }
}

/// Turns each guess into the word at which the row's state begins, or 0 if it is another key's.
/// It takes no branch, so that it waits for no entry.
#[inline(always)]
fn confirm<S: Simd, const N: usize>(
    simd: S,
    keys: &KeyBatch,
    rows: &[u32],
    words: &[Word],
    guesses: &mut [u32],
) {
    let keys = keys.entries();
    for (guess, &row) in guesses.iter_mut().zip(rows) {
        let key = keys(row);
        let is_right = key.is_at::<S, N>(simd, words, *guess);
        *guess = select_unpredictable(is_right, *guess + key.head.len() as u32, 0);
    }
}
