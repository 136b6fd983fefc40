//! Fits the plainest lines to a template: a batch of them at once, one variable after the other.
//!
//! It takes a line only if each variable ends at the first byte that could end it, and the text
//! there is exactly the format's. [`Template::fit`] comes to the same spans, and decides the rest.

use std::hint::cold_path;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};
use fields::Span;
use lines::{Chunk, Line, Syntax, bits_of_rare};

use crate::block::{BATCH, Entry};
use crate::cut::nearby::{Fixed, count_digits, find, find_far, find_nearby};
use crate::pattern::sheet::{MISFIT, Sheet};
use crate::pattern::stencil::Stencil;
use crate::pattern::template::Template;
use crate::pattern::variable::Holds;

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
    has_more: bool,
    is_usable: bool,
}

#[derive(Debug)]
struct Step {
    reach: Reach,
    holds: Holds,
    /// Whether a space at the variable's start could be padding.
    may_be_padded: bool,
    shows_when_empty: bool,
    after: Fixed,
    /// A quicker way past this variable and the next few.
    stencil: Option<Stencil>,
}

/// How the end of a variable is found.
#[derive(Clone, Copy, Debug)]
enum Reach {
    /// At the first quote, which may be far.
    Quote,
    /// After its digits.
    Digits,
    /// At the first space, unless the address is one of a list.
    Address,
    /// At this byte, unless the line ends first.
    Stop(u8),
    /// At this byte, but only where the value does not [go on](Holds::goes_on).
    LastStop(u8),
}

impl Stride {
    pub(super) fn new(template: &Template) -> Self {
        let mut steps = Vec::<Step>::new();
        for (number, (slot, before)) in template.slots.iter().zip(template.texts()).enumerate() {
            let stop =
                *slot.after.first().unwrap_or(if template.has_more { &b' ' } else { &b'\n' });
            let begins_line = number == 0 && before.is_empty();
            let may_be_padded =
                (begins_line || before.ends_with(b" ")) && !template.has_empty_values();
            let reach = match (slot.holds, stop) {
                (holds, _) if holds.is_checked() => Reach::Digits,
                (_, b'"') => Reach::Quote,
                (holds, _) if slot.after.is_empty() || !holds.may_hold(stop) => Reach::Stop(stop),
                (Holds::Addresses, b' ') => Reach::Address,
                _ => Reach::LastStop(stop),
            };
            steps.push(Step {
                reach,
                holds: slot.holds,
                may_be_padded,
                shows_when_empty: slot.shows_when_empty() && !begins_line,
                after: Fixed::new(&slot.after),
                stencil: None,
            });
        }
        for first in 0..steps.len() {
            let is_simple = |step: &&Step| {
                matches!(step.reach, Reach::Stop(_) | Reach::Quote) && !step.may_hide_padding()
            };
            let count = steps[first..].iter().take_while(is_simple).count();
            steps[first].stencil = Stencil::new(template.slots[first..][..count].iter());
        }
        let syntax = Oddities([b'\\', if template.tabs_are_blanks() { b'\t' } else { b'\\' }]);
        // Digits cannot be told from text that begins with one, or with the sign for none.
        let is_usable = !template.slots.iter().any(|slot| {
            slot.holds.is_checked() && matches!(slot.after[..], [b'0'..=b'9' | b'-', ..])
        });
        let before = Fixed::new(&template.before);
        Self { syntax, before, steps, has_more: template.has_more, is_usable }
    }

