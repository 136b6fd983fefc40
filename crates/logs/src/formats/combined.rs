//! The access logs that nginx and Apache write unless told otherwise.
//!
//! Most servers add fields of their own. `combined` has the referer and the agent next, if it has
//! more at all; `common` makes no claim about what follows the bytes.

use std::sync::Arc;

use fields::{Field, Span, address, is_missing};

use crate::column::Column;
use crate::cut::words::is_blank;
use crate::format::{Facts, Format, Row};
use crate::looks::Look;
use crate::misfit::Misfit;
use crate::pattern::{self, Kind, Pattern};

const FORMAT: &str =
    r#"$remote_addr $remote_ident $remote_user [$time_local] "$request" $status $body_bytes_sent"#;
const NAMES: [&str; 9] =
    ["ip", "ident", "user", "time", "request", "status", "bytes", "referer", "agent"];
const REFERER: usize = 7;
const AGENT: usize = 8;

pub(super) fn format() -> Arc<dyn Format> {
    let mut facts = Facts::named("combined").with_names(&NAMES);
    facts.names.push(("http_referer".into(), Column::At(REFERER)));
    facts.names.push(("http_user_agent".into(), Column::At(AGENT)));
    Pattern::<AccessLog<true>>::format(facts, pattern::of_layout(FORMAT))
}

pub(super) fn common_format() -> Arc<dyn Format> {
    let note_on_names = "\nfields 8 and 9 are not taken for a referer and an agent: give later \
        fields by number, or the server's own format with --log-format";
    let facts = Facts { note_on_names, ..Facts::named("common").with_names(&NAMES[..REFERER]) };
    Pattern::<AccessLog<false>>::format(facts, pattern::of_layout(FORMAT))
}

#[derive(Debug)]
struct AccessLog<const HAS_AGENT: bool>;

impl<const HAS_AGENT: bool> Kind for AccessLog<HAS_AGENT> {
    /// A server's format can change in the middle of a file, so each line is checked for the two
    /// changes that would otherwise pass.
    #[inline(always)]
    fn check(text: &[u8], span: impl Fn(usize) -> Span, rest: &[u8]) -> Result<(), Misfit> {
        if text.get(span(1).start as usize..span(2).end as usize) != Some(b"- -") {
            check_client(&text[span(1).range()], &text[span(2).range()])?;
        }
        if HAS_AGENT && !rest.starts_with(b" \"") { check_bytes(rest) } else { Ok(()) }
    }

    fn check_looks(row: &Row) -> Result<(), Misfit> {
        row.check(Some(Column::At(2)), "a user: is this the client?", |it| {
            !address::is_address(it)
        })?;
        let is_integer = |cell: &[u8]| Field::from(cell).integer().is_some();
        if is_integer(row.cell(REFERER)) {
            return Err(second_number(row.cell(REFERER)));
        } else if !HAS_AGENT {
            return Ok(());
        }
        let is_url = |cell: &[u8]| {
            cell.split(|&byte| byte == b'/').next().is_some_and(|it| it.ends_with(b":"))
        };
        row.check(Some(Column::At(REFERER)), "a referer", |cell| is_missing(cell) || is_url(cell))?;
        // A product and its version, as in `curl/8`.
        let is_agent = |cell: &[u8]| {
            let slash = cell.iter().position(|&byte| byte == b'/');
            slash.is_some_and(|at| {
                cell[0].is_ascii_alphabetic() && cell.get(at + 1).is_some_and(u8::is_ascii_digit)
            }) && !cell.starts_with(b"HTTP/")
        };
        let is_later = || row.cells[AGENT + 1..].iter().any(|cell| is_agent(cell));
        row.check(Some(Column::At(AGENT)), "an agent", |cell| {
            is_agent(cell) || !(is_url(cell) || Look::of(cell).is_value() || is_later())
        })
    }
}

/// A host's name or syslog's prefix stands first, and the client comes where `ident` or `user` is.
#[cold]
fn check_client(ident: &[u8], user: &[u8]) -> Result<(), Misfit> {
    // A user's name can be anything, but then it stands alone.
    let is_alone = is_missing(ident) && !user.contains(&b' ');
    let words = user.split(|&byte| is_blank(byte)).filter(|_| !is_alone);
    match [ident].into_iter().chain(words).find(|word| address::is_address(word)) {
        Some(word) if word == ident => Err(Misfit::field(1, word, "`-`: is this the client?")),
        Some(word) => Err(Misfit::field(2, word, "a user: is this the client?")),
        None => Ok(()),
    }
}

/// `$status $request_length $body_bytes_sent "$http_referer"` has the bytes one place later.
#[cold]
fn check_bytes(rest: &[u8]) -> Result<(), Misfit> {
    let mut words = rest.split(|&byte| is_blank(byte)).filter(|word| !word.is_empty());
    let number = words.next().filter(|word| word.iter().all(u8::is_ascii_digit));
    number.filter(|_| words.any(|word| word[0] == b'"')).map_or(Ok(()), |it| Err(second_number(it)))
}

fn second_number(number: &[u8]) -> Misfit {
    Misfit::field(REFERER, number, "a referer, so either it or field 7 could be the bytes")
}
