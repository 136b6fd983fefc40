//! Memory that blocks are read into.

use std::ops::{Deref, DerefMut, Range};

const CACHE_LINE: usize = 64;

/// Bytes that begin on a cache line. On AMD's Zen 3, the kernel copies a file four times slower to
/// 16 bytes past the start of a page, which is where `malloc` puts a large buffer.
#[derive(Default)]
pub(crate) struct Buffer {
    memory: Vec<u8>,
    start: usize,
}

impl Buffer {
    /// That part of the buffer, which grows to hold it.
    pub(crate) fn grown(&mut self, range: Range<usize>) -> &mut [u8] {
        if self.len() < range.end {
            let (old, memory) = (self.start..self.memory.len(), &mut self.memory);
            memory.reserve_exact(range.end + CACHE_LINE - old.end);
            memory.resize(range.end + CACHE_LINE, 0);
            self.start = memory.as_ptr().addr().wrapping_neg() % CACHE_LINE;
            memory.copy_within(old, self.start);
        }
        &mut self[range]
    }
}

impl Deref for Buffer {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.memory[self.start..]
    }
}

impl DerefMut for Buffer {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.memory[self.start..]
    }
}
