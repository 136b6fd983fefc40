//! Takes a log from its first block to its last.

use std::borrow::Cow;

use lines::{Index, Input, Sections};

use crate::block::{Block, decode};
use crate::description::Description;
use crate::error::{Error, Obstacle};
use crate::format::Splitter;
use crate::found::{Event, Found};
use crate::records::Records;

/// Two quotes that are further apart than so many lines are taken for strays.
const LONGEST_CELL: u64 = 1000;

/// Reads the fields that a job wants from one log.
pub struct Reader<'a> {
    pub(crate) splitter: Box<dyn Splitter + 'a>,
    /// The number of wanted fields.
    pub(crate) width: usize,
    /// In a log with directives, the one in force at the start.
    pub(crate) first_directive: Option<&'a [u8]>,
    pub(crate) description: &'a Description,
    /// False if the first lines have NULs.
    pub(crate) is_text: bool,
}

impl Reader<'_> {
    /// Gives the records of each block of `input` to one of `workers`, each on a thread of its own.
    ///
    /// `work` fills a report, which may hold an earlier block's results. `collect` gets the reports
    /// in input order, each with the number of its first line.
    pub fn for_each_block<W: Send, R: Default + Send, E>(
        &self,
        input: Input,
        workers: &mut [W],
        work: impl Fn(&mut W, Records<'_>, &mut R) -> Result<(), E> + Sync,
        mut collect: impl FnMut(&mut R, u64) -> Result<(), E> + Send,
    ) -> Result<(), E>
    where
        E: From<Error> + From<lines::Error> + Send,
    {
        let (encoding, has_keys) = (input.encoding(), self.description.has_keys);
        let empty = Block { has_keys, may_be_gbk: encoding.is_none(), ..Block::default() };
        let last_directive = finder(|text| self.splitter.last_directive(Block { text, ..empty }));
        let mut watch = Watch { file: input.name().into(), reader: self, open_cell: None };
        let with_memory = |worker| (worker, Index::default(), Found::new(self.width));
        lines::for_each_block_under(
            self.first_directive.map(|first| Sections::new(first, &last_directive)),
            input,
            &mut workers.iter_mut().map(with_memory).collect::<Vec<_>>(),
            |(worker, index, found), directive, raw, (report, events): &mut (R, Vec<_>)| {
                let (text, directive) = (decode(encoding, raw), decode(encoding, directive));
                found.clear();
                self.splitter.split(
                    Block { text: &text, directive: &directive, ..empty },
                    index,
                    found,
                );
                std::mem::swap(events, &mut found.events);
                let undecoded = matches!(text, Cow::Owned(_)).then_some(raw);
                let records = Records { text: &text, undecoded, has_keys, found };
                work(worker, records, report)?;
                Ok(found.line_count)
            },
            |(report, events), first_line| {
                for (line, event) in events.drain(..) {
                    watch.judge(first_line + u64::from(line), event)?;
                }
                collect(report, first_line)
            },
        )
    }
}

/// Tells the compiler that a closure's result borrows from its argument.
fn finder<F: Fn(&[u8]) -> Option<&[u8]>>(find: F) -> F {
    find
}

/// Judges what bears on several lines, in the order of the input.
struct Watch<'a> {
    file: String,
    reader: &'a Reader<'a>,
    /// The last line that ended inside a quoted cell, and whether it would pass for a record.
    open_cell: Option<(u64, bool)>,
}

impl Watch<'_> {
    fn judge(&mut self, line: u64, event: Event) -> Result<(), Error> {
        let at = |line, obstacle| Err(Error::At { file: self.file.clone(), line, obstacle });
        match event {
            Event::Obstacle(obstacle) => return at(line, obstacle),
            Event::Redescribed if self.reader.description.ends_mid_file => {
                let change = "a #Fields line changes the fields";
                return Err(Error::ChangedInSplit { file: self.file.clone(), change });
            }
            Event::Redescribed => {}
            Event::OpensCell { is_whole } => self.open_cell = Some((line, is_whole)),
            Event::ClosesCell { is_whole } => {
                // Two lines that are both records just have a stray quote each.
                if let Some((first, was_whole)) = self.open_cell.take()
                    && line - first <= LONGEST_CELL
                    && !(was_whole && is_whole)
                {
                    let cell = Obstacle::CellOfSeveralLines { last_line: line };
                    return at(first, if self.reader.is_text { cell } else { Obstacle::NotText });
                }
            }
        }
        Ok(())
    }
}
