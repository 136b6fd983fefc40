//! The members of all the collections in a table: one hash set, so that a set costs nothing by
//! itself, and the cache misses of many insertions overlap. With a million members, a hashbrown set
//! takes at least 1.4 times as long.
//!
//! Members that arrive in ascending runs, as they do from pairs and from other totals, have few
//! repeats. They are only appended to a list, for as long as that takes little of the memory.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::{Level, Simd, dispatch};
use memmap2::MmapMut;

use super::member_slot::{Line, Slot};
use super::memory::{prefetch, zeroed};
use crate::entry::HASHER;
use crate::error::Error;
use crate::kinds::collection::{Counter, PlacedMember};

/// How many members the smallest hash set is meant for.
const FIRST_CAPACITY: usize = 640;
/// Members whose runs are shorter than this on average are taken to be in no order.
const SHORTEST_RUN: usize = 8;
/// How many members ahead a line is asked for.
const LEAD: usize = 32;

pub(super) struct Members {
    /// The slots. After `sort`, the bare members in order.
    memory: Option<MmapMut>,
    shape: Shape,
    len: usize,
    /// The last member without its count, as long as all have ascended.
    last: Option<PlacedMember>,
    most_members: usize,
}

/// How the members are kept. Once they are wide or hashed, they stay so.
#[derive(Clone, Copy, Default, PartialEq)]
struct Shape {
    /// Whether a [`Slot`] has 128 bits, and not 64.
    is_wide: bool,
    is_hashed: bool,
    capacity: usize,
}

impl Shape {
    fn bytes(self) -> usize {
        let slots = if self.is_hashed { self.capacity * 8 / 5 } else { self.capacity };
        (slots * if self.is_wide { 16 } else { 8 }).next_multiple_of(size_of::<Line>())
    }
}

