//! A block of keys with states that were made earlier: read from text, or taken from other totals.

use fields::Decimal;

use crate::batch::KeyBatch;
use crate::column::Targets;
use crate::entry::Word;
use crate::kinds::collection::{Collection, PlacedMember, place};
use crate::layout::{Cell, Form, Layout, span};
use crate::values::{Values, bound_decimals, bound_integers};

#[derive(Default)]
pub(crate) struct Stored {
    pub(crate) keys: KeyBatch,
    form: Form,
    width: usize,
    /// One state for each key.
    pub(crate) states: Vec<Word>,
    /// What the states' spans refer to.
    pub(crate) members: Vec<u64>,
}

impl Stored {
    /// Empties the block, for states of this form.
    pub(crate) fn reset(&mut self, layout: &Layout, form: Form) {
        self.keys.clear();
        self.states.clear();
        self.members.clear();
        (self.form, self.width) = (form, layout.width(form));
    }

    /// Appends a key, and a state that has no members.
    #[inline(always)]
    pub(crate) fn push(&mut self, key: &[u8], state: &[Word]) {
        self.keys.push(key.into());
        self.states.extend_from_slice(state);
    }

    /// Appends a state of no values, and gives it with the list for its members.
    #[inline(always)]
    pub(crate) fn push_state(&mut self) -> (&mut [Word], &mut Vec<u64>) {
        let start = self.states.len();
        self.states.resize(start + self.width, Word::default());
        (&mut self.states[start..], &mut self.members)
    }

    /// The bytes in use.
    pub(crate) fn size(&self) -> usize {
        self.keys.size() + size_of_val(&self.states[..]) + size_of_val(&self.members[..])
    }

    #[inline(always)]
    fn state(&self, row: usize) -> &[Word] {
        &self.states[row * self.width..][..self.width]
    }
}

impl Values for Stored {
    fn form(&self) -> Form {
        self.form
    }

    fn size_bound(&self, layout: &Layout) -> u64 {
        if self.form == Form::Narrow {
            return bound_integers(self.states.iter().map(|&word| i64::from_le_bytes(word)));
        }
        let bounds = layout.sums().map(|(cell, sum)| {
            let sums = (0..self.keys.len()).map(|row| sum.finish(&self.state(row)[cell.offset..]));
            let overflowed = Decimal::from_billionths(i128::MAX);
            bound_decimals(sums.map(|sum| sum.ok().flatten().unwrap_or(overflowed)))
        });
        bounds.max().unwrap_or(0)
    }

    fn member_count(&self, layout: &Layout, row: u32) -> usize {
        let state = self.state(row as usize);
        layout.collections.iter().map(|(cell, _)| span(state[cell.offset]).len()).sum()
    }

    fn fold_into(&self, words: &mut [Word], targets: Targets, layout: &Layout, form: Form) {
        for (row, at) in targets.at(0) {
            layout.merge(&mut words[at..], form, self.state(row), self.form);
        }
    }

    fn gather(&self, of: &(Cell, &dyn Collection), targets: Targets, out: &mut Vec<PlacedMember>) {
        let offset = of.0.offset;
        for (row, word) in targets.at(offset) {
            let members = &self.members[span(self.state(row)[offset])];
            out.extend(members.iter().map(|&member| place(word, member)));
        }
    }
}
