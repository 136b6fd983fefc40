//! The exact sum.

use std::hint::cold_path;

use fields::Decimal;

use super::fold::{Finished, Fold, Overflow};

/// What a sum becomes when it overflows, and then stays. No number that is read has this value.
const OVERFLOWED: i128 = i128::MIN;

pub(super) struct Sum;

impl Fold for Sum {
    const NAME: &str = "sum";
    /// In billionths.
    type State = i128;

    fn of(number: Decimal) -> i128 {
        number.billionths()
    }

    fn merge(one: i128, other: i128) -> i128 {
        match one.checked_add(other) {
            Some(sum) if one != OVERFLOWED && other != OVERFLOWED => sum,
            _ => {
                cold_path();
                OVERFLOWED
            }
        }
    }

    fn finish(sum: i128) -> Finished {
        if sum == OVERFLOWED { Err(Overflow) } else { Ok(Some(Decimal::from_billionths(sum))) }
    }

    fn read(value: Option<Decimal>, _: &[u8]) -> Option<i128> {
        value.map(Self::of)
    }
}
