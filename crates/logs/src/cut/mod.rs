//! The splitters that formats share.

mod cells;
mod csv;
mod cutter;
pub(crate) mod gbk;
pub(crate) mod nearby;
pub(crate) mod words;

pub(crate) use cells::{Cells, MOST_FIELDS};
pub(crate) use csv::Quotes;
pub(crate) use cutter::Cutter;
pub use cutter::Delimiter;
