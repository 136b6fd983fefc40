//! The W3C's extended log format, as IIS and CloudFront write it. Each `#Fields` line names the rows
//! after it.

use std::sync::Arc;

use fields::Span;
use lines::{Index, Line};
use memchr::{memchr2, memmem, memrchr2};

use crate::block::{BATCH, Block, Entry, without_bom, without_key};
use crate::column::{Column, FieldId};
use crate::cut::{Cells, Cutter, Delimiter, Quotes};
use crate::error::FieldError;
use crate::format::{Facts, Format, Naming, Order, Row, Shape, Splitter};
use crate::found::{Event, Found};
use crate::heading::Heading;
use crate::misfit::Misfit;

const DIRECTIVE: &str = "#Fields:";

/// The names that `combined` has, each with the fields that can give it.
const USUAL_NAMES: [(&str, &[&str]); 9] = [
    ("ip", &["c-ip"]),
    ("user", &["cs-username"]),
    ("method", &["cs-method"]),
    ("host", &["cs-host", "x-host-header", "cs(Host)"]),
    ("path", &["cs-uri-stem", "cs-uri"]),
    ("status", &["sc-status"]),
    ("bytes", &["sc-bytes"]),
    ("referer", &["cs(Referer)"]),
    ("agent", &["cs(User-Agent)"]),
];

pub(crate) fn format() -> Arc<dyn Format> {
    Arc::new(W3c(Facts {
        naming: Naming::Directives(DIRECTIVE),
        usual_sums: "count,bytes",
        shape: Shape::Cells { delimiter: None },
        times_are_utc: true,
        ..Facts::named("w3c")
    }))
}

#[derive(Debug)]
struct W3c(Facts);

impl Format for W3c {
    fn facts(&self) -> &Facts {
        &self.0
    }

    fn rows(&self, sample: Block<'_>, heading: &Heading) -> Vec<Row> {
        let (mut index, mut cells, text) = (Index::default(), Cells::default(), sample.text);
        let (cutter, mut names, mut rows) =
            (cutter(heading), names_in(&heading.first_directive), Vec::new());
        cutter.scan(&mut index, text, false);
        for entry in sample.entries(&index, false) {
            let line = &text[entry.range()];
            if line.starts_with(DIRECTIVE.as_bytes()) {
                names = names_in(line);
            } else if !line.starts_with(b"#") {
                let fit = split(&cutter, text, &entry.line, names.len(), &mut cells);
                rows.push(Row { labels: names.clone(), ..Row::new(text, line, &cells, fit) });
            }
        }
        rows
    }

    fn aliases(&self, label: &str) -> Vec<&'static str> {
        let is_it = |field: &&str| field.eq_ignore_ascii_case(label);
        USUAL_NAMES
            .iter()
            .filter(|(_, fields)| fields.iter().any(is_it))
            .map(|(name, _)| *name)
            .collect()
    }

    fn splitter<'a>(&'a self, order: Order<'a>) -> Result<Box<dyn Splitter + 'a>, FieldError> {
        Ok(Box::new(order))
    }
}

fn names_in(directive: &[u8]) -> Vec<String> {
    let names = String::from_utf8_lossy(directive.get(DIRECTIVE.len()..).unwrap_or_default());
    names.split_ascii_whitespace().take(Row::WIDEST).map(String::from).collect()
}

/// Between tabs, a cell may be empty or hold spaces.
fn cutter(heading: &Heading) -> Cutter {
    let delimiter =
        if heading.has_tabs { Delimiter::Exactly(b"\t".into()) } else { Delimiter::Blanks };
    Cutter { delimiter, has_quoting: true }
}

/// Cuts any row that should have `width` cells.
fn split(
    cutter: &Cutter,
    text: &[u8],
    line: &Line<'_>,
    width: usize,
    cells: &mut Cells,
) -> Result<(), Misfit> {
    cutter.split(text, line, false, cells)?;
    while cells.spans.len() > width && cells.spans.pop_if(|it| it.range().is_empty()).is_some() {}
    match cells.spans.len() {
        _ if width == 0 => Err(Misfit::Other("has no #Fields line above it")),
        found if found != width => Err(Misfit::Width { found, expected: width }),
        _ => Ok(()),
    }
}

/// Where the wanted fields are under one directive.
struct Section {
    names: Vec<String>,
    /// For each, the cell that begins it and the one that ends it: a time is a date and a clock.
    cells: Vec<Option<[usize; 2]>>,
}

