//! The records of a block that still count.

use fields::{Notation, Texts, retain_rows};
use query::Filter;

#[derive(Default)]
pub(super) struct Selection {
    /// Ascending.
    rows: Vec<u32>,
    records: usize,
}

impl Selection {
    /// Begins a block of so many records.
    pub(super) fn take_all(&mut self, records: usize) {
        self.rows.clear();
        self.rows.extend(0..records as u32);
        self.records = records;
    }

    #[inline(always)]
    pub(super) fn rows(&self) -> &[u32] {
        &self.rows
    }

    /// How many records the block has, and so how many entries a column.
    #[inline(always)]
    pub(super) fn records(&self) -> usize {
        self.records
    }

    #[inline(always)]
    pub(super) fn is_all(&self) -> bool {
        self.rows.len() == self.records
    }

    #[inline(always)]
    pub(super) fn retain(&mut self, keeps: impl FnMut(u32) -> bool) {
        retain_rows(&mut self.rows, keeps);
    }

    /// Leaves the rows that pass `filter`, whose part is in `texts`.
    pub(super) fn filter(&mut self, filter: &mut Filter, texts: Texts<'_>, notation: Notation) {
        filter.apply(&mut self.rows, texts, notation);
    }

    /// Leaves out `rows`, which ascend and still count.
    pub(super) fn remove(&mut self, rows: impl Iterator<Item = u32>) {
        let mut rows = rows.peekable();
        if rows.peek().is_some() {
            self.retain(|row| rows.next_if_eq(&row).is_none());
        }
    }

    /// Turns a column with an entry for each record into one with an entry for each row.
    pub(super) fn gather<T: Copy>(&self, column: &mut Vec<T>) {
        if !self.is_all() {
            for (at, &row) in self.rows.iter().enumerate() {
                column[at] = column[row as usize];
            }
            column.truncate(self.rows.len());
        }
    }
}
