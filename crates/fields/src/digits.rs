//! Decimal integers, read and written eight digits at a time.
//!
//! A word of digits has their values in its bytes, the first in the lowest.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16};

use crate::{Field, Texts};

const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);

impl Field<'_> {
    /// Whether the field holds nothing but ASCII digits.
    #[inline(always)]
    pub fn is_digits(self) -> bool {
        match self.window::<16>() {
            Some(window) => dispatch!(Level::baseline(), simd => {
                let digits = (u8x16::load_array_ref(simd, window) - b'0').simd_le(9);
                digits.to_bitmask().trailing_ones() as usize >= self.len()
            }),
            None => self.bytes().iter().all(u8::is_ascii_digit),
        }
    }

    /// The field as a decimal integer, which may have a sign and padding.
    #[inline(always)]
    pub fn integer(self) -> Option<i64> {
        match self.digit_word() {
            word if non_digits(word) == 0 => Some(join(word)),
            _ => any_integer(self.bytes()),
        }
    }

    /// If the field is digits around one point, in at most eight bytes: the number that the digits
    /// spell, and how many of them follow the point.
    #[inline(always)]
    pub(crate) fn digits_and_places(self) -> Option<(i64, usize)> {
        let word = self.digit_word();
        let point = non_digits(word).trailing_zeros() as usize / 8;
        let before_point = 1u64.checked_shl(8 * point as u32)? - 1;
        let digits = (word & before_point) << 8 | word & (!before_point << 8);
        let is_decimal = (word >> (8 * point)) as u8 == b'.' ^ b'0' && non_digits(digits) == 0;
        (is_decimal && self.len() > 1).then(|| (join(digits), 7 - point))
    }

    /// A word of digits, if the field has one to eight of them and nothing else.
    #[inline(always)]
    fn digit_word(self) -> u64 {
        match self.window::<8>() {
            Some(&bytes) if !self.is_empty() => {
                (u64::from_le_bytes(bytes) ^ ZEROS) << (64 - 8 * self.len())
            }
            _ => u64::MAX,
        }
    }
}

/// Reads `texts` into `integers`, several at a time. Where a field is anything but
/// one to eight digits, `otherwise` gives the value.
#[inline(always)]
pub fn read_integers<'a>(
    integers: &mut [i64],
    texts: Texts<'a>,
    mut otherwise: impl FnMut(Field<'a>) -> i64,
) {
    const UNREAD: i64 = -1;
    let len = integers.len().min(texts.spans.len());
    let (integers, spans) = (&mut integers[..len], &texts.spans[..len]);
    for at in 0..len {
        let (start, end) = (spans[at].start as usize, spans[at].end as usize);
        let field = texts.block.get(start..start + 8).map(|bytes| Field::at(bytes, 0..end - start));
        integers[at] = field.map_or(u64::MAX, Field::digit_word) as i64;
    }
    // Free of branches, so that the compiler makes vectors of it.
    let mut flaws = 0;
    for integer in integers.iter_mut() {
        let word = *integer as u64;
        flaws |= non_digits(word);
        *integer = if non_digits(word) == 0 { join(word) } else { UNREAD };
    }
    if flaws != 0 {
        for (integer, field) in integers.iter_mut().zip(texts.all_padded()) {
            if *integer == UNREAD {
                *integer = otherwise(field);
            }
        }
    }
}

/// Appends `value` to `out`. Up to eight digits, no branch depends on their number.
#[inline(always)]
pub fn push_integer(out: &mut Vec<u8>, value: i64) {
    if !(0..100_000_000).contains(&value) {
        return out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
    }
    let digits = spread(value as u64);
    let leading_zeros = (digits | 1 << 56).trailing_zeros() as usize / 8;
    let end = out.len() + 8 - leading_zeros;
    out.extend_from_slice(&((digits | ZEROS) >> (8 * leading_zeros)).to_le_bytes());
    out.truncate(end);
}

/// Has a high bit set in the first byte that is over 9, and in none before it.
#[inline(always)]
fn non_digits(word: u64) -> u64 {
    (word | word.wrapping_add(0x7676_7676_7676_7676)) & 0x8080_8080_8080_8080
}

/// The number that a word of digits spells.
#[inline(always)]
fn join(digits: u64) -> i64 {
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    (fours.wrapping_mul(10_000 << 32 | 1) >> 32) as i64
}

/// The opposite of [`join`]. The multiplications divide each piece by 100, and then by 10.
#[inline(always)]
fn spread(number: u64) -> u64 {
    let fours = (number / 10_000) | (number % 10_000) << 32;
    let hundreds = ((fours * 10_486) >> 20) & 0x0000_007f_0000_007f;
    let pairs = hundreds | (fours - 100 * hundreds) << 16;
    let tens = ((pairs * 103) >> 10) & 0x000f_000f_000f_000f;
    tens | (pairs - 10 * tens) << 8
}

#[inline(never)]
fn any_integer(bytes: &[u8]) -> Option<i64> {
    str::from_utf8(bytes.trim_ascii()).ok()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 5000, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn what_follows_a_field_never_changes_its_meaning(
            text in "[ +-]?[0-9]{0,9}[/:. é]?[0-9]{0,11}",
            after in prop::collection::vec(any::<u8>(), 0..40),
        ) {
            let block = [text.as_bytes(), &after].concat();
            let (field, expected) = (Field::at(&block, 0..text.len()), text.trim().parse().ok());
            prop_assert_eq!(field.integer(), expected);
            let mut integers = [7; 2];
            let texts = Texts { spans: &[(0..text.len()).into(); 2], block: &block, kept: &[], may_be_padded: true };
            read_integers(&mut integers, texts, |field| field.integer().unwrap_or(3));
            prop_assert_eq!(integers, [expected.unwrap_or(3); 2]);
            prop_assert_eq!(field.is_digits(), text.chars().all(|c| c.is_ascii_digit()));
            let mut copy = Vec::new();
            field.trim().append_to(&mut copy);
            prop_assert_eq!(copy, text.trim().as_bytes());
        }

        #[test]
        fn integers_are_written_as_the_standard_library_writes_them(bits: i64, shift in 0..64, power in 0..19u32) {
            for value in [bits >> shift, 10i64.pow(power), 10i64.pow(power) - 1] {
                let mut text = b"x".to_vec();
                push_integer(&mut text, value);
                prop_assert_eq!(text, format!("x{value}").into_bytes());
            }
        }
    }

    #[test]
    fn every_group_of_four_digits_is_spread_exactly() {
        for number in (0..10_000).map(|four| four * 10_001) {
            let text = (spread(number) | ZEROS).to_le_bytes();
            assert_eq!(text, format!("{number:08}").as_bytes());
        }
    }
}
