//! Blocks of a plain file, which threads read at the same time.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use memchr::{memchr2, memrchr2};

use super::block::{Block, Fault, count_lines};
use super::buffer::Buffer;
use super::holes;
use crate::{Progress, ReadOptions};

/// How far past its share a reader looks at first for the end of its last line.
const LOOK_AHEAD: usize = 1024;

/// The file is divided into equal shares, and a block is the lines that begin in one.
pub(crate) struct Seekable {
    file: File,
    /// Fixed at opening, so that a log that is still growing has one end for all threads.
    extent: Range<u64>,
    shares_taken: AtomicU64,
    progress: Progress,
}

impl Seekable {
    pub(crate) fn new(file: File, extent: Range<u64>, progress: Progress) -> Self {
        Self { file, extent, shares_taken: AtomicU64::new(0), progress }
    }

    pub(super) fn next(&self, buffer: &mut Buffer, options: &ReadOptions) -> Option<Block> {
        let number = self.shares_taken.fetch_add(1, Relaxed);
        let offset = self.extent.start + number * options.block_size as u64;
        (offset < self.extent.end).then(|| (number, self.read_share(offset, buffer, options)))
    }

    /// A line belongs to the share that holds the last byte of the terminator before it.
    fn read_share(
        &self,
        offset: u64,
        buffer: &mut Buffer,
        options: &ReadOptions,
    ) -> Result<Range<usize>, Fault> {
        let mut unread = offset..self.extent.end;
        let mut filled = self.fill(&mut unread, buffer, 0..options.block_size + LOOK_AHEAD)?;
        let share = options.block_size.min(filled);
        self.progress.advance(share);
        let start = if offset == self.extent.start {
            Some(0)
        } else {
            line_start_after(&buffer[..filled], 0, unread.is_empty())
        };
        let Some(start) = start.filter(|&start| start <= share) else {
            return Ok(0..0);
        };
        // Only this line can reach past the share, so only it can be too long.
        let last_line = memrchr2(b'\n', b'\r', &buffer[..share]).map_or(0, |at| at + 1);
        loop {
            if options.skips_holes {
                filled = last_line + holes::close_first(&mut buffer[last_line..filled]);
            }
            let text = &buffer[..filled];
            let length = memchr2(b'\n', b'\r', &text[last_line..]).unwrap_or(filled - last_line);
            if length > options.longest_line {
                let lines_before = count_lines(&text[start.min(last_line)..last_line]);
                return Err(Fault::LongLine { lines_before });
            }
            match line_start_after(text, last_line + length, unread.is_empty()) {
                Some(end) => return Ok(start..end),
                None if unread.is_empty() => return Ok(start..filled),
                None => {}
            }
            let wanted = (2 * filled.max(share)).min(share + options.longest_line) + LOOK_AHEAD;
            filled = self.fill(&mut unread, buffer, filled..wanted)?;
        }
    }

    /// Moves the start of `unread` into `room`, as far as both reach. Gives where it ends there.
    fn fill(
        &self,
        unread: &mut Range<u64>,
        buffer: &mut Buffer,
        room: Range<usize>,
    ) -> io::Result<usize> {
        let count = (unread.end - unread.start).min(room.len() as u64);
        let end = room.start + count as usize;
        self.file.read_exact_at(buffer.grown(room.start..end), unread.start)?;
        unread.start += count;
        Ok(end)
    }
}

/// The position after the first terminator that ends at or after `from`, if `text` shows it.
fn line_start_after(text: &[u8], from: usize, is_all: bool) -> Option<usize> {
    let at = from + memchr2(b'\n', b'\r', &text[from..])?;
    match text[at..] {
        [b'\r', b'\n', ..] => Some(at + 2),
        [b'\r'] if !is_all => None,
        _ => Some(at + 1),
    }
}
