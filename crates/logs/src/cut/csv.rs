//! Fields between delimiters, quoted as in CSV.
//!
//! A quote counts only where it wraps a whole field, padding aside. Any other is text, so a stray
//! one swallows neither the next field nor the next line. The `csv` crate cannot be told that.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u8x64;
use fields::Span;
use lines::{Chunk, Syntax};
use memchr::memchr;

use crate::cut::cells::{Cells, MOST_FIELDS};
use crate::cut::gbk;

/// What the lines of a block that are not odd may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quotes {
    None,
    /// A quote at each end of a field.
    Around,
    /// Those, and pairs between them that stand for one.
    AroundAndPaired,
}

/// Marks the delimiters outside quotes. A line is odd unless each of its quotes is at one end of a
/// field that has another at its other end, or is half of a pair between those.
pub(crate) struct QuotedSyntax {
    delimiter: u8,
    /// Of the last byte of the previous chunk: all ones if it was inside quotes.
    was_inside: u64,
    /// 1 if it was a delimiter or a line end.
    was_boundary: u64,
    /// 1 if it closed a field.
    was_closing: u64,
    saw_quote: bool,
    pairs: u64,
}

impl QuotedSyntax {
    pub(crate) fn new(delimiter: u8) -> Self {
        Self {
            delimiter,
            was_inside: 0,
            was_boundary: 1,
            was_closing: 0,
            saw_quote: false,
            pairs: 0,
        }
    }

    /// What it has seen.
    pub(crate) fn quotes(&self) -> Quotes {
        match (self.saw_quote, self.pairs) {
            (false, _) => Quotes::None,
            (true, 0) => Quotes::Around,
            (true, _) => Quotes::AroundAndPaired,
        }
    }
}

impl Syntax for QuotedSyntax {
    #[inline(always)]
    fn judge<S: Simd>(&mut self, bytes: u8x64<S>, ends: u64) -> Chunk {
        let quotes = bytes.simd_eq(b'"');
        let (mut marks, mut oddities) = (bytes.simd_eq(self.delimiter).to_bitmask(), 0);
        if self.saw_quote || quotes.any_true() {
            let quotes = quotes.to_bitmask();
            self.saw_quote = true;
            // A bit for each byte from an opening quote up to the closing one.
            let mut inside = [1, 2, 4, 8, 16, 32].iter().fold(quotes, |bits, by| bits ^ bits << by);
            inside ^= self.was_inside;
            // A line's end closes what the line left open.
            while let open_ends @ 1.. = inside & ends {
                let end = open_ends & open_ends.wrapping_neg();
                oddities |= end;
                inside ^= end.wrapping_neg();
            }
            marks &= !inside;
            let (opening, closing, boundaries) = (quotes & inside, quotes & !inside, marks | ends);
            // A pair looks like the end of a quoted text, and the start of the next.
            let after_closing = closing << 1 | self.was_closing;
            self.pairs |= opening & after_closing;
            oddities |= opening & !(boundaries << 1 | self.was_boundary | after_closing);
            oddities |= after_closing & !(boundaries | opening);
            (self.was_inside, self.was_closing) = ((inside >> 63).wrapping_neg(), closing >> 63);
        }
        self.was_boundary = (marks | ends) >> 63;
        Chunk { marks, oddities }
    }
}

/// How the fields of a line are written.
#[derive(Clone, Copy)]
pub(crate) struct Dialect<'a> {
    pub(crate) delimiter: &'a [u8],
    pub(crate) has_quoting: bool,
    /// Whether a delimiter's first byte is no delimiter after the first half of a GBK character.
    pub(crate) is_gbk: bool,
}

enum Opening {
    None,
    /// A quote opens the field, and nothing closes it.
    Unclosed,
    Closed {
        inside: Range<usize>,
        end: usize,
        has_pairs: bool,
    },
}

