//! Merges sorted tables and runs into one state for each key, in bounded memory.

pub(crate) mod cursor;
mod queue;
pub(crate) mod ranges;
pub(crate) mod run;

use self::cursor::Cursor;
use self::queue::Queue;
use self::run::CHUNK;
use crate::entry::{Entry, Word};
use crate::error::Error;
use crate::kinds::collection::Counter;
use crate::layout::{Cell, Form, Layout};

/// It begins before the first key.
pub(crate) struct Merger<'a> {
    pub(crate) layout: &'a Layout,
    /// The form of the merged states: the widest that any cursor has.
    pub(crate) form: Form,
    queue: Queue<'a>,
    /// The cursors that are at the current key.
    current: Vec<usize>,
    /// The current entry, unless it is one cursor's as it lies.
    merged: Vec<Word>,
    /// For each of `current`, the members that it has read ahead, and whether it may have more.
    ahead: Vec<(Vec<u64>, bool)>,
    members: Vec<u64>,
}

impl<'a> Merger<'a> {
    pub(crate) fn new(layout: &'a Layout, cursors: Vec<Cursor<'a>>) -> Self {
        Self {
            layout,
            form: cursors.iter().map(|cursor| cursor.form).fold(layout.first_form, Form::max),
            current: (0..cursors.len()).collect(),
            ahead: vec![Default::default(); cursors.len()],
            queue: Queue::new(cursors),
            merged: Vec::new(),
            members: Vec::new(),
        }
    }

    /// Moves to the next key, or gives `false` at the end.
    #[inline(always)]
    pub(crate) fn advance(&mut self) -> Result<bool, Error> {
        while let Some(number) = self.current.pop() {
            self.queue.advance(number)?;
        }
        self.queue.take(&mut self.current);
        let Some(&first) = self.current.first() else { return Ok(false) };
        self.merged.clear();
        let cursor = &self.queue.cursors[first];
        if self.current.len() > 1 || cursor.form != self.form {
            let head = cursor.entry().head;
            self.merged.extend_from_slice(head);
            self.merged.resize(head.len() + self.layout.width(self.form), Word::default());
            for cursor in self.current.iter().map(|&number| &self.queue.cursors[number]) {
                let state = cursor.entry().state(cursor.width);
                self.layout.merge(&mut self.merged[head.len()..], self.form, state, cursor.form);
            }
        }
        Ok(true)
    }

    /// The current key and its state, in which the spans mean nothing.
    #[inline(always)]
    pub(crate) fn entry(&self) -> Entry<'_> {
        match self.merged[..] {
            [] => self.queue.cursors[self.current[0]].entry(),
            _ => Entry::first(&self.merged),
        }
    }

    #[inline(always)]
    pub(crate) fn state(&self) -> &[Word] {
        self.entry().state(self.layout.width(self.form))
    }

    /// Calls `visit` with the current entry and the members of `cell`, in ascending order and some
    /// at a time. A key's collections can be visited once, and in their order.
    pub(crate) fn for_members<E: From<Error>>(
        &mut self,
        cell: &Cell,
        counter: Counter,
        mut visit: impl FnMut(Entry<'_>, &[u64]) -> Result<(), E>,
    ) -> Result<(), E> {
        self.ahead[..self.current.len()].iter_mut().for_each(|(_, has_more)| *has_more = true);
        loop {
            let has_more = self.merge_members(cell, counter)?;
            visit(self.entry(), &self.members)?;
            if !has_more {
                return Ok(());
            }
        }
    }

    /// Sets `members` to the next few, and says whether more may follow.
    fn merge_members(&mut self, cell: &Cell, counter: Counter) -> Result<bool, Error> {
        let ahead = &mut self.ahead[..self.current.len()];
        for (&number, (members, has_more)) in self.current.iter().zip(&mut *ahead) {
            while *has_more && members.len() < CHUNK {
                *has_more = self.queue.cursors[number].read_members(cell, members)?;
            }
        }
        // Up to here, no cursor has a member that it has not read.
        let unfinished = ahead.iter().filter(|(_, has_more)| *has_more);
        let bound = unfinished.filter_map(|(members, _)| members.last().copied()).min();
        let highest = bound.map_or(u64::MAX, |member| member | counter.mask());
        self.members.clear();
        for (members, _) in &mut *ahead {
            self.members.extend(members.drain(..members.partition_point(|&it| it <= highest)));
        }
        if ahead.len() > 1 {
            counter.merge_runs(&mut self.members);
        }
        Ok(bound.is_some())
    }
}
