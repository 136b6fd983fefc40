//! A table as a format.

use std::marker::PhantomData;
use std::sync::Arc;

use fields::Notation;
use lines::Index;

use crate::block::Block;
use crate::column::Column;
use crate::cut::{Cells, Cutter};
use crate::error::FieldError;
use crate::format::{Facts, Format, Order, Row, Splitter, Width};
use crate::heading::Heading;
use crate::misfit::Misfit;
use crate::table::kind::Kind;
use crate::table::splitter::TableSplitter;

#[derive(Debug)]
pub(crate) struct Table<K> {
    facts: Facts,
    cutter: Cutter,
    kind: PhantomData<K>,
}

impl<K: Kind> Table<K> {
    pub(crate) fn format(facts: Facts, cutter: Cutter) -> Arc<dyn Format> {
        Arc::new(Self { facts, cutter, kind: PhantomData })
    }
}

impl<K: Kind> Format for Table<K> {
    fn facts(&self) -> &Facts {
        &self.facts
    }

    fn rows(&self, sample: Block<'_>, _: &Heading) -> Vec<Row> {
        let (mut index, mut cells, text) = (Index::default(), Cells::default(), sample.text);
        self.cutter.scan(&mut index, text, false);
        let rows = sample.entries(&index, self.cutter.cuts_gbk()).map(|entry| {
            let cut = self.cutter.split(text, &entry.line, entry.may_be_gbk, &mut cells);
            let fit = cut.and_then(|_| K::complete(text, &entry.line, &mut cells));
            let fit = fit.and(match (self.facts.width, cells.spans.len()) {
                (Width::Exactly(expected), found) if found != expected => {
                    Err(Misfit::Width { found, expected })
                }
                _ => Ok(()),
            });
            Row::new(text, &text[entry.range()], &cells, fit)
        });
        rows.collect()
    }

    fn check_looks(&self, row: &Row) -> Result<(), Misfit> {
        K::check_looks(row)
    }

    fn notation(&self, _: Column) -> Notation {
        if self.cutter.byte() == Some(b',') { Notation::Grouped } else { Notation::Plain }
    }

    fn splitter<'a>(&'a self, order: Order<'a>) -> Result<Box<dyn Splitter + 'a>, FieldError> {
        Ok(Box::new(TableSplitter::<K>::new(&self.facts, &self.cutter, &order)))
    }
}
