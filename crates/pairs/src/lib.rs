//! The pair format, and aggregating by key within a memory limit.
//!
//! A pair is a line: a [key], then one cell for each value, separated by tabs. A value's [`Kind`]
//! says how it merges. Each thread adds blocks of rows to its [`Share`] of an [`Aggregator`], which
//! keeps on disk what does not fit in memory. The [`Totals`] have each key once, in byte order.
//! [`Totals::write`] turns them into pairs, and [`read`] turns pairs into totals again.
//!
//! ```
//! use pairs::{Aggregator, Budget, Column, KeyBatch, Keys, Kind, WhenFull, WriteOptions};
//!
//! let kinds = [Kind::SUM, Kind::named("avg").unwrap()];
//! let aggregator = Aggregator::new(&kinds, Budget { threads: 1, memory: 1 << 20 }, WhenFull::Spill);
//! let mut share = aggregator.share();
//! let mut keys = KeyBatch::default();
//! for key in ["b", "a", "b"] {
//!     keys.push(key.as_bytes().into());
//! }
//! share.add(Keys::Each(&keys), &[Column::Ones, Column::Integers(&[1, 7, 2])])?;
//!
//! let mut text = Vec::new();
//! aggregator.finish([share])?.write(&mut text, WriteOptions::default())?;
//! assert_eq!(text, b"a\t1\t7;avg:7/1\nb\t2\t1.5;avg:3/2\n");
//! # Ok::<_, pairs::Error>(())
//! ```

mod aggregator;
mod batch;
mod column;
mod entry;
mod error;
mod identity;
pub mod key;
mod kinds;
mod layout;
mod merge;
mod numbering;
mod regroup;
mod share;
mod spill;
mod stored;
mod table;
mod text;
mod totals;
mod values;

pub use aggregator::{Aggregator, Budget, WhenFull};
pub use batch::{KeyBatch, KeyParts};
pub use column::Column;
pub use error::{Error, Flaw};
pub use identity::Identity;
pub use kinds::Kind;
pub use share::{Keys, Share};
pub use text::cut::GuardedOutput;
pub use text::marks::{COLUMNS_FILE, failure_mark, names_line};
pub use text::read::{read, read_shuffled};
pub use text::write::WriteOptions;
pub use totals::{Pair, Totals};
