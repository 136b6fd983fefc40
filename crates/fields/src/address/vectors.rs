//! Reads an address that has nothing around it, with vector instructions.

use std::net::{IpAddr, Ipv4Addr};

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x64, u32x4};

use super::spellings::unwrap_v4;
use crate::Field;

/// Reads the commonest spellings faster than [`parse`](super::parse) does. `None` only means that
/// the latter has to decide.
#[inline(always)]
pub fn parse_plain<S: Simd>(simd: S, field: Field<'_>) -> Option<IpAddr> {
    if let Some(address) = plain_v4(simd, field) {
        Some(address.into())
    } else if let Some(address) = plain_v6(simd, field) {
        Some(unwrap_v4(address))
    } else if field.bytes().starts_with(b"::ffff:") {
        Some(plain_v4(simd, field.skip(7))?.into())
    } else {
        None
    }
}

/// How the octets of an address are laid out, which their lengths decide.
#[derive(Clone, Copy)]
struct Shape {
    /// A bit for the byte after each octet.
    ends: u32,
    /// Where the hundreds, tens and ones of each octet are, or else 0x80.
    places: [u8; 16],
}

/// Where the shape with these `ends` is kept. The factor was found by trial, and leaves each of the
/// 81 shapes a slot of its own.
const fn slot_of(ends: u32) -> usize {
    (ends.wrapping_mul(0x56af_0e45) >> 24) as usize
}

static SHAPES: [Shape; 256] = {
    let (mut shapes, mut lengths) = ([Shape { ends: 0, places: [0x80; 16] }; 256], 0);
    while lengths < 81 {
        let (mut shape, mut octet, mut at) = (Shape { ends: 0, places: [0x80; 16] }, 0, 0);
        while octet < 4 {
            let mut digit = lengths / 3usize.pow(octet as u32) % 3;
            while digit < 3 {
                shape.places[4 * octet + digit] = at;
                (digit, at) = (digit + 1, at + 1);
            }
            shape.ends |= 1 << at;
            (octet, at) = (octet + 1, at + 1);
        }
        assert!(shapes[slot_of(shape.ends)].ends == 0, "two shapes have one slot");
        shapes[slot_of(shape.ends)] = shape;
        lengths += 1;
    }
    shapes
};

/// What [`parse_plain`] does, for nothing but `1.2.3.4`.
///
/// One shuffle lines the digits up, so that no branch depends on the octets' lengths.
#[inline(always)]
pub fn plain_v4<S: Simd>(simd: S, field: Field<'_>) -> Option<Ipv4Addr> {
    let bytes = u8x16::load_array_ref(simd, field.window()?);
    let end = 1 << field.len();
    let ends = bytes.simd_eq(b'.').to_bitmask() as u32 & (end - 1) | end;
    let shape = &SHAPES[slot_of(ends)];
    let digits = (bytes - b'0').swizzle_dyn_precise(u8x16::load_array_ref(simd, &shape.places));
    let lanes: u32x4<S> = digits.bitcast();
    let octets = (lanes & 0xff) * 100 + (lanes >> 8 & 0xff) * 10 + (lanes >> 16);
    let above_nine: u32x4<S> = digits.saturating_sub(9).bitcast();
    if shape.ends != ends || !(above_nine | octets >> 8).simd_eq(0).all_true() {
        return None;
    }
    let gather = u8x16::load_array(simd, [12, 8, 4, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
    Some(Ipv4Addr::from_bits(octets.swizzle_dyn(gather)[0]))
}

#[inline(always)]
fn plain_v6<S: Simd>(simd: S, field: Field<'_>) -> Option<u128> {
    let bytes =
        u8x64::load_array_ref(simd, field.window().filter(|_| (2..40).contains(&field.len()))?);
    let (digit, letter) = (bytes - b'0', (bytes | 0x20) - b'a');
    let nibbles = digit.simd_le(9).select(digit, letter + 10).to_array();
    let inside = (1 << field.len()) - 1;
    let hex = (digit.simd_le(9) | letter.simd_le(5)).to_bitmask() & inside;
    let colons = bytes.simd_eq(b':').to_bitmask() & inside;

    let gap = colons & colons >> 1;
    let (mut firsts, mut lasts) = (hex & !(hex << 1), hex & !(hex >> 1));
    let count = firsts.count_ones();
    let before_gap = (firsts & gap.wrapping_sub(1)).count_ones();
    let edges = 1 | 1 << (field.len() - 1);
    let is_valid = (hex | colons == inside)
        & (hex & hex >> 1 & hex >> 2 & hex >> 3 & hex >> 4 == 0)
        & (colons & edges & !(gap | gap << 1) == 0)
        & ((gap == 0) & (count == 8) | (gap.count_ones() == 1) & (count < 8));
    if !is_valid {
        return None;
    }
    let mut address = 0;
    for group in 0..count {
        let (first, last) = (firsts.trailing_zeros(), lasts.trailing_zeros());
        (firsts, lasts) = (firsts & (firsts - 1), lasts & (lasts - 1));
        let spread = u32::from_be_bytes(*nibbles[first as usize..].first_chunk()?)
            >> (8 * (3 + first - last));
        let halves = (spread | spread >> 4) & 0x00ff_00ff;
        let place = group + if group < before_gap { 0 } else { 8 - count };
        address |= u128::from((halves | halves >> 8) as u16) << (112 - 16 * place);
    }
    Some(address)
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::super::spellings::parse;
    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 20_000, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn the_fast_parser_agrees_with_the_plain_one_and_the_standard_library(
            text in prop_oneof![
                "(::ffff:)?[0-2]?[0-9]{1,2}(\\.[0-2]?[0-9]{1,2}){3}",
                "[0-9./:]{0,17}",
                "[0-9a-fA-F]{1,4}(:[0-9a-fA-F]{1,4}){6,8}",
                ":?([0-9a-g]{1,5}:){0,5}:{1,2}([0-9a-f]{1,4}:?){0,4}",
            ],
            after in "[0-9.:a]{64}",
        ) {
            let block = format!("{text}{after}");
            let plain = parse(text.as_bytes(), |_| false);
            let standard = text.parse::<IpAddr>().ok().map(|address| address.to_canonical());
            for level in [Level::new(), Level::baseline()] {
                let fast = dispatch!(level, simd => parse_plain(simd, Field::at(block.as_bytes(), 0..text.len())));
                prop_assert!(fast.is_none() || fast == plain, "{fast:?} is not {plain:?}");
                prop_assert!(standard.is_none() || fast == standard, "{fast:?} is not {standard:?}");
            }
        }
    }
}
