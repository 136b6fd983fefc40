//! Members that arrive in ascending runs, as they do from pairs and from other totals. They have
//! few repeats, so they are only appended, and each set's runs are merged at the end.

use std::mem;
use std::ops::Range;

use super::bare::Bare;
use crate::error::Error;
use crate::kinds::collection::{Counter, PlacedMember, place};
use crate::table::memory::zeroed;

/// Members whose runs are shorter than this on average are taken to be in no order.
const SHORTEST_RUN: usize = 8;
/// How many members are handed over at once.
const BATCH: usize = 1 << 10;

#[derive(Default)]
pub(super) struct List {
    members: Bare,
    runs: Vec<Run>,
    /// The last member that was offered, without its count.
    last: PlacedMember,
    /// How many members were no greater than the one before them.
    descents: usize,
}

/// Ascending members of one set.
#[derive(Clone, Copy)]
struct Run {
    set: u32,
    start: u32,
    end: u32,
    counter: Counter,
}

impl Run {
    fn span(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl List {
    pub(super) fn len(&self) -> usize {
        self.members.len
    }

    /// Appends `members`, or gives `false` if a hash set is now the better place for all.
    pub(super) fn take(
        &mut self,
        members: &[PlacedMember],
        counter: Counter,
        most_members: usize,
    ) -> Result<bool, Error> {
        let mut before = self.last;
        for member in members.iter().map(|&member| counter.without_count(member)) {
            self.descents += usize::from(member <= mem::replace(&mut self.last, member));
        }
        let len = self.len() + members.len();
        // Repeats must not fill the table.
        let limit = if self.descents == 0 { most_members } else { most_members / 4 * 3 };
        if len > limit || self.descents > len / SHORTEST_RUN {
            return Ok(false);
        }
        if self.members.memory.is_none() {
            // The second half is for merged runs.
            self.members.memory = Some(zeroed(2 * most_members * size_of::<u64>())?);
        }
        let continues = |one: &PlacedMember, next: &PlacedMember| {
            one >> 64 == next >> 64 && *one < counter.without_count(*next)
        };
        for run in members.chunk_by(continues) {
            let Range { start, end } = self.members.append(run.iter().map(|&it| it as u64));
            let (set, start, end) = ((run[0] >> 64) as u32, start as u32, end as u32);
            match self.runs.last_mut() {
                Some(last) if continues(&before, &run[0]) => last.end = end,
                _ => self.runs.push(Run { set, start, end, counter }),
            }
            before = run[run.len() - 1];
        }
        Ok(true)
    }

    /// Visits all members, some at a time.
    pub(super) fn for_batches(
        &self,
        mut visit: impl FnMut(&[PlacedMember], Counter) -> Result<(), Error>,
    ) -> Result<(), Error> {
        for runs in self.runs.chunk_by(|one, next| one.counter == next.counter) {
            let mut members = runs.iter().flat_map(|run| {
                self.members.all()[run.span()].iter().map(|&it| place(run.set as usize, it))
            });
            while let batch @ [_, ..] = &Vec::from_iter(members.by_ref().take(BATCH))[..] {
                visit(batch, runs[0].counter)?;
            }
        }
        Ok(())
    }

    pub(super) fn sort(mut self, mut note_set: impl FnMut(usize, Range<usize>)) -> Bare {
        self.runs.sort_by_key(|run| run.set);
        let mut merged = Vec::new();
        for runs in self.runs.chunk_by(|one, next| one.set == next.set) {
            let mut span = runs[0].span();
            if runs.len() > 1 {
                merged.clear();
                runs.iter().for_each(|run| merged.extend(&self.members.all()[run.span()]));
                runs[0].counter.merge_runs(&mut merged);
                span = self.members.append(merged.iter().copied());
            }
            note_set(runs[0].set as usize, span);
        }
        self.members
    }
}