impl Dialect<'_> {
    /// Cuts any `line` of `text` into at most a million and one cells. Gives whether the line ends
    /// inside a quote.
    pub(crate) fn split(self, text: &[u8], line: Range<usize>, cells: &mut Cells) -> bool {
        let (onward, mut start, mut is_open) = (&text[..line.end], line.start, false);
        while start <= line.end && cells.spans.len() <= MOST_FIELDS {
            let (span, end) = match self.opening(onward, start) {
                Opening::Closed { inside, end, has_pairs: false } => (inside.into(), end),
                Opening::Closed { inside, end, has_pairs: true } => {
                    (cells.keep(text, |out| halve_quotes(&text[inside], out)), end)
                }
                opening => {
                    is_open |= matches!(opening, Opening::Unclosed);
                    let end = self.next_delimiter(onward, start);
                    (Span::from(start..end), end)
                }
            };
            cells.spans.push(span);
            start = end + self.delimiter.len();
        }
        is_open
    }

    /// Whether `line` would close a quoted cell that an earlier line had opened.
    pub(crate) fn closes_cell(self, line: &[u8]) -> bool {
        self.has_quoting && matches!(self.closing(line, 0), Opening::Closed { .. })
    }

    fn next_delimiter(self, text: &[u8], start: usize) -> usize {
        let is_delimiter = |&at: &usize| {
            text[at] == self.delimiter[0]
                && self.is_delimiter(&text[at..])
                && !(self.is_gbk && gbk::ends_in_lead_byte(&text[start..at]))
        };
        (start..text.len()).find(is_delimiter).unwrap_or(text.len())
    }

    #[inline(always)]
    fn is_delimiter(self, rest: &[u8]) -> bool {
        rest.len() >= self.delimiter.len() && rest.iter().zip(self.delimiter).all(|(a, b)| a == b)
    }

    fn after_padding(self, text: &[u8], mut at: usize) -> usize {
        while text.get(at) == Some(&b' ') && !self.is_delimiter(&text[at..]) {
            at += 1;
        }
        at
    }

    fn opening(self, text: &[u8], start: usize) -> Opening {
        let open = self.after_padding(text, start);
        let is_quoted = self.has_quoting && text.get(open) == Some(&b'"');
        if is_quoted { self.closing(text, open + 1) } else { Opening::None }
    }

    /// Looks for the end of the quoted text that begins at `start`.
    fn closing(self, text: &[u8], start: usize) -> Opening {
        let (mut at, mut has_pairs) = (start, false);
        while let Some(quote) = memchr(b'"', &text[at..]).map(|offset| at + offset) {
            let end = self.after_padding(text, quote + 1);
            at = quote + 1;
            if text.get(at) == Some(&b'"') {
                (at, has_pairs) = (at + 1, true);
            } else if end == text.len() || self.is_delimiter(&text[end..]) {
                return Opening::Closed { inside: start..quote, end, has_pairs };
            } else if !gbk::is_escaped(&text[start..quote]) {
                return Opening::None;
            }
        }
        Opening::Unclosed
    }
}

impl Quotes {
    /// The field that a `piece` of a line that is not odd stands for.
    #[inline(always)]
    pub(crate) fn undo(self, text: &[u8], piece: Span, cells: &mut Cells) -> Span {
        let quote = u32::from(self != Self::None && text.get(piece.start as usize) == Some(&b'"'));
        let inside = Span { start: piece.start + quote, end: piece.end - quote };
        match self == Self::AroundAndPaired && quote == 1 && text[inside.range()].contains(&b'"') {
            true => cells.keep(text, |out| halve_quotes(&text[inside.range()], out)),
            false => inside,
        }
    }
}

fn halve_quotes(inside: &[u8], out: &mut Vec<u8>) {
    let mut is_second = false;
    out.extend(inside.iter().filter(|&&byte| {
        let is_kept = !(is_second && byte == b'"');
        is_second = is_kept && byte == b'"';
        is_kept
    }));
}
