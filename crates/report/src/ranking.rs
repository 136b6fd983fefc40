//! The rows of a report, in order: the largest keys of each group, and the rest.
//!
//! Totals come in order of their keys, so the rows are sorted by regrouping to [`sort_key`]s. That
//! keeps within the memory budget, and merges the states of keys that share a row.

use std::cmp::Reverse;

use fields::Decimal;
use pairs::{Budget, Totals, key};

use crate::error::Error;
use crate::largest::Largest;
use crate::merge::{self, PartCheck};
use crate::row::{self, Row, Selection, Subject, Values};
use crate::sort_key::{self, Role};

pub struct Ranking<'a> {
    selection: &'a Selection,
    /// Keyed by sort key. A further value counts the keys of each.
    rows: Totals,
}

/// How much of the groups is shown.
struct Cut {
    /// The most keys of a group.
    top: usize,
    /// The smallest group that is shown, if not all are.
    smallest_group: Option<GroupStanding>,
}

/// A group's size, and its place in order of keys, which decides a tie.
type GroupStanding = (Option<Decimal>, Reverse<u64>);

impl<'a> Ranking<'a> {
    pub fn of(
        totals: &Totals,
        selection: &'a Selection,
        mut budget: Budget,
    ) -> Result<Self, Error> {
        let (Selection { per, row_order, .. }, top) = (selection, selection.most_keys());
        // Where each key has a row to itself, its state is not needed.
        let merges_keys = top.is_some() || !per.is_empty();
        let quarter = Budget { memory: budget.memory / 4, ..budget };
        let finished = if merges_keys { None } else { totals.finished(quarter)? };
        budget.memory -= if finished.is_some() { quarter.memory } else { 0 };
        let totals = finished.as_ref().unwrap_or(totals);
        if !merges_keys && row_order.is_none() {
            return Ok(Self { selection, rows: rank_in_groups(totals, selection, top, budget)? });
        }
        budget.memory /= 2;
        let ranked = rank_in_groups(totals, selection, top, budget)?;
        let cut = Cut::of(&ranked, selection, top.unwrap_or(usize::MAX))?;
        Ok(Self { selection, rows: cut.apply(&ranked, selection, budget)? })
    }

    /// The values and the number of all keys, if there are any but those with a row that it
    /// `leaves_out`. Only a ranking with [`most_keys`](Selection::most_keys) has the states for this.
    pub fn merged(
        &self,
        leaves_out: impl Fn(&[u8]) -> bool,
        budget: Budget,
    ) -> Result<Option<(Values, u64)>, Error> {
        let includes = |sort_key: &[u8]| match sort_key::read(sort_key) {
            (Role::Group, _) => false,
            (Role::Key, key) => !leaves_out(key),
            (Role::Rest, _) => true,
        };
        // The rows have the other half.
        let half = Budget { memory: budget.memory / 2, ..budget };
        let merged = merge::to_one(&self.rows, includes, half)?;
        Ok(merged.as_deref().map(values_and_keys).map(|(values, keys)| (values.into(), keys)))
    }

    /// Visits the rows, which together cover each key once.
    pub fn for_each(&self, mut visit: impl FnMut(&Row) -> Result<(), Error>) -> Result<(), Error> {
        let mut group_size = None;
        self.rows.for_each(|pair| {
            let subject = match sort_key::read(pair.key()) {
                (Role::Group, _) => {
                    group_size = self.selection.measure.of(pair.values());
                    return Ok(());
                }
                (Role::Key, key) => Subject::Key(key),
                // A group's key has two parts or more, so it is never empty.
                (Role::Rest, []) => Subject::Rest,
                (Role::Rest, group) => Subject::RestOfGroup(group),
            };
            let (values, keys) = values_and_keys(pair.values());
            let group_size = group_size.filter(|_| subject != Subject::Rest);
            visit(&Row { subject, keys, values, group_size })
        })
    }
}

