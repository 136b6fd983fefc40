//! Reads files of pairs, and merges them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use lines::{Input, Progress, ReadOptions, for_each_block};

use super::marks::{COLUMNS_FILE, Census};
use super::parse::{Findings, Parser, first_kinds};
use crate::aggregator::{Aggregator, Budget, WhenFull};
use crate::error::Error;
use crate::kinds::Kind;
use crate::totals::Totals;

/// A key is part of a record of at most 16 MiB, and escaping can double it.
const LONGEST_PAIR: usize = 33 << 20;

/// Merges the pairs in `paths`, which are files and directories, or else on standard input.
///
/// Nothing is skipped: it is an error if a line is neither a pair nor a mark, if pairs differ in
/// their kinds or names, or if an input that has a names line is not whole.
pub fn read(paths: &[PathBuf], budget: Budget) -> Result<Totals, Error> {
    Reader { budget, checks_ends: true, names: None }.read(paths)
}

/// Does what [`read`] does, for an input that is one of several among which the lines were dealt
/// out, as a combiner's or a reducer's is. Its end marks say nothing about it.
pub fn read_shuffled(paths: &[PathBuf], budget: Budget) -> Result<Totals, Error> {
    Reader { budget, checks_ends: false, names: None }.read(paths)
}

struct Reader {
    budget: Budget,
    checks_ends: bool,
    /// The first names, after the name of their input.
    names: Option<(String, String)>,
}

impl Reader {
    fn read(mut self, paths: &[PathBuf]) -> Result<Totals, Error> {
        let (budget, checks_ends) = (self.budget, self.checks_ends);
        let names_only = columns_files(paths)?.into_iter().map(|path| open(&path, budget));
        let mut totals = self.merge(names_only, &[], false)?;
        let mut inputs = lines::expand(paths)?.into_iter().map(|path| open(&path, budget));
        // The kinds are those of the first pair. The inputs before it can only hold marks.
        while let Some(mut input) = inputs.next().transpose()? {
            let kinds = kinds_of(&mut input)?;
            let rest = inputs.by_ref().take(if kinds.is_empty() { 0 } else { usize::MAX });
            totals = self.merge([Ok(input)].into_iter().chain(rest), &kinds, checks_ends)?;
        }
        Ok(Totals { names: self.names.map(|(_, names)| names), ..totals })
    }

    fn merge(
        &mut self,
        inputs: impl Iterator<Item = Result<Input, Error>>,
        kinds: &[Kind],
        checks_ends: bool,
    ) -> Result<Totals, Error> {
        let aggregator = Aggregator::new(kinds, self.budget, WhenFull::Spill);
        let worker = |_| (Parser::new(&aggregator.layout), aggregator.share());
        let mut workers: Vec<_> = (0..self.budget.threads).map(worker).collect();
        for input in inputs {
            let input = input?;
            let (name, mut census) = (input.name().to_owned(), Census::default());
            for_each_block(
                input,
                &mut workers,
                |(parser, share), text, findings: &mut Findings| {
                    *findings = parser.parse(text);
                    if findings.flaw.is_none() {
                        share.add_stored(&parser.stored)?;
                    }
                    Ok(findings.lines)
                },
                |findings, first_line| {
                    census.add(&findings.census);
                    findings.names.drain(..).try_for_each(|names| self.agree(&name, names))?;
                    findings.flaw.take().map_or(Ok(()), |flaw| {
                        let line = first_line + findings.lines as u64 - 1;
                        Err(Error::Line { name: name.clone(), line, flaw })
                    })
                },
            )?;
            if checks_ends && census.shows_a_cut() {
                return Err(Error::Cut { name });
            }
        }
        aggregator.finish(workers.into_iter().map(|(_, share)| share))
    }

    fn agree(&mut self, name: &str, names: String) -> Result<(), Error> {
        let first = self.names.get_or_insert_with(|| (name.into(), names.clone()));
        if first.1 == names {
            return Ok(());
        }
        let (first_name, first_names) = first.clone();
        Err(Error::NamesDiffer { name: name.into(), names, first_name, first_names })
    }
}

fn open(path: &Path, budget: Budget) -> Result<Input, Error> {
    let usual = ReadOptions::default();
    let largest_window = usual.largest_window.max(budget.memory / 2);
    let lead = ReadOptions::LONG_LEAD;
    let options = ReadOptions { longest_line: LONGEST_PAIR, largest_window, lead, ..usual };
    Ok(Input::open(path, options, &Progress::default())?)
}

/// The kinds of the input's first pair, or none if it has no pair.
fn kinds_of(input: &mut Input) -> Result<Vec<Kind>, Error> {
    while let searched = input.ahead().len()
        && input.read_ahead()?
    {
        if let Some(kinds) = first_kinds(&input.ahead()[searched..]) {
            return Ok(kinds);
        }
    }
    Ok(Vec::new())
}

/// The files of names in the directories among `paths`, and in those below that hold pairs.
///
/// A directory without any sign of a job is refused: a copy that failed must not be an empty day.
fn columns_files(paths: &[PathBuf]) -> Result<BTreeSet<PathBuf>, Error> {
    let mut files = BTreeSet::new();
    for path in paths.iter().filter(|path| *path != "-" && path.is_dir()) {
        let parts = lines::expand(std::slice::from_ref(path))?;
        if parts.is_empty() && !["_SUCCESS", COLUMNS_FILE].iter().any(|it| path.join(it).exists()) {
            return Err(Error::NoParts { name: path.display().to_string() });
        }
        let directories = parts.iter().filter_map(|part| part.parent()).chain([path.as_path()]);
        files.extend(directories.map(|directory| directory.join(COLUMNS_FILE)));
    }
    files.retain(|file| file.exists());
    Ok(files)
}
