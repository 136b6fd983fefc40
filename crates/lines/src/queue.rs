//! Puts the workers' reports back in input order.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, MutexGuard};

use crate::blocks::Fault;
use crate::{Error, Input};

/// A block's number of lines, or why it could not be read, or why its work failed.
type Outcome<E> = Result<Result<usize, E>, Fault>;

pub(crate) struct Queue<R, E, C> {
    state: Mutex<State<R, E, C>>,
    advanced: Condvar,
    /// How far a worker may run ahead of the collector, which bounds the reports in memory.
    window: u64,
}

struct State<R, E, C> {
    finished: BTreeMap<u64, (Outcome<E>, R)>,
    next_block: u64,
    spare_reports: Vec<R>,
    /// Taken by the thread that is collecting, so that the others need not wait for it.
    collector: Option<Collector<C>>,
    waiting: usize,
    error: Option<E>,
}

struct Collector<C> {
    collect: C,
    next_line: u64,
}

impl<R: Default, E: From<Error>, C: FnMut(&mut R, u64) -> Result<(), E>> Queue<R, E, C> {
    /// A queue whose first block has these numbers.
    pub(crate) fn new(collect: C, next_block: u64, next_line: u64, window: u64) -> Self {
        let state = State {
            finished: BTreeMap::new(),
            next_block,
            spare_reports: Vec::new(),
            collector: Some(Collector { collect, next_line }),
            waiting: 0,
            error: None,
        };
        Self { state: Mutex::new(state), advanced: Condvar::new(), window }
    }

    /// The first error in input order.
    pub(crate) fn finish(self) -> Result<(), E> {
        self.lock().error.take().map_or(Ok(()), Err)
    }

    fn lock(&self) -> MutexGuard<'_, State<R, E, C>> {
        self.state.lock().expect("no worker panicked")
    }

    /// Swaps `report` for a spare one, collects what is due, and says whether to go on.
    pub(crate) fn hand_in(
        &self,
        number: u64,
        outcome: Outcome<E>,
        report: &mut R,
        input: &Input,
    ) -> bool {
        let go_on = matches!(outcome, Ok(Ok(_)));
        let mut state = self.lock();
        state.finished.insert(number, (outcome, std::mem::take(report)));
        while let due = state.next_block
            && state.finished.contains_key(&due)
            && let Some(mut collector) = state.collector.take()
        {
            let (outcome, mut report) = state.finished.remove(&due).expect("the block is there");
            drop(state);
            let line = collector.next_line;
            let collected = outcome
                .unwrap_or_else(|fault| Err(input.error(fault, line).into()))
                .map(|lines| collector.next_line += lines as u64)
                .and_then(|()| (collector.collect)(&mut report, line));
            state = self.lock();
            state.spare_reports.push(report);
            state.next_block += 1;
            match collected {
                Ok(()) => state.collector = Some(collector),
                Err(error) => state.error = Some(error),
            }
            if state.waiting > 0 {
                self.advanced.notify_all();
            }
        }
        while state.error.is_none() && number >= state.next_block + self.window {
            state.waiting += 1;
            state = self.advanced.wait(state).expect("no worker panicked");
            state.waiting -= 1;
        }
        *report = state.spare_reports.pop().unwrap_or_default();
        go_on && state.error.is_none()
    }
}
