//! The ranked lists that charts draw.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use fields::Decimal;
use pairs::{Budget, Totals, key};

use super::label::{Label, WIDEST_LABEL};
use super::scale::Scale;
use crate::error::Error;
use crate::figures::approximate;
use crate::quantity::Quantity;
use crate::ranking::Ranking;
use crate::row::{self, Selection, Subject};
use crate::text::printable;

/// Lists of the largest texts that one part has, by number.
pub struct Lists(BTreeMap<usize, Vec<Entry>>);

pub struct Entry {
    pub name: Name,
    pub size: Option<Decimal>,
}

pub enum Name {
    Text(String),
    /// So many texts, which are too small to list.
    Others(u64),
}

impl Name {
    fn of(key: &[u8], position: usize) -> Self {
        Self::Text(printable(&row::part(key, position), WIDEST_LABEL).into())
    }
}

pub struct Bar {
    pub label: Label,
    pub amount: String,
    pub share: String,
    /// In percent of the track. An entry that is set aside has none.
    pub length: Option<f64>,
}

impl Lists {
    /// Merges each key into the list and the text that `classify` gives it, if any.
    pub fn of(
        totals: &Totals,
        measure: &Quantity,
        top: usize,
        mut budget: Budget,
        classify: impl Fn(&[u8]) -> Option<(usize, Cow<[u8]>)>,
    ) -> Result<Self, Error> {
        budget.memory /= 2;
        let mut entry = Vec::new();
        let entries = totals.regroup(
            budget,
            |value| measure.needs(value),
            |key, emit| {
                let Some((list, text)) = classify(key) else { return };
                itoa::Buffer::new().format(list).as_bytes().clone_into(&mut entry);
                entry.push(key::SEPARATOR);
                key::push_part(&mut entry, &text);
                emit(&entry);
            },
        )?;
        let selection = Selection {
            part_count: 2,
            measure: measure.alone(),
            top: Some(top),
            per: vec![0],
            group_order: None,
            row_order: None,
            most_rows: None,
        };
        let mut lists = BTreeMap::<_, Vec<_>>::new();
        Ranking::of(&entries, &selection, budget)?.for_each(|row| {
            let list = printable(&row::part(row.key(), 0), WIDEST_LABEL).parse();
            let name = match row.subject {
                Subject::Key(key) => Name::of(key, 1),
                _ => Name::Others(row.keys),
            };
            let entry = Entry { name, size: selection.measure.of(row.values) };
            lists.entry(list.expect("a list has a number")).or_default().push(entry);
            Ok(())
        })?;
        Ok(Self(lists))
    }

    /// The list 0, from a ranking of keys that have one part, with rows for `top` or more.
    pub fn of_ranking(
        ranking: &Ranking,
        measure: &Quantity,
        top: usize,
        budget: Budget,
    ) -> Result<Self, Error> {
        let mut leaders = Vec::new();
        ranking.for_each(|row| {
            if let Subject::Key(key) = row.subject {
                leaders.push((Reverse(measure.of(row.values)), key.to_vec()));
            }
            Ok(())
        })?;
        leaders.sort();
        leaders.truncate(top);
        let rest = ranking.merged(|key| leaders.iter().any(|leader| leader.1 == key), budget)?;
        let leaders =
            leaders.iter().map(|(size, key)| Entry { name: Name::of(key, 0), size: size.0 });
        let rest = rest
            .map(|(values, keys)| Entry { name: Name::Others(keys), size: measure.of(&values) });
        Ok(Self([(0, leaders.chain(rest).collect())].into()))
    }

    /// A list's entries, largest first.
    pub fn get(&self, list: usize) -> &[Entry] {
        self.0.get(&list).map_or(&[], Vec::as_slice)
    }

    /// A list as bars, of which the largest fills its track.
    pub fn bars(&self, list: usize, scale: &Scale, label: impl Fn(&str) -> Label) -> Vec<Bar> {
        let length = |entry: &Entry| match entry.name {
            Name::Text(_) => Some(entry.size.map_or(0.0, approximate).max(0.0)),
            Name::Others(_) => None,
        };
        let longest = self.get(list).iter().filter_map(length).fold(f64::MIN_POSITIVE, f64::max);
        let bar = |entry: &Entry| Bar {
            label: match &entry.name {
                Name::Text(text) => label(text),
                Name::Others(count) => scale.language.others(*count).as_str().into(),
            },
            amount: scale.amount(entry.size),
            share: scale.share(entry.size).unwrap_or_default(),
            length: length(entry).map(|length| 100.0 * length / longest),
        };
        self.get(list).iter().map(bar).collect()
    }

    /// A list without its bars, which could dwarf all others or pass for a leader's.
    pub fn asides(&self, list: usize, scale: &Scale, label: impl Fn(&str) -> Label) -> Vec<Bar> {
        self.bars(list, scale, label).into_iter().map(|bar| Bar { length: None, ..bar }).collect()
    }
}

pub struct Chart {
    pub id: String,
    pub heading: String,
    pub note: &'static str,
    pub bars: Vec<Bar>,
}
