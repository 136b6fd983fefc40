//! What a splitter finds in a block.

use std::ops::Range;

use fields::Span;

use crate::block::{Entry, Place};
use crate::cut::Cells;
use crate::error::Obstacle;
use crate::misfit::Misfit;

/// What a splitter has found in a block. Its memory is kept from one block to the next.
#[derive(Debug, Default)]
pub(crate) struct Found {
    pub(crate) places: Vec<Place>,
    /// For each wanted field, a span for each record.
    pub(crate) columns: Vec<Vec<Span>>,
    /// The records whose cells are not simply their line cut at each delimiter, with those cells.
    pub(crate) irregular: Vec<(usize, Range<usize>)>,
    pub(crate) irregular_cells: Vec<Span>,
    pub(crate) misfits: Vec<(Place, Misfit)>,
    /// The number of rows of totals or units.
    pub(crate) skipped: usize,
    /// By line, what must be judged in the order of the input.
    pub(crate) events: Vec<(u32, Event)>,
    pub(crate) line_count: usize,
    pub(crate) cells: Cells,
}

/// Something about a line that bears on other lines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Event {
    Obstacle(Obstacle),
    /// The line describes the fields differently from the head of the file.
    Redescribed,
    /// The line ends inside a quoted cell. `is_whole` says that it would pass for a record.
    OpensCell {
        is_whole: bool,
    },
    /// The line could be the end of such a cell.
    ClosesCell {
        is_whole: bool,
    },
}

impl Found {
    /// For a job that wants so many fields.
    pub(crate) fn new(width: usize) -> Self {
        Self { columns: vec![Vec::new(); width], ..Self::default() }
    }

    pub(crate) fn clear(&mut self) {
        self.places.clear();
        self.columns.iter_mut().for_each(Vec::clear);
        self.irregular.clear();
        self.irregular_cells.clear();
        self.misfits.clear();
        self.skipped = 0;
        self.events.clear();
        self.cells.unescaped.clear();
    }

    /// Adds a record. `field` gives each wanted field by its number, and may use the current cells.
    #[inline(always)]
    pub(crate) fn push(
        &mut self,
        entry: &Entry<'_>,
        mut field: impl FnMut(usize, &mut Cells) -> Span,
    ) {
        for (wanted, spans) in self.columns.iter_mut().enumerate() {
            spans.push(field(wanted, &mut self.cells));
        }
        self.places.push(entry.place());
    }

    /// Adds a record for each of `entries`. `column` appends the spans of each wanted field.
    #[inline(always)]
    pub(crate) fn push_all(
        &mut self,
        entries: &[Entry<'_>],
        mut column: impl FnMut(usize, &mut Cells, &mut Vec<Span>),
    ) {
        if !entries.is_empty() {
            self.columns
                .iter_mut()
                .enumerate()
                .for_each(|(wanted, spans)| column(wanted, &mut self.cells, spans));
            self.places.extend(entries.iter().map(Entry::place));
        }
    }

    /// Keeps the current cells as those of the next record, filled up to `width`.
    #[inline(always)]
    pub(crate) fn keep_cells(&mut self, width: usize) {
        let start = self.irregular_cells.len();
        self.irregular_cells.extend_from_slice(&self.cells.spans);
        self.irregular_cells.resize(start + width, Span::ABSENT);
        self.irregular.push((self.places.len(), start..self.irregular_cells.len()));
    }
}
