//! Kinds whose state is a set of members, which may outgrow memory.
//!
//! A member has 64 bits. The lowest of them may count how often the rest occurred.

use fields::Decimal;

use super::fold::Finished;
use crate::column::{Column, Targets};

/// The most members in one cell of text. A larger state takes several lines.
pub(crate) const PIECE: usize = 1 << 16;

/// A member, below the word of a table that stands for its set.
pub(crate) type PlacedMember = u128;

#[inline(always)]
pub(crate) fn place(word: usize, member: u64) -> PlacedMember {
    (word as u128) << 64 | u128::from(member)
}

pub(crate) trait Collection: Sync {
    fn name(&self) -> &'static str;

    /// Whether the name may end in this number, or in none.
    fn takes(&self, parameter: Option<Decimal>) -> bool;

    fn takes_numbers(&self) -> bool;

    fn counter(&self) -> Counter;

    /// Appends the members of a block's column, for the sets that are `offset` words into the
    /// targets' states.
    fn gather(&self, column: Column, targets: Targets, offset: usize, out: &mut Vec<PlacedMember>);

    /// The value of a set of `count` members. `last` has the highest of them in ascending order:
    /// all, if there are at most [`PIECE`].
    fn finish(&self, parameter: Option<Decimal>, count: u64, last: &[u64]) -> Finished;
}

/// The low bits of a member that count its occurrences. There may be none.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Counter {
    pub(crate) bits: u32,
}

impl Counter {
    /// The counter's bits. A count that has reached this has overflowed, and stays.
    #[inline(always)]
    pub(crate) const fn mask(self) -> u64 {
        (1 << self.bits) - 1
    }

    /// What tells `member` from the others.
    #[inline(always)]
    pub(crate) fn without_count(self, member: PlacedMember) -> PlacedMember {
        member & !u128::from(self.mask())
    }

    /// Adds the count of `other` to `member`, which is the same but for its count.
    #[inline(always)]
    pub(crate) fn merge(self, member: u64, other: u64) -> u64 {
        let mask = self.mask();
        member & !mask | ((member & mask) + (other & mask)).min(mask)
    }

    /// Makes one ascending run of several, in which each member is once.
    pub(crate) fn merge_runs(self, members: &mut Vec<u64>) {
        // The stable sort finds the runs, and only merges them.
        members.sort();
        members.dedup_by(|later, kept| {
            let is_same = (*later ^ *kept) <= self.mask();
            if is_same {
                *kept = self.merge(*kept, *later);
            }
            is_same
        });
    }
}
