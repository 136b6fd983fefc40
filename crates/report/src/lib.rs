//! Presents totals as a table, TSV, CSV, JSON or a page.
//!
//! A `Plan` says what the flags ask of the columns, a `Ranking` puts the rows in order, and each
//! format writes them. A row that stands for several keys, such as the total, comes from
//! [`Totals::regroup`], which merges states: visitors and percentiles are never added up.

mod cells;
mod delimited;
mod error;
mod figures;
mod find;
mod flags;
mod heading;
mod json;
mod language;
mod largest;
mod merge;
mod page;
mod plan;
mod quantity;
mod ranking;
mod row;
mod sort_key;
mod table;
mod text;
mod total;

use std::io::{BufWriter, Write};

use pairs::{Budget, Totals};
use query::Names;

pub use error::Error;
pub use flags::{Flags, Format};
pub use language::Language;
use plan::Plan;
use ranking::Ranking;
use total::Total;

/// Finds what [`write()`] would refuse in the flags, before any input is read.
pub fn check(names: &Names, flags: &Flags) -> Result<(), Error> {
    Plan::new(names, flags).map(drop)
}

/// Writes the report of `totals`, whose columns `names` describes.
///
/// However many rows there are, it takes `budget.memory` besides what `totals` holds.
pub fn write(
    out: impl Write,
    totals: &Totals,
    names: &Names,
    format: Format,
    flags: &Flags,
    mut budget: Budget,
) -> Result<(), Error> {
    let plan = &Plan::new(names, flags)?;
    let coarser;
    let totals = match &plan.only {
        None => totals,
        Some(parts) => {
            budget.memory /= 2;
            coarser = merge::to_parts(totals, names.parts.len(), parts, |_| true, budget)?;
            &coarser
        }
    };
    let with_total = || Total::with_ranking(totals, plan, &plan.selection, budget);
    // The total may take a pass over the keys, which TSV and CSV need only for shares.
    let with_whole = || match flags.shares {
        true => with_total().map(|(total, rows)| (plan.measure().of(total.row().values), rows)),
        false => Ranking::of(totals, &plan.selection, budget).map(|rows| (None, rows)),
    };

    let out = &mut BufWriter::with_capacity(1 << 16, out);
    match format {
        Format::Table => {
            with_total().and_then(|(total, rows)| table::write(out, plan, &total.row(), &rows))
        }
        Format::Json => {
            with_total().and_then(|(total, rows)| json::write(out, plan, &total.row(), &rows))
        }
        Format::Tsv => {
            with_whole().and_then(|(whole, rows)| delimited::write_tsv(out, plan, whole, &rows))
        }
        Format::Csv => {
            with_whole().and_then(|(whole, rows)| delimited::write_csv(out, plan, whole, &rows))
        }
        Format::Html => page::write(out, plan, totals, budget),
    }?;
    Ok(out.flush()?)
}
