//! All keys as one row.

use pairs::{Budget, Totals};

use crate::error::Error;
use crate::merge;
use crate::plan::Plan;
use crate::quantity::Quantity;
use crate::ranking::Ranking;
use crate::row::{Row, Selection, Subject, Values};

pub struct Total {
    keys: u64,
    values: Values,
}

impl Total {
    /// The total, and the rows that `selection` chooses.
    pub fn with_ranking<'a>(
        totals: &Totals,
        plan: &Plan,
        selection: &'a Selection,
        budget: Budget,
    ) -> Result<(Self, Ranking<'a>), Error> {
        let no_records = || plan.values.iter().map(Quantity::of_no_records).collect();
        if selection.most_keys().is_none() {
            let mut keys = 0;
            let count = |_: &[u8]| {
                keys += 1;
                true
            };
            let values = merge::to_one(totals, count, budget)?.unwrap_or_else(no_records);
            return Ok((Self { keys, values }, Ranking::of(totals, selection, budget)?));
        }
        // The rows cover each key once, and are far fewer.
        let ranking = Ranking::of(totals, selection, budget)?;
        let (values, keys) =
            ranking.merged(|_| false, budget)?.unwrap_or_else(|| (no_records(), 0));
        Ok((Self { keys, values }, ranking))
    }

    pub fn row(&self) -> Row<'_> {
        Row { subject: Subject::Total, keys: self.keys, values: &self.values, group_size: None }
    }
}
