//! The pieces of a request line.

use std::ops::Range;

use fields::{Span, request_target};
use memchr::{memchr, memmem};

use crate::column::Piece;

/// Where `piece` is in the `request` of `text`. Junk such as a TLS handshake has no pieces.
#[inline(always)]
pub(super) fn span(piece: Piece, text: &[u8], request: Span) -> Span {
    let (start, inside) = (request.start as usize, find(piece, &text[request.range()]));
    (start + inside.start..start + inside.end).into()
}

#[inline(always)]
fn find(piece: Piece, request: &[u8]) -> Range<usize> {
    match (piece, request_target(request)) {
        (Piece::Method, Some(target)) => 0..target.start - 1,
        (Piece::Target, Some(target)) => target,
        (Piece::Method | Piece::Target, None) => 0..0,
        (Piece::Host | Piece::Path, target) => {
            let Range { start, end } = target.unwrap_or(0..request.len());
            let slash = |from| memchr(b'/', &request[from..end]).map_or(end, |at| from + at);
            let scheme = memmem::find(&request[start..end.min(slash(start) + 2)], b"://");
            let host = scheme.map_or(start, |length| start + length + 3);
            if piece == Piece::Host { host..slash(host) } else { slash(host)..end }
        }
    }
}
