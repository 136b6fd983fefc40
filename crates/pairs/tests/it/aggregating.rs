//! A result does not depend on splits, order, threads, memory or the number of merges.

use std::sync::Mutex;

use fastrand::Rng;
use fields::Decimal;
use pairs::{Budget, Error, Totals, WhenFull, WriteOptions};

use crate::model::{Job, Row, finished, kinds, read, text};

const AMPLE: Budget = Budget { threads: 1, memory: 1 << 30 };

fn any_budget(rng: &mut Rng) -> Budget {
    let memory = rng.choice([8 << 10, 1 << 20, 8 << 20, 1 << 30]).unwrap();
    Budget { threads: rng.choice([1, 1, 2, 3, 32]).unwrap(), memory }
}

fn lines(text: &[u8]) -> Vec<Vec<u8>> {
    text.split_inclusive(|&byte| byte == b'\n').map(Vec::from).collect()
}

/// Runs `job` at once, and as Hadoop would: mappers that write whenever they are full, and
/// combiners that get any of the lines, any number of times.
fn check(job: &Job, rng: &mut Rng, seed: u64) {
    let whole = job.aggregate(&job.rows, any_budget(rng), WhenFull::Spill, rng);
    assert!(finished(&whole) == job.model(|key| vec![key.into()]), "seed {seed}");

    let written = Mutex::new(Vec::new());
    let write = |totals: &Totals| {
        written.lock().unwrap().extend(lines(&text(totals)));
        Ok(())
    };
    for split in job.rows.chunks(rng.usize(job.rows.len() / 4..=job.rows.len()) + 1) {
        write(&job.aggregate(split, any_budget(rng), WhenFull::HandOver(&write), rng)).unwrap();
    }
    let mut shuffled = written.into_inner().unwrap();
    for _ in 0..rng.u8(..3) {
        rng.shuffle(&mut shuffled);
        let taken = shuffled.split_off(rng.usize(..=shuffled.len()));
        shuffled.extend(lines(&text(&read(taken.concat(), any_budget(rng)).unwrap())));
    }
    if rng.bool() {
        shuffled.sort();
    }
    let reduced = read(shuffled.concat(), any_budget(rng)).unwrap();
    assert!(text(&reduced) == text(&whole), "seed {seed}");
}

#[test]
fn small_jobs_agree_with_the_model() {
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let (keys, rows) = (rng.u32(1..40), rng.usize(..400));
        check(&Job::random(rng, keys, rows), rng, seed);
    }
}

#[test]
fn jobs_that_outgrow_tables_agree_with_the_model() {
    for seed in 0..24 {
        let rng = &mut Rng::with_seed(seed);
        let keys = rng.choice([3, 300, 30_000]).unwrap();
        check(&Job::random(rng, keys, 40_000), rng, seed);
    }
}

#[test]
fn threads_that_go_on_in_shards_agree_with_the_model() {
    for (seed, names, memory) in
        [(1, "sum,sum", 1 << 30), (2, "sum", 1 << 20), (3, "avg,distinct,p50", 8 << 20)]
    {
        let rng = &mut Rng::with_seed(seed);
        let mut job = Job::with_kinds(kinds(names), rng, 100_000, 400_000);
        rng.shuffle(&mut job.rows[..300_000]);
        let totals = job.aggregate(&job.rows, Budget { threads: 32, memory }, WhenFull::Spill, rng);
        assert!(finished(&totals) == job.model(|key| vec![key.into()]), "seed {seed}");
    }
}

#[test]
fn a_large_state_takes_several_lines_that_merge_in_any_order() {
    let rng = &mut Rng::with_seed(1);
    let mut job = Job::with_kinds(kinds("distinct,sum,p50,distinct"), rng, 2, 300_000);
    for (number, row) in (0u32..).zip(&mut job.rows) {
        row.identity = Some(pairs::Identity::of_text(&(number % 290_000).to_le_bytes()));
    }
    let totals = job.aggregate(&job.rows, AMPLE, WhenFull::Spill, rng);
    assert_eq!(lines(&text(&totals)).len(), 2 * (1 + 2 * 2));
    let plain = WriteOptions { names: None, with_state: false };
    assert_eq!(totals.write(Vec::new(), plain).unwrap(), 2);
    check(&job, rng, 1);
    let total = totals.regroup(any_budget(rng), |_| true, |_, emit| emit(b"")).unwrap();
    assert_eq!(finished(&total), job.model(|_| vec![Vec::new()]));
}