/// The first step: each group's total, then its keys, largest first.
fn rank_in_groups(
    totals: &Totals,
    selection: &Selection,
    top: Option<usize>,
    budget: Budget,
) -> Result<Totals, Error> {
    let (mut group, mut previous_group, mut buffer) = (Vec::new(), Vec::new(), Vec::new());
    // A key that `top` of its neighbours in the group have beaten needs no sorting.
    let mut rivals = top.map(Largest::new);
    let mut check = PartCheck::new(selection.part_count);
    // Most keys go to the rest, so its key is built once for each group.
    let mut rest = Vec::new();
    sort_key::build(&mut rest, &group, Role::Rest, |_| (), &group);
    let ranked = totals.regroup_by_values(budget, true, |pair, emit| {
        check.see(pair.part_count());
        if !selection.per.is_empty() {
            std::mem::swap(&mut group, &mut previous_group);
            write_group(&mut group, pair.key(), &selection.per);
            emit(sort_key::build(&mut buffer, &group, Role::Group, |_| (), &group));
            if group != previous_group {
                rivals.iter_mut().for_each(Largest::clear);
                sort_key::build(&mut rest, &group, Role::Rest, |_| (), &group);
            }
        }
        let size = selection.measure.of(pair.values());
        emit(if rivals.as_mut().is_none_or(|rivals| rivals.offer(size)) {
            let rank = |out: &mut _| sort_key::push_descending(out, size);
            sort_key::build(&mut buffer, &group, Role::Key, rank, pair.key())
        } else {
            &rest
        });
    })?;
    check.verdict().map(|()| ranked)
}

impl Cut {
    /// Shares `most_rows` among the largest groups. Rows that small groups leave go to the others.
    fn of(ranked: &Totals, selection: &Selection, top: usize) -> Result<Self, Error> {
        let Some(most_rows) = selection.most_rows.filter(|_| !selection.per.is_empty()) else {
            return Ok(Self { top, smallest_group: None });
        };
        // A group needs a row for its largest key, and one for the rest.
        let (mut shown, mut place) = (Largest::new(most_rows / 2), 0);
        ranked.for_each(|pair| {
            if sort_key::read(pair.key()).0 == Role::Group {
                place += 1;
                let standing = (selection.measure.of(pair.values()), Reverse(place));
                shown.offer((standing, values_and_keys(pair.values()).1 as usize));
            }
            Ok::<_, Error>(())
        })?;
        let rows = |top: usize| shown.items().map(|&(_, keys)| keys.min(top + 1)).sum::<usize>();
        Ok(Self {
            top: (1..=top).rfind(|&top| rows(top) <= most_rows).unwrap_or(1),
            smallest_group: shown.items().map(|&(standing, _)| standing).min(),
        })
    }

    /// The second step: puts the groups in order, and merges what is not shown.
    fn apply(
        &self,
        ranked: &Totals,
        selection: &Selection,
        budget: Budget,
    ) -> Result<Totals, Error> {
        let push_rank = |out: &mut Vec<u8>, order: Option<usize>, key: &[u8], size| {
            order.inspect(|&position| sort_key::push_ascending(out, &row::part(key, position)));
            sort_key::push_descending(out, size);
        };
        let (mut group, mut group_rank, mut buffer) = (Vec::new(), Vec::new(), Vec::new());
        let (mut place, mut is_group_shown, mut keys_shown) = (0, true, 0);
        Ok(ranked.regroup_by_values(budget, false, |pair, emit| {
            let ((role, key), size) =
                (sort_key::read(pair.key()), selection.measure.of(pair.values()));
            match role {
                Role::Group => {
                    (place, keys_shown) = (place + 1, 0);
                    is_group_shown = Some((size, Reverse(place))) >= self.smallest_group;
                    key.clone_into(&mut group);
                    group_rank.clear();
                    push_rank(&mut group_rank, selection.group_order, key, size);
                    group_rank.extend_from_slice(key);
                    emit(match is_group_shown {
                        true => sort_key::build(&mut buffer, &group_rank, role, |_| (), b""),
                        false => {
                            sort_key::build(&mut buffer, sort_key::LAST, Role::Rest, |_| (), b"")
                        }
                    });
                }
                _ if !is_group_shown => {}
                Role::Key if keys_shown < self.top => {
                    keys_shown += 1;
                    let rank = |out: &mut _| push_rank(out, selection.row_order, key, size);
                    emit(sort_key::build(&mut buffer, &group_rank, role, rank, key));
                }
                _ => emit(sort_key::build(&mut buffer, &group_rank, Role::Rest, |_| (), &group)),
            }
        })?)
    }
}

/// Replaces `out` by `key` with only the parts of its group, and the others empty.
fn write_group(out: &mut Vec<u8>, key: &[u8], per: &[usize]) {
    out.clear();
    for (position, part) in key::parts(key).enumerate() {
        if per.contains(&position) {
            key::push_part(out, &part);
        }
        out.push(key::SEPARATOR);
    }
    out.pop();
}

/// A row's values, and the count of its keys that follows them.
fn values_and_keys(row: &[Option<Decimal>]) -> (&[Option<Decimal>], u64) {
    let (keys, values) = row.split_last().expect("the keys were counted");
    (values, keys.map_or(0, |keys| (keys.billionths() / Decimal::SCALE) as u64))
}
