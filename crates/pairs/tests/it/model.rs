//! Random jobs, and their results worked out the plain way.

use std::collections::{BTreeMap, BTreeSet};
use std::thread;

use fastrand::Rng;
use fields::Decimal;
use pairs::{Aggregator, Budget, Column, Error, Identity, KeyBatch, Keys, Kind, Share, Totals};
use pairs::{WhenFull, WriteOptions};

pub type Finished = Vec<(Vec<u8>, Vec<Option<Decimal>>)>;

#[derive(Clone, Copy)]
pub struct Row {
    /// Its place among the job's keys.
    pub key: u32,
    pub number: Option<Decimal>,
    pub identity: Option<Identity>,
}

pub struct Job {
    pub kinds: Vec<Kind>,
    pub keys: Vec<Vec<u8>>,
    pub rows: Vec<Row>,
}

pub fn kinds(names: &str) -> Vec<Kind> {
    names.split(',').map(|name| Kind::named(name).unwrap_or(Kind::SUM)).collect()
}

impl Job {
    pub fn random(rng: &mut Rng, key_count: u32, row_count: usize) -> Self {
        let names = ["sum", "sum", "min", "max", "avg", "p50", "p99.9", "p100", "distinct"];
        let names = &names[..if rng.u8(..3) == 0 { 1 } else { names.len() }];
        let kinds = (0..rng.usize(1..5)).flat_map(|_| kinds(names[rng.usize(..names.len())]));
        Self::with_kinds(kinds.collect(), rng, key_count, row_count)
    }

    pub fn with_kinds(kinds: Vec<Kind>, rng: &mut Rng, key_count: u32, row_count: usize) -> Self {
        let long = "a long beginning that keys share/".repeat(3);
        let keys = (0..key_count).map(|number| {
            let start =
                rng.choice(["", "", " ", "#names ", "中国,广东省,", "1111111", &long]).unwrap();
            let end = if number == 0 { String::new() } else { (number * 7919).to_string() };
            format!("{start}{end}{}", rng.choice(["", "", "\0", ";"]).unwrap()).into_bytes()
        });
        let keys: Vec<_> = keys.collect();
        // Decimals begin at some row, so that tables of integers meet tables of decimals.
        let first_decimal = rng.usize(..=2 * row_count);
        let (bits, identities) = (rng.u32(1..44), 1 << rng.u32(..24));
        let row = |at| {
            let whole = Decimal::from(rng.i64(-(1 << bits) / 4..1 << bits) >> rng.u32(..bits));
            let places = if at < first_decimal { 0 } else { rng.u32(..10) };
            let number = Decimal::from_billionths(whole.billionths() / 10i128.pow(places));
            let identity = match rng.u32(..identities) {
                odd if odd % 2 == 1 => Identity::of_text(&odd.to_le_bytes()),
                even => Identity::of_address(even.to_be_bytes().into()),
            };
            Row {
                key: rng.u32(..key_count),
                number: Some(number).filter(|_| at < first_decimal || rng.u8(..4) > 0),
                identity: Some(identity).filter(|_| rng.u8(..9) > 0),
            }
        };
        let mut rows: Vec<_> = (0..row_count).map(row).collect();
        let sorted = rng.choice([0, 0, row_count / 2, row_count]).unwrap();
        rows[..sorted].sort_by_key(|row| &keys[row.key as usize]);
        Self { kinds, keys, rows }
    }

    /// The finished values, where a row counts under each key that `rekey` gives.
    pub fn model(&self, rekey: impl Fn(&[u8]) -> Vec<Vec<u8>>) -> Finished {
        let mut groups = BTreeMap::<_, Vec<&Row>>::new();
        for row in &self.rows {
            for key in rekey(&self.keys[row.key as usize]) {
                groups.entry(key).or_default().push(row);
            }
        }
        let values = |rows: Vec<_>| self.kinds.iter().map(|&kind| value(kind, &rows)).collect();
        groups.into_iter().map(|(key, rows)| (key, values(rows))).collect()
    }

