//! The values of a pair.

use std::fmt;

use pairs::Kind;

use crate::named::{our_word, split_name};
use crate::spelling::restore;
use crate::{Error, Named, Operand, Part};

const COUNT: &str = "count";

/// What is merged over the records of a key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    /// Each record gives the sum of these terms: `count`, `a+b`, `p95:a`.
    OfNumbers(Kind, Vec<Term>),
    /// Each record gives this text: `distinct:ip`.
    OfTexts(Kind, Part),
}

/// A number that each record gives.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Term {
    /// 1.
    Count,
    /// A field.
    Field(Operand),
}

/// What a value measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// Records, or different texts.
    Count,
    /// A size: its name, or that of each field in it, has `bytes`.
    Bytes,
    /// Anything else.
    Plain,
}

impl Value {
    /// How the value merges.
    pub fn kind(&self) -> Kind {
        match self {
            Self::OfNumbers(kind, _) | Self::OfTexts(kind, _) => *kind,
        }
    }

    /// The numbers that each record gives, if any.
    pub fn terms(&self) -> &[Term] {
        if let Self::OfNumbers(_, terms) = self { terms } else { &[] }
    }

    /// The text that each record gives, if any.
    pub fn part(&self) -> Option<&Part> {
        if let Self::OfTexts(_, part) = self { Some(part) } else { None }
    }

    fn parse(typed: &str, bare_words: &mut Vec<String>) -> Result<Self, Error> {
        let with_kind =
            typed.split_once(':').and_then(|(word, rest)| Some((Kind::named(word)?, rest)));
        let (kind, typed) = with_kind.unwrap_or((Kind::SUM, typed));
        if !kind.takes_numbers() {
            return Ok(Self::OfTexts(kind, Part::parse(typed.trim(), bare_words)?));
        }
        let term =
            |typed: &str| match our_word(typed, bare_words, |word| (word == COUNT).then_some(())) {
                Some(()) => Ok(Term::Count),
                None => typed.parse().map(Term::Field),
            };
        Ok(Self::OfNumbers(
            kind,
            typed.split('+').map(str::trim).map(term).collect::<Result<_, _>>()?,
        ))
    }

    /// The value in words, with each field as `spell` gives it.
    fn spelled(&self, spell: fn(&Operand) -> String) -> String {
        let subject = match self {
            Self::OfTexts(_, part) => part.operand().map_or_else(|| part.to_string(), spell),
            Self::OfNumbers(_, terms) => {
                let word = |term: &Term| term.operand().map_or(COUNT.into(), spell);
                terms.iter().map(word).collect::<Vec<_>>().join("+")
            }
        };
        if self.kind() == Kind::SUM { subject } else { format!("{}:{subject}", self.kind()) }
    }
}

impl Term {
    /// The field that this is, if any.
    pub fn operand(&self) -> Option<&Operand> {
        if let Self::Field(operand) = self { Some(operand) } else { None }
    }
}

impl Named<Value> {
    /// What the value measures.
    pub fn unit(&self) -> Unit {
        let says_bytes = |name: &str| name.to_ascii_lowercase().contains("bytes");
        let is_size = |term: &Term| term.operand().is_some_and(|it| says_bytes(&it.column_name()));
        match &self.content {
            Value::OfTexts(..) => Unit::Count,
            Value::OfNumbers(_, terms) if terms[..] == [Term::Count] => Unit::Count,
            Value::OfNumbers(_, terms) if terms.iter().all(is_size) => Unit::Bytes,
            Value::OfNumbers(..) if self.is_renamed && says_bytes(&self.name) => Unit::Bytes,
            Value::OfNumbers(..) => Unit::Plain,
        }
    }
}

/// Reads a list such as `pv=count,uv=distinct:ip,up_bytes+down_bytes,p95:request_time`.
pub fn values(list: &str) -> Result<Vec<Named<Value>>, Error> {
    let value = |item| {
        let ((name, typed), mut bare_words) = (split_name(item)?, Vec::new());
        let content = Value::parse(typed, &mut bare_words)?;
        Ok(Named {
            is_renamed: name.is_some(),
            name: name.unwrap_or_else(|| content.spelled(Operand::column_name)),
            content,
            bare_words,
        })
    };
    fields::items(&restore(list)).map(value).collect()
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.spelled(Operand::to_string))
    }
}
