//! The result of aggregating, and the finished values of its keys.

use fields::{Decimal, Field};

use crate::entry::Entry;
use crate::error::Error;
use crate::key;
use crate::kinds::Kind;
use crate::kinds::collection::PIECE;
use crate::kinds::fold::Overflow;
use crate::layout::{Cell, Form, Layout};
use crate::merge::Merger;
use crate::merge::cursor::Cursor;
use crate::merge::run::Run;
use crate::table::sorted::SortedTable;

/// Each key with its states, in byte order. They hold the memory of the budget that made them.
pub struct Totals {
    pub(crate) layout: Layout,
    pub(crate) names: Option<String>,
    pub(crate) tables: Vec<SortedTable>,
    pub(crate) runs: Vec<Run>,
    pub(crate) threads: usize,
    /// Whether it takes a look at the sums to know that they fit.
    pub(crate) may_pass_64_bits: bool,
}

/// A key and its finished values.
#[derive(Clone, Copy, Debug)]
pub struct Pair<'a> {
    key: Field<'a>,
    values: &'a [Option<Decimal>],
}

impl<'a> Pair<'a> {
    /// The key, [escaped](crate::key).
    pub fn key(&self) -> &'a [u8] {
        self.key.bytes()
    }

    /// The number of the key's parts.
    #[inline(always)]
    pub fn part_count(&self) -> usize {
        key::count_parts(self.key)
    }

    /// A value, or `None` if no row had one. Sums and `distinct` are then 0.
    pub fn value(&self, column: usize) -> Option<Decimal> {
        self.values[column]
    }

    /// All the values.
    pub fn values(&self) -> &'a [Option<Decimal>] {
        self.values
    }
}

impl Totals {
    /// The kind of each value. There is none if they were [read](crate::read) from no pairs.
    pub fn kinds(&self) -> &[Kind] {
        &self.layout.kinds
    }

    /// The text of the names line that was [read](crate::read) with the pairs.
    pub fn names(&self) -> Option<&str> {
        self.names.as_deref()
    }

    /// Calls `visit` with each key, in byte order.
    pub fn for_each<E: From<Error>>(
        &self,
        mut visit: impl FnMut(Pair<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let (mut merger, mut finisher) = (self.merger(), Finisher::new(&self.layout));
        while merger.advance()? {
            finisher.finish(&mut merger, |_, _, _| Ok(()))?;
            visit(finisher.pair(&merger))?;
        }
        Ok(())
    }

    pub(crate) fn merger(&self) -> Merger<'_> {
        let tables = self.tables.iter().map(|table| Cursor::over_table(table, &self.layout));
        let runs = self.runs.iter().map(|run| Cursor::over_run(run, &self.layout));
        Merger::new(&self.layout, tables.chain(runs).collect())
    }
}

/// Works out the values of one key after the other.
pub(crate) struct Finisher {
    pub(crate) values: Vec<Option<Decimal>>,
    /// By column: a collection's members, but for the whole pieces that came before these.
    pub(crate) last_pieces: Vec<Vec<u64>>,
}

impl Finisher {
    pub(crate) fn new(layout: &Layout) -> Self {
        let count = layout.kinds.len();
        Self { values: vec![None; count], last_pieces: vec![Vec::new(); count] }
    }

    /// Finishes the merger's key. `visit` gets each piece of members but a collection's last.
    #[inline(always)]
    pub(crate) fn finish(
        &mut self,
        merger: &mut Merger<'_>,
        mut visit: impl FnMut(Entry<'_>, &Cell, &[u64]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.finish_folds(merger)?;
        for (cell, collection) in &merger.layout.collections {
            let (piece, mut count) = (&mut self.last_pieces[cell.column], 0);
            piece.clear();
            merger.for_members(cell, collection.counter(), |entry, members| {
                count += members.len() as u64;
                piece.extend_from_slice(members);
                while piece.len() > PIECE {
                    visit(entry, cell, &piece[..PIECE])?;
                    piece.drain(..PIECE);
                }
                Ok::<_, Error>(())
            })?;
            let value = collection.finish(cell.kind.parameter, count, piece);
            self.values[cell.column] = value.map_err(|Overflow| overflow(merger))?;
        }
        Ok(())
    }

    /// The merger's key, with the values that were last finished.
    #[inline(always)]
    pub(crate) fn pair<'a>(&'a self, merger: &'a Merger<'_>) -> Pair<'a> {
        Pair { key: merger.entry().key(), values: &self.values }
    }

    /// Finishes the values that are not collections.
    #[inline(always)]
    pub(crate) fn finish_folds(&mut self, merger: &Merger<'_>) -> Result<(), Error> {
        let state = merger.state();
        if merger.form == Form::Narrow {
            for (value, &sum) in self.values.iter_mut().zip(state) {
                *value = Some(i64::from_le_bytes(sum).into());
            }
            return Ok(());
        }
        for (cell, fold) in &merger.layout.folds {
            let value = fold.finish(&state[cell.offset..]);
            self.values[cell.column] = value.map_err(|Overflow| overflow(merger))?;
        }
        Ok(())
    }
}

pub(crate) fn overflow(merger: &Merger<'_>) -> Error {
    Error::overflow(merger.entry().key().bytes())
}
