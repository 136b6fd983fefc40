//! Cuts the blocks of a table into records.

use std::marker::PhantomData;
use std::ops::{Range, RangeInclusive};

use fields::{Span, address, time};
use lines::Index;

use crate::block::{BATCH, Block, Entry};
use crate::column::Column;
use crate::cut::{Cells, Cutter, Delimiter, MOST_FIELDS, Quotes};
use crate::format::{Facts, Naming, Order, Splitter};
use crate::found::{Event, Found};
use crate::heading::Heading;
use crate::misfit::Misfit;
use crate::names::Names;
use crate::table::kind::Kind;
use crate::table::sorter::{Sort, Sorter};

pub(crate) struct TableSplitter<'a, K> {
    cutter: &'a Cutter,
    heading: &'a Heading,
    /// `None` if every line is a record, even a blank one.
    sorter: Option<Sorter<'a>>,
    columns: Vec<Column>,
    /// How many cells a record may have.
    widths: RangeInclusive<usize>,
    /// Which of `columns` is a time between blanks.
    time: Option<usize>,
    keeps_cells: bool,
    kind: PhantomData<fn() -> K>,
}

impl<'a, K: Kind> TableSplitter<'a, K> {
    pub(crate) fn new(facts: &'a Facts, cutter: &'a Cutter, order: &Order<'a>) -> Self {
        let heading = order.heading;
        let names = Names { facts, heading };
        let columns: Vec<_> = order.wanted.iter().filter_map(|field| field.column()).collect();
        let needed = columns.iter().map(|column| column.needs()).max().unwrap_or(1);
        let counts_from_right = columns.iter().any(|it| matches!(it, Column::FromRight(_)));
        let widths = match (names.exact_width(), heading.header.len()) {
            (Some(width), _) => width..=width,
            _ if facts.naming != Naming::Header => 1..=MOST_FIELDS,
            // Without a header, the job's numbers are all that describes a row.
            (None, 0) => needed..=MOST_FIELDS,
            // A row with more cells than names has an unquoted delimiter, and has shifted.
            (None, most) if counts_from_right => needed..=most,
            (None, most) => heading.fewest_cells..=most,
        };
        let is_between_blanks = cutter.delimiter == Delimiter::Blanks;
        Self {
            cutter,
            heading,
            sorter: (facts.naming == Naming::Header)
                .then(|| Sorter::new(names, &columns, cutter.byte())),
            columns,
            widths,
            time: order.wanted.iter().position(|field| field.is_time && is_between_blanks),
            keeps_cells: order.whole_records,
            kind: PhantomData,
        }
    }

