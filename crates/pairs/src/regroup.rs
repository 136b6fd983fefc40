//! Merges the states of totals under other keys.

use crate::aggregator::{Aggregator, Budget, WhenFull};
use crate::batch::KeyBatch;
use crate::column::Column;
use crate::entry::Word;
use crate::error::Error;
use crate::kinds::Kind;
use crate::layout::{Form, Layout, span_word};
use crate::merge::Merger;
use crate::share::{Keys, Share};
use crate::stored::Stored;
use crate::totals::{Finisher, Pair, Totals};

/// How many bytes of rows are added at once.
const BLOCK: usize = 64 << 10;

/// Takes each new key that a pair counts under: none, one or several, of any bytes.
type Emit<'a> = &'a mut dyn FnMut(&[u8]);

impl Totals {
    /// The totals under other keys, such as coarser ones. Their sums may pass 64 bits.
    ///
    /// `rekey` gets each key in order, and calls its second argument with each key that it counts
    /// under. The result has only the values at the positions that `keeps`.
    pub fn regroup(
        &self,
        budget: Budget,
        keeps: impl Fn(usize) -> bool,
        mut rekey: impl FnMut(&[u8], Emit),
    ) -> Result<Totals, Error> {
        self.copy(budget, keeps, false, |merger, emit| {
            rekey(merger.entry().key().bytes(), emit);
            Ok(())
        })
    }

    /// The same where the new keys depend on the values, all of which are kept. With `counts_keys`
    /// the result has one more: the number of pairs that went into each key.
    pub fn regroup_by_values(
        &self,
        budget: Budget,
        counts_keys: bool,
        mut rekey: impl FnMut(Pair<'_>, Emit),
    ) -> Result<Totals, Error> {
        let mut finisher = Finisher::new(&self.layout);
        // Finishing a collection uses up its members, so that takes a merger of its own.
        let mut twin = (!self.layout.collections.is_empty()).then(|| self.merger());
        let rekey = |merger: &Merger<'_>, emit: Emit| {
            match &mut twin {
                Some(twin) => twin.advance().and_then(|_| finisher.finish(twin, |_, _, _| Ok(()))),
                None => finisher.finish_folds(merger),
            }
            .map(|()| rekey(finisher.pair(merger), emit))
        };
        self.copy(budget, |_| true, counts_keys, rekey)
    }

    /// The same keys and values without their states, or `None` if those have no members anyway.
    /// They are much less to copy, but no two of them may be merged.
    pub fn finished(&self, budget: Budget) -> Result<Option<Totals>, Error> {
        if self.layout.collections.is_empty() {
            return Ok(None);
        }
        // The largest of one number is that number, and of none there is none.
        let kinds = vec![Kind::named("max").expect("it is a kind"); self.kinds().len()];
        let aggregator = Aggregator::new(&kinds, Budget { threads: 1, ..budget }, WhenFull::Spill);
        let (mut share, mut keys) = (aggregator.share(), KeyBatch::default());
        self.for_each(|pair| {
            keys.clear();
            keys.push(pair.key().into());
            let values = Vec::from_iter(pair.values().chunks(1).map(Column::Decimals));
            share.add(Keys::Each(&keys), &values)
        })?;
        aggregator.finish([share]).map(Some)
    }

