//! The list after `=` in a filter.

use fields::{Field, address};
use ipnetwork::IpNetwork;

use crate::spelling::unquoted;
use crate::{Error, Part};

/// Texts and networks, one of which a part may be.
#[derive(Clone, Debug, Default)]
pub(crate) struct Choices {
    /// Sorted.
    texts: Vec<Vec<u8>>,
    /// Those of them that fit a word, as statuses and methods do.
    words: Vec<u64>,
    networks: Vec<IpNetwork>,
}

impl Choices {
    pub(crate) fn parse(part: &Part, list: &str) -> Result<Self, Error> {
        let mut choices = Self::default();
        for item in split_outside_quotes(list) {
            if unquoted(item) != item {
                choices.add(part, unquoted(item))?;
                continue;
            }
            // A Chinese comma may separate items, or be part of a field's text.
            if item.contains('，') && part.operand().is_some() {
                choices.texts.push(fields::unescape(item));
            }
            fields::items(item).try_for_each(|item| choices.add(part, item))?;
        }
        choices.texts.sort_unstable();
        let word =
            |text: &Vec<u8>| Field::at(&[text, &[0; 8][..]].concat(), 0..text.len()).packed();
        choices.words = choices.texts.iter().filter_map(word).collect();
        Ok(choices)
    }

    #[inline(never)]
    pub(crate) fn contain(&self, text: Field<'_>) -> bool {
        let is_inside = |address| self.networks.iter().any(|network| network.contains(address));
        self.texts.binary_search_by(|item| item[..].cmp(text.bytes())).is_ok()
            || !self.networks.is_empty()
                && address::parse(text.bytes(), region::is_local).is_some_and(is_inside)
    }

    /// The [packed](Field::packed) texts among them, filled up with zeros, if they are at most `N`
    /// and there is no network. Comparing with all takes no branch that could be mispredicted.
    pub(crate) fn words<const N: usize>(&self) -> Option<[u64; N]> {
        let has_room = self.networks.is_empty() && self.words.len() <= N;
        has_room.then(|| std::array::from_fn(|at| self.words.get(at).copied().unwrap_or(0)))
    }

    fn add(&mut self, part: &Part, item: &str) -> Result<(), Error> {
        let mut text = fields::unescape(item);
        match part {
            _ if item.is_empty() => {}
            Part::Region(part) => {
                let unknown = || Error::NoSuchPlace { part: part.name(), text: item.into() };
                text = part.canonical(&String::from_utf8_lossy(&text)).ok_or_else(unknown)?.into();
            }
            Part::Period(period) if period.read(&text).is_none() => {
                return Err(period.mismatch(item));
            }
            Part::Period(_) => {}
            Part::Field(operand) => {
                let is_address_field = operand.is_called("ip") && operand.steps.is_empty();
                self.networks.extend(network(item, is_address_field)?);
            }
        }
        self.texts.push(text);
        Ok(())
    }
}

/// A quote counts only at the start of an item, since `it's` is text too.
fn split_outside_quotes(list: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(list);
    std::iter::from_fn(move || {
        let text = rest?.trim_start();
        let closing =
            ['"', '\''].into_iter().find_map(|quote| text.strip_prefix(quote)?.find(quote));
        let quoted = closing.map_or(0, |at| at + 2);
        let end = text[quoted..].find(',').map(|at| quoted + at);
        rest = end.map(|end| &text[end + 1..]);
        Some(text[..end.unwrap_or(text.len())].trim_end())
    })
}

/// The network that `item` is, if any. An address is a network of one.
fn network(item: &str, is_address_field: bool) -> Result<Option<IpNetwork>, Error> {
    let (host, length) = item.split_once('/').unzip();
    let network =
        address::parse(host.unwrap_or(item).as_bytes(), |_| false).map(|address| match length {
            Some(length) => IpNetwork::new(address, length.parse().ok()?).ok(),
            None => Some(address.into()),
        });
    let is_meant = match network {
        Some(_) => length.is_some_and(|length| length.parse::<u32>().is_ok()) || is_address_field,
        None => {
            is_address_field
                && item.starts_with(|digit: char| digit.is_ascii_digit())
                && item.contains(['.', ':'])
        }
    };
    match network.flatten() {
        None if is_meant => Err(Error::NotANetwork(item.into())),
        network => Ok(network),
    }
}
