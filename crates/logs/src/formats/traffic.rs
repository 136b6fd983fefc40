//! The carrier log, in the shapes in which it circulates.

use std::sync::Arc;

use fields::{Field, Span, address, time};
use lines::Line;

use crate::column::Column;
use crate::cut::words::is_blank;
use crate::cut::{Cells, Cutter};
use crate::format::{Facts, Format, Naming, Row, Shape, Width};
use crate::looks::Look;
use crate::misfit::Misfit;
use crate::table::{Kind, Table};

const NAMES: [&str; 11] = [
    "time",
    "phone",
    "mac",
    "ip",
    "host",
    "site_type",
    "up_packets",
    "down_packets",
    "up_bytes",
    "down_bytes",
    "status",
];
const WIDTH: usize = NAMES.len();
const IP: usize = 3;
const HOST: usize = 4;
const SITE_TYPE: usize = 5;
/// The four counters and the status.
const TAIL: usize = 5;

pub(super) fn format() -> Arc<dyn Format> {
    let facts = Facts {
        naming: Naming::Header,
        width: Width::Exactly(WIDTH),
        usual_sums: "up_packets,down_packets,up_bytes,down_bytes",
        shape: Shape::Cells { delimiter: Some(b'\t') },
        ..Facts::named("traffic").with_names(&NAMES)
    };
    Table::<Traffic>::format(facts, Cutter::at(b'\t', true))
}

#[derive(Debug)]
struct Traffic;

impl Kind for Traffic {
    #[inline(always)]
    fn is_complete(text: &[u8], line: &Line<'_>) -> bool {
        let field = |number| Field::at(text, line.piece(number));
        time::is_time(field(0)) && field(1).is_digits() && text[line.end - 1].is_ascii_digit()
    }

    /// Leaves the 11 fields of the full form.
    fn complete(text: &[u8], line: &Line<'_>, cells: &mut Cells) -> Result<(), Misfit> {
        let Err(misfit) = fill(text, cells, true) else { return Ok(()) };
        if cells.spans.len() >= WIDTH {
            return Err(misfit);
        }
        // Editors and web pages turn some or all tabs into spaces.
        let has_tabs = cells.spans.len() > 1;
        let mut start = line.start;
        cells.spans.clear();
        for word in text[line.start..line.end].split(|&byte| is_blank(byte)) {
            if !word.is_empty() {
                cells.spans.push((start..start + word.len()).into());
            }
            start += word.len() + 1;
        }
        let by_blanks = fill(text, cells, !has_tabs);
        by_blanks.map_err(|by_blanks| match by_blanks {
            _ if has_tabs => misfit,
            // Any text has words, so a wrong one does not show that this is nearly a carrier log.
            Misfit::Field { .. } => Misfit::Width { found: 1, expected: WIDTH },
            other => other,
        })
    }

    fn check_looks(row: &Row) -> Result<(), Misfit> {
        let is_counter = |cell: &[u8]| Look::of(cell) != Look::Word;
        (WIDTH - TAIL..WIDTH)
            .try_for_each(|at| row.check(Some(Column::At(at)), "a number", is_counter))
    }
}

/// Checks the cells, and puts in those that were left out. `all_present` is false where splitting
/// may have dropped empty cells, so that their number proves nothing.
fn fill(text: &[u8], cells: &mut Cells, all_present: bool) -> Result<(), Misfit> {
    let field = |index: usize| cells.field(text, cells.spans[index]).trim();
    let found = cells.spans.len();
    if found < WIDTH - 2 {
        return Err(Misfit::Width { found, expected: WIDTH });
    }
    if !time::is_time(field(0)) {
        return Err(Misfit::field(0, field(0).bytes(), "a time"));
    }
    if !field(1).is_digits() {
        return Err(Misfit::field(1, field(1).bytes(), "a phone number"));
    }
    // Spreadsheets fill short rows up with empty cells.
    let filled = (0..found).rposition(|index| !field(index).is_empty()).map_or(0, |last| last + 1);
    let is_address = |index| address::is_address(field(index).bytes());
    let ends_in_numbers = (WIDTH - 2..=WIDTH).contains(&filled) && {
        let tail = filled - TAIL;
        (tail..filled).all(|index| field(index).integer().is_some())
            && matches!(field(filled - 1).integer(), Some(100..=599))
            // One more number, or the address in another place, and the row is shifted.
            && (tail == HOST || field(tail - 1).integer().is_none())
            && (is_address(IP) || !is_address(IP - 1) && !is_address(HOST))
    };
    // Empty cells at the end make up the width of a row whose counters have moved left.
    let is_padded =
        || filled < WIDTH && (field(SITE_TYPE).integer().is_some() || is_address(IP - 1));
    if ends_in_numbers {
        // A lone name in Chinese, without a dot, is the kind of site.
        let name = field(HOST).bytes();
        let lacks_host = filled == WIDTH - 2 || !name.is_ascii() && !name.contains(&b'.');
        let gap = HOST + usize::from(!lacks_host);
        cells.spans.truncate(filled);
        (filled..WIDTH).for_each(|_| cells.spans.insert(gap, Span::ABSENT));
    } else if all_present && found >= WIDTH && filled <= WIDTH && !is_padded() {
        cells.spans.truncate(WIDTH);
    } else if filled < WIDTH {
        return Err(Misfit::Other(
            "has under 11 fields, and is cut off or shifted: a short row ends in four counters \
             and a status",
        ));
    } else {
        return Err(Misfit::Width { found, expected: WIDTH });
    }
    Ok(())
}
