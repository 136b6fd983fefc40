//! `--where`: which records count.

use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::str::FromStr;

use fearless_simd::{Level, dispatch};
use fields::{Decimal, Field, Notation, Texts, address, retain_rows, time};

use crate::choices::Choices;
use crate::pattern::Pattern;
use crate::spelling::{restore, unquoted};
use crate::{Error, Part, Period};

/// `PART OP VALUE`. Each thread takes a clone, since it remembers recent texts.
#[derive(Clone, Debug)]
pub struct Filter {
    /// What is tested.
    pub part: Part,
    /// As in [`Named`](crate::Named).
    pub bare_words: Vec<String>,
    /// Whether the value has Chinese in it, which a log in another encoding would never match.
    pub needs_utf8: bool,
    test: Test,
    is_negated: bool,
}

#[derive(Clone, Debug)]
enum Test {
    OneOf(Choices),
    NumberIs([Ordering; 2], Decimal),
    TextIs([Ordering; 2], Vec<u8>),
    Matches(Pattern),
}

impl Filter {
    /// Leaves those of `rows` that pass. Their part is in `texts`, which write numbers in `notation`.
    pub fn apply(&mut self, rows: &mut Vec<u32>, texts: Texts<'_>, notation: Notation) {
        let sieve = Sieve { rows, texts, keeps: !self.is_negated };
        match &mut self.test {
            Test::OneOf(choices) => match (choices.words::<1>(), choices.words::<8>()) {
                (Some(word), _) => sieve.sift_words(word, choices),
                (_, Some(words)) => sieve.sift_words(words, choices),
                (None, None) => sieve.sift(|text| choices.contain(text)),
            },
            Test::NumberIs(orders, bound) => sieve.sift(|text| {
                let number = text.integer().map(Decimal::from).or_else(|| text.short_decimal());
                let number = number.or_else(|| notation.read(text.bytes()).ok()?);
                number.is_some_and(|number| orders.contains(&number.cmp(bound)))
            }),
            Test::TextIs(orders, bound) => {
                sieve.sift(|text| orders.contains(&text.bytes().cmp(&bound[..])))
            }
            Test::Matches(pattern) => {
                dispatch!(Level::new(), simd => sieve.sift(#[inline(always)] |text| pattern.matches(simd, text)))
            }
        }
    }

    /// Whether this orders times as text, and `text` is a time in a spelling that does not sort so.
    pub fn misorders(&self, text: Field<'_>) -> bool {
        let sorts = |text: &[u8]| matches!(text, [b'1' | b'2', _, _, _, b'-', _, _, ..]);
        matches!(&self.test, Test::TextIs(_, bound) if sorts(bound))
            && !sorts(text.bytes())
            && time::is_time(text)
    }
}

/// Rows, and the outcome of a test that keeps one.
struct Sieve<'a> {
    rows: &'a mut Vec<u32>,
    texts: Texts<'a>,
    keeps: bool,
}

impl Sieve<'_> {
    #[inline(never)]
    fn sift_words<const N: usize>(self, words: [u64; N], choices: &Choices) {
        self.sift(move |text| match text.packed() {
            Some(word) => words.iter().fold(false, |any, &it| any | (it == word)),
            None => choices.contain(text),
        });
    }

