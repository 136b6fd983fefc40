//! What is known of the servers' variables, by their names in nginx.

use fields::{Field, time};

use crate::column::{Column, Piece};
use crate::cut::words::is_blank;

/// What a variable holds, as far as that tells where it ends or whether a line has shifted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Holds {
    /// Anything up to the text that follows it.
    Text,
    /// Text that always may have blanks.
    Prose,
    /// Text that never has.
    Word,
    /// An address, or a list such as `a, b`.
    Addresses,
    /// A value for each upstream that was tried: `a, b : c`.
    Upstreams,
    /// Three digits, or `-`.
    Status,
    /// Digits, or `-`.
    Count,
    /// `18/Sep/2026:11:57:06 +0800` or `2026-09-18T11:57:06+08:00`.
    Stamp,
    /// A time in any other notation.
    Time,
    /// `GET /path HTTP/1.1`, or junk.
    Request,
}

impl Holds {
    /// What `$name` holds. Only a web server's `$status` is known to be three digits.
    pub(super) fn of(name: &str, is_web_log: bool) -> Self {
        match name {
            "remote_addr" | "remote_host" | "realip_remote_addr" | "ip" | "proxy_ip" => {
                Self::Addresses
            }
            _ if name.ends_with("x_forwarded_for") => Self::Addresses,
            _ if name.starts_with("upstream_") && !name.starts_with("upstream_http_") => {
                Self::Upstreams
            }
            "status" if is_web_log => Self::Status,
            "body_bytes_sent" | "bytes_sent" | "request_length" => Self::Count,
            "time_local" | "time_iso8601" => Self::Stamp,
            "time" => Self::Time,
            "request" => Self::Request,
            "http_user_agent" | "http_cookie" | "request_body" => Self::Prose,
            "host" | "http_host" | "server_name" | "server_addr" | "server_port"
            | "remote_port" | "remote_ident" | "request_method" | "request_time"
            | "response_ms" | "msec" => Self::Word,
            _ => Self::Text,
        }
    }

    /// Whether a blank that is not [inside](Self::goes_on) the value ends it, whatever follows.
    pub(super) fn ends_at_blank(self) -> bool {
        !matches!(self, Self::Text | Self::Prose | Self::Request)
    }

    /// Whether [`goes_on`](Self::goes_on) can hold where the next byte is `stop`.
    pub(super) fn may_hold(self, stop: u8) -> bool {
        match self {
            Self::Addresses | Self::Upstreams => b" ,:".contains(&stop),
            Self::Stamp => b" :/-+".contains(&stop),
            Self::Time | Self::Request => stop == b' ',
            _ => false,
        }
    }

    /// Whether a value that is `so_far` goes on into `rest`, though the text that follows the
    /// variable could begin there.
    #[inline(always)]
    pub(super) fn goes_on(self, so_far: &[u8], rest: &[u8]) -> bool {
        let next_word = || rest[1..].split(|&byte| is_blank(byte)).next().unwrap_or_default();
        match (self, rest) {
            (Self::Addresses, [b' ', ..]) => so_far.ends_with(b","),
            (Self::Addresses | Self::Upstreams, [b',', b' ', ..]) => true,
            // IPv6 before a port.
            (Self::Addresses, [b':', later @ ..]) => {
                let mut run =
                    later.iter().take_while(|&&it| it.is_ascii_hexdigit() || b":.".contains(&it));
                !so_far.contains(&b'.') && so_far != b"-" && run.any(|&byte| byte == b':')
            }
            (Self::Upstreams, [b' ', ..]) => {
                so_far.ends_with(b",") || so_far.ends_with(b" :") || rest.starts_with(b" : ")
            }
            (Self::Stamp, [b' ', ..]) => so_far.len() < 25 && time::continues_time(next_word()),
            (Self::Stamp, _) => so_far.len() < 25,
            // After a clock, `-1000` could as well be the next variable.
            (Self::Time, [b' ', next, ..]) => *next != b'-' && time::continues_time(next_word()),
            (Self::Request, [b' ', ..]) => {
                !so_far.is_empty() && so_far.iter().all(u8::is_ascii_uppercase)
                    || rest.starts_with(b" HTTP/")
            }
            _ => false,
        }
    }

    /// Whether [`is_met`](Self::is_met) means anything.
    pub(super) fn is_checked(self) -> bool {
        matches!(self, Self::Status | Self::Count)
    }

    /// Whether `value` is the status or the count that it should be.
    pub(super) fn is_met(self, value: Field<'_>) -> bool {
        self.has_length(value.len()) && value.is_digits() || value.bytes() == b"-"
    }

    /// Whether the status or the count may have so many digits.
    #[inline(always)]
    pub(super) fn has_length(self, digits: usize) -> bool {
        if self == Self::Status { digits == 3 } else { digits > 0 }
    }
}

/// A variable, or a piece of one.
type Origin = (&'static str, Option<Piece>);

/// The names that `combined` has, each with the variables that can give it, best first.
const USUAL_NAMES: [(&str, &[Origin]); 11] = [
    ("ip", &[("remote_addr", None), ("remote_host", None)]),
    ("ident", &[("remote_ident", None)]),
    ("user", &[("remote_user", None)]),
    ("time", &[("time_local", None), ("time_iso8601", None), ("msec", None)]),
    ("method", &[("request_method", None), ("request", Some(Piece::Method))]),
    (
        "path",
        &[
            ("request_uri", None),
            ("request", Some(Piece::Target)),
            ("url", Some(Piece::Path)),
            ("uri", None),
        ],
    ),
    ("bytes", &[("body_bytes_sent", None), ("bytes_sent", None)]),
    ("referer", &[("http_referer", None)]),
    ("agent", &[("http_user_agent", None)]),
    ("host", &[("http_host", None), ("server_name", None), ("url", Some(Piece::Host))]),
    ("remote_addr", &[("remote_host", None)]),
];

/// The usual names that `variables` answer to, besides their own.
pub(super) fn usual_names(variables: &[&str]) -> Vec<(String, Column)> {
    let column = |&(variable, piece): &Origin| {
        let index = variables.iter().position(|name| *name == variable)?;
        Some(piece.map_or(Column::At(index), |piece| Column::Within(index, piece)))
    };
    let free = USUAL_NAMES.iter().filter(|(name, _)| !variables.contains(name));
    free.filter_map(|(name, sources)| Some((name.to_string(), sources.iter().find_map(column)?)))
        .collect()
}
