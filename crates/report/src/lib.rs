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

use std::io::{BufWriter, Write};

use pairs::{Budget, Totals};
use query::Names;

pub use error::Error;
pub use flags::{Flags, Format};
pub use language::Language;
use merge::Total;
use plan::Plan;
use ranking::Ranking;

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
    let ranking = || Ranking::of(totals, &plan.selection, budget);
    let total = || Total::of(totals, plan, budget);
    // The total takes a pass over the keys, which TSV and CSV need only for shares.
    let whole = || match flags.shares {
        true => total().map(|total| plan.measure().of(total.row().values)),
        false => Ok(None),
    };

    let out = &mut BufWriter::with_capacity(1 << 16, out);
    match format {
        Format::Table => table::write(out, plan, &total()?.row(), &ranking()?),
        Format::Tsv => delimited::write_tsv(out, plan, whole()?, &ranking()?),
        Format::Csv => delimited::write_csv(out, plan, whole()?, &ranking()?),
        Format::Json => json::write(out, plan, &total()?.row(), &ranking()?),
        Format::Html => page::write(out, plan, &total()?.row(), totals, budget),
    }?;
    Ok(out.flush()?)
}
