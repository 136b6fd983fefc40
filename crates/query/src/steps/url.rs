//! The pieces of a URL, a path or a request line. Logs hold many that a strict parser refuses.

use fields::{Field, request_target};
use memchr::memchr;

/// What `text` asks for: itself, or the middle of a request line such as `GET /a HTTP/1.1`.
#[inline(always)]
pub(super) fn target(text: Field<'_>) -> Field<'_> {
    request_target(text.bytes()).map_or(text, |target| text.part(target))
}

/// The authority and the path of a [`target`]. Either may be empty.
#[inline(always)]
pub(super) fn authority_and_path(target: Field<'_>) -> (&[u8], Field<'_>) {
    let url = target.before_any([b'?', b'#']);
    if url.bytes().starts_with(b"/") {
        return (&[], url);
    }
    let at_slash = |text| <[u8]>::split_at(text, memchr(b'/', text).unwrap_or(text.len()));
    let (authority, path) = match at_slash(url.bytes()) {
        ([_, .., b':'], [b'/', b'/', rest @ ..]) => at_slash(rest),
        (host, path) if is_host(host) => (host, path),
        _ => Default::default(),
    };
    (authority, url.skip(url.len() - path.len()))
}

/// Without a scheme before it, only a dot shows that a word is a host.
fn is_host(word: &[u8]) -> bool {
    let is_allowed = |byte: &u8| byte.is_ascii_alphanumeric() || b".-_:".contains(byte);
    word.contains(&b'.') && word.iter().all(is_allowed)
}
