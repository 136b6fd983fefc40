//! Merges keys to coarser ones.

use pairs::{Budget, Totals, key};

use crate::error::Error;
use crate::row::{self, Values};

/// The values of all keys that it `includes` together, if there is such a key.
pub fn to_one(
    totals: &Totals,
    mut includes: impl FnMut(&[u8]) -> bool,
    budget: Budget,
) -> Result<Option<Values>, Error> {
    let rekey = |key: &[u8], emit: &mut dyn FnMut(&[u8])| {
        if includes(key) {
            emit(b"");
        }
    };
    let mut values = None;
    totals.regroup(budget, |_| true, rekey)?.for_each(|pair| {
        values = Some(pair.values().to_vec());
        Ok::<_, Error>(())
    })?;
    Ok(values)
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
        check.see(key::count_parts(key.into()));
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

    pub fn see(&mut self, found: usize) {
        if found != self.expected {
            self.misfit = Some(found);
        }
    }

    pub fn verdict(self) -> Result<(), Error> {
        let Self { expected, misfit } = self;
        misfit.map_or(Ok(()), |found| Err(Error::MixedKeys { expected, found }))
    }
}
