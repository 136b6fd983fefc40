//! Formats whose lines are variables with fixed text between them, as web servers describe theirs.
//!
//! `nginx` and `apache` read a server's setting into a `template`, and `stride` or else `matcher`
//! fits lines to it. The former takes a `step` or a `stencil` at a time, and fills a `sheet`.

mod apache;
mod escape;
mod format;
mod kind;
mod matcher;
mod nginx;
mod request;
mod sheet;
mod stencil;
mod step;
mod stride;
mod template;
mod variable;

pub(crate) use format::Pattern;
pub(crate) use kind::Kind;
pub use template::FormatError;
pub(crate) use template::Template;

/// Reads a setting of any of the servers.
pub(crate) fn parse(text: &str) -> Result<Template, FormatError> {
    match apache::is_meant(text) {
        true => apache::parse(text),
        false => nginx::parse(text),
    }
}

/// The template of a named layout, from its format in nginx's notation.
pub(crate) fn of_layout(format: &'static str) -> Template {
    nginx::parse(format).expect("the layouts' own formats are valid").of_layout()
}
