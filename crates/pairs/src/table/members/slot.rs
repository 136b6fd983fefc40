//! The two sizes in which a table keeps a member, and how each is found in a hash set.

use std::hash::BuildHasher;

use bytemuck::Pod;
use fearless_simd::prelude::*;
use fearless_simd::{u64x2, u64x8};
use foldhash::quality::RandomState;

use crate::kinds::collection::{Counter, PlacedMember, place};

/// The slots of a cache line, which are filled from the front. A full line overflows into the next.
pub(super) type Line = [u64; 8];

/// A member with its set. All zeros is a free slot, since no state begins at word 0.
pub(super) trait Slot: Pod + Ord {
    fn new(member: PlacedMember, counter: Counter, hasher: &RandomState) -> Self;

    fn member(self) -> PlacedMember;

    fn hash(self, hasher: &RandomState) -> u32;

    /// A bit for each word of `line` that begins a free slot, or this member's.
    fn places_in<S: Simd>(self, simd: S, line: &Line, counter: Counter) -> u64;

    /// What it makes of a slot that is free, or has this member.
    fn merged(self, slot: Self, counter: Counter) -> Self;

    /// The same, but in the order of the members and no longer with a hash.
    fn sortable(self) -> Self;
}

/// A member of 32 bits with no counter, as an IPv4 address is, below its set. Visitors are counted
/// twice as fast in these, since the set misses the cache less often.
impl Slot for u64 {
    #[inline(always)]
    fn new(member: PlacedMember, _: Counter, _: &RandomState) -> Self {
        (member >> 32) as u64 | member as u64
    }

    #[inline(always)]
    fn member(self) -> PlacedMember {
        place((self >> 32) as usize, self as u32 as u64)
    }

    #[inline(always)]
    fn hash(self, hasher: &RandomState) -> u32 {
        (hasher.hash_one(self) >> 32) as u32
    }

    #[inline(always)]
    fn places_in<S: Simd>(self, simd: S, line: &Line, _: Counter) -> u64 {
        let slots = u64x8::load_array_ref(simd, line);
        (slots.simd_eq(self) | slots.simd_eq(0)).to_bitmask()
    }

    #[inline(always)]
    fn merged(self, _: Self, _: Counter) -> Self {
        self
    }

    #[inline(always)]
    fn sortable(self) -> Self {
        self
    }
}

/// Any member, and in the top 32 bits its hash, which leaves its counter out.
impl Slot for u128 {
    #[inline(always)]
    fn new(member: PlacedMember, counter: Counter, hasher: &RandomState) -> Self {
        member | u128::from(hasher.hash_one(counter.without_count(member)) >> 32) << 96
    }

    #[inline(always)]
    fn member(self) -> PlacedMember {
        self & u128::MAX >> 32
    }

    #[inline(always)]
    fn hash(self, _: &RandomState) -> u32 {
        (self >> 96) as u32
    }

    #[inline(always)]
    fn places_in<S: Simd>(self, simd: S, line: &Line, counter: Counter) -> u64 {
        let spread = |slot: u128| u64x8::block_splat(u64x2::load_array(simd, bytemuck::cast(slot)));
        let halves = u64x8::load_array_ref(simd, line);
        let differences = (halves ^ spread(self)) & spread(counter.without_count(u128::MAX));
        let (same, zero) = (differences.simd_eq(0).to_bitmask(), halves.simd_eq(0).to_bitmask());
        (same & same >> 1 | zero & zero >> 1) & 0b0101_0101
    }

    #[inline(always)]
    fn merged(self, slot: Self, counter: Counter) -> Self {
        counter.without_count(self) | u128::from(counter.merge(self as u64, slot as u64))
    }

    #[inline(always)]
    fn sortable(self) -> Self {
        self.member()
    }
}
