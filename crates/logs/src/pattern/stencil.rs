//! Passes several variables at once, where each has its usual length: `- - [18/Sep/2026:… +0800] "`.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;
use fields::Span;

use crate::block::BATCH;
use crate::cut::nearby::bytes_at;
use crate::pattern::template::Slot;

/// Neighbouring variables, with the text after each.
#[derive(Debug)]
pub(super) struct Stencil {
    /// The format's text where that stands. Under a variable, the byte that would end it.
    bytes: [u8; 64],
    /// A bit for each byte that a line must have. It must not have the others, up to `len`.
    expected: u64,
    len: u32,
    /// From the start of the first.
    pub(super) variables: Vec<Span>,
}

impl Stencil {
    /// The stencil of as many of `slots` as have a usual length, from the first, if they are several.
    /// Each must end at the first byte that could end it.
    pub(super) fn new(slots: &[Slot]) -> Option<Self> {
        let mut stencil = Self { bytes: [0; 64], expected: 0, len: 0, variables: Vec::new() };
        for slot in slots {
            let (Some(length), Some(&stop)) = (usual_length(&slot.name), slot.after.first()) else {
                break;
            };
            let start = stencil.len as usize;
            let (end, next) = (start + length, start + length + slot.after.len());
            if next >= stencil.bytes.len() {
                break;
            }
            stencil.bytes[start..end].fill(stop);
            stencil.bytes[end..next].copy_from_slice(&slot.after);
            stencil.expected |= (1 << next) - (1 << end);
            stencil.len = next as u32;
            stencil.variables.push((start..end).into());
        }
        (stencil.variables.len() > 1).then_some(stencil)
    }

    /// If it fits at all of `places` that are in `text`, fills a column of `cells` for each variable,
    /// moves those places past it, and says so.
    #[inline(always)]
    pub(super) fn take<S: Simd>(
        &self,
        simd: S,
        text: &[u8],
        places: &mut [u32; BATCH],
        cells: &mut [[Span; BATCH]],
    ) -> bool {
        let (own, mut differences) = (u8x64::load_array_ref(simd, &self.bytes), 0);
        for &place in &*places {
            differences |= match bytes_at(text, place as usize) {
                Some(bytes) => {
                    u8x64::load_array_ref(simd, bytes).simd_eq(own).to_bitmask() ^ self.expected
                }
                None => u64::from(place as usize <= text.len()),
            };
        }
        if differences.trailing_zeros() < self.len {
            return false;
        }
        for (spans, variable) in cells.iter_mut().zip(&self.variables) {
            let Span { start, end } = *variable;
            *spans =
                places.map(|at| Span { start: at.wrapping_add(start), end: at.wrapping_add(end) });
        }
        *places = places.map(|place| place.saturating_add(self.len));
        true
    }
}

/// Only speed depends on this.
fn usual_length(variable: &str) -> Option<usize> {
    match variable {
        "remote_ident" | "remote_user" => Some("-".len()),
        "time_local" => Some("18/Sep/2026:11:57:06 +0800".len()),
        "time_iso8601" => Some("2026-09-18T11:57:06+08:00".len()),
        _ => None,
    }
}
