//! `:host`: a URL's host, in lower case, without its port.

use fields::Field;
use memchr::{memchr, memrchr};

use super::recipe::{Recipe, action};
use super::url::{authority_and_path, target};

pub(super) const STEP: Recipe =
    Recipe { spelling: "host", parse: |word| (word == "host").then(|| Ok(action(host))) };

fn host(text: Field<'_>, out: &mut Vec<u8>) {
    // A link may leave out its scheme. In a request, two slashes begin a path.
    let url = if text.bytes().starts_with(b"//") { text.skip(2) } else { target(text) };
    let (authority, _) = authority_and_path(url);
    let host = &authority[memrchr(b'@', authority).map_or(0, |at| at + 1)..];
    let end = match host {
        [b'[', ..] => memchr(b']', host).map(|at| at + 1),
        _ => memchr(b':', host),
    };
    out.extend(host[..end.unwrap_or(host.len())].iter().map(u8::to_ascii_lowercase));
}
