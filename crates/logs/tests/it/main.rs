//! Every splitter against a plain reference, and the rules for headers against known tables.

mod hostile;
mod json;
mod patterns;
mod splitting;
mod tables;
mod w3c;

use std::io::Cursor;

use fields::FieldName;
use lines::{Input, ReadOptions};
use logs::{Description, Error, Layout, Log, Records, Start};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn seeded() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() }
}

/// What a job finds in a log.
#[derive(Debug, Default, PartialEq)]
struct Found {
    /// The wanted fields of each record.
    records: Vec<Vec<String>>,
    /// The lines that do not fit, by number.
    misfits: Vec<u64>,
    skipped: usize,
}

fn described(layout: Layout) -> Description {
    Description { layout: Some(layout), ..Description::default() }
}

/// Reads `fields` of `text` in one block, and checks that small blocks on several threads agree.
fn read(text: &str, description: &Description, fields: &[impl AsRef<str>]) -> Result<Found, Error> {
    let whole = read_in_blocks(text, description, fields, 1 << 20);
    // Given a head, detection reads nothing ahead, and so leaves the blocks as small as they are.
    let head = text.lines().map(|line| match line.split_once('\t') {
        Some((_, rest)) if description.has_keys => format!("{rest}\n"),
        _ => format!("{line}\n"),
    });
    let start = Start::MidFile { head: Some(head.collect::<String>().into()) };
    let pieces = read_in_blocks(text, &Description { start, ..description.clone() }, fields, 37);
    assert_eq!(format!("{pieces:?}"), format!("{whole:?}"), "{text}");
    whole
}

fn read_in_blocks(
    text: &str,
    description: &Description,
    fields: &[impl AsRef<str>],
    block_size: usize,
) -> Result<Found, Error> {
    let options = ReadOptions { block_size, ..ReadOptions::default() };
    let mut input = Input::from_reader("log", Box::new(Cursor::new(text.to_owned())), options)?;
    let mut all = Found::default();
    let Some(log) = Log::detect(&mut input, description)? else { return Ok(all) };
    let field = |name: &str| match name.parse() {
        _ if name == "the time" => log.time(),
        Ok(number) => log.field(&FieldName::Number(number)),
        Err(_) => log.field(&FieldName::Name(name.into())),
    };
    let wanted: Vec<_> = fields.iter().map(|name| field(name.as_ref()).unwrap()).collect();
    let work = |_: &mut (), records: Records<'_>, found: &mut Found| {
        let text = |record, at| {
            String::from_utf8_lossy(records.column(at).padded(record as u32).bytes()).into()
        };
        let record = |record| (0..wanted.len()).map(|at| text(record, at)).collect();
        found.records = (0..records.places().len()).map(record).collect();
        found.misfits = records.misfits().iter().map(|(place, _)| place.line.into()).collect();
        found.skipped = records.skipped();
        Ok::<_, Error>(())
    };
    let reader = log.reader(&wanted, false).unwrap();
    reader.for_each_block(input, &mut [(); 3], work, |found, first_line| {
        all.records.append(&mut found.records);
        all.misfits.extend(found.misfits.iter().map(|line| first_line + line));
        all.skipped += found.skipped;
        Ok(())
    })?;
    Ok(all)
}
