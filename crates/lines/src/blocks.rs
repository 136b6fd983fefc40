//! Cuts a file or a stream into numbered blocks of whole lines.

mod block;
mod buffer;
mod holes;
mod seekable;
mod stream;

use std::sync::Mutex;

pub(crate) use block::{Block, Fault, count_lines};
pub(crate) use buffer::Buffer;
pub(crate) use seekable::Seekable;
pub(crate) use stream::Stream;

use crate::ReadOptions;

pub(crate) enum Blocks {
    Seekable(Seekable),
    Stream(Mutex<Stream>),
}

impl Blocks {
    /// Reads the next block into `buffer`, which only ever grows. Many threads may call this.
    pub(crate) fn next(&self, buffer: &mut Buffer, options: &ReadOptions) -> Option<Block> {
        let (number, mut lines) = match self {
            Self::Seekable(file) => file.next(buffer, options),
            Self::Stream(stream) => {
                stream.lock().expect("no reader panicked").next(buffer, options)
            }
        }?;
        if options.skips_holes
            && let Ok(lines) = &mut lines
        {
            lines.end = lines.start + holes::close_all(&mut buffer[lines.clone()]);
        }
        Some((number, lines))
    }
}
