//! Addresses and networks from the arguments or from standard input.

use std::borrow::Cow;
use std::io::Write;
use std::net::IpAddr;
use std::path::Path;
use std::thread;

use cli::{Exit, Failure};
use fearless_simd::{Level, dispatch};
use fields::{Field, address};
use lines::{Index, Input, Progress, ReadOptions};
use region::{Addresses, Databases, Describer, Description};

use crate::printer::Printer;
use crate::stop::Stop;

/// More would only wait for the one that writes the output.
const MAX_THREADS: usize = 4;

/// Addresses that are described together: so few that their descriptions stay in the cache.
const BATCH: usize = 256;

/// An argument or a line, without its padding.
#[derive(Clone, Copy)]
struct Question<'a> {
    text: &'a str,
    address: Option<IpAddr>,
    /// For the message if it is neither an address nor a network.
    position: u64,
}

impl<'a> Question<'a> {
    /// `address` is given where a quicker parser has found it.
    fn new(text: &'a str, address: Option<IpAddr>, position: u64) -> Self {
        let text = text.trim();
        let address = address.or_else(|| address::parse(text.as_bytes(), region::is_local));
        Self { text, address, position }
    }
}

/// The outcome of some lookups.
#[derive(Default)]
struct Answers {
    lines: Vec<u8>,
    invalid: Invalid,
}

/// Texts that are not addresses. They are `未知`, and fail the run at its end.
#[derive(Default)]
struct Invalid {
    count: u64,
    /// Its position, and an excerpt.
    first: Option<(u64, String)>,
}

pub fn look_up_arguments(
    databases: &Databases,
    arguments: &[String],
    printer: &Printer,
    out: &mut impl Write,
) -> Result<(), Stop> {
    let mut answers = Answers::default();
    let questions =
        Vec::from_iter(arguments.iter().zip(1..).map(|(text, at)| Question::new(text, None, at)));
    answers.add(&mut databases.describer(), printer, &questions)?;
    out.write_all(&answers.lines)?;
    answers.invalid.verdict("argument")
}

pub fn look_up_stdin(
    databases: &Databases,
    printer: &Printer,
    out: &mut (impl Write + Send),
) -> Result<(), Stop> {
    let options = ReadOptions { skips_holes: true, ..ReadOptions::default() };
    let input = Input::open(Path::new("-"), options, &Progress::default())?;
    let threads = thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
    let describer = databases.describer();
    let mut workers = Vec::from_iter((0..threads).map(|_| (describer.clone(), Index::default())));
    let work = |(describer, index): &mut (Describer, Index),
                block: &[u8],
                answers: &mut Answers| {
        let block =
            str::from_utf8(block).map_or_else(|_| String::from_utf8_lossy(block), Cow::from);
        index.scan(block.as_bytes(), b'\n');
        let mut questions = Vec::new();
        dispatch!(Level::new(), simd => for (line, at) in index.lines(block.as_bytes()).zip(0..) {
            let address = address::parse_plain(simd, Field::at(block.as_bytes(), line.piece(0)));
            questions.push(Question::new(&block[line.piece(0)], address, at));
        });
        let count = questions.len();
        questions.retain(|question| !question.text.is_empty());
        questions.chunks(BATCH).try_for_each(|batch| answers.add(describer, printer, batch))?;
        Ok::<_, Stop>(count)
    };
    let mut invalid = Invalid::default();
    lines::for_each_block(input, &mut workers, work, |answers, first_line| {
        out.write_all(&answers.lines)?;
        answers.lines.clear();
        let Invalid { count, first } = std::mem::take(&mut answers.invalid);
        invalid.count += count;
        invalid.first = invalid.first.take().or(first.map(|(at, text)| (first_line + at, text)));
        // Someone who types addresses is waiting for the answers so far.
        Ok(out.flush()?)
    })?;
    invalid.verdict("line")
}

impl Answers {
    fn add(
        &mut self,
        describer: &mut Describer,
        printer: &Printer,
        questions: &[Question],
    ) -> Result<(), region::Error> {
        let addresses = Vec::from_iter(questions.iter().filter_map(|question| question.address));
        let descriptions = describer.describe_all(&addresses)?;
        let mut descriptions = descriptions.iter();
        for &Question { text, address, position } in questions {
            if let Some(description) = address.and_then(|_| descriptions.next()) {
                printer.address(&mut self.lines, text, description);
            } else if let Ok(network) = text.parse() {
                for range in describer.ranges(network) {
                    let range = range?;
                    let Addresses { family, first, last } = range.addresses;
                    let ends = format!("{}-{}", family.address(first), family.address(last));
                    printer.address(&mut self.lines, &ends, &range.description);
                }
            } else {
                self.invalid.count += 1;
                self.invalid
                    .first
                    .get_or_insert_with(|| (position, fields::excerpt(text.as_bytes())));
                printer.address(&mut self.lines, text, &Description::default());
            }
        }
        Ok(())
    }
}

impl Invalid {
    fn verdict(self, unit: &str) -> Result<(), Stop> {
        let Some((position, excerpt)) = self.first else { return Ok(()) };
        let mut message =
            format!("{unit} {position}, {excerpt}, is not an IP address or a network");
        if self.count > 1 {
            message += &format!(" (the first of {})", self.count);
        }
        Err(Failure::new(Exit::Data, message).into())
    }
}
