//! What the file of a step provides.

use std::sync::Arc;

use fields::{Field, TextBuffer, Texts};

/// Fills a buffer with what a step makes of some rows of a column.
pub(crate) type Action = Arc<dyn Fn(Texts<'_>, &[u32], &mut TextBuffer) + Send + Sync>;

/// The action of a step whose `write` appends what it makes of one text.
pub(crate) fn action(write: impl Fn(Field<'_>, &mut Vec<u8>) + Send + Sync + 'static) -> Action {
    Arc::new(move |texts, rows, buffer| buffer.fill(rows, |row, out| write(texts.get(row), out)))
}

/// How a step is typed, and how its action is made.
pub(super) struct Recipe {
    /// What follows the colon, as the help shows it.
    pub(super) spelling: &'static str,
    /// `None` if the word is not this step; else the action, or what is wrong with the word.
    pub(super) parse: fn(&str) -> Option<Result<Action, &'static str>>,
}
