//! The cells of a batch of lines, by column.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};
use fields::Span;

use crate::block::{BATCH, Entry};
use crate::column::Column;
use crate::cut::nearby::{find_far, find_nearby};

/// Where a line has got to once it has failed to fit. No block is that long, so it fails on.
pub(super) const MISFIT: u32 = u32::MAX;
/// Where a line has more words after its variables, its batch is left to the matcher.
const MOST_WORDS: usize = 64;

/// A batch of lines that have been fitted.
pub(super) struct Sheet {
    /// For each variable and each further word, its span in each line that has it.
    pub(super) cells: Vec<[Span; BATCH]>,
    /// For each line: how many cells it has, as far as they are needed.
    pub(super) widths: [u32; BATCH],
    /// For each line: where its last variable's text ends, or [`MISFIT`].
    pub(super) ends: [u32; BATCH],
}

impl Sheet {
    pub(super) fn new() -> Self {
        Self { cells: Vec::new(), widths: [0; BATCH], ends: [0; BATCH] }
    }

    /// Appends the cell in `column` of each of `rows`, which fit.
    #[inline(never)]
    pub(super) fn column(&self, column: Column, rows: Range<usize>, spans: &mut Vec<Span>) {
        let widths = &self.widths[rows.clone()];
        match column.index(widths.iter().copied().fold(u32::MAX, u32::min) as usize) {
            Some(cell) if !matches!(column, Column::FromRight(_)) => {
                spans.extend_from_slice(&self.cells[cell][rows]);
            }
            _ => spans.extend(rows.zip(widths).map(|(row, &width)| {
                column.index(width as usize).map_or(Span::ABSENT, |cell| self.cells[cell][row])
            })),
        }
    }

    /// Adds the words that [`add_words`](super::matcher::add_words) would, as the cells of these
    /// `numbers`. A line no longer fits if one of them does not follow a single space.
    pub(super) fn add_words(&mut self, text: &[u8], batch: &[Entry<'_>], numbers: Range<usize>) {
        let mut places = self.ends;
        for number in numbers.clone() {
            if number == self.cells.len() {
                self.cells.push([Span::ABSENT; BATCH]);
            }
            let (spans, widths) = (&mut self.cells[number], &mut self.widths);
            let has_any = dispatch!(Level::new(), simd => take_words(simd, text, batch, &mut places, spans, widths));
            if !has_any {
                break;
            } else if number == numbers.start + MOST_WORDS {
                return self.ends.fill(MISFIT);
            }
        }
        for (end, place) in self.ends.iter_mut().zip(places) {
            *end = if place == MISFIT { MISFIT } else { *end };
        }
    }
}

/// Takes the word after each of `places`, where there is one, and says whether there was any.
#[inline(always)]
fn take_words<S: Simd>(
    simd: S,
    text: &[u8],
    batch: &[Entry<'_>],
    places: &mut [u32; BATCH],
    spans: &mut [Span; BATCH],
    widths: &mut [u32; BATCH],
) -> bool {
    let mut has_any = false;
    for row in 0..batch.len().min(BATCH) {
        let (start, line_end) = (places[row] as usize + 1, batch[row].line.end);
        if start < line_end {
            let found = word(simd, text, start, line_end);
            (spans[row], places[row]) = found.unwrap_or((Span::ABSENT, MISFIT));
            (widths[row], has_any) = (widths[row] + 1, true);
        }
    }
    has_any
}

/// The word at `start`, and where it ends with what encloses it.
#[inline(always)]
fn word<S: Simd>(simd: S, text: &[u8], start: usize, line_end: usize) -> Option<(Span, u32)> {
    let close = match *text.get(start)? {
        b'"' => find_far(simd, text, start + 1, line_end, b'"')?,
        b'[' => find_nearby(simd, text, start, line_end, b']')?,
        b' ' => return None,
        _ => {
            let end = find_nearby(simd, text, start, line_end, b' ')?;
            return Some(((start..end).into(), end as u32));
        }
    };
    let end = close + 1;
    let is_closed = end == line_end || end < line_end && text.get(end) == Some(&b' ');
    is_closed.then(|| ((start + 1..close).into(), end as u32))
}
