//! A key is its parts joined by commas. Inside a part, backslash, comma, tab, CR and LF are
//! written `\\`, `\,`, `\t`, `\r` and `\n`.

use std::borrow::Cow;

use fearless_simd::prelude::*;
use fearless_simd::u8x32;
use fields::Field;
use memchr::memchr2;

use crate::batch::KeyWriter;

/// What stands between two parts.
pub const SEPARATOR: u8 = b',';

/// Each byte that is escaped, and what follows the backslash.
const ESCAPES: [(u8, u8); 5] =
    [(b'\\', b'\\'), (b',', b','), (b'\t', b't'), (b'\r', b'r'), (b'\n', b'n')];

/// Appends `part`, escaped, to `key`.
pub fn push_part(key: &mut Vec<u8>, part: &[u8]) {
    // Without an early exit, the compiler makes vectors of this.
    let is_special = |byte| ESCAPES.iter().fold(false, |any, (plain, _)| any | (plain == byte));
    if !part.iter().fold(false, |any, byte| any | is_special(byte)) {
        return key.extend_from_slice(part);
    }
    for &byte in part {
        match ESCAPES.iter().find(|(plain, _)| *plain == byte) {
            Some(&(_, letter)) => key.extend([b'\\', letter]),
            None => key.push(byte),
        }
    }
}

impl KeyWriter<'_> {
    /// Appends `part`, escaped, and says whether it is ASCII.
    #[inline(always)]
    pub fn push_part<S: Simd>(&mut self, simd: S, part: Field<'_>) -> bool {
        let mut is_ascii = true;
        for window in part.windows() {
            let bytes = u8x32::load_array(simd, window.bytes);
            let special = bytes.simd_le(b'\r') | bytes.simd_eq(b',') | bytes.simd_eq(b'\\');
            if special.to_bitmask() & window.inside != 0 {
                self.push(escaped(part.bytes())[..].into());
                return part.bytes().is_ascii();
            }
            is_ascii &= bytes.simd_ge(0x80).to_bitmask() & window.inside == 0;
        }
        self.push(part);
        is_ascii
    }
}

#[cold]
fn escaped(part: &[u8]) -> Vec<u8> {
    let mut text = Vec::with_capacity(part.len() + 8);
    push_part(&mut text, part);
    text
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

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn parts_come_back_as_they_went_in(texts in prop::collection::vec("[tn]{0,70}[\\\\,\t\r\nt中]{0,4}", 1..4)) {
            let mut batch = crate::KeyBatch::default();
            batch.push_with(|key| for text in &texts {
                let block = format!("{text}{}", "é,".repeat(11));
                let part = Field::at(block.as_bytes(), 0..text.len());
                assert_eq!(dispatch!(Level::new(), simd => key.push_part(simd, part)), text.is_ascii());
                key.push_byte(SEPARATOR);
            });
            let (_, key) = batch.entry(0).key().bytes().split_last().unwrap();
            prop_assert!(!key.iter().any(|byte| b"\t\r\n".contains(byte)));
            let found: Vec<_> = parts(key).map(|part| String::from_utf8(part.into()).unwrap()).collect();
            prop_assert_eq!(found, texts);
        }
    }
}
