//! A request line: `GET /path HTTP/1.1`.

use std::ops::Range;

/// Where the target is: what stands between the method and the protocol, which may be missing.
/// Junk such as a TLS handshake has none.
#[inline(always)]
pub fn request_target(request: &[u8]) -> Option<Range<usize>> {
    let gap = if request.starts_with(b"GET ") {
        3
    } else {
        let method = request.iter().take_while(|&&it| it.is_ascii_uppercase() || it == b'-');
        Some(method.count()).filter(|&gap| request.get(gap) == Some(&b' '))?
    };
    let last_space = match request.last_chunk::<9>() {
        Some(last @ [.., b'.', _]) if last.starts_with(b" HTTP/") => Some(request.len() - 9),
        _ => request
            .iter()
            .rposition(|&it| it == b' ')
            .filter(|&at| request[at..].starts_with(b" HTTP/")),
    };
    Some(gap + 1..last_space.filter(|&at| at > gap).unwrap_or(request.len()))
}
