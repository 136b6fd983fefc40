//! The members of all the collections in a table: one hash set, so that a set costs nothing by
//! itself, and the cache misses of many insertions overlap.
//!
//! With a million members, adding rows takes 0.7 of the time that it takes in a hashbrown set.

use std::hash::BuildHasher;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u64x2, u64x8};
use memmap2::MmapMut;

use super::memory::{prefetch, zeroed};
use crate::entry::HASHER;
use crate::error::Error;
use crate::kinds::collection::{Counter, PlacedMember};

/// A member, and in the top 32 bits its hash.
type Slot = u128;
/// The slots of a cache line, which are filled from the front. A full line overflows into the next.
type Line = [Slot; 4];

/// No state begins at word 0, so no member is this.
const FREE: Slot = 0;
const FIRST_LINES: usize = 1 << 8;
/// How many members ahead a line is asked for.
const LEAD: usize = 24;

pub(super) struct Members {
    /// The lines. After `sort`, the members in order.
    memory: Option<MmapMut>,
    len: usize,
    most_lines: usize,
}

impl Members {
    pub(super) fn new(memory: usize) -> Self {
        // While the lines double for the last time, the old ones are still there.
        let most_lines = (memory / 3 * 2 / size_of::<Line>()).max(FIRST_LINES);
        Self { memory: None, len: 0, most_lines }
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// How many more members fit in the memory.
    pub(super) fn room(&self) -> usize {
        capacity(self.most_lines).saturating_sub(self.len)
    }

    /// Inserts `members`, also where there is no [`room`](Self::room) for them, and uses them up.
    pub(super) fn insert(
        &mut self,
        members: &mut Vec<PlacedMember>,
        counter: Counter,
    ) -> Result<(), Error> {
        self.reserve(self.len + members.len())?;
        let lines = lines_mut(&mut self.memory);
        self.len += dispatch!(Level::new(), simd => insert(simd, lines, members, counter));
        members.clear();
        Ok(())
    }

    fn reserve(&mut self, wanted: usize) -> Result<(), Error> {
        let old = lines_mut(&mut self.memory);
        if wanted <= capacity(old.len()) {
            return Ok(());
        }
        let mut count = if wanted <= capacity(self.most_lines) { self.most_lines } else { wanted };
        while count / 2 >= FIRST_LINES && capacity(count / 2) >= wanted {
            count /= 2;
        }
        let mut memory = Some(zeroed(count * size_of::<Line>())?);
        let lines = lines_mut(&mut memory);
        // Homes ascend with the hash, so this reads and writes in order.
        dispatch!(Level::new(), simd => for &member in &*gather_at_front(old) {
            *probe(simd, lines, member, Slot::MAX) = member;
        });
        self.memory = memory;
        Ok(())
    }

    /// Sorts the members by their set, and within it. Nothing can be inserted afterwards.
    pub(super) fn sort(&mut self) {
        let members = gather_at_front(lines_mut(&mut self.memory));
        members.iter_mut().for_each(|member| *member &= u128::MAX >> 32);
        members.sort_unstable();
    }

    pub(super) fn sorted(&self) -> &[PlacedMember] {
        self.memory.as_ref().map_or(&[], |memory| &bytemuck::cast_slice(memory)[..self.len])
    }
}

fn lines_mut(memory: &mut Option<MmapMut>) -> &mut [Line] {
    memory.as_mut().map_or(&mut [], |memory| bytemuck::cast_slice_mut(memory))
}

/// How many members so many lines are meant for.
fn capacity(lines: usize) -> usize {
    lines * 5 / 2
}

#[inline(always)]
fn is_free(slot: Slot) -> bool {
    slot >> 64 == FREE
}

#[inline(always)]
fn home(member: Slot, lines: usize) -> usize {
    (((member >> 96) as u64 * lines as u64) >> 32) as usize
}

/// Gives how many of `members` are new. There is room for all.
#[inline(always)]
fn insert<S: Simd>(
    simd: S,
    lines: &mut [Line],
    members: &mut [PlacedMember],
    counter: Counter,
) -> usize {
    let (hasher, identifying) = (HASHER.clone(), !u128::from(counter.mask()));
    let mut added = 0;
    for at in 0..members.len() + LEAD {
        if let Some(member) = members.get_mut(at) {
            *member |= u128::from(hasher.hash_one(*member & identifying) >> 32) << 96;
            prefetch(lines, home(*member, lines.len()));
        }
        if let Some(&member) = members.get(at.wrapping_sub(LEAD)) {
            let slot = probe(simd, lines, member, identifying);
            added += usize::from(is_free(*slot));
            *slot = member & identifying | u128::from(counter.merge(member as u64, *slot as u64));
        }
    }
    added
}

/// The first slot from the home of `member` onward that is free, or has its `identifying` bits.
/// Within a line it takes no branch.
#[inline(always)]
fn probe<S: Simd>(simd: S, lines: &mut [Line], member: Slot, identifying: Slot) -> &mut Slot {
    let spread = |slot: Slot| u64x8::block_splat(u64x2::load_array(simd, bytemuck::cast(slot)));
    let (wanted, compared) = (spread(member), spread(identifying));
    let mut at = home(member, lines.len());
    loop {
        // A bit for each half of a slot.
        let halves = u64x8::load_array_ref(simd, bytemuck::cast_ref(&lines[at]));
        let same = ((halves ^ wanted) & compared).simd_eq(0).to_bitmask();
        let zero = halves.simd_eq(0).to_bitmask();
        let accepted = (same & same >> 1 | zero & zero >> 1) & 0b0101_0101;
        if accepted != 0 {
            return &mut lines[at][accepted.trailing_zeros() as usize / 2 % 4];
        }
        at = if at + 1 == lines.len() { 0 } else { at + 1 };
    }
}

/// Moves the members to the front, without a branch that half of the slots would take.
fn gather_at_front(lines: &mut [Line]) -> &mut [Slot] {
    let (slots, mut len) = (lines.as_flattened_mut(), 0);
    for at in 0..slots.len() {
        slots[len] = slots[at];
        len += usize::from(!is_free(slots[len]));
    }
    &mut slots[..len]
}
