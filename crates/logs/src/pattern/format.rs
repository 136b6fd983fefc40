//! A template as a format.

use std::marker::PhantomData;
use std::sync::Arc;

use fields::{Notation, Span};
use lines::Index;

use crate::block::{BATCH, Block, Entry};
use crate::column::Column;
use crate::cut::{Cells, MOST_FIELDS, gbk};
use crate::error::FieldError;
use crate::format::{Facts, Format, Order, Row, Splitter, Width};
use crate::found::Found;
use crate::heading::Heading;
use crate::misfit::Misfit;
use crate::pattern::kind::Kind;
use crate::pattern::matcher::add_words;
use crate::pattern::request;
use crate::pattern::sheet::Sheet;
use crate::pattern::stride::Stride;
use crate::pattern::template::Template;
use crate::pattern::variable::{Holds, usual_names};

#[derive(Debug)]
pub(crate) struct Pattern<K> {
    facts: Facts,
    template: Template,
    stride: Stride,
    cuts_gbk: bool,
    kind: PhantomData<K>,
}

impl<K: Kind> Pattern<K> {
    /// The format of `template`. Any names in `facts` go before those of its variables.
    pub(crate) fn format(mut facts: Facts, template: Template) -> Arc<dyn Format> {
        let variables: Vec<_> = template.slots.iter().map(|slot| slot.name.as_str()).collect();
        let own = variables.iter().enumerate().map(|(at, name)| (name.to_string(), Column::At(at)));
        for (name, column) in usual_names(&variables).into_iter().chain(own) {
            if facts.column(&name).is_none() {
                facts.names.push((name, column));
            }
        }
        facts.usual_sums = "count,bytes";
        facts.width =
            if template.has_more { Width::AtLeast } else { Width::Exactly }(variables.len());
        let cuts_gbk = (0..=u8::MAX).any(|byte| gbk::can_be_trail(byte) && template.cuts_at(byte));
        Arc::new(Self {
            facts,
            stride: Stride::new(&template),
            template,
            cuts_gbk,
            kind: PhantomData,
        })
    }

    /// Cuts any line into at least `needed` cells, if it has so many.
    fn split_carefully(
        &self,
        text: &[u8],
        entry: &Entry<'_>,
        needed: usize,
        cells: &mut Cells,
    ) -> Result<(), Misfit> {
        let end = self.template.fit(text, entry.range(), entry.may_be_gbk, &mut cells.spans)?;
        K::check(text, |at| cells.spans[at], &text[end..entry.line.end])?;
        if self.template.has_more {
            add_words(text, &entry.line, end, needed, &mut cells.spans);
        }
        Ok(())
    }
}

impl<K: Kind> Format for Pattern<K> {
    fn facts(&self) -> &Facts {
        &self.facts
    }

    fn rows(&self, sample: Block<'_>, _: &Heading) -> Vec<Row> {
        let (mut index, mut cells, text) = (Index::default(), Cells::default(), sample.text);
        index.scan(text, self.stride.syntax);
        let rows = sample.entries(&index, self.cuts_gbk).map(|entry| {
            let fit = self.split_carefully(text, &entry, Row::WIDEST, &mut cells);
            let mut row = Row::new(text, &text[entry.range()], &cells, fit);
            for cell in &mut row.cells {
                *cell = self.template.escape.undo(cell).unwrap_or_else(|| cell.clone());
            }
            row
        });
        rows.collect()
    }

    fn check_looks(&self, row: &Row) -> Result<(), Misfit> {
        K::check_looks(row)?;
        row.check_time(self.facts.column("time"))
    }

    fn notation(&self, column: Column) -> Notation {
        let slot = column.of(&self.template.slots).filter(|_| matches!(column, Column::At(_)));
        // A named layout's later fields may be `$upstream_…` too, and no server groups digits.
        if slot.is_none_or(|slot| slot.holds == Holds::Upstreams) {
            Notation::List
        } else {
            Notation::Plain
        }
    }

    fn splitter<'a>(&'a self, order: Order<'a>) -> Result<Box<dyn Splitter + 'a>, FieldError> {
        let columns: Vec<_> = order.wanted.iter().filter_map(|field| field.column()).collect();
        let needs = |column: &Column| match column {
            Column::FromRight(_) => MOST_FIELDS,
            _ => column.needs().min(MOST_FIELDS),
        };
        let needed = columns.iter().map(needs).max().unwrap_or(0);
        Ok(Box::new(PatternSplitter { pattern: self, columns, needed }))
    }
}

struct PatternSplitter<'a, K> {
    pattern: &'a Pattern<K>,
    columns: Vec<Column>,
    /// How many cells they take.
    needed: usize,
}

impl<K: Kind> Splitter for PatternSplitter<'_, K> {
    fn split(&self, block: Block<'_>, index: &mut Index, found: &mut Found) {
        index.scan(block.text, self.pattern.stride.syntax);
        let (text, mut sheet) = (block.text, Sheet::new());
        let mut entries = block.entries(index, self.pattern.cuts_gbk);
        let mut room = [Entry::default(); BATCH];
        while let Some(batch) = entries.next_batch(&mut room) {
            self.pattern.stride.fit(text, batch, self.needed, &mut sheet);
            let mut next = 0;
            while next < batch.len() {
                let rows = next..Self::end_of_plain(text, batch, &sheet, next);
                found.push_all(&batch[rows.clone()], |wanted, _, spans| {
                    let (column, start) = (self.columns[wanted], spans.len());
                    sheet.column(column, rows.clone(), spans);
                    if let Column::Within(_, piece) = column {
                        spans[start..]
                            .iter_mut()
                            .for_each(|it| *it = request::span(piece, text, *it));
                    }
                });
                if let Some(entry) = batch.get(rows.end) {
                    self.read(text, entry, found);
                }
                next = rows.end + 1;
            }
        }
        found.line_count = entries.count as usize;
    }
}

impl<K: Kind> PatternSplitter<'_, K> {
    /// The first row from `start` on whose cells in `sheet` are not a record.
    #[inline(never)]
    fn end_of_plain(text: &[u8], batch: &[Entry<'_>], sheet: &Sheet, start: usize) -> usize {
        for (row, entry) in (start..BATCH).zip(&batch[start..]) {
            let rest = text.get(sheet.ends[row] as usize..entry.line.end);
            if rest.is_none_or(|rest| K::check(text, |at| sheet.cells[at][row], rest).is_err()) {
                return row;
            }
        }
        batch.len()
    }

    /// Reads any line.
    fn read(&self, text: &[u8], entry: &Entry<'_>, found: &mut Found) {
        if text[entry.range()].trim_ascii_start().is_empty() {
            return;
        }
        if let Err(misfit) =
            self.pattern.split_carefully(text, entry, self.needed, &mut found.cells)
        {
            return found.misfits.push((entry.place(), misfit));
        }
        found.push(entry, |wanted, cells| {
            let column = self.columns[wanted];
            let mut span = column.of(&cells.spans).copied().unwrap_or(Span::ABSENT);
            if let Column::Within(_, piece) = column {
                span = request::span(piece, text, span);
            }
            match self.pattern.template.escape.undo(&text[span.range()]) {
                Some(plain) => cells.keep(text, |out| out.extend_from_slice(&plain)),
                None => span,
            }
        });
    }
}
