//! A block's records as columns. One loop for each expression is faster than one for each record.
//!
//! Columns have an entry for each record of the block. The [`Selection`] says which of them still
//! count: it only shrinks, so a column that was computed for it stays good.

mod numbers;
mod regions;
mod selection;
mod times;

use cli::Failure;
use fields::{TextBuffer, Texts, excerpt};
use logs::Records;
use query::Filter;
use region::{Locator, RegionId};

use self::numbers::Numbers;
use self::regions::Regions;
use self::selection::Selection;
use self::times::Times;
use crate::Job;
use crate::diagnostics::{BlockReport, Count};
use crate::plan::{ColumnId, Plan, Source};
use crate::region_texts::RegionTexts;

/// One thread's columns, whose memory is kept from block to block.
pub(crate) struct Columns<'a> {
    filters: Vec<Filter>,
    selection: Selection,
    /// By [`ColumnId`]. A field needs none, since it is read where it lies.
    buffers: Vec<TextBuffer>,
    region_texts: [RegionTexts; region::Part::ALL.len()],
    regions: Regions<'a>,
    times: Option<Times>,
    sums: Vec<Numbers>,
    addends: Numbers,
}

/// A block and its plan, which every step of reading it needs.
#[derive(Clone, Copy)]
pub(crate) struct Block<'a> {
    pub(crate) plan: &'a Plan,
    pub(crate) records: Records<'a>,
}

impl<'a> Columns<'a> {
    pub(crate) fn new(job: &Job, locator: Option<Locator<'a>>, covers_ipv6: bool) -> Self {
        Self {
            filters: job.filters.clone(),
            selection: Selection::default(),
            buffers: Vec::new(),
            region_texts: Default::default(),
            regions: Regions::new(locator, covers_ipv6, job.drops_invalid_ip),
            times: None,
            sums: Vec::new(),
            addends: Numbers::default(),
        }
    }

    /// Prepares for the blocks of another log.
    pub(crate) fn follow(&mut self, plan: &Plan) {
        self.buffers.resize_with(plan.expressions.len(), Default::default);
        self.sums.resize_with(plan.sums.len(), Default::default);
        self.times = plan.time.as_ref().map(Times::new);
    }

    /// Computes all that the plan needs, and reports each record that does not count.
    pub(crate) fn read(
        &mut self,
        block: Block<'_>,
        report: &mut BlockReport,
    ) -> Result<(), Failure> {
        let plan = block.plan;
        self.selection.take_all(block.records.places().len());
        self.buffers.iter_mut().for_each(TextBuffer::clear);
        self.regions.clear();
        self.times.iter_mut().for_each(Times::clear);

        for &(filter, column) in &plan.filters {
            self.filter(filter, column, block, report)?;
        }
        for sum in 0..plan.sums.len() {
            self.read_numbers(sum, block, report)?;
        }
        self.read_times(block, report)?;
        self.read_addresses(block, report)?;
        plan.written_texts().try_for_each(|column| self.compute(column, block, report))?;

        self.sums.iter_mut().for_each(|numbers| numbers.keep_only(&self.selection));
        self.regions.count_unknown(&self.selection, &mut report.tally);
        report.tally[Count::Written] = self.rows().len() as u64;
        report
            .sightings
            .extend(plan.sought.iter().map(|&(column, _)| self.sighting(column, block)));
        Ok(())
    }

    /// The records that count, ascending.
    pub(crate) fn rows(&self) -> &[u32] {
        self.selection.rows()
    }

    pub(crate) fn texts<'b>(&'b self, column: ColumnId, block: Block<'b>) -> Texts<'b> {
        texts_in(&self.buffers, column, block)
    }

    /// The region of each record.
    pub(crate) fn regions(&self) -> &[RegionId] {
        self.regions.ids()
    }

    /// The number of each record's address, or 0 if that is not IPv4.
    pub(crate) fn ipv4_addresses(&self) -> &[u32] {
        self.regions.ipv4_addresses()
    }

