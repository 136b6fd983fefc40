//! The parts of a key.

use std::fmt;

use crate::named::{our_word, split_name};
use crate::spelling::restore;
use crate::{Error, Named, Operand, Period};

/// The word that stands for `country,province`.
const REGION: &str = "region";

/// Text that each record gives.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    /// What the database says of the client's address.
    Region(region::Part),
    /// The period that the record's time lies in.
    Period(Period),
    /// A field.
    Field(Operand),
}

impl Part {
    /// The part of a region that this is, if any.
    pub fn region(&self) -> Option<region::Part> {
        if let Self::Region(part) = self { Some(*part) } else { None }
    }

    /// The period that this is, if any.
    pub fn period(&self) -> Option<Period> {
        if let Self::Period(period) = self { Some(*period) } else { None }
    }

    /// The field that this is, if any.
    pub fn operand(&self) -> Option<&Operand> {
        if let Self::Field(operand) = self { Some(operand) } else { None }
    }

    pub(crate) fn parse(typed: &str, bare_words: &mut Vec<String>) -> Result<Self, Error> {
        if let Some(word) = typed.strip_prefix("time:").filter(|word| Period::is_meant(word)) {
            return word.parse().map(Self::Period);
        }
        let ours = our_word(typed, bare_words, |word| match word {
            REGION => Some(Err(Error::SeveralParts(word.into()))),
            "hour" | "day" | "month" => Some(word.parse().map(Self::Period)),
            _ => region::Part::from_name(word).map(Self::Region).map(Ok),
        });
        ours.unwrap_or_else(|| typed.parse().map(Self::Field))
    }

    pub(crate) fn column_name(&self) -> String {
        self.operand().map_or_else(|| self.to_string(), Operand::column_name)
    }
}

impl Named<Part> {
    /// The name of the member that `--append` gives a JSON line.
    pub fn member_name(&self) -> String {
        match self.operand() {
            Some(operand) if operand.is_marked && !self.is_renamed => {
                self.name.replacen('_', ":", 1)
            }
            _ => self.name.clone(),
        }
    }
}

/// Reads a list such as `region,app=5,time:5m`.
pub fn parts(list: &str) -> Result<Vec<Named<Part>>, Error> {
    let mut parts = Vec::new();
    for item in fields::items(&restore(list)) {
        let ((name, typed), mut bare_words) = (split_name(item)?, Vec::new());
        let is_region = |word: &str| (word == REGION && name.is_none()).then_some(());
        let contents = match our_word(typed, &mut bare_words, is_region) {
            Some(()) => [region::Part::Country, region::Part::Province].map(Part::Region).into(),
            None => vec![Part::parse(typed, &mut bare_words)?],
        };
        parts.extend(contents.into_iter().map(|content| Named {
            name: name.clone().unwrap_or_else(|| content.column_name()),
            is_renamed: name.is_some(),
            content,
            bare_words: bare_words.clone(),
        }));
    }
    Ok(parts)
}

impl fmt::Display for Part {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Region(part) => out.write_str(part.name()),
            Self::Period(period) => period.fmt(out),
            Self::Field(operand) => operand.fmt(out),
        }
    }
}
