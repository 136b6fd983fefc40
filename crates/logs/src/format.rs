//! What each kind of log has to provide.

use std::fmt::Debug;

use fields::{Notation, address, is_missing, time};
use lines::Index;

use crate::block::Block;
use crate::column::{Column, FieldId};
use crate::cut::Cells;
use crate::error::FieldError;
use crate::found::Found;
use crate::heading::Heading;
use crate::misfit::Misfit;

/// A kind of log.
pub(crate) trait Format: Debug + Send + Sync {
    fn facts(&self) -> &Facts;

    /// All the cells of each line in a sample. It is for looking at a log, and need not be fast.
    fn rows(&self, sample: Block<'_>, heading: &Heading) -> Vec<Row>;

    /// Whether the fields that the format names look like what they are, but for `ip`, which
    /// detection checks itself. [`Misfit::Other`] says that the row is not of this kind at all.
    fn check_looks(&self, _row: &Row) -> Result<(), Misfit> {
        Ok(())
    }

    /// The other names of a cell that has this [label](Row::labels).
    fn aliases(&self, _label: &str) -> Vec<&'static str> {
        Vec::new()
    }

    /// How the field in `column` writes numbers.
    fn notation(&self, _column: Column) -> Notation {
        Notation::Plain
    }

    fn splitter<'a>(&'a self, order: Order<'a>) -> Result<Box<dyn Splitter + 'a>, FieldError>;
}

/// Cuts blocks into records, for one job on one log.
pub(crate) trait Splitter: Sync {
    /// Adds the lines of `block` to `found`. `index` is memory to work in.
    fn split(&self, block: Block<'_>, index: &mut Index, found: &mut Found);

    /// The last line of `block` that names the fields of the lines after it. Only formats whose
    /// names come from [`Naming::Directives`] are asked.
    fn last_directive<'a>(&self, _block: Block<'a>) -> Option<&'a [u8]> {
        None
    }
}

/// What a job asks of a splitter.
pub(crate) struct Order<'a> {
    pub(crate) wanted: Vec<FieldId>,
    /// Whether every cell must be kept, for writing the record again.
    pub(crate) whole_records: bool,
    pub(crate) heading: &'a Heading,
}

/// What is true of every log in a format.
#[derive(Clone, Debug)]
pub(crate) struct Facts {
    pub(crate) name: &'static str,
    /// The format's own names. Of several for one column, the first is the one to show.
    pub(crate) names: Vec<(String, Column)>,
    /// Added to the message about a name that the format lacks.
    pub(crate) note_on_names: &'static str,
    pub(crate) naming: Naming,
    pub(crate) width: Width,
    /// What a job sums unless it is told, in the words of `--sum`, if the log has those fields.
    pub(crate) usual_sums: &'static str,
    pub(crate) shape: Shape,
    pub(crate) times_are_utc: bool,
    /// Whether a log may be taken for this format without a flag.
    pub(crate) is_recognised: bool,
}

impl Facts {
    /// The facts of a format that says nothing but its name.
    pub(crate) fn named(name: &'static str) -> Self {
        Self {
            name,
            names: Vec::new(),
            note_on_names: "",
            naming: Naming::Fixed,
            width: Width::Any,
            usual_sums: "count",
            shape: Shape::WholeLine,
            times_are_utc: false,
            is_recognised: true,
        }
    }

    /// The same, with these names for the first cells. An empty name is none.
    pub(crate) fn with_names(mut self, names: &[&str]) -> Self {
        let named = names.iter().enumerate().filter(|(_, name)| !name.is_empty());
        self.names.extend(named.map(|(index, name)| (name.to_string(), Column::At(index))));
        self
    }

    /// The column that the format calls exactly `name`.
    pub(crate) fn column(&self, name: &str) -> Option<Column> {
        self.names.iter().find(|(own, _)| own == name).map(|&(_, column)| column)
    }
}

/// Where a log's names may come from, besides the format and `--columns`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Naming {
    /// From nowhere.
    Fixed,
    /// From a header, if there is one.
    Header,
    /// From lines that begin with this, each of which names the fields up to the next.
    Directives(&'static str),
    /// From each line itself.
    Members,
}

/// How many cells a record has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Width {
    Exactly(usize),
    /// A record may lack any later ones.
    AtLeast(usize),
    /// As many as the header or the job says.
    Any,
}

/// How a record is written when parts are appended to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// As its cells.
    Cells {
        /// What a line is cut at, unless it is [irregular](crate::Records::irregular).
        delimiter: Option<u8>,
    },
    /// As cells between tabs, with a row for each row and `\N` for an empty part.
    Hive,
    /// As one cell.
    WholeLine,
    /// As an object with further members.
    Json,
}

/// A line of a sample, as one format reads it.
#[derive(Clone, Debug)]
pub(crate) struct Row {
    pub(crate) text: Vec<u8>,
    /// Without their padding. A line that does not fit has those that could be told.
    pub(crate) cells: Vec<Vec<u8>>,
    /// The cells' names, where they come from the line itself or from a directive.
    pub(crate) labels: Vec<String>,
    pub(crate) fit: Result<(), Misfit>,
}

impl Row {
    /// No log has so many fields, and junk may have millions.
    pub(crate) const WIDEST: usize = 10_000;

    /// The row of `line`, which was cut from `text` into `cells`.
    pub(crate) fn new(text: &[u8], line: &[u8], cells: &Cells, fit: Result<(), Misfit>) -> Self {
        let cells = cells.trimmed(text).take(Self::WIDEST).map(Vec::from).collect();
        Self { text: line.into(), cells, labels: Vec::new(), fit }
    }

    /// The cell at `index`, or no text.
    pub(crate) fn cell(&self, index: usize) -> &[u8] {
        self.cells.get(index).map_or(&[], Vec::as_slice)
    }

    /// Checks that `column` holds an address. It may be empty if no other cell has one either.
    pub(crate) fn check_address(&self, column: Option<Column>) -> Result<(), Misfit> {
        let has_none = || !self.cells.iter().any(|cell| address::is_address(cell));
        self.check(column, "an address", |it| {
            address::is_address(it) || is_missing(it) && has_none()
        })
    }

    /// Checks that `column` holds a time.
    pub(crate) fn check_time(&self, column: Option<Column>) -> Result<(), Misfit> {
        self.check(column, "a time", |cell| time::is_time(cell.into()))
    }

    /// Checks that the cell in `column`, if the row has one, is what `expected` says.
    pub(crate) fn check(
        &self,
        column: Option<Column>,
        expected: &'static str,
        is_right: impl Fn(&[u8]) -> bool,
    ) -> Result<(), Misfit> {
        let index = column.and_then(|column| column.index(self.cells.len()));
        let wrong = index.filter(|&index| !is_right(&self.cells[index]));
        wrong.map_or(Ok(()), |index| Err(Misfit::field(index, &self.cells[index], expected)))
    }
}
