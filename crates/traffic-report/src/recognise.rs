//! Names the parts of keys whose content leaves no doubt. Values are never named so: a count looks
//! just like a size.

use std::borrow::Cow;

use pairs::{Totals, key};
use query::Period;
use region::{CHINA, UNKNOWN};

/// The periods that a key's text tells apart. `11:55` could begin one minute, or five.
const PERIODS: [Period; 4] = [Period::Hour, Period::Day, Period::Week, Period::Month];

/// What one part held, over all keys.
#[derive(Clone)]
struct Evidence {
    /// Some key has a country here.
    has_country: bool,
    /// In every key, the next part is empty or this one is China.
    precedes_province: bool,
    /// Whether all text here is a province. `None` while every key has been empty here.
    is_province: Option<bool>,
    /// The periods that all text here can be.
    periods: Vec<Period>,
    /// The keys that have a mobile number here, less those that do not.
    phone_majority: i64,
}

/// The number of parts in the first key, if there is one.
pub fn part_count(totals: &Totals) -> Result<Option<usize>, pairs::Error> {
    /// An error is what ends the visit early.
    enum Stop {
        Counted(usize),
        Failed(pairs::Error),
    }
    impl From<pairs::Error> for Stop {
        fn from(error: pairs::Error) -> Self {
            Self::Failed(error)
        }
    }
    match totals.for_each(|pair| Err(Stop::Counted(pair.part_count()))) {
        Ok(()) => Ok(None),
        Err(Stop::Counted(count)) => Ok(Some(count)),
        Err(Stop::Failed(error)) => Err(error),
    }
}

/// A word of `--by` for each part: what its content proves, else `item` or `part_N`.
pub fn parts(totals: &Totals, count: usize) -> Result<Vec<String>, pairs::Error> {
    let mut evidence = vec![Evidence::new(); count];
    totals.for_each(|pair| {
        let mut parts = key::parts(pair.key()).peekable();
        for evidence in &mut evidence {
            evidence.add(&parts.next().unwrap_or_default(), parts.peek().map(Cow::as_ref));
        }
        Ok::<_, pairs::Error>(())
    })?;

    let mut words: Vec<Option<String>> = Vec::new();
    while let [part, following @ ..] = &evidence[words.len()..] {
        let proven = part.words(following.first());
        // Two columns cannot have one name, so a second `day` is only numbered.
        let is_new = |word: &String| !words.iter().flatten().any(|taken| taken == word);
        match !proven.is_empty() && proven.iter().all(is_new) {
            true => words.extend(proven.into_iter().map(Some)),
            false => words.push(None),
        }
    }
    let is_one_left = words.iter().filter(|word| word.is_none()).count() == 1;
    let unnamed = |number| if is_one_left { "item".into() } else { format!("part_{number}") };
    Ok(words
        .into_iter()
        .zip(1..)
        .map(|(word, number)| word.unwrap_or_else(|| unnamed(number)))
        .collect())
}

impl Evidence {
    fn new() -> Self {
        Self {
            has_country: false,
            precedes_province: true,
            is_province: None,
            periods: PERIODS.into(),
            phone_majority: 0,
        }
    }

    fn add(&mut self, text: &[u8], next: Option<&[u8]>) {
        if self.is_province != Some(false) && !text.is_empty() {
            self.is_province = Some(region::provinces().any(|(name, _)| name.as_bytes() == text));
        }
        self.precedes_province &=
            next.is_some_and(|next| next.is_empty() || text == CHINA.as_bytes());
        if self.precedes_province && !self.has_country {
            self.has_country = is_country(text);
        }
        self.periods.retain(|period| period.read(text).is_some());
        // Not all: carrier logs also hold landlines, short codes and empty numbers.
        self.phone_majority += if is_mobile_number(text) { 1 } else { -1 };
    }

    /// The words that this part proves: a country comes with the province after it.
    fn words(&self, next: Option<&Self>) -> Vec<String> {
        let may_be_province = next.is_some_and(|next| next.is_province != Some(false));
        if self.has_country && self.precedes_province && may_be_province {
            vec!["country".into(), "province".into()]
        } else if self.is_province == Some(true) {
            vec!["province".into()]
        } else if self.phone_majority > 0 {
            vec!["phone".into()]
        } else {
            self.periods.iter().map(Period::to_string).collect()
        }
    }
}

fn is_country(text: &[u8]) -> bool {
    str::from_utf8(text).is_ok_and(|name| {
        [UNKNOWN, "局域网"].contains(&name) || region::country_code(name).is_some()
    })
}

fn is_mobile_number(text: &[u8]) -> bool {
    let number = text.strip_prefix(b"+").unwrap_or(text);
    let number = number.strip_prefix(b"86").unwrap_or(number);
    matches!(number, [b'1', b'3'..=b'9', rest @ ..] if rest.len() == 9 && rest.iter().all(u8::is_ascii_digit))
}
