//! Fits the plainest lines to a template: a batch of them at once, one variable after the other.
//!
//! It takes a line only if each variable ends at the first byte that could end it, and the text
//! there is exactly the format's. [`Template::fit`] comes to the same spans, and decides the rest.

use std::hint::cold_path;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};
use fields::Span;
use lines::{Chunk, Syntax, bits_of_rare};

use crate::block::{BATCH, Entry};
use crate::cut::nearby::Fixed;
use crate::pattern::sheet::{MISFIT, Sheet};
use crate::pattern::stencil::Stencil;
use crate::pattern::step::Step;
use crate::pattern::template::Template;

/// Marks nothing. A line is odd if it has a backslash, or a tab that may stand for a space.
#[derive(Clone, Copy, Debug)]
pub(super) struct Oddities([u8; 2]);

impl Syntax for Oddities {
    const MARKS_BYTES: bool = false;

    #[inline(always)]
    fn judge<S: Simd>(&mut self, bytes: u8x64<S>, _: u64) -> Chunk {
        let oddities = bytes.simd_eq(self.0[0]) | bytes.simd_eq(self.0[1]);
        Chunk { marks: 0, oddities: bits_of_rare(oddities) }
    }
}

/// A template, prepared for plain lines.
#[derive(Debug)]
pub(super) struct Stride {
    pub(super) syntax: Oddities,
    before: Fixed,
    steps: Vec<Step>,
    /// For each step, perhaps a quicker way past its variable and the next few.
    stencils: Vec<Option<Stencil>>,
    has_more: bool,
    /// If not, every line is left to the matcher.
    is_usable: bool,
}

impl Stride {
    pub(super) fn new(template: &Template) -> Self {
        let slots = template.slots.iter().zip(template.texts());
        let steps = Vec::from_iter(slots.map(|(slot, before)| Step::new(template, slot, before)));
        let stencil = |first: usize| {
            let count = steps[first..].iter().take_while(|step| step.is_simple()).count();
            Stencil::new(&template.slots[first..][..count])
        };
        let stencils = (0..steps.len()).map(stencil).collect();
        let syntax = Oddities([b'\\', if template.tabs_are_blanks() { b'\t' } else { b'\\' }]);
        // Digits cannot be told from text that begins with one, or with the sign for none.
        let is_usable = !template.slots.iter().any(|slot| {
            slot.holds.is_checked() && matches!(slot.after[..], [b'0'..=b'9' | b'-', ..])
        });
        let before = Fixed::new(&template.before);
        Self { syntax, before, steps, stencils, has_more: template.has_more, is_usable }
    }

