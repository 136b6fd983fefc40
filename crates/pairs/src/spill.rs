//! Keeps full tables on disk, as runs that are few enough to be read side by side.

use std::sync::{Mutex, MutexGuard};

use crate::entry::{Entry, Word};
use crate::error::Error;
use crate::layout::Layout;
use crate::merge::Merger;
use crate::merge::cursor::Cursor;
use crate::merge::run::{Run, RunWriter};
use crate::table::sorted::SortedTable;

/// How many runs of one level become one of the next. It bounds open files and their buffers.
const FAN_IN: usize = 48;

/// The runs of all threads.
#[derive(Default)]
pub(crate) struct Spill(Mutex<Vec<Saved>>);

struct Saved {
    run: Run,
    /// The number of merges that it has been through.
    level: u32,
    /// The head of its last entry, at level 0.
    last: Option<Vec<Word>>,
}

impl Spill {
    pub(crate) fn save(&self, table: SortedTable, layout: &Layout) -> Result<(), Error> {
        let Some([first, last]) = table.ends() else { return Ok(()) };
        let mut last = Some(last.head.to_vec());
        // Sorted input, such as a reducer's, thus makes one run, and needs no merging.
        let comes_before = |saved: &mut Saved| {
            let is_before = |last: &[Word]| Entry::first(last).order(first).is_lt();
            saved.run.form == table.form && saved.last.as_deref().is_some_and(is_before)
        };
        let earlier = self.runs().extract_if(.., comes_before).next().map(|saved| saved.run);
        let cursors = vec![Cursor::over_table(&table, layout)];
        let mut run = write_run(earlier, Merger::new(layout, cursors))?;
        drop(table);
        for level in 0.. {
            let mut runs = self.runs();
            runs.push(Saved { run, level, last: last.take() });
            if runs.iter().filter(|saved| saved.level == level).count() < FAN_IN {
                break;
            }
            let peers: Vec<_> = runs.extract_if(.., |saved| saved.level == level).collect();
            drop(runs);
            let cursors = peers.iter().map(|peer| Cursor::over_run(&peer.run, layout)).collect();
            run = write_run(None, Merger::new(layout, cursors))?;
        }
        Ok(())
    }

    pub(crate) fn take_runs(&self) -> Vec<Run> {
        self.runs().drain(..).map(|saved| saved.run).collect()
    }

    fn runs(&self) -> MutexGuard<'_, Vec<Saved>> {
        self.0.lock().expect("no worker panicked")
    }
}

/// Writes the merger's keys after those of an `earlier` run, or else to a new one.
fn write_run(earlier: Option<Run>, mut merger: Merger<'_>) -> Result<Run, Error> {
    let run = earlier.map_or_else(|| Run::empty(merger.form), Ok).map_err(Error::Spill)?;
    let mut run = RunWriter::after(run);
    let layout = merger.layout;
    while merger.advance()? {
        run.write_entry(merger.entry().words(layout.width(merger.form))).map_err(Error::Spill)?;
        for (cell, collection) in &layout.collections {
            merger.for_members(cell, collection.counter(), |_, members| {
                run.write_members(members).map_err(Error::Spill)
            })?;
            run.end_collection().map_err(Error::Spill)?;
        }
    }
    run.finish().map_err(Error::Spill)
}
