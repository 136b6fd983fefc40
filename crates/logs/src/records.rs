//! The records of one block.

use fields::{Field, Span, Texts};
use lines::Index;

use crate::block::Place;
use crate::found::Found;
use crate::misfit::Misfit;

/// The lines of a block that fit the layout, each with the fields that the job wants.
#[derive(Clone, Copy)]
pub struct Records<'a> {
    pub(crate) text: &'a [u8],
    /// The block as it was read, if `text` was decoded from it.
    pub(crate) undecoded: Option<&'a [u8]>,
    pub(crate) has_keys: bool,
    pub(crate) found: &'a Found,
}

impl<'a> Records<'a> {
    /// The block, in UTF-8 if its encoding was declared.
    #[inline(always)]
    pub fn text(self) -> &'a [u8] {
        self.text
    }

    /// Where each record is.
    #[inline(always)]
    pub fn places(self) -> &'a [Place] {
        &self.found.places
    }

    /// The lines that do not fit.
    pub fn misfits(self) -> &'a [(Place, Misfit)] {
        &self.found.misfits
    }

    /// The number of rows that hold a spreadsheet's totals or units, and so are no records.
    pub fn skipped(self) -> usize {
        self.found.skipped
    }

    /// The number of records in which decoding left a replacement character.
    pub fn undecodable(self) -> usize {
        let finder = memchr::memmem::Finder::new("\u{fffd}");
        let has_one = |text| finder.find(text).is_some();
        let places =
            if self.undecoded.is_some() && has_one(self.text) { self.places() } else { &[] };
        places.iter().filter(|place| has_one(&self.text[place.range()])).count()
    }

    /// One of the wanted fields, counted from 0.
    #[inline(always)]
    pub fn column(self, wanted: usize) -> Texts<'a> {
        let (spans, kept) = (&self.found.columns[wanted], &self.found.cells.unescaped);
        Texts { spans, block: self.text, kept, may_be_padded: true }
    }

    /// Whether a record has a wanted field that its layout leaves optional.
    #[inline(always)]
    pub fn has_member(self, record: usize, wanted: usize) -> bool {
        self.found.columns[wanted][record] != Span::ABSENT
    }

    /// The records, ascending, whose cells are not simply their line cut at each delimiter, and
    /// those cells. Only a reader of whole records keeps them.
    pub fn irregular(self) -> impl Iterator<Item = (usize, impl Iterator<Item = Field<'a>>)> {
        self.found.irregular.iter().map(move |(record, cells)| {
            let spans = &self.found.irregular_cells[cells.clone()];
            (*record, spans.iter().map(move |&span| self.found.cells.field(self.text, span)))
        })
    }

    /// Appends the lines with these ascending [numbers](Place::line) to `out`, byte for byte as
    /// their file has them. A last line that lacks its terminator gets one.
    pub fn copy_lines(self, numbers: &[u32], out: &mut Vec<u8>) {
        if numbers.is_empty() {
            return;
        }
        let block = self.undecoded.unwrap_or(self.text);
        let mut numbers = numbers.iter().peekable();
        let mut index = Index::default();
        index.scan(block, b'\t');
        let mut start = 0;
        for (number, line) in (0..).zip(index.lines(block)) {
            let terminator = 1 + usize::from(block[line.end..].starts_with(b"\r\n"));
            let end = block.len().min(line.end + terminator);
            if numbers.next_if_eq(&&number).is_some() {
                let key_end = line.marks.first().filter(|_| self.has_keys);
                out.extend_from_slice(&block[key_end.map_or(start, |&tab| tab as usize + 1)..end]);
                out.extend((end == line.end).then_some(b'\n'));
            }
            start = end;
        }
    }
}