impl Section {
    fn new(directive: &[u8], wanted: &[FieldId]) -> Self {
        let names = names_in(directive);
        let find = |name: &str| names.iter().position(|it| it.eq_ignore_ascii_case(name));
        let cells = wanted.iter().map(|field| {
            let name = field.member()?;
            let usual = USUAL_NAMES.iter().filter(|(usual, _)| *usual == name).flat_map(|it| it.1);
            let cell = [&name].into_iter().chain(usual).find_map(|name| find(name));
            match (find("date"), find("time")) {
                (Some(date), Some(time))
                    if field.is_time && [Some(date), Some(time)].contains(&cell) =>
                {
                    Some([date, time])
                }
                (Some(date), None) if field.is_time && name == "time" => Some([date; 2]),
                _ => cell.map(|cell| [cell; 2]),
            }
        });
        Self { cells: cells.collect(), names }
    }

    /// Whether each wanted field is one stretch of a line that is not odd.
    fn has_columns(&self, quotes: Quotes) -> bool {
        let is_one = |&[first, last]: &[usize; 2]| {
            first == last || first + 1 == last && quotes == Quotes::None
        };
        self.cells.iter().flatten().all(is_one)
    }
}

impl Order<'_> {
    /// Reads any line.
    fn read(
        &self,
        cutter: &Cutter,
        text: &[u8],
        entry: &Entry<'_>,
        section: &mut Section,
        found: &mut Found,
    ) {
        let (bytes, width) = (&text[entry.range()], section.names.len());
        if bytes.starts_with(DIRECTIVE.as_bytes()) {
            *section = Section::new(bytes, &self.wanted);
            if section.names != self.heading.header_names() {
                found.events.push((entry.number, Event::Redescribed));
            }
            return;
        } else if matches!(bytes.trim_ascii_start(), [] | [b'#', ..]) {
            return;
        } else if let Err(misfit) = split(cutter, text, &entry.line, width, &mut found.cells) {
            return found.misfits.push((entry.place(), misfit));
        }
        if self.whole_records {
            found.keep_cells(width);
        }
        found.push(entry, |wanted, cells| match section.cells[wanted] {
            None => Span::ABSENT,
            Some([only, same]) if only == same => cells.spans[only],
            Some(both) => join(text, both.map(|at| cells.spans[at]), cells),
        });
    }
}

impl Splitter for Order<'_> {
    fn split(&self, block: Block<'_>, index: &mut Index, found: &mut Found) {
        let text = block.text;
        let cutter = cutter(self.heading);
        let quotes = cutter.scan(index, text, block.has_keys);
        let mut section = Section::new(block.directive, &self.wanted);
        let mut entries = block.entries(index, false);
        let mut room = [Entry::default(); BATCH];
        while let Some(mut batch) = entries.next_batch(&mut room) {
            while !batch.is_empty() {
                let is_plain = |entry: &&Entry<'_>| {
                    !entry.is_odd
                        && entry.line.marks.len() + 1 == section.names.len()
                        && text.get(entry.line.start) > Some(&b'#')
                };
                let takes_pieces = !self.whole_records && section.has_columns(quotes);
                let count =
                    if takes_pieces { batch.iter().take_while(is_plain).count() } else { 0 };
                let plain;
                (plain, batch) = batch.split_at(count);
                found.push_all(plain, |wanted, cells, spans| match section.cells[wanted] {
                    None => spans.extend(plain.iter().map(|_| Span::ABSENT)),
                    Some([only, same]) if only == same => {
                        Cutter::pieces(text, plain, Column::At(only), quotes, cells, spans);
                    }
                    Some([date, clock]) => {
                        spans.extend(plain.iter().map(|Entry { line, .. }| {
                            Span::from(line.piece(date).start..line.piece(clock).end)
                        }))
                    }
                });
                if let Some(entry) = batch.split_off_first() {
                    self.read(&cutter, text, entry, &mut section, found);
                }
            }
        }
        found.line_count = entries.count as usize;
    }

    fn last_directive<'a>(&self, block: Block<'a>) -> Option<&'a [u8]> {
        let (mut rest, mut last, finder) = (block.text, None, memmem::Finder::new(DIRECTIVE));
        while let Some(at) = finder.find(rest) {
            let start = memrchr2(b'\n', b'\r', &rest[..at]).map_or(0, |end| end + 1);
            let end = memchr2(b'\n', b'\r', &rest[at..]).map_or(rest.len(), |end| at + end);
            let line = without_bom(&rest[start..end]);
            let line = if block.has_keys { without_key(line) } else { line };
            last = Some(line).filter(|line| line.starts_with(DIRECTIVE.as_bytes())).or(last);
            rest = &rest[end..];
        }
        last
    }
}

/// The date and the clock as one text. Mostly they stand side by side already.
#[inline(always)]
fn join(text: &[u8], [date, clock]: [Span; 2], cells: &mut Cells) -> Span {
    if date.end + 1 == clock.start && clock.end as usize <= text.len() {
        return Span { start: date.start, end: clock.end };
    }
    let whole = [date, clock].map(|span| cells.field(text, span).bytes()).join(&b' ');
    cells.keep(text, |out| out.extend_from_slice(&whole))
}
