//! A row of a report, and the choice of rows.

use std::borrow::Cow;

use fields::Decimal;

use crate::quantity::Quantity;

/// A row's values. One that no record had is `None`.
pub type Values = Vec<Option<Decimal>>;

/// Which keys get a row, and in what order. Parts are given by their positions in the key.
#[derive(Clone)]
pub struct Selection {
    pub part_count: usize,
    /// What makes a row large.
    pub measure: Quantity,
    /// The most keys that are shown of each group.
    pub top: Option<usize>,
    /// The parts that the keys of a group share. With none, there are no groups.
    pub per: Vec<usize>,
    /// The part that orders the groups, in place of their size.
    pub group_order: Option<usize>,
    /// The part that orders the rows of a group, in place of their size.
    pub row_order: Option<usize>,
    /// The most rows in all, which the groups share evenly.
    pub most_rows: Option<usize>,
}

impl Selection {
    /// The most keys that are shown of a group, if not all are.
    pub fn most_keys(&self) -> Option<usize> {
        self.top.into_iter().chain(self.most_rows).min()
    }
}

/// What a row stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subject<'a> {
    Key(&'a [u8]),
    /// The keys of a group that have no row. Holds a key with only the group's parts.
    RestOfGroup(&'a [u8]),
    /// The keys that no other row covers.
    Rest,
    Total,
}

pub struct Row<'a> {
    pub subject: Subject<'a>,
    /// How many keys it stands for.
    pub keys: u64,
    pub values: &'a [Option<Decimal>],
    /// The measure of the row's whole group, if it is in one.
    pub group_size: Option<Decimal>,
}

impl<'a> Row<'a> {
    /// The key, or as much of it as the row's keys share.
    pub fn key(&self) -> &'a [u8] {
        match self.subject {
            Subject::Key(key) | Subject::RestOfGroup(key) => key,
            Subject::Rest | Subject::Total => b"",
        }
    }

    /// Each part, or `None` where the row's keys differ.
    pub fn parts(&self, selection: &Selection) -> impl Iterator<Item = Option<Cow<'a, [u8]>>> {
        let mut parts = pairs::key::parts(self.key());
        (0..selection.part_count).map(move |position| {
            parts.next().filter(|_| match self.subject {
                Subject::Key(_) => true,
                Subject::RestOfGroup(_) => selection.per.contains(&position),
                Subject::Rest | Subject::Total => false,
            })
        })
    }
}

/// The part of `key` at this position.
pub fn part(key: &[u8], position: usize) -> Cow<'_, [u8]> {
    pairs::key::parts(key).nth(position).unwrap_or_default()
}
