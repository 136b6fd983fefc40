//! Members in one hash set, so that the cache misses of many insertions overlap. With a million
//! members, a hashbrown set takes at least 1.4 times as long.

use std::ops::Range;

use bytemuck::cast_slice_mut;
use fearless_simd::{Level, Simd, dispatch};
use memmap2::MmapMut;

use super::bare::Bare;
use super::slot::{Line, Slot};
use crate::entry::HASHER;
use crate::error::Error;
use crate::kinds::collection::{Counter, PlacedMember};
use crate::table::memory::{prefetch, zeroed};

/// How many members the smallest hash set is meant for.
pub(super) const FIRST_CAPACITY: usize = 640;
/// How many members ahead a line is asked for.
const LEAD: usize = 32;

pub(super) struct Hashed {
    /// The slots.
    memory: Option<MmapMut>,
    shape: Shape,
    len: usize,
    /// It never has less capacity than `least`, nor more than `most` unless it is given more.
    least: usize,
    most: usize,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Shape {
    /// Whether a [`Slot`] has 128 bits, and not 64.
    is_wide: bool,
    capacity: usize,
}

impl Shape {
    fn bytes(self) -> usize {
        let slots = self.capacity * 8 / 5;
        (slots * if self.is_wide { 16 } else { 8 }).next_multiple_of(size_of::<Line>())
    }
}

impl Hashed {
    pub(super) fn new(expected: usize, most: usize) -> Self {
        let least = expected.max(FIRST_CAPACITY);
        Self { memory: None, shape: Shape::default(), len: 0, least, most }
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn insert(
        &mut self,
        members: &[PlacedMember],
        counter: Counter,
    ) -> Result<(), Error> {
        let shape = self.shape_for(members, counter);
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

    /// The least shape that can take `members` as well.
    fn shape_for(&self, members: &[PlacedMember], counter: Counter) -> Shape {
        let Shape { mut is_wide, mut capacity } = self.shape;
        is_wide = is_wide
            || counter.bits > 0
            || members.iter().fold(0, |bits, &it| bits | it as u64) >> 32 != 0;
        let wanted = (self.len + members.len()).max(self.least);
        if wanted > capacity {
            capacity = if wanted <= self.most { self.most } else { 2 * wanted };
            while capacity / 2 >= wanted {
                capacity /= 2;
            }
        }
        Shape { is_wide, capacity }
    }

    fn reshape(&mut self, shape: Shape) -> Result<(), Error> {
        let mut memory = zeroed(shape.bytes())?;
        // A page that is read before it is written faults twice, and interrupts the other cores.
        memory.iter_mut().step_by(4096).for_each(|byte| *byte = 0);
        let new = Self { memory: Some(memory), shape, len: 0, ..*self };
        let mut old = std::mem::replace(self, new);
        let (none, hasher) = (Counter { bits: 0 }, &HASHER.clone());
        // Homes ascend with the hash, so this reads and writes in order.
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
        let lines = cast_slice_mut(self.memory.as_deref_mut().expect("there is room"));
        self.len +=
            dispatch!(Level::new(), simd => hash_into(simd, lines, items, slot_of, counter));
    }

    /// Moves the members to the front, without a branch that half of the slots would take.
    fn gather<T: Slot>(&mut self) -> &mut [T] {
        let slots: &mut [T] = self.memory.as_deref_mut().map_or(&mut [], cast_slice_mut);
        let mut len = 0;
        for at in 0..slots.len() {
            slots[len] = slots[at];
            len += usize::from(slots[len] != T::zeroed());
        }
        &mut slots[..self.len]
    }

    pub(super) fn sort(mut self, note_set: impl FnMut(usize, Range<usize>)) -> Bare {
        match self.shape.is_wide {
            true => sort(self.gather::<u128>(), note_set),
            false => sort(self.gather::<u64>(), note_set),
        }
        Bare { memory: self.memory, len: self.len }
    }
}

/// Leaves the bare members in the memory of `slots`.
fn sort<T: Slot>(slots: &mut [T], mut note_set: impl FnMut(usize, Range<usize>)) {
    slots.iter_mut().for_each(|slot| *slot = slot.sortable());
    slots.sort_unstable();
    let set_of = |slot: &T| (slot.member() >> 64) as usize;
    let mut start = 0;
    for set in slots.chunk_by(|one, next| set_of(one) == set_of(next)) {
        note_set(set_of(&set[0]), start..start + set.len());
        start += set.len();
    }
    for at in 0..slots.len() {
        cast_slice_mut(slots)[at] = slots[at].member() as u64;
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
