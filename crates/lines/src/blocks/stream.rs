//! Blocks of a pipe or a decoder, which threads read in turn.

use std::io::{self, Read};
use std::ops::Range;

use memchr::{memchr2, memrchr2};

use super::block::{Block, Fault};
use super::buffer::Buffer;
use super::holes;
use crate::ReadOptions;

pub(crate) struct Stream {
    /// `None` after the end or a fault.
    reader: Option<Box<dyn Read + Send>>,
    /// The beginning of a line that the last block did not finish.
    unfinished: Vec<u8>,
    blocks_taken: u64,
}

impl Stream {
    pub(crate) fn new(reader: Box<dyn Read + Send>) -> Self {
        Self { reader: Some(reader), unfinished: Vec::new(), blocks_taken: 0 }
    }

    pub(super) fn next(&mut self, buffer: &mut Buffer, options: &ReadOptions) -> Option<Block> {
        let reader = self.reader.take()?;
        self.blocks_taken += 1;
        Some((self.blocks_taken - 1, self.read_lines(reader, buffer, options)))
    }

    /// Returns as soon as it has a whole line, so that `tail -f` is not kept waiting.
    fn read_lines(
        &mut self,
        mut reader: Box<dyn Read + Send>,
        buffer: &mut Buffer,
        options: &ReadOptions,
    ) -> Result<Range<usize>, Fault> {
        let mut filled = self.unfinished.len();
        buffer.grown(0..filled).copy_from_slice(&self.unfinished);
        loop {
            let count = match reader.read(buffer.grown(filled..filled + options.block_size)) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                count => count?,
            };
            let mut unsearched = filled.saturating_sub(1);
            filled += count;
            if options.skips_holes && buffer[0] == 0 {
                (unsearched, filled) = (0, holes::close_first(&mut buffer[..filled]));
            }
            let text = &buffer[..filled];
            if filled > options.longest_line {
                let first_end = memchr2(b'\n', b'\r', text).unwrap_or(filled);
                if first_end > options.longest_line {
                    return Err(Fault::LongLine { lines_before: 0 });
                }
            }
            if count == 0 {
                return Ok(0..filled);
            }
            // A CR at the very end may be half of a CRLF.
            let settled = text.strip_suffix(b"\r").unwrap_or(text);
            if let Some(at) = memrchr2(b'\n', b'\r', &settled[unsearched..]) {
                let end = unsearched + at + 1;
                text[end..].clone_into(&mut self.unfinished);
                self.reader = Some(reader);
                return Ok(0..end);
            }
        }
    }
}
