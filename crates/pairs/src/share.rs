//! One thread's part in an aggregation.

use std::mem;

use crate::aggregator::{Aggregator, MOST_SHARDS};
use crate::batch::KeyBatch;
use crate::column::Column;
use crate::error::Error;
use crate::numbering::Numbering;
use crate::stored::Stored;
use crate::table::{Block, Full, Scratch, Table};
use crate::totals::Totals;
use crate::values::Values;

/// The key of each row in a block.
pub enum Keys<'a> {
    /// Each row's key, written out.
    Each(&'a KeyBatch),
    /// Keys that the caller has numbered, which spares writing and hashing them for each row.
    Numbered {
        /// Each row's number. They are dense, and keep their meaning as long as the share lives.
        numbers: &'a [u32],
        /// Appends the key of a number, when it first occurs. Several may have the same key.
        write_key: &'a mut dyn FnMut(u32, &mut Vec<u8>),
    },
}

/// Takes one thread's rows for an [`Aggregator`].
pub struct Share<'a> {
    aggregator: &'a Aggregator<'a>,
    table: Option<Table>,
    /// Whether `table` has its fill of keys, so that rows go to the shards.
    uses_shards: bool,
    rows_given: usize,
    numbering: Numbering,
    numbered_keys: KeyBatch,
    /// 0, 1, 2…, for as many rows as a block has had.
    all_rows: Vec<u32>,
    rows_by_shard: [Vec<u32>; MOST_SHARDS],
    scratch: Scratch,
}

impl Aggregator<'_> {
    /// A share for one of the budget's threads.
    pub fn share(&self) -> Share<'_> {
        Share {
            aggregator: self,
            table: None,
            uses_shards: false,
            rows_given: 0,
            numbering: Numbering::default(),
            numbered_keys: KeyBatch::default(),
            all_rows: Vec::new(),
            rows_by_shard: Default::default(),
            scratch: Scratch::default(),
        }
    }

    /// The totals of all rows, but for those that were handed over. It needs all the shares.
    pub fn finish<'s>(&self, shares: impl IntoIterator<Item = Share<'s>>) -> Result<Totals, Error> {
        Ok(self.conclude(shares.into_iter().filter_map(|share| share.table).collect()))
    }
}

impl Share<'_> {
    /// Adds a block of rows.
    ///
    /// # Panics
    ///
    /// Unless there is a column for each kind, of the sort that it takes, with a value for each key.
    pub fn add(&mut self, keys: Keys<'_>, columns: &[Column<'_>]) -> Result<(), Error> {
        assert_eq!(columns.len(), self.aggregator.layout.kinds.len(), "a column for each kind");
        match keys {
            Keys::Each(keys) => self.add_each(keys, &columns),
            Keys::Numbered { numbers, write_key } => {
                let new = match self.numbering.look_up(numbers, &mut self.scratch.states) {
                    true => Vec::new(),
                    false => self.numbering.unplaced(numbers, write_key),
                };
                let mut keys = mem::take(&mut self.numbered_keys);
                if self.uses_shards || !self.add_numbered(numbers, &new, &mut keys, columns)? {
                    self.numbering.write_keys(numbers, &mut keys);
                    self.add_each(&keys, &columns)?;
                }
                self.numbered_keys = keys;
                Ok(())
            }
        }
    }

    pub(crate) fn add_stored(&mut self, stored: &Stored) -> Result<(), Error> {
        self.add_each(&stored.keys, stored)
    }

    fn add_each(&mut self, keys: &KeyBatch, values: &impl Values) -> Result<(), Error> {
        let (aggregator, count) = (self.aggregator, keys.len());
        let form = aggregator.admit(values, count);
        let block = Block { layout: &aggregator.layout, keys, values, form };
        self.begin_block(count);
        let mut added = 0;
        while added < count && !self.uses_shards {
            let mut rows = &self.all_rows[added..count];
            let table = aggregator.own_table(&mut self.table, form, self.rows_given)?;
            let full = table.add(&block, &mut rows, &mut self.scratch)?;
            added = count - rows.len();
            full.map_or(Ok(()), |full| self.make_room(full))?;
        }
        if added < count { self.add_to_shards(&block, added) } else { Ok(()) }
    }

    /// Adds all the rows to the thread's table, or none if they may not fit. The `new` numbers have
    /// no place in it yet. If there are none, `scratch` has the rows' states.
    fn add_numbered(
        &mut self,
        numbers: &[u32],
        new: &[u32],
        keys: &mut KeyBatch,
        columns: &[Column<'_>],
    ) -> Result<bool, Error> {
        let (aggregator, count) = (self.aggregator, numbers.len());
        self.numbering.write_keys(new, keys);
        let form = aggregator.admit(&columns, count);
        let block = Block { layout: &aggregator.layout, keys, values: &columns, form };
        self.begin_block(count);
        let table = aggregator.own_table(&mut self.table, form, self.rows_given)?;
        let rows = &self.all_rows[..count];
        let placed = match table.count_fitting(&block, rows) == count {
            true if new.is_empty() => {
                return table.update(&block, rows, &mut self.scratch).map(|()| true);
            }
            true => table.place(keys, &rows[..new.len()], &mut self.scratch),
            false => Err(Full::OfStates),
        };
        if let Err(full) = placed {
            return self.make_room(full).map(|()| false);
        }
        self.numbering.place(new, &self.scratch.states);
        self.numbering.look_up(numbers, &mut self.scratch.states);
        table.update(&block, rows, &mut self.scratch).map(|()| true)
    }

    fn begin_block(&mut self, count: usize) {
        self.all_rows.extend(self.all_rows.len() as u32..count as u32);
        self.scratch.hashes.clear();
        self.rows_given += count;
    }

    fn make_room(&mut self, full: Full) -> Result<(), Error> {
        self.numbering.forget_states();
        self.uses_shards = full == Full::OfKeys && !self.aggregator.shards.is_empty();
        if self.uses_shards { Ok(()) } else { self.aggregator.give_up(&mut self.table) }
    }

    /// Adds the rows from `first` onward. It waits for a shard only when no other is left to do.
    fn add_to_shards(&mut self, block: &Block<impl Values>, first: usize) -> Result<(), Error> {
        let shards = &self.aggregator.shards;
        block.keys.hash_once(&mut self.scratch.hashes);
        for (row, hash) in (0..).zip(&self.scratch.hashes).skip(first) {
            // Tables use the lowest bits and the upper half.
            self.rows_by_shard[(hash >> 28) as usize & (shards.len() - 1)].push(row);
        }
        for waits in [false, false, true] {
            let pending = shards.iter().zip(&mut self.rows_by_shard);
            for (shard, rows) in pending.filter(|(_, rows)| !rows.is_empty()) {
                let mut shard = match shard.try_lock() {
                    Ok(shard) => shard,
                    Err(_) if waits => shard.lock().expect("no worker panicked"),
                    Err(_) => continue,
                };
                self.aggregator.add_to_shard(&mut shard, block, rows, &mut self.scratch)?;
                rows.clear();
            }
        }
        Ok(())
    }
}
