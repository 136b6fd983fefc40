//! Looks at the next few bytes of a line. Most fields are over before `memchr` or `memcmp` would
//! have started.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u8x64};

#[inline(always)]
fn window<S: Simd>(simd: S, text: &[u8], at: usize) -> Option<u8x32<S>> {
    Some(u8x32::load_array_ref(simd, bytes_at(text, at)?))
}

/// The `N` bytes from `at` on, if `text` has so many.
#[inline(always)]
pub(crate) fn bytes_at<const N: usize>(text: &[u8], at: usize) -> Option<&[u8; N]> {
    // A position has 32 bits. Saying so leaves one comparison, since adding to it cannot overflow.
    let at = at as u32 as usize;
    text.get(at..at + N)?.first_chunk()
}

/// The position of the first `stop` from `at` on, or `end` if there is none before that.
#[inline(always)]
pub(crate) fn find<S: Simd>(simd: S, text: &[u8], at: usize, end: usize, stop: u8) -> usize {
    let by_bytes = || (at..end).find(|&at| text[at] == stop).unwrap_or(end);
    find_nearby(simd, text, at, end, stop).unwrap_or_else(by_bytes)
}

/// What [`find`] gives, unless that takes a look at the last bytes of `text`.
#[inline(always)]
pub(crate) fn find_nearby<S: Simd>(
    simd: S,
    text: &[u8],
    at: usize,
    end: usize,
    stop: u8,
) -> Option<usize> {
    first_bit(
        at,
        end,
        32,
        #[inline(always)]
        |at| Some(window(simd, text, at)?.simd_eq(stop).to_bitmask()),
    )
}

/// The same in longer steps, for fields such as requests and agents.
#[inline(always)]
pub(crate) fn find_far<S: Simd>(
    simd: S,
    text: &[u8],
    at: usize,
    end: usize,
    stop: u8,
) -> Option<usize> {
    first_bit(
        at,
        end,
        64,
        #[inline(always)]
        |at| Some(u8x64::load_array_ref(simd, bytes_at(text, at)?).simd_eq(stop).to_bitmask()),
    )
}

/// The first position up to `end` that has a bit. `bits` gives `width` of them from a position on.
#[inline(always)]
fn first_bit(
    mut at: usize,
    end: usize,
    width: usize,
    bits: impl Fn(usize) -> Option<u64>,
) -> Option<usize> {
    let mut found = bits(at)?;
    while found == 0 {
        at += width;
        if at >= end {
            return Some(end);
        }
        found = bits(at)?;
    }
    Some(end.min(at + found.trailing_zeros() as usize))
}

/// How many digits begin at `at`, up to 32, unless that is among the last bytes of `text`.
#[inline(always)]
pub(crate) fn count_digits<S: Simd>(simd: S, text: &[u8], at: usize) -> Option<usize> {
    Some((window(simd, text, at)? - b'0').simd_le(9).to_bitmask().trailing_ones() as usize)
}

/// Whether `text` has nothing but digits in `range`.
#[inline(always)]
pub(crate) fn are_digits<S: Simd>(simd: S, text: &[u8], range: Range<usize>) -> bool {
    match count_digits(simd, text, range.start) {
        Some(count) if range.len() <= 32 => count >= range.len(),
        _ => text[range].iter().all(u8::is_ascii_digit),
    }
}

/// Text that is expected at some place. It has no line end, so it is never found across one.
#[derive(Debug)]
pub(crate) struct Fixed {
    pub(crate) bytes: Vec<u8>,
    /// The first 32 bytes, and a bit for each that there is.
    head: [u8; 32],
    mask: u64,
}

impl Fixed {
    pub(crate) fn new(bytes: &[u8]) -> Self {
        let head = std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0));
        Self { bytes: bytes.into(), head, mask: (1 << bytes.len().min(32)) - 1 }
    }

    #[inline(always)]
    pub(crate) fn is_at<S: Simd>(&self, simd: S, text: &[u8], at: usize) -> bool {
        !self.is_long() && self.head(simd).is_at(text, at) || starts_with(&text[at..], &self.bytes)
    }

    /// Whether it has more than its head.
    #[inline(always)]
    pub(crate) fn is_long(&self) -> bool {
        self.bytes.len() > self.head.len()
    }

    #[inline(always)]
    pub(crate) fn head<S: Simd>(&self, simd: S) -> Head<S> {
        Head { bytes: u8x32::load_array_ref(simd, &self.head), mask: self.mask }
    }
}

/// The start of [`Fixed`] text, in registers.
#[derive(Clone, Copy)]
pub(crate) struct Head<S: Simd> {
    bytes: u8x32<S>,
    mask: u64,
}

impl<S: Simd> Head<S> {
    /// Whether it is at `at`, unless that is among the last bytes of `text`.
    #[inline(always)]
    pub(crate) fn is_at(self, text: &[u8], at: usize) -> bool {
        let Some(bytes) = window(self.bytes.simd, text, at) else { return false };
        bytes.simd_eq(self.bytes).to_bitmask() & self.mask == self.mask
    }
}

#[cold]
fn starts_with(text: &[u8], start: &[u8]) -> bool {
    text.starts_with(start)
}
