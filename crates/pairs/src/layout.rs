//! Where each value lies in the state of a key.

use std::ops::Range;

use crate::entry::Word;
use crate::kinds::collection::Collection;
use crate::kinds::fold::AnyFold;
use crate::kinds::{Kind, Rules};

/// How the states of one table or run are stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Form {
    /// Every value is a sum, kept as one `i64`: half the memory, for the commonest jobs. It is used
    /// only while all the integers that were added cannot overflow one together.
    #[default]
    Narrow,
    /// Each value has the state of its kind.
    Wide,
}

/// One value of a wide state.
#[derive(Clone)]
pub(crate) struct Cell {
    /// Its place among the values.
    pub(crate) column: usize,
    pub(crate) kind: Kind,
    /// The word of the state at which it begins. A collection has one word, for its [`span`].
    pub(crate) offset: usize,
}

#[derive(Clone, Default)]
pub(crate) struct Layout {
    pub(crate) kinds: Vec<Kind>,
    pub(crate) cells: Vec<Cell>,
    pub(crate) folds: Vec<(Cell, &'static dyn AnyFold)>,
    pub(crate) collections: Vec<(Cell, &'static dyn Collection)>,
    /// The narrowest form that can hold these kinds.
    pub(crate) first_form: Form,
    wide_width: usize,
}

impl Layout {
    pub(crate) fn new(kinds: &[Kind]) -> Self {
        let first_form = if kinds.iter().all(|it| it.adds()) { Form::Narrow } else { Form::Wide };
        let mut layout = Self { kinds: kinds.into(), first_form, ..Self::default() };
        for (column, &kind) in kinds.iter().enumerate() {
            let cell = Cell { column, kind, offset: layout.wide_width };
            layout.cells.push(cell.clone());
            layout.wide_width += match kind.rules() {
                Rules::Fold(fold) => {
                    layout.folds.push((cell, fold));
                    fold.width()
                }
                Rules::Collection(collection) => {
                    layout.collections.push((cell, collection));
                    1
                }
            };
        }
        layout
    }

    /// The values that are sums.
    pub(crate) fn sums(&self) -> impl Iterator<Item = &(Cell, &'static dyn AnyFold)> {
        self.folds.iter().filter(|(cell, _)| cell.kind.adds())
    }

    /// The number of words in a state.
    #[inline(always)]
    pub(crate) fn width(&self, form: Form) -> usize {
        match form {
            Form::Narrow => self.kinds.len(),
            Form::Wide => self.wide_width,
        }
    }

    /// The words of a state that hold the value in `column`.
    pub(crate) fn words(&self, column: usize, form: Form) -> Range<usize> {
        let start = |column: usize| match form {
            Form::Narrow => column,
            Form::Wide => self.cells.get(column).map_or(self.wide_width, |cell| cell.offset),
        };
        start(column)..start(column + 1)
    }

    /// Merges `other` into the state at the start of `state`, which is no narrower. The members of
    /// collections lie elsewhere, and are left to the caller.
    #[inline(always)]
    pub(crate) fn merge(&self, state: &mut [Word], form: Form, other: &[Word], other_form: Form) {
        match (form, other_form) {
            (Form::Narrow, _) => {
                state.iter_mut().zip(other).for_each(|(sum, &it)| add(sum, i64::from_le_bytes(it)));
            }
            (Form::Wide, Form::Narrow) => {
                for ((cell, sum), &integer) in self.folds.iter().zip(other) {
                    sum.add(&mut state[cell.offset..], i64::from_le_bytes(integer).into());
                }
            }
            (Form::Wide, Form::Wide) => {
                for (cell, fold) in &self.folds {
                    fold.merge(&mut state[cell.offset..], &other[cell.offset..]);
                }
            }
        }
    }
}

/// Adds to a narrow sum.
#[inline(always)]
pub(crate) fn add(sum: &mut Word, integer: i64) {
    *sum = (i64::from_le_bytes(*sum) + integer).to_le_bytes();
}

/// Where a collection's members lie in the list that goes with its state.
#[inline(always)]
pub(crate) fn span(word: Word) -> Range<usize> {
    let [start, end]: [u32; 2] = bytemuck::cast(word);
    start as usize..end as usize
}

/// The opposite of [`span`].
#[inline(always)]
pub(crate) fn span_word(span: Range<usize>) -> Word {
    bytemuck::cast([span.start as u32, span.end as u32])
}
