//! The column of times.

use fields::time::{Clock, Minute, Precision};
use fields::{Field, TextBuffer, Texts, excerpt};
use logs::Place;
use query::Period;

use super::selection::Selection;
use crate::diagnostics::{BlockReport, Count};
use crate::plan::Time;

pub(super) struct Times {
    clock: Clock,
    /// For each record, once the block has been read.
    minutes: Vec<Option<Minute>>,
}

impl Times {
    pub(super) fn new(time: &Time) -> Self {
        let clock = Clock::new(time.zone.clone(), time.log_zone.clone(), time.precision);
        Self { clock, minutes: Vec::new() }
    }

    pub(super) fn clear(&mut self) {
        self.minutes.clear();
    }

    pub(super) fn is_read(&self) -> bool {
        !self.minutes.is_empty()
    }

    /// Reads the time of each selected row, and sets aside those that have none.
    pub(super) fn read(
        &mut self,
        texts: Texts<'_>,
        time: &Time,
        places: &[Place],
        selection: &mut Selection,
        report: &mut BlockReport,
    ) {
        self.minutes.resize(selection.records(), None);
        selection.retain(|row| {
            let (text, minute) = (texts.padded(row), &mut self.minutes[row as usize]);
            *minute = self.clock.read(text);
            let is_kept = minute.is_some() || time.is_optional;
            if !is_kept {
                report.reject(places[row as usize], Count::NotATime, || complaint(text, time));
            }
            is_kept
        });
    }

    pub(super) fn write_periods(
        &self,
        period: Period,
        selection: &Selection,
        buffer: &mut TextBuffer,
    ) {
        let number = |row: u32| self.minutes[row as usize].map(|minute| period.number(minute));
        buffer.fill_by_number(selection.rows(), number, |number, out| period.write(number, out));
    }
}

fn complaint(text: Field<'_>, time: &Time) -> String {
    let expected = match time.precision {
        Precision::Day => "a time",
        Precision::Hour => "a time with an hour",
        Precision::Minute => "a time with a minute",
    };
    format!("field {} is {}, not {expected}", time.label, excerpt(text.bytes()))
}
