//! The members of all the collections in a table. They are kept together, so that a set costs
//! nothing by itself: in a [`List`] while that pays, and from then on [`Hashed`].

mod bare;
mod hashed;
mod list;
mod slot;

use std::ops::Range;

pub(super) use self::bare::Bare;
use self::hashed::{FIRST_CAPACITY, Hashed};
use self::list::List;
use crate::error::Error;
use crate::kinds::collection::{Counter, PlacedMember};

pub(super) struct Members {
    store: Store,
    most_members: usize,
}

enum Store {
    List(List),
    Hashed(Hashed),
}

impl Members {
    pub(super) fn new(memory: usize) -> Self {
        // While the largest hash set is filled, the same members are still in their earlier place.
        // Spans have 32 bits.
        let most_members = (memory / (26 + 16)).clamp(FIRST_CAPACITY, 1 << 31);
        Self { store: Store::List(List::default()), most_members }
    }

    pub(super) fn len(&self) -> usize {
        match &self.store {
            Store::List(list) => list.len(),
            Store::Hashed(hashed) => hashed.len(),
        }
    }

    /// How many more members fit in the memory.
    pub(super) fn room(&self) -> usize {
        self.most_members.saturating_sub(self.len())
    }

    /// Inserts `members`, also where there is no [`room`](Self::room) for them.
    pub(super) fn insert(
        &mut self,
        members: &[PlacedMember],
        counter: Counter,
    ) -> Result<(), Error> {
        let list = match &mut self.store {
            _ if members.is_empty() => return Ok(()),
            Store::List(list) => list,
            Store::Hashed(hashed) => return hashed.insert(members, counter),
        };
        if !list.take(members, counter, self.most_members)? {
            let mut hashed = Hashed::new(list.len(), self.most_members);
            list.for_batches(|members, counter| hashed.insert(members, counter))?;
            self.store = Store::Hashed(hashed);
            return self.insert(members, counter);
        }
        Ok(())
    }

    /// Sorts the members by their set and within it, and tells `note_set` where each set's are.
    pub(super) fn sort(self, note_set: impl FnMut(usize, Range<usize>)) -> Bare {
        match self.store {
            Store::List(list) => list.sort(note_set),
            Store::Hashed(hashed) => hashed.sort(note_set),
        }
    }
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
            let sorted = members.sort(|set, span| sets.extend(span.map(|at| (set, at))));
            let found = sets.into_iter().map(|(set, at)| (set, sorted.all()[at]));
            let expected = model.into_iter().map(|((set, value), count)| (set, value | count));
            assert!(found.eq(expected), "seed {seed}");
        }
    }
}
