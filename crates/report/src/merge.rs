//! Merges keys to coarser ones.

use fields::Decimal;
use pairs::{Budget, Totals, key};

use crate::error::Error;
use crate::plan::Plan;
use crate::quantity::Quantity;
use crate::row::{self, Row, Subject};

/// All keys as one.
pub struct Total {
    keys: u64,
    values: Vec<Option<Decimal>>,
}

impl Total {
    pub fn of(totals: &Totals, plan: &Plan, budget: Budget) -> Result<Self, Error> {
        let mut values: Vec<_> = plan.values.iter().map(Quantity::of_no_records).collect();
        let mut keys = 0;
        let merged = totals.regroup(
            budget,
            |_| true,
            |_, emit| {
                keys += 1;
                emit(b"");
            },
        )?;
        merged.for_each(|pair| {
            values = pair.values().to_vec();
            Ok::<_, Error>(())
        })?;
        Ok(Self { keys, values })
    }

    pub fn row(&self) -> Row<'_> {
        Row { subject: Subject::Total, keys: self.keys, values: &self.values, group_size: None }
    }
}

/// The totals by the parts at these positions, with the values that it `keeps`. Every key must have
/// `part_count` parts.
pub fn to_parts(
    totals: &Totals,
    part_count: usize,
    positions: &[usize],
    keeps: impl Fn(usize) -> bool,
    budget: Budget,
) -> Result<Totals, Error> {
    let (mut check, mut coarser) = (PartCheck::new(part_count), Vec::new());
    let merged = totals.regroup(budget, keeps, |key, emit| {
        check.see(key);
        coarser.clear();
        for &position in positions {
            key::push_part(&mut coarser, &row::part(key, position));
            coarser.push(key::SEPARATOR);
        }
        coarser.pop();
        emit(&coarser);
    })?;
    check.verdict().map(|()| merged)
}

/// Finds a key with another number of parts, during a pass that is made anyway.
pub struct PartCheck {
    expected: usize,
    misfit: Option<usize>,
}

impl PartCheck {
    pub fn new(expected: usize) -> Self {
        Self { expected, misfit: None }
    }

    pub fn see(&mut self, key: &[u8]) {
        let found = key::parts(key).count();
        if found != self.expected {
            self.misfit = Some(found);
        }
    }

    pub fn verdict(self) -> Result<(), Error> {
        let Self { expected, misfit } = self;
        misfit.map_or(Ok(()), |found| Err(Error::MixedKeys { expected, found }))
    }
}
