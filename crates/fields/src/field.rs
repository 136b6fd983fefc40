//! A piece of a line, read where it lies.

use std::hint::cold_path;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x32};

/// A piece of a line that remembers the bytes after it.
///
/// Reading a fixed number of bytes and ignoring the surplus takes no loop and no unpredictable
/// branch, which is most of the cost of a short field.
#[derive(Clone, Copy, Debug)]
pub struct Field<'a> {
    /// The field and whatever follows it; at least `len` bytes.
    onward: &'a [u8],
    len: usize,
}

impl<'a> From<&'a [u8]> for Field<'a> {
    #[inline(always)]
    fn from(bytes: &'a [u8]) -> Self {
        Self { onward: bytes, len: bytes.len() }
    }
}

impl<'a> Field<'a> {
    /// The field at `range` of `text`.
    #[inline(always)]
    pub fn at(text: &'a [u8], range: Range<usize>) -> Self {
        Self { onward: &text[range.start..], len: range.end - range.start }
    }

    /// The field itself.
    #[inline(always)]
    pub fn bytes(self) -> &'a [u8] {
        &self.onward[..self.len]
    }

    /// The length in bytes.
    #[inline(always)]
    pub fn len(self) -> usize {
        self.len
    }

    /// Whether the field has no bytes.
    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    /// `N` bytes that begin with the whole field, if it is that short and the text that long.
    #[inline(always)]
    pub fn window<const N: usize>(self) -> Option<&'a [u8; N]> {
        self.onward.first_chunk().filter(|_| self.len <= N)
    }

    /// The field and its length in one word, if it has under eight bytes and a [`window`](Self::window).
    /// Two fields are equal when their words are.
    #[inline(always)]
    pub fn packed(self) -> Option<u64> {
        let word = u64::from_le_bytes(*self.window().filter(|_| self.len < 8)?);
        let end = 1 << (8 * self.len);
        Some(word & (end - 1) | end)
    }

    /// The field in pieces of `N` bytes, at most 64.
    #[inline(always)]
    pub fn windows<const N: usize>(self) -> impl Iterator<Item = Window<N>> {
        Windows(self)
    }

    /// The field's first `count` bytes.
    #[inline(always)]
    pub fn take(self, count: usize) -> Self {
        Self { len: count.min(self.len), ..self }
    }

    /// The field up to the first of `stops`. On a short field this is faster than `memchr`.
    #[inline(always)]
    pub fn before_any(self, stops: [u8; 2]) -> Self {
        let mut at = 0;
        while let Some(window) = self.onward.get(at..at + 32) {
            let found = dispatch!(Level::baseline(), simd => {
                let bytes = u8x32::from_slice(simd, window);
                (bytes.simd_eq(stops[0]) | bytes.simd_eq(stops[1])).to_bitmask()
            });
            // Where the field ends in this window, whether it has a stop takes no branch.
            let end =
                at + (found | 1u64.unbounded_shl((self.len - at) as u32)).trailing_zeros() as usize;
            at += 32;
            if end <= at {
                return Self { len: end, ..self };
            }
        }
        cold_path();
        self.take(self.bytes().iter().position(|byte| stops.contains(byte)).unwrap_or(self.len))
    }

    /// The part of the field at `range`.
    #[inline(always)]
    pub fn part(self, range: Range<usize>) -> Self {
        debug_assert!(range.end <= self.len);
        Self::at(self.onward, range)
    }

    /// The field without its first `count` bytes.
    #[inline(always)]
    pub fn skip(self, count: usize) -> Self {
        let count = count.min(self.len);
        Self { onward: &self.onward[count..], len: self.len - count }
    }

    /// The field without white space at its ends.
    #[inline(always)]
    pub fn trim(self) -> Self {
        if let (Some(b'!'..), Some(b'!'..)) =
            (self.onward.first(), self.onward.get(self.len.wrapping_sub(1)))
        {
            return self;
        }
        cold_path();
        let bytes = self.bytes();
        let start = bytes.len() - bytes.trim_ascii_start().len();
        Self { onward: &self.onward[start..], len: bytes.trim_ascii().len() }
    }

    /// Appends the field to `out`.
    #[inline(always)]
    pub fn append_to(self, out: &mut Vec<u8>) {
        if let Some(window) = self.window::<32>() {
            let end = out.len() + self.len;
            out.extend_from_slice(window);
            out.truncate(end);
        } else {
            out.extend_from_slice(self.bytes());
        }
    }
}

/// A piece of a [`Field`], filled up with whatever follows it.
pub struct Window<const N: usize> {
    /// The piece, and the surplus.
    pub bytes: [u8; N],
    /// A bit for each byte that belongs to the field.
    pub inside: u64,
}

struct Windows<'a, const N: usize>(Field<'a>);

impl<const N: usize> Iterator for Windows<'_, N> {
    type Item = Window<N>;

    #[inline(always)]
    fn next(&mut self) -> Option<Window<N>> {
        #[cold]
        fn padded<const N: usize>(rest: &[u8]) -> [u8; N] {
            let mut bytes = [0; N];
            bytes[..rest.len()].copy_from_slice(rest);
            bytes
        }
        let rest = self.0;
        if rest.is_empty() {
            return None;
        }
        self.0 = rest.skip(N);
        let bytes = match rest.onward.first_chunk() {
            Some(bytes) => *bytes,
            None => padded(rest.onward),
        };
        Some(Window { bytes, inside: u64::MAX >> (64 - rest.len.min(N)) })
    }
}
