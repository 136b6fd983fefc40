//! Takes each log from its first line to its last. Several may be on their way at once.

use std::sync::{Mutex, MutexGuard, OnceLock};

use cli::{Exit, Failure};
use lines::Input;
use logs::{Description, Log};
use pairs::{Aggregator, Budget, WhenFull};
use query::{Named, Names, Value};

use crate::append::Appender;
use crate::binding::bind;
use crate::columns::Block;
use crate::diagnostics::{BlockReport, Collector, Console, Findings, UsualSums};
use crate::output::Output;
use crate::sums::Sums;
use crate::worker::{Sink, Worker};
use crate::{Job, Mode};

/// What the logs of a run share.
pub(crate) struct Inputs<'a> {
    pub(crate) job: &'a Job,
    pub(crate) output: &'a Output,
    pub(crate) console: &'a Console,
    pub(crate) collector: Mutex<Collector>,
    pub(crate) budget: Budget,
    pub(crate) when_full: WhenFull<'a>,
    /// Made for the first log, since without `--sum` its layout decides the values.
    pub(crate) result: &'a OnceLock<Summing<'a>>,
}

/// The result that the logs are summed into.
pub(crate) struct Summing<'a> {
    pub(crate) names: Names,
    pub(crate) aggregator: Aggregator<'a>,
    usual_sums: Option<UsualSums>,
}

impl<'a> Inputs<'a> {
    /// Reads one log. An empty one has no findings.
    pub(crate) fn read(
        &self,
        mut input: Input,
        name: String,
        description: &Description,
        workers: &mut [Worker<'a>],
    ) -> Result<Option<Findings>, Failure> {
        let job = self.job;
        check_splittable(&input, &name, description)?;
        let Some(log) = Log::detect(&mut input, description)? else { return Ok(None) };
        if let Mode::Describe = job.mode {
            self.output.write(format!("{name}: {}", log.describe()).as_bytes())?;
            return Ok(None);
        }

        let usual = || query::values(log.usual_sums()).expect("a layout names its own fields");
        let values = job.values.clone().unwrap_or_else(usual);
        let mut plan = bind(job, &values, &log)?;
        plan.checks_text = input.encoding().is_none();
        let reader = log.reader(&plan.fields, matches!(job.mode, Mode::Append { .. }))?;
        let mut findings = Findings {
            file: name,
            sought: plan.sought.iter().map(|(_, sought)| sought.clone()).collect(),
            usual_sums: (job.values.is_none() && log.is_known()).then(|| UsualSums::of(&log)),
            numbered_names: log.numbered_names(&plan.field_names),
            ..Findings::default()
        };
        workers.iter_mut().for_each(|worker| worker.columns.follow(&plan));
        if log.is_known() {
            self.prepare_sinks(&log, &values, &findings, workers)?;
        }

        let work =
            |worker: &mut Worker<'_>, records: logs::Records<'_>, report: &mut BlockReport| {
                worker.work(Block { plan: &plan, records }, job.keeps_rejects(), report)
            };
        reader.for_each_block(input, workers, work, |report, first_line| {
            self.console.show_progress();
            self.collector().collect(report, first_line, &mut findings, self.console, self.output)
        })?;
        if findings.has_trouble() {
            findings.advice = log.advice();
        }
        Ok(Some(findings))
    }

    pub(crate) fn collector(&self) -> MutexGuard<'_, Collector> {
        self.collector.lock().expect("no worker panicked")
    }

    fn prepare_sinks(
        &self,
        log: &Log,
        values: &[Named<Value>],
        findings: &Findings,
        workers: &mut [Worker<'a>],
    ) -> Result<(), Failure> {
        match self.job.mode {
            Mode::Append { delimiter, with_header } => {
                let appender = Appender::new(log, &self.job.parts, delimiter)?;
                if with_header {
                    self.output
                        .write_header(&findings.file, appender.header(log, &self.job.parts))?;
                }
                workers.iter_mut().for_each(|worker| worker.sink = Sink::Append(appender.clone()));
            }
            Mode::Pairs { .. } | Mode::Report(..) => {
                let result = self.result_with(values, findings.usual_sums.clone())?;
                if let Some((first, ours)) =
                    result.usual_sums.as_ref().zip(findings.usual_sums.as_ref())
                {
                    ours.check_against(first, &findings.file)?;
                }
                for worker in
                    workers.iter_mut().filter(|worker| matches!(worker.sink, Sink::Nothing))
                {
                    worker.sink = Sink::Sums(Sums::new(result.aggregator.share()).into());
                }
            }
            Mode::Rejects | Mode::Describe => {}
        }
        Ok(())
    }

    /// The run's result, which has `values` unless an earlier log has given it others.
    pub(crate) fn result_with(
        &self,
        values: &[Named<Value>],
        usual_sums: Option<UsualSums>,
    ) -> Result<&'a Summing<'a>, Failure> {
        if let Some(result) = self.result.get() {
            return Ok(result);
        }
        let names = self.job.names(values)?;
        Ok(self.result.get_or_init(|| {
            let aggregator = Aggregator::new(&names.kinds(), self.budget, self.when_full);
            Summing { names, aggregator, usual_sums }
        }))
    }
}

/// Hadoop cuts a file at the byte of a line feed, which in some files ends no line.
fn check_splittable(input: &Input, name: &str, description: &Description) -> Result<(), Failure> {
    let kind = match input.transcoded_from() {
        _ if !description.ends_mid_file => return Ok(()),
        Some(encoding) => encoding.name(),
        None if input.is_compressed() => "compressed",
        None => return Ok(()),
    };
    let message = format!(
        "Hadoop cannot split {kind} text into lines, as in {name}: submit.sh --whole-files reads it"
    );
    Err(Failure::new(Exit::Data, message))
}
