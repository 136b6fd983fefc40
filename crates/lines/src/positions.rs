//! Turns the bits of a mask into a list of their positions.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x16, u8x64, u32x8, u32x16};

/// For each byte, the numbers of its set bits.
static SET_BITS: [[u8; 8]; 256] = {
    let (mut table, mut case) = ([[0; 8]; 256], 0);
    while case < 256 * 8 {
        let (byte, bit) = (case / 8, case % 8);
        if byte >> bit & 1 == 1 {
            table[byte][(byte & ((1 << bit) - 1)).count_ones() as usize] = bit as u8;
        }
        case += 1;
    }
    table
};

/// Writes `base` plus the number of each set bit, and perhaps junk after them. Unless the masks
/// `are_dense`, it is fastest where they have at most one bit.
#[inline(always)]
pub(crate) fn write_positions<S: Simd>(
    simd: S,
    mut bits: u64,
    are_dense: bool,
    base: u32,
    slots: &mut [u32; 64],
) {
    let count = bits.count_ones() as usize;
    // Only AVX-512 compresses in one instruction.
    if are_dense && S::u8s::LEN == 64 {
        let lanes = u8x64::from_fn(simd, |lane| lane as u8);
        let packed = lanes.compress(mask8x64::from_bitmask(simd, bits));
        let (first, _) = packed.split().0.split();
        widen(first, base).store_slice(&mut slots[..16]);
        if count > 16 {
            let packed = packed.to_array();
            for group in [16, 32, 48] {
                let lanes = u8x16::from_slice(simd, &packed[group..group + 16]);
                widen(lanes, base).store_slice(&mut slots[group..group + 16]);
            }
        }
        return;
    }
    if are_dense {
        // Eight bits at a time from a table, with no branch however many there are.
        let mut base = u32x8::splat(simd, base);
        for (number, byte) in bits.to_le_bytes().into_iter().enumerate() {
            let used = bits.unbounded_shl(64 - 8 * number as u32).count_ones() as usize;
            let positions =
                u32x8::from_fn(simd, |at| SET_BITS[usize::from(byte)][at].into()) + base;
            positions.store_slice(&mut slots[used..used + 8]);
            base += 8;
        }
        return;
    }
    // The first is written regardless, which leaves a branch that is easy to predict.
    for slot in slots {
        *slot = base + bits.trailing_zeros();
        bits &= bits.wrapping_sub(1);
        if bits == 0 {
            break;
        }
    }
}

#[inline(always)]
fn widen<S: Simd>(lanes: u8x16<S>, base: u32) -> u32x16<S> {
    let (low, high) = lanes.widen();
    let (low, high) = low.combine(high).widen();
    low.combine(high) + base
}