impl Members {
    pub(super) fn new(memory: usize) -> Self {
        // While the largest hash set is filled, a list of the same members may still be there.
        let most_members = (memory / (26 + 16)).max(FIRST_CAPACITY);
        Self { memory: None, shape: Shape::default(), len: 0, last: Some(0), most_members }
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// How many more members fit in the memory.
    pub(super) fn room(&self) -> usize {
        self.most_members.saturating_sub(self.len)
    }

    /// Inserts `members`, also where there is no [`room`](Self::room) for them.
    pub(super) fn insert(
        &mut self,
        members: &[PlacedMember],
        counter: Counter,
    ) -> Result<(), Error> {
        if members.is_empty() {
            return Ok(());
        }
        let is_hashed = self.shape.is_hashed || !self.keeps_listing(members, counter);
        let shape = self.shape_for(members, counter, is_hashed);
        if shape != self.shape {
            self.reshape(shape)?;
        }
        let hasher = &HASHER.clone();
        match shape.is_wide {
            true => self.put(members, |it| u128::new(it, counter, hasher), counter),
            false => self.put(members, |it| u64::new(it, counter, hasher), counter),
        }
        Ok(())
    }

    /// Whether the list can take `members`, which it has not yet been given.
    fn keeps_listing(&mut self, members: &[PlacedMember], counter: Counter) -> bool {
        let bare = |at: usize| counter.without_count(members[at]);
        let runs = 1 + (1..members.len()).filter(|&at| bare(at - 1) >= bare(at)).count();
        self.last =
            self.last.filter(|&last| runs == 1 && last < bare(0)).map(|_| bare(members.len() - 1));
        // Sorting drops repeats, but cannot add up their counts.
        let may_repeat = counter.bits == 0 && self.len + members.len() < self.most_members / 2;
        self.last.is_some() || may_repeat && runs <= members.len().div_ceil(SHORTEST_RUN)
    }

    /// The least shape that can take `members` as well.
    fn shape_for(&self, members: &[PlacedMember], counter: Counter, is_hashed: bool) -> Shape {
        let Shape { mut is_wide, mut capacity, .. } = self.shape;
        is_wide = is_wide
            || counter.bits > 0
            || members.iter().fold(0, |bits, &it| bits | it as u64) >> 32 != 0;
        let wanted = self.len + members.len();
        if wanted > capacity || is_hashed != self.shape.is_hashed {
            // A list's room costs nothing until it is used.
            capacity = if wanted <= self.most_members { self.most_members } else { 2 * wanted };
            while is_hashed && capacity / 2 >= wanted.max(FIRST_CAPACITY) {
                capacity /= 2;
            }
        }
        Shape { is_wide, is_hashed, capacity }
    }

    fn reshape(&mut self, shape: Shape) -> Result<(), Error> {
        let mut memory = zeroed(shape.bytes())?;
        if shape.is_hashed {
            // A page that is read before it is written faults twice, and interrupts the other cores.
            memory.iter_mut().step_by(4096).for_each(|byte| *byte = 0);
        }
        let new = Self { memory: Some(memory), shape, len: 0, ..*self };
        let mut old = std::mem::replace(self, new);
        let (none, hasher) = (Counter { bits: 0 }, &HASHER.clone());
        // Homes ascend with the hash, so from one hash set to the next this reads and writes in order.
        match (old.shape.is_wide, shape.is_wide) {
            (true, _) => self.put(old.gather::<u128>(), |slot| slot, none),
            (false, true) => {
                self.put(old.gather::<u64>(), |it| u128::new(it.member(), none, hasher), none)
            }
            (false, false) => self.put(old.gather::<u64>(), |slot| slot, none),
        }
        Ok(())
    }

    /// Adds the slot of each of `items`. There is room for all.
    fn put<I: Copy, T: Slot>(&mut self, items: &[I], slot_of: impl Fn(I) -> T, counter: Counter) {
        let memory = self.memory.as_deref_mut().expect("there is room");
        if self.shape.is_hashed {
            let lines = cast_slice_mut(memory);
            self.len +=
                dispatch!(Level::new(), simd => hash_into(simd, lines, items, slot_of, counter));
        } else {
            let slots = &mut cast_slice_mut(memory)[self.len..][..items.len()];
            slots.iter_mut().zip(items).for_each(|(slot, &item)| *slot = slot_of(item));
            self.len += items.len();
        }
    }

    /// Moves the members to the front, without a branch that half of the slots would take.
    fn gather<T: Slot>(&mut self) -> &mut [T] {
        let slots: &mut [T] = self.memory.as_deref_mut().map_or(&mut [], cast_slice_mut);
        if self.shape.is_hashed {
            let mut len = 0;
            for at in 0..slots.len() {
                slots[len] = slots[at];
                len += usize::from(slots[len] != T::zeroed());
            }
        }
        &mut slots[..self.len]
    }

    /// Sorts the members by their set and within it, and tells `note_set` where each set's are.
    /// Nothing can be inserted afterwards.
    pub(super) fn sort(&mut self, note_set: impl FnMut(usize, Range<usize>)) {
        match self.shape.is_wide {
            true => self.sort_as::<u128>(note_set),
            false => self.sort_as::<u64>(note_set),
        }
    }

    fn sort_as<T: Slot>(&mut self, mut note_set: impl FnMut(usize, Range<usize>)) {
        let is_hashed = self.shape.is_hashed;
        let slots = self.gather::<T>();
        slots.iter_mut().for_each(|slot| *slot = slot.sortable());
        // The stable sort merges the runs, in the memory that a hash set would have taken.
        if is_hashed {
            slots.sort_unstable()
        } else {
            slots.sort()
        }

        let (mut previous, mut start, mut len) = (0, 0, 0);
        for at in 0..slots.len() {
            let member = slots[at].member();
            if at > 0 && member >> 64 != previous >> 64 {
                note_set((previous >> 64) as usize, start..len);
                start = len;
            }
            cast_slice_mut(slots)[len] = member as u64;
            len += usize::from(member != previous);
            previous = member;
        }
        if len > 0 {
            note_set((previous >> 64) as usize, start..len);
        }
        self.len = len;
    }

    pub(super) fn sorted(&self) -> &[u64] {
        self.memory.as_deref().map_or(&[], |memory| &cast_slice(memory)[..self.len])
    }
}

/// Gives how many of the slots of `items` are new to `lines`.
#[inline(always)]
fn hash_into<S: Simd, I: Copy, T: Slot>(
    simd: S,
    lines: &mut [Line],
    items: &[I],
    slot_of: impl Fn(I) -> T,
    counter: Counter,
) -> usize {
    let (hasher, mut added) = (&HASHER.clone(), 0);
    // The slots whose lines have been asked for, each with its home.
    let mut waiting = [(T::zeroed(), 0); LEAD];
    for number in 0..items.len() + LEAD {
        let turn = &mut waiting[number % LEAD];
        let (slot, mut line) = *turn;
        if let Some(&item) = items.get(number) {
            let slot = slot_of(item);
            *turn = (slot, ((u64::from(slot.hash(hasher)) * lines.len() as u64) >> 32) as usize);
            prefetch(lines, turn.1);
        }
        if number < LEAD {
            continue;
        }
        let places = loop {
            match slot.places_in(simd, &lines[line], counter) {
                0 => line = if line + 1 == lines.len() { 0 } else { line + 1 },
                places => break places,
            }
        };
        let way = places.trailing_zeros() as usize % 8 * size_of::<u64>() / size_of::<T>();
        let place: &mut T = &mut cast_slice_mut(&mut lines[line])[way];
        added += usize::from(*place == T::zeroed());
        *place = slot.merged(*place, counter);
    }
    added
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::kinds::collection::place;

    /// Batches come in and out of order, narrow and wide, so that each shape follows each other one.
    #[test]
    fn every_sequence_of_batches_gives_what_a_map_does() {
        const COUNTED_SET: usize = 3;
        for seed in 0..2000 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let (mut members, mut model) = (Members::new(rng.usize(..200_000)), BTreeMap::new());
            for number in 0..rng.u64(..12) {
                let set = if rng.u8(..8) == 0 { COUNTED_SET } else { rng.usize(1..COUNTED_SET) };
                let counter = Counter { bits: if set == COUNTED_SET { 16 } else { 0 } };
                let base =
                    [0, 300 * number, 300 * number, 1 << 40][rng.usize(..(3 + seed % 2) as usize)];
                let mut values = Vec::from_iter((base..base + 300).filter(|_| rng.bool()));
                if rng.u8(..8) == 0 {
                    rng.shuffle(&mut values);
                }
                let one = counter.mask() & 1;
                for value in &values {
                    *model.entry((set, value << counter.bits)).or_insert(0) += one;
                }
                let batch = values.iter().map(|value| place(set, value << counter.bits | one));
                members.insert(&Vec::from_iter(batch), counter).unwrap();
            }
            let mut sets = Vec::new();
            members.sort(|set, span| sets.extend(span.map(|at| (set, at))));
            let found = sets.into_iter().map(|(set, at)| (set, members.sorted()[at]));
            let expected = model.into_iter().map(|((set, value), count)| (set, value | count));
            assert!(found.eq(expected), "seed {seed}");
        }
    }
}