    /// How many of `entries`, from the first, are records as they stand, with one of `widths`.
    /// [`read`](Self::read) would come to the same fields.
    #[inline(never)]
    fn count_plain(
        &self,
        text: &[u8],
        entries: &[Entry<'_>],
        widths: Range<usize>,
        quotes: Quotes,
    ) -> usize {
        let sorter = self.sorter.as_ref().map(|sorter| (sorter, sorter.probe()));
        for (count, Entry { line, is_odd, .. }) in entries.iter().enumerate() {
            let width = line.marks.len() + 1;
            if *is_odd || !widths.contains(&width) || !K::is_complete(text, line) {
                return count;
            }
            if let Some((sorter, probe)) = sorter {
                let Some(probe) = probe.index(width) else { return count };
                let lead = |at: usize| match text.get(at) {
                    Some(b'"') if quotes != Quotes::None => text.get(at + 1).copied(),
                    byte => byte.copied(),
                };
                match (lead(line.start), lead(line.piece(probe).start)) {
                    (Some(first), Some(probe)) if sorter.is_surely_record(first, probe) => {}
                    _ => return count,
                }
            }
        }
        entries.len()
    }

    /// Reads any line.
    #[inline(never)]
    fn read(
        &self,
        text: &[u8],
        entry: &Entry<'_>,
        quotes: Quotes,
        found: &mut Found,
    ) -> Result<(), Misfit> {
        let (line, bytes) = (&entry.line, &text[entry.range()]);
        if self.sorter.is_some() && bytes.trim_ascii_start().is_empty() {
            return Ok(());
        }
        if entry.is_odd || line.marks.len() >= MOST_FIELDS {
            let is_open = self.cutter.split(text, line, entry.may_be_gbk, &mut found.cells)?;
            self.note_quotes(text, entry, is_open, found);
        } else {
            self.cutter.split_plain(text, line, quotes, &mut found.cells);
        }
        let cells = &mut found.cells;
        let fit = K::complete(text, line, cells);
        match self.sorter.as_ref().map(|sorter| sorter.sort(text, bytes, cells, entry.starts_file))
        {
            None | Some(Sort::Record) => fit?,
            Some(other) => {
                found.skipped += usize::from(other == Sort::Summary);
                if let Sort::Obstacle(obstacle) = other {
                    found.events.push((entry.number, Event::Obstacle(obstacle)));
                }
                return Ok(());
            }
        }
        let (fewest, most) = (*self.widths.start(), *self.widths.end());
        if self.heading.lacks_terminator && cells.spans.len() > most {
            cells.spans.pop_if(|last| last.range().is_empty());
        }
        let width = cells.spans.len();
        if width < fewest && most == MOST_FIELDS {
            return Err(Misfit::TooFewFields { found: width, needed: fewest });
        } else if !self.widths.contains(&width) {
            return Err(Misfit::Width { found: width, expected: most });
        }

        if self.keeps_cells {
            // Appended parts must stand under their names.
            found.keep_cells(if most < MOST_FIELDS { most } else { width });
        }
        found.push(entry, |wanted, cells| {
            let column = self.columns[wanted];
            let mut span = column.of(&cells.spans).copied().unwrap_or(Span::ABSENT);
            if self.time == Some(wanted) {
                self.extend_time(text, cells, column, &mut span);
            }
            span
        });
        Ok(())
    }

    /// Notes whether the line could be the last or the first of a cell of several lines.
    fn note_quotes(&self, text: &[u8], entry: &Entry<'_>, is_open: bool, found: &mut Found) {
        let Found { cells, events, .. } = found;
        let is_whole = || {
            let (width, Heading { address, usual_width, .. }) = (cells.spans.len(), self.heading);
            let has_address =
                |column: Column| address::is_address(cells.get(text, column.index(width)));
            width == *usual_width && address.is_none_or(has_address)
        };
        if self.cutter.closes_cell(&text[entry.range()]) {
            events.push((entry.number, Event::ClosesCell { is_whole: is_whole() }));
        }
        if is_open {
            events.push((entry.number, Event::OpensCell { is_whole: is_whole() }));
        }
    }

    /// Lets a time run on into the words after it. `-1000` could be an offset or a number, and is
    /// no offset if the job reads it.
    fn extend_time(&self, text: &[u8], cells: &Cells, column: Column, span: &mut Span) {
        let width = cells.spans.len();
        let continues = |&index: &usize| {
            let word = &text[cells.spans[index].range()];
            let is_read = || self.columns.iter().any(|column| column.index(width) == Some(index));
            time::continues_time(word) && !(matches!(word[0], b'+' | b'-') && is_read())
        };
        let next = column.index(width).map_or(width, |index| index + 1);
        if let Some(last) = (next..width).take_while(continues).last() {
            span.end = cells.spans[last].end;
        }
    }
}

impl<K: Kind> Splitter for TableSplitter<'_, K> {
    fn split(&self, block: Block<'_>, index: &mut Index, found: &mut Found) {
        let quotes = self.cutter.scan(index, block.text, block.has_keys);
        let text = block.text;
        let needs_cells = self.time.is_some()
            || self.keeps_cells && (quotes != Quotes::None || self.cutter.byte().is_none());
        let takes_pieces = self.cutter.marks_every_field() && !needs_cells;
        // A plain line has every column, and every cell that is to be written.
        let (fewest, most) = (*self.widths.start(), *self.widths.end());
        let written = if self.keeps_cells && most < MOST_FIELDS { most } else { 0 };
        let needs = self.columns.iter().map(|column| column.needs());
        let plain_widths =
            needs.fold(fewest.max(written), usize::max)..if takes_pieces { most + 1 } else { 0 };

        let mut entries = block.entries(index, self.cutter.cuts_gbk());
        let mut room = [Entry::default(); BATCH];
        while let Some(mut batch) = entries.next_batch(&mut room) {
            while !batch.is_empty() {
                let plain;
                (plain, batch) =
                    batch.split_at(self.count_plain(text, batch, plain_widths.clone(), quotes));
                found.push_all(plain, |wanted, cells, spans| {
                    Cutter::pieces(text, plain, self.columns[wanted], quotes, cells, spans);
                });
                if let Some(entry) = batch.split_off_first()
                    && let Err(misfit) = self.read(text, entry, quotes, found)
                {
                    found.misfits.push((entry.place(), misfit));
                }
            }
        }
        found.line_count = entries.count as usize;
    }
}
