//! Reads a network from all the databases, as runs of addresses with one region each.

use std::mem;
use std::sync::Arc;

use foldhash::HashMap;

use crate::address::{Family, Network};
use crate::answer::Answer;
use crate::databases::Databases;
use crate::description::Description;
use crate::error::Error;
use crate::finder::{Finder, remembered};
use crate::formats::{Record, Role, Span};
use crate::layer::Location;

/// Addresses of one region, up to where the next run begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Run {
    pub first: u128,
    /// Its number, from a [`Numbering`].
    pub region: u32,
}

/// Stands for a region while the next database may still give one.
const UNPLACED: u32 = u32::MAX;

/// Decides which addresses count as one region. Number 0 must be that of the default description.
pub(crate) trait Numbering<'a> {
    fn number(&self, description: Description<'a>) -> u32;
}

/// Each thread has a clone, and the clones share their numbering.
pub(crate) struct RunReader<'a, N> {
    pub databases: &'a Databases,
    pub reads_operators: bool,
    pub numbering: Arc<N>,
    /// One for each layer.
    known: Vec<Known<'a>>,
    finder: Finder<'a>,
    // The rest is kept between calls only to spare allocations.
    spans: Vec<Span>,
    runs: Vec<Run>,
    lower_runs: Vec<Run>,
}

/// What this thread has met in one database.
#[derive(Clone, Default)]
struct Known<'a> {
    regions: HashMap<Record, u32>,
    locations: HashMap<u32, &'a Location>,
}

impl<'a, N> RunReader<'a, N> {
    /// Without `reads_operators`, records differ only by location, and there are far fewer of those.
    pub fn new(databases: &'a Databases, numbering: N, reads_operators: bool) -> Self {
        Self::sharing(databases, Arc::new(numbering), reads_operators)
    }

    fn sharing(databases: &'a Databases, numbering: Arc<N>, reads_operators: bool) -> Self {
        let (known, finder) =
            (vec![Known::default(); databases.layers.len()], Finder::new(databases));
        let (spans, runs, lower_runs) = Default::default();
        Self { databases, reads_operators, numbering, known, finder, spans, runs, lower_runs }
    }
}

impl<N> Clone for RunReader<'_, N> {
    fn clone(&self) -> Self {
        Self::sharing(self.databases, self.numbering.clone(), self.reads_operators)
    }
}

