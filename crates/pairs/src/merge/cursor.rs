//! A place among the keys of a sorted table or a run.

use std::slice;

use super::run::{CHUNK, Run, RunReader};
use crate::entry::{Entry, Word};
use crate::error::Error;
use crate::layout::{Cell, Form, Layout, span};
use crate::table::memory::prefetch;
use crate::table::sort::offset_of;
use crate::table::sorted::{Part, SortedTable};

/// How many keys ahead an entry is asked for.
const LEAD: usize = 16;

/// It begins before the first key.
pub(crate) struct Cursor<'a> {
    source: Source<'a>,
    pub(super) form: Form,
    pub(super) width: usize,
    /// A table's members, and how many of the current collection's have been read.
    members: &'a [u64],
    members_read: usize,
}

enum Source<'a> {
    InOrder { words: &'a [Word], current_size: usize },
    Sorted { words: &'a [Word], order: slice::Iter<'a, u128>, offset: usize },
    Run(RunReader<'a>),
}

impl<'a> Cursor<'a> {
    pub(crate) fn over_table(table: &'a SortedTable, layout: &Layout) -> Self {
        Self::over_part(table, None, None, layout)
    }

    /// Over the keys from `start` on and before `end`.
    pub(super) fn over_part(
        table: &'a SortedTable,
        start: Option<Entry>,
        end: Option<Entry>,
        layout: &Layout,
    ) -> Self {
        let source = match table.part(start, end) {
            Part::InOrder(words) => Source::InOrder { words, current_size: 0 },
            Part::Sorted(order, words) => Source::Sorted { words, order: order.iter(), offset: 0 },
        };
        let (form, members) = (table.form, table.members());
        Self { source, form, width: layout.width(form), members, members_read: 0 }
    }

    pub(crate) fn over_run(run: &'a Run, layout: &'a Layout) -> Self {
        let (source, form) = (Source::Run(RunReader::new(run, layout)), run.form);
        Self { source, form, width: layout.width(form), members: &[], members_read: 0 }
    }

    /// Moves to the next key, or gives `false` at the end.
    #[inline(always)]
    pub(super) fn advance(&mut self) -> Result<bool, Error> {
        match &mut self.source {
            Source::InOrder { words, current_size } => {
                *words = &words[*current_size..];
                *current_size = match words {
                    [] => 0,
                    _ => Entry::first(words).size_in_table(self.width),
                };
                Ok(!words.is_empty())
            }
            Source::Sorted { words, order, offset } => {
                prefetch(order.as_slice(), 2 * LEAD);
                if let Some(&later) = order.as_slice().get(LEAD) {
                    prefetch(words, offset_of(later));
                    // Keys are read in windows of 32 bytes, after the entry's first word.
                    prefetch(words, offset_of(later) + 4.max(self.width + 2));
                }
                Ok(order.next().map(|&item| *offset = offset_of(item)).is_some())
            }
            Source::Run(reader) => reader.advance().map_err(Error::Spill),
        }
    }

    #[inline(always)]
    pub(super) fn entry(&self) -> Entry<'_> {
        Entry::first(match &self.source {
            Source::InOrder { words, .. } => words,
            Source::Sorted { words, offset, .. } => &words[*offset..],
            Source::Run(reader) => &reader.entry[..],
        })
    }

    /// Appends the next members of `cell`, and says whether more may follow. A key's collections
    /// must be read in their order, and each to its end or not at all.
    pub(super) fn read_members(&mut self, cell: &Cell, out: &mut Vec<u64>) -> Result<bool, Error> {
        if let Source::Run(reader) = &mut self.source {
            return reader.read_members(cell, out).map_err(Error::Spill);
        }
        let all = &self.members[span(self.entry().state(self.width)[cell.offset])];
        let unread = &all[self.members_read..];
        out.extend_from_slice(&unread[..unread.len().min(CHUNK)]);
        let has_more = unread.len() > CHUNK;
        self.members_read = if has_more { self.members_read + CHUNK } else { 0 };
        Ok(has_more)
    }
}