    /// Sets `sheet` to the cells of `batch`: the variables, and further words until there are `needed`.
    pub(super) fn fit(&self, text: &[u8], batch: &[Entry<'_>], needed: usize, sheet: &mut Sheet) {
        let Sheet { cells, widths, ends } = sheet;
        cells.resize(cells.len().max(self.steps.len()), [Span::ABSENT; BATCH]);
        dispatch!(Level::new(), simd => self.begin(simd, text, batch, ends));
        let mut next = 0;
        while let Some(step) = self.steps.get(next) {
            let cells = &mut cells[next..];
            next += match &step.stencil {
                Some(stencil) if dispatch!(Level::new(), simd => stencil.take(simd, text, ends, cells)) => {
                    stencil.variables.len()
                }
                _ => {
                    dispatch!(Level::new(), simd => step.take(simd, text, batch, ends, &mut cells[0]));
                    step.check_rarities(text, &cells[0], ends);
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

impl Step {
    fn ends_at_space(&self) -> bool {
        self.after.bytes.starts_with(b" ")
    }

    /// Whether a space at the variable's start would neither end it nor be part of it.
    fn may_hide_padding(&self) -> bool {
        self.may_be_padded && !self.ends_at_space() && !matches!(self.reach, Reach::Digits)
    }

    /// Checks what [`take`](Self::take) leaves out, since few variables need it.
    fn check_rarities(&self, text: &[u8], spans: &[Span], places: &mut [u32; BATCH]) {
        let may_hide_padding = self.may_hide_padding();
        if may_hide_padding || self.after.is_long() {
            for (span, place) in spans.iter().zip(places).filter(|(_, place)| **place != MISFIT) {
                let is_padded = may_hide_padding && text.get(span.start as usize) == Some(&b' ');
                if is_padded || !text[span.end as usize..].starts_with(&self.after.bytes) {
                    *place = MISFIT;
                }
            }
        }
    }

    /// Takes the variable that begins at each of `places`, and moves that past the text after it.
    #[inline(always)]
    fn take<S: Simd>(
        &self,
        simd: S,
        text: &[u8],
        batch: &[Entry<'_>],
        places: &mut [u32; BATCH],
        spans: &mut [Span; BATCH],
    ) {
        // Each arm becomes a loop of its own, which has nothing left to decide.
        let mut rows = Rows { simd, step: self, text, batch, places, spans };
        match self.reach {
            Reach::Quote => rows.end_at(
                #[inline(always)]
                |line, at| find_far(simd, text, at, line.end, b'"'),
            ),
            Reach::Digits => rows.end_at(
                #[inline(always)]
                |_, at| match count_digits(simd, text, at)? {
                    0 => (text[at] == b'-').then_some(at + 1),
                    count => self.holds.has_length(count).then_some(at + count),
                },
            ),
            Reach::Address => rows.end_at(
                #[inline(always)]
                |line, at| {
                    let end = find_nearby(simd, text, at, line.end, b' ')?;
                    (*text.get(end.wrapping_sub(1))? != b',').then_some(end)
                },
            ),
            Reach::Stop(stop) => rows.end_at(
                #[inline(always)]
                |line, at| find_nearby(simd, text, at, line.end, stop),
            ),
            Reach::LastStop(stop) => rows.end_at(
                #[inline(always)]
                |line, at| {
                    let mut end = find_nearby(simd, text, at, line.end, stop)?;
                    while end < line.end && self.holds.goes_on(&text[at..end], &text[end..line.end])
                    {
                        end = find(simd, text, end + 1, line.end, stop);
                    }
                    Some(end)
                },
            ),
        }
    }
}

/// The lines of a batch, as one step goes over them.
struct Rows<'a, S> {
    simd: S,
    step: &'a Step,
    text: &'a [u8],
    batch: &'a [Entry<'a>],
    places: &'a mut [u32; BATCH],
    spans: &'a mut [Span; BATCH],
}

impl<S: Simd> Rows<'_, S> {
    /// `reach` gives the end of the variable that begins at a position of a line.
    #[inline(always)]
    fn end_at(&mut self, reach: impl Fn(&Line<'_>, usize) -> Option<usize>) {
        // A stop that was not found leads past the end of the line, which is checked last.
        let found = usize::from(!matches!(self.step.reach, Reach::Digits));
        match self.step.after.bytes.len() > found {
            true => self.go_over::<true>(reach),
            false => self.go_over::<false>(reach),
        }
    }

    #[inline(always)]
    fn go_over<const CHECKS_TEXT: bool>(
        &mut self,
        reach: impl Fn(&Line<'_>, usize) -> Option<usize>,
    ) {
        let Self { simd, step, text, batch, .. } = *self;
        let (after, length) = (step.after.head(simd), step.after.bytes.len());
        // A variable that is empty before a space may as well be padding.
        let shortest =
            usize::from(step.may_be_padded && step.ends_at_space() && !step.shows_when_empty);
        for (row, entry) in (0..BATCH).zip(batch) {
            let at = self.places[row] as usize;
            if let Some(end) = reach(&entry.line, at)
                && (!CHECKS_TEXT || after.is_at(text, end))
                && end >= at + shortest
            {
                (self.spans[row], self.places[row]) = ((at..end).into(), (end + length) as u32);
            } else {
                cold_path();
                self.places[row] = MISFIT;
            }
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
