//! Seeded filters, each as it is typed and as a plain function.

use std::net::IpAddr;

use fastrand::Rng;

use super::records::{Cell, ONE, Record, decimal, pick};

pub struct Filter {
    pub words: String,
    part: &'static str,
    holds: Test,
}

type Test = Box<dyn Fn(&Cell) -> bool>;
type Matcher = fn(&str) -> bool;

const PATTERNS: [(&str, Matcher); 4] = [
    ("(?i)bot|spider", |text| ["bot", "spider"].iter().any(|it| text.to_lowercase().contains(it))),
    ("^.{2}$", |text| text.chars().count() == 2),
    (r"[0-4]$", |text| text.ends_with(['0', '1', '2', '3', '4'])),
    ("a", |text| text.contains('a')),
];

impl Filter {
    /// A filter on `part`, whose values are taken from `records` so that some of them pass.
    pub fn new(rng: &mut Rng, part: &'static str, records: &[Record]) -> Self {
        let is_sayable = |cell: &&Cell| !cell.text.is_empty() && !cell.text.contains([',', '\\']);
        let cells: Vec<_> = records.iter().map(|it| &it.0[part]).filter(is_sayable).collect();
        let is_negated = rng.bool();
        let (equals, matches) = if is_negated { ("!=", "!~") } else { ("=", "~") };
        let is_address = cells.iter().any(|cell| cell.address.is_some());
        let is_measure = ["amount", "took"].contains(&part);
        let (operator, value, holds): (_, _, Test) = match rng.u8(..3) {
            _ if is_address => {
                let networks = "1.0.0.0/8,2.0.0.0/23,3.0.0.97,2408:8207::/120".to_owned();
                (
                    equals,
                    networks,
                    Box::new(move |it| it.address.is_some_and(is_listed) != is_negated),
                )
            }
            0 if !cells.is_empty() && !is_measure => {
                let list: Vec<_> =
                    (0..rng.u8(1..4)).map(|_| pick(rng, &cells).text.clone()).collect();
                (equals, list.join(","), Box::new(move |it| list.contains(&it.text) != is_negated))
            }
            1 if !cells.is_empty() => {
                let (operator, bound) =
                    (pick(rng, &["<", "<=", ">", ">="]), pick(rng, &cells).clone());
                let least = bound.number.map(|number| number + pick(rng, &[0, 0, ONE / 2]));
                let value = match least {
                    Some(least) => decimal(least),
                    // Without quotes, `100%` is refused as a number with a unit.
                    None if bound.text.ends_with('%') => format!("\"{}\"", bound.text),
                    None => bound.text.clone(),
                };
                let holds = move |it: &Cell| {
                    let order = match least {
                        Some(least) => it.number.map(|number| number.cmp(&least)),
                        None => Some(it.text.cmp(&bound.text)),
                    };
                    order.is_some_and(|order| {
                        operator.contains(['<', '=', '>'][(order as isize + 1) as usize])
                    })
                };
                (operator, value, Box::new(holds))
            }
            _ => {
                let (pattern, is_match) = pick(rng, &PATTERNS);
                (matches, pattern.into(), Box::new(move |it| is_match(&it.text) != is_negated))
            }
        };
        let space = pick(rng, &["", " "]);
        Self { words: [part, operator, &value].join(space), part, holds }
    }

    pub fn keeps(&self, record: &Record) -> bool {
        (self.holds)(&record.0[self.part])
    }
}

fn is_listed(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(v4) => matches!(v4.octets(), [1, ..] | [2, 0, 0 | 1, _] | [3, 0, 0, 97]),
        IpAddr::V6(v6) => v6.segments()[6..] < [0, 256][..],
    }
}