impl<'a, N: Numbering<'a>> RunReader<'a, N> {
    /// The region of one address.
    pub fn region(&mut self, family: Family, address: u128) -> Result<u32, Error> {
        let runs = self.runs(Network::around(family, address, 0))?;
        Ok(runs.expect("one address is never too many")[0].region)
    }

    /// The ascending runs of `network`, the first of which begins where it does. `None` means that
    /// there are too many to read at once, which is never so for 256 addresses or fewer.
    pub fn runs(&mut self, network: Network) -> Result<Option<&[Run]>, Error> {
        // An IPv4 /16 is read whole. An IPv6 one can hold most of a database.
        let limit = if network.family == Family::V4 { 1 << 16 } else { 1 << 9 };
        self.runs.clear();
        let is_whole = match self.reads_operators && self.databases.has_operators_apart() {
            false => self.scan_layers(network, limit)?,
            true => self.walk(network, limit)?,
        };
        Ok(is_whole.then_some(&self.runs))
    }

    /// Sets `runs` from one layer after another, until every address is placed.
    fn scan_layers(&mut self, network: Network, limit: usize) -> Result<bool, Error> {
        self.runs.push(Run { first: network.first, region: UNPLACED });
        for (position, layer) in self.databases.layers.iter().enumerate() {
            if layer.role == Role::Operators || !layer.covers(network.family) {
                continue;
            }
            self.spans.clear();
            layer.scan(network, limit, &mut self.spans)?;
            if self.spans.len() > limit {
                return Ok(false);
            }
            self.number_spans(position, network.family)?;
            match self.runs[..] {
                [_all_unplaced] => mem::swap(&mut self.runs, &mut self.lower_runs),
                _ => self.runs = overlay(&self.runs, &self.lower_runs),
            }
            if self.runs.iter().all(|run| run.region != UNPLACED) {
                return Ok(true);
            }
        }
        self.runs.iter_mut().filter(|run| run.region == UNPLACED).for_each(|run| run.region = 0);
        Ok(true)
    }

    /// Sets `lower_runs` from `spans`.
    fn number_spans(&mut self, position: usize, family: Family) -> Result<(), Error> {
        let operator_mask = if self.reads_operators { u32::MAX } else { 0 };
        self.lower_runs.clear();
        for at in 0..self.spans.len() {
            let Span { first, record } = self.spans[at];
            let mut region = UNPLACED;
            if let Some(record) = record {
                let key = Record { operator: record.operator & operator_mask, ..record };
                region = match self.known[position].regions.get(&key) {
                    Some(&region) => region,
                    None => {
                        let region = self.read(position, family, first, record)?;
                        *self.known[position].regions.entry(key).or_insert(region)
                    }
                };
            }
            self.lower_runs.push(Run { first, region });
        }
        merge_equals(&mut self.lower_runs);
        Ok(())
    }

    #[inline(never)]
    fn read(
        &mut self,
        position: usize,
        family: Family,
        address: u128,
        record: Record,
    ) -> Result<u32, Error> {
        let (layer, corrections) = (&self.databases.layers[position], &self.databases.corrections);
        let read_location = |key| layer.location(family, address, key, corrections);
        // Other records have this location's key only where the operator has a key of its own.
        let is_shared = self.reads_operators && record.location != record.operator;
        let location = match is_shared {
            true => {
                remembered(&mut self.known[position].locations, record.location, read_location)?
            }
            false => read_location(record.location)?,
        };
        let (operator, customer) = match self.reads_operators {
            true => layer.operator(family, address, record.operator)?,
            false => Default::default(),
        };
        let answer = Answer::new(layer.role, record, location.place, operator);
        let location = Some(location).filter(|_| layer.role != Role::Local);
        let description = Description { answer, location, operator: operator.text, customer };
        Ok(answer.place.map_or(UNPLACED, |_| self.numbering.number(description)))
    }

    /// Sets `runs` by asking all the layers at each address where one of them changes. This is the
    /// slower way, but the only one that can make an answer of two databases' records.
    fn walk(&mut self, network: Network, limit: usize) -> Result<bool, Error> {
        let mut first = network.first;
        for _ in 0..limit {
            let finding = self.finder.find(network.family, first)?;
            let region = self.numbering.number(finding.description);
            self.runs.push(Run { first, region });
            if finding.last >= network.last() {
                merge_equals(&mut self.runs);
                return Ok(true);
            }
            first = finding.last + 1;
        }
        Ok(false)
    }
}

/// Joins neighbours of one region. `Vec::dedup_by_key` would mispredict a branch for every other.
fn merge_equals(runs: &mut Vec<Run>) {
    let mut kept = 1;
    for at in 1..runs.len() {
        let is_new = runs[at].region != runs[at - 1].region;
        runs[kept] = runs[at];
        kept += usize::from(is_new);
    }
    runs.truncate(kept);
}

/// The runs of `upper`, with those of `lower` showing through where `upper` is unplaced.
fn overlay<'a>(mut upper: &'a [Run], mut lower: &'a [Run]) -> Vec<Run> {
    let mut runs = Vec::with_capacity(upper.len() + lower.len());
    loop {
        let region = if upper[0].region == UNPLACED { lower[0] } else { upper[0] }.region;
        runs.push(Run { first: upper[0].first.max(lower[0].first), region });
        let Some(next) = upper.get(1).into_iter().chain(lower.get(1)).map(|run| run.first).min()
        else {
            merge_equals(&mut runs);
            return runs;
        };
        for layer in [&mut upper, &mut lower] {
            if layer.get(1).is_some_and(|run| run.first == next) {
                *layer = &layer[1..];
            }
        }
    }
}
