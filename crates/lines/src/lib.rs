//! Reads files as blocks of whole lines, on many threads.
//!
//! An [`Input`] is cut into blocks that fit a core's cache. [`for_each_block`] hands them to
//! workers and collects the results in input order. A worker builds an [`Index`] of its block,
//! which finds every line and delimiter in one pass, and reads each field where it lies.
//!
//! As in Hadoop, a line ends at LF, CRLF or a lone CR.

mod blocks;
mod bzip2_blocks;
mod compression;
mod error;
mod files;
mod index;
mod input;
mod options;
mod parallel;
mod paths;
mod positions;
mod progress;
mod queue;
mod sections;
mod signature;
mod stdio;

pub use error::Error;
pub use files::for_each_file;
pub use index::{Chunk, Index, Line, Lines, Syntax, bits_of_rare};
pub use input::Input;
pub use options::ReadOptions;
pub use parallel::{for_each_block, for_each_block_under};
pub use paths::expand;
pub use progress::Progress;
pub use sections::Sections;
pub use stdio::{stdin, stdout};
