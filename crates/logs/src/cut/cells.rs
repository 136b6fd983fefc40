//! The cells of a line.

use fields::{Field, Span};

use crate::misfit::Misfit;

/// A cell takes far more memory than the delimiter that makes it.
pub(crate) const MOST_FIELDS: usize = 1_000_000;
pub(crate) const TOO_MANY_FIELDS: Misfit = Misfit::Other("has a million delimiters or more");

/// The cells of the current line.
#[derive(Debug, Default)]
pub(crate) struct Cells {
    pub(crate) spans: Vec<Span>,
    /// The text of those cells of the block that differ from their bytes in the log.
    pub(crate) unescaped: Vec<u8>,
}

impl Cells {
    /// The text at `span`, which came from splitting a line of `text`.
    #[inline(always)]
    pub(crate) fn field<'a>(&'a self, text: &'a [u8], span: Span) -> Field<'a> {
        span.field(text, &self.unescaped)
    }

    /// The cell at `index` without its padding, or no text.
    #[inline(always)]
    pub(crate) fn get<'a>(&'a self, text: &'a [u8], index: Option<usize>) -> &'a [u8] {
        let span = index.and_then(|index| self.spans.get(index));
        span.map_or(&[], |&span| self.field(text, span).trim().bytes())
    }

    /// The cells without their padding.
    pub(crate) fn trimmed<'a>(&'a self, text: &'a [u8]) -> impl Iterator<Item = &'a [u8]> + Clone {
        self.spans.iter().map(|&span| self.field(text, span).trim().bytes())
    }

    /// Keeps the text that `write` appends, and gives its span.
    pub(crate) fn keep(&mut self, text: &[u8], write: impl FnOnce(&mut Vec<u8>)) -> Span {
        let start = text.len() + 1 + self.unescaped.len();
        write(&mut self.unescaped);
        (start..text.len() + 1 + self.unescaped.len()).into()
    }
}
