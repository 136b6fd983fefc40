//! A table that is finished, and can be read in the order of its keys.

use super::entries::{Entries, MILESTONE};
use super::members::{Bare, Members};
use super::sort::offset_of;
use crate::entry::{Entry, Word};
use crate::layout::{Form, span_word};

/// In bytes of a table.
const SAMPLE_DISTANCE: usize = 256 << 10;

/// Its states' spans refer to its [`members`](Self::members).
pub(crate) struct SortedTable {
    pub(crate) form: Form,
    entries: Entries,
    members: Bare,
}

/// Some of a table's entries.
pub(crate) enum Part<'a> {
    /// They fill these words, in order.
    InOrder(&'a [Word]),
    /// They are those of these items of [`sort`](super::sort), in these words.
    Sorted(&'a [u128], &'a [Word]),
}

impl SortedTable {
    pub(super) fn new(form: Form, mut entries: Entries, members: Members) -> Self {
        entries.sort();
        let members = members.sort(|word, span| entries.words_mut()[word] = span_word(span));
        Self { form, entries, members }
    }

    pub(crate) fn members(&self) -> &[u64] {
        self.members.all()
    }

    /// The least key and the greatest.
    pub(crate) fn ends(&self) -> Option<[Entry<'_>; 2]> {
        let offsets = match self.entries.order() {
            Some(order) => [order.first()?, order.last()?].map(|&item| offset_of(item)),
            None => [*self.entries.milestones.first()?, self.entries.last],
        };
        Some(offsets.map(|offset| Entry::first(&self.entries.words()[offset..])))
    }

    /// Keys in order, with about a page of text from each to the next.
    pub(crate) fn samples(&self) -> Vec<Entry<'_>> {
        let at = |offset: usize| Entry::first(&self.entries.words()[offset..]);
        let size = size_of_val(self.entries.words()) + size_of_val(self.members());
        let step = (self.entries.len * SAMPLE_DISTANCE / size.max(1)).max(1);
        match self.entries.order() {
            Some(order) => order.iter().step_by(step).map(|&item| at(offset_of(item))).collect(),
            None => {
                let offsets = self.entries.milestones.iter().step_by(step.div_ceil(MILESTONE));
                offsets.map(|&offset| at(offset)).collect()
            }
        }
    }

    /// The entries from the key `start` on and before the key `end`, or to the table's ends.
    pub(crate) fn part(&self, start: Option<Entry>, end: Option<Entry>) -> Part<'_> {
        let (words, order) = (self.entries.words(), self.entries.order());
        let start = start.map_or(0, |key| self.seek(key));
        let end = end.map_or(order.map_or(words.len(), <[_]>::len), |key| self.seek(key));
        match order {
            Some(order) => Part::Sorted(&order[start..end], words),
            None => Part::InOrder(&words[start..end]),
        }
    }

    /// Where the entries before `key` end: among the items if there are any, else among the words.
    fn seek(&self, key: Entry) -> usize {
        let words = self.entries.words();
        let is_before = |offset: usize| Entry::first(&words[offset..]).order(key).is_lt();
        if let Some(order) = self.entries.order() {
            return order.partition_point(|&item| is_before(offset_of(item)));
        }
        let milestones = &self.entries.milestones;
        let next = milestones.partition_point(|&offset| is_before(offset));
        let from = next.checked_sub(1).map_or(0, |last| milestones[last]);
        let mut later = Entry::all(&words[from..], self.entries.width);
        later.find(|(_, entry)| entry.order(key).is_ge()).map_or(words.len(), |(at, _)| from + at)
    }
}
