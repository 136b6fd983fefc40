//! Turns the bytes of a log into records.
//!
//! [`Log::detect`] settles what a log is, from its first lines and a [`Description`], before any
//! field is asked for. A [`Reader`] then cuts each block of lines into [`Records`] that hold the
//! fields which a job wants.
//!
//! ```
//! use logs::{Description, Log, Records};
//!
//! let text = "when,client_ip\nmonday,8.8.8.8\ntuesday,8.8.4.4\n";
//! let mut input = lines::Input::from_reader("text", Box::new(text.as_bytes()), Default::default())?;
//! let log = Log::detect(&mut input, &Description::default())?.expect("the log is not empty");
//! let mut all = Vec::new();
//! log.reader(&[log.ip()?], false)?.for_each_block(
//!     input,
//!     &mut [()],
//!     |_, records: Records<'_>, found: &mut Vec<Vec<u8>>| {
//!         found.extend(records.column(0).all_padded().map(|field| field.bytes().into()));
//!         Ok::<_, logs::Error>(())
//!     },
//!     |found, _| Ok(all.append(found)),
//! )?;
//! assert_eq!(all, [b"8.8.8.8", b"8.8.4.4"]);
//! # Ok::<_, Box<dyn std::error::Error>>(())
//! ```
//!
//! Inside, `formats` has a file for each kind of log, and `detect` chooses among them. Most formats
//! are a `table` of cells, a `pattern` of variables or `json`; `cut` has what their splitters share.

mod agreement;
mod block;
mod column;
mod cut;
mod description;
mod detect;
mod error;
mod format;
mod formats;
mod found;
mod heading;
mod json;
mod layout;
mod log;
mod looks;
mod misfit;
mod names;
mod pattern;
mod reader;
mod records;
mod table;

pub use agreement::Agreement;
pub use block::Place;
pub use column::FieldId;
pub use cut::Delimiter;
pub use description::{Description, Start};
pub use error::{Error, FieldError, Obstacle};
pub use format::Shape;
pub use layout::Layout;
pub use log::Log;
pub use misfit::Misfit;
pub use pattern::FormatError;
pub use reader::Reader;
pub use records::Records;
