//! Merges the states of totals under other keys.

use crate::aggregator::{Aggregator, Budget, WhenFull};
use crate::batch::KeyBatch;
use crate::entry::Word;
use crate::error::Error;
use crate::kinds::Kind;
use crate::layout::{Form, Layout, span_word};
use crate::merge::Merger;
use crate::share::Share;
use crate::stored::Stored;
use crate::totals::{Pair, Totals};

/// How many bytes of rows are added at once.
const BLOCK: usize = 64 << 10;

impl Totals {
    /// The totals under other keys, such as coarser ones. Their sums may pass 64 bits.
    ///
    /// `rekey` gets each pair in order, and calls its second argument with each key that the pair
    /// counts under: none, one or several, of any bytes. With `counts_keys` the result has one more
    /// value, the number of pairs that went into each key.
    pub fn regroup(
        &self,
        budget: Budget,
        counts_keys: bool,
        mut rekey: impl FnMut(Pair<'_>, &mut dyn FnMut(&[u8])),
    ) -> Result<Totals, Error> {
        let kinds: Vec<_> =
            self.kinds().iter().copied().chain(counts_keys.then_some(Kind::SUM)).collect();
        let aggregator = Aggregator::new(&kinds, Budget { threads: 1, ..budget }, WhenFull::Spill);
        // Finishing a pair uses up its members, so a second merger brings them again.
        let mut merger = self.merger();
        let mut rows = Rows::new(&aggregator, merger.form, counts_keys);
        self.for_each(|pair| {
            rows.keys.clear();
            rekey(pair, &mut |key| rows.keys.push(key.into()));
            merger.advance()?;
            rows.copy_from(&mut merger)
        })?;
        rows.share.add_stored(&rows.stored)?;
        aggregator.finish([rows.share])
    }
}

/// Rows on their way to the new totals.
struct Rows<'a> {
    layout: &'a Layout,
    form: Form,
    /// The state of a count of 1, or no words if keys are not counted.
    one: Vec<Word>,
    /// The new keys of the current pair.
    keys: KeyBatch,
    stored: Stored,
    share: Share<'a>,
}

impl<'a> Rows<'a> {
    fn new(aggregator: &'a Aggregator<'_>, form: Form, counts_keys: bool) -> Self {
        let mut one = Vec::new();
        if counts_keys {
            let count = Layout::new(&[Kind::SUM]);
            one.resize(count.width(form), Word::default());
            count.merge(&mut one, form, &[1i64.to_le_bytes()], Form::Narrow);
        }
        let (layout, mut stored) = (&aggregator.layout, Stored::default());
        stored.reset(layout, form);
        Self { layout, form, one, keys: KeyBatch::default(), stored, share: aggregator.share() }
    }

    /// Adds the merger's current state under each of `keys`.
    fn copy_from(&mut self, merger: &mut Merger<'_>) -> Result<(), Error> {
        if self.keys.is_empty() {
            return Ok(());
        }
        let layout = merger.layout;
        let (state, stored) = (merger.state(), &mut self.stored);
        for row in 0..self.keys.len() as u32 {
            stored.keys.push(self.keys.entry(row).key());
            let start = stored.states.len();
            stored.states.extend(state.iter().chain(&self.one));
            for (cell, _) in &layout.collections {
                stored.states[start + cell.offset] = span_word(0..0);
            }
        }
        for (cell, collection) in &layout.collections {
            merger.for_members(cell, collection.counter(), |_, members| {
                let start = self.stored.members.len();
                self.stored.members.extend_from_slice(members);
                for row in 0..self.keys.len() as u32 {
                    self.stored.keys.push(self.keys.entry(row).key());
                    self.stored.push_state().0[cell.offset] =
                        span_word(start..start + members.len());
                }
                self.add_if_many()
            })?;
        }
        self.add_if_many()
    }

    fn add_if_many(&mut self) -> Result<(), Error> {
        if self.stored.size() >= BLOCK {
            self.share.add_stored(&self.stored)?;
            self.stored.reset(self.layout, self.form);
        }
        Ok(())
    }
}