    #[inline(always)]
    fn sift(self, mut test: impl FnMut(Field<'_>) -> bool) {
        retain_rows(
            self.rows,
            #[inline(always)]
            |row| test(self.texts.get(row)) == self.keeps,
        );
    }
}

impl FromStr for Filter {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self, Error> {
        let typed = restore(typed);
        let (part, rest) = typed.split_at(typed.find(is_sign).ok_or(Error::NoOperator)?);
        // Other languages' signs are known too, so that `=~bot` is not a test for the text `~bot`.
        let operator = ["!=", "!~", "<=", ">=", "==", "=~", "<>", "=>", "=<", "=", "<", ">", "~"]
            .into_iter()
            .find(|operator| rest.starts_with(operator))
            .ok_or(Error::NoOperator)?;
        let pattern = rest[operator.len()..].trim_start();
        let value = pattern.trim_end();
        let mut bare_words = Vec::new();
        let part = Part::parse(part.trim(), &mut bare_words)?;
        let test = match operator {
            _ if joins_conditions(value) => return Err(Error::SeveralConditions),
            "=" | "==" | "!=" | "<>" => Test::OneOf(Choices::parse(&part, value)?),
            "~" | "=~" | "!~" => Test::Matches(Pattern::new(pattern)?),
            "<" => ordered(&part, [Less, Less], value)?,
            "<=" => ordered(&part, [Less, Equal], value)?,
            ">" => ordered(&part, [Greater, Greater], value)?,
            ">=" => ordered(&part, [Greater, Equal], value)?,
            _ => return Err(Error::NoOperator),
        };
        Ok(Self {
            part,
            bare_words,
            needs_utf8: !value.is_ascii(),
            test,
            is_negated: matches!(operator, "!=" | "<>" | "!~"),
        })
    }
}

fn is_sign(character: char) -> bool {
    "=!<>~".contains(character)
}

/// Whether `value` goes on as in SQL: `200 and method=GET`.
fn joins_conditions(value: &str) -> bool {
    let is_one_quotation = unquoted(value) != value && !unquoted(value).contains(['"', '\'']);
    let value = value.to_lowercase();
    let goes_on = |joint| value.split_once(joint).is_some_and(|(_, rest)| rest.contains(is_sign));
    !is_one_quotation && [" and ", " or ", " && ", " || "].into_iter().any(goes_on)
}

fn ordered(part: &Part, orders: [Ordering; 2], value: &str) -> Result<Test, Error> {
    let bound = fields::unescape(unquoted(value));
    let example = part.period().map(Period::example);
    // As text, each hour of a day is greater than the day.
    let counts_equal_as_less = matches!(orders, [Less, Equal] | [Greater, Greater]);
    match (part.period(), Decimal::parse(&bound), example) {
        (None | Some(Period::HourOfDay), Some(number), _) => Ok(Test::NumberIs(orders, number)),
        (Some(period), _, Some(example))
            if !begins_like(&bound, example.as_bytes())
                || counts_equal_as_less && bound.len() < example.len() =>
        {
            Err(period.mismatch(value))
        }
        _ if address::is_address(&bound) => Err(Error::OrderedAddress),
        _ if is_quantity(value) => Err(Error::Quantity(value.into())),
        _ => Ok(Test::TextIs(orders, bound)),
    }
}

/// Whether `value` is meant as a number, as `1M`, `500ms`, `5%` and `1,000` are.
fn is_quantity(value: &str) -> bool {
    let number = value.trim_end_matches(|it: char| it.is_alphabetic() || it == '%').trim_end();
    let has_unit = number != value && Decimal::parse(number.as_bytes()).is_some();
    has_unit || value.contains(',') && Notation::Grouped.read(value.as_bytes()).is_ok()
}

/// Whether `text` has the shape of `example` as far as it goes, and at least a year.
fn begins_like(text: &[u8], example: &[u8]) -> bool {
    let shape = |byte: &u8| if byte.is_ascii_digit() { b'0' } else { *byte };
    let is_whole = example.get(text.len()).is_none_or(|next| !next.is_ascii_digit());
    text.len() >= 4
        && is_whole
        && text.iter().map(shape).eq(example.iter().take(text.len()).map(shape))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_operator_keeps_what_it_says() {
        for (filter, kept, left_out) in [
            ("status = 200, 206", "206", "2000"),
            ("method!='GET'", "POST", "GET"),
            ("referer=", "", "-"),
            ("item=\"a, b\",'c'", "a, b", "a"),
            ("item=茶，500克", "茶，500克", "茶，"),
            ("request~^GET ", "GET /", "GETS /"),
            ("ip!=10.0.0.0/8,::1", "10.0.0.1, 8.8.8.8", "010.1.2.3:80"),
            ("province=广东", "广东省", "广东"),
            ("bytes>=1e3", "1000.0", "many"),
            ("bytes<9", "-10", "-"),
            ("day>=2026-09", "2026-09-01", "2026-08-31"),
            ("time:hour_of_day<9", "08", "10"),
            ("agent!~(?i)bot|spider", "curl", "Baiduspider"),
            (r"agent=~a\x20b=", "a b=", "ab="),
        ] {
            let mut parsed: Filter = filter.parse().unwrap();
            let mut keeps = |text: &str| {
                let (mut buffer, mut rows) = (fields::TextBuffer::default(), vec![0]);
                buffer.fill(&rows, |_, out| out.extend(text.bytes()));
                parsed.apply(&mut rows, buffer.texts(), Notation::Plain);
                rows == [0]
            };
            assert_eq!([kept, left_out, kept].map(&mut keeps), [true, false, true], "{filter}");
        }
    }

    #[test]
    fn what_could_only_give_an_empty_result_is_refused() {
        for filter in [
            "status",
            "status=>200",
            "status=200 AND method=GET",
            "method='GET' and status='200'",
            "province=广州",
            "region=广东省",
            "ip=10.0.0.0/33",
            "ip!=10.0.*",
            "day=2026-9-1",
            "day>=20260901",
            "hour>=9",
            "hour<=2026-09-18",
            "bytes>1M",
            "bytes>1,000",
            "rate>5%",
            "ip>9.0.0.0",
            "agent~(",
        ] {
            assert!(filter.parse::<Filter>().is_err(), "{filter}");
        }
    }
}