    pub(crate) fn locator(&self) -> &Locator<'a> {
        self.regions.locator()
    }

    /// One of the plan's sums, for each of the [`rows`](Self::rows).
    pub(crate) fn numbers(&self, sum: usize) -> pairs::Column<'_> {
        self.sums[sum].column()
    }

    /// How many records could have had something in `column`, and whether one of them did.
    fn sighting(&self, column: ColumnId, block: Block<'_>) -> (u64, bool) {
        let Source::Field(field) = block.plan.expressions[column].source else {
            return self.buffers[column].sighting();
        };
        let mut records = 0..self.selection.records();
        (records.len() as u64, records.any(|record| block.records.has_member(record, field)))
    }

    fn filter(
        &mut self,
        number: usize,
        column: ColumnId,
        block: Block<'_>,
        report: &mut BlockReport,
    ) -> Result<(), Failure> {
        self.compute(column, block, report)?;
        let (filter, expression) = (&mut self.filters[number], &block.plan.expressions[column]);
        let texts = texts_in(&self.buffers, column, block);
        let before = self.selection.rows().len();
        if let Some(&first) = self.selection.rows().first()
            && filter.misorders(texts.get(first))
        {
            report.stop(block.records.places()[first as usize], format!(
                "field {} is {}, which does not sort as text: in --where, compare day, hour or time:1m",
                expression.label,
                excerpt(texts.get(first).bytes()),
            ));
        }
        self.selection.filter(filter, texts, expression.notation);
        report.tally[Count::Filtered] += (before - self.selection.rows().len()) as u64;
        Ok(())
    }

    /// Fills the buffer of `column`, and those that it comes from, unless that has been done.
    fn compute(
        &mut self,
        column: ColumnId,
        block: Block<'_>,
        report: &mut BlockReport,
    ) -> Result<(), Failure> {
        match &block.plan.expressions[column].source {
            _ if self.buffers[column].is_filled() => {}
            Source::Field(_) => {}
            Source::Step(from, step) => {
                self.compute(*from, block, report)?;
                let (earlier, [buffer, ..]) = self.buffers.split_at_mut(column) else {
                    unreachable!("each expression has a buffer")
                };
                let texts = texts_in(earlier, *from, block);
                step.apply(texts, self.selection.rows(), buffer);
            }
            Source::Region(part) => {
                self.read_addresses(block, report)?;
                let (known, regions) = (&mut self.region_texts[*part as usize], &self.regions);
                self.buffers[column].fill(self.selection.rows(), |row, out| {
                    let copy = |bytes: &mut Vec<u8>, _, text: &[u8]| bytes.extend_from_slice(text);
                    known
                        .get(regions.ids()[row as usize], &[*part], regions.locator(), copy)
                        .append_to(out);
                });
            }
            Source::Period(period) => {
                self.read_times(block, report)?;
                let times = self.times.as_ref().expect("a plan with a period has a time");
                times.write_periods(*period, &self.selection, &mut self.buffers[column]);
            }
        }
        Ok(())
    }

    fn read_numbers(
        &mut self,
        sum: usize,
        block: Block<'_>,
        report: &mut BlockReport,
    ) -> Result<(), Failure> {
        let plan = &block.plan.sums[sum];
        for (position, &term) in plan.terms.iter().enumerate() {
            term.map_or(Ok(()), |column| self.compute(column, block, report))?;
            let numbers = if position == 0 { &mut self.sums[sum] } else { &mut self.addends };
            let mut flaws = match term {
                None => numbers.count(&self.selection),
                Some(column) => numbers.read(
                    texts_in(&self.buffers, column, block),
                    &block.plan.expressions[column],
                    plan.missing_is_zero,
                    &self.selection,
                ),
            };
            if position > 0 {
                flaws.extend(self.sums[sum].add(&mut self.addends, &self.selection));
            }
            for flaw in &flaws {
                flaw.report(block.records.places()[flaw.row as usize], report);
            }
            self.selection.remove(flaws.iter().map(|flaw| flaw.row));
        }
        Ok(())
    }

    fn read_times(&mut self, block: Block<'_>, report: &mut BlockReport) -> Result<(), Failure> {
        let Some(time) = &block.plan.time else { return Ok(()) };
        self.compute(time.column, block, report)?;
        if let Some(times) = self.times.as_mut().filter(|times| !times.is_read()) {
            let texts = texts_in(&self.buffers, time.column, block);
            times.read(texts, time, block.records.places(), &mut self.selection, report);
        }
        Ok(())
    }

    fn read_addresses(
        &mut self,
        block: Block<'_>,
        report: &mut BlockReport,
    ) -> Result<(), Failure> {
        let Some(column) = block.plan.address.filter(|_| !self.regions.is_read()) else {
            return Ok(());
        };
        self.compute(column, block, report)?;
        let texts = texts_in(&self.buffers, column, block);
        Ok(self.regions.read(texts, &mut self.selection, &mut report.tally)?)
    }
}

fn texts_in<'a>(buffers: &'a [TextBuffer], column: ColumnId, block: Block<'a>) -> Texts<'a> {
    match block.plan.expressions[column].source {
        Source::Field(field) => block.records.column(field),
        _ => buffers[column].texts(),
    }
}