    /// Sets `sheet` to the cells of `batch`: the variables, and further words until there are `needed`.
    pub(super) fn fit(&self, text: &[u8], batch: &[Entry<'_>], needed: usize, sheet: &mut Sheet) {
        let Sheet { cells, widths, ends } = sheet;
        cells.resize(cells.len().max(self.steps.len()), [Span::ABSENT; BATCH]);
        dispatch!(Level::new(), simd => self.begin(simd, text, batch, ends));
        let mut next = 0;
        while let Some(step) = self.steps.get(next) {
            let cells = &mut cells[next..];
            next += match &self.stencils[next] {
                Some(stencil) if dispatch!(Level::new(), simd => stencil.take(simd, text, ends, cells)) => {
                    stencil.variables.len()
                }
                _ => {
                    step.take(text, batch, ends, &mut cells[0]);
                    1
                }
            };
        }
        let has_more = self.has_more;
        for row in 0..batch.len().min(BATCH) {
            let (end, line_end) = (ends[row] as usize, batch[row].line.end);
            if end != line_end && !(has_more && end < line_end && text.get(end) == Some(&b' ')) {
                cold_path();
                ends[row] = MISFIT;
            }
        }
        widths.fill(self.steps.len() as u32);
        if self.has_more && needed > self.steps.len() {
            sheet.add_words(text, batch, self.steps.len()..needed);
        }
    }

    /// Sets `starts` to where each line's first variable begins.
    #[inline(always)]
    fn begin<S: Simd>(&self, simd: S, text: &[u8], batch: &[Entry<'_>], starts: &mut [u32; BATCH]) {
        starts[batch.len()..].fill(MISFIT);
        for (start, Entry { line, is_odd, .. }) in starts.iter_mut().zip(batch) {
            let fits = self.is_usable
                && !is_odd
                && text.get(line.start) > Some(&b' ')
                && (self.before.bytes.is_empty() || self.before.is_at(simd, text, line.start));
            *start = if fits { (line.start + self.before.bytes.len()) as u32 } else { MISFIT };
        }
    }
}

#[cfg(test)]
mod tests {
    use lines::Index;
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::block::Block;
    use crate::pattern::matcher::add_words;

    /// Formats, each with a line that fits it.
    const EXAMPLES: [(&str, &str); 5] = [
        (
            r#"$remote_addr $remote_ident $remote_user [$time_local] "$request" $status $bytes_sent"#,
            r#"1.2.3.4 - - [18/Sep/2026:11:57:06 +0800] "GET /a HTTP/1.1" 200 51"#,
        ),
        (
            r#"[$time_local] $remote_user|$a $time $upstream_addr "$request""#,
            r#"[18/Sep/2026:11:57:06 +0800] -|a 2026-09-18 11:57:06 a, b "GET /""#,
        ),
        (
            r#"escape=json '$remote_user $time_iso8601|$b "$c" $bytes_sent-$d'"#,
            r#"- 2026-09-18T11:57:06+08:00|b "c" 5-d"#,
        ),
        (
            "$a and here is text of more than 32 bytes $b]$bytes_sent $c",
            "a and here is text of more than 32 bytes b]- c",
        ),
        (r#"$remote_addr - $remote_user ["$a" $b]"#, r#"::1 -  ["a" b]"#),
    ];

    /// The rows of `text` that the stride takes. It panics unless the matcher agrees on each.
    fn count_taken(template: &Template, text: &[u8]) -> usize {
        let (stride, mut index, mut sheet) =
            (Stride::new(template), Index::default(), Sheet::new());
        index.scan(text, stride.syntax);
        let batch = Vec::from_iter(Block { text, ..Block::default() }.entries(&index, false));
        stride.fit(text, &batch, usize::MAX, &mut sheet);
        let taken = batch.iter().enumerate().filter(|&(row, _)| sheet.ends[row] != MISFIT);
        let check = |&(row, entry): &(usize, &Entry<'_>)| {
            let mut spans = Vec::new();
            let end = template.fit(text, entry.range(), false, &mut spans);
            assert_eq!(end.ok(), Some(sheet.ends[row] as usize), "row {row}");
            if template.has_more {
                add_words(text, &entry.line, sheet.ends[row] as usize, usize::MAX, &mut spans);
            }
            let cells = &sheet.cells[..sheet.widths[row] as usize];
            assert_eq!(Vec::from_iter(cells.iter().map(|cells| cells[row])), spans, "row {row}");
        };
        taken.inspect(check).count()
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 5000, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn the_matcher_agrees_on_every_line_that_is_taken(
            (format, line) in select(&EXAMPLES[..]),
            words in prop::option::of(r#"( ?( "[a ]{0,70}"| \[a ?\]| a{1,40}|")){0,3}"#),
            changes in vec((0..400usize, 0..3usize, "[ \"\\]\\[,|a1\n-]{0,2}"), 0..3),
        ) {
            let template = crate::pattern::parse(format).unwrap();
            let template = if words.is_some() { template.of_layout() } else { template };
            let mut text = format!("{line}{}\n", words.as_deref().unwrap_or("")).repeat(3);
            for (at, length, new) in &changes {
                let start = at % text.len();
                text.replace_range(start..text.len().min(start + length), new);
            }
            // The last bytes of a block are left to the matcher.
            let taken = count_taken(&template, format!("{text}\n{}", " ".repeat(128)).as_bytes());
            if changes.is_empty() && words.is_none() && Stride::new(&template).is_usable {
                prop_assert_eq!(taken, 3);
            }
        }
    }
}