    /// Aggregates `rows`, dealt to the budget's threads in blocks of any size.
    pub fn aggregate(&self, rows: &[Row], budget: Budget, full: WhenFull, rng: &mut Rng) -> Totals {
        let aggregator = Aggregator::new(&self.kinds, budget, full);
        let mut shares: Vec<_> = (0..budget.threads).map(|_| aggregator.share()).collect();
        let (size, is_numbered) = (1 << rng.u32(3..13), rng.bool());
        thread::scope(|scope| {
            for (first, share) in shares.iter_mut().enumerate() {
                let blocks = rows.chunks(size).skip(first).step_by(budget.threads);
                scope.spawn(move || blocks.for_each(|rows| self.add(share, rows, is_numbered)));
            }
        });
        aggregator.finish(shares).unwrap()
    }

    fn add(&self, share: &mut Share, rows: &[Row], is_numbered: bool) {
        let decimals: Vec<_> = rows.iter().map(|row| row.number).collect();
        let integers: Option<Vec<_>> = decimals.iter().map(|&it| it?.to_integer()).collect();
        let identities: Vec<_> = rows.iter().map(|row| row.identity).collect();
        let column = |kind: &Kind| match &integers {
            _ if !kind.takes_numbers() => Column::Identities(&identities),
            Some(integers) => Column::Integers(integers),
            None => Column::Decimals(&decimals),
        };
        let columns: Vec<_> = self.kinds.iter().map(column).collect();
        let numbers: Vec<_> = rows.iter().map(|row| row.key).collect();
        if is_numbered {
            let write_key =
                &mut |number, key: &mut Vec<u8>| key.extend(&self.keys[number as usize]);
            share.add(Keys::Numbered { numbers: &numbers, write_key }, &columns).unwrap();
        } else {
            let mut keys = KeyBatch::default();
            numbers.iter().for_each(|&number| keys.push(self.keys[number as usize][..].into()));
            share.add(Keys::Each(&keys), &columns).unwrap();
        }
    }
}

fn value(kind: Kind, rows: &[&Row]) -> Option<Decimal> {
    let mut numbers: Vec<_> =
        rows.iter().filter_map(|row| Some(row.number?.billionths())).collect();
    numbers.sort();
    let (sum, count) = (numbers.iter().sum::<i128>(), numbers.len() as i128);
    let billionths = match &*kind.to_string() {
        "sum" => sum,
        "distinct" => {
            let different: BTreeSet<_> = rows.iter().filter_map(|row| row.identity).collect();
            different.len() as i128 * Decimal::SCALE
        }
        "min" => *numbers.first()?,
        "max" => *numbers.last()?,
        "avg" => (2 * sum + sum.signum() * count).checked_div(2 * count)?,
        percentile => {
            let tenths = (10.0 * percentile[1..].parse::<f64>().unwrap()).round() as usize;
            three_digits(*numbers.get((numbers.len() * tenths).div_ceil(1000).checked_sub(1)?)?)
        }
    };
    Some(Decimal::from_billionths(billionths))
}

fn three_digits(number: i128) -> i128 {
    let digits = number.abs().to_string();
    let (kept, dropped) = digits.split_at(digits.len().min(3));
    let kept = kept.parse::<i128>().unwrap() + i128::from(dropped >= "5");
    let rounded = number.signum() * kept * 10i128.pow(dropped.len() as u32);
    assert!(200 * (rounded - number).abs() <= number.abs(), "within 0.5%");
    rounded
}

pub fn finished(totals: &Totals) -> Finished {
    let mut all = Vec::new();
    let keep = |pair: pairs::Pair| {
        all.push((pair.key().into(), pair.values().into()));
        Ok::<_, Error>(())
    };
    totals.for_each(keep).unwrap();
    all
}

pub fn text(totals: &Totals) -> Vec<u8> {
    let mut text = Vec::new();
    totals.write(&mut text, WriteOptions { names: totals.names(), with_state: true }).unwrap();
    text
}

pub fn read(text: impl AsRef<[u8]>, budget: Budget) -> Result<Totals, Error> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    pairs::read(&[file.path().into()], budget)
}
