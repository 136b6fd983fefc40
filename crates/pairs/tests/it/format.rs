//! The text of pairs, as docs/pairs.md specifies it. What is stored in it must stay readable.

use std::io::{self, Write};

use fastrand::Rng;
use pairs::{Aggregator, Budget, Column, Error, Flaw, Identity, KeyBatch, Keys};
use pairs::{WhenFull, WriteOptions};

use crate::model::{Job, kinds, read, text};

const AMPLE: Budget = Budget { threads: 2, memory: 1 << 30 };

fn merged(pairs: &str) -> Result<String, Error> {
    Ok(String::from_utf8(text(&read(pairs, AMPLE)?)).unwrap())
}

fn cell(kind: &str, column: Column, rows: usize) -> String {
    let aggregator = Aggregator::new(&kinds(kind), AMPLE, WhenFull::Spill);
    let (mut share, mut keys) = (aggregator.share(), KeyBatch::default());
    (0..rows).for_each(|_| keys.push(b""[..].into()));
    share.add(Keys::Each(&keys), &[column]).unwrap();
    let line = String::from_utf8(text(&aggregator.finish([share]).unwrap())).unwrap();
    assert_eq!(merged(&line).unwrap(), line);
    line[1..line.len() - 1].into()
}

#[test]
fn each_kind_of_number_has_its_spelling() {
    let numbers = ["0.25", "-1", "", "0.250"].map(|text| fields::Decimal::parse(text.as_bytes()));
    for (kind, some, none) in [
        ("sum", "-0.5", "0"),
        ("min", "-1;min", ";min"),
        ("max", "0.25;max", ";max"),
        ("avg", "-0.166666667;avg:-0.5/3", ";avg:0/0"),
        ("p50", "0.25;p50:2:g4ZBy4LC", ";p50:0:"),
    ] {
        assert_eq!(cell(kind, Column::Decimals(&numbers), 4), some);
        assert_eq!(cell(kind, Column::Decimals(&[None]), 1), none);
    }
    assert_eq!(cell("sum", Column::Ones, 3), "3");
    assert_eq!(cell("avg", Column::Ones, 3), "1;avg:3/3");
}

#[test]
fn identities_never_change() {
    let address = |text: &str| Some(Identity::of_address(text.parse().unwrap()));
    let distinct = |all: &[_]| cell("distinct", Column::Identities(all), all.len());
    assert_eq!(distinct(&[None]), "0;distinct:0:");
    let spellings = [address("0.0.0.1"), address("::ffff:0.0.0.1"), address("0.0.0.34")];
    assert_eq!(distinct(&spellings), "2;distinct:2:BhB");
    assert_eq!(distinct(&[address("2001:db8::1")]), "1;distinct:1:gtm6im20vk3uC");
    assert_eq!(distinct(&[Some(Identity::of_text(b"abc"))]), "1;distinct:1:wqu-ykyy_6rxH");
}

#[test]
fn pairs_may_be_typed_loosely() {
    let typed = "\u{feff}a\t +1 \t2;max \r\n\r\n \t\na\t1.50\t1e3;max";
    assert_eq!(merged(typed).unwrap(), "a\t2.5\t1000;max\n");
}

#[test]
fn a_line_that_does_not_merge_is_named_with_its_flaw() {
    let other_kind =
        |found: &str| Flaw::OtherKind { field: 3, found: found.into(), expected: "p95".into() };
    let not_a_number = |field, text: &str| Flaw::NotANumber { field, text: format!("{text:?}") };
    for (line, expected) in [
        ("k", Flaw::NoTab),
        ("k\t1", Flaw::OtherWidth { found: 1, expected: 2 }),
        ("k\t\t;p95:0:", not_a_number(2, "")),
        ("k\t19900001061x\t;p95:0:", not_a_number(2, "199********x")),
        ("k\t1;sum\t;p95:0:", not_a_number(2, "1;sum")),
        ("k\t1\t5", other_kind("sum")),
        ("k\t1\t;p95.5:0:", other_kind("p95.5")),
        ("k\t1\t1;p95:2:BB", Flaw::DamagedState { field: 3 }),
        ("k\t1\t1;p95:1:BBB", Flaw::DamagedState { field: 3 }),
        ("k\t1\t1;p95:1:BA", Flaw::DamagedState { field: 3 }),
        ("k\t1\t1;p95:1:gggCB", Flaw::DamagedState { field: 3 }),
        ("k\t1ip-enrich failed: these pairs are incomplete", Flaw::FailureMark),
    ] {
        match merged(&format!("\nk\t1\t;p95:0:\n{line}\nk\t1\t;p95:0:\n")) {
            Err(Error::Line { line: 3, flaw, .. }) => assert_eq!(flaw, expected),
            other => panic!("{line}: {other:?}"),
        }
    }
}

