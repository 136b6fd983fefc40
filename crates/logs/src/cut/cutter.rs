//! Cuts lines at a delimiter: by their marks where that is enough, and byte by byte where not.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;
use fields::Span;
use lines::{Chunk, Index, Line, Syntax};

use crate::block::Entry;
use crate::column::Column;
use crate::cut::cells::{Cells, MOST_FIELDS, TOO_MANY_FIELDS};
use crate::cut::csv::{Dialect, QuotedSyntax, Quotes};
use crate::cut::{gbk, words};
use crate::misfit::Misfit;

/// What stands between the fields of a delimited log.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Delimiter {
    /// These bytes: at least one, and no line end.
    Exactly(Vec<u8>),
    /// Any run of spaces and tabs.
    Blanks,
}

/// Cuts lines at a delimiter.
#[derive(Clone, Debug)]
pub(crate) struct Cutter {
    pub(crate) delimiter: Delimiter,
    /// Whether quotes may wrap a field.
    pub(crate) has_quoting: bool,
}

/// Marks one byte. A line is odd if it has another.
struct ByteSyntax {
    mark: u8,
    odd: Option<u8>,
}

impl Syntax for ByteSyntax {
    #[inline(always)]
    fn judge<S: Simd>(&mut self, bytes: u8x64<S>, _: u64) -> Chunk {
        let oddities = if let Some(odd) = self.odd { bytes.simd_eq(odd).to_bitmask() } else { 0 };
        Chunk { marks: bytes.simd_eq(self.mark).to_bitmask(), oddities }
    }
}

impl Cutter {
    pub(crate) fn at(delimiter: u8, has_quoting: bool) -> Self {
        Self { delimiter: Delimiter::Exactly(vec![delimiter]), has_quoting }
    }

    /// The delimiter, if it is a single byte.
    pub(crate) fn byte(&self) -> Option<u8> {
        match &self.delimiter {
            Delimiter::Exactly(bytes) if bytes.len() == 1 => Some(bytes[0]),
            _ => None,
        }
    }

    /// Whether the fields of a line that is not odd are its pieces, but for quotes around them.
    pub(crate) fn marks_every_field(&self) -> bool {
        self.byte().is_some() || self.delimiter == Delimiter::Blanks
    }

    /// Whether the delimiter begins with a byte that can end a GBK character.
    pub(crate) fn cuts_gbk(&self) -> bool {
        matches!(&self.delimiter, Delimiter::Exactly(bytes) if gbk::can_be_trail(bytes[0]))
    }

    /// Indexes `text`, and tells which quotes the pieces of lines that are not odd may have.
    /// Hadoop's keys are not fields, so where there are some, every line with a quote is odd.
    pub(crate) fn scan(&self, index: &mut Index, text: &[u8], has_keys: bool) -> Quotes {
        match &self.delimiter {
            Delimiter::Exactly(bytes) if bytes.len() == 1 && self.has_quoting && !has_keys => {
                return index.scan(text, QuotedSyntax::new(bytes[0])).quotes();
            }
            Delimiter::Exactly(bytes) => {
                index.scan(
                    text,
                    ByteSyntax { mark: bytes[0], odd: self.has_quoting.then_some(b'"') },
                );
            }
            Delimiter::Blanks => {
                index.scan(text, words::WordSyntax::NEW);
            }
        }
        Quotes::None
    }

    /// Appends the field in `column` of each of `entries`, which are not odd and have that column.
    #[inline(never)]
    pub(crate) fn pieces(
        text: &[u8],
        entries: &[Entry<'_>],
        column: Column,
        quotes: Quotes,
        cells: &mut Cells,
        spans: &mut Vec<Span>,
    ) {
        let lines = entries.iter().map(|entry| &entry.line);
        let start = spans.len();
        match column {
            Column::FromRight(count) => {
                spans.extend(lines.map(|line| Span::from(line.piece(line.marks.len() + 1 - count))))
            }
            Column::At(number) | Column::Within(number, _) => {
                spans.extend(lines.map(|line| Span::from(line.piece(number))))
            }
        }
        if quotes != Quotes::None {
            spans[start..].iter_mut().for_each(|span| *span = quotes.undo(text, *span, cells));
        }
    }

    /// Cuts a line that is not odd.
    #[inline(always)]
    pub(crate) fn split_plain(
        &self,
        text: &[u8],
        line: &Line<'_>,
        quotes: Quotes,
        cells: &mut Cells,
    ) {
        cells.spans.clear();
        match &self.delimiter {
            Delimiter::Exactly(bytes) if bytes.len() > 1 => {
                let mut start = line.start;
                for mark in line.marks.iter().map(|&mark| mark as usize) {
                    let matches = |rest: &[u8]| rest.iter().zip(bytes).all(|(a, b)| a == b);
                    if mark >= start && mark + bytes.len() <= line.end && matches(&text[mark..]) {
                        cells.spans.push((start..mark).into());
                        start = mark + bytes.len();
                    }
                }
                cells.spans.push((start..line.end).into());
            }
            _ => {
                for number in 0..line.marks.len() + 1 {
                    let span = quotes.undo(text, line.piece(number).into(), cells);
                    cells.spans.push(span);
                }
            }
        }
    }

    /// Cuts any line. Gives whether it ends inside a quote.
    pub(crate) fn split(
        &self,
        text: &[u8],
        line: &Line<'_>,
        may_be_gbk: bool,
        cells: &mut Cells,
    ) -> Result<bool, Misfit> {
        cells.spans.clear();
        if line.marks.len() >= MOST_FIELDS {
            return Err(TOO_MANY_FIELDS);
        }
        let Some(dialect) = self.dialect() else {
            words::split(text, line, &mut cells.spans);
            return Ok(false);
        };
        let (range, first) = (line.start..line.end, dialect.delimiter[0]);
        let is_gbk =
            may_be_gbk && gbk::hides_delimiters(&text[range.clone()], |byte| byte == first)?;
        let is_open = Dialect { is_gbk, ..dialect }.split(text, range, cells);
        if cells.spans.len() > MOST_FIELDS { Err(TOO_MANY_FIELDS) } else { Ok(is_open) }
    }

    /// Whether `line` would close a quoted cell that an earlier line had opened.
    pub(crate) fn closes_cell(&self, line: &[u8]) -> bool {
        self.dialect().is_some_and(|dialect| dialect.closes_cell(line))
    }

    fn dialect(&self) -> Option<Dialect<'_>> {
        let Delimiter::Exactly(delimiter) = &self.delimiter else { return None };
        Some(Dialect { delimiter, has_quoting: self.has_quoting, is_gbk: false })
    }
}
