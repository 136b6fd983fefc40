//! Turns a block of lines into keys and states.

use fields::Field;
use lines::{Index, Line};

use super::cell::{self, Cells};
use super::marks::{Census, Mark};
use crate::error::Flaw;
use crate::kinds::Kind;
use crate::layout::{Form, Layout};
use crate::stored::Stored;

/// What a block holds besides pairs.
#[derive(Default)]
pub(super) struct Findings {
    pub(super) lines: usize,
    pub(super) census: Census,
    pub(super) names: Vec<String>,
    /// What is wrong with the last of `lines`.
    pub(super) flaw: Option<Flaw>,
}

/// The kinds of the first line in `text` that is meant to be a pair. If it is none, [`Parser`] will
/// say why.
pub(super) fn first_kinds(text: &[u8]) -> Option<Vec<Kind>> {
    let mut index = Index::default();
    scan(&mut index, text);
    let line = index
        .lines(text)
        .find(|line| matches!(Mark::of(&text[line.start..line.end]), None | Some(Mark::Failure)))?;
    let kind = |number| cell::kind_of(Field::at(text, line.piece(number))).unwrap_or(Kind::SUM);
    Some(if line.marks.is_empty() {
        vec![Kind::SUM]
    } else {
        (1..=line.marks.len()).map(kind).collect()
    })
}

fn scan(index: &mut Index, text: &[u8]) {
    index.scan(text, b'\t');
}

pub(super) struct Parser<'a> {
    layout: &'a Layout,
    cells: Cells,
    index: Index,
    pub(super) stored: Stored,
}

impl<'a> Parser<'a> {
    pub(super) fn new(layout: &'a Layout) -> Self {
        Self {
            layout,
            cells: Cells::new(layout),
            index: Index::default(),
            stored: Stored::default(),
        }
    }

    /// Sets `stored` to the pairs of `text`. It is of no use if there is a flaw.
    pub(super) fn parse(&mut self, text: &[u8]) -> Findings {
        scan(&mut self.index, text);
        let narrow =
            (self.layout.first_form == Form::Narrow).then(|| self.parse_as(Form::Narrow, text));
        narrow.filter(|it| it.flaw.is_none()).unwrap_or_else(|| self.parse_as(Form::Wide, text))
    }

    #[inline(always)]
    fn parse_as(&mut self, form: Form, text: &[u8]) -> Findings {
        let Self { layout, cells, index, stored } = self;
        stored.reset(layout, form);
        let mut findings = Findings::default();
        for line in index.lines(text) {
            findings.lines += 1;
            let size = stored.states.len();
            let read = match form {
                _ if line.marks.len() != layout.kinds.len() || line.marks.is_empty() => Err(None),
                Form::Narrow => read_integers(text, &line, stored),
                Form::Wide => read_cells(text, &line, stored, layout, cells),
            };
            if let Err(column) = read {
                stored.states.truncate(size);
                findings.flaw = findings.note_mark(text, &line, layout, column).err();
                if findings.flaw.is_some() {
                    break;
                }
            } else {
                stored.keys.push(Field::at(text, line.piece(0)));
                findings.census.ends_in_a_pair = line.end == text.len();
            }
        }
        findings.census.pairs = stored.keys.len() as u64;
        findings
    }
}

/// The error is the column that could not be read.
type Read = Result<(), Option<usize>>;

#[inline(always)]
fn read_integers(text: &[u8], line: &Line<'_>, stored: &mut Stored) -> Read {
    for column in 0..line.marks.len() {
        let integer = Field::at(text, line.piece(column + 1)).integer().ok_or(Some(column))?;
        stored.states.push(integer.to_le_bytes());
    }
    Ok(())
}

fn read_cells(
    text: &[u8],
    line: &Line<'_>,
    into: &mut Stored,
    layout: &Layout,
    cells: &Cells,
) -> Read {
    let (state, members) = into.push_state();
    layout.cells.iter().try_for_each(|cell| {
        let text = Field::at(text, line.piece(cell.column + 1));
        cells.read(cell, text, state, members).ok_or(Some(cell.column))
    })
}

impl Findings {
    /// Takes note of a line that is not a pair, because of `column` or else its number of tabs.
    #[cold]
    fn note_mark(
        &mut self,
        text: &[u8],
        line: &Line<'_>,
        layout: &Layout,
        column: Option<usize>,
    ) -> Result<(), Flaw> {
        let census = &mut self.census;
        match (Mark::of(&text[line.start..line.end]), column, line.marks.len()) {
            (Some(Mark::Blank), ..) => {}
            (Some(Mark::Names(names)), ..) => {
                census.names_lines += 1;
                self.names.push(names);
            }
            (Some(Mark::End(count)), ..) => {
                census.end_marks += 1;
                census.promised_pairs = census.promised_pairs.saturating_add(count);
            }
            (Some(Mark::Failure), ..) => return Err(Flaw::FailureMark),
            (None, Some(column), _) => {
                let text = Field::at(text, line.piece(column + 1));
                return Err(cell::diagnose(&layout.cells[column], text));
            }
            (None, None, 0) => return Err(Flaw::NoTab),
            (None, None, found) => {
                return Err(Flaw::OtherWidth { found, expected: layout.kinds.len() });
            }
        }
        Ok(())
    }
}
