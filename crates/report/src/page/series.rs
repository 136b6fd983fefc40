//! The values of each period.

use std::collections::BTreeMap;

use pairs::{Budget, Totals};
use query::Period;

use super::label::period_label;
use crate::error::Error;
use crate::language::Language;
use crate::plan::Plan;
use crate::row::{self, Values};

/// With more periods than this, the line is of longer ones.
pub const MOST_POINTS: usize = 800;

pub struct Series {
    pub period: Period,
    /// The values of the periods that have keys, by the period's number.
    pub values: BTreeMap<i64, Values>,
    /// The values of the keys that have no period here, if there are any.
    pub undated: Option<Values>,
    /// Keyed by period, and by the empty key for the undated.
    totals: Totals,
}

impl Series {
    /// The part that the line follows: the shortest period, and the hour of the day only if there
    /// is no other.
    pub fn part(plan: &Plan) -> Option<(usize, Period)> {
        let periods = plan.parts.iter().enumerate().filter_map(|(at, it)| Some((at, it.period()?)));
        periods.min_by_key(|&(_, period)| (period == Period::HourOfDay, minutes(period, 0)))
    }

    pub fn of(totals: &Totals, plan: &Plan, budget: Budget) -> Result<Option<Self>, Error> {
        let Some((position, period)) = Self::part(plan) else { return Ok(None) };
        Self::merging(totals, position, [period, period], budget).map(Some)
    }

    /// Merges totals that have one period at `position` to another.
    fn merging(
        totals: &Totals,
        position: usize,
        [from, to]: [Period; 2],
        budget: Budget,
    ) -> Result<Self, Error> {
        // Neighbouring keys mostly have the same period, which is then worked out once.
        let (mut previous, mut period) = (Vec::new(), Vec::new());
        let totals = totals.regroup(
            budget,
            |_| true,
            |key, emit| {
                let text = row::part(key, position);
                if *text != *previous {
                    period.clear();
                    if let Some(number) = from.read(&text) {
                        to.write(to.number(from.start(number)), &mut period);
                    }
                    (*text).clone_into(&mut previous);
                }
                emit(&period);
            },
        )?;
        let (mut values, mut undated) = (BTreeMap::new(), None);
        totals.for_each(|pair| {
            match to.read(pair.key()) {
                Some(number) => _ = values.insert(number, pair.values().to_vec()),
                None => undated = Some(pair.values().to_vec()),
            }
            Ok::<_, Error>(())
        })?;
        Ok(Self { period: to, values, undated, totals })
    }

    /// Merges minutes to hours, hours to days and days to months, until they can be drawn.
    pub fn coarsened(mut self, budget: Budget) -> Result<Self, Error> {
        while self.values.len() > MOST_POINTS {
            let longer = match self.period {
                Period::Minutes(length) if 60 % length == 0 => Period::Hour,
                Period::Minutes(_) | Period::Hour => Period::Day,
                Period::Day => Period::Month,
                Period::Week | Period::Month | Period::HourOfDay => break,
            };
            self = Self::merging(&self.totals, 0, [self.period, longer], budget)?;
        }
        Ok(self)
    }

    /// The numbers of the first and the last period.
    pub fn ends(&self) -> Option<(i64, i64)> {
        Some((*self.values.keys().next()?, *self.values.keys().next_back()?))
    }

    /// Such as `2026-09-01 – 2026-09-30`.
    pub fn span(&self) -> Option<String> {
        let (first, last) = self.ends().filter(|_| self.period != Period::HourOfDay)?;
        let [from, to] = [first, last].map(|number| period_label(self.period, number));
        Some(if first == last { from } else { format!("{from} – {to}") })
    }
}

/// The period in a phrase such as `per 5 minutes`.
pub fn period_noun(period: Period, language: Language) -> String {
    let in_units = |count, english: &str, chinese: &str| match count {
        1 => language.pick(english, chinese).into(),
        _ => language.pick(format!("{count} {english}s"), format!("{count}{chinese}")),
    };
    match period {
        Period::Minutes(length) if length % 60 == 0 => in_units(length / 60, "hour", "小时"),
        Period::Minutes(length) => in_units(length, "minute", "分钟"),
        Period::Hour => in_units(1, "hour", "小时"),
        Period::Day => in_units(1, "day", "日"),
        Period::Week => in_units(1, "week", "周"),
        Period::Month => in_units(1, "month", "月"),
        Period::HourOfDay => in_units(1, "hour of the day", "时段"),
    }
}

/// The length of the period with this number.
pub fn minutes(period: Period, number: i64) -> i64 {
    period.start(number + 1).0 - period.start(number).0
}
