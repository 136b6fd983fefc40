//! IP addresses as logs hold them.

mod spellings;
mod vectors;

pub use spellings::{is_address, parse};
pub use vectors::{parse_plain, plain_v4};
