//! A log's fields: what they are called, and the addresses, times and numbers in them.
//!
//! A [`Field`] is a piece of a line, read where it lies. [`address`], [`time`] and [`Notation`]
//! read what it holds, in all the spellings that logs use.

pub mod address;
mod decimal;
mod digits;
mod field;
mod name;
mod notation;
mod request;
mod text;
mod text_buffer;
mod texts;
pub mod time;

pub use decimal::Decimal;
pub use digits::{push_integer, read_integers};
pub use field::{Field, Window};
pub use name::FieldName;
pub use notation::{Notation, NumberError};
pub use request::request_target;
pub use text::{excerpt, is_missing, items, unescape};
pub use text_buffer::TextBuffer;
pub use texts::{Span, Texts, retain_rows};
