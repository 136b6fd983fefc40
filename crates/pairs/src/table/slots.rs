//! A hash index of entries, in which a lookup reads one cache line and takes no branch.
//!
//! With a million keys, adding rows takes 0.4 of the time that it takes in a hashbrown map.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;
use fearless_simd::u32x16;
use memmap2::MmapMut;

use super::memory::{prefetch, zeroed};
use crate::entry::Word;
use crate::error::Error;

/// Eight tags, each the top half of a hash, then their entries' offsets. Filled from the front.
type Bucket = [u32; 2 * WAYS];
const WAYS: usize = 8;
/// The tag of a free slot, which no hash has.
const FREE: u32 = 0;
/// How many hashes ahead a bucket is asked for.
const LEAD: usize = 24;

/// Each key has two slots on average, so that a bucket rarely overflows into the next.
pub(crate) const BYTES_PER_KEY: usize = 2 * size_of::<Bucket>() / WAYS;

pub(crate) struct Slots {
    /// The buckets, and room for more.
    pub(crate) memory: MmapMut,
    /// A power of two, or 0.
    buckets: usize,
}

impl Slots {
    /// No slots yet, and room for `bytes` of them, a power of two.
    pub(crate) fn new(bytes: usize) -> Result<Self, Error> {
        Ok(Self { memory: zeroed(bytes)?, buckets: 0 })
    }

    /// How many keys the slots are meant for.
    pub(crate) fn capacity(&self) -> usize {
        self.buckets * size_of::<Bucket>() / BYTES_PER_KEY
    }

    /// The largest capacity that there is room for.
    pub(crate) fn limit(&self) -> usize {
        self.memory.len() / BYTES_PER_KEY
    }

    /// Frees all slots, and sets the capacity to a power of two, or 0.
    pub(crate) fn reset(&mut self, capacity: usize) {
        self.buckets = capacity * BYTES_PER_KEY / size_of::<Bucket>();
        self.memory[..capacity * BYTES_PER_KEY].fill(0);
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, hash: u64) {
        prefetch(self.all(), self.home(hash));
    }

    /// Sets `guesses` to the offset of the entry that most likely has each hash, or 0 if there is
    /// none, and asks for those entries of `words`, which have at most `size` of them.
    #[inline(always)]
    pub(crate) fn guess<S: Simd>(
        &self,
        simd: S,
        hashes: &[u64],
        words: &[Word],
        size: usize,
        guesses: &mut [u32],
    ) {
        let buckets = &self.all()[..self.buckets];
        let home = |hash: u64| hash as usize & (buckets.len() - 1);
        hashes.iter().take(LEAD).for_each(|&hash| prefetch(buckets, home(hash)));
        for (at, (&hash, guess)) in hashes.iter().zip(guesses).enumerate() {
            prefetch(buckets, home(*hashes.get(at + LEAD).unwrap_or(&hash)));
            let bucket = &buckets[home(hash)];
            let ways = ways_with(simd, bucket, tag(hash));
            let offset = bucket[WAYS + ways.trailing_zeros() as usize % WAYS];
            *guess = select_unpredictable(ways != 0, offset, 0);
            prefetch(words, *guess as usize);
            prefetch(words, *guess as usize + size.min(8) - 1);
        }
    }

    /// The offset of the entry with this hash that `is_match` accepts.
    #[inline(always)]
    pub(crate) fn find<S: Simd>(
        &self,
        simd: S,
        hash: u64,
        is_match: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        let mut place = self.home(hash);
        loop {
            let bucket = &self.all()[place];
            let mut ways = ways_with(simd, bucket, tag(hash));
            while ways != 0 {
                let offset = bucket[WAYS + ways.trailing_zeros() as usize] as usize;
                if is_match(offset) {
                    return Some(offset);
                }
                ways &= ways - 1;
            }
            if bucket[WAYS - 1] == FREE {
                return None;
            }
            place = (place + 1) & (self.buckets - 1);
        }
    }

    /// Notes an entry that is not there yet.
    #[inline(always)]
    pub(crate) fn insert<S: Simd>(&mut self, simd: S, hash: u64, offset: usize) {
        let mut place = self.home(hash);
        let all: &mut [Bucket] = bytemuck::cast_slice_mut(&mut self.memory);
        while all[place][WAYS - 1] != FREE {
            place = (place + 1) & (self.buckets - 1);
        }
        let way = ways_with(simd, &all[place], FREE).trailing_zeros() as usize;
        (all[place][way], all[place][WAYS + way]) = (tag(hash), offset as u32);
    }

    #[inline(always)]
    fn all(&self) -> &[Bucket] {
        bytemuck::cast_slice(&self.memory)
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        hash as usize & (self.buckets - 1)
    }
}

#[inline(always)]
fn tag(hash: u64) -> u32 {
    (hash >> 32) as u32 | 1
}

/// A bit for each slot of `bucket` that has `tag`.
#[inline(always)]
fn ways_with<S: Simd>(simd: S, bucket: &Bucket, tag: u32) -> u8 {
    let (tags, _) = u32x16::load_array_ref(simd, bucket).split();
    tags.simd_eq(tag).to_bitmask() as u8
}
