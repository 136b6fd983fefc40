//! Fields between runs of blanks. Quotes keep a field together; a backslash escapes a quote.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;
use fields::Span;
use lines::{Chunk, Line, Syntax};

use crate::cut::gbk::is_escaped;

/// Marks blanks and quotes. A line is odd if it has a quote, or a blank that separates nothing.
pub(crate) struct WordSyntax {
    /// 1 if the last byte of the previous chunk was a blank.
    was_blank: u64,
    /// 1 if it was a blank or a line end.
    was_boundary: u64,
}

impl WordSyntax {
    pub(crate) const NEW: Self = Self { was_blank: 0, was_boundary: 1 };
}

impl Syntax for WordSyntax {
    #[inline(always)]
    fn judge<S: Simd>(&mut self, bytes: u8x64<S>, ends: u64) -> Chunk {
        let blanks = (bytes.simd_eq(b' ') | bytes.simd_eq(b'\t')).to_bitmask();
        let quotes = bytes.simd_eq(b'"').to_bitmask();
        let needless = blanks & ((blanks | ends) << 1 | self.was_boundary);
        let trailing = ends & (blanks << 1 | self.was_blank);
        (self.was_blank, self.was_boundary) = (blanks >> 63, (blanks | ends) >> 63);
        Chunk { marks: blanks | quotes, oddities: quotes | needless | trailing }
    }
}

#[inline(always)]
pub(crate) fn is_blank(byte: u8) -> bool {
    byte == b' ' || byte == b'\t'
}

/// Whether the quote at position `quote` ends the word that the one at `open` began. `text` ends
/// with their line.
#[inline(always)]
pub(crate) fn closes_word(text: &[u8], open: usize, quote: usize) -> bool {
    text.get(quote + 1).is_none_or(|&next| is_blank(next)) && !is_escaped(&text[open..quote])
}

/// Cuts a line that [`WordSyntax`] has marked.
#[inline(always)]
pub(crate) fn split(text: &[u8], line: &Line<'_>, spans: &mut Vec<Span>) {
    let text = &text[..line.end];
    let (mut start, mut marks) = (line.start, line.marks);
    // Cleared when a quote was not closed, since no later one will be.
    let mut quotes_close = true;
    while let Some(&mark) = marks.split_off_first() {
        let mark = mark as usize;
        let closes = |&at: &u32| text[at as usize] == b'"' && closes_word(text, mark, at as usize);
        if text[mark] != b'"' {
            spans.extend((start < mark).then(|| Span::from(start..mark)));
            start = mark + 1;
        } else if mark == start && quotes_close {
            match marks.iter().position(closes) {
                Some(number) => {
                    let close = marks[number] as usize;
                    spans.push((mark + 1..close).into());
                    (start, marks) = (close + 1, &marks[number + 1..]);
                }
                None => quotes_close = false,
            }
        }
    }
    spans.extend((start < line.end).then(|| Span::from(start..line.end)));
}
