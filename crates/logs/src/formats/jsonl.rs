//! A JSON object on each line.

use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};
use lines::{Chunk, Index, Syntax, bits_of_rare};
use serde_json::Value;

use crate::block::{BATCH, Block, Entry};
use crate::cut::Cells;
use crate::error::FieldError;
use crate::format::{Facts, Format, Naming, Order, Row, Shape, Splitter};
use crate::found::Found;
use crate::heading::Heading;
use crate::json::{self, Members, Mould};

pub(super) fn format() -> Arc<dyn Format> {
    Arc::new(Jsonl(Facts { naming: Naming::Members, shape: Shape::Json, ..Facts::named("jsonl") }))
}

#[derive(Debug)]
struct Jsonl(Facts);

impl Format for Jsonl {
    fn facts(&self) -> &Facts {
        &self.0
    }

    fn rows(&self, sample: Block<'_>, _: &Heading) -> Vec<Row> {
        let (mut index, mut cells, text) = (Index::default(), Cells::default(), sample.text);
        index.scan(text, Backslashes);
        let rows = sample.entries(&index, false).map(|entry| {
            let (range, none) = (entry.range(), Members::default());
            let line = &text[range.clone()];
            let fit = dispatch!(Level::new(), simd => json::split(simd, text, range, true, &none, &mut cells));
            let mut row = Row::new(text, line, &cells, fit);
            // Servers write escapes that JSON lacks.
            let json = || String::from_utf8_lossy(line).replace(r"\x", r"\u00");
            if row.fit.is_ok()
                && let Ok(object) = serde_json::from_str(&json())
            {
                add_members(&mut row, "", &object);
            }
            row
        });
        rows.collect()
    }

    fn splitter<'a>(&'a self, order: Order<'a>) -> Result<Box<dyn Splitter + 'a>, FieldError> {
        let mut members = Members::default();
        order.wanted.iter().filter_map(|field| field.member()).for_each(|name| members.push(name));
        if order.wanted.len() > 64 { Err(FieldError::NotAMember) } else { Ok(Box::new(members)) }
    }
}

/// Adds the members of `object` at any depth, each named by its path.
fn add_members(row: &mut Row, prefix: &str, object: &Value) {
    for (name, value) in object.as_object().into_iter().flatten() {
        let path = format!("{prefix}{name}");
        match value {
            _ if row.cells.len() == Row::WIDEST => return,
            Value::Object(_) => {
                add_members(row, &format!("{path}."), value);
                continue;
            }
            Value::String(text) => row.cells.push(text.clone().into()),
            other => row.cells.push(other.to_string().into()),
        }
        row.labels.push(path);
    }
}

/// Marks nothing. A line is odd if it has a backslash.
struct Backslashes;

impl Syntax for Backslashes {
    const MARKS_BYTES: bool = false;

    #[inline(always)]
    fn judge<S: Simd>(&mut self, bytes: u8x64<S>, _: u64) -> Chunk {
        Chunk { marks: 0, oddities: bits_of_rare(bytes.simd_eq(b'\\')) }
    }
}

impl Splitter for Members {
    fn split(&self, block: Block<'_>, index: &mut Index, found: &mut Found) {
        index.scan(block.text, Backslashes);
        dispatch!(Level::new(), simd => split(simd, self, block, index, found));
    }
}

#[inline(always)]
fn split<S: Simd>(simd: S, members: &Members, block: Block<'_>, index: &Index, found: &mut Found) {
    let (text, mut mould) = (block.text, None::<Mould>);
    // A mould is dropped when it misses more often than it fits. Making one costs as much as several
    // walks, so each waits longer than the last.
    let (mut misses, mut patience) = (0usize, 0);
    let mut entries = block.entries(index, false);
    let mut room = [Entry::default(); BATCH];
    while let Some(batch) = entries.next_batch(&mut room) {
        for entry in batch {
            let line = entry.range();
            if let Some(mould) = &mut mould
                && mould.fit(simd, text, line.clone())
            {
                found.push(entry, |wanted, cells| mould.member(wanted, text, entry.is_odd, cells));
                misses = misses.saturating_sub(1);
                continue;
            }
            match json::split(simd, text, line.clone(), entry.is_odd, members, &mut found.cells) {
                Ok(()) => {
                    found.push(entry, |wanted, cells| cells.spans[wanted]);
                    misses += 1;
                    if misses > patience {
                        mould = Mould::of(text, line, &found.cells.spans);
                        (misses, patience) = (0, 8 * patience + 2);
                    }
                }
                Err(_) if text[line].trim_ascii().is_empty() => {}
                Err(misfit) => found.misfits.push((entry.place(), misfit)),
            }
        }
    }
    found.line_count = entries.count as usize;
}
