//! States by key, within a fixed amount of memory. Pages that are never used cost nothing.

mod entries;
mod members;
pub(crate) mod memory;
mod slots;
pub(crate) mod sort;
pub(crate) mod sorted;

pub(crate) use self::entries::Full;
use self::entries::{Entries, GROUP};
use self::members::Members;
use self::sorted::SortedTable;
use crate::batch::KeyBatch;
use crate::column::Targets;
use crate::error::Error;
use crate::kinds::collection::PlacedMember;
use crate::layout::{Form, Layout};
use crate::values::Values;

/// The rows that a thread is adding.
pub(crate) struct Block<'a, V> {
    pub(crate) layout: &'a Layout,
    pub(crate) keys: &'a KeyBatch,
    pub(crate) values: &'a V,
    /// The narrowest form that may take the values.
    pub(crate) form: Form,
}

/// A thread's buffers.
#[derive(Default)]
pub(crate) struct Scratch {
    /// The hashes of the block's keys, or none if no table has needed them yet.
    pub(crate) hashes: Vec<u64>,
    pub(crate) states: Vec<u32>,
    members: Vec<PlacedMember>,
}

pub(crate) struct Table {
    form: Form,
    entries: Entries,
    members: Members,
}

impl Table {
    /// A table in at most `memory` bytes.
    pub(crate) fn new(layout: &Layout, form: Form, memory: usize) -> Result<Self, Error> {
        let for_members = if layout.collections.is_empty() { 0 } else { memory / 2 };
        let entries = Entries::new(layout.width(form), memory - for_members)?;
        Ok(Self { form, entries, members: Members::new(for_members) })
    }

    /// Lets the table hash only so many keys, even if it has the memory for more.
    pub(crate) fn limit_keys(&mut self, most_keys: usize) {
        self.entries.limit_keys(most_keys);
    }

    /// Adds `rows` of `block`, and leaves those that did not fit. An empty table takes at least one.
    pub(crate) fn add(
        &mut self,
        block: &Block<impl Values>,
        rows: &mut &[u32],
        scratch: &mut Scratch,
    ) -> Result<Option<Full>, Error> {
        while let Some(&first) = rows.first() {
            let group = &rows[..rows.len().min(GROUP)];
            let fitting = &group[..self.count_fitting(block, group)];
            self.entries.admit_first(block.keys.entry(first))?;
            let full = self.place(block.keys, fitting, scratch).err();
            let placed;
            (placed, *rows) = rows.split_at(scratch.states.len());
            self.update(block, placed, scratch)?;
            if placed.len() < group.len() {
                return Ok(full.or(Some(Full::OfStates)));
            }
        }
        Ok(None)
    }

    /// For how many of `rows` there is room, if their keys are there already.
    pub(crate) fn count_fitting(&self, block: &Block<impl Values>, rows: &[u32]) -> usize {
        if block.form > self.form {
            return 0;
        } else if block.layout.collections.is_empty() {
            return rows.len();
        }
        let (room, mut members) = (self.members.room(), 0);
        let fitting = rows.iter().take_while(|&&row| {
            members += block.values.member_count(block.layout, row);
            members <= room
        });
        fitting.count().max(usize::from(self.entries.len == 0).min(rows.len()))
    }

    /// Finds or adds the keys of `rows`, and sets `scratch.states` to where their states begin.
    pub(crate) fn place(
        &mut self,
        keys: &KeyBatch,
        rows: &[u32],
        scratch: &mut Scratch,
    ) -> Result<(), Full> {
        let Scratch { hashes, states, .. } = scratch;
        states.clear();
        rows.chunks(GROUP).try_for_each(|group| self.entries.place(keys, group, hashes, states))
    }

    /// Merges the values of `rows` into the states that `scratch.states` points to.
    pub(crate) fn update(
        &mut self,
        block: &Block<impl Values>,
        rows: &[u32],
        scratch: &mut Scratch,
    ) -> Result<(), Error> {
        if rows.is_empty() {
            // Values of a wider form come here, and must not be looked at.
            return Ok(());
        }
        let targets = Targets { rows, states: &scratch.states };
        block.values.fold_into(self.entries.words_mut(), targets, block.layout, self.form);
        for collection in &block.layout.collections {
            scratch.members.clear();
            block.values.gather(collection, targets, &mut scratch.members);
            self.members.insert(&scratch.members, collection.1.counter())?;
        }
        Ok(())
    }

    /// Whether sorting takes long enough to be worth a thread.
    pub(crate) fn is_large(&self) -> bool {
        self.entries.order().map_or(0, <[_]>::len) + self.members.len() > 5_000
    }

    pub(crate) fn sort(self) -> SortedTable {
        SortedTable::new(self.form, self.entries, self.members)
    }
}
