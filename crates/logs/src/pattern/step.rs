//! Finds one variable in each line of a batch.

use std::hint::cold_path;

use fearless_simd::{Level, Simd, dispatch};
use fields::Span;
use lines::Line;

use crate::block::{BATCH, Entry};
use crate::cut::nearby::{Fixed, count_digits, find, find_far, find_nearby};
use crate::pattern::sheet::MISFIT;
use crate::pattern::template::{Slot, Template};
use crate::pattern::variable::Holds;

/// One variable of a template, and the text after it.
#[derive(Debug)]
pub(super) struct Step {
    reach: Reach,
    holds: Holds,
    /// Whether a space at the variable's start could be padding.
    may_be_padded: bool,
    shows_when_empty: bool,
    after: Fixed,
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

impl Step {
    /// The step for `slot` of `template`, which follows the text `before`.
    pub(super) fn new(template: &Template, slot: &Slot, before: &[u8]) -> Self {
        let stop = *slot.after.first().unwrap_or(if template.has_more { &b' ' } else { &b'\n' });
        let reach = match (slot.holds, stop) {
            (holds, _) if holds.is_checked() => Reach::Digits,
            (_, b'"') => Reach::Quote,
            (holds, _) if slot.after.is_empty() || !holds.may_hold(stop) => Reach::Stop(stop),
            (Holds::Addresses, b' ') => Reach::Address,
            _ => Reach::LastStop(stop),
        };
        // Only the first variable can have no text before it.
        let begins_line = before.is_empty();
        Self {
            reach,
            holds: slot.holds,
            may_be_padded: (begins_line || before.ends_with(b" ")) && !template.has_empty_values(),
            shows_when_empty: slot.shows_when_empty() && !begins_line,
            after: Fixed::new(&slot.after),
        }
    }

    /// Whether the variable is simply all up to the first byte that could end it.
    pub(super) fn is_simple(&self) -> bool {
        matches!(self.reach, Reach::Stop(_) | Reach::Quote) && !self.may_hide_padding()
    }

    /// Takes the variable that begins at each of `places`, and moves that past the text after it.
    pub(super) fn take(
        &self,
        text: &[u8],
        batch: &[Entry<'_>],
        places: &mut [u32; BATCH],
        spans: &mut [Span; BATCH],
    ) {
        dispatch!(Level::new(), simd => self.take_with(simd, text, batch, places, spans));
        self.check_rarities(text, spans, places);
    }

    fn ends_at_space(&self) -> bool {
        self.after.bytes.starts_with(b" ")
    }

    /// Whether a space at the variable's start would neither end it nor be part of it.
    fn may_hide_padding(&self) -> bool {
        self.may_be_padded && !self.ends_at_space() && !matches!(self.reach, Reach::Digits)
    }

    /// Checks what [`take_with`](Self::take_with) leaves out, since few variables need it.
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

    #[inline(always)]
    fn take_with<S: Simd>(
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
