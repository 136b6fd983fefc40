//! `--extract`: a new field from a regular expression.

use std::str::FromStr;

use fields::Field;
use regex::bytes::Regex;

use crate::named::split_name;
use crate::spelling::restore;
use crate::{Error, Operand, Step};

/// `NAME=FIELD~REGEX`: a field that is the first group's text, or empty.
#[derive(Clone, Debug)]
pub struct Extract {
    /// The new field's name.
    pub name: String,
    /// The field that it comes from. Its last step is the expression.
    pub operand: Operand,
}

impl FromStr for Extract {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self, Error> {
        let typed = restore(typed);
        let (definition, pattern) = typed.split_once('~').ok_or(Error::NotAnExtract)?;
        let (name, field) = split_name(definition.trim())?;
        let regex = Regex::new(pattern.trim_start())?;
        let name = name.filter(|name| name.parse::<i32>().is_err() && regex.captures_len() > 1);
        let (name, mut operand) = (name.ok_or(Error::NotAnExtract)?, field.parse::<Operand>()?);
        let first_group = move |text: Field<'_>, out: &mut Vec<u8>| {
            let group = regex.captures(text.bytes()).and_then(|groups| groups.get(1));
            out.extend_from_slice(group.map_or(&[], |group| group.as_bytes()));
        };
        operand.steps.push(Step::new(format!("~{pattern}"), first_group));
        Ok(Self { name, operand })
    }
}