#[test]
fn a_damaged_state_is_refused_or_read_but_never_panics() {
    let line = "k\t1\t-1;min\t2.5;avg:10/4\t0.25;p50:2:g4ZBy4LC\t2;distinct:2:B____________H\n";
    let (mut rng, mut refused) = (Rng::with_seed(1), 0);
    for _ in 0..2000 {
        let mut damaged = line.as_bytes().to_vec();
        for _ in 0..rng.u8(1..4) {
            let (at, bytes) = (rng.usize(..damaged.len()), b"09e.-_:;/AP\t\xff");
            let new = vec![*rng.choice(bytes).unwrap(); rng.choice([0, 1, 1, 2, 30]).unwrap()];
            damaged.splice(at..at + rng.usize(..2), new);
        }
        let totals = read(damaged.repeat(2), AMPLE);
        refused +=
            usize::from(totals.and_then(|it| it.write(io::sink(), Default::default())).is_err());
    }
    assert!((1000..2000).contains(&refused), "{refused}");
}

#[test]
fn names_are_passed_on_once_from_anywhere() {
    let pairs = "#end of pairs: 1\nb\t1\n#names n\t\na\t1\n#names n\n#end of pairs: 1\t\nb\t2\n";
    assert_eq!(merged(pairs).unwrap(), "#names n\na\t1\nb\t3\n#end of pairs: 2\n");
    let empty = "#names n\n#end of pairs: 0\n";
    assert_eq!(merged(empty).unwrap(), empty);
    let other = merged(&format!("{empty}{}", empty.replace(" n\n", " m\n")));
    assert!(matches!(other, Err(Error::NamesDiffer { .. })));
}

#[test]
fn named_pairs_are_refused_wherever_they_are_cut_before_or_after_sorting() {
    let whole = "#names n\na\t12\nb\t34\n#end of pairs: 2\n";
    let sorted = |text: &str| {
        let mut lines: Vec<_> = text.lines().map(|line| format!("{line}\n")).collect();
        lines.sort();
        lines.concat()
    };
    assert_eq!(merged(&sorted(whole)).unwrap(), whole);
    for length in 1..whole.len() - 1 {
        for cut in [&whole[..length], &sorted(&whole[..length]), &sorted(whole)[..length]] {
            assert!(merged(cut).is_err(), "{cut:?}");
        }
    }
    assert!(matches!(merged(&format!("#names n\na\t12\n{whole}")), Err(Error::Cut { .. })));
}

/// Keeps what is written, and where each write ended.
#[derive(Default)]
struct Writes(Vec<u8>, Vec<usize>);

impl Write for Writes {
    fn write(&mut self, text: &[u8]) -> io::Result<usize> {
        self.0.extend(text);
        self.1.push(self.0.len());
        Ok(text.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn output_that_stops_after_any_write_but_the_last_is_refused() {
    for (names, keys) in [("sum", 30_000), ("distinct,sum", 1), ("sum,distinct", 200)] {
        let rng = &mut Rng::with_seed(1);
        let mut job = Job::with_kinds(kinds(names), rng, keys, 150_000);
        job.keys[0].clear();
        job.rows
            .iter_mut()
            .for_each(|it| it.identity = Some(Identity::of_text(&rng.u64(..).to_le_bytes())));
        let mut writes = Writes::default();
        let totals = job.aggregate(&job.rows, AMPLE, WhenFull::Spill, rng);
        totals.write(&mut writes, WriteOptions::default()).unwrap();
        let Writes(text, ends) = writes;
        assert!(ends.len() > 2);
        for end in ends {
            assert_eq!(read(&text[..end], AMPLE).is_ok(), end == text.len(), "{names}: {end}");
        }
    }
}
