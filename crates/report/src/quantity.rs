//! The figures that a row has.

use fields::Decimal;
use pairs::Kind;
use query::{Named, Unit, Value};

use crate::figures::Style;

/// A value, or the sum of several.
#[derive(Clone)]
pub struct Quantity {
    pub name: String,
    pub kind: Kind,
    pub style: Style,
    /// The positions of the values.
    terms: Vec<usize>,
}

impl Quantity {
    pub fn of_value(position: usize, value: &Named<Value>) -> Self {
        let style = match value.unit() {
            Unit::Bytes => Style::Size,
            _ if Some(value.kind()) == Kind::named("avg") => Style::Rounded,
            _ => Style::Exact,
        };
        Self { name: value.name.clone(), kind: value.kind(), style, terms: vec![position] }
    }

    pub fn sum_of(terms: &[&Self]) -> Self {
        let is_size = terms.iter().all(|term| term.style == Style::Size);
        Self {
            name: terms.iter().map(|term| &term.name[..]).collect::<Vec<_>>().join("+"),
            kind: Kind::SUM,
            style: if is_size { Style::Size } else { Style::Exact },
            terms: terms.iter().flat_map(|term| term.terms.clone()).collect(),
        }
    }

    /// Whether no single value shows it.
    pub fn is_compound(&self) -> bool {
        self.terms.len() > 1
    }

    /// Whether it takes the value at `position`.
    pub fn needs(&self, position: usize) -> bool {
        self.terms.contains(&position)
    }

    /// The same quantity, in totals that have only the values that it [needs](Self::needs).
    pub fn alone(&self) -> Self {
        let renumbered = |&term: &usize| (0..term).filter(|&before| self.needs(before)).count();
        Self { terms: self.terms.iter().map(renumbered).collect(), ..self.clone() }
    }

    /// What it is where there are no records: 0 for sums and counts, and nothing for a mean.
    pub fn of_no_records(&self) -> Option<Decimal> {
        (self.kind.adds() || !self.kind.takes_numbers()).then_some(Decimal::ZERO)
    }

    pub fn of(&self, values: &[Option<Decimal>]) -> Option<Decimal> {
        self.terms.iter().try_fold(Decimal::ZERO, |sum, &term| sum.checked_add(values[term]?))
    }
}
