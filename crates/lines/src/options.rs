//! How to read an input.

use encoding_rs::Encoding;

/// How to read an [`Input`](crate::Input).
#[derive(Clone, Copy, Debug)]
pub struct ReadOptions {
    /// About how many bytes a block has. At most `longest_line`.
    pub block_size: usize,
    /// The longest line, in bytes without its terminator.
    pub longest_line: usize,
    /// The most bytes of earlier text that a zstd or xz decoder may keep.
    pub largest_window: usize,
    /// The input's encoding, unless a byte order mark says otherwise.
    pub encoding: Option<&'static Encoding>,
    /// Whether to drop NULs at the start of a line. logrotate's `copytruncate` leaves as many as
    /// the file had bytes, since the server goes on writing at its old position.
    pub skips_holes: bool,
    /// How many blocks a worker may finish while another is still busy with an earlier one. Their
    /// reports wait in memory.
    pub lead: u64,
}

impl ReadOptions {
    /// The [`lead`](Self::lead) where reports hold no lines. It lets the others go on while one
    /// worker grows a table, or writes one out.
    pub const LONG_LEAD: u64 = 1 << 10;
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self {
            // A block, its index and its output stay in a core's own cache.
            block_size: 128 << 10,
            longest_line: 16 << 20,
            // What the zstd command accepts unless told otherwise, and twice that of `xz -9`.
            largest_window: 128 << 20,
            encoding: None,
            skips_holes: false,
            lead: 4,
        }
    }
}
