//! Columns of numbers. A block stays in 64-bit integers for as long as they can hold it.

use std::hint::cold_path;

use fearless_simd::{Level, dispatch};
use fields::{Decimal, Field, NumberError, Texts, excerpt, is_missing, read_integers};
use logs::Place;

use super::selection::Selection;
use crate::diagnostics::{BlockReport, Count};
use crate::plan::Expression;

/// A number for each record.
#[derive(Default)]
pub(super) struct Numbers {
    integers: Vec<i64>,
    /// Empty, or else it stands in place of `integers`.
    decimals: Vec<Option<Decimal>>,
}

/// A record that gives no number.
pub(super) struct Flaw {
    pub(super) row: u32,
    error: NumberError,
    /// Such as `field size is "x"`.
    subject: String,
}

impl Numbers {
    /// Gives each record 1.
    pub(super) fn count(&mut self, selection: &Selection) -> Vec<Flaw> {
        self.decimals.clear();
        self.integers.clear();
        self.integers.resize(selection.records(), 1);
        Vec::new()
    }

    /// Reads `texts`, and gives the selected rows that are flawed, ascending.
    pub(super) fn read(
        &mut self,
        texts: Texts<'_>,
        expression: &Expression,
        missing_is_zero: bool,
        selection: &Selection,
    ) -> Vec<Flaw> {
        let mut flaws = Vec::new();
        let mut read_slowly =
            |row: u32, text: Field<'_>| match expression.notation.read(text.bytes()) {
                Ok(None) if missing_is_zero => Some(Decimal::ZERO),
                Ok(number) => number,
                Err(error) => {
                    let subject =
                        format!("field {} is {}", expression.label, excerpt(text.bytes()));
                    flaws.push(Flaw { row, error, subject });
                    Some(Decimal::ZERO)
                }
            };
        self.decimals.clear();
        self.integers.resize(selection.records(), 0);
        if !self.read_whole(texts, missing_is_zero) {
            self.decimals.resize(selection.records(), None);
            let decimals = &mut self.decimals[..];
            dispatch!(Level::new(), _simd => for &row in selection.rows() {
                let text = texts.padded(row);
                decimals[row as usize] = text.short_decimal().or_else(|| {
                    cold_path();
                    text.integer().map(Decimal::from).or_else(|| read_slowly(row, text))
                });
            });
            self.narrow(selection);
        }
        flaws
    }

    /// Reads integers, and says whether the column has nothing else.
    fn read_whole(&mut self, texts: Texts<'_>, missing_is_zero: bool) -> bool {
        // A column of decimals mostly shows that at once.
        let mut is_whole = texts.all_padded().next().and_then(Field::short_decimal).is_none();
        if is_whole {
            let read_other = |text: Field<'_>| {
                let integer = is_whole.then(|| text.integer()).flatten();
                is_whole &= integer.is_some() || missing_is_zero && is_missing(text.bytes());
                integer.unwrap_or(0)
            };
            // All records are read, since a loop without gaps becomes vector instructions.
            dispatch!(Level::new(), _simd => read_integers(&mut self.integers, texts, read_other));
        }
        is_whole
    }

    /// Adds `other`, and gives the first selected row whose sum is too large.
    pub(super) fn add(&mut self, other: &mut Self, selection: &Selection) -> Option<Flaw> {
        let is_whole = self.decimals.is_empty() && other.decimals.is_empty();
        let mut pairs = self.integers.iter().zip(&other.integers);
        if is_whole && pairs.all(|(sum, addend)| sum.checked_add(*addend).is_some()) {
            self.integers.iter_mut().zip(&other.integers).for_each(|(sum, addend)| *sum += addend);
            return None;
        }
        self.widen();
        other.widen();
        for (sum, addend) in self.decimals.iter_mut().zip(&other.decimals) {
            *sum =
                sum.zip(*addend).map_or(sum.or(*addend), |(sum, addend)| sum.checked_add(addend));
        }
        let is_too_large =
            |row: &u32| self.decimals[*row as usize].is_some_and(|sum| !sum.fits_64_bits());
        let row = selection.rows().iter().copied().find(is_too_large)?;
        Some(Flaw {
            row,
            error: NumberError::TooLarge,
            subject: "its fields add up to a sum".into(),
        })
    }

    /// Leaves an entry for each selected row.
    pub(super) fn keep_only(&mut self, selection: &Selection) {
        selection.gather(&mut self.integers);
        if !self.decimals.is_empty() {
            selection.gather(&mut self.decimals);
        }
    }

    pub(super) fn column(&self) -> pairs::Column<'_> {
        match self.decimals.is_empty() {
            true => pairs::Column::Integers(&self.integers),
            false => pairs::Column::Decimals(&self.decimals),
        }
    }

    /// One odd record must not make the aggregator leave its faster form for integers.
    fn narrow(&mut self, selection: &Selection) {
        let mut rows = selection.rows().iter().map(|&row| row as usize);
        let is_whole = rows.all(|row| {
            let integer = self.decimals[row].and_then(Decimal::to_integer);
            integer.map(|integer| self.integers[row] = integer).is_some()
        });
        if is_whole {
            self.decimals.clear();
        }
    }

    fn widen(&mut self) {
        if self.decimals.is_empty() {
            self.decimals.extend(self.integers.iter().map(|&integer| Some(integer.into())));
        }
    }
}

impl Flaw {
    /// Other text makes a record malformed. A number that is left out would make the total wrong.
    pub(super) fn report(&self, place: Place, report: &mut BlockReport) {
        let subject = &self.subject;
        match self.error {
            NumberError::OtherText => {
                report.reject(place, Count::NotANumber, || format!("{subject}, not a number"));
            }
            NumberError::Unclear => report.stop(place, format!(
                "{subject}, a number that is not read, since its marks could mean several things: \
                 write it as in 1024.5, or leave the record out with --where"
            )),
            NumberError::TooLarge => report.stop(place, format!("{subject}, which does not fit in 64 bits")),
        }
    }
}
