//! The regular expression after `~` in a filter.

use std::hash::BuildHasher;

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u64x8};
use fields::Field;
use foldhash::quality::FixedState;
use regex::bytes::Regex;

/// Enough for the agents, referers and pages that make up most of a log.
const SLOTS: usize = 1 << 12;
const LONGEST_REMEMBERED: usize = 256;

/// From `LONGEST_REMEMBERED - len` on, the mask that keeps the first `len` bytes.
static MASKS: [[u8; LONGEST_REMEMBERED]; 2] = [[0xff; _], [0; _]];

/// A regular expression that remembers its recent verdicts. Logs repeat their texts, and hashing
/// one is faster than searching it.
#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    regex: Regex,
    /// For each slot, its text's length and whether that matches.
    verdicts: Vec<Option<(u16, bool)>>,
    /// For each slot, its text and then zeros. Empty until it is needed, so that cloning is cheap.
    texts: Vec<Remembered>,
}

/// No load of it straddles two cache lines.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Remembered([u8; LONGEST_REMEMBERED]);

impl Pattern {
    pub(crate) fn new(pattern: &str) -> Result<Self, regex::Error> {
        Ok(Self { regex: Regex::new(pattern)?, verdicts: vec![None; SLOTS], texts: Vec::new() })
    }

    #[inline(always)]
    pub(crate) fn matches<S: Simd>(&mut self, simd: S, text: Field<'_>) -> bool {
        if let Some(window) = text.window::<{ LONGEST_REMEMBERED / 2 }>() {
            self.recall(simd, window, text)
        } else if let Some(window) = text.window::<LONGEST_REMEMBERED>() {
            self.recall(simd, window, text)
        } else {
            self.search(text.bytes(), None)
        }
    }

    /// Works on all of `window`, which begins with `text`, so that no branch depends on its length.
    #[inline(always)]
    fn recall<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        window: &[u8; N],
        text: Field<'_>,
    ) -> bool {
        let mask = &MASKS.as_flattened()[LONGEST_REMEMBERED - text.len()..][..N];
        let load = |bytes: &[u8], at: usize| -> u64x8<S> {
            u8x64::from_slice(simd, &bytes[64 * at..][..64]).bitcast()
        };
        let mut sums = u64x8::splat(simd, 0);
        for at in 0..N / 64 {
            sums += load(window, at) & load(mask, at);
        }
        let (low, high) = sums.split();
        let (low, high) = (low + high).split();
        let slot = FixedState::default().hash_one(<(u64, u64)>::from((low + high).to_array()))
            as usize
            % SLOTS;
        if let (Some((len, verdict)), Some(known)) = (self.verdicts[slot], self.texts.get(slot)) {
            let mut differences = u64x8::splat(simd, u64::from(len) ^ text.len() as u64);
            for at in 0..N / 64 {
                differences |= load(window, at) & load(mask, at) ^ load(&known.0, at);
            }
            if differences.simd_eq(0).all_true() {
                return verdict;
            }
        }
        self.search(text.bytes(), Some(slot))
    }

    #[inline(never)]
    fn search(&mut self, text: &[u8], slot: Option<usize>) -> bool {
        let verdict = self.regex.is_match(text);
        if let Some(slot) = slot {
            self.texts.resize(SLOTS, Remembered([0; _]));
            self.texts[slot].0 = [0; _];
            self.texts[slot].0[..text.len()].copy_from_slice(text);
            self.verdicts[slot] = Some((text.len() as u16, verdict));
        }
        verdict
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        /// Texts that have the same bytes in other places share a slot.
        #[test]
        fn a_remembered_verdict_is_that_of_the_same_text(texts in prop::collection::vec("(a{16}|b{16}){0,3}(c{100}){0,3}\0{0,2}", 200)) {
            let mut pattern = Pattern::new("^a|c$").unwrap();
            for text in texts {
                let block = format!("{text}{}", "c".repeat(256));
                let field = Field::at(block.as_bytes(), 0..text.len());
                let verdict = dispatch!(Level::new(), simd => pattern.matches(simd, field));
                prop_assert_eq!(verdict, text.starts_with('a') || text.ends_with('c'));
            }
        }
    }
}
