//! Columns of text that is computed.

use fields::{Span, Texts};

use super::selection::Selection;

/// Texts that are not in the log as they stand.
#[derive(Default)]
pub(crate) struct TextBuffer {
    bytes: Vec<u8>,
    /// For each record; none until the buffer is filled.
    spans: Vec<Span>,
    rows_filled: usize,
}

impl TextBuffer {
    pub(super) fn clear(&mut self) {
        self.bytes.clear();
        self.spans.clear();
        self.rows_filled = 0;
    }

    pub(super) fn is_filled(&self) -> bool {
        !self.spans.is_empty()
    }

    /// For how many records the text was computed, and whether any of them had some.
    pub(super) fn sighting(&self) -> (u64, bool) {
        (self.rows_filled as u64, !self.bytes.is_empty())
    }

    /// Gives each selected row what `write` appends for it.
    #[inline(always)]
    pub(super) fn fill(&mut self, selection: &Selection, mut write: impl FnMut(u32, &mut Vec<u8>)) {
        self.begin(selection);
        let Self { bytes, spans, .. } = self;
        let spans = &mut spans[..];
        for &row in selection.rows() {
            let start = bytes.len();
            write(row, bytes);
            spans[row as usize] = (start..bytes.len()).into();
        }
    }

    /// The same for text that depends only on a number, which many rows share: each is written once.
    pub(super) fn fill_by_number(
        &mut self,
        selection: &Selection,
        number_of: impl Fn(u32) -> Option<i64>,
        write: impl Fn(i64, &mut Vec<u8>),
    ) {
        self.begin(selection);
        let mut recent = [(None, Span::ABSENT); 64];
        for &row in selection.rows() {
            let Some(number) = number_of(row) else { continue };
            let slot = &mut recent[number as usize % 64];
            if slot.0 != Some(number) {
                let start = self.bytes.len();
                write(number, &mut self.bytes);
                *slot = (Some(number), (start..self.bytes.len()).into());
            }
            self.spans[row as usize] = slot.1;
        }
        // A short field is read fastest where more bytes follow it.
        self.bytes.extend_from_slice(&[0; 64]);
    }

    fn begin(&mut self, selection: &Selection) {
        self.spans.resize(selection.records(), Span::ABSENT);
        self.rows_filled = selection.rows().len();
    }

    pub(super) fn texts(&self) -> Texts<'_> {
        Texts { spans: &self.spans, block: &self.bytes, kept: &[], may_be_padded: false }
    }
}
