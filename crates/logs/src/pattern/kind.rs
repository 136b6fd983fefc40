//! What sets one kind of pattern apart.

use std::fmt::Debug;

use fields::Span;

use crate::format::Row;
use crate::misfit::Misfit;

/// What a named layout asks of a line, beyond fitting its template.
pub(crate) trait Kind: Debug + Send + Sync + 'static {
    /// Checks a line whose variables are where `span` says in `text`, and which goes on with `rest`.
    #[inline(always)]
    fn check(_text: &[u8], _span: impl Fn(usize) -> Span, _rest: &[u8]) -> Result<(), Misfit> {
        Ok(())
    }

    /// See [`Format::check_looks`](crate::format::Format::check_looks). The time is checked for
    /// every pattern.
    fn check_looks(_row: &Row) -> Result<(), Misfit> {
        Ok(())
    }
}

/// A pattern that asks nothing.
impl Kind for () {}