#[test]
fn a_key_may_be_larger_than_a_table() {
    let rng = &mut Rng::with_seed(1);
    let mut job = Job::with_kinds(kinds("sum"), rng, 30, 100);
    job.keys[7] = b"longer than a table ".repeat(20_000);
    (0..8).for_each(|seed| check(&job, rng, seed));
}

#[test]
fn regrouping_merges_states_and_counts_keys() {
    let rekey = |key: &[u8]| match key.len() % 3 {
        0 => Vec::new(),
        1 => vec![b"\t\n\0".to_vec()],
        _ => vec![key[..2].into(), [key, b"\xff"].concat()],
    };
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        let (keys, rows) = rng.choice([(20, 200), (20, 200), (5, 20_000), (9000, 20_000)]).unwrap();
        let job = Job::random(rng, keys, rows);
        let totals = job.aggregate(&job.rows, any_budget(rng), WhenFull::Spill, rng);
        if let Some(bare) = totals.finished(any_budget(rng)).unwrap() {
            assert!(finished(&bare) == finished(&totals), "seed {seed}");
        }
        let mut seen = Vec::new();
        let regrouped = totals.regroup_by_values(any_budget(rng), true, |pair, emit| {
            seen.push((pair.key().to_vec(), pair.values().to_vec()));
            rekey(pair.key()).iter().for_each(|key| emit(key));
        });
        assert!(seen == finished(&totals), "seed {seed}");

        let mut sources: Vec<_> = seen.iter().flat_map(|(key, _)| rekey(key)).collect();
        sources.sort();
        let mut expected = job.model(rekey);
        for ((_, values), same) in expected.iter_mut().zip(sources.chunk_by(|a, b| a == b)) {
            values.push(Some((same.len() as i64).into()));
        }
        assert!(finished(&regrouped.unwrap()) == expected, "seed {seed}");

        let (kinds, mut expected) = (totals.kinds().len(), job.model(rekey));
        let chosen = [rng.usize(..kinds), rng.usize(..kinds)];
        let keeps = |column| chosen.contains(&column);
        let regrouped = totals.regroup(any_budget(rng), keeps, |key, emit| {
            rekey(key).iter().for_each(|key| emit(key));
        });
        for (_, values) in &mut expected {
            *values = (0..kinds).filter(|&it| keeps(it)).map(|it| values[it]).collect();
        }
        assert!(finished(&regrouped.unwrap()) == expected, "seed {seed}, values {chosen:?}");
    }
}

#[test]
fn a_sum_may_pass_64_bits_on_its_way() {
    let rng = &mut Rng::with_seed(1);
    let mut job = Job::with_kinds(kinds("sum"), rng, 1, 0);
    let row = |number: i64| Row { key: 0, number: Some(number.into()), identity: None };
    job.rows = [[row(i64::MAX); 5000], [row(-i64::MAX); 5000]].concat();
    for _ in 0..10 {
        let totals = job.aggregate(&job.rows, any_budget(rng), WhenFull::Spill, rng);
        assert_eq!(finished(&totals)[0].1, [Some(Decimal::ZERO)]);
    }
}

#[test]
fn a_sum_past_64_bits_can_be_reported_but_is_refused_before_anything_is_written() {
    let filler: String = (0..40_000).map(|number| format!("{number}\t1\n")).collect();
    let integers = format!("z\t{}\n{filler}z\t1\n", i64::MAX);
    let decimals = format!("z\t{}.5\n{filler}z\t0.5\n", i64::MAX);
    for (pairs, memory) in [(&integers, 8 << 10), (&integers, 1 << 30), (&decimals, 1 << 30)] {
        let totals = read(pairs, Budget { threads: 1, memory }).unwrap();
        assert_eq!(finished(&totals)[40_000].1[0].unwrap().to_string(), "9223372036854775808");
        let mut out = Vec::new();
        let error = totals.write(&mut out, WriteOptions::default()).unwrap_err();
        assert!(matches!(error, Error::Overflow { key } if key == "\"z\""));
        assert_eq!(out, b"");
    }
}

#[test]
fn a_state_that_overflows_is_an_error() {
    let largest = "99999999999999999999999999999";
    for cell in [largest.into(), format!("{largest};avg:{largest}/1"), "1;p50:1:A-________H".into()]
    {
        let totals = read(format!("k\t{cell}\n").repeat(3), AMPLE).unwrap();
        assert!(matches!(totals.for_each(|_| Ok(())), Err(Error::Overflow { .. })), "{cell}");
    }
}