    fn copy(
        &self,
        budget: Budget,
        keeps: impl Fn(usize) -> bool,
        counts_keys: bool,
        mut rekey: impl FnMut(&Merger<'_>, Emit) -> Result<(), Error>,
    ) -> Result<Totals, Error> {
        let columns = Vec::from_iter((0..self.kinds().len()).filter(|&column| keeps(column)));
        let kinds = columns.iter().map(|&column| self.kinds()[column]);
        let kinds = Vec::from_iter(kinds.chain(counts_keys.then_some(Kind::SUM)));
        let aggregator = Aggregator::new(&kinds, Budget { threads: 1, ..budget }, WhenFull::Spill);
        let mut merger = self.merger();
        let mut rows = Rows::new(&aggregator, &merger, columns, counts_keys);
        while merger.advance()? {
            rows.begin_pair(merger.state());
            rekey(&merger, &mut |key| rows.count_under(key))?;
            rows.end_pair(&mut merger)?;
        }
        aggregator.finish([rows.finish()?])
    }
}

/// Rows on their way to the new totals.
struct Rows<'a> {
    layout: &'a Layout,
    form: Form,
    /// The old columns that are kept, and their words in an old state.
    columns: Vec<usize>,
    words: Vec<usize>,
    /// The current pair's state without its members, as the new totals have it.
    state: Vec<Word>,
    /// A row for a pair's first new key, one for its second, and so on. Neighbouring pairs mostly
    /// have the same ones, and are then merged here, without any hashing.
    open: Vec<OpenRow>,
    /// How many of those the current pair counts under.
    used: usize,
    stored: Stored,
    share: Share<'a>,
}

struct OpenRow {
    key: Vec<u8>,
    state: Vec<Word>,
}

impl<'a> Rows<'a> {
    fn new(
        aggregator: &'a Aggregator<'_>,
        old: &Merger<'_>,
        columns: Vec<usize>,
        counts_keys: bool,
    ) -> Self {
        let (layout, form) = (&aggregator.layout, old.form);
        let words = columns.iter().flat_map(|&column| old.layout.words(column, form));
        let words = Vec::from_iter(words);
        let mut state = vec![Word::default(); layout.width(form)];
        if counts_keys {
            let (count, one) = (&mut state[words.len()..], [1i64.to_le_bytes()]);
            Layout::new(&[Kind::SUM]).merge(count, form, &one, Form::Narrow);
        }
        let (share, mut stored) = (aggregator.share(), Stored::default());
        stored.reset(layout, form);
        Self { layout, form, columns, words, state, open: Vec::new(), used: 0, stored, share }
    }

    #[inline(always)]
    fn begin_pair(&mut self, old_state: &[Word]) {
        self.used = 0;
        self.state.iter_mut().zip(&self.words).for_each(|(new, &word)| *new = old_state[word]);
        for (cell, _) in &self.layout.collections {
            self.state[cell.offset] = span_word(0..0);
        }
    }

    #[inline(always)]
    fn count_under(&mut self, key: &[u8]) {
        match self.open.get_mut(self.used) {
            // A narrow sum cannot overflow here, since it takes each pair once at most.
            Some(row) if row.key == key => {
                self.layout.merge(&mut row.state, self.form, &self.state, self.form);
            }
            Some(row) => {
                self.stored.push(&row.key, &row.state);
                key.clone_into(&mut row.key);
                row.state.copy_from_slice(&self.state);
            }
            None => self.open.push(OpenRow { key: key.into(), state: self.state.clone() }),
        }
        self.used += 1;
    }

    /// Adds the pair's members under each of its new keys.
    #[inline(always)]
    fn end_pair(&mut self, merger: &mut Merger<'_>) -> Result<(), Error> {
        if self.used == 0 {
            return Ok(());
        }
        for (cell, collection) in &self.layout.collections {
            let old_cell = &merger.layout.cells[self.columns[cell.column]];
            merger.for_members(old_cell, collection.counter(), |_, members| {
                let start = self.stored.members.len();
                self.stored.members.extend_from_slice(members);
                for row in &self.open[..self.used] {
                    self.stored.keys.push(row.key[..].into());
                    self.stored.push_state().0[cell.offset] =
                        span_word(start..start + members.len());
                }
                self.add_if_many()
            })?;
        }
        self.add_if_many()
    }

    #[inline(always)]
    fn add_if_many(&mut self) -> Result<(), Error> {
        if self.stored.size() >= BLOCK {
            self.share.add_stored(&self.stored)?;
            self.stored.reset(self.layout, self.form);
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Share<'a>, Error> {
        self.open.iter().for_each(|row| self.stored.push(&row.key, &row.state));
        self.share.add_stored(&self.stored).map(|()| self.share)
    }
}
