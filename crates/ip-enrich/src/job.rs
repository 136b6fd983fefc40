//! What the user asked for, checked, and joined with what Hadoop says. No log has been read yet.

use std::path::{Path, PathBuf};

use cli::{Exit, Failure};
use fields::FieldName;
use hadoop::{Adapter, Task};
use jiff::tz::TimeZone;
use lines::ReadOptions;
use logs::{Description, Start};
use query::{Extract, Filter, Named, Names, Operand, Part, Term, Value};

use crate::Args;
use crate::diagnostics::{self, Findings, MaxBad, Scope};
use crate::mode::Mode;

/// The checked configuration.
pub struct Job {
    /// What is written.
    pub mode: Mode,
    pub(crate) files: Vec<PathBuf>,
    pub(crate) read_options: ReadOptions,
    pub(crate) description: Description,
    pub(crate) ip: Option<Operand>,
    pub(crate) time: Option<Operand>,
    pub(crate) time_zone: TimeZone,
    pub(crate) log_zone: Option<TimeZone>,

    pub(crate) extracts: Vec<Extract>,
    pub(crate) filters: Vec<Filter>,
    /// The key, or what is appended.
    pub(crate) parts: Vec<Named<Part>>,
    /// `None` for the log's usual sums. A job that appends has an empty list.
    pub(crate) values: Option<Vec<Named<Value>>>,

    pub(crate) drops_invalid_ip: bool,
    max_bad: Option<MaxBad>,
    pub(crate) rejects_file: Option<PathBuf>,

    pub(crate) databases: cli::DatabaseFlags,
    pub(crate) resources: cli::Resources,
    pub(crate) is_quiet: bool,
    pub(crate) task: Option<Task>,
}

impl Job {
    /// Checks all that can be checked without a log or a database.
    pub fn new(args: Args, task: Option<Task>) -> Result<Self, Failure> {
        check_flags(&args, task.is_some())?;
        let mode = match args.format {
            _ if args.describe => Mode::Describe,
            _ if args.writes_rejects() => Mode::Rejects,
            _ if args.append.is_some() => Mode::Append {
                delimiter: args.output_delimiter.filter(|&delimiter| delimiter != b'\t'),
                with_header: args.names,
            },
            Some(format) => Mode::Report(format, args.report),
            None => Mode::Pairs { with_names: args.names },
        };
        let usual_parts = || query::parts("part:region").expect("the word is ours");
        let extracted =
            |name| args.extracts.iter().any(|it| it.name == name).then(|| Operand::named(name));
        let mut job = Self {
            description: Description::default(),
            read_options: ReadOptions {
                encoding: args.log.encoding,
                skips_holes: args.log.skips_holes(),
                ..ReadOptions::default()
            },
            files: args.files,
            ip: args.ip.or_else(|| extracted("ip")),
            time: args.time.or_else(|| extracted("time")),
            time_zone: args.time_zone,
            log_zone: args.log_zone,
            extracts: args.extracts,
            filters: args.filters,
            values: if args.append.is_some() { Some(Vec::new()) } else { args.sum },
            parts: args.append.flatten().or(args.by).unwrap_or_else(usual_parts),
            drops_invalid_ip: args.drop_invalid_ip,
            max_bad: args.max_bad,
            rejects_file: args.rejects.filter(|_| !matches!(mode, Mode::Rejects)),
            databases: args.databases,
            resources: args.resources,
            is_quiet: args.quiet,
            mode,
            task,
        };
        job.description = job.completed(args.log.description());
        if let Some(values) = &job.values {
            job.names(values)?;
        }
        Ok(job)
    }

    /// The columns of the result, once its `values` are known.
    pub fn names(&self, values: &[Named<Value>]) -> Result<Names, Failure> {
        let names = Names { parts: self.parts.clone(), values: values.to_vec() };
        match (&self.mode, names.repeated()) {
            (Mode::Report(_, flags), _) => report::check(&names, flags)?,
            (Mode::Pairs { with_names: true }, Some(name)) => {
                let message = format!("two columns are named `{name}`: rename one with NAME=");
                return Err(Failure::new(Exit::Usage, message));
            }
            _ => {}
        }
        Ok(names)
    }

    /// Fails if what was found in the logs must fail the job.
    pub fn judge(&self, logs: &[Findings], scope: Scope) -> Result<(), Failure> {
        // Hadoop would throw away the very records that `--rejects -` was to show.
        let shows_all = matches!(self.mode, Mode::Rejects) && scope == Scope::Split;
        let usual = if shows_all { MaxBad::Percent(100.0) } else { MaxBad::Usual };
        diagnostics::judge(logs, self.max_bad.unwrap_or(usual), scope)
    }

