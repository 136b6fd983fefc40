//! A numbered run of whole lines, and what both ways of cutting one need.

use std::io;
use std::ops::Range;

/// A block's number, and its place in the caller's buffer. It may be empty.
pub(crate) type Block = (u64, Result<Range<usize>, Fault>);

/// Why a block could not be read. It becomes an error once the number of its first line is known.
#[derive(Debug)]
pub(crate) enum Fault {
    Io(io::Error),
    /// A line is over the limit; so many lines of the block come before it.
    LongLine {
        lines_before: u64,
    },
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

/// Counts whole lines for a message, not for speed.
pub(crate) fn count_lines(text: &[u8]) -> u64 {
    let ends = memchr::memchr2_iter(b'\n', b'\r', text);
    ends.filter(|&at| !text[at..].starts_with(b"\r\n")).count() as u64
}
