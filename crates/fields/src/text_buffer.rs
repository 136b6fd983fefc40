//! Columns of text that is computed.

use crate::{Span, Texts};

/// Texts that are not in the log as they stand.
#[derive(Default)]
pub struct TextBuffer {
    bytes: Vec<u8>,
    /// For each record up to the last that has a text.
    spans: Vec<Span>,
    /// `None` until the buffer is filled.
    rows_filled: Option<usize>,
}

impl TextBuffer {
    /// Forgets the texts, and keeps the memory.
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.spans.clear();
        self.rows_filled = None;
    }

    /// Whether it has been filled since it was cleared.
    pub fn is_filled(&self) -> bool {
        self.rows_filled.is_some()
    }

    /// For how many records the text was computed, and whether any of them had some.
    pub fn sighting(&self) -> (u64, bool) {
        (self.rows_filled.unwrap_or(0) as u64, self.bytes.len() > Texts::SURPLUS)
    }

    /// Gives each of `rows`, which ascend, what `write` appends for it.
    #[inline(always)]
    pub fn fill(&mut self, rows: &[u32], mut write: impl FnMut(u32, &mut Vec<u8>)) {
        self.begin(rows);
        let Self { bytes, spans, .. } = self;
        let spans = &mut spans[..];
        for &row in rows {
            let start = bytes.len();
            write(row, bytes);
            spans[row as usize] = (start..bytes.len()).into();
        }
        bytes.extend_from_slice(&[0; Texts::SURPLUS]);
    }

    /// The same for text that depends only on a number, which many rows share: each is written once.
    pub fn fill_by_number(
        &mut self,
        rows: &[u32],
        number_of: impl Fn(u32) -> Option<i64>,
        write: impl Fn(i64, &mut Vec<u8>),
    ) {
        self.begin(rows);
        let mut recent = [(None, Span::ABSENT); 64];
        for &row in rows {
            let Some(number) = number_of(row) else { continue };
            let slot = &mut recent[number as usize % 64];
            if slot.0 != Some(number) {
                let start = self.bytes.len();
                write(number, &mut self.bytes);
                *slot = (Some(number), (start..self.bytes.len()).into());
            }
            self.spans[row as usize] = slot.1;
        }
        self.bytes.extend_from_slice(&[0; Texts::SURPLUS]);
    }

    fn begin(&mut self, rows: &[u32]) {
        self.spans.resize(rows.last().map_or(0, |&last| last as usize + 1), Span::ABSENT);
        self.rows_filled = Some(rows.len());
    }

    /// The texts. Only the rows that were filled have one.
    pub fn texts(&self) -> Texts<'_> {
        Texts { spans: &self.spans, block: &self.bytes, kept: &[], may_be_padded: false }
    }
}
