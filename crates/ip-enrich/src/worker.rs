//! One thread's way from a block's records to sums or appended lines.

use cli::Failure;

use crate::append::Appender;
use crate::columns::{Block, Columns};
use crate::diagnostics::{BlockReport, Count};
use crate::sums::Sums;

pub(crate) struct Worker<'a> {
    pub(crate) columns: Columns<'a>,
    pub(crate) sink: Sink<'a>,
}

/// What takes the rows that count.
pub(crate) enum Sink<'a> {
    Sums(Box<Sums<'a>>),
    Append(Appender),
    /// Until the first log is known, and when only the rejects are wanted.
    Nothing,
}

impl Worker<'_> {
    pub(crate) fn work(
        &mut self,
        block: Block<'_>,
        keeps_rejects: bool,
        report: &mut BlockReport,
    ) -> Result<(), Failure> {
        let records = block.records;
        report.clear();
        report.tally[Count::Read] = (records.places().len() + records.misfits().len()) as u64;
        report.tally[Count::Skipped] = records.skipped() as u64;
        report.tally[Count::Undecodable] = records.undecodable() as u64;
        report.tally[Count::Unsearchable] = count_unsearchable(block);
        for (place, misfit) in records.misfits() {
            report.reject(*place, Count::WrongShape, || misfit.to_string());
        }
        // The layout of a log in which nothing fits may have no fields to read.
        if !records.places().is_empty() {
            self.columns.read(block, report)?;
            match &mut self.sink {
                Sink::Sums(sums) => sums.add(block, &self.columns, &mut report.tally)?,
                Sink::Append(appender) => appender.write(block, &self.columns, report),
                Sink::Nothing => {}
            }
        }
        report.finish(records, keeps_rejects);
        Ok(())
    }
}

/// The records in which a search for Chinese text is bound to fail, as it is in GBK.
fn count_unsearchable(Block { plan, records }: Block<'_>) -> u64 {
    let is_foreign = |text| simdutf8::basic::from_utf8(text).is_err();
    if !plan.checks_text || plan.searched.is_empty() || !is_foreign(records.text()) {
        return 0;
    }
    let is_unsearchable = |&record: &usize| {
        plan.searched
            .iter()
            .any(|&field| is_foreign(records.column(field).padded(record as u32).bytes()))
    };
    (0..records.places().len()).filter(is_unsearchable).count() as u64
}
