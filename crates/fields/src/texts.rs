//! One text for each record of a block, mostly where it lies in the block.

use std::hint::cold_path;
use std::ops::Range;

use crate::Field;

/// Where a text is: in its block, or past the block's end, among the bytes that are kept beside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    /// The position of the first byte.
    pub start: u32,
    /// The position after the last.
    pub end: u32,
}

impl From<Range<usize>> for Span {
    #[inline(always)]
    fn from(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }
}

impl Span {
    /// A text that the record does not have. It reads as empty.
    pub const ABSENT: Self = Self { start: 0, end: 0 };

    /// The positions.
    #[inline(always)]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The text. The first byte of `kept` has the position `block.len() + 1`.
    #[inline(always)]
    pub fn field<'a>(self, block: &'a [u8], kept: &'a [u8]) -> Field<'a> {
        let range = self.range();
        if range.start <= block.len() {
            return Field::at(block, range);
        }
        cold_path();
        let start = range.start - block.len() - 1;
        Field::at(kept, start..start + range.len())
    }
}

/// A column of text.
#[derive(Clone, Copy, Debug)]
pub struct Texts<'a> {
    /// For each record.
    pub spans: &'a [Span],
    /// What the spans refer to.
    pub block: &'a [u8],
    /// The texts that differ from their bytes in the block.
    pub kept: &'a [u8],
    /// Whether white space at a text's ends is no part of it.
    pub may_be_padded: bool,
}

impl<'a> Texts<'a> {
    /// How many bytes should follow the last text, for a [`window`](Self::window) to reach it.
    pub const SURPLUS: usize = 64;

    /// The text of `row`, without its padding.
    #[inline(always)]
    pub fn get(self, row: u32) -> Field<'a> {
        if self.may_be_padded { self.padded(row).trim() } else { self.padded(row) }
    }

    /// The same with any padding, which is faster for a parser that has to allow for it anyway.
    #[inline(always)]
    pub fn padded(self, row: u32) -> Field<'a> {
        self.spans[row as usize].field(self.block, self.kept)
    }

    /// The `N` bytes at which the text of `row` begins, and its length with any padding, if the
    /// block has that many there. A loop that leaves the other rows for later need call nothing.
    #[inline(always)]
    pub fn window<const N: usize>(self, row: u32) -> Option<(&'a [u8; N], usize)> {
        let Range { start, end } = self.spans.get(row as usize)?.range();
        Some((self.block.get(start..start + N)?.first_chunk()?, end - start))
    }

    /// All the texts, with any padding.
    #[inline(always)]
    pub fn all_padded(self) -> impl ExactSizeIterator<Item = Field<'a>> {
        self.spans.iter().map(move |span| span.field(self.block, self.kept))
    }
}

/// Unlike `Vec::retain`, this has no branch on the verdict, which a filter makes unpredictable.
#[inline(always)]
pub fn retain_rows(rows: &mut Vec<u32>, mut keeps: impl FnMut(u32) -> bool) {
    let (all, mut kept) = (&mut rows[..], 0);
    for start in (0..all.len()).step_by(64) {
        // All are judged first, so that no load waits to learn where the last row was written.
        let (mut verdicts, end) = ([false; 64], all.len().min(start + 64));
        for (verdict, &row) in verdicts.iter_mut().zip(&all[start..end]) {
            *verdict = keeps(row);
        }
        for (at, verdict) in (start..end).zip(verdicts) {
            all[kept] = all[at];
            kept += usize::from(verdict);
        }
    }
    rows.truncate(kept);
}