    /// Whether the job opens a database.
    pub fn needs_database(&self) -> bool {
        !self.region_parts().is_empty()
    }

    pub(crate) fn region_parts(&self) -> Vec<region::Part> {
        self.all_parts().filter_map(Part::region).collect()
    }

    pub(crate) fn adapter(&self) -> Option<Adapter> {
        self.task.as_ref()?.adapter
    }

    pub(crate) fn keeps_rejects(&self) -> bool {
        self.rejects_file.is_some() || matches!(self.mode, Mode::Rejects)
    }

    /// Whether it copies no line of the logs, either to the result or to the rejects.
    pub(crate) fn only_sums(&self) -> bool {
        matches!(self.mode, Mode::Pairs { .. } | Mode::Report(..)) && !self.keeps_rejects()
    }

    /// The parts of the key, the filters and the values.
    pub(crate) fn all_parts(&self) -> impl Iterator<Item = &Part> {
        let of_values = self.values.iter().flatten().filter_map(|value| value.part());
        let of_filters = self.filters.iter().map(|filter| &filter.part);
        self.parts.iter().map(|part| &part.content).chain(of_filters).chain(of_values)
    }

    /// Adds to what the log's own flags say. Of the query, only the use of a name counts.
    fn completed(&self, flags: Description) -> Description {
        let terms = self.values.iter().flatten().flat_map(|value| value.terms());
        let operands = (self.all_parts().filter_map(Part::operand))
            .chain(terms.filter_map(Term::operand))
            .chain(self.extracts.iter().map(|extract| &extract.operand))
            .chain(self.ip.iter().chain(&self.time));
        let is_extracted =
            |name: &String| self.extracts.iter().any(|extract| extract.name == *name);
        let names_used = operands.filter_map(|operand| match &operand.field {
            FieldName::Name(name) if !is_extracted(name) => Some(name.clone()),
            _ => None,
        });
        let ip = self.ip.as_ref().map(|ip| self.origin(ip));
        let split = self.task.as_ref().filter(|_| self.files.is_empty());
        Description {
            ip: ip.map(|ip| ip.field.clone()),
            ip_has_steps: ip.is_some_and(|ip| !ip.steps.is_empty()),
            time: self.time.as_ref().map(|time| self.origin(time).field.clone()),
            names_used: names_used.collect(),
            has_keys: split.is_some_and(|task| task.has_keys),
            start: match split {
                Some(task) if task.starts_mid_file => Start::MidFile { head: None },
                _ => Start::OfFile,
            },
            ends_mid_file: split.is_some(),
            is_live: matches!(self.mode, Mode::Append { .. }),
            keeps_rejects: self.keeps_rejects() || matches!(self.mode, Mode::Describe),
            ..flags
        }
    }

    /// The operand on a field of the log itself that `operand` comes from, through any extracts.
    fn origin<'a>(&'a self, operand: &'a Operand) -> &'a Operand {
        self.extracts.iter().rev().fold(operand, |operand, extract| {
            if operand.is_called(&extract.name) { &extract.operand } else { operand }
        })
    }
}

fn check_flags(args: &Args, is_task: bool) -> Result<(), Failure> {
    let is_meant_as_parts = |word: &&str| {
        query::parts(word).is_ok_and(|parts| parts.iter().any(|part| part.operand().is_none()))
            && !Path::new(word).exists()
    };
    let message = if let Some(None) = args.append
        && let Some(parts) = args.files.iter().filter_map(|it| it.to_str()).find(is_meant_as_parts)
    {
        format!("there is no file {parts}: for the parts, write --append={}", cli::quote(parts))
    } else if is_task && args.rejects.is_some() && !args.writes_rejects() {
        "under Hadoop a local file vanishes with its task: `--rejects -` makes the malformed \
         records the job's output"
            .into()
    } else if is_task && args.format.is_some() {
        "a task sees only a part of the input, so it cannot finish a report: give --format to \
         traffic-report"
            .into()
    } else if args.format.is_none() && args.report != report::Flags::default() {
        "--top, --per and their kin lay out a report: add --format table, or give them to \
         traffic-report"
            .into()
    } else {
        return Ok(());
    };
    Err(Failure::new(Exit::Usage, message))
}
