//! A key is its parts joined by commas. Inside a part, backslash, comma, tab, CR and LF are
//! written `\\`, `\,`, `\t`, `\r` and `\n`.

use std::borrow::Cow;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x32};
use fields::Field;
use memchr::memchr2;

/// What stands between two parts.
pub const SEPARATOR: u8 = b',';

/// Each byte that is escaped, and what follows the backslash.
const ESCAPES: [(u8, u8); 5] =
    [(b'\\', b'\\'), (b',', b','), (b'\t', b't'), (b'\r', b'r'), (b'\n', b'n')];

/// Appends `part`, escaped, to `key`.
pub fn push_part(key: &mut Vec<u8>, part: &[u8]) {
    let mut copied = 0;
    for (number, window) in Field::from(part).windows().enumerate() {
        let mut found = window.inside
            & dispatch!(Level::baseline(), simd => may_be_escaped(u8x32::load_array(simd, window.bytes)));
        while found != 0 {
            let at = 32 * number + found.trailing_zeros() as usize;
            if let Some(&(_, letter)) = ESCAPES.iter().find(|(plain, _)| *plain == part[at]) {
                key.extend_from_slice(&part[copied..at]);
                key.extend([b'\\', letter]);
                copied = at + 1;
            }
            found &= found - 1;
        }
    }
    key.extend_from_slice(&part[copied..]);
}

/// A bit for each byte of [`ESCAPES`], and for a few others.
#[inline(always)]
fn may_be_escaped<S: Simd>(bytes: u8x32<S>) -> u64 {
    (bytes.simd_le(b'\r') | bytes.simd_eq(b',') | bytes.simd_eq(b'\\')).to_bitmask()
}

/// Whether the first `len` bytes of `window` are UTF-8 that needs no escape, and has no padding.
#[inline(always)]
pub(crate) fn is_plain<S: Simd>(simd: S, window: &[u8; 64], len: usize) -> bool {
    #[inline(never)]
    fn is_trimmed_utf8(text: &[u8]) -> bool {
        !text.starts_with(b" ") && !text.ends_with(b" ") && str::from_utf8(text).is_ok()
    }
    let (mut escaped, mut doubtful) = (0, 0);
    for (number, half) in window.as_chunks().0.iter().enumerate() {
        if number == 0 || len > 32 {
            let bytes = u8x32::load_array_ref(simd, half);
            escaped |= may_be_escaped(bytes) << (32 * number);
            doubtful |= (bytes - b'!').simd_gt(0x7f - b'!').to_bitmask() << (32 * number);
        }
    }
    let is_free_of = |bits: u64| bits.trailing_zeros() as usize >= len;
    is_free_of(escaped) && (is_free_of(doubtful) || is_trimmed_utf8(&window[..len]))
}

/// The parts of `key`, unescaped.
///
/// ```
/// let parts: Vec<_> = pairs::key::parts(br"a\,b,,c").collect();
/// assert_eq!(parts, [&b"a,b"[..], b"", b"c"]);
/// ```
pub fn parts(key: &[u8]) -> impl Iterator<Item = Cow<'_, [u8]>> {
    let mut rest = Some(key);
    std::iter::from_fn(move || {
        let (text, mut searched) = (rest?, 0);
        let end = loop {
            let unsearched = text.get(searched..).unwrap_or_default();
            match memchr2(SEPARATOR, b'\\', unsearched).map(|at| searched + at) {
                Some(at) if text[at] == b'\\' => searched = at + 2,
                end => break end.unwrap_or(text.len()),
            }
        };
        rest = text.get(end + 1..);
        Some(if searched == 0 { text[..end].into() } else { unescape(&text[..end]).into() })
    })
}

/// The number of [`parts`], which is much quicker to find than they are.
#[inline(always)]
pub fn count_parts(key: Field<'_>) -> usize {
    let mut count = 1;
    for window in key.windows() {
        let [separators, escapes] = dispatch!(Level::baseline(), simd => {
            let bytes = u8x32::load_array(simd, window.bytes);
            [SEPARATOR, b'\\'].map(|byte| bytes.simd_eq(byte).to_bitmask() & window.inside)
        });
        if escapes != 0 {
            return parts(key.bytes()).count();
        }
        count += separators.count_ones() as usize;
    }
    count
}

fn unescape(part: &[u8]) -> Vec<u8> {
    let mut plain = Vec::with_capacity(part.len());
    let mut bytes = part.iter().peekable();
    while let Some(&byte) = bytes.next() {
        let escape =
            ESCAPES.iter().find(|(_, letter)| byte == b'\\' && bytes.peek() == Some(&letter));
        plain.push(escape.map_or(byte, |&(plain, _)| plain));
        if escape.is_some() {
            bytes.next();
        }
    }
    plain
}
